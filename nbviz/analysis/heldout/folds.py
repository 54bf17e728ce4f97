"""The one splitter, and the models of its folds. Shapes: K classes, and n scored rows.

Rows are dealt into blocks, each counted once. A fold is a block to test on and blocks to train
on, so its model merges their statistics.

Folds can follow a search. Each fold's model is then what the search chose without that fold, with
every edit since laid over it, so whatever is scored on them is nested.
"""

import copy
import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from itertools import accumulate
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError
from nbviz.likelihoods.base import Statistic
from nbviz.model.edits import edited
from nbviz.model.posterior import Verdict, conclude, log_prior
from nbviz.model.scorer import Model
from nbviz.model.search import Search
from nbviz.model.settings import Costs, Settings
from nbviz.model.statistics import Statistics
from nbviz.model.terms import Encoded, Term
from nbviz.model.training import Training
from nbviz.model.units import FEWEST_TIMES, shuffled_by_class
from nbviz.table.classes import Classes
from nbviz.table.encoded import ALL, narrow
from nbviz.threads import Result, each
from nbviz.wording import listed

_PARTS = 10  # Of the test rows of a single split.


@dataclass(frozen=True)
class Fold:
    train: tuple[range, ...]  # Runs of blocks.
    test: int  # A block, which no other fold tests.


def split(training: Training, folds: Any = 10, seed: int = 0) -> "Folds":
    """`folds` is a number, or gives each row's fold, with or without the unlabelled rows.

    A number follows the rows' groups or times, unless these rows are a part with too few of them.
    """
    units = training.units
    if isinstance(folds, Integral):
        if int(folds) < 2:
            raise InputError(f"Cross-validation needs at least 2 folds, not {folds}.")
        codes = np.unique(units.codes, return_inverse=True)[1] if units else np.zeros(1, np.intp)
        if units and units.timed and codes.max() + 1 >= FEWEST_TIMES:
            block_of = _in_order(codes, int(folds) + 1)
            later = range(1, int(block_of.max()) + 1)
            return Folds(training, block_of, [Fold((range(at),), at) for at in later], seed)
        if codes.any():
            block_of = _deal_groups(codes, training.labels, int(folds), seed)
        else:
            block_of = _deal(training.labels, int(folds), seed)
    elif units:
        raise InputError("Give each row's fold, or groups or time, but not both.")
    else:
        fold_of_row = np.asarray(folds)
        if training.kept is not None and fold_of_row.shape == training.kept.shape:
            fold_of_row = fold_of_row[training.kept]
        if fold_of_row.shape != (len(training),):
            raise InputError(
                f"folds must be a whole number, or give each of {len(training):,} rows a fold."
            )
        codes, distinct = pd.factorize(fold_of_row, sort=True)
        if len(distinct) < 2 or (codes < 0).any():
            raise InputError("folds must put every row in a fold, and name at least 2 folds.")
        block_of = narrow(codes, len(distinct))
    blocks = int(block_of.max()) + 1
    plan = [Fold((range(at), range(at + 1, blocks)), at) for at in range(blocks)]
    return Folds(training, block_of, plan, seed)


def hold_out(training: Training, train: Ints, test: Ints | None = None) -> "Folds":
    """One fold, which trains on these rows and tests on those, by default all the others."""
    block_of = np.full(len(training), 1 if test is None else 2, np.int8)
    block_of[train] = 0
    if test is not None:
        block_of[test] = 1
    return Folds(training, block_of, [Fold((range(1),), 1)])


def _deal(labels: Ints, blocks: int, seed: int) -> Ints:
    """Each row's block. Classes are shuffled and dealt in turn, so small ones spread out too."""
    blocks, order = min(blocks, len(labels)), shuffled_by_class(labels, seed)
    block_of = narrow(np.zeros(len(labels)), blocks)
    block_of[order] = np.resize(narrow(np.arange(blocks), blocks), len(labels))
    return block_of


def _deal_groups(groups: Ints, labels: Ints, blocks: int, seed: int) -> Ints:
    """Whole groups are dealt in turn: by the class of their first row, and then by size."""
    _, first, sizes = np.unique(groups, return_index=True, return_counts=True)
    blocks = min(blocks, len(sizes))
    order = np.lexsort((np.random.default_rng(seed).random(len(sizes)), -sizes, labels[first]))
    block_of = narrow(np.zeros(len(sizes)), blocks)
    block_of[order] = np.arange(len(sizes)) % blocks
    return block_of[groups]


def _in_order(times: Ints, blocks: int) -> Ints:
    """Blocks of about equal size, each time in one. If a time fills most, of equally many times."""
    sizes = np.bincount(times)
    cut = np.unique((np.cumsum(sizes) - sizes) * blocks // len(times), return_inverse=True)[1]
    if cut.max() + 1 < min(FEWEST_TIMES, blocks):
        cut = np.arange(len(sizes)) * min(blocks, len(sizes)) // len(sizes)
    return narrow(cut, blocks)[times]


class Folds:
    """Pairs of training and test rows. Results cover the scored `rows`, in the table's order."""

    search: Search | None = None  # If they follow one, it has a choice for each fold.

    def __init__(
        self, training: Training, block_of: Ints, plan: Sequence[Fold], seed: int = 0
    ) -> None:
        self.training, self._block_of, self._plan, self._seed = training, block_of, plan, seed
        sizes = np.bincount(block_of, minlength=max(fold.test for fold in plan) + 1)
        self._blocks = np.split(np.argsort(block_of, kind="stable"), np.cumsum(sizes)[:-1])
        self._encoded = [Encoded(training.encoded, rows) for rows in self._blocks]
        self._counted: dict[Term, list[Statistic]] = {}
        self.tests: list[Ints] = [self._blocks[fold.test] for fold in plan]
        testing = narrow(np.full(len(sizes), -1), len(plan))
        testing[[fold.test for fold in plan]] = np.arange(len(plan))
        self.rows: Ints = np.flatnonzero(testing[block_of] >= 0)
        whole = len(self.rows) == len(training)
        scored = ALL if whole else self.rows
        self.fold_of: Ints = testing[block_of[scored]]  # Of each scored row, like `labels`.
        self.labels: Ints = training.labels[scored]
        # Where each fold's test rows stand among the scored ones.
        self.places = self.tests if whole else [self.rows.searchsorted(test) for test in self.tests]

    def __len__(self) -> int:
        return len(self._plan)

    def __str__(self) -> str:
        """How the rows were held out, to follow the word "in"."""
        units, several = self.training.units, len(self) > 1
        folds = f"{len(self)} folds" if several else "one split"
        if units is None:
            return folds
        keep = "keep" if several else "keeps"
        if units.copies:
            return f"{folds} that {keep} the copies of a row together"
        role = "time" if units.timed else "group"
        name = listed([units.column]) if units.column else role
        if units.timed:
            scored = "each scored" if several else "scored"
            return f"{folds} by {name}, {scored} from earlier rows only"
        return f"{folds} that {keep} each {name} whole"

    def following(self, search: Search | None) -> "Folds":
        """The same folds, with the same counts. With None, they take settings as they stand."""
        if search is self.search:
            return self
        folds = copy.copy(self)
        folds.search = search
        return folds

    def digest(self, columns: Iterable[str]) -> str:
        """Equal only for the same classes, the same folds and the same cells in these columns."""
        training, digest = self.training, hashlib.sha256()
        names = np.array(training.names, dtype=object)
        parts = [pd.util.hash_array(names)[training.labels], self._block_of.astype(np.int64)]
        parts += [training.features[name].hashes() for name in columns if name in training.features]
        for part in parts:
            digest.update(part.tobytes())
        digest.update(bytes([self.timed]))
        return digest.hexdigest()[:16]

    def settings_by_fold(self, settings: Settings, folds: Iterable[int]) -> list[Settings]:
        if self.search is None:
            return [self.training.for_unseen(settings)] * len(list(folds))
        result, by_fold = self.search.result, self.search.by_fold
        specs = (edited(by_fold[at], result, settings.spec) for at in folds)
        return [self.training.for_unseen(settings.with_spec(spec)) for spec in specs]

    def settings_of(self, at: int, settings: Settings) -> Settings:
        """What one fold's model has in place of the whole table's settings."""
        return self.settings_by_fold(settings, [at])[0]

    @property
    def test_to_training(self) -> float:
        """A fold's test rows for each of its training rows, on average."""
        return float(np.mean([*map(len, self.tests)] / self.class_counts.sum(axis=1)))

    @property
    def timed(self) -> bool:
        return self.training.units is not None and self.training.units.timed

    @property
    def groups(self) -> Ints | None:
        """Each scored row's group, if rows come in groups and so are not independent."""
        units = self.training.units
        return None if units is None or units.timed else units.codes[self.rows]

    @cached_property
    def parts(self) -> list[Ints]:
        """Places among the scored rows, whose scores vary by chance: each fold's or, of a single
        split, some equal parts that keep groups and times whole.
        """
        if len(self) > 1:
            return list(self.places)
        units = self.training.units
        if units is None:
            part_of = _deal(self.labels, _PARTS, self._seed)
        else:
            codes = np.unique(units.codes[self.rows], return_inverse=True)[1]
            dealt = _deal_groups(codes, self.labels, _PARTS, self._seed)
            part_of = _in_order(codes, _PARTS) if units.timed else dealt
        return [np.flatnonzero(part_of == at) for at in range(int(part_of.max()) + 1)]

    def train(self, at: int) -> Ints:
        blocks = [self._blocks[block] for run in self._plan[at].train for block in run]
        return np.sort(np.concatenate(blocks))

    def test_rows(self, at: int) -> Encoded:
        return self._encoded[self._plan[at].test]

    def resplit(self, rows: Ints, folds: int | None = None) -> "Folds":
        """Some of the rows split afresh in the same way: a sample, or one fold's training rows."""
        return split(self.training.take(rows), folds or len(self), self._seed)

    def split_once(self, rows: Ints) -> "Folds":
        """Two thirds of these rows to train on and a third to test on: by time, the latest."""
        thirds = self.resplit(rows, 2 if self.timed else 3)
        return hold_out(thirds.training, thirds.train(len(thirds) - 1))

    def within(self, rows: Ints, sample: Training) -> "Folds | None":
        """The same folds on a `sample` that has these rows. None if no fold has both parts."""
        block_of = self._block_of[rows]
        filled = np.bincount(block_of, minlength=len(self._blocks)) > 0
        kept = [
            at
            for at, fold in enumerate(self._plan)
            if filled[fold.test] and any(filled[run.start : run.stop].any() for run in fold.train)
        ]
        if not kept:
            return None
        renumbered = np.append(0, np.cumsum(filled))

        def moved(fold: Fold) -> Fold:
            runs = (range(renumbered[run.start], renumbered[run.stop]) for run in fold.train)
            return Fold(tuple(runs), renumbered[fold.test])

        plan = [moved(self._plan[at]) for at in kept]
        folds = Folds(sample, renumbered[block_of], plan, self._seed)
        if self.search is None:
            return folds
        by_fold = tuple(self.search.by_fold[at] for at in kept)
        return folds.following(self.search.but(rows="", by_fold=by_fold))

    def shortened(self, blocks: int) -> "Folds":
        """The same tests, each after training on only so many of its blocks."""

        def first(fold: Fold) -> tuple[range, ...]:
            trained_on = [block for run in fold.train for block in run]
            trained_on.sort(key=lambda block: (block - fold.test) % len(self._blocks))
            return tuple(range(block, block + 1) for block in trained_on[:blocks])

        plan = [Fold(first(fold), fold.test) for fold in self._plan]
        return Folds(self.training, self._block_of, plan).following(self.search)

    def tally(self, cells: Ints | int, size: int) -> Floats:
        """(folds, size, K): each fold's training rows by class, given every row's cell."""
        classes = len(self.training.classes)
        by_class = np.multiply(cells, classes, dtype=np.intp) + self.training.labels
        return self.sizes(by_class, size * classes).reshape(len(self), size, classes)

    def sizes(self, cells: Ints, size: int) -> Floats:
        """(folds, size): each fold's training rows, given every row's cell."""
        flat = np.multiply(self._block_of, size, dtype=np.intp) + cells
        by_block = np.bincount(flat, minlength=len(self._blocks) * size).reshape(-1, size)
        before = np.concatenate([np.zeros((1, size)), by_block.cumsum(axis=0)])
        return np.array(
            [sum(before[run.stop] - before[run.start] for run in fold.train) for fold in self._plan]
        )

    @cached_property
    def class_counts(self) -> Floats:
        """(folds, K), of the training rows."""
        return self.tally(0, 1)[:, 0]

    def majority(self, costs: Costs | None = None, worth: Floats | None = None) -> Ints:
        """(n,): the commonest class, or the cheapest to decide. A row of a class counts `worth`.

        It is that of the scored rows: refitted in each fold, it would always miss on a small
        balanced table. Only with folds by time is it each fold's own, since shares may drift.
        """
        worth = np.ones(len(self.training.classes)) if worth is None else worth
        if self.timed:
            return np.asarray(_best(self.class_counts * worth, costs)[self.fold_of])
        counts = np.bincount(self.labels, minlength=len(worth))
        return np.full(len(self.rows), _best(counts * worth, costs))

    def look_up(self, cells: Ints, size: int, costs: Costs | None = None) -> Ints:
        """(n,): the same, within the row's own cell. Ties and empty cells go by the majority,
        and then by the order that their names give.
        """
        earlier = -np.argsort(Classes.of(self.training.classes).order) / len(self.training.classes)
        standing = (self.class_counts + earlier) / (len(self.training) + 1)
        counts = self.tally(cells, size) + standing[:, None]
        return np.asarray(_best(counts, costs)[self.fold_of, cells[self.rows]])

    def model(self, at: int, settings: Settings, only: Sequence[Term] | None = None) -> Model:
        """What fitting on a fold's training rows gives: all its terms, or `only` these."""
        return self._model(at, self.settings_of(at, settings), only)

    def _model(self, at: int, settings: Settings, only: Sequence[Term] | None) -> Model:
        terms, rows = settings.terms if only is None else only, self.training
        counted = {term: self._statistics(term)[at] for term in terms}
        statistics = Statistics(
            rows.classes, self.class_counts[at], settings.kinds, rows.schema, counted, rows.target,
            orders=rows.orders,
        )  # fmt: skip
        return Model.of(statistics, settings, terms)

    def each(
        self,
        work: Callable[[int, Model], Result],
        settings: Settings,
        only: Any = None,
        effort: int = 1,
    ) -> list[Result]:
        """`work` on every fold and its model. With more `effort` a row, threads start sooner."""
        rows = max(map(len, self._blocks))  # Threads gain only where each step is long.
        folds = range(len(self))
        by_fold = self.settings_by_fold(settings, folds)
        in_use = (term for one in (by_fold if self.search else by_fold[:1]) for term in one.terms)
        each(self._statistics, dict.fromkeys(in_use) if only is None else only, rows)
        return each(lambda at: work(at, self._model(at, by_fold[at], only)), folds, rows * effort)

    def log_likelihood(self, settings: Settings, only: Sequence[Term] | None = None) -> Floats:
        """(K, n): each row by the model that never saw it."""
        total = np.empty((len(self.training.classes), len(self.rows)))

        def score(at: int, model: Model) -> None:
            total[:, self.places[at]] = model.log_likelihood(self.test_rows(at))

        self.each(score, settings, only)
        return total

    def log_prior(self, settings: Settings) -> Floats:
        """(K, n)"""
        by_fold = self.settings_by_fold(settings, range(len(self)))
        return np.array([*map(log_prior, self.class_counts, by_fold)]).T.take(self.fold_of, axis=1)

    def verdict(self, settings: Settings) -> Verdict:
        """Each row by the model that never saw it."""
        whole = Verdict.empty(len(self.training.classes), len(self.rows))

        def score(at: int, model: Model) -> None:
            logs = model.log_likelihood(self.test_rows(at))
            whole.put(self.places[at], conclude(model.log_prior, logs, settings))

        self.each(score, settings)
        return whole

    def joined(self, verdicts: Sequence[Verdict]) -> Verdict:
        """One verdict in the order of the rows, from one for each fold."""
        whole = Verdict.empty(len(self.training.classes), len(self.rows))
        for places, verdict in zip(self.places, verdicts, strict=True):
            whole.put(places, verdict)
        return whole

    def _statistics(self, term: Term) -> list[Statistic]:
        if term.counted not in self._counted:
            self._counted[term.counted] = list(self._merged(term))
        return self._counted[term.counted]

    def _merged(self, term: Term) -> Iterator[Statistic]:
        """Runs from either end are merged once. Subtracting could make a variance negative."""
        training, last = self.training, len(self._blocks)

        @cache
        def count(block: int) -> Statistic:
            labels = training.labels[self._blocks[block]]
            return term.count(self._encoded[block], labels, len(training.classes))

        runs = [run for fold in self._plan for run in fold.train if run]
        stop = max((run.stop for run in runs if not run.start), default=0)
        start = min((run.start for run in runs if run.start and run.stop == last), default=last)
        heads = list(accumulate(map(count, range(stop)), _merge))
        tails = list(accumulate(map(count, reversed(range(start, last))), _merge))

        def merged(run: range) -> Statistic:
            if run.start and run.stop < last:
                return reduce(_merge, map(count, run))
            return (tails if run.start else heads)[len(run) - 1]

        return (reduce(_merge, map(merged, filter(None, fold.train))) for fold in self._plan)


def _best(counts: Floats, costs: Costs | None) -> Ints:
    return np.asarray(counts.argmax(axis=-1) if costs is None else (counts @ costs).argmin(axis=-1))


def _merge(one: Statistic, other: Statistic) -> Statistic:
    return one.merge(other)
