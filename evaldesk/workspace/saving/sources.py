"""A workspace's sources to and from the entries of its file. A file on disk is kept as a relative path and a hash."""

import os
from pathlib import Path

from evaldesk.load.source import FileSource
from evaldesk.workspace.saving.format_1 import FileEntry, SourceEntry
from evaldesk.workspace.saving.lost_files import LostFile
from evaldesk.workspace.state import Bundled, Origin
from evaldesk.workspace.store import Store


def entry_of(origin: Origin, workspace_path: Path, store: Store) -> SourceEntry:
    if not isinstance(origin, FileSource):
        return origin
    sha256 = origin.sha256 if isinstance(origin, LostFile) else store.fingerprints.of(origin)
    return FileEntry(_relative(origin.path, _folder_of(workspace_path)), sha256)


def origin_of(entry: SourceEntry, workspace_path: Path, store: Store) -> Origin:
    """A file that is missing, or is not known to be unchanged, becomes a `LostFile`."""
    match entry:
        case FileEntry():
            path = _absolute(entry.path, _folder_of(workspace_path))
            source = FileSource.at(path)
            readable = path.is_file() or path.is_dir()
            if readable and entry.sha256 and store.fingerprints.of(source) == entry.sha256:
                return source
            return LostFile(path, stamp=None, sha256=entry.sha256)
        case Bundled():
            return Bundled(Path(entry.name).name)  # so that it cannot lead out of the examples' folder
        case _:
            return entry


def _folder_of(workspace_path: Path) -> Path:
    """Sources are found from where the workspace really lies, and not from a link to it."""
    if workspace_path.is_symlink():
        return workspace_path.resolve().parent
    return workspace_path.absolute().parent


def _relative(path: Path, folder: Path) -> str:
    """A link inside the folder moves with it, and is kept. On the way out of the folder, links are resolved."""
    if path.is_relative_to(folder) and ".." not in path.relative_to(folder).parts:
        return path.relative_to(folder).as_posix()
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def _absolute(written: str, folder: Path) -> Path:
    start = folder.resolve() if written.startswith("../") else folder
    return Path(os.path.normpath(start / written))
