"""The metrics, and under them the warnings and the explanation of whatever is selected."""

from collections.abc import Collection
from functools import partial

from PySide6.QtWidgets import QMenu

from evaldesk.core.metrics.values import Basis, Value
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.panes.commentary import Commentary
from evaldesk.gui.panes.metrics_view import MetricRow, MetricsView
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets.controls import button, entry, menu_button
from evaldesk.gui.widgets.layouts import across, down
from evaldesk.gui.widgets.text import ShortLabel, label
from evaldesk.messages import tr
from evaldesk.present.scopes import ANY, TWO_CLASS
from evaldesk.present.tables.metrics import basis_text, fraction_text, level_heading
from evaldesk.present.text import numbers
from evaldesk.present.text.metric_wording import glossed_name
from evaldesk.present.warnings.caution import Caution
from evaldesk.present.warnings.checks import warnings_for
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.options.metric_presets import preset
from evaldesk.workspace.pending import Pending

_LEVELS = (0.8, 0.9, 0.95, 0.99)


def offer_metric_options(desk: Desk, menu: QMenu) -> None:
    evaluation = desk.evaluation
    view = evaluation.view
    presets = (("ml", tr("Machine-learning metrics"), ANY), ("clinical", tr("Clinical metrics"), TWO_CLASS))
    for name, text, scope in presets:
        fields = preset([name])
        in_use = view.metrics == fields["metrics"] and view.clinical == fields["clinical"]
        use = partial(desk.apply, edits.change_view, **fields)
        entry(menu, text, use, checked=in_use, enabled=scope.covers(evaluation))
    menu.addSeparator()
    for level in _LEVELS:
        text = tr("{level} interval", level=numbers.exact_percent(level))
        entry(menu, text, partial(desk.apply, edits.change_terms, level=level), checked=evaluation.terms.level == level)


def _aside(evaluation: Evaluation, key: str, value: Value) -> tuple[str, str]:
    """The text of a metric's last column, and its colour."""
    if evaluation.what_if:
        return numbers.change_text(key, value, evaluation.without_what_if.value(key)), "what_if"
    if evaluation.terms.prevalence is not None:
        return basis_text(evaluation, value), "accent" if Basis.RESTATED in value.basis else "muted"
    return fraction_text(value) if evaluation.view.clinical else "", "muted"


def _worth_showing(cautions: list[Caution], listed_keys: Collection[str]) -> list[Caution]:
    if any(caution.code == "one_class_present" for caution in cautions):  # the others then go without saying
        needless = {"no_better_than_constant", "one_class_predicted", "few_cases"}
    elif "accuracy" not in listed_keys:  # this one faults accuracy, and not the model
        needless = {"no_better_than_constant"}
    else:
        needless = set()
    return [caution for caution in cautions if caution.code not in needless]


class MetricsPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        self.view = MetricsView(self.desk)
        self._level = ShortLabel("muted")
        self.more = button(tr("More"), self.refresh, "link")
        self.more.setCheckable(True)
        self._commentary = Commentary(self.desk)
        options = menu_button(tr("Options"), partial(offer_metric_options, self.desk), "quiet")
        export = menu_button(
            tr("Copy or export"), partial(services.exporter.offer_table, name="metrics"), icon="export"
        )
        top = across(label(tr("Metrics"), "title"), self._level, None, self.more, options, export, spacing=6)
        layout = down(top, self.view, self._commentary, grow=self._commentary)
        layout.setStretchFactor(self.view, 1000)  # the metrics have their room first
        self.as_card(layout)

    def _row(self, evaluation: Evaluation, key: str, kept: bool | None) -> MetricRow:
        name = glossed_name(key, evaluation)
        try:
            value = evaluation.value(key)
            aside, aside_color = _aside(evaluation, key, value)
        except Pending as pending:
            self.wait_for(pending)
            return MetricRow(key, name, value=None, text="…", kept=kept)
        text = numbers.value_text(key, value)
        interval = numbers.interval_text(key, value)
        return MetricRow(key, name, value, text, interval, aside, aside_color, kept, evaluation.metrics[key].range)

    def draw(self, evaluation: Evaluation) -> None:
        choosing = self.more.isChecked()
        self.more.setText(tr("Fewer") if choosing else tr("More"))
        if evaluation.workspace.tuned:
            self._level.setText(tr("{interval}, optimistic", interval=level_heading(evaluation)))
        else:
            self._level.setText(tr("with {interval}", interval=level_heading(evaluation)))
        on_show = evaluation.keys_on_show
        keys = evaluation.keys if choosing else on_show
        self.view.present([self._row(evaluation, key, kept=key in on_show if choosing else None) for key in keys])
        self._commentary.warn(_worth_showing(warnings_for(evaluation, self.until_pending), keys))
        self._commentary.explain(evaluation)
