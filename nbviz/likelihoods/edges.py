"""Where to cut a histogram into bins. A cut at i puts values[i] at the start of a new bin."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Final

import numpy as np
from scipy.special import xlogy

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Bins
from nbviz.likelihoods.histogram import Histogram
from nbviz.likelihoods.trimmed import BinCounts

SUPERVISED: Final = "supervised"
_LEEWAY = 0.25  # The share of a step's rows by which an edge may move, to be rounder.


def inner_edges(histogram: Histogram, bins: Bins) -> Floats:
    """The ascending edges between bins [a, b). The outer two bins are open-ended."""
    values = histogram.values
    if isinstance(bins, tuple):
        return np.array(bins, dtype=np.float64)
    if isinstance(histogram, BinCounts) and histogram.serves(bins):
        return histogram.edges
    if isinstance(bins, int):
        return values[equal_frequency_cuts(histogram.counts.sum(axis=0), bins)]
    cuts = np.array(_supervised_cuts(histogram.counts), dtype=np.intp)
    # Halfway across the gap; a rounded value's rows reach up to one step above it.
    halfway = (values[cuts - 1] + histogram.step + values[cuts]) / 2
    return np.where(halfway > values[cuts - 1], halfway, values[cuts])


def equal_frequency_cuts(counts: Floats, bins: int) -> list[int]:
    """A value with more than one bin's share gets a bin of its own; the others divide the rest."""
    if len(counts) <= bins:
        return list(range(1, len(counts)))
    heavy = {int(at) for at in np.flatnonzero(counts * bins > counts.sum())}
    bounds = sorted({0, len(counts), *heavy, *(at + 1 for at in heavy)})
    runs = [(start, stop) for start, stop in pairwise(bounds) if start not in heavy]
    mass = np.array([counts[start:stop].sum() for start, stop in runs])
    room = np.array([stop - start for start, stop in runs])
    shares = np.ones(len(runs), dtype=np.intp)
    for _ in range(bins - len(heavy) - len(runs)):
        shares[np.argmax(np.where(shares < room, mass / shares, 0))] += 1
    cuts = set(bounds[1:-1])
    for (start, stop), share in zip(runs, shares, strict=True):
        running = np.cumsum(counts[start:stop])
        for part in range(1, share):
            nearest = np.argmin(np.abs(running[:-1] * share - running[-1] * part))
            cuts.add(start + 1 + int(nearest))
    return sorted(cuts)


def round_edges(
    values: Floats, counts: Floats | Ints, cuts: Sequence[int], leeway: float | None = None
) -> tuple[float, ...]:
    """For each cut before `values[cut]`, the roundest edge within `leeway` of the rows."""
    below = np.cumsum(counts)
    room = below[-1] * (_LEEWAY / (len(cuts) + 1) if leeway is None else leeway)
    edges = set()
    for cut in cuts:
        lowest = int(np.searchsorted(below, below[cut - 1] - room, "left"))
        highest = min(int(np.searchsorted(below, below[cut - 1] + room, "right")), len(values) - 1)
        edges.add(roundest(float(values[lowest]), float(values[highest]), float(values[cut])))
    return tuple(sorted(edges))


def roundest(above: float, up_to: float, near: float | None = None) -> float:
    """The number in (above, up_to] with the fewest digits, a last 5 counting as half a digit.

    Of several, the nearest to `near`, or else the greatest.
    """
    near = up_to if near is None else near
    if above < 0 <= up_to:
        return 0.0
    top = math.ceil(math.log10(max(abs(above), abs(up_to))))
    for exponent in range(top, max(top - 15, -300), -1):
        for unit in (10.0**exponent, 10.0**exponent / 2):
            multiples = (math.floor(near / unit), math.floor(near / unit) + 1)
            tried = (float(f"{multiple * unit:.15g}") for multiple in multiples)
            if fitting := [edge for edge in tried if above < edge <= up_to]:
                return min(fitting, key=lambda edge: abs(edge - near))
    return near


def _supervised_cuts(counts: Floats) -> list[int]:
    """Split where entropy falls most, while that pays for itself (Fayyad and Irani, 1993)."""
    cuts, pending = [], [(0, counts.shape[1])]
    while pending:
        start, stop = pending.pop()
        if stop - start < 2:
            continue
        running = np.cumsum(counts[:, start:stop], axis=1)
        left, whole = running[:, :-1], running[:, -1:]
        best = int(np.argmin(entropy_left(left) + entropy_left(whole - left)))
        if _pays(left[:, best], whole[:, 0] - left[:, best]):
            cut = start + best + 1
            cuts.append(cut)
            pending += [(start, cut), (cut, stop)]
    return sorted(cuts)


def entropy_left(counts: Floats) -> Floats:
    """Rows × class entropy, in nats, for each column of class counts."""
    rows = counts.sum(axis=0)
    return np.asarray(xlogy(rows, rows) - xlogy(counts, counts).sum(axis=0))


def _pays(left: Floats, right: Floats) -> bool:
    parts = np.column_stack([left + right, left, right])
    rows, information = parts.sum(axis=0), entropy_left(parts)
    classes, signs = np.count_nonzero(parts, axis=0), np.array([1, -1, -1])
    delta = np.log(3.0 ** classes[0] - 2) - signs @ (classes * information / rows)
    return bool(signs @ information > np.log(max(rows[0] - 1, 1)) + delta)
