"""Which features and words get a line in the live panel, and the stops of their sliders."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nbviz.analysis.explain.inputs import CategoryInput, Input, NumberInput, TextInput
from nbviz.analysis.explain.odds import between
from nbviz.analysis.explain.texts import unspaced
from nbviz.likelihoods.pooling import OTHER
from nbviz.model.explanation import Explanation
from nbviz.wording import counted

MAX_FEATURES = 24  # With more features than this, only the strongest get a line unasked.
STRONGEST = 10
MAX_WORDS = 12
MAX_STOPS, MAX_OPTIONS, MAX_SUGGESTIONS = 200, 40, 1000
_TERMS_A_LINE = 4000  # With many classes a slider has fewer stops, to keep the payload small.

Handle = tuple[str, str]  # A column, and one word of it or "".


@dataclass(frozen=True)
class Control:
    """A slider. `at` and `start` are positions among `values`, or None for unknown."""

    column: str
    word: str
    label: str
    values: list[Any]
    labels: list[str]
    at: int | None
    start: int | None
    numeric: bool = False
    suggestions: Sequence[str] = ()  # Categories that have no stop, but can be typed.
    warnings: Mapping[str, str] | None = None  # By label.


def ranked(why: Explanation, before: Explanation) -> list[Handle]:
    """Every column, and every word of either row, strongest first. `before` has the first say."""
    strength: dict[Handle, float] = {}
    for row in (why, before):
        in_row: dict[Handle, float] = {}
        sizes = np.nan_to_num(np.abs(between(row.logs.T, before.contrast)), nan=1e9, posinf=1e9)
        for factor, term, size in zip(row.factors, row.terms, sizes.tolist(), strict=True):
            columns = factor.columns if term.likelihood.pooled else term.columns
            handles = [(name, "") for name in columns]
            if factor.is_word:
                handles.append((factor.column, factor.value))
                # A pair has no slider, so its words gain by it, and get theirs.
                words = TextInput(why.model, factor.column).words_in(factor.value)
                if len(words) > 1:
                    for word in words:
                        in_row[factor.column, word] = (
                            in_row.get((factor.column, word), 0) + size / 2
                        )
            for handle in handles:
                in_row[handle] = in_row.get(handle, 0) + size
        strength |= in_row
    strength |= {(name, ""): 0 for name in why.model.used if (name, "") not in strength}
    return sorted(strength, key=lambda handle: -strength[handle])


def chosen(order: Sequence[Handle], wanted: Iterable[str] = ()) -> list[Handle]:
    """The handles that get a line: the strongest, and the columns that are `wanted`."""
    columns = [column for column, word in order if not word]
    if len(columns) > MAX_FEATURES:
        known = set(columns)
        columns = [*columns[:STRONGEST], *(name for name in wanted if name in known)]
    words = [(column, word) for column, word in order if word and column in columns][:MAX_WORDS]
    handles: list[Handle] = []
    for column in dict.fromkeys(columns):
        handles.append((column, ""))
        handles += [(source, word) for source, word in words if source == column]
    return handles


def column_control(why: Explanation, feature: Input, start: Any) -> Control:
    now_and_start = [feature.read(why.cells[feature.column]), feature.read(start)]
    present = [value for value in now_and_start if value is not None]
    values: list[Any]
    others: list[str] = []
    if isinstance(feature, NumberInput):
        likelihood, span = feature.likelihood, feature.span
        # Counts have a term of their own at every stop and every λ.
        layered = "smoothing" in likelihood.uses and "bins" not in likelihood.uses
        most = min(MAX_OPTIONS if layered else MAX_STOPS, max(_TERMS_A_LINE // len(why.names), 10))
        values = np.union1d(feature.stops(most), [*present, *feature.codes]).tolist()
        labels = list(map(feature.written, values))
        ends = f"{feature.written(span.low, 5)} to {feature.written(span.high, 5)}"
        warning = f"Outside the training range, {ends}. It is used as given."
        warnings = {feature.written(value): warning for value in present if feature.outside(value)}
    else:
        assert isinstance(feature, CategoryInput)
        values = list(dict.fromkeys([*feature.options(MAX_OPTIONS), *present]))
        labels = list(map(why.called, values))
        others = [name for name in feature.options(MAX_SUGGESTIONS) if name not in values]
        taken = "is no evidence" if feature.members.other is None else f"counts as {OTHER}"
        warning = f"Training never saw this value, so it {taken}."
        seen = feature.known.names
        warnings = {why.called(value): warning for value in present if value not in seen}
    at, first = (None if value is None else values.index(value) for value in now_and_start)
    return Control(
        column=feature.column,
        word="",
        label=why.called(feature.column),
        values=values,
        labels=labels,
        at=at,
        start=first,
        numeric=isinstance(feature, NumberInput),
        suggestions=others,
        warnings=warnings,
    )


def word_control(why: Explanation, feature: TextInput, word: str, start: Any) -> Control | None:
    """None for a pair of words, or a part of an unspaced run: neither can move alone."""
    texts = (feature.read(why.cells[feature.column]), feature.read(start))
    at, first = (feature.pieces(text)[word] for text in texts)
    listing = bool(feature.splitter.mark)
    if not (at or first) or (not listing and unspaced(word)):
        return None
    if feature.likelihood.phrases:
        at, first = min(at, 1), min(first, 1)
        values, labels = [0, 1], ["left out", "present"]
    else:
        values = list(range(max(at, first, 1 if listing else 3) + 1))
        labels = [counted(times, "time") for times in values]
    return Control(feature.column, word, f"“{word}”", values, labels, at=at, start=first)
