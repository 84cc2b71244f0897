"""The metrics, and under them the warnings and the explanation of whatever is selected."""

import html
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QMenu

from evaldesk.core.metrics.values import Basis
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.panes.metrics_view import MetricRow, MetricsView
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.controls import button, entry, menu_button
from evaldesk.gui.widgets.layouts import across, down, scrolling
from evaldesk.gui.widgets.text import ShortLabel, label, literal
from evaldesk.gui.widgets.theme import GAP, SMALL
from evaldesk.messages import tr
from evaldesk.present.scopes import TWO_CLASS
from evaldesk.present.tables.metrics import basis_text, fraction_text, level_heading
from evaldesk.present.text import numbers
from evaldesk.present.text.explanations import Explanation, explain
from evaldesk.present.text.metric_wording import glossed_name
from evaldesk.present.warnings.caution import Caution
from evaldesk.present.warnings.checks import warnings_for
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.options.metric_presets import preset
from evaldesk.workspace.pending import Pending

_LEVELS = (0.8, 0.9, 0.95, 0.99)


def offer_metric_options(desk: Desk, menu: QMenu) -> None:
    view = desk.evaluation.view
    for name, text in (("ml", tr("Machine-learning metrics")), ("clinical", tr("Clinical metrics"))):
        fields = preset([name])
        chosen = (view.metrics, view.clinical) == (fields["metrics"], fields["clinical"])
        entry(
            menu,
            text,
            partial(desk.apply, edits.change_view, **fields),
            chosen,
            TWO_CLASS.covers(desk.evaluation) or name == "ml",
        )
    menu.addSeparator()
    for level in _LEVELS:
        text = tr("{level} interval", level=numbers.exact_percent(level))
        entry(menu, text, partial(desk.apply, edits.change_terms, level=level), desk.evaluation.terms.level == level)


def _rich(explanation: Explanation) -> str:
    colors, plain = theme.palette(), partial(html.escape, quote=False)

    def run(text: str, cell: str | None) -> str:
        return f'<b style="color:{colors[f"{cell}_text"]}">{plain(text)}</b>' if cell else plain(text)

    formulas = ["".join(run(*each) for each in formula) for formula in explanation.formulas]
    short_enough = sum(len(text) for formula in explanation.formulas for text, _ in formula) < 52
    paragraphs = [
        f"<b>{plain(explanation.title)}</b>: {plain(explanation.question)}",
        plain(explanation.sentence),
        (" " if short_enough else "<br>").join(formulas),
        f'<span style="color:{colors["muted"]}">{"<br>".join(map(plain, explanation.notes))}</span>',
    ]
    return "".join(f'<p style="margin:0 0 6px 0">{each}</p>' for each in paragraphs if each)


class _Warning(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setProperty("role", "warning")
        self._caution: Caution | None = None
        self._text = label(wrap=True)
        self._remedies = [button("", partial(self._mend, desk, place), "link") for place in range(2)]
        layout = down(self._text, across(None, *self._remedies, spacing=0), spacing=0)
        layout.setContentsMargins(GAP, SMALL + 1, GAP, SMALL + 1)
        self.setLayout(layout)

    def _mend(self, desk: Desk, place: int) -> None:
        if self._caution:
            desk.apply(self._caution.remedies[place][1])

    def present(self, caution: Caution | None) -> None:
        self._caution = caution
        if caution:
            self._text.setText(caution.message)
            for place, remedy in enumerate(self._remedies):
                name = caution.remedies[place][0] if place < len(caution.remedies) else ""
                remedy.setText(literal(name))
                remedy.setAccessibleName(name)
                remedy.setVisible(bool(name))
        self.setVisible(caution is not None)


class MetricsPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        self.view, self._level = MetricsView(self.desk), ShortLabel("muted")
        self.more = button(tr("More"), self.refresh, "link")
        self.more.setCheckable(True)
        self._warnings: list[_Warning] = []
        self._warning_box = down()
        self._explanation = label(wrap=True)
        self._explanation.setObjectName("explanation")
        self._explanation.setTextFormat(Qt.TextFormat.RichText)
        self._explanation.setContentsMargins(6, 0, 0, 0)
        top = across(
            label(tr("Metrics"), "title"),
            self._level,
            None,
            self.more,
            menu_button(tr("Options"), partial(offer_metric_options, self.desk), "quiet"),
            menu_button(tr("Copy or export"), partial(services.exporter.offer_table, name="metrics"), icon="export"),
            spacing=6,
        )
        self._page = scrolling(down(self._warning_box, self._explanation, None, spacing=6))
        self._explained: str | None = None
        layout = down(top, self.view, self._page, grow=self._page)
        layout.setStretchFactor(self.view, 1000)  # the metrics have their room first
        self._page.setMinimumHeight(64)
        self.as_card(layout)

    def _row(self, evaluation: Evaluation, key: str, kept: bool | None) -> MetricRow:
        name = glossed_name(key, evaluation)
        try:
            value = evaluation.value(key)
            if evaluation.what_if:
                extra, shade = numbers.change_text(key, value, evaluation.without_what_if.value(key)), "what_if"
            elif evaluation.terms.prevalence is not None:
                extra, shade = basis_text(evaluation, value), "accent" if Basis.RESTATED in value.basis else "muted"
            else:
                extra, shade = fraction_text(value) if evaluation.view.clinical else "", "muted"
        except Pending as pending:
            self.wait_for(pending)
            return MetricRow(key, name, None, "…", kept=kept)
        text = numbers.value_text(key, value)
        interval = numbers.interval_text(key, value)
        return MetricRow(key, name, value, text, interval, extra, shade, kept, evaluation.metrics[key].range)

    def draw(self, evaluation: Evaluation) -> None:
        choosing, shown = self.more.isChecked(), evaluation.keys_on_show
        self.more.setText(tr("Fewer") if choosing else tr("More"))
        if evaluation.workspace.tuned:
            self._level.setText(tr("{interval}, optimistic", interval=level_heading(evaluation)))
        else:
            self._level.setText(tr("with {interval}", interval=level_heading(evaluation)))
        self.view.present(
            [
                self._row(evaluation, key, key in shown if choosing else None)
                for key in (evaluation.keys if choosing else shown)
            ]
        )
        cautions = warnings_for(evaluation, self.until_pending)
        # One warning faults accuracy and not the model; and with one class present, the rest go without saying.
        needless = {"no_better_than_constant"} if "accuracy" not in shown and not choosing else set()
        if any(each.code == "one_class_present" for each in cautions):
            needless = {"no_better_than_constant", "one_class_predicted", "few_cases"}
        cautions = [each for each in cautions if each.code not in needless]
        while len(self._warnings) < len(cautions):
            self._warnings.append(_Warning(self.desk))
            self._warning_box.addWidget(self._warnings[-1])
        for place, warning in enumerate(self._warnings):
            warning.present(cautions[place] if place < len(cautions) else None)
        focus = self.desk.focus
        if focus:
            self._explanation.setText(_rich(explain(evaluation, focus)))
        else:
            hint = (
                tr("Select a metric or a cell to see what it means.")
                if evaluation.cell_keys
                else tr("Select a metric to see what it means.")
            )
            self._explanation.setText(f'<span style="color:{theme.palette()["muted"]}">{hint}</span>')
        if focus != self._explained:
            self._explained = focus
            QTimer.singleShot(0, self, self._reveal_explanation)

    def _reveal_explanation(self) -> None:
        """Where warnings fill the pane, its first lines are brought into view."""
        hidden = self._explanation.y() + min(self._explanation.height(), 100) - self._page.viewport().height()
        self._page.verticalScrollBar().setValue(min(hidden, self._explanation.y()) if self.desk.focus else 0)
