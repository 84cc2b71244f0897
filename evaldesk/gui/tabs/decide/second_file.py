"""Judging the locked threshold on a test set."""

from functools import partial

from evaldesk.errors import InputError
from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.widgets.controls import button
from evaldesk.messages import msg, tr
from evaldesk.present.scopes import TEST_SET
from evaldesk.present.tables.description import ResultTable
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation


class TestSetPage(TablePane):
    def __init__(self, services: Services) -> None:
        choose = button(tr("Apply to a test set…"), services.opener.browse_test_set)
        remove = button(tr("Remove the test set"), partial(services.desk.apply, edits.change, test_set=None), "link")
        super().__init__(services, "test", choose, remove)
        self.show_when(TEST_SET.covers, remove)

    def table(self, evaluation: Evaluation) -> ResultTable:
        if not TEST_SET.covers(evaluation):
            raise InputError(msg("Lock this threshold, and judge it on a second file that has the same columns."))
        return super().table(evaluation)
