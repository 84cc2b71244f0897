"""The bytes of a source: on disk or in memory, unpacked, and never written to."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from polars.exceptions import PanicException, PolarsError

from evaldesk import progress
from evaldesk.core.parallel import side_by_side
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.load import limits
from evaldesk.load.source import MemorySource, Source
from evaldesk.messages import msg

_CHUNK = 2**18  # fits the processor's cache
_STRETCH = 2**24  # for one thread to read
_DAMAGE = (PolarsError, PanicException, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError)


@dataclass(frozen=True)
class Content:
    name: str
    data: Path | bytes = field(repr=False)

    @property
    def size(self) -> int:
        return len(self.data) if isinstance(self.data, bytes) else self.data.stat().st_size

    def open(self) -> BinaryIO:
        return io.BytesIO(self.data) if isinstance(self.data, bytes) else self.data.open("rb")

    def read(self, start: int = 0, length: int = -1) -> bytes:
        with self.open() as file:
            file.seek(start)
            return file.read(length)

    @cached_property
    def is_plain(self) -> bool:
        """ASCII with no quotation marks and no odd line ends, as most very large files are. It spares them a pass."""
        return all(side_by_side(self._is_plain_from, range(0, self.size, _STRETCH)))

    def _is_plain_from(self, start: int) -> bool:
        with self.open() as file:
            file.seek(start)
            blocks = (file.read(_CHUNK) for _ in range(_STRETCH // _CHUNK))
            return all(block.isascii() and not any(byte in block for byte in b'"\r\0\x1a') for block in blocks)

    def blocks(self, start: int = 0) -> Iterator[bytes]:
        """The bytes from `start` on, in blocks of whole lines."""
        with self.open() as file:
            file.seek(start)
            while block := file.read(_CHUNK):
                yield block + file.readline()


def content_of(source: Source) -> Content:
    if isinstance(source, MemorySource):
        return Content(source.name, source.data)
    if source.path.is_file() and str(source.path).isprintable():
        return Content(source.name, source.path)
    # A pipe can be read only once, and polars cannot open a path that is not valid Unicode.
    return Content(source.name, source.path.read_bytes())


def only_member(content: Content) -> Content:
    """The one file in a ZIP archive."""
    with parsing(content.name), content.open() as file, zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
        if len(names) != 1:
            raise InputError(
                msg("“{name}” is an archive that does not hold exactly one file. Unpack it first.", name=content.name)
            )
        return unpacked(content, lambda _: archive.open(names[0]))


def unpacked(content: Content, opener: Callable[[BinaryIO], Any]) -> Content:
    buffer = io.BytesIO()
    with content.open() as file, opener(file) as stream:
        while chunk := stream.read(_CHUNK):
            buffer.write(chunk)
            limits.check_unpacked(content.name, buffer.tell())
            progress.report(msg("Unpacking “{name}”…", name=content.name))
    return Content(content.name, buffer.getvalue())


def damaged(name: str) -> InputError:
    return InputError(msg("“{name}” is damaged or cut short. Save or copy it again.", name=name))


@contextmanager
def reading_from(name: str) -> Iterator[None]:
    """Turn what the system and the parsers raise into messages."""
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(msg("There is no file “{name}”.", name=error.filename or name)) from error
    except MemoryError as error:
        raise InputError(msg("“{name}” will not fit in this computer’s memory.", name=name)) from error
    except OSError as error:
        if error.strerror:
            raise InputError(msg("“{name}” cannot be read: {cause}.", name=name, cause=error.strerror)) from error
        raise damaged(name) from error
    except _DAMAGE as error:
        raise damaged(name) from error


@contextmanager
def parsing(name: str) -> Iterator[None]:
    """For a parser of a binary format, which may raise anything at damaged bytes, a Rust panic included."""
    try:
        yield
    except (InputError, MemoryError, PermissionError, progress.Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise damaged(name) from error
