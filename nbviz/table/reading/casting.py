"""Giving each column of strings its type. The work is done on distinct values, not on cells."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbviz.arrays import Floats, Mask
from nbviz.errors import Count, Note, remedy
from nbviz.table.dates import is_date
from nbviz.table.durations import DAY, is_duration, to_days
from nbviz.table.matching import FALSE_WORDS, TRUE_WORDS
from nbviz.table.reading import numbers, spellings
from nbviz.table.reading.dates import DateReader, serial_note
from nbviz.table.reading.distinct import Distinct, WholeColumn, among, holding
from nbviz.table.reading.grid import ALWAYS_MISSING, TEXT, Cells
from nbviz.table.reading.ledger import Ledger, is_entry
from nbviz.table.reading.notation import Notation, Percent
from nbviz.table.reading.notes import ColumnNotes
from nbviz.table.reading.options import ReadOptions
from nbviz.table.reading.plain import Plain, holds_codes, narrowest, read_plain
from nbviz.table.schema import MISSING_WORDS, ColumnType, base_type
from nbviz.wording import listed

_PROBE = 50
_FEW_VALUES = 10
_STRAY_SHARE = 0.1
_WORTH_THREADS = 20_000
_MOST_DAYS = 100_000  # pandas' finest durations end soon after.
_SHORT_CLOCK = "times such as 1:30 are read as hours and minutes. For minutes, write 0:01:30."
_NULL = pa.scalar(None, TEXT)
_STR = pd.StringDtype("pyarrow", na_value=np.nan)


@dataclass
class Caster:
    """Types the columns of one file, and remembers its decisions for the later chunks."""

    options: ReadOptions
    types: dict[str, ColumnType]
    decimal: str | None = None
    blanks: tuple[str, ...] = ALWAYS_MISSING
    stated: frozenset[str] = frozenset()  # Columns whose words the file itself declares.
    gap_words: set[str] = field(default_factory=set)
    percent: dict[str, Percent] = field(default_factory=dict)
    whole_column: WholeColumn = lambda _: ()
    _started: bool = False
    _in_doubt: bool = False
    _marks: dict[str, str] = field(default_factory=dict)
    _spellings: dict[str, dict[str, str] | None] = field(default_factory=dict)
    _kept: set[tuple[str, str]] = field(default_factory=set)
    _cased: set[str] = field(default_factory=set)
    _notes: ColumnNotes = field(default_factory=ColumnNotes)
    _gaps_among_numbers: set[str] = field(default_factory=set)

    def cast(self, columns: Mapping[str, Cells]) -> tuple[dict[str, Any], list[Note]]:
        """Each column as an array for pandas, and the notes on them."""
        self._notes, self._gaps_among_numbers = ColumnNotes(), set()
        if not self._started:
            self._choose_decimal(list(columns.values()))
        typed: dict[str, Any] = {}
        words = {}
        for name, seen in zip(columns, self._first_looks(columns), strict=True):
            if isinstance(seen, Plain):
                self.types.setdefault(name, "number")
                typed[name] = seen.values
                self._note_gaps(name, seen.gap_words)
                continue
            typed[name] = self._measures(name, seen)
            if typed[name] is None:
                words[name] = seen
        # Words come last: the numeric columns show how this file spells "missing".
        if not self._started:
            self.gap_words = set(self.options.missing or self._gaps_among_numbers)
        for name, distinct in words.items():
            self.types.setdefault(name, "word")
            typed[name] = strings(self._words(name, distinct))
        notes = []
        if self.decimal == "," and not self._started:
            notes.append(Note(None, "The decimal mark is a comma."))
        numeric = [name for name in typed if typed[name].dtype.kind in "if"]
        if not self._started and self.options.known is None:
            notes += filter(None, (serial_note(name, typed[name]) for name in numeric))
        self._started = True
        return typed, notes + self._notes.notes()

    def reads_like(self, other: "Caster") -> bool:
        """Whether it has decided as the other has, on all that the other has seen."""
        respelled = (
            (self._spellings.get(name) or {}).get(key, spelling) != spelling
            for name, chosen in other._spellings.items()
            for key, spelling in (chosen or {}).items()
        )
        mine, theirs = ((each.decimal, each.gap_words, each._cased) for each in (self, other))
        return mine == theirs and other.types.items() <= self.types.items() and not any(respelled)

    @property
    def notation(self) -> Notation:
        """How the cells so far were written."""
        return Notation(
            separator=self.options.separator,
            decimal=None if self._in_doubt else self.decimal,
            day_first=self._of_type("date", self._date_reader.day_first),
            first_year=self._of_type("date", self._date_reader.first_year),
            negative=self._of_type("number", self._ledger.negative),
            percent=tuple(self.percent.items()),
            gap_words=tuple(sorted(self.gap_words)) if self.options.missing is None else (),
            kept_words=tuple(sorted(self._kept)),
        )

    @cached_property
    def _trained(self) -> Notation:
        """That of the training file, if this one is read for a model."""
        known = self.options.known
        return known.notation if known else Notation()

    @cached_property
    def _date_reader(self) -> DateReader:
        european = self.decimal == "," or self.options.separator == ";"
        return DateReader(self._trained, european, self.whole_column)

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(dict(self._trained.negative), self.whole_column)

    def _of_type(self, held: ColumnType, settled: dict[str, Any]) -> tuple[tuple[str, Any], ...]:
        return tuple((name, value) for name, value in settled.items() if self.types[name] == held)

    def _choose_decimal(self, columns: list[Cells]) -> None:
        self.decimal = self.options.decimal or self.decimal or numbers.guess_decimal(columns)
        self._in_doubt = self.decimal is None
        self.decimal = self.decimal or "."

    def _first_looks(self, columns: Mapping[str, Cells]) -> list[Plain | Distinct]:
        """The one pass over every cell. pyarrow lets go of the interpreter, so threads help."""
        if max(map(len, columns.values()), default=0) < _WORTH_THREADS:
            return list(map(self._first_look, columns, columns.values()))
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            return list(pool.map(self._first_look, columns, columns.values()))

    def _first_look(self, name: str, column: Cells) -> Plain | Distinct:
        plain, missing = None, self.options.missing_from(name)
        if base_type(self.types.get(name, "number")) == "number":
            # "1.250" in a file of semicolons deserves the note that the careful way gives.
            doubt = self._in_doubt and (
                self.options.separator == ";" or self._trained.decimal == ","
            )
            fractions = self._marks.get(name, self.decimal) == "." and not doubt
            plain = read_plain(column, fractions=fractions, codes=name not in self.types)
        if plain and (missing or self.options.missing is not None):
            values = pd.Series(plain.values).to_numpy(float, na_value=np.nan)
            unlisted = self.options.missing is not None and set(plain.gap_words) - set(missing)
            if unlisted or self._sentinels(name, values).any():
                plain = None
        return plain or Distinct(column, [*self.blanks, *missing])

    def _sentinels(self, name: str, values: Floats) -> Mask:
        """Where a number that the user calls missing stands, however it is written."""
        words = list(self.options.missing_from(name))
        sentinels = pd.to_numeric(words, "coerce") if words else []
        return np.isin(values, sentinels) if len(sentinels) else np.zeros(len(values), bool)

    def _measures(self, name: str, distinct: Distinct) -> Any:
        """The column as numbers or dates, or None if it holds words."""
        wanted = self.types.get(name)
        if wanted and base_type(wanted) == "word":
            return None
        probe = distinct.texts.filter(~distinct.missing).slice(0, _PROBE).to_pylist()
        digits = sum(any(map(str.isdigit, text[:16])) for text in probe)
        if wanted is None and (not digits or 4 * digits < len(probe) - _FEW_VALUES):
            return None
        gaps = distinct.spelled_like([*MISSING_WORDS, "–", "—"])
        if wanted == "date" or (wanted is None and 2 * sum(map(is_date, probe)) > digits):
            return self._dates(name, distinct, gaps)
        if wanted == "duration" or any(map(is_duration, probe)):
            days = np.where(distinct.missing, np.nan, to_days(distinct.texts))
            if 2 * np.count_nonzero(~np.isnan(days)) >= np.count_nonzero(
                ~(distinct.missing | gaps)
            ):
                return self._durations(name, distinct, gaps, days)
        starts = (start for text in probe for start in (text, text.partition(" ")[0]))
        if (
            wanted is None
            and not any(map(numbers.is_number, starts))
            and not any(map(is_entry, probe))
        ):
            return None
        return self._numbers(name, distinct, gaps)

    def _dates(self, name: str, distinct: Distinct, gaps: Mask) -> Any:
        notes = ColumnNotes()
        values = self._date_reader.read(name, distinct, notes)
        if not self._accept(name, distinct, ~np.isnat(values), gaps, "date"):
            return None
        self._notes.extend(notes)
        return values[distinct.codes]

    def _durations(self, name: str, distinct: Distinct, gaps: Mask, days: Floats) -> Any:
        days[np.abs(days) > _MOST_DAYS] = np.nan
        if not self._accept(name, distinct, ~np.isnan(days), gaps, "duration"):
            return None
        if numbers.matching(distinct.texts, "^[0-9]+:[0-9]{2}$").any():
            self._notes.add("clock", name, _SHORT_CLOCK)
        return np.round(days * DAY * 1e6).astype("timedelta64[us]")[distinct.codes]

    def _numbers(self, name: str, distinct: Distinct, gaps: Mask) -> Any:
        mark = self._marks.get(name, self.decimal or ".")
        if self._in_doubt and name not in self._marks:
            mark = self._likelier_mark(distinct)
        forced = self.options.decimal is not None
        counts = distinct.counts * ~distinct.missing
        amounts, negative = self._ledger.read(name, distinct.texts)
        parsed = numbers.parse_numbers(amounts, counts, mark, forced=forced)
        values = np.where(distinct.missing, np.nan, parsed.values)
        values[negative] = -np.abs(values[negative])
        self._read_flags(name, distinct, values)
        valid = ~np.isnan(values)
        if name not in self.types and holds_codes(distinct.texts, values):
            return None
        bounds = parsed.bounds & valid
        if name not in self.types and bounds.any() and _are_bands(values, counts, valid & ~bounds):
            return None
        if len(parsed.units) > 1:
            mixed = f"mixes the units {listed(parsed.units)}"
            if name in self.types:
                self._notes.add("mixed", name, f"{mixed}, which are not converted.")
            else:
                if counts[valid].sum() > counts.sum() * (1 - _STRAY_SHARE):
                    self._notes.add("mixed", name, f"{mixed}, so it is read as words. Use one.")
                return None
        if not self._accept(name, distinct, valid, gaps, "number"):
            return None
        if bounds.any():
            read = "{count} with a bound, read as the number itself: {values}."
            count = Count(read, "cell", int(counts[bounds].sum()), tuple(distinct.words(bounds)))
            self._notes.count("bounds", name, count)
        if name not in self._marks:
            self._note_spelling(name, parsed)
        if amounts is not distinct.texts:
            side = self._ledger.negative[name]
            self._notes.add("ledger", name, f"amounts marked as a {side} are read as negative.")
        self._marks.setdefault(name, parsed.mark)
        if parsed.percent:
            self.percent[name] = parsed.percent
        values[self._sentinels(name, values)] = np.nan
        return narrowest(values[distinct.codes])

    def _likelier_mark(self, distinct: Distinct) -> str:
        """The decimal mark for cells such as 1,250, in a file that shows it nowhere."""
        trained, separator = self._trained.decimal, self.options.separator
        alike = separator == self._trained.separator
        if trained and (alike or holding(distinct.texts, trained).any()):
            return trained
        european = numbers.matching(distinct.texts, r",|^-?\d{3}$")  # Beside 733, 1.389 is 1389.
        return "," if separator == ";" and european.any() else "."

    def _read_flags(self, name: str, distinct: Distinct, values: Floats) -> None:
        """Where training had only 0 and 1, TRUE and FALSE are those."""
        known = self.options.known
        if known is None or name not in known.flags:
            return
        true, false = distinct.spelled_like(TRUE_WORDS), distinct.spelled_like(FALSE_WORDS)
        values[true], values[false] = 1, 0
        if words := tuple(distinct.words(true | false)):
            count = Count("read as the 1 and 0 of the training file: {values}.", values=words)
            self._notes.count(f"flags in {name}", name, count)

    def _note_spelling(self, name: str, parsed: numbers.Numbers) -> None:
        if len(parsed.units) == 1:
            self._notes.add("unit", name, f"read as numbers, without {listed(parsed.units)}.")
        if parsed.ambiguous and self._in_doubt:
            role = "the decimal mark" if parsed.mark in parsed.ambiguous else "a thousands mark"
            doubt = f"{listed([parsed.ambiguous])} can be read two ways, and is taken to hold"
            advice = remedy("If that is wrong, set the decimal mark", "decimal")
            basis = ", as in the training file" if parsed.mark == self._trained.decimal else ""
            self._notes.add("doubt", name, f"{doubt} {role}{basis}.", advice)
        elif parsed.grouped:
            self._notes.add("grouped", name, "read as numbers, without the thousands marks.")
        if parsed.mark != self.decimal and not parsed.ambiguous:
            self._notes.add("mark", name, f"the decimal mark here is '{parsed.mark}'.")

    def _accept(
        self, name: str, distinct: Distinct, valid: Mask, gaps: Mask, kind: ColumnType
    ) -> bool:
        """Give the column this type, unless too many of its cells do not fit."""
        gaps = gaps & (self.options.missing is None)
        stray = ~(valid | gaps | distinct.missing)
        good, bad = distinct.counts[valid].sum(), distinct.counts[stray].sum()
        if name not in self.types and not _few(good, bad, int(valid.sum()), int(stray.sum())):
            if bad < good * 2 * _STRAY_SHARE:
                words = listed(distinct.words(stray), 3)
                advice = f"To read it as {kind}s, add them to the words for missing"
                message = f"read as words, because of {words}."
                self._notes.add("words", name, message, remedy(advice, "missing"))
            return False
        # A column whose type was settled before keeps a note of its own, so that chunks add up.
        topic = f"stray in {name}" if name in self.types else "stray"
        self.types.setdefault(name, kind)
        self._note_gaps(name, distinct.words(gaps))
        if bad:
            lost = f"{{count}} taken as missing, for lack of a {kind}: {{values}}."
            values = tuple(distinct.words(stray))
            self._notes.count(topic, name, Count(lost, "cell", int(bad), values))
        return True

    def _note_gaps(self, name: str, words: list[str]) -> None:
        self._gaps_among_numbers.update(words)
        if words:
            self._notes.add("gaps", name, f"{listed(words)} taken as missing.")

    def _words(self, name: str, distinct: Distinct) -> Cells:
        texts, missing = distinct.texts, distinct.missing
        guessed = name not in self.stated
        if guessed and self.options.missing is None:
            missing = missing | self._word_gaps(name, distinct)
        elif self.options.missing is None:
            self._keep(name, distinct, missing)
        if guessed and name not in self._spellings and not missing.all():
            documents = spellings.holds_documents(texts, len(distinct.column))
            self._spellings[name] = None if documents else {}
            if not documents and spellings.differ_only_by_case(texts.filter(~missing)):
                self._cased.add(name)
        chosen = self._spellings.get(name)
        if chosen is not None:
            self._note_words(name, distinct, missing)
            keep_case = self.options.keep_case or name in self._cased
            texts, merged = spellings.unify(distinct, chosen, keep_case=keep_case)
            if merged:
                pairs = ", ".join(f"'{old}' as '{new}'" for old, new in list(merged.items())[:3])
                more = f" and {len(merged) - 3:,} more" if len(merged) > 3 else ""
                apart = (
                    None if keep_case else remedy("You can keep letter cases apart", "keep_case")
                )
                self._notes.add("merged", name, f"read {pairs}{more}.", apart)
        if missing.any():
            texts = pc.if_else(missing, _NULL, texts)
        if texts.equals(distinct.written):
            return distinct.column
        return pa.chunked_array([texts.take(distinct.codes)])

    def _word_gaps(self, name: str, distinct: Distinct) -> Mask:
        """Where a word stands that this file or training had for a missing number."""
        kept = {word for column, word in self._trained.kept_words if column == name}
        gaps = np.zeros(len(distinct.texts), bool)
        for words, basis in (
            (self.gap_words - kept, "this file's numbers"),
            (set(self._trained.gap_words) - self.gap_words - kept, "the training file"),
        ):
            if words and (matching := among(distinct.texts, words) & ~distinct.missing).any():
                message = f"{listed(distinct.words(matching))} taken as missing, as in {basis}."
                advice = remedy("To keep it, set the words for missing yourself", "missing")
                self._notes.add("word gaps", name, message, advice)
                gaps |= matching
        return gaps

    def _keep(self, name: str, distinct: Distinct, missing: Mask) -> list[str]:
        """Remembers the words that look like gaps, and are values here."""
        kept = distinct.words(distinct.spelled_like(MISSING_WORDS) & ~missing)
        self._kept.update((name, word) for word in kept)
        return kept

    def _note_words(self, name: str, distinct: Distinct, missing: Mask) -> None:
        if self.options.missing is None and (kept := self._keep(name, distinct, missing)):
            message = f"{listed(kept)} kept as a value."
            advice = remedy("If it marks a gap, add it to the words for missing", "missing")
            self._notes.add("kept", name, message, advice)
        if not distinct.texts.equals(distinct.trimmed):
            self._notes.add(
                "guards", name, "the marks that guard its cells in a spreadsheet are ignored."
            )
        if not distinct.trimmed.equals(distinct.written):
            self._notes.add("spaces", name, "spaces round the values are ignored.")


def strings(column: Cells) -> Any:
    """A column as a pandas array of dtype `str`."""
    return pd.arrays.ArrowStringArray(column, dtype=_STR)


def _few(good: float, bad: float, values: int, strays: int) -> bool:
    """Whether stray cells are slips among measurements, and not categories such as "3+"."""
    if not bad or not good:
        return bool(good)
    if values <= _FEW_VALUES:
        return bad <= max(2, good / 200) and good >= 3 * bad
    rare = bad <= max(2, _STRAY_SHARE * (good + bad)) and strays <= max(_FEW_VALUES, good / 100)
    return rare or (strays <= 3 and good >= bad)


def _are_bands(values: Floats, counts: Floats, exact: Mask) -> bool:
    """Whether bounds name categories: "<50" and ">50" alone, or "3+" beside 0, 1 and 2."""
    few = exact.sum() <= _FEW_VALUES and counts[exact].sum() >= 2 * exact.sum()
    return bool(few and (values[exact] == np.round(values[exact])).all())
