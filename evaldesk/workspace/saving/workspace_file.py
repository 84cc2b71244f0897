"""Reading and writing a `.evaldesk` file as a whole. `format_1` says what it holds."""

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evaldesk.core.data.confusion import Confusion
from evaldesk.errors import InputError
from evaldesk.load.source import FileSource
from evaldesk.messages import first_few, msg
from evaldesk.version import __version__
from evaldesk.workspace.document import OnDisk
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.saving.format_1 import FORMAT, Contents, SavedResult
from evaldesk.workspace.saving.lost_files import LostFile, Trouble, troubles_of, with_replacement, with_unhashed_files
from evaldesk.workspace.saving.migration import for_saved_classes
from evaldesk.workspace.saving.sources import entry_of, origin_of
from evaldesk.workspace.state import Origin, Workspace
from evaldesk.workspace.store import Store

SUFFIX = ".evaldesk"

# Reading also evaluates the workspace, which damaged settings can break in any of these ways.
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


@dataclass(frozen=True)
class Saved:
    """A workspace as read from its file. While it has troubles, only its saved counts can be shown."""

    workspace: Workspace
    counts: Confusion  # what was on show
    troubles: tuple[Trouble, ...]
    file: OnDisk

    def complete(self) -> Workspace:
        """The workspace, refused if one of its files is lost."""
        if self.troubles:
            raise InputError(
                msg(
                    "{trouble} Put the file back, or open the workspace in the window, which shows the saved counts "
                    "and offers to find it.",
                    trouble=self.troubles[0].message,
                )
            )
        return self.workspace

    def with_file(self, lost: LostFile, new: FileSource, store: Store) -> "Saved":
        """With the file that the user chose in place of a lost one."""
        workspace = with_replacement(self.workspace, lost, new, store)
        remaining = tuple(trouble for trouble in self.troubles if trouble.source != lost)
        return replace(self, workspace=workspace, troubles=remaining)


def is_workspace(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def hash_on_disk(path: Path) -> str | None:
    """The SHA-256 of a workspace's own file, or None if it cannot be read."""
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return None


def to_json(evaluation: Evaluation, path: Path) -> str:
    """The text of the file that is to lie at `path`."""
    from evaldesk.workspace.saving import codec

    origins: list[Origin] = []
    workspace = codec.encode(_as_read(evaluation), origins)
    matrix = evaluation.matrix
    contents = Contents(
        format=FORMAT,
        written_by=f"evaldesk {__version__}",
        result=SavedResult(threshold=evaluation.threshold, classes=matrix.classes, counts=matrix.counts),
        workspace=workspace,
        sources=tuple(entry_of(origin, path, evaluation.store) for origin in origins),
    )
    return _indented(codec.encode(contents, origins)) + "\n"


def _as_read(evaluation: Evaluation) -> Workspace:
    """With every guess written out, so that a later release reads the files alike."""
    workspace = evaluation.workspace
    readings = [model.file.reading for model in evaluation.models if model.file]
    files = tuple(replace(file, reading=read) for file, read in zip(workspace.comparing.files, readings, strict=True))
    return replace(workspace, reading=evaluation.loaded.reading, comparing=replace(workspace.comparing, files=files))


def _indented(value: Any, indent: str = "") -> str:
    """Indented JSON, with each list of numbers or names on one line."""
    inner = indent + "  "
    match value:
        case dict() if value:
            lines = (f"{inner}{json.dumps(key)}: {_indented(item, inner)}" for key, item in value.items())
            return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
        case [dict() | list() | tuple(), *_]:
            lines = (inner + _indented(item, inner) for item in value)
            return "[\n" + ",\n".join(lines) + f"\n{indent}]"
        case _:
            return json.dumps(value, ensure_ascii=False, allow_nan=False)


def read(path: Path, store: Store) -> Saved:
    from evaldesk.workspace.saving import codec

    try:
        content = path.read_bytes()
        document = json.loads(content.decode("utf-8-sig"))
        if not _has_newer_format(document):
            workspace, counts = _decoded(document, path, store)
            file = OnDisk(path, hashlib.sha256(content).hexdigest(), workspace)
            return Saved(workspace, counts, troubles_of(workspace), file)
        refusal = msg(
            "“{name}” was saved by {writer} in the newer format {format}. Update evaldesk to open it.",
            name=path.name,
            writer=_writer_of(document),
            format=document["format"],
        )
    except OSError as error:
        refusal = msg("“{name}” cannot be read: {cause}.", name=path, cause=error.strerror)
    except codec.UnknownKeys as error:
        refusal = msg(
            "“{name}” was saved by {writer} with settings that this version does not know: {keys}. "
            "Update evaldesk to open it.",
            name=path.name,
            writer=_writer_of(document),
            keys=first_few(error.places, 3),
        )
    except _DAMAGE as error:
        refusal = msg("“{name}” is damaged or is no evaldesk workspace: {cause}", name=path.name, cause=str(error))
    raise InputError(refusal)


def _has_newer_format(document: Any) -> bool:
    number = document.get("format") if isinstance(document, dict) else None
    return isinstance(number, int) and number > FORMAT


def _writer_of(document: dict[str, Any]) -> object:
    return document.get("written_by", "evaldesk")


def _decoded(document: Any, path: Path, store: Store) -> tuple[Workspace, Confusion]:
    """The workspace, and the counts that were on show."""
    from evaldesk.workspace.saving import codec

    contents = codec.decode(Contents, document)
    origins = [origin_of(entry, path, store) for entry in contents.sources]
    workspace = codec.decode(Workspace, contents.workspace, origins, place="workspace")
    counts = Confusion(contents.result.classes, contents.result.counts)
    if troubles_of(workspace):
        return with_unhashed_files(workspace, counts, store), counts
    return for_saved_classes(workspace, counts.classes, store), counts
