"""What belongs to the person and not to a workspace. Whatever is damaged in the file takes its default."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QStandardPaths

from evaldesk.errors import InputError
from evaldesk.export.files import write_bytes

_MOST_RECENT = 10
_MOST_ANSWERS = 50


def own_folder() -> Path:
    """The folder for the settings, the log, and work that may have to be recovered."""
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation)) / "evaldesk"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def encode_state(state: QByteArray) -> str:
    """Qt's record of a window's or a splitter's geometry, as text."""
    return bytes(state.data()).hex()


def decode_state(text: str) -> QByteArray:
    return QByteArray.fromHex(text.encode(errors="ignore"))


def _settings_file() -> Path:
    return own_folder() / "settings.json"


@dataclass
class Preferences:
    language: str = ""  # empty: the system's
    theme: str = "system"
    geometry: str = ""  # the window's, from `encode_state`
    columns: str = ""  # the two splitters' states, likewise
    rows: str = ""
    tab: str = "curves"
    folded: bool = False
    icon_offered: bool = False
    recent: list[str] = field(default_factory=list)
    answers: dict[str, Any] = field(default_factory=dict)  # of the import dialog, by a file's columns
    last_work: dict[str, Any] = field(default_factory=dict)  # as keywords of `evaluate`

    @classmethod
    def read(cls) -> "Preferences":
        preferences = cls()
        with suppress(OSError, ValueError, AttributeError, RecursionError):
            stored = json.loads(_settings_file().read_text(encoding="utf-8"))
            for name, default in asdict(preferences).items():
                if type(stored.get(name)) is type(default):
                    setattr(preferences, name, stored[name])
        preferences.recent = [path for path in preferences.recent if isinstance(path, str)]
        return preferences

    def write(self) -> None:
        """A failure is ignored: a home that cannot be written to is no reason to stop someone's work."""
        with suppress(InputError):
            # Not durable, because this is the UI thread, which a busy disk would stall.
            write_bytes(_settings_file(), json.dumps(asdict(self), indent=1).encode(), durable=False)

    def note_recent(self, path: Path) -> None:
        self.recent = list(dict.fromkeys([str(path), *self.recent]))[:_MOST_RECENT]
        self.write()

    def note_answer(self, key: str, answer: dict[str, Any]) -> None:
        self.answers = dict([*self.answers.items(), (key, answer)][-_MOST_ANSWERS:])
        self.write()

    @property
    def folder(self) -> Path:
        """Where a file dialog starts."""
        return Path(self.recent[0]).parent if self.recent else Path.cwd()
