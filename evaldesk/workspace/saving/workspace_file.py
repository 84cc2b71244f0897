"""The `.evaldesk` format: a workspace as JSON, with what is needed to notice a missing or changed source."""

import base64
import hashlib
import json
import os
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.simulation import Simulation
from evaldesk.errors import InputError
from evaldesk.load.source import FileSource, MemorySource
from evaldesk.messages import Message, msg
from evaldesk.version import __version__
from evaldesk.workspace.document import OnDisk
from evaldesk.workspace.evaluation import Evaluation, prepared
from evaldesk.workspace.saving import codec
from evaldesk.workspace.saving.migration import for_saved_classes
from evaldesk.workspace.state import Bundled, Origin, Workspace
from evaldesk.workspace.store import Store

FORMAT = 1
SUFFIX = ".evaldesk"


@dataclass(frozen=True)
class LostFile(FileSource):
    """A saved source that is missing or has changed. It keeps its hash, so that saving again still records it."""

    sha256: str | None = None


def is_workspace(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def hash_on_disk(path: Path) -> str | None:
    """Of a workspace's own file. None if there is none."""
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return None


def _folder_of(path: Path) -> Path:
    """Sources are found from where the workspace really lies, and not from a link to it."""
    return (path.resolve() if path.is_symlink() else path.absolute()).parent


def to_json(evaluation: Evaluation, path: Path) -> str:
    workspace = replace(evaluation.workspace, reading=evaluation.loaded.reading)
    sources: dict[Origin, int] = {}
    body = codec.encode(workspace, lambda origin: sources.setdefault(origin, len(sources)))
    document = {
        "format": FORMAT,
        "written_by": f"evaldesk {__version__}",
        "result": {"threshold": evaluation.threshold, **codec.encode_matrix(evaluation.matrix)},
        "workspace": body,
        "sources": [_encode_source(origin, _folder_of(path), evaluation.store) for origin in sources],
    }
    return codec.readable(document) + "\n"


def _relative(path: Path, folder: Path) -> str:
    """A link inside the folder moves with it, and is kept. On the way out of the folder, `..` must be the real one."""
    if path.is_relative_to(folder) and ".." not in path.relative_to(folder).parts:
        return path.relative_to(folder).as_posix()
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def _encode_source(origin: Origin, folder: Path, store: Store) -> dict[str, Any]:
    match origin:
        case FileSource():
            recorded = origin.sha256 if isinstance(origin, LostFile) else store.fingerprints.of(origin)
            return {"kind": "file", "path": _relative(origin.path, folder), "sha256": recorded}
        case MemorySource():
            packed = base64.b64encode(zlib.compress(origin.data, 1)).decode()
            return {"kind": "embedded", "name": origin.name, "zlib_base64": packed}
        case Bundled():
            return {"kind": "example", "name": origin.name}
        case Simulation():
            return {"kind": "simulation", **asdict(origin)}
        case Confusion():
            return {"kind": "counts", **codec.encode_matrix(origin)}


@dataclass(frozen=True)
class Trouble:
    """A source that is not as it was when the workspace was saved."""

    source: LostFile
    missing: bool

    @property
    def message(self) -> Message:
        if self.missing:
            return msg("The workspace's file “{path}” is missing.", path=self.source.path)
        return msg("The file “{path}” has changed since the workspace was saved.", path=self.source.path)


@dataclass(frozen=True)
class Saved:
    workspace: Workspace
    counts: Confusion  # what was on show
    troubles: tuple[Trouble, ...]
    file: OnDisk

    def complete(self) -> Workspace:
        if self.troubles:
            raise InputError(
                msg(
                    "{trouble} Put the file back, or open the workspace in the window, which shows the saved counts "
                    "and offers to find it.",
                    trouble=self.troubles[0].message,
                )
            )
        return self.workspace

    def with_file(self, old: LostFile, new: FileSource, store: Store) -> "Saved":
        """With another file, chosen by the user. A scenario takes it only if it is the one that gave its counts."""

        def swapped(workspace: Workspace) -> Workspace:
            return replace(
                workspace,
                source=new if workspace.source == old else workspace.source,
                test_set=new if workspace.test_set == old else workspace.test_set,
                reading=replace(
                    workspace.reading, join=new if workspace.reading.join == old else workspace.reading.join
                ),
            )

        scenarios = self.workspace.scenarios
        if scenarios and old.sha256 and store.fingerprints.of(new) == old.sha256:
            scenarios = tuple(replace(kept, workspace=swapped(kept.workspace)) for kept in scenarios)
        workspace = replace(swapped(self.workspace), scenarios=scenarios)
        return replace(self, workspace=workspace, troubles=tuple(each for each in self.troubles if each.source != old))


def read(path: Path, store: Store) -> Saved:
    try:
        content = path.read_bytes()
        document = json.loads(content.decode("utf-8-sig"))
        if document["format"] <= FORMAT:
            return _without_unfounded_troubles(
                _decode(document, path, hashlib.sha256(content).hexdigest(), store), store
            )
    except OSError as error:
        raise InputError(msg("“{name}” cannot be read: {cause}.", name=path, cause=error.strerror)) from None
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError, zlib.error) as error:
        damaged = msg("“{name}” is damaged or is no evaldesk workspace: {cause}", name=path.name, cause=str(error))
        raise InputError(damaged) from None
    facts = {"name": path.name, "writer": document.get("written_by", "evaldesk"), "format": document["format"]}
    raise InputError(
        msg("“{name}” was saved by {writer} in the newer format {format}. Update evaldesk to open it.", **facts)
    )


def _decode(document: dict[str, Any], path: Path, sha256: str, store: Store) -> Saved:
    origins = [_decode_source(entry, _folder_of(path), store) for entry in document["sources"]]
    workspace = codec.decode(document["workspace"], origins)
    lost = (each for each in workspace.files if isinstance(each, LostFile))
    troubles = tuple(Trouble(each, missing=not each.path.exists()) for each in lost)
    counts = codec.decode_matrix(document["result"])
    if not troubles:
        workspace = for_saved_classes(workspace, counts.classes, store)
    return Saved(workspace, counts, troubles, OnDisk(path, sha256, workspace))


def _without_unfounded_troubles(saved: Saved, store: Store) -> Saved:
    """A file that was saved with no hash may only have been touched. It is taken if it gives the saved counts."""
    workspace, mended = saved.workspace, saved
    for trouble in saved.troubles:
        lost = trouble.source
        if trouble.missing or lost.sha256 or lost == workspace.test_set or workspace.what_if:
            return saved
        mended = mended.with_file(lost, FileSource.at(lost.path), store)
    with suppress(InputError):
        if saved.troubles and prepared(mended.workspace, store).matrix == saved.counts:
            return replace(mended, file=replace(saved.file, workspace=mended.workspace))
    return saved


def _found(written: str, recorded: str | None, folder: Path, store: Store) -> FileSource:
    path = Path(os.path.normpath((folder.resolve() if written.startswith("../") else folder) / written))
    source = FileSource.at(path)
    readable = path.is_file() or path.is_dir()
    return (
        source
        if readable and recorded and store.fingerprints.of(source) == recorded
        else LostFile(path, None, recorded)
    )


def _decode_source(entry: dict[str, Any], folder: Path, store: Store) -> Origin:
    fields = {name: value for name, value in entry.items() if name != "kind"}
    match entry["kind"]:
        case "file":
            return _found(entry["path"], entry["sha256"] and str(entry["sha256"]), folder, store)
        case "embedded":
            return MemorySource(str(entry["name"]), zlib.decompress(base64.b64decode(entry["zlib_base64"])))
        case "example":
            return Bundled(Path(entry["name"]).name)
        case "simulation":
            return codec.decode_fields(Simulation, fields, [])
        case "counts":
            return codec.decode_matrix(fields)
    raise ValueError(f"unknown kind of source {entry['kind']!r}")
