"""How far two features depend on each other within the classes, which naive Bayes takes as 0.

The measure is Cramér's V of the two features' tables in each class, pooled over the classes, less
what chance alone gives. It is 0 for independence and 1 where one feature fixes the other.

The p-value is that of the smaller of χ² and G.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, xlogy

from nbviz.analysis.heldout.sampling import sample_rows
from nbviz.analysis.regions.axes import Feature
from nbviz.analysis.regions.informative import informative_features
from nbviz.arrays import Floats, Ints
from nbviz.errors import Note, warn
from nbviz.likelihoods import KINDS
from nbviz.likelihoods.edges import equal_frequency_cuts
from nbviz.model.estimators import Estimator, prepare
from nbviz.model.training import Training
from nbviz.table.columns import Column
from nbviz.table.encoded import Codes
from nbviz.table.kinds import IGNORE
from nbviz.threads import one_blas_thread

MOST_ROWS, MOST_FEATURES = 20_000, 100
_MOST_CATEGORIES = 16  # In each class. The rarest share the last.
_MOST_BINS = 4  # Numbers are cut within each class, into as many bins as leave
_ROWS_A_CELL = 5  # this many rows in each cell of a pair's table.


@dataclass(frozen=True)
class Dependence:
    """Symmetric (F, F) tables, over F features."""

    features: tuple[Feature, ...]
    strength: Floats
    mutual: Floats  # Tschuprow's T: 1 only where each feature fixes the other. It breaks ties.
    p_values: Floats  # Of each pair on its own, from the smaller of χ² and G.
    notes: tuple[Note, ...] = ()

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """Every pair of positions, strongest first."""
        a, b = np.triu_indices(len(self.features), 1)
        order = np.lexsort((-self.mutual[a, b].round(9), -self.strength[a, b].round(9)))
        return list(zip(a[order].tolist(), b[order].tolist(), strict=True))

    def between(self, first: Feature, second: Feature) -> float:
        return float(self.strength[self.features.index(first), self.features.index(second)])

    def frame(self) -> pd.DataFrame:
        names = [feature.name for feature in self.features]
        rows = [
            (names[a], names[b], self.strength[a, b], self.p_values[a, b]) for a, b in self.pairs
        ]
        return pd.DataFrame(rows, columns=["a", "b", "strength", "p_value"])


def dependence(
    model: Estimator,
    X: Any,
    y: Any,
    *,
    most_features: int = MOST_FEATURES,
    most_rows: int = MOST_ROWS,
) -> pd.DataFrame:
    """Pairs `a`, `b` of the model's features by the `strength` of their dependence within the
    classes, from 0 to 1, strongest first. `p_value` is not corrected for the number of pairs.

    Text enters by the presence of its ten most telling words. Of more features or rows than the
    limits, the most telling features and a stratified sample are used, with a warning.
    """
    training, settings, notes = prepare(model, X, y, groups=False)
    measured = dependence_of(training, settings.kinds, most_features, most_rows)
    notes += measured.notes
    if most_rows < len(training):
        sample = f"a sample of {most_rows:,} of the {len(training):,} rows"
        notes += (Note(None, f"Dependence is measured on {sample}."),)
    warn(notes)
    return measured.frame()


def dependence_of(
    training: Training,
    kinds: Mapping[str, str],
    most_features: int = MOST_FEATURES,
    most_rows: int = MOST_ROWS,
) -> Dependence:
    features = informative_features(training, kinds, most_features)
    rows = sample_rows(training.labels, most_rows)
    notes = []
    used = sum(kind != IGNORE for kind in kinds.values())
    if used > len({feature.column for feature in features}):
        among = f"the {len(features):,} most telling of {used:,} features"
        notes.append(Note(None, f"Dependence is measured among {among}."))
    values = [feature.values(training, rows) for feature in features]
    labels = training.labels[rows]
    sums = np.zeros((6, len(features), len(features)))
    with one_blas_thread():
        for label in np.flatnonzero(np.bincount(labels) > 1) if features else ():
            in_class = np.flatnonzero(labels == label)
            sums += _within([_levels(column[in_class]) for column in values])
    chi, g, freedom, chance, ceiling, both_ways = sums

    def scaled(top: Floats) -> Floats:
        room = top - chance
        share = np.divide(chi - chance, room, out=np.zeros_like(chi), where=room > 1e-6)
        return np.asarray(np.sqrt(np.clip(share, 0, 1)).round(12))

    # In thin tables χ² overstates rare coincidences and G overstates many small cells.
    p_values = np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), np.minimum(chi, g).clip(0)), 1)
    return Dependence(
        features=tuple(features),
        strength=scaled(ceiling),
        mutual=scaled(both_ways),
        p_values=p_values,
        notes=tuple(notes),
    )


def copied_columns(training: Training, kinds: Mapping[str, str]) -> list[list[str]]:
    """Each set of columns in use that are the same in every row, but for the names of values."""
    alike: dict[int, list[str]] = {}
    salt = np.random.default_rng(0).integers(2**63, size=len(training), dtype=np.uint64)
    for name, kind in kinds.items():
        if kind in KINDS and not KINDS[kind].text:
            pattern = _pattern(training.features[name])
            if pattern.min() < pattern.max():
                alike.setdefault(int(pattern @ salt), []).append(name)
    return [names for names in alike.values() if len(names) > 1]


def _pattern(column: Column) -> np.ndarray:
    """Equal for copies. Unless most differ, words are numbered as they appear, and gaps are 0."""
    if column.type != "word" or 2 * len(column.distinct[1]) > len(column):
        return column.hashes()
    codes = column.distinct[0]
    return np.where(codes < 0, 0, pd.factorize(codes)[0] + 1).astype(np.uint64)


def _levels(values: Floats | Codes) -> Ints:
    """One class's values as a few levels, and -1 where they are missing."""
    if isinstance(values, Codes):
        # By first appearance, so that a copy under other names folds the same way.
        codes = pd.factorize(np.where(values.codes < 0, np.nan, values.codes))[0]
        rank = np.argsort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable"))
        return np.asarray(np.append(np.minimum(rank, _MOST_CATEGORIES - 1), -1)[codes])
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    bins = int(np.clip(np.sqrt(counts.sum() / _ROWS_A_CELL), 2, _MOST_BINS))
    edges = distinct[equal_frequency_cuts(counts.astype(np.float64), bins)]
    return np.where(np.isnan(values), -1, np.searchsorted(edges, values, side="right"))


def _within(levels: Sequence[Ints]) -> Floats:
    """(6, F, F) for one class: χ², G, degrees of freedom, χ² by chance, and two ceilings of χ².

    Every pair's table is a block of one matrix product, over the rows that have both values.
    """
    sizes = [max(int(codes.max()) + 1, 1) for codes in levels]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    marks = np.hstack([c[:, None] == np.arange(s) for c, s in zip(levels, sizes, strict=True)])
    ones: Floats = marks.astype(np.float32 if len(marks) < 2**24 else np.float64)
    counts = (ones.T @ ones).astype(np.float64)
    margins = np.add.reduceat(counts, starts, axis=1)  # A level's rows where a feature is present.
    rows = np.add.reduceat(margins, starts, axis=0)
    expected = margins[:, owner] * margins[:, owner].T / np.maximum(rows, 1)[np.ix_(owner, owner)]
    ratio = np.divide(counts, expected, out=np.zeros_like(counts), where=expected > 0)

    def by_pair(cells: Floats) -> Floats:
        return np.add.reduceat(np.add.reduceat(cells, starts, axis=0), starts, axis=1)

    spare = np.maximum(np.add.reduceat((margins > 0).astype(np.float64), starts, axis=0) - 1, 0)
    freedom = spare * spare.T
    # Where just one of the two varies they are independent, and those rows count against.
    least = np.maximum(np.minimum(spare, spare.T), spare + spare.T > 0)
    chance = freedom * rows / np.maximum(rows - 1, 1)  # The exact mean of χ² over shuffles.
    chi, g = by_pair(counts * ratio) - rows, 2 * by_pair(xlogy(counts, ratio))
    return np.array([chi, g, freedom, chance, rows * least, rows * np.maximum(freedom**0.5, least)])
