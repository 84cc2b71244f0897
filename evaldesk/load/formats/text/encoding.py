"""Bytes to text. chardet names the encoding."""

import codecs
import re
from dataclasses import dataclass
from itertools import filterfalse, islice

import polars as pl
from polars.exceptions import PolarsError

from evaldesk.errors import InputError
from evaldesk.load.formats.content import Content
from evaldesk.load.loaded import Notice
from evaldesk.load.source import is_legacy
from evaldesk.messages import current_language, msg

UTF8 = "utf-8"
_UNICODE = ("ascii", UTF8, "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_JAPANESE = ("cp932", "euc_jis_2004")
_ANY_LANGUAGE = ("cp1252", *_JAPANESE, "gb18030")
# A few short words fit many encodings: with cp1251 among them "café" is misread, and with cp949 "正常" in Shift_JIS.
# The first is taken where none fits.
_CANDIDATES = {"ja": _JAPANESE}
# The second byte of a letter may look like ASCII.
_FOREIGN_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+(?:[\x80-\xff]+[0-9@-~]?[A-Za-z]*)+")
_SAMPLE_BYTES = 2**15
_SAMPLE_BLOCKS = 4


@dataclass(frozen=True)
class DecodedText:
    content: Content  # in UTF-8; a file that already was stays on disk
    encoding: str  # that the source had
    notices: tuple[Notice, ...] = ()

    def read(self, length: int = -1) -> str:
        """The text, or its start, with every line ended by a line feed."""
        text = self.content.read(0, length).decode("utf-8-sig", errors="ignore")
        return text.replace("\r\n", "\n").replace("\r", "\n")


def decoded(content: Content, given: str | None, legacy: str | None) -> DecodedText:
    """`legacy` is the encoding to take if the text is not Unicode."""
    encoding = _canonical(given or _detect(content, legacy))
    if encoding == "ascii" and not given:
        return DecodedText(content, UTF8)
    stays_on_disk = encoding == UTF8 and _is_utf8(content)
    notices = () if given or legacy or not is_legacy(encoding) else (_guessed(content.name, encoding),)
    return DecodedText(content if stays_on_disk else _as_utf8(content, encoding), encoding, notices)


def _detect(content: Content, legacy: str | None) -> str:
    import chardet

    candidates = _CANDIDATES.get(current_language(), _ANY_LANGUAGE)
    found = chardet.detect(
        _sample(content),
        include_encodings=(*_UNICODE, *candidates),
        no_match_encoding=candidates[0],
        empty_input_encoding="ascii",
        compat_names=False,
    )["encoding"]
    if found is None:
        raise InputError(
            msg(
                "“{name}” holds binary data in no known format. Save it as CSV, Parquet, Excel or JSON.",
                name=content.name,
            )
        )
    return legacy if legacy and is_legacy(found) else found


def _sample(content: Content) -> bytes:
    """The words that are not ASCII, once each: chardet expects prose, and numbers and repeats mislead it."""
    start = content.read(0, _SAMPLE_BYTES)
    if b"\0" in start[:1024].rstrip(b"\0"):  # UTF-16 and binary data have no such words
        return start
    blocks = () if content.is_plain else islice(filterfalse(bytes.isascii, content.blocks()), _SAMPLE_BLOCKS)
    found = dict.fromkeys(word for block in blocks for word in _FOREIGN_WORD.findall(block))
    # At the very start "BMÍ" could pass for a signature, and at the very end half a letter is forgiven.
    return b"".join(b" %b " % word for word in found)


def _is_utf8(content: Content) -> bool:
    try:
        for block in content.blocks():
            if not block.isascii():
                pl.Series([block]).cast(pl.String)  # several times as fast as decoding
    except PolarsError:
        return False
    return True


def _as_utf8(content: Content, encoding: str) -> Content:
    data = content.read()
    try:
        return Content(content.name, data.decode(encoding).removeprefix("\ufeff").encode(errors="replace"))
    except UnicodeError as error:
        before = data[: getattr(error, "start", 0)].decode(encoding, errors="ignore")
        raise InputError(
            msg(
                "“{name}”, line {line}: this is not {encoding} text. The file is damaged, or has another encoding. "
                "Choose one with --encoding, or under Import options in the window.",
                name=content.name,
                line=before.count("\n") + 1,
                encoding=encoding,
            )
        ) from error


def _canonical(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)
    except (LookupError, ValueError):
        raise InputError(
            msg("“{encoding}” is not a known encoding. Try utf-8, utf-16, cp932 or cp1252.", encoding=encoding)
        ) from None
    return {"utf-8-sig": UTF8, "shift_jis": "cp932"}.get(name, name)  # Windows writes more than Shift_JIS holds


def _guessed(name: str, encoding: str) -> Notice:
    message = msg(
        "“{name}” is not UTF-8, and its encoding was taken to be {encoding}. "
        "If the names look garbled, choose another with --encoding, or under Import options in the window.",
        name=name,
        encoding=encoding,
    )
    return Notice("encoding_guessed", message)
