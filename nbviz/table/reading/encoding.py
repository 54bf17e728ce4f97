"""Turning text into UTF-8."""

import codecs
import re

import chardet

from nbviz.errors import InputError, Note, remedy
from nbviz.table.reading.source import SAVE_AS

_SAMPLE = 2**16
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# Each further one spoils some Western files: with Windows-1251, "Genève" becomes "Genиve".
_ENCODINGS = [*_UNICODE, "cp1252", "gb18030", "cp932"]
_NAMES = {"cp1252": "Windows-1252", "gb18030": "GBK", "cp932": "Shift JIS"}
_FIRST_LETTERS = re.compile(rb"\A(?:[A-Za-z]{2})+")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")


def guess_encoding(data: bytes) -> str:
    data = _FIRST_LETTERS.sub(b"", data)  # chardet would take "BMI,age" for a bitmap's start.
    detected = chardet.detect(
        data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS, compat_names=False
    )["encoding"]
    return "utf-8" if detected in (None, "ascii", "utf-8-sig") else str(detected)


def to_utf8(data: bytes, chosen: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 without a mark, and the encoding that it was in."""
    plain = data.isascii()  # Then the rest tells no more than the start, and needs no decoding.
    encoding = chosen or guess_encoding(data[:_SAMPLE] if plain else data)
    try:
        if not plain or encoding != "utf-8":
            data = data.decode(encoding).lstrip("\ufeff").encode()
    except UnicodeError as problem:
        check_text(data if not encoding.startswith(("utf-16", "utf-32")) else b"")
        raise undecodable(encoding) from problem
    data = data.rstrip(b"\x1a\0")
    check_text(data)
    return data, encoding


def check_text(data: bytes) -> None:
    """Here and not by chardet, which is not asked when the encoding is given."""
    start = data[:_SAMPLE]
    if len(_CONTROL.findall(start)) > len(start) / 100:
        raise InputError(f"The file holds binary data, not a table. {SAVE_AS}")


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
