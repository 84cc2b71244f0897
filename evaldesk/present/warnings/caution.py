"""One warning, with the edits that would mend its cause."""

from collections.abc import Sequence
from dataclasses import dataclass

from evaldesk.workspace.edits.general import Edit


@dataclass(frozen=True)
class Caution:
    code: str
    message: str
    remedies: Sequence[tuple[str, Edit]] = ()  # one or two: a label, and the edit that it makes
