"""Writing a file so that a failure leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from evaldesk.errors import InputError
from evaldesk.load.source import FileSource
from evaldesk.messages import msg
from evaldesk.workspace.state import Workspace


def _sources(workspace: Workspace) -> Iterator[Path]:
    for source in (workspace.source, workspace.reading.join, workspace.test_set):
        if isinstance(source, FileSource) and source.path.exists():
            yield source.path
    for scenario in workspace.scenarios:
        yield from _sources(scenario.workspace)


def refuse_own_source(path: Path, workspace: Workspace) -> None:
    for source in _sources(workspace):
        among_parts = source.is_dir() and source.resolve() in path.resolve().parents and path.suffix == ".parquet"
        if among_parts or (path.exists() and path.samefile(source)):
            raise InputError(msg("“{name}” is the file being evaluated. Choose another name.", name=path.name))


def write_atomically(path: Path, write: Callable[[Path], object]) -> None:
    """`write` is given a temporary path beside the file, with the same suffix."""
    target = path.resolve()  # through a link, so that the link stays one
    temporary = target.with_name(f".{secrets.token_hex(6)}{path.suffix}")
    try:
        try:
            temporary.touch(exist_ok=False)
            write(temporary)
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            msg("“{name}” cannot be written: {cause}.", name=path, cause=error.strerror or error)
        ) from None


def write_bytes(path: Path, data: bytes) -> None:
    write_atomically(path, lambda temporary: temporary.write_bytes(data))
