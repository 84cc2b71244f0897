"""Evaluations for tests that look inside the product, each with a store of its own."""

from evaldesk.workspace.evaluation import prepared
from evaldesk.workspace.options.applying import workspace_for
from evaldesk.workspace.store import Store


def evaluated(source=None, **options):
    store = Store()
    return prepared(workspace_for(source, options, store), store)


def judged(workspace):
    return prepared(workspace, Store())
