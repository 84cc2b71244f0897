"""The metrics, and under them the warnings and the explanation of whatever is selected."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from evaldesk.core.metrics.values import Basis, Value
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.panes.commentary import Commentary
from evaldesk.gui.panes.metric_editor import can_type_over
from evaldesk.gui.panes.metrics_view import MetricRow, MetricsView
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets.controls import button, entry, menu_button
from evaldesk.gui.widgets.layouts import across, down, framed
from evaldesk.gui.widgets.text import ShortLabel, label
from evaldesk.gui.widgets.theme import MARGIN
from evaldesk.messages import tr
from evaldesk.present.scopes import TWO_CLASS
from evaldesk.present.tables.metrics import basis_text, change_from_data, fraction_text, level_heading
from evaldesk.present.text import numbers
from evaldesk.present.text.metric_wording import glossed_name
from evaldesk.present.warnings.checks import warnings_for, worth_showing
from evaldesk.workspace import edits
from evaldesk.workspace.edits.counts import is_blank
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.pending import Pending

_LEVELS = (0.8, 0.9, 0.95, 0.99)


def offer_metric_options(desk: Desk, menu: QMenu) -> None:
    evaluation = desk.evaluation
    for level in _LEVELS:
        text = tr("{level} interval", level=numbers.exact_percent(level))
        entry(menu, text, partial(desk.apply, edits.change_terms, level=level), checked=evaluation.terms.level == level)
    if not evaluation.is_sampled:
        menu.addSeparator()
        _offer_methods(desk, menu)
    menu.addSeparator()
    styles = {
        "auto": tr("Percentages on paper and in clinical use"),
        "percent": tr("Always percentages"),
        "decimal": tr("Always decimals"),
    }
    for style, text in styles.items():
        entry(
            menu, text, partial(desk.apply, edits.change_view, numbers=style), checked=evaluation.view.numbers == style
        )


def _offer_methods(desk: Desk, menu: QMenu) -> None:
    terms = desk.evaluation.terms
    for method, text in (("wilson", tr("Wilson intervals")), ("clopper-pearson", tr("Clopper–Pearson intervals"))):
        choose = partial(desk.apply, edits.change_terms, interval_method=method)
        entry(menu, text, choose, checked=terms.interval_method == method)
    if TWO_CLASS.covers(desk.evaluation):
        is_log = terms.ratio_method == "log"
        switch = partial(desk.apply, edits.change_terms, ratio_method="drawn" if is_log else "log")
        entry(menu, tr("Log method for likelihood ratios"), switch, checked=is_log)


def _aside(evaluation: Evaluation, key: str, value: Value) -> tuple[str, str]:
    """The text of a metric's last column, and its colour."""
    if evaluation.what_if:
        return change_from_data(evaluation, key), "what_if"
    if evaluation.terms.prevalence is not None:
        return basis_text(evaluation, value), "accent" if Basis.RESTATED in value.basis else "muted"
    return fraction_text(value) if evaluation.view.clinical else "", "muted"


def _prompt(services: Services) -> QWidget:
    """It stands in for the metrics of an empty table, which would all be undefined."""
    text = label(
        tr("Type the counts into the table, and the metrics appear here. Tab goes to the next count."), wrap=True
    )
    from_rates = button(tr("From a paper's rates…"), services.opener.table_from_rates)
    open_file = button(tr("Open a file…"), services.opener.browse)
    return framed(down(text, across(from_rates, open_file, None), None, spacing=MARGIN))


class MetricsPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        self.view = MetricsView(self.desk)
        self._blank_rows: list[MetricRow] = []  # what does not depend on the lines
        self._level = ShortLabel("muted")
        self.more = button(tr("More"), self.refresh, "link")
        self.more.setCheckable(True)
        self.commentary = Commentary(services)
        services.banner.came_or_went.connect(self.refresh)
        options = menu_button(tr("Options"), partial(offer_metric_options, self.desk), "quiet")
        export = menu_button(
            tr("Copy or export"), partial(services.exporter.offer_table, name="metrics"), icon="export"
        )
        top = across(
            label(tr("Metrics"), "title"),
            self._level,
            None,
            self.commentary.waiting,
            self.more,
            options,
            export,
            spacing=6,
        )
        prompt = _prompt(services)
        self.show_when(is_blank, prompt)
        self.show_when(
            lambda evaluation: not is_blank(evaluation),
            self._level,
            self.more,
            options,
            export,
            self.view,
            self.commentary,
        )
        layout = down(top, prompt, self.view, self.commentary, grow=self.commentary)
        layout.setStretchFactor(prompt, 1)
        layout.setStretchFactor(self.view, 1000)  # the metrics have their room first
        self.as_card(layout)

    def _row(self, evaluation: Evaluation, blank: MetricRow) -> MetricRow:
        key = blank.key
        try:
            value = evaluation.value(key)
            aside, aside_color = _aside(evaluation, key, value)
        except Pending as pending:
            follows_lines = evaluation.metrics[key].of_decisions
            if not (follows_lines and self.desk.dragging):  # or it would be out of date before it was done
                self.wait_for(pending)
            if not follows_lines:
                return blank
            # Only its interval is still being worked out.
            value = evaluation.quick_value(key).without_interval()
            aside, aside_color = "", "muted"
        return blank._replace(
            value=value,
            text=numbers.value_text(key, value, evaluation.view),
            interval=numbers.interval_text(key, value, evaluation.view),
            brief_interval=numbers.brief_interval_text(key, value),
            aside=aside,
            aside_color=aside_color,
        )

    def draw(self, evaluation: Evaluation) -> None:
        choosing = self.more.isChecked()
        self.more.setText(tr("Fewer") if choosing else tr("More"))
        if not evaluation.has_intervals:
            self._level.setText(tr("no interval"))
            self._level.gist = ""
        elif evaluation.is_tuned:
            self._level.setText(tr("{interval}, optimistic", interval=level_heading(evaluation)))
            self._level.gist = tr("optimistic")
        else:
            self._level.setText(tr("with {interval}", interval=level_heading(evaluation)))
            self._level.gist = numbers.exact_percent(evaluation.terms.level)
        on_show = evaluation.keys_on_show
        self._blank_rows = [
            MetricRow(
                key,
                glossed_name(key, evaluation),
                kept=key in on_show if choosing else None,
                range=evaluation.metrics[key].range,
                editable=can_type_over(key, evaluation),
            )
            for key in (evaluation.keys if choosing else on_show)
        ]
        self.follow(evaluation)

    def follow(self, evaluation: Evaluation) -> None:
        self.view.present([self._row(evaluation, blank) for blank in self._blank_rows])
        keys = [row.key for row in self._blank_rows]
        self.commentary.warn(worth_showing(warnings_for(evaluation, self.until_pending), keys))
        self.commentary.explain(evaluation)
