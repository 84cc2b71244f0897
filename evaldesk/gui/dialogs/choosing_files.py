"""Asking for a file or a folder."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from evaldesk.load.source import FileSource
from evaldesk.messages import tr


def choose_file(parent: QWidget, title: str, start: Path) -> FileSource | None:
    from evaldesk.load.formats.catalog import suffixes  # with polars, which the window starts without

    patterns = " ".join(f"*.{suffix}" for suffix in (*suffixes(), "evaldesk"))
    filters = f"{tr('Predictions, counts and workspaces')} ({patterns});;{tr('All files')} (*)"
    path, _ = QFileDialog.getOpenFileName(parent, title, str(start), filters)
    return FileSource.at(path) if path else None


def choose_folder(parent: QWidget, title: str, start: Path) -> Path | None:
    path = QFileDialog.getExistingDirectory(parent, title, str(start))
    return Path(path) if path else None
