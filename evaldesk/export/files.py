"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from evaldesk.errors import InputError
from evaldesk.load.source import FileSource
from evaldesk.messages import msg
from evaldesk.workspace.state import Bundled, Workspace, file_of

_IN_USE = (32, 33)  # Windows' codes for a sharing and a lock violation


def _sources(workspace: Workspace) -> Iterator[Path]:
    """The files and folders that a workspace and its scenarios read."""
    for origin in workspace.origins:
        source = file_of(origin) if isinstance(origin, Bundled) else origin
        if isinstance(source, FileSource) and source.path.exists():
            yield source.path
    for scenario in workspace.scenarios:
        yield from _sources(scenario.workspace)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's refusal into a message that names the file."""
    try:
        yield
    except OSError as error:
        if getattr(error, "winerror", None) in _IN_USE:
            raise InputError(
                msg("“{name}” is open in another program. Close it there, or choose another name.", name=path)
            ) from None
        cause = error.strerror or error
        raise InputError(msg("“{name}” cannot be written: {cause}.", name=path, cause=cause)) from None


def refuse_unwritable(path: Path) -> None:
    """Refuses a path that is sure to fail, without writing anything."""
    with writing(path):
        if not path.absolute().parent.is_dir():
            raise InputError(msg("“{name}” cannot be written, since its folder does not exist.", name=path))
        if path.is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        # Replacing a file needs only permission on its folder, but a file that was made read-only is meant to stay.
        if not os.access(path if path.exists() else path.absolute().parent, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if path.exists():
            # This changes nothing, but Windows says if the file is in use. Replacing it is only "denied".
            path.rename(path)


def refuse_own_source(path: Path, workspace: Workspace) -> None:
    """Refuses a file that is evaluated, under any of its names, and a new part in a folder of Parquet parts."""
    for source in _sources(workspace):
        among_parts = source.is_dir() and source.resolve() in path.resolve().parents and path.suffix == ".parquet"
        if among_parts or (path.exists() and path.samefile(source)):
            raise InputError(msg("“{name}” is the file being evaluated. Choose another name.", name=path.name))


def write_atomically(path: Path, write: Callable[[Path], object], durable: bool = True) -> None:
    """`write` is given a temporary path beside the file, with the same suffix.

    A `durable` file also outlasts a power cut, at the price of waiting for the disk.
    """
    target = path.resolve()  # through a link, so that the link stays one
    temporary = target.with_name(f".{secrets.token_hex(6)}{path.suffix}")
    with writing(path):
        try:
            temporary.touch(exist_ok=False)
            write(temporary)
            if durable:
                with temporary.open("rb+") as file:
                    os.fsync(file.fileno())
            if target.exists():
                refuse_unwritable(path)
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes, durable: bool = True) -> None:
    write_atomically(path, lambda temporary: temporary.write_bytes(data), durable)
