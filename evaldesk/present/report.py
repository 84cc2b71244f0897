"""What a report holds, in order, whatever it is then written as."""

from dataclasses import dataclass
from typing import NamedTuple

from evaldesk.load.source import FileSource, Source
from evaldesk.messages import tr
from evaldesk.present import catalog
from evaldesk.present.command import command_line
from evaldesk.present.tables.description import ResultTable
from evaldesk.present.text import narrative, numbers
from evaldesk.present.text.departures import basis_line_with_tuning
from evaldesk.present.text.methods import methods
from evaldesk.present.text.metric_wording import value_name
from evaldesk.present.warnings.checks import warnings_for
from evaldesk.version import __version__
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.saving.workspace_file import SUFFIX
from evaldesk.workspace.state import Bundled, file_of

_MOST_HEADLINES = 6
_LONGEST_COMMAND = 4000  # typed counts of many classes would fill hundreds of pages


class Headline(NamedTuple):
    name: str
    value: str
    interval: str


@dataclass(frozen=True)
class Report:
    title: str
    basis: str  # how its numbers depart from the plain data; empty if they do not
    headlines: list[Headline]  # the metrics on show
    summary: list[str]  # paragraphs
    warnings: list[str]
    tables: list[ResultTable]  # the matrix and the metrics first
    figures: list[str]  # names in the catalog
    notes: str
    methods: str
    provenance: list[tuple[str, str]]  # label and value: the hashes and the version
    command: str


def report_of(evaluation: Evaluation) -> Report:
    """No row of the data is in it."""
    source = evaluation.workspace.source
    provenance = _provenance(evaluation)
    without_notes = evaluation.varied(notes="")
    command = command_line(without_notes, source.path.parent if isinstance(source, FileSource) else None)
    if len(command) > _LONGEST_COMMAND:
        command = f"evaldesk report workspace{SUFFIX}"
        provenance.append((tr("Workspace"), tr("The options are too long to print. Ask for the saved workspace.")))
    return Report(
        narrative.heading(evaluation),
        basis_line_with_tuning(evaluation),
        [_headline(evaluation, key) for key in evaluation.keys_on_show[:_MOST_HEADLINES]],
        narrative.summary(evaluation),
        [each.message for each in warnings_for(evaluation)],
        [table for table in catalog.tables_in_use(evaluation) if table.rows],
        catalog.figures_in_use(evaluation),
        evaluation.workspace.notes,
        methods(evaluation),
        provenance,
        command,
    )


def _headline(evaluation: Evaluation, key: str) -> Headline:
    value = evaluation.value(key)
    text = numbers.value_text(key, value, evaluation.view)
    return Headline(value_name(key, evaluation), text, numbers.interval_text(key, value, evaluation.view))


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
