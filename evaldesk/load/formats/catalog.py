"""The formats that can be opened. Each is recognised by its bytes, whatever the file is called."""

import bz2
import gzip
import lzma
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO

import polars as pl

from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.load import limits
from evaldesk.load.formats.arrays import npy_frame, npz_frame
from evaldesk.load.formats.content import Content, content_of, damaged, only_member, parsing, unpacked
from evaldesk.load.formats.parquet_parts import parquet_parts
from evaldesk.load.formats.text.delimited import DelimitedTable
from evaldesk.load.formats.text.encoding import DecodedText, decoded
from evaldesk.load.formats.text.json_table import is_json, json_table
from evaldesk.load.formats.text.own_exports import own_export
from evaldesk.load.formats.text.printed import printed_table
from evaldesk.load.formats.workbook import Workbook, is_workbook
from evaldesk.load.source import FileSource, Reading, Source
from evaldesk.load.tables.table import Table, TypedTable, empty, named_columns
from evaldesk.messages import msg

_START = 2**14
_MOST_PACKINGS = 2
_FOREIGN = {
    b"%PDF": "PDF",
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"\x89HDF": "HDF5",
    b"SQLite format": "SQLite",
    b"\x28\xb5\x2f\xfd": "Zstandard",
    b"7z\xbc\xaf": "7z",
    b"\x80\x04\x95": "pickle",
    b"\x80\x05\x95": "pickle",
    b"<!DOCTYPE": "HTML",
    b"<!doctype": "HTML",
    b"<html": "HTML",
    b"<?xml": "XML",
    b"version https://git-lfs": "Git LFS pointer",
}
_BINARY_SUFFIXES = (".parquet", ".feather", ".arrow", ".npy", ".npz")
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class File:
    """What is being opened, with the views of it that several formats ask for."""

    content: Content
    reading: Reading
    packings: int = 0  # the archives that it came out of

    @cached_property
    def start(self) -> bytes:
        return self.content.read(0, _START)

    @cached_property
    def text(self) -> DecodedText:
        return decoded(self.content, self.reading.encoding, self.reading.legacy_encoding)

    @cached_property
    def members(self) -> list[str]:
        """The names in a ZIP archive, and none for any other file."""
        if not self.start.startswith(_ZIP):
            return []
        with self.content.open() as file, parsing(self.content.name), zipfile.ZipFile(file) as archive:
            limits.check_unpacked(self.content.name, sum(member.file_size for member in archive.infolist()))
            return archive.namelist()


Reader = Callable[[File], Table | Workbook | None]


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]  # for the file dialog only
    recognises: Callable[[File], bool]
    read: Reader  # gives None where a closer look shows another format


def open_source(source: Source, reading: Reading) -> Table | Workbook:
    if isinstance(source, FileSource) and source.path.is_dir():
        return TypedTable(source.name, parquet_parts(source.path))
    return _open(File(content_of(source), reading))


def suffixes() -> list[str]:
    return [suffix for known in FORMATS for suffix in known.suffixes]


def _open(file: File) -> Table | Workbook:
    if not file.start:
        raise empty(file.content.name)
    attempts = (known.read(file) for known in FORMATS if known.recognises(file))
    return next(found for found in attempts if found is not None)


def _starts_with(*marks: bytes) -> Callable[[File], bool]:
    return lambda file: file.start.startswith(marks)


def _typed(scan: Callable[[Content], pl.LazyFrame]) -> Reader:
    def read(file: File) -> Table:
        with parsing(file.content.name):
            return TypedTable(file.content.name, scan(file.content))

    return read


def _packed(unpack: Callable[[Content], Content]) -> Reader:
    def read(file: File) -> Table | Workbook:
        if file.packings == _MOST_PACKINGS:
            raise InputError(msg("“{name}” is an archive inside an archive. Unpack it first.", name=file.content.name))
        return _open(File(unpack(file.content), file.reading, file.packings + 1))

    return read


def _compressed(opener: Callable[[BinaryIO], Any]) -> Reader:
    return _packed(partial(unpacked, opener=opener))


def _textual(parse: Callable[[DecodedText, Reading], Table | None]) -> Reader:
    def read(file: File) -> Table | None:
        table = parse(file.text, file.reading)
        if table is not None:
            table.encoding = file.text.encoding
            table.notices = (*file.text.notices, *table.notices)
        return table

    return read


def _workbook(file: File) -> Workbook:
    if file.start.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in file.content.read():
        raise InputError(msg("“{name}” is protected by a password. Save a copy without one.", name=file.content.name))
    return Workbook(file.content, named_columns(file.reading))


def _is_npz(file: File) -> bool:
    return bool(file.members) and all(name.endswith(".npy") for name in file.members)


def _refuse_foreign(file: File) -> None:
    raise InputError(
        msg(
            "“{name}” is in a format that cannot be opened ({kind}). Give CSV, Parquet, Excel or JSON.",
            name=file.content.name,
            kind=next(kind for mark, kind in _FOREIGN.items() if file.start.startswith(mark)),
        )
    )


def _has_lost_its_signature(file: File) -> bool:
    return file.content.name.lower().endswith(_BINARY_SUFFIXES) and b"\0" in file.start


def _refuse_damaged(file: File) -> None:
    raise damaged(file.content.name)


# Tried in order. The last takes any text.
FORMATS = (
    Format(("parquet",), _starts_with(b"PAR1"), _typed(lambda content: pl.scan_parquet(content.data, glob=False))),
    Format(("feather", "ipc"), _starts_with(b"ARROW1"), _typed(lambda content: pl.scan_ipc(content.data, glob=False))),
    Format(("arrow",), _starts_with(b"\xff" * 4), _typed(lambda content: pl.read_ipc_stream(content.data).lazy())),
    Format(("npy",), _starts_with(b"\x93NUMPY"), _typed(npy_frame)),
    Format(("npz",), _is_npz, _typed(npz_frame)),
    Format(("xlsx", "xlsm", "xlsb", "ods"), lambda file: is_workbook(file.members), _workbook),
    Format(("xls",), _starts_with(_OLD_OFFICE), _workbook),
    Format(("zip",), _starts_with(*_ZIP), _packed(only_member)),
    Format(("gz",), _starts_with(b"\x1f\x8b"), _compressed(gzip.open)),
    Format(("bz2",), _starts_with(*(b"BZh%d1AY" % level for level in range(1, 10))), _compressed(bz2.open)),
    Format(("xz",), _starts_with(b"\xfd7zXZ\x00"), _compressed(lzma.open)),
    Format((), _starts_with(*_FOREIGN), _refuse_foreign),
    Format((), _has_lost_its_signature, _refuse_damaged),
    Format((), lambda file: True, _textual(lambda text, _: own_export(text))),
    Format(
        ("json", "jsonl", "ndjson"),
        lambda file: not file.reading.separator and is_json(file.text.read(_START)),
        _textual(lambda text, _: json_table(text)),
    ),
    Format(
        ("txt",),
        lambda file: not file.reading.separator and not file.reading.names_roles(),
        _textual(lambda text, _: printed_table(text)),
    ),
    Format(("csv", "tsv", "dat"), lambda file: True, _textual(DelimitedTable)),
)
