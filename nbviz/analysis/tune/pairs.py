"""Pairs worth trying, each scored on held-out rows as the model would score it."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from nbviz.analysis.heldout.folds import Folds
from nbviz.arrays import Floats
from nbviz.likelihoods.edges import equal_frequency_cuts
from nbviz.likelihoods.pair import Edges, cells_of, independent, log_ratio, side
from nbviz.likelihoods.pooling import Pooling
from nbviz.model.settings import Settings
from nbviz.model.terms import Term, capped
from nbviz.table.encoded import Codes

MOST_CATEGORIES = 20
_SMALL_TABLE, _FEW_VALUES = 1000, 50
_CELLS = {True: (4, 6), False: (4, 8)}  # A side, coarse and fine, in a small table or a larger.


def scored_pairs(
    folds: Folds, settings: Settings, columns: Sequence[str]
) -> Iterator[tuple[Term, Floats]]:
    """Every two of these columns, on a coarse grid and a fine one, with capped logs (K, n).

    The hundreds of tables come from one tally each, ten times quicker than a model for each fold.
    """
    sizes = _CELLS[len(folds.training) < _SMALL_TABLE]
    sides = {name: cuts for name in columns if (cuts := _sides(folds, settings, name, sizes))}
    has_rows = folds.class_counts.T > 0
    for pair in combinations(sides, 2):
        grids = zip(*(sides[name] for name in pair), strict=True)
        for edges, (across, up) in {(a[0], b[0]): (a[1], b[1]) for a, b in grids}.items():
            shape = (len(across.vocabulary), len(up.vocabulary))
            size = shape[0] * shape[1]
            cells = cells_of(across.codes, up.codes, shape[1]) + 1  # A gap is in cell 0.
            counts = folds.tally(cells, size + 1)[:, 1:].transpose(2, 0, 1)
            expected = independent(counts.reshape(*counts.shape[:2], *shape)).reshape(counts.shape)
            logs: Floats = np.zeros((*counts.shape[:2], size + 1))
            logs[:, :, 1:] = log_ratio(counts, expected, settings.smoothing)
            logs = capped(logs, settings.cap, has_rows[:, :, None]).reshape(len(logs), -1)
            places = folds.fold_of.astype(np.intp) * (size + 1) + cells[folds.rows]
            yield Term.of_pair(pair, edges), logs.astype(np.float32).take(places, axis=1)


def _sides(
    folds: Folds, settings: Settings, name: str, sizes: Sequence[int]
) -> Sequence[tuple[Edges, Codes]]:
    """A column cut for each size of grid. Nothing, if it has one value or too many categories."""
    features, numeric = folds.training.features, Term(settings.kinds[name], ()).likelihood.numeric
    if (pools := settings.pools_of(name)) or (not numeric and features[name].type != "number"):
        codes = features[name].codes
        if pools:
            pooling = Pooling.of(codes.vocabulary, np.ones(len(codes.vocabulary), bool), pools)
            cells = pooling.match(codes.vocabulary, np.ones(len(pooling.cells), bool))
            codes = Codes(np.append(cells, -1)[codes.codes], pooling.cells)
        return [(None, codes)] * len(sizes) if 1 < len(codes.vocabulary) <= MOST_CATEGORIES else []
    amounts = features.without_codes({name: settings.codes.get(name, ())})
    numbers = amounts[name].numbers
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    if len(values) < 2:
        return []
    cuts = [
        _edges(values, counts.astype(np.float64), size) if numeric or len(values) > size else None
        for size in sizes
    ]
    return [(edges, side(amounts if edges else features, name, edges)) for edges in cuts]


def _edges(values: Floats, counts: Floats, size: int) -> tuple[float, ...]:
    """Of equal frequency, with no more digits than it takes to keep them well apart."""
    edges = values[equal_frequency_cuts(counts, size)]
    if len(values) <= _FEW_VALUES:
        return tuple(edges.tolist())
    gaps = np.diff([values[0], *edges, np.inf])
    digits = 1 - np.floor(np.log10(np.minimum(gaps[:-1], gaps[1:]) / 2)).astype(int)
    return tuple(map(round, edges.tolist(), digits.tolist()))
