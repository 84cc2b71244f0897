"""The lessons. Each step is a workspace and a few sentences, whose figures are taken from that workspace."""

from dataclasses import dataclass, replace
from itertools import pairwise
from string import Formatter
from typing import Any

from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.picks import Rule
from evaldesk.messages import Message, msg
from evaldesk.present.figures.means import counts_with
from evaldesk.present.text import numbers
from evaldesk.present.text.names import threshold_shown
from evaldesk.workspace.evaluation import Evaluation, evaluation_of
from evaldesk.workspace.evaluation.scenarios import as_scenario
from evaldesk.workspace.examples import EXAMPLES
from evaldesk.workspace.state import View, Workspace
from evaldesk.workspace.store import Store
from evaldesk.workspace.typed_counts import DEFAULT_CLASSES, table_of

SLIDERS = "sliders"

_WITH_F1 = View(metrics=("precision", "recall", "f1"))


@dataclass(frozen=True)
class Step:
    """Its text may name a metric (with `_pc` for a percentage), a cell, or the threshold."""

    workspace: Workspace
    text: Message
    focus: str | None = None  # the metric that is explained
    beside: tuple[str, ...] = ()  # figures, or SLIDERS
    pins: tuple[tuple[Message, float], ...] = ()  # other thresholds that it speaks of, and what it calls them

    def with_pins(self, store: Store) -> Workspace:
        evaluation = evaluation_of(self.workspace, store)
        pinned = (as_scenario(evaluation.varied(threshold=at, rule=None), str(name)) for name, at in self.pins)
        return replace(self.workspace, scenarios=tuple(pinned))

    def told(self, store: Store) -> str:
        evaluation = evaluation_of(self.workspace, store)
        names = {name for _, name, _, _ in Formatter().parse(self.text.template) if name}
        return self.text.filled(**{name: _figure(evaluation, name) for name in names})


def _figure(evaluation: Evaluation, name: str) -> str:
    if name in evaluation.cell_keys:
        return numbers.count(getattr(evaluation.matrix.cells, name))
    if name == "threshold":
        return threshold_shown(evaluation)
    if name.endswith("_pc"):
        return numbers.percent(evaluation.value(name.removesuffix("_pc")).value or 0.0, 2)
    return numbers.value_text(name, evaluation.value(name))


def _at(example: str, simulated: dict[str, Any] | None = None, **fields: Any) -> Workspace:
    workspace = replace(EXAMPLES[example], **fields)
    if simulated and isinstance(workspace.source, Simulation):
        return replace(workspace, source=replace(workspace.source, **simulated))
    return workspace


def _square(precision: float, recall: float) -> Workspace:
    return _at("means", source=table_of(counts_with(precision, recall)), view=_WITH_F1)


_CATS_DOGS = (
    Step(
        _at("cats-dogs", threshold=0.5),
        msg(
            "A simulated model scores photos for how much they look like a cat. Real cats stand above the axis and "
            "real dogs below. Everything right of the line is called a cat: precision is {precision} and recall "
            "is {recall}. Drag the line, and watch the four areas become the four cells."
        ),
    ),
    Step(
        _at("cats-dogs", threshold=0.75),
        msg(
            "Raise the threshold to {threshold}, and the model says “cat” only when it is sure. It is then nearly "
            "always right, with a precision of {precision}. But {fn} cats go unnoticed, and recall falls to {recall}."
        ),
        "precision",
        ("pr",),
    ),
    Step(
        _at("cats-dogs", threshold=0.18),
        msg(
            "Lower it to {threshold}, and it is the other way round. Hardly a cat escapes, so recall is {recall}, "
            "but {fp} dogs are called cats too, and precision falls to {precision}."
        ),
        "recall",
        ("pr",),
    ),
    Step(
        _at("cats-dogs", {"separation": 5.5}, threshold=0.5),
        msg(
            "Now the two distributions are pulled apart, as a better model would do. Precision is {precision} and "
            "recall is {recall}, both at once. The trade-off came from the overlap, and is no law. "
            "Move the sliders to bring it back."
        ),
        beside=(SLIDERS,),
    ),
)

_TIMID = (msg("timid"), 0.9)
_BOLD = (msg("bold"), 0.2)
_WEATHER = (
    Step(
        _at("weather", threshold=0.9),
        msg(
            "Two forecasters look at the same simulated year of skies. The timid one says “sunny” on only "
            "{flagged_pc} of the days, and can be trusted when that happens: precision is {precision}. "
            "But {fn} sunny days go unannounced, so recall is {recall}."
        ),
        "precision",
        ("pr",),
        (_TIMID, _BOLD),
    ),
    Step(
        _at("weather", threshold=0.2),
        msg(
            "The bold one says “sunny” on {flagged_pc} of the days, and so misses almost none: recall is {recall}. "
            "But {fp} picnics are rained on, and precision is {precision}, little more than the {prevalence} "
            "of days that are sunny anyway."
        ),
        "recall",
        ("pr",),
        (_TIMID, _BOLD),
    ),
    Step(
        _at("weather", rule=Rule("mcc")),
        msg(
            "Each can boast of one number, and neither knows more than the other: they are two points on one curve. "
            "Between them, at {threshold}, precision is {precision} and recall is {recall}. "
            "Whenever you are shown one of the two, ask for the other."
        ),
        beside=("pr",),
        pins=(_TIMID, _BOLD),
    ),
)

_WITH_FBETA = View(metrics=("precision", "recall", "f1", "fbeta"))
_VIRUS = (
    Step(
        _at("virus", threshold=1.0),
        msg(
            "Of a million simulated files, {fn} are viruses. A scanner that calls every file clean is "
            "{accuracy_pc} accurate, and finds {tp} of them."
        ),
        "accuracy",
    ),
    Step(
        _at("virus", threshold=0.0),
        msg(
            "A scanner that calls every file a virus has a recall of {recall}, and is as useless: it raises "
            "{fp} false alarms, and its precision is {precision}."
        ),
        "recall",
    ),
    Step(
        _at("virus", rule=Rule("f1"), view=_WITH_F1),
        msg(
            "F1 cannot be won by either trick. It is highest at the threshold {threshold}, where {tp} viruses are "
            "caught with {fp} false alarms. But F1 treats the two mistakes alike, and so lets {fn} viruses through."
        ),
        beside=("thresholds",),
    ),
    Step(
        _at("virus", rule=Rule("fbeta"), terms=Terms(beta=5), view=_WITH_FBETA),
        msg(
            "A missed virus matters more than a false alarm, and F-beta can say so. With β = 5 the best threshold "
            "falls to {threshold}: {tp} viruses are caught, with {fp} false alarms."
        ),
        beside=("thresholds",),
    ),
    Step(
        _at("virus", rule=Rule("cost"), terms=Terms(costs=Cells(0.0, 500.0, 1.0, 0.0))),
        msg(
            "Costs say it more plainly. If a miss costs as much as 500 false alarms, the cheapest threshold is "
            "{threshold}: {tp} viruses are caught, with {fp} false alarms, at a cost of {cost}."
        ),
        "cost",
        ("cost",),
    ),
    Step(
        _at("virus", threshold=0.4),
        msg(
            "The ROC curve looks splendid, with an AUC of {roc_auc}, because {fp} false alarms are a tiny share of the "
            "clean files. The precision–recall curve sets them against the {tp} real catches, and its average "
            "precision is only {average_precision}."
        ),
        beside=("roc", "pr"),
    ),
)

_MEANS = (
    Step(
        _square(0.5, 0.5),
        msg(
            "How should precision and recall be made into one number? Here both are {precision}, and so is every "
            "mean. Each line joins the points that one mean would call equally good. Drag the point."
        ),
        beside=("means",),
    ),
    Step(
        _square(0.01, 0.99),
        msg(
            "The arithmetic mean's line is straight: it ties (0, 1), (0.5, 0.5) and (1, 0). This model has a recall "
            "of {recall} and a precision of {precision}, and still averages 0.5. The harmonic mean, F1, gives it "
            "{f1}, and is 0 if either of the two is."
        ),
        beside=("means",),
    ),
    Step(
        _square(0.2, 0.8),
        msg(
            "The harmonic mean averages reciprocals: 1/F1 = (1/P + 1/R) / 2, so F1 = 2PR / (P + R). With P = "
            "{precision} and R = {recall}, the reciprocals are 5 and 1.25, and F1 is {f1}. As a value nears 0 its "
            "reciprocal grows without limit, as a penalty term does."
        ),
        "f1",
        ("means",),
    ),
    Step(
        _square(0.1, 0.9),
        msg(
            "The geometric mean, √(PR), averages logarithms. They too punish a small value, but more gently. With "
            "P = {precision} and R = {recall}, the arithmetic mean is 0.5, the geometric 0.3, and the harmonic {f1}."
        ),
        beside=("means",),
    ),
    Step(
        _square(0.05, 0.6),
        msg(
            "Go somewhere at 5 km/h and come back at 60, and you average 9.2 km/h, not 32.5. Likewise P = {precision} "
            "and R = {recall} give an F1 of {f1}. It is the same mean, for another reason: the slow half takes most "
            "of the time, whereas F1 is chosen in order to punish the weaker value."
        ),
        beside=("means",),
    ),
)

_NEARLY_ALWAYS = Confusion.of(DEFAULT_CLASSES, [[90, 5], [4, 1]])
_ALWAYS_POSITIVE = (
    Step(
        _at("always-positive"),
        msg(
            "This model calls everything positive, and {tp} of its cases happen to be. Its accuracy is {accuracy_pc} "
            "and its F1 is {f1_pc}, though it has learned nothing. MCC is not fooled: with no negative prediction "
            "it is {mcc}."
        ),
        "mcc",
    ),
    Step(
        _at("always-positive", source=_NEARLY_ALWAYS),
        msg(
            "This one does say “negative” now and then, and gets {tn} of those right. F1 is still a fine {f1}, "
            "while MCC is {mcc}, not far from guessing."
        ),
        "f1",
    ),
    Step(
        _at("always-positive", source=_NEARLY_ALWAYS.reordered([1, 0])),
        msg(
            "Swap the classes, so that the rare one is the one being looked for. Not one prediction has changed, yet "
            "F1 drops to {f1}, since it ignores the true negatives. MCC uses all four cells, and stays at {mcc}."
        ),
        "mcc",
    ),
    Step(
        _at("always-positive", source=_NEARLY_ALWAYS, view=View(metrics=("mcc", "chi_square"))),
        msg(
            "MCC is the χ² test of this table in another form: |MCC| = √(χ²/n). Here χ² is {chi_square} and n is 100, "
            "which gives {mcc}. Ten times the cases would make χ² ten times as large, and leave MCC as it is: χ² says "
            "whether there is a link, and MCC how strong it is."
        ),
        "mcc",
    ),
)

LESSONS = {
    "cats-dogs": _CATS_DOGS,
    "weather": _WEATHER,
    "virus": _VIRUS,
    "means": _MEANS,
    "always-positive": _ALWAYS_POSITIVE,
}


def step_after(name: str, number: int) -> tuple[str, int] | None:
    """The last step of a lesson leads on to the next lesson."""
    steps = [(lesson, step) for lesson, its_steps in LESSONS.items() for step in range(len(its_steps))]
    return next((following for step, following in pairwise(steps) if step == (name, number)), None)
