"""The words, features and pair that tell most about the class. A pair may tell nothing apart."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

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


def informative_grid(training: Training, model: Model) -> Grid | None:
    """The grid of the most telling pair, or None if no two features in use occur together."""
    pair = informative_pair(training, model.kinds)
    return grid_of(training, pair[0].as_in(model), pair[1].as_in(model)) if pair else None


def informative_pair(
    training: Training, kinds: Mapping[str, str]
) -> tuple[Feature, Feature] | None:
    """The two features whose cells predict a row left out best, in the order of the columns.

    A pair with a constant side, or without one of the classes, is taken only if all pairs are so.
    """
    rows = sample_rows(training.labels, SEARCH_ROWS)
    labels = training.labels[rows]
    features = informative_features(training, kinds, SEARCH_FEATURES)
    codes = {feature: _codes(feature, training, rows) for feature in features}
    needed = np.bincount(labels) > _FEW_ROWS
    merits = {}
    for first, second in combinations(features, 2):
        across, up = codes[first], codes[second]
        placed = (across >= 0) & (up >= 0)
        if placed.any():
            varies = bool(np.ptp(across[placed]) and np.ptp(up[placed]))
            complete = bool(np.bincount(labels[placed], minlength=len(needed))[needed].all())
            cells = np.where(placed, across * DEFAULT_CELLS + up, MISSING)
            merits[first, second] = varies, complete, _left_out_gain(cells, labels)
    return max(merits, key=merits.__getitem__, default=None)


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
    labels = training.labels[rows]
    gains = [_left_out_gain(_codes(feature, training, rows), labels) for feature in features]
    return np.array(gains)


def _codes(feature: Feature, training: Training, rows: Ints) -> Ints:
    return cut_axis(feature, feature.values(training, rows), spacing=AUTO).codes


def _left_out_gain(cells: Ints, labels: Ints) -> float:
    """The log likelihood that knowing its cell adds to each row's class, the row left out.

    A cell's ratio is drawn towards the overall one by two imagined rows, so thin cells gain little.
    That is the ratio of the rows in the cells, as a grid cannot show what a gap tells.
    """
    classes, present = int(labels.max()) + 1, cells >= 0
    overall = np.maximum(np.bincount(labels[present], minlength=classes), 1) / max(present.sum(), 1)
    flat = cells[present].astype(np.intp) * classes + labels[present]
    counts = np.bincount(flat, minlength=DEFAULT_CELLS**2 * classes).reshape(-1, classes)
    shares = (np.maximum(counts - 1, 0) + 2 * overall) / (counts.sum(axis=1, keepdims=True) + 1)
    return float((counts * np.log(shares / overall)).sum())
