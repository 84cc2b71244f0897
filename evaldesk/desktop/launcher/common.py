"""What the launchers of all systems share."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from evaldesk.messages import Message

DESCRIPTION = "Judge a classifier: drag the threshold, and the confusion matrix and metrics follow"
TABLE_SUFFIXES = ("csv", "tsv", "parquet")  # offered under "Open with"


@dataclass(frozen=True)
class Launcher:
    """One system's way to add the icon and to take it away. Each returns the paths to tell the user of."""

    install: Callable[[], list[Path]]
    remove: Callable[[], list[Path]]
    icon: Callable[[], Path]  # the one to double-click
    place: Message  # where the user finds it


def is_frozen() -> bool:
    return getattr(sys, "frozen", False)


def start_command() -> list[str]:
    """Launchers on users' machines hold this command, so it has to keep working in later versions."""
    if is_frozen():
        return [str(Path(sys.executable).with_stem("evaldesk"))]  # on Windows, not its twin with a console
    python = Path(sys.executable)  # not resolved: following the link would leave the virtual environment
    without_console = python.with_name("pythonw.exe")
    # -P keeps a stray numpy.py, in whatever folder the desktop starts it from, off the import path.
    return [str(without_console if without_console.exists() else python), "-P", "-m", "evaldesk"]


def write_file(path: Path, content: bytes, *, executable: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    if executable:
        path.chmod(0o755)


def remove_files(paths: Iterable[Path]) -> list[Path]:
    """Returns those that were there."""
    present = [path for path in paths if path.exists()]
    for path in present:
        path.unlink()
    return present
