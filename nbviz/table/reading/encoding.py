"""Telling a text's encoding, and turning it into UTF-8."""

import codecs
import re

import charset_normalizer

from nbviz.errors import InputError, Note
from nbviz.table.reading.source import SAVE_AS

_SAMPLE = 2**16
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_NAMES = {"cp1252": "Windows-1252", "gb18030": "GBK"}
_OTHERS = ["gb18030", "big5", "cp932", "cp949", "cp1251", "cp1253", "cp1255", "cp1256", "cp874"]
_HIGH = re.compile(rb"[\x80-\xff]+")
_IN_LATIN_WORD = re.compile(
    rb"[a-z][\x80-\xff]{2}(?![\x80-\xff])|(?<![\x80-\xff])[\x80-\xff]{2}[a-z]"
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
# charset-normalizer misjudges texts with fewer foreign bytes than this.
_ENOUGH_TO_JUDGE = 400


def to_utf8(data: bytes, given: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 without a mark, and the encoding that it was in."""
    plain = given is None and not unicode_encoding(data) and data.isascii()
    encoding = "utf-8" if plain else given or guess_encoding(data)
    try:
        data = data if plain else data.decode(encoding).lstrip("\ufeff").encode()
    except UnicodeError as problem:
        check_text(data if not encoding.startswith(("utf-16", "utf-32")) else b"")
        raise undecodable(encoding) from problem
    data = data.rstrip(b"\x1a\0")
    check_text(data)
    return data, encoding


def check_text(data: bytes) -> None:
    start = data[:_SAMPLE]
    if len(_CONTROL.findall(start)) > len(start) / 100:
        raise InputError(f"The file holds binary data, not a table. {SAVE_AS}")


def undecodable(encoding: str) -> InputError:
    return InputError(
        f"The file is not {_name(encoding)} text throughout: it is cut short, binary, or in "
        "another encoding or several. Set the encoding (--encoding), or save it as UTF-8."
    )


def encoding_notes(encoding: str) -> list[Note]:
    if codecs.lookup(encoding).name == "utf-8":
        return []
    guessed = "utf" not in encoding.lower()
    advice = " If letters look wrong, set the encoding (--encoding)." if guessed else ""
    return [Note(None, f"Read as {_name(encoding)} text.{advice}")]


def guess_encoding(data: bytes) -> str:
    if certain := unicode_encoding(data):
        return certain
    if data.isascii() or _decodes(data, "utf-8"):
        return "utf-8"
    first = _HIGH.search(data)
    start = max(first.start() - 1, 0) if first else 0
    sample = data[start : start + _SAMPLE]
    if len(sample) == _SAMPLE:
        sample = sample[: sample.rfind(b"\n") + 1] or sample
    return "utf-8" if _mostly_utf8(sample) else _legacy_encoding(sample)


def unicode_encoding(data: bytes) -> str | None:
    """The encoding that a byte-order mark, or UTF-16's pattern of zero bytes, gives away."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    start = data[:_SAMPLE].rstrip(b"\0")
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > max(len(start) / 50, 4 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _mostly_utf8(sample: bytes) -> bool:
    """Damaged UTF-8 is refused: any other encoding would garble all the rest of it."""
    text = sample.decode(errors="replace")
    broken = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    return sound > 3 * broken or (sound > 1 and broken == 1 and text.endswith("\ufffd"))


def _legacy_encoding(sample: bytes) -> str:
    """Western accents stand alone among ASCII letters, while other scripts come in runs."""
    runs = [len(run) for run in _HIGH.findall(sample)]
    western = "cp1252" if _decodes(sample, "cp1252") else "latin-1"
    alone = runs.count(1) + len(_IN_LATIN_WORD.findall(sample))
    if alone >= 0.6 * len(runs) and sum(runs) < 2.5 * len(runs) and western == "cp1252":
        return western
    chinese = _common_chinese(sample)
    if chinese and sum(runs) < _ENOUGH_TO_JUDGE:
        return "gb18030"
    among = ["gb18030", "cp949"] if chinese else _OTHERS
    best = charset_normalizer.from_bytes(sample, cp_isolation=among).best()
    if best is not None:
        return best.encoding
    return "gb18030" if _decodes(sample, "gb18030") else western


def _common_chinese(sample: bytes) -> bool:
    if not _decodes(sample, "gb18030"):
        return False
    text = sample.decode("gb18030", "ignore")
    foreign = "".join(letter for letter in text if not letter.isascii())
    return len(foreign.encode("gb2312", "ignore")) >= 0.9 * 2 * len(foreign)


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True


def _name(encoding: str) -> str:
    return _NAMES.get(encoding, encoding.upper())
