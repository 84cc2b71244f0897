"""Evaluations for tests that look inside the product, each with a store of its own."""

from evaldesk.workspace.evaluation import prepared
from evaldesk.workspace.options.applying import workspace_for
from evaldesk.workspace.store import Store

TWO_LABELS = {"truth": [[1, 1], [0, 1], [1, 0], [0, 0]], "score": [[0.9, 0.8], [0.6, 0.7], [0.2, 0.1], [0.3, 0.2]]}


def evaluated(source=None, **options):
    store = Store()
    return prepared(workspace_for(source, options, store), store)


def judged(workspace):
    return prepared(workspace, Store())
