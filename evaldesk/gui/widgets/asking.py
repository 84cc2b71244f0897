"""Asking for a line of text, or for a place to save."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget


def ask_text(parent: QWidget, title: str, text: str, entered: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(title)
    dialog.setTextValue(text)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.textValueSelected.connect(entered)
    dialog.open()


def ask_where(parent: QWidget, title: str, start: Path, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` names each suffix. A name typed without one gets that of the kind that was chosen."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(start), ";;".join(filters))
    if not name:
        return None
    if Path(name).suffix.lower() in kinds:
        return Path(name)
    path = Path(name + filters.get(chosen, start.suffix))
    # The dialog has not asked about overwriting this other name.
    return ask_where(parent, title, path, kinds) if path.exists() else path
