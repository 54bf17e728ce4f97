"""The values that each feature can take, and what each would add to the log likelihood."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from nbviz.analysis.explain.texts import piece_counts, unspaced, with_count
from nbviz.arrays import Floats, Labels
from nbviz.errors import InputError
from nbviz.likelihoods.base import Likelihood, Members, Span, ValueTable
from nbviz.model.scorer import Model
from nbviz.table.columns import Column
from nbviz.table.durations import parse_duration
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary, spell
from nbviz.table.ranges import written
from nbviz.table.typed import percent_among, typed_number
from nbviz.table.words import Splitter
from nbviz.wording import listed


@dataclass(frozen=True)
class Input:
    model: Model
    column: str
    row: Mapping[str, Any] = field(default_factory=dict)  # Without it, pairs add nothing.

    @property
    def likelihood(self) -> Likelihood[Any, Any]:
        return self.model.touching[self.column][0].likelihood

    @property
    def table(self) -> ValueTable:
        assert self.likelihood.table is not None, "a kind for words must give its table"
        return self.likelihood.table

    def read(self, value: Any) -> Any:
        """A cell as the model takes it, or None where it is missing."""
        return next(iter(Column(self.column, _cells([value])).codes.vocabulary.names), None)

    def terms(self, values: Sequence[Any] | Floats) -> Floats:
        """(K, n): what each of these values would add. None adds nothing."""
        return self.model.along(self.column, _cells(values), self.row)


class CategoryInput(Input):
    @cached_property
    def members(self) -> Members:
        assert self.likelihood.members is not None, "a kind for categories must list them"
        return self.likelihood.members

    @cached_property
    def known(self) -> Vocabulary:
        """The values that are evidence: those that training saw, and any that a pool names."""
        return Vocabulary(self.members.values)

    def options(self, most: int | None = None) -> list[str]:
        """The values that training saw, in order: all of them, or the `most` commonest."""
        rows = self.members.counts.sum(axis=0)
        commonest = np.argsort(-rows, kind="stable")[:most]
        names = [self.known.names[at] for at in np.sort(commonest) if rows[at]]
        return [names[at] for at in self.model.scale_of(self.column).order(names)]

    def read(self, value: Any) -> str | None:
        """Under training's own spelling, if it saw the value."""
        if (name := super().read(value)) is None:
            return None
        at = self.known.match(Vocabulary([name]))[0]
        return str(self.known.names[at] if at >= 0 else name)


@dataclass(frozen=True)
class NumberInput(Input):
    whole: bool = False  # Whether the rows hold whole numbers only, whatever the kind allows.
    limits: tuple[float, float] = (-math.inf, math.inf)  # They narrow its span.

    @property
    def codes(self) -> tuple[float, ...]:
        return self.model.settings.codes_of(self.column)

    def amount(self, value: float | None) -> float | None:
        """None for a code, which lies nowhere on the range."""
        return None if value in self.codes else value

    @cached_property
    def span(self) -> Span:
        span = self.likelihood.span(self.column)
        pairs = (part.term for part in self.model.touching[self.column] if part.term.is_pair)
        edges = [
            edge for pair in pairs for edge in pair.edges[pair.columns.index(self.column)] or ()
        ]
        if span.low > span.high:
            return Span(0, 0)
        low, high = max(span.low, self.limits[0]), min(span.high, self.limits[1])
        return Span(low, high, span.whole or self.whole, span.signed, [*span.edges, *edges])

    def within(self, low: float, high: float) -> "NumberInput":
        return replace(self, limits=(low, high))

    def read(self, value: Any) -> float | None:
        if isinstance(value, float) and abs(value) < 1e100:
            return float(value)
        number = Column(self.column, _cells([value])).numbers[0]
        return None if math.isnan(number) else float(number)

    def typed(self, text: str, decimal: str) -> float:
        """What the user typed, or an error that says why it is no value of this feature."""
        if self.model.is_duration(self.column):
            if np.isnan(days := parse_duration(text)):
                raise InputError(f"{listed([text])} is not a time. Type one such as 1:30:00.")
            return days
        number = typed_number(text, decimal, percent_among(self.span.low, self.span.high))
        if number < 0 and not self.span.signed:
            raise InputError("It cannot be negative.")
        return number

    def written(self, value: float, digits: int | None = None) -> str:
        return written(value, self.model.is_duration(self.column), digits)

    def decimals(self, steps: int) -> int:
        """How many decimals, perhaps fewer than none, give at least this many steps."""
        width = self.span.high - self.span.low
        decimals = -math.floor(math.log10(width / steps)) if width > 0 else 0
        return min(decimals, 0) if self.span.whole else decimals

    def stops(self, most: int) -> Floats:
        """At most about this many round values over the range, and both of its ends."""
        low, high, decimals = self.span.low, self.span.high, self.decimals(most)
        unit = 10.0**-decimals
        step = unit * next((m for m in (1, 2, 5) if (high - low) / (unit * m) <= most), 10)
        inner = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
        rounded = np.clip([round(value, decimals) for value in inner.tolist()], low, high)
        return np.asarray(np.unique([low, *rounded, high]) + 0.0)

    def outside(self, value: float | None) -> bool:
        """Whether a value lies beyond those of training, if there were any."""
        span = self.likelihood.span(self.column)
        measured = span.low <= span.high and not self.model.statistics.stated
        amount = self.amount(value)
        return measured and amount is not None and not span.low <= amount <= span.high


class TextInput(Input):
    def read(self, value: Any) -> str | None:
        return None if super().read(value) is None else spell(value)

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter.of(self.model.statistics.schema[self.column])

    @property
    def paired(self) -> bool:
        """Whether neighbouring words make a term too."""
        return self.likelihood.phrases and not self.splitter.mark

    def words_in(self, term: str) -> list[str]:
        """The two words of a pair, or else the term itself."""
        return term.split(" ") if self.paired else [term]

    def term_names(self, text: str) -> tuple[str, ...]:
        """The words, and any pairs, that the model finds in a text."""
        row = Features.of_row({self.column: text}).typed(self.model.statistics.schema)
        return tuple(self.likelihood.encode(row, [self.column]).vocabulary.names)

    def pieces(self, text: str | None) -> Counter[str]:
        return piece_counts(text or "", self.splitter)

    def with_count(self, text: str | None, wanted: Mapping[str, int]) -> str:
        return with_count(text or "", wanted, self.splitter)

    def slid(self, text: str | None, start: str | None, word: str, times: int) -> str:
        """The text once a word's slider stands at so many times. `start` is the row's own text.

        Among pairs, a word leaves a blank, so that it makes no new pair and can be put back.
        """
        if not self.paired:
            return self.with_count(text, {word: times})
        whole = self.unblanked(text, start)
        had = self.pieces(whole)
        wanted = dict.fromkeys(had.keys() - self.pieces(text).keys() - {word}, 0)
        if not times or word not in had:
            wanted[word] = times
        return with_count(whole, wanted, self.splitter, blanks=True) if wanted else whole

    def unblanked(self, text: str | None, start: str | None) -> str:
        """`start`, if sliders made the text of it by taking words out. Otherwise the text."""
        gone = self.pieces(start).keys() - self.pieces(text).keys()
        wanted = {word: 0 for word in gone if not unspaced(word)}
        blanked = with_count(start or "", wanted, self.splitter, blanks=True)
        return (start if blanked == text else text) or ""


def inputs_of(model: Model, whole: Collection[str] = ()) -> dict[str, Input]:
    """One for each column in use, in the table's order. The `whole` ones take whole numbers."""
    inputs: dict[str, Input] = {}
    for name, (term, *_) in model.touching.items():
        if term.likelihood.numeric:
            inputs[name] = NumberInput(model, name, whole=name in whole)
        elif term.likelihood.text:
            inputs[name] = TextInput(model, name)
        else:
            inputs[name] = CategoryInput(model, name)
    return inputs


def _cells(values: Sequence[Any] | Floats) -> Labels:
    return values if isinstance(values, np.ndarray) else np.fromiter(values, object, len(values))
