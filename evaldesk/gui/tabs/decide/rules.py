"""The rules that pick a threshold, each with its inputs and with what it gives."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QResizeEvent

from evaldesk.core.thresholds.picks import Rule
from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.tabs.decide.rule_inputs import inputs_by_rule
from evaldesk.gui.widgets.copying_table import PADDING
from evaldesk.gui.widgets.table_view import TableView
from evaldesk.messages import paragraph, tr
from evaldesk.present.serving import gathered
from evaldesk.present.tables import picks
from evaldesk.present.tables.description import Cell, ResultTable
from evaldesk.present.text.decision import guarantee_sentence, nearly_sentence
from evaldesk.present.text.names import rule_name
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation

_THRESHOLD_COLUMN = 1


class _RulesView(TableView):
    """A rule's inputs lie over the first column, after the start of its name."""

    def __init__(self, services: Services, chosen: Callable[[int, int], object]) -> None:
        self.inputs = inputs_by_rule(services.desk)
        self._row_of: dict[str, int] = {}
        super().__init__(tr("Rules for a threshold"), chosen)
        self._exporter = services.exporter
        for inputs in self.inputs.values():
            inputs.setParent(self.viewport())

    def show_inputs(self, rules: list[Rule], evaluation: Evaluation) -> list[str]:
        """Returns the text that is left for each rule's first cell."""
        self._row_of = {rule.key: row for row, rule in enumerate(rules) if rule.key in self.inputs}
        leads = [rule_name(rule, evaluation) for rule in rules]
        for key, inputs in self.inputs.items():
            inputs.setVisible(key in self._row_of)
            if (row := self._row_of.get(key)) is not None:
                inputs.draw(rules[row], evaluation)
                inputs.adjustSize()
                leads[row] = inputs.lead(rules[row], evaluation)
        ends = (self._start(leads[row]) + self.inputs[key].width() for key, row in self._row_of.items())
        self.least_widths = {0: max(ends)}
        return leads

    def _start(self, lead: str) -> int:
        return self.fontMetrics().horizontalAdvance(lead) + 2 * PADDING + 2

    def place_inputs(self) -> None:
        for key, row in self._row_of.items():
            if row < len(self.table.rows):
                inputs = self.inputs[key]
                left = self.columnViewportPosition(0) + self._start(self.table.rows[row][0].text)
                inputs.move(left, self.rowViewportPosition(row) + (self.rowHeight(row) - inputs.height()) // 2)

    def drop_columns_if_narrow(self) -> None:
        """“Held out” must stay in view. The count is in its tooltip too, and a click gives the threshold."""
        excess = self.natural_width - self.viewport().width()
        for column in (len(self.widths) - 1, _THRESHOLD_COLUMN) if self.widths else ():
            self.setColumnHidden(column, excess > 0)
            excess -= self.widths[column]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.drop_columns_if_narrow()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.place_inputs()

    def copy(self) -> None:
        """The table with its rules named in full."""
        self._exporter.copy_table("picks")


def _narrowed(lead: str, row: tuple[Cell, ...]) -> tuple[Cell, ...]:
    _, *at_threshold, metric, tuned, held_out, count = row
    behind = " · ".join(filter(None, (metric.text, count.text)))
    return Cell(lead), *at_threshold, tuned._replace(tip=metric.text), held_out._replace(tip=behind), count


class RulesPage(TablePane):
    def __init__(self, services: Services) -> None:
        self._view = _RulesView(services, self._use)
        self.inputs = self._view.inputs
        super().__init__(services, "picks", view=self._view)

    def _use(self, row: int, _: int) -> None:
        self.desk.apply(edits.set_rule, picks.usual_rules(self.desk.evaluation)[row])

    def draw(self, evaluation: Evaluation) -> None:
        used = evaluation.workspace.rule
        if self.desk.dragging and used is None and self.view.marked_row is None and self.view.isVisible():
            return  # nothing else here depends on the threshold
        rules = picks.usual_rules(evaluation)
        self.view.marked_row = rules.index(used) if used in rules else None
        super().draw(evaluation)
        self._view.drop_columns_if_narrow()
        self._view.place_inputs()

    def table(self, evaluation: Evaluation) -> ResultTable:
        """Narrower than the exported one: the metric that a rule is judged by is in its values' tooltips."""
        table = picks.picks_table(evaluation, partial(self.until_pending, then=[Cell("…", color="muted")]))
        leads = self._view.show_inputs(picks.usual_rules(evaluation), evaluation)
        rows = [_narrowed(lead, row) for lead, row in zip(leads, table.rows, strict=True)]
        *first_headings, _, tuned_heading, held_out_heading, count_heading = table.header
        header = (*first_headings, tuned_heading, held_out_heading, count_heading)
        said = gathered(evaluation, guarantee_sentence, nearly_sentence) or [tr("Click a rule to use it.")]
        said += picks.first_line_note(evaluation)
        said.append(
            tr(
                "“Tuned” is the rule's own metric on the rows that chose the threshold, which flatters; "
                "“Held out”, on rows that did not."
            )
        )
        if self.inputs["top"].isVisibleTo(self.view):
            said.append(tr("“Flag at most” is judged by precision."))
        return replace(table, header=header, rows=rows, notes=(paragraph(said), *table.notes))
