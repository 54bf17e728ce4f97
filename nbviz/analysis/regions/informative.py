"""The words, features and pair that tell most about the class. A pair may tell nothing apart."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import combinations

import numpy as np

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.sampling import sample_rows
from nbviz.analysis.regions.axes import AUTO, DEFAULT_CELLS, MISSING, Feature, cut_axis
from nbviz.analysis.regions.grid import Grid, grid_of
from nbviz.arrays import Floats, Ints
from nbviz.likelihoods import KINDS
from nbviz.likelihoods.edges import entropy_left
from nbviz.likelihoods.tally import sum_by_class
from nbviz.model.scorer import Model
from nbviz.model.training import Training

SEARCH_ROWS = 10_000  # The most telling pair is sought on a sample of this many rows,
SEARCH_FEATURES = 30  # among this many features that tell most on their own,
SEARCH_WORDS = 10  # and a column of text enters with this many words.
_FEW_ROWS = 2  # So small a class may lack a value by chance.
_CELLS = DEFAULT_CELLS**2

Pair = tuple[Feature, Feature]


def informative_grid(training: Training, model: Model) -> Grid | None:
    """The grid of the most telling pair, or None if no two features in use occur together."""
    pair = informative_pair(training, model.kinds)
    return grid_of(training, pair[0].as_in(model), pair[1].as_in(model)) if pair else None


def informative_pair(training: Training, kinds: Mapping[str, str]) -> Pair | None:
    """The two features whose cells predict a row left out best, in the order of the columns.

    A pair with a constant side, or without one of the classes, is taken only if all pairs are so.
    """
    rows = sample_rows(training.labels, SEARCH_ROWS)
    counted = partial(_counts, labels=training.labels[rows], classes=len(training.classes))
    return _best_pairs(training, kinds, rows, counted)[0]


def pairs_by_fold(folds: Folds, kinds: Mapping[str, str]) -> list[Pair | None]:
    """For each fold, the most telling pair of its training rows alone."""
    rows = sample_rows(folds.training.labels, SEARCH_ROWS)
    sampled = folds.within(rows, folds.training.take(rows))
    if sampled is None or len(sampled) < len(folds):
        rows, sampled = np.arange(len(folds.training)), folds

    def counted(cells: Ints) -> Floats:
        return sampled.tally(np.where(cells < 0, _CELLS, cells), _CELLS + 1)[:, :_CELLS]

    return _best_pairs(folds.training, kinds, rows, counted)


def _best_pairs(
    training: Training, kinds: Mapping[str, str], rows: Ints, counted: Callable[[Ints], Floats]
) -> list[Pair | None]:
    """The best pair on each of S sets of these rows. `counted` gives (S, cells, K) of them."""
    features = features_of(training, kinds)
    codes = [_codes(feature, training, rows) for feature in features]
    by_class = counted(np.zeros(len(rows), np.intp)).sum(axis=1)
    if len(features) < 2:
        return [None] * len(by_class)
    alone = np.array([_left_out_gain(counted(cells)) for cells in codes]).T
    shortlists = np.sort(np.argsort(-alone, axis=1, kind="stable")[:, :SEARCH_FEATURES]).tolist()

    @cache
    def merits(pair: tuple[int, int]) -> list[tuple[bool, bool, bool, float]]:
        across, up = codes[pair[0]], codes[pair[1]]
        counts = counted(np.where((across >= 0) & (up >= 0), across * DEFAULT_CELLS + up, MISSING))
        filled = counts.any(axis=2).reshape(-1, DEFAULT_CELLS, DEFAULT_CELLS)
        varies = (filled.any(axis=1).sum(axis=1) > 1) & (filled.any(axis=2).sum(axis=1) > 1)
        complete = (counts.any(axis=1) | (by_class <= _FEW_ROWS)).all(axis=1)
        parts = (filled.any(axis=(1, 2)), varies, complete, _left_out_gain(counts))
        return list(zip(*(part.tolist() for part in parts), strict=True))

    def best(at: int) -> Pair | None:
        first, second = max(combinations(shortlists[at], 2), key=lambda pair: merits(pair)[at])
        occur_together = merits((first, second))[at][0]
        return (features[first], features[second]) if occur_together else None

    return list(map(best, range(len(shortlists))))


def informative_features(training: Training, kinds: Mapping[str, str], most: int) -> list[Feature]:
    """The features in use or, of too many, those that tell most alone. They keep their order."""
    features = features_of(training, kinds)
    if len(features) <= most:
        return features
    gains = gains_alone(training, features)
    return [features[at] for at in np.sort(np.argsort(-gains, kind="stable")[:most])]


def features_of(training: Training, kinds: Mapping[str, str]) -> list[Feature]:
    """The columns in use. A column of text gives its most telling words."""
    features = []
    for name, kind in kinds.items():
        if kind in KINDS and KINDS[kind].text:
            words = informative_words(training, name, SEARCH_WORDS)
            features += [Feature(name, word=word) for word in words]
        elif kind in KINDS:
            features.append(Feature(name, KINDS[kind].numeric))
    return features


def informative_words(training: Training, column: str, most: int) -> list[str]:
    """The words whose presence has the most mutual information with the class, best first."""
    bag, labels = training.features[column].bag, training.labels
    holding = sum_by_class(bag.matrix.sign(), labels, len(training.classes))
    lacking = np.bincount(labels, minlength=len(holding))[:, None] - holding
    left = entropy_left(holding) + entropy_left(lacking)
    return [bag.vocabulary.names[at] for at in np.argsort(left, kind="stable")[:most]]


def gains_alone(training: Training, features: Sequence[Feature]) -> Floats:
    """How well each feature's own cells predict a row left out."""
    rows = sample_rows(training.labels, SEARCH_ROWS)
    counted = partial(_counts, labels=training.labels[rows], classes=len(training.classes))
    cells = (_codes(feature, training, rows) for feature in features)
    return np.concatenate([_left_out_gain(counted(codes)) for codes in cells])


def _codes(feature: Feature, training: Training, rows: Ints) -> Ints:
    values, scale = feature.values(training, rows), feature.scale(training)
    return cut_axis(feature, values, spacing=AUTO, scale=scale).codes


def _counts(cells: Ints, labels: Ints, classes: int) -> Floats:
    """(1, cells, K), of the rows that have a cell."""
    flat = cells[cells >= 0].astype(np.intp) * classes + labels[cells >= 0]
    return np.bincount(flat, minlength=_CELLS * classes).reshape(1, _CELLS, classes).astype(float)


def _left_out_gain(counts: Floats) -> Floats:
    """(S,): the log likelihood that knowing its cell adds to each row's class, the row left out.

    A cell's ratio is drawn towards the overall one by two imagined rows, so thin cells gain little.
    That is the ratio of the rows in the cells, as a grid cannot show what a gap tells.
    """
    by_class = counts.sum(axis=1, keepdims=True)
    overall = np.maximum(by_class, 1) / np.maximum(by_class.sum(axis=2, keepdims=True), 1)
    shares = (np.maximum(counts - 1, 0) + 2 * overall) / (counts.sum(axis=2, keepdims=True) + 1)
    return np.asarray((counts * np.log(shares / overall)).sum(axis=(1, 2)))
