"""What a report holds, in order, whatever it is then written as."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from evaldesk.load.source import FileSource, Source
from evaldesk.messages import tr
from evaldesk.present import catalog, narrative, numbers
from evaldesk.present.command import command_line
from evaldesk.present.departures import marks_with_tuning
from evaldesk.present.table import Table
from evaldesk.present.warnings import warnings_for
from evaldesk.present.wording import metric_name
from evaldesk.version import __version__
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.saving import SUFFIX, hash_as_read
from evaldesk.workspace.state import Bundled
from evaldesk.workspace.store import file_of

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
    tables: list[Table]  # the matrix and the metrics first
    figures: list[str]  # names in the catalog
    notes: str
    methods: str
    provenance: list[tuple[str, str]]  # label and value: the hashes and the version
    command: str


def report_of(now: Evaluation) -> Report:
    """No row of the data is in it."""
    source, provenance = now.workspace.source, _provenance(now)
    without_notes = Evaluation(replace(now.workspace, notes=""))
    command = command_line(without_notes, source.path.parent if isinstance(source, FileSource) else None)
    if len(command) > _LONGEST_COMMAND:
        command = f"evaldesk report workspace{SUFFIX}"
        provenance.append((tr("Workspace"), tr("The options are too long to print. Ask for the saved workspace.")))
    return Report(
        narrative.heading(now),
        marks_with_tuning(now),
        [_headline(now, key) for key in now.keys_on_show[:_MOST_HEADLINES]],
        narrative.summary(now),
        [each.message for each in warnings_for(now)],
        [table for table in catalog.tables_in_use(now) if table.rows],
        catalog.figures_in_use(now),
        now.workspace.notes,
        narrative.methods(now),
        provenance,
        command,
    )


def _headline(now: Evaluation, key: str) -> Headline:
    value = now.value(key)
    return Headline(metric_name(key, now), numbers.value_text(key, value), numbers.interval_text(key, value))


def _provenance(now: Evaluation) -> list[tuple[str, str]]:
    workspace = now.workspace
    origins = (workspace.source, now.loaded.reading.join, workspace.test_set)
    sources = [file_of(origin) for origin in origins if isinstance(origin, Source | Bundled)]
    found = [
        (
            tr("SHA-256 of {name}", name=source.name),
            hash_as_read(source) or tr("The file has changed since it was read."),
        )
        for source in sources
    ]
    return [*found, (tr("Version"), f"evaldesk {__version__}")]
