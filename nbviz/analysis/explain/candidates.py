"""The values worth trying for one feature, and the nearest number that passes a test."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nbviz.analysis.explain.inputs import CategoryInput, Input, NumberInput, TextInput
from nbviz.arrays import Floats, Mask
from nbviz.model.tabulation import words
from nbviz.table.names import Vocabulary

FINE = 10**7
MAX_WORDS = 12  # Taken out of a text, or added to it.
_GRID = 1025
_ZOOM, _ZOOMS = 129, 4  # Each zoom narrows a boundary 128 times.
_RULED_OUT = -1e9


def candidates(feature: Input, now: Any, decision: int, rivals: Sequence[int]) -> Any:
    """Numbers in ascending order, categories, or texts with the fewest edits first."""
    if isinstance(feature, NumberInput):
        return _numbers(feature, now, decision)
    if isinstance(feature, CategoryInput):
        return feature.options()
    assert isinstance(feature, TextInput)
    return _texts(feature, now or "", decision, rivals)


def _numbers(feature: NumberInput, now: float | None, decision: int) -> Floats:
    """A grid, every bin's edge, and the places between grid points where a rival does best.

    A class with little spread can win on a stretch far narrower than the grid. Its lead is a
    parabola if the curves are Gaussian, so three grid points give the top exactly.
    """
    grid = np.linspace(feature.span.low, feature.span.high, _GRID)
    terms = feature.terms(grid)
    with np.errstate(all="ignore"):
        leads = terms - terms[decision]
        bend = leads[:, :-2] - 2 * leads[:, 1:-1] + leads[:, 2:]
        shift = (leads[:, :-2] - leads[:, 2:]) / (2 * bend)
        tops = (grid[1:-1] + shift * (grid[1] - grid[0]))[(bend < 0) & (np.abs(shift) <= 1)]
    values = np.concatenate([grid, tops, feature.span.edges, [] if now is None else [now]])
    values = np.round(values) if feature.span.whole else values
    within = values[(feature.span.low <= values) & (values <= feature.span.high)]
    return np.setdiff1d(within, feature.codes)


def nearest(
    feature: NumberInput,
    values: Floats,
    now: float | None,
    test: Callable[[Floats], Mask],
    steps: int,
) -> float | None:
    """The number nearest to `now` whose terms pass the test, searched for around `values`."""
    if not len(values):
        return None
    passing = test(feature.terms(values))
    if not passing.any():
        return None
    start = (feature.span.low + feature.span.high) / 2 if now is None else now
    boundaries = []
    for side in (np.flatnonzero(values >= start), np.flatnonzero(values <= start)[::-1]):
        if passing[side].any():
            first = int(passing[side].argmax())
            before, at = values[side[[max(first - 1, 0), first]]]
            boundaries.append(_boundary(feature, before, at, test, steps))
    return min(boundaries, key=lambda value: abs(value - start))


def _boundary(
    feature: NumberInput, failing: float, passing: float, test: Callable[[Floats], Mask], steps: int
) -> float:
    """The roundest number that passes, just beyond the point where the test begins to."""
    onward = float(np.sign(passing - failing))
    for _ in range(_ZOOMS if onward else 0):
        between = np.linspace(failing, passing, _ZOOM)
        between = np.round(between) if feature.span.whole else between
        first = int(np.append(test(feature.terms(between[1:-1])), True).argmax())
        failing, passing = between[first : first + 2]
    coarsest = 0 if feature.span.whole else feature.decimals(steps)
    rounded = np.array(
        [
            round(float(passing) + extra * onward * 10.0**-decimals, decimals) + 0.0
            for decimals in range(coarsest, coarsest + 6)
            for extra in (0, 1)
        ]
    )
    rounded = rounded[(feature.span.low <= rounded) & (rounded <= feature.span.high)]
    fit = test(feature.terms(rounded))
    return float(rounded[fit.argmax()] if fit.any() else passing)


def _texts(feature: TextInput, text: str, decision: int, rivals: Sequence[int]) -> list[str]:
    """For each rival: the text less the words that harm it most, or plus those that help most."""
    times, names = feature.pieces(text), feature.table.values
    pieces = list(times)
    alone = [feature.with_count("", {piece: count}) for piece, count in times.items()]
    held = np.maximum(feature.terms([*alone, None])[:, :-1], _RULED_OUT)
    table = np.maximum(feature.table.logs, _RULED_OUT)
    if feature.likelihood.phrases:
        present = feature.table.vocabulary.locate(feature.term_names(text))
        present = present[present >= 0]
        held += _of_pairs(feature, [names[at] for at in present], pieces)
        table[:, present] = 0  # A second time adds nothing.
    ranked = [
        (
            [pieces[at] for at in _positive(held[decision] - held[rival])],
            [names[at] for at in _positive(table[rival] - table[decision])],
        )
        for rival in rivals
    ]
    edited = []
    for size in range(1, MAX_WORDS + 1):
        edited += [
            feature.with_count(text, dict.fromkeys(harm[:size], 0))
            for harm, _ in ranked
            if size <= len(harm)
        ]
        edited += [
            feature.with_count(text, {word: times[word] + 1 for word in aid[:size]})
            for _, aid in ranked
            if size <= len(aid)
        ]
    return list(dict.fromkeys(edited))


def _of_pairs(feature: TextInput, terms: Sequence[str], pieces: Sequence[str]) -> Floats:
    """(K, pieces): what the pairs among these terms add, under each of their words."""
    total = np.zeros((len(feature.model.names), len(pieces)))
    if pairs := [term for term in terms if len(feature.words_in(term)) > 1]:
        part, places = feature.model.touching[feature.column][0], Vocabulary(pieces)
        logs = np.maximum(part.contribution(words([{pair: 1} for pair in pairs])), _RULED_OUT)
        for pair, log in zip(pairs, logs.T, strict=True):
            at = places.locate(feature.words_in(pair))
            total[:, at[at >= 0]] += log[:, None]
    return total


def _positive(gains: Floats) -> list[int]:
    return [at for at in np.argsort(-gains, kind="stable")[:MAX_WORDS].tolist() if gains[at] > 0]
