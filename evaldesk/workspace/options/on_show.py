"""What is on show, as far as options can say it."""

from dataclasses import dataclass, replace
from pathlib import Path

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.simulation import Simulation
from evaldesk.lazy import cached_property
from evaldesk.load.source import FileSource, Reading, Source, is_legacy
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.examples import EXAMPLES, FIRST
from evaldesk.workspace.options.python_values import STANDARD_INPUT
from evaldesk.workspace.state import Bundled, Workspace, file_of

_MOST_SPELLED_OUT = 10  # columns of class scores that were guessed


@dataclass(frozen=True)
class OnShow:
    evaluation: Evaluation
    folder: Path | None = None  # paths within it are given from there, so that a report does not tell where it lies

    @cached_property
    def workspace(self) -> Workspace:
        """With the columns that were guessed written out, so that a reader of the command sees them."""
        workspace = self.evaluation.workspace
        if workspace.rule:
            workspace = replace(workspace, threshold=None, own_thresholds=())
        source = workspace.source
        reading = self._reading(file_of(source)) if isinstance(source, Source | Bundled) else Reading()
        return replace(workspace, reading=reading)

    @cached_property
    def example(self) -> str | None:
        """The example to start from. An option cannot take away what one has set, and then its file is named."""
        workspace = self.evaluation.workspace
        if isinstance(workspace.source, Simulation):
            return workspace.example or FIRST
        if workspace.example is None or not isinstance(workspace.source, Bundled):
            return None
        example = EXAMPLES[workspace.example]
        settings = (
            (each.by, each.positive, each.reading.scores, each.reading.weight, each.view.unit)
            for each in (example, self.workspace)
        )
        taken_away = any(before and not after for before, after in zip(*settings, strict=True))
        return None if taken_away else workspace.example

    @property
    def start(self) -> Workspace:
        """What the source alone would give. The columns are always named, also those of an example."""
        settled = self.example is not None and EXAMPLES[self.example].reading.settled
        return Workspace(self.workspace.source, Reading(settled=settled))

    @property
    def transposed(self) -> bool:
        """For a saved matrix the option says how to read the file, and so is not free to say how to show it."""
        workspace = self.evaluation.workspace
        saved_matrix = not self.evaluation.has_rows and not isinstance(workspace.source, Confusion)
        return workspace.reading.transposed if saved_matrix else workspace.view.transposed

    def counts(self, matrix: Confusion) -> str:
        rows = (matrix.transposed() if self.transposed else matrix).rounded().counts.tolist()
        return ";".join(",".join(map(str, row)) for row in rows)

    def path(self, source: Source | None) -> str | None:
        """Data that came from no file is standard input."""
        if not isinstance(source, FileSource):
            return STANDARD_INPUT if source else None
        path = source.path
        if self.folder and path.is_relative_to(self.folder):
            path = path.relative_to(self.folder)
        return f"./{path}" if str(path).startswith(("-", "~")) else str(path)

    def _reading(self, source: Source) -> Reading:
        given = self.evaluation.workspace.reading
        used = self.evaluation.loaded.reading
        if len(used.class_scores) > _MOST_SPELLED_OUT and not given.settled:
            # Left to be guessed again, which predicted labels would stop if they were named.
            used = replace(used, class_scores=given.class_scores, predicted=given.predicted)
        dialect = _overruled_dialect(source, used) if given.settled else given
        return replace(
            used,
            settled=given.settled,
            encoding=dialect.encoding,
            separator=dialect.separator,
            decimal=given.decimal_for_other_files or dialect.decimal,
        )


def _overruled_dialect(source: Source, reading: Reading) -> Reading:
    """A settled reading names its dialect whether it was chosen or detected. This keeps only what must be said."""
    from evaldesk.load.reader import detected_dialect

    if reading.encoding is None:  # it is no text
        return Reading()
    # A code page is always said, since it is guessed by the user's language.
    said = replace(
        reading, encoding=reading.encoding if is_legacy(reading.encoding) else None, separator=None, decimal=None
    )
    detected = detected_dialect(source, said)
    for name in ("encoding", "separator", "decimal"):
        if getattr(detected, name) != getattr(reading, name):
            said = replace(said, **{name: getattr(reading, name)})
            detected = detected_dialect(source, said)
    return said
