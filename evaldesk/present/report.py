"""What a report holds, in order, whatever it is then written as."""

from dataclasses import dataclass
from pathlib import Path

from evaldesk.load.source import Source
from evaldesk.messages import tr
from evaldesk.present import catalog, narrative
from evaldesk.present.command import command_line
from evaldesk.present.departures import marks
from evaldesk.present.table import Table
from evaldesk.present.warnings import warnings_for
from evaldesk.version import __version__
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.saving import hash_as_read
from evaldesk.workspace.state import Bundled
from evaldesk.workspace.store import file_of


@dataclass(frozen=True)
class Report:
    title: str
    basis: str  # how its numbers depart from the plain data; empty if they do not
    summary: list[str]  # paragraphs
    warnings: list[str]
    tables: list[Table]  # the matrix and the metrics first
    figures: list[str]  # names in the catalog
    notes: str
    methods: str
    provenance: list[tuple[str, str]]  # label and value: hashes, the version and the command


def report_of(now: Evaluation) -> Report:
    """No row of the data is in it."""
    return Report(
        narrative.heading(now),
        marks(now),
        narrative.summary(now),
        [each.message for each in warnings_for(now)],
        catalog.tables_in_use(now),
        catalog.figures_in_use(now),
        now.workspace.notes,
        narrative.methods(now),
        _provenance(now),
    )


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
    folder: Path | None = getattr(workspace.source, "path", Path()).parent
    return [*found, (tr("Version"), f"evaldesk {__version__}"), (tr("Command"), command_line(now, folder))]
