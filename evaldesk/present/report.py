"""What a report says, whatever it is then written as: a first page, and an appendix."""

from dataclasses import dataclass, replace

from evaldesk.load.source import FileSource, Source
from evaldesk.messages import paragraph, tr
from evaldesk.present.catalog import on_paper
from evaldesk.present.command import command_words, shell_line
from evaldesk.present.scopes import MANY_LABELS
from evaldesk.present.tables.description import ResultTable
from evaldesk.present.tables.metrics import metrics_for_people
from evaldesk.present.tables.requirements import requirements_sentences
from evaldesk.present.text import narrative
from evaldesk.present.text.decision import optimism_sentence
from evaldesk.present.text.departures import basis_line_with_tuning
from evaldesk.present.text.labels import shared_threshold
from evaldesk.present.text.methods import methods
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import review_shown, scenario_lines, threshold_shown
from evaldesk.present.text.outcome import decision_sentence
from evaldesk.present.warnings.checks import warnings_for, worth_showing
from evaldesk.version import __version__
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.requirements import verdicts_on
from evaldesk.workspace.evaluation.scenarios import is_of_this_data
from evaldesk.workspace.saving.workspace_file import SUFFIX
from evaldesk.workspace.state import Bundled, Scenario, file_of

_LONGEST_COMMAND = 4000  # typed counts of many classes would fill hundreds of pages


@dataclass(frozen=True)
class FirstPage:
    """It stands alone."""

    title: str
    subject: str  # the data
    basis: str  # how its numbers depart from the plain data; empty if they do not
    notes: str
    decision: str
    outcome: list[str]  # paragraphs
    requirements: str  # empty if there are none
    requirements_hold: bool
    metrics: ResultTable
    caveat: str


@dataclass(frozen=True)
class Appendix:
    summary: list[str]  # paragraphs, of what the first page has not said
    warnings: list[str]
    methods: str
    provenance: list[tuple[str, str]]  # label and value: the hashes and the version
    command_words: list[str]

    @property
    def command(self) -> str:
        return shell_line(self.command_words)


def first_page(evaluation: Evaluation) -> FirstPage:
    evaluation = on_paper(evaluation)
    verdicts = verdicts_on(evaluation)
    return FirstPage(
        title=evaluation.workspace.title or tr("Classifier evaluation"),
        subject=narrative.heading(evaluation),
        basis=basis_line_with_tuning(evaluation),
        notes=evaluation.workspace.notes,
        decision=decision_sentence(evaluation),
        outcome=[paragraph(sentences) for sentences in narrative.in_brief(evaluation) if sentences],
        requirements=paragraph(requirements_sentences(evaluation, verdicts)),
        requirements_hold=all(each.holds for each in verdicts),
        metrics=_metrics_on_show(evaluation),
        caveat=_gravest_caveat(evaluation),
    )


def _metrics_on_show(evaluation: Evaluation) -> ResultTable:
    """One that is undefined has no row. It is named, since a model that flags nothing would otherwise look sound."""
    values = {key: evaluation.value(key) for key in evaluation.keys_on_show}
    table = metrics_for_people(evaluation, [key for key, value in values.items() if value.value is not None])
    missing: dict[str, list[str]] = {}
    for key, value in values.items():
        if value.undefined:
            missing.setdefault(str(value.undefined), []).append(metric_name(key, evaluation))
    notes = (tr("No value for {metrics}: {reason}", metrics=names, reason=reason) for reason, names in missing.items())
    return replace(table, notes=(*notes, *table.notes), basis="")


def _gravest_caveat(evaluation: Evaluation) -> str:
    cautions = warnings_for(evaluation)
    shown = worth_showing(cautions, evaluation.keys_on_show)
    if not shown:
        usual = tr("Intervals allow for chance alone. On cases that differ from these, the results may differ more.")
        return paragraph([*optimism_sentence(evaluation), usual])
    further = [tr("Further warnings in the full report: {count}.", count=len(cautions) - 1)] if cautions[1:] else []
    return paragraph([shown[0].message, *further])


def appendix(evaluation: Evaluation) -> Appendix:
    """No row of the data is in it."""
    source = evaluation.workspace.source
    provenance = _provenance(evaluation)
    words = command_words(_as_written(evaluation), source.path.parent if isinstance(source, FileSource) else None)
    if len(shell_line(words)) > _LONGEST_COMMAND:
        words = ["evaldesk", "report", f"workspace{SUFFIX}"]
        provenance.append((tr("Workspace"), tr("The options are too long to print. Ask for the saved workspace.")))
    evaluation = on_paper(evaluation)
    warnings = [each.message for each in warnings_for(evaluation)]
    return Appendix(narrative.further_details(evaluation), warnings, methods(evaluation), provenance, words)


def _as_written(evaluation: Evaluation) -> Evaluation:
    """Without the user's words, and with the lines as the report writes them, which select the same rows."""
    workspace = evaluation.workspace

    def written(line: float | None, text: str) -> float | None:
        return float(text) if text and line is not None else line

    def pinned(scenario: Scenario) -> Scenario:
        first, second = scenario_lines(evaluation, scenario)
        if not is_of_this_data(evaluation, scenario):
            return scenario
        return replace(scenario, threshold=written(scenario.threshold, first), review=written(scenario.review, second))

    shown = shared_threshold(evaluation) if MANY_LABELS.covers(evaluation) else threshold_shown(evaluation)
    cuts_other_labels = evaluation.label is not None or workspace.label_lines
    return evaluation.varied(
        threshold=workspace.threshold if cuts_other_labels else written(workspace.threshold, shown),
        review=written(workspace.review, review_shown(evaluation)),
        scenarios=tuple(map(pinned, workspace.scenarios)),
        title="",
        notes="",
    )


def _provenance(evaluation: Evaluation) -> list[tuple[str, str]]:
    origins = evaluation.workspace.origins
    sources = [file_of(origin) for origin in origins if isinstance(origin, Source | Bundled)]
    found = [
        (
            tr("SHA-256 of {name}", name=source.name),
            evaluation.store.fingerprints.of(source) or tr("The file has changed since it was read."),
        )
        for source in sources
    ]
    return [*found, (tr("Version"), f"evaldesk {__version__}")]
