"""Turning text into UTF-8."""

import codecs
from collections.abc import Iterable
from itertools import chain, filterfalse

import chardet

from nbviz.errors import InputError, Note, remedy
from nbviz.table.reading.source import SAVE_AS

BLOCK = 2**20
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# Each further one spoils some Western files: with Windows-1251, "Genève" becomes "Genиve".
_ENCODINGS = [*_UNICODE, "cp1252", "gb18030", "cp932"]
_NAMES = {"cp1252": "Windows-1252", "gb18030": "GBK", "cp932": "Shift JIS"}


def guess_encoding(start: bytes, rest: Iterable[bytes]) -> str:
    """chardet's choice for a file's first block that is not all ASCII, however late it comes."""
    block = next(filterfalse(bytes.isascii, chain([start], rest)), start)
    found = chardet.detect(block, max_bytes=BLOCK, include_encodings=_ENCODINGS, compat_names=False)
    if (encoding := found["encoding"]) is None:
        raise InputError(
            f"The file holds binary data, not a table. {SAVE_AS}",
            remedy("If it is text, set the encoding", "encoding"),
        )
    return "utf-8" if encoding in ("ascii", "utf-8-sig") else encoding


def to_utf8(data: bytes, chosen: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 without a mark at either end, and the encoding that it was in."""
    blocks = (data[at : at + BLOCK] for at in range(0, len(data), BLOCK))
    encoding = chosen or guess_encoding(next(blocks), blocks)
    try:
        if encoding != "utf-8" or not data.isascii():  # A large file is slow to copy.
            data = data.decode(encoding).lstrip("\ufeff").encode()
    except UnicodeError as problem:
        raise undecodable(encoding) from problem
    return data.rstrip(b"\x1a\0"), encoding


def undecodable(encoding: str) -> InputError:
    return InputError(
        f"The file is not {_name(encoding)} text throughout: it is cut short, binary, or in "
        "another encoding or several.",
        remedy("Save it as UTF-8, or set the encoding", "encoding"),
    )


def encoding_notes(encoding: str) -> list[Note]:
    if codecs.lookup(encoding).name == "utf-8":
        return []
    guessed = "utf" not in encoding.lower()
    advice = remedy("If letters look wrong, set the encoding", "encoding") if guessed else None
    return [Note(None, f"Read as {_name(encoding)} text.", remedy=advice)]


def _name(encoding: str) -> str:
    return _NAMES.get(encoding, encoding.upper())
