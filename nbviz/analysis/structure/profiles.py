"""Every feature against the class, from the rows alone: class counts along its values.

Features are ranked by information gain, gaps included, less what so many cells give by chance. That
is Miller's correction or, for many thinly filled values, the most that some shuffles give. A text's
cells are its 6 most telling words. Of more than 8 categories, the 7 commonest are drawn apart,
unless they are on a scale. Skew is judged from 30 values up.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc

from nbviz.analysis.heldout.sampling import sample_rows
from nbviz.analysis.regions.axes import skewness
from nbviz.analysis.regions.informative import informative_words
from nbviz.analysis.structure.steps import is_table, steps_of
from nbviz.arrays import Floats, Ints
from nbviz.likelihoods import KINDS
from nbviz.likelihoods.edges import entropy_left, equal_frequency_cuts
from nbviz.likelihoods.tally import count_codes, sum_by_class
from nbviz.model.kinds import CodesByColumn
from nbviz.model.scorer import Model
from nbviz.model.terms import Term
from nbviz.model.training import Training
from nbviz.table.columns import Column
from nbviz.table.names import spell
from nbviz.table.ranges import range_names, written
from nbviz.table.scales import Scale
from nbviz.threads import each
from nbviz.wording import counted

MANY_CELLS, SHUFFLES = 20, 19
CELLS, CELL_ROWS = 6, 8  # A small table gets fewer cells, of at least so many rows.
CARD_STEPS = 24  # The most steps or parts of a date that a card lists.
SCALE_CELLS = 12  # The most that categories on a scale get.
LEVEL = 0.01  # For the gaps of all the features together.
EDGE_ROWS = 20_000  # Edges and skew come from a sample of so many. Every row is counted.
_SKEW, _LONG_SKEW = 2.0, 1.0  # Of a skewed number, and the most that is left on a log scale.
_LONE_ROWS = 30
_LONE, _LONE_IF_SKEWED = 1.5, 10.0  # How far off a lone value lies, in ranges of all the others.


@dataclass(frozen=True)
class Bits:
    """What a feature's cells and gaps tell of the class."""

    counted: float = 0.0  # The information gain of the textbooks.
    by_chance: float = 0.0  # What so many cells give for nothing, after Miller (1955).

    def __float__(self) -> float:
        return max(self.counted - self.by_chance, 0.0)


@dataclass(frozen=True)
class Profile:
    column: str
    labels: list[str]
    counts: Floats  # (K, cells). A text's cells are the rows with a word, so they overlap.
    gaps: Floats  # (K,)
    about: str  # Its range, or how many values it has.
    bits: Bits
    gaps_tell: bool = False
    wants_logs: bool = False
    lone: float | None = None
    skewed: bool = False
    # Every category with its counts, since the last cell may sum up the rarer ones.
    categories: tuple[list[str], Floats] | None = None
    in_gaps: float = 0.0  # The part of its bits that just being missing tells.

    @property
    def mostly_gaps(self) -> bool:
        return self.gaps_tell and self.in_gaps > self.bits.counted / 2


def profiles(
    training: Training, kinds: Mapping[str, str], codes: CodesByColumn | None = None
) -> list[Profile]:
    """Of the columns in use, the strongest first."""
    used = [name for name, kind in kinds.items() if kind in KINDS]
    sampled = sample_rows(training.labels, EDGE_ROWS)

    def profile(name: str) -> Profile:
        own = codes.get(name, ()) if codes else ()
        return _profile(training, name, kinds[name], own, sampled, len(used))

    return sorted(each(profile, used, len(training)), key=_weakness)


def in_steps(counted: Sequence[Profile], model: Model) -> list[Profile]:
    """With the model's own bins and pools as the cells, and ranked by what those tell."""

    def recut(profile: Profile) -> Profile:
        part = model.touching[profile.column][0]
        if not is_table(part) or part.likelihood.constant:
            return profile
        steps = steps_of(model, part.term)
        labels, counts = steps.labels, steps.counts
        if not np.array_equal(steps.missing_counts, profile.gaps) or labels == profile.labels:
            return profile  # A saved model may have counted other rows.
        bits = _bits(np.column_stack([counts, profile.gaps]))
        categories = (labels, counts)
        if not part.likelihood.numeric and profile.column not in model.settings.date_parts:
            scale = model.scale_of(profile.column).pooled(model.settings.pools_of(profile.column))
            labels, counts = _few(labels, counts, scale)
        elif len(labels) > CARD_STEPS:
            return profile
        return replace(profile, labels=labels, counts=counts, bits=bits, categories=categories)

    return sorted(map(recut, counted), key=_weakness)


def _weakness(profile: Profile) -> tuple[float, float]:
    return -float(profile.bits), -profile.bits.counted


def by_term(ranked: Sequence[Profile], model: Model) -> dict[Term, float]:
    """The model's features in the same order, each with the bits of its most telling column."""
    bits: dict[Term, float] = {}
    for profile in ranked:
        bits.setdefault(model.touching[profile.column][0].term, float(profile.bits))
    return bits | {term: 0.0 for term in model.settings.features if term not in bits}


def _profile(
    training: Training, name: str, kind: str, codes: Sequence[float], sampled: Ints, features: int
) -> Profile:
    column, labels, classes = training.features[name], training.labels, len(training.classes)
    missing = np.isnan(column.numbers) if KINDS[kind].numeric else column.missing
    totals = np.bincount(labels, minlength=classes).astype(np.float64)
    gaps = np.bincount(labels[missing], minlength=classes).astype(np.float64)
    gain, freedom = _gain(np.column_stack([gaps, totals - gaps]))
    gaps_tell = bool(freedom and chdtrc(freedom, 2 * gain) <= LEVEL / features)
    in_gaps = gain / (len(labels) * np.log(2))
    if KINDS[kind].text:
        words, bag = informative_words(training, name, CELLS), column.bag
        counts = sum_by_class(bag.matrix[:, bag.vocabulary.locate(words)].sign(), labels, classes)
        tables = (np.column_stack([holding, totals - holding]) for holding in counts.T)
        return Profile(
            column=name,
            labels=[f"“{word}”" for word in words],
            counts=counts,
            gaps=gaps,
            about=counted(len(bag.vocabulary), "word"),
            bits=max(map(_bits, tables), key=float, default=Bits()),
            gaps_tell=gaps_tell,
        )
    if not KINDS[kind].numeric:
        names = list(column.codes.vocabulary.names)
        whole = count_codes(column.codes.codes, len(names), labels, classes)
        scale = Scale.of(names, training.orders.get(name, ()))
        order = scale.order(names)
        names, whole = [names[at] for at in order], whole[:, order]
        shown, counts = _few(names, whole, scale)
        return Profile(
            column=name,
            labels=shown,
            counts=counts,
            gaps=gaps,
            about=counted(len(names), "value"),
            bits=_bits(np.column_stack([whole, gaps])),
            gaps_tell=gaps_tell,
            categories=(names, whole),
            in_gaps=in_gaps,
        )
    by_code = {
        spell(code): np.bincount(labels[column.holds(code)], minlength=classes) for code in codes
    }
    by_code = {code: rows for code, rows in by_code.items() if rows.any()}
    if codes:
        column = column.without(codes)
        missing = np.isnan(column.numbers)
    numbers = column.numbers
    if missing.all():
        return Profile(name, [], np.zeros((classes, 0)), gaps, "no values", Bits())
    sample = (
        numbers[sampled][~missing[sampled]] if not missing[sampled].all() else numbers[~missing]
    )
    values, times = np.unique(sample, return_counts=True)
    most = CELLS if len(values) <= CELLS else int(np.clip(len(sample) // CELL_ROWS, 2, CELLS))
    edges = values[equal_frequency_cuts(times.astype(np.float64), most)]
    cells = np.where(missing, -1, np.searchsorted(edges, numbers, side="right"))
    counts = count_codes(cells, len(edges) + 1, labels, classes)
    names = range_names(edges, column.is_duration)
    if len(values) <= CELLS and np.isin(numbers[~missing], values).all():
        names = [written(value, column.is_duration) for value in values]
    names, counts = [*by_code, *names], np.column_stack([*by_code.values(), counts])
    low, high = float(np.nanmin(numbers)), float(np.nanmax(numbers))
    lone = lone_value(column)
    usual = sample[sample != lone]
    skewed = len(usual) >= _LONE_ROWS and len(values) > CELLS and abs(skewness(usual)) > _LONG_SKEW
    return Profile(
        column=name,
        labels=names,
        counts=counts,
        gaps=gaps,
        about=" to ".join(written(end, column.is_duration, 4) for end in (low, high)),
        bits=_bits(np.column_stack([counts, gaps])),
        gaps_tell=gaps_tell,
        wants_logs=low > 0 and wants_logs(usual),
        lone=lone,
        skewed=skewed,
        in_gaps=in_gaps,
    )


def wants_logs(values: Floats) -> bool:
    """Whether positive numbers have a long upper tail, which a log scale mostly takes away."""
    if len(values) < _LONE_ROWS or values.min() <= 0:
        return False
    skew = skewness(values)
    if skew < _SKEW:
        return False
    return abs(skewness(np.log(values))) < max(_LONG_SKEW, skew / 2)


def lone_value(column: Column) -> float | None:
    """A value in one row, much further from the others than they are from each other."""
    values = column.numbers[~np.isnan(column.numbers)]
    if len(values) < _LONE_ROWS:
        return None
    last = len(values) - 1
    places = [0, 1, last // 2, last - 1, last]
    least, second, middle, penultimate, greatest = np.partition(values, places)[places].tolist()
    for far, near, other in ((greatest, penultimate, least), (least, second, greatest)):
        width = abs(near - other)
        # In a long tail, the next value is often several times the last.
        reach = _LONE_IF_SKEWED if abs(middle - other) < width / 5 else _LONE
        if width and abs(far - near) > reach * width:
            return float(far)
    return None


def _few(names: list[str], counts: Floats, scale: Scale) -> tuple[list[str], Floats]:
    """On a scale, neighbours join. Else the rarest do."""
    if len(names) <= CELLS + 2:
        return names, counts
    if scale:
        groups = scale.grouped(names, counts.sum(axis=0).tolist(), SCALE_CELLS)
        summed = [counts[:, group].sum(axis=1) for _, group in groups]
        return [label for label, _ in groups], np.column_stack(summed)
    order = np.argsort(-counts.sum(axis=0), kind="stable")
    kept, rest = order[: CELLS + 1], order[CELLS + 1 :]
    shown = [*(names[at] for at in kept), f"{len(rest):,} others"]
    return shown, np.column_stack([counts[:, kept], counts[:, rest].sum(axis=1)])


def _gain(counts: Floats) -> tuple[float, int]:
    """Rows × mutual information in nats, of a table (K, cells); and its degrees of freedom."""
    gain = entropy_left(counts.sum(axis=1, keepdims=True))[0] - entropy_left(counts).sum()
    return float(gain), int((counts.any(axis=0).sum() - 1) * (counts.any(axis=1).sum() - 1))


def _bits(counts: Floats) -> Bits:
    gain, freedom = _gain(counts)
    scale = float(max(counts.sum(), 1) * np.log(2))
    chance = freedom / 2
    if counts.shape[1] > MANY_CELLS and counts.sum() < 20 * freedom:
        chance = max(chance, *_shuffled_gains(counts))  # Miller's figure is too low for an ID.
    return Bits(max(gain, 0.0) / scale, chance / scale)


def _shuffled_gains(counts: Floats) -> Iterator[float]:
    classes, width = counts.shape
    labels = np.repeat(np.arange(classes), counts.sum(axis=1).astype(np.intp))
    cells = np.repeat(np.arange(width), counts.sum(axis=0).astype(np.intp))
    random = np.random.default_rng(0)
    for _ in range(SHUFFLES):
        yield _gain(count_codes(cells, width, random.permutation(labels), classes))[0]
