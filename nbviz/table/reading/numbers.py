"""Numbers as people write them: decimal commas, thousands marks, currencies, units and bounds."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbviz.arrays import Floats, Mask
from nbviz.table.reading.distinct import Distinct, holding
from nbviz.table.reading.grid import TEXT, Cells
from nbviz.table.reading.ledger import Entries
from nbviz.table.reading.notation import Percent

_SAMPLE_CELLS = 20_000
_CURRENCY = r"(?:US|R|A|C|HK|NT)?[$€£¥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|CAD|AUD"
_UNITS = (
    r"%|‰|°[CF]?|[kmμ]?g|[kcmμn]m[23]?|m[23]?|[mμ]?[lL]|[mμ]?s|h|min|hrs?|yrs?|lbs?|oz|ft|in|mi"
    r"|km/h|m/s|mph|[kM]?Wh?|[kMG]?Hz|[kKMGT]B|[hk]?Pa|mmHg|ppm|kcal|元|岁|个|天|年|米|人|次|分"
    r"|件|克|公斤|千克|厘米|小时|分钟|万元"
)
_BEFORE = (
    r"(?:[<>]=?|=[<>]|[≤≥≦≧⩽⩾]|(?i:(?:less|fewer|more|greater) than|under|over|below|above|up to"
    r"|at (?:least|most))|[小大低高]于) ?"
)
_AFTER = r" ?\+| (?i:(?:or|and) (?:more|less|fewer|over|under|above|below|older|up))|及?以[上下]"
_SHAPE = (
    rf"^(?P<before>{_BEFORE}|)(?P<open>\(?)(?P<sign>[-+]?) ?"
    rf"(?P<currency>{_CURRENCY}|) ?(?P<late_sign>[-+(]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?P<power>(?:[eE][-+]?[0-9]+)?)"
    r"(?P<early_close>(?: ?-|\))?)"
    rf"(?P<unit>(?: ?(?:{_CURRENCY}|{_UNITS})| [A-Za-zμ°][A-Za-zł/]{{0,9}}[23]?)?)"
    rf"(?P<close>[-)]?)(?P<after>{_AFTER}|)$"
)
_WRITTEN = {
    ".": r"^(?:[0-9]*|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})"
    r"(?:\.[0-9]*)?$",
    ",": r"^(?:[0-9]*|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+)(?:,[0-9]+)?$",
}
_INFINITY = r"^[-+]?(?i:inf|infinity|∞)$"
_SIGNS = str.maketrans("−–‐‑’", "----'")
_ONE = re.compile(_SHAPE)
_ANY_UNIT = re.compile(f"{_CURRENCY}|{_UNITS}")


@dataclass(frozen=True)
class Numbers:
    """Distinct cells as numbers (NaN where they are none), and how they were written."""

    values: Floats
    mark: str
    bounds: Mask  # Which were written as "<0.9" or "65+".
    units: tuple[str, ...] = ()
    grouped: bool = False
    ambiguous: str | None = None
    percent: Percent | None = None


def is_number(cell: str) -> bool:
    """Whether one cell could be a number. Words after it must be well-known units."""
    match = _ONE.match(cell if cell.isascii() else _plain(cell))
    return match is not None and (not match["unit"] or bool(_ANY_UNIT.search(match["unit"])))


def matching(texts: pa.Array, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(texts, pattern), dtype=bool)


def guess_decimal(columns: list[Cells]) -> str | None:
    """The decimal mark that most of the first cells leave no doubt about."""
    rows = max(_SAMPLE_CELLS // max(len(columns), 1), 5)
    chunks = [chunk for column in columns for chunk in column.slice(0, rows).chunks]
    texts = Distinct(pa.chunked_array(chunks, TEXT), ()).texts
    if not len(marked := texts.filter(holding(texts, ".,"))):
        return None
    digits = _parts(Entries(marked).amounts)["digits"]
    return _likelier({mark: matching(digits, pattern) for mark, pattern in _WRITTEN.items()})


def parse_numbers(texts: pa.Array, counts: Floats, mark: str, *, forced: bool) -> Numbers:
    """Read distinct, trimmed cells. Unless `forced`, `mark` only settles what they leave open."""
    parts = _parts(texts)
    digits = parts["digits"]
    opening = _joined(parts["open"], parts["sign"], parts["late_sign"])
    closing = _joined(parts["early_close"], parts["close"])
    present = ~_equal(digits, "") & (holding(opening, "(") == holding(closing, ")"))
    fits = {sign: matching(digits, pattern) & present for sign, pattern in _WRITTEN.items()}
    evident = mark if forced else _likelier(fits)
    mark = evident or mark
    values = np.full(len(texts), np.nan)
    for tried in [mark] if forced else [_other(mark), mark]:
        bare = pc.replace_substring_regex(digits.filter(fits[tried]), f"[{_other(tried)}' ]", "")
        written = _joined(pc.replace_substring(bare, ",", "."), parts["power"].filter(fits[tried]))
        values[fits[tried]] = pc.cast(written, pa.float64()).to_numpy()
    values[holding(opening, "-") | ~_equal(closing, "")] *= -1
    units, percent = _settle_units(parts, values, counts)
    infinite = matching(texts, _INFINITY)
    values[infinite] = np.where(holding(texts.filter(infinite), "-"), -np.inf, np.inf)
    either = np.flatnonzero(fits["."] & fits[","] & holding(digits, ".,"))
    return Numbers(
        values,
        mark,
        ~(_equal(parts["before"], "") & _equal(parts["after"], "") | np.isnan(values)),
        units,
        grouped=bool((fits[mark] & holding(digits, f"{_other(mark)}' ")).any()),
        ambiguous=texts[int(either[0])].as_py() if len(either) and not evident else None,
        percent=percent,
    )


def _settle_units(
    parts: dict[str, pa.Array], values: Floats, counts: Floats
) -> tuple[tuple[str, ...], Percent | None]:
    """The column's units, commonest first. A number before some other word becomes NaN."""
    joined = _joined(parts["currency"], parts["unit"])
    encoded = pc.utf8_trim_whitespace(joined).dictionary_encode()
    codes, names = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
    weights = np.bincount(codes, counts * ~np.isnan(values), len(names))
    real = np.array([not name or bool(_ANY_UNIT.fullmatch(name)) for name in names], bool)
    real |= weights > weights.sum() / 2
    values[~real[codes]] = np.nan
    units = tuple(names[at] for at in np.argsort(-weights) if names[at] and weights[at] * real[at])
    if units == ("%",) and "" in names:
        bare = values[codes == names.index("")]
        if (np.abs(bare) > 0).any() and np.nanmax(np.abs(bare)) <= 1:  # 0.25 beside 30%
            values[codes == names.index("%")] /= 100
            return units, "share"
    return units, "points" if units == ("%",) else None


def _parts(texts: pa.Array) -> dict[str, pa.Array]:
    foreign = pc.invert(pc.string_is_ascii(texts))
    if pc.any(foreign).as_py():
        plain = [_plain(text) for text in texts.filter(foreign).to_pylist()]
        texts = pc.replace_with_mask(texts, foreign, pa.array(plain, TEXT))
    matches = pc.extract_regex(texts, _SHAPE)
    return {
        field.name: part.fill_null("")
        for field, part in zip(matches.type, matches.flatten(), strict=True)
    }


def _plain(text: str) -> str:
    if re.search("[0-9][⁰¹²³⁴-⁹]", text):  # Normalising would turn 10² into 102.
        return text
    return unicodedata.normalize("NFKC", text).translate(_SIGNS)


def _likelier(fits: dict[str, Mask]) -> str | None:
    lead = int(fits[","].sum()) - int(fits["."].sum())
    if not lead:
        return None
    return "," if lead > 0 else "."


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def _joined(*parts: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*parts, pa.scalar("", TEXT))


def _equal(texts: pa.Array, value: str) -> Mask:
    return np.asarray(pc.equal(texts, pa.scalar(value, TEXT)), dtype=bool)
