"""What belongs to the person and not to a workspace. Whatever is damaged in the file takes its default."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from PySide6.QtCore import QStandardPaths

from evaldesk.errors import InputError
from evaldesk.export.files import write_bytes

_MOST_RECENT = 10
_MOST_ANSWERS = 50


def own_folder() -> Path:
    """For the settings, the log, and work that may have to be recovered."""
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation)) / "evaldesk"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


@dataclass
class Preferences:
    language: str = ""  # empty: the system's
    theme: str = "system"
    geometry: str = ""
    columns: str = ""  # the splitters' states, in hexadecimal like the geometry
    rows: str = ""
    tab: str = "curves"
    folded: bool = False
    recent: list[str] = field(default_factory=list)
    answers: dict[str, Any] = field(default_factory=dict)  # of the import dialog, by a file's columns

    @classmethod
    def read(cls) -> "Preferences":
        found = cls()
        with suppress(OSError, ValueError, AttributeError, RecursionError):
            stored = json.loads((own_folder() / "settings.json").read_text(encoding="utf-8"))
            for each in fields(cls):
                if type(stored.get(each.name)) is type(getattr(found, each.name)):
                    setattr(found, each.name, stored[each.name])
        found.recent = [path for path in found.recent if isinstance(path, str)]
        return found

    def write(self) -> None:
        """A home that cannot be written to is no reason to stop someone's work."""
        with suppress(InputError):
            # This is the UI thread, which a busy disk would stall.
            write_bytes(own_folder() / "settings.json", json.dumps(asdict(self), indent=1).encode(), durable=False)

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
