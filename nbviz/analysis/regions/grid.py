"""Two features cut the space into cells. A classifier gains only where a cell's ratio differs.

Shapes: A cells across, U up, K classes and n labelled rows.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.regions.axes import (
    AUTO,
    DEFAULT_CELLS,
    MISSING,
    WIDTH,
    Axis,
    Cut,
    Feature,
    cut_axis,
)
from nbviz.arrays import Floats, Ints, Labels, Mask
from nbviz.errors import InputError, Note, warn
from nbviz.likelihoods import KINDS
from nbviz.model.kinds import guessed_codes
from nbviz.model.terms import Term
from nbviz.model.training import Training, require_classes
from nbviz.table.classes import Classes
from nbviz.table.kinds import guess_kind
from nbviz.table.names import Vocabulary, spell
from nbviz.wording import counted, in_english, listed, suggestion

LEVEL = 0.05  # The chance that any cell at all looks clear, if the features say nothing.


@dataclass(frozen=True, repr=False)
class Grid:
    """`counts` and `shares` are indexed [across, up, class]. An empty cell's shares are NaN."""

    across: Axis
    up: Axis
    training: Training
    english: Mapping[str, str] = field(default_factory=dict)  # Shown beside names that it holds.

    @property
    def classes(self) -> Labels:
        return self.training.classes

    @cached_property
    def names(self) -> Classes:
        """The classes as they are shown."""
        return self.training.names.renamed(self._called)

    def _called(self, name: str) -> str:
        return in_english(name, self.english)

    def with_english(self, english: Mapping[str, str]) -> "Grid":
        """The same cells, with English beside the names of features, categories and classes."""
        grid = replace(self, english=english)

        def translated(axis: Axis) -> Axis:
            feature = replace(axis.feature, english=english.get(axis.feature.column, ""))
            return replace(axis, feature=feature, labels=tuple(map(grid._called, axis.labels)))

        return replace(grid, across=translated(self.across), up=translated(self.up))

    @property
    def pair(self) -> tuple[Feature, Feature]:
        return self.across.feature, self.up.feature

    @property
    def term(self) -> Term | None:
        """The pair that this grid is, if a model can have it: words and single cells cannot."""
        if any(feature.word for feature in self.pair) or min(self.shape) < 2:
            return None
        edges = [None if side is None else tuple(side[1:-1].tolist()) for side in self.edges]
        return Term.of_pair([feature.column for feature in self.pair], edges)

    @property
    def edges(self) -> tuple[Floats | None, Floats | None]:
        """Across and up. Categories have None."""
        return self.across.edges, self.up.edges

    @property
    def labels(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The cells' names, across and up."""
        return self.across.labels, self.up.labels

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.across), len(self.up)

    @cached_property
    def placed(self) -> Ints:
        """The positions of the rows that are in a cell."""
        return np.flatnonzero((self.across.codes >= 0) & (self.up.codes >= 0))

    @cached_property
    def cell_of(self) -> Ints:
        """For each placed row, its cell as across × U + up."""
        across, up = self.across.codes[self.placed], self.up.codes[self.placed]
        return np.asarray(across.astype(np.intp) * len(self.up) + up)

    @cached_property
    def counts(self) -> Ints:
        shape = (*self.shape, len(self.classes))
        flat = self.cell_of * shape[2] + self.training.labels[self.placed]
        return np.bincount(flat, minlength=np.prod(shape)).reshape(shape)

    @cached_property
    def sizes(self) -> Ints:
        """(A, U): rows in each cell."""
        return np.asarray(self.counts.sum(axis=2))

    @cached_property
    def totals(self) -> Ints:
        """(K,): each class's rows in the whole grid."""
        return np.asarray(self.counts.sum(axis=(0, 1)))

    @cached_property
    def shares(self) -> Floats:
        return np.asarray(self.counts / np.where(self.sizes, self.sizes, np.nan)[:, :, None])

    @cached_property
    def missing(self) -> int:
        """Rows that lack one of the two values."""
        return int(np.count_nonzero((self.across.codes == MISSING) | (self.up.codes == MISSING)))

    @property
    def outside(self) -> int:
        """Rows beyond the outer edges, which only given edges can leave."""
        return len(self.training) - len(self.placed) - self.missing

    @property
    def notes(self) -> tuple[Note, ...]:
        apart = {"with a missing value": self.missing, "beyond the edges": self.outside}
        return tuple(
            Note(None, f"{counted(rows, 'row')} {why} counted apart, in no cell.")
            for why, rows in apart.items()
            if rows
        )

    @property
    def cutting(self) -> str:
        """Why an axis has uneven cells, if nobody asked for them."""
        axes = (self.across, self.up)
        sentences = []
        if stepped := [axis.feature.name for axis in axes if axis.in_steps]:
            sentences.append(f"The cells of {listed(stepped)} are the model's own steps.")
        if skewed := [axis.feature.name for axis in axes if axis.skewed]:
            verb = "is skewed, so its" if len(skewed) == 1 else "are skewed, so their"
            sentences.append(f"{listed(skewed)} {verb} cells are cut at equal frequency.")
        return " ".join(sentences)

    @cached_property
    def p_values(self) -> Floats:
        """(A, U): Fisher's exact test of each cell against the rest, corrected for the grid."""
        from scipy.stats import hypergeom  # It is slow to load, and a score does not need it.

        rows, sizes = len(self.placed), self.sizes[:, :, None]
        # Count from whichever side makes the nearer tail the upper one.
        above = self.counts * rows >= sizes * self.totals
        hits = np.where(above, self.counts, sizes - self.counts)
        pool = np.where(above, self.totals, rows - self.totals)
        # A tail is slow to sum and is never below its first term, so most need not be summed.
        first = np.exp(hypergeom.logpmf(hits, rows, pool, sizes))
        tails = np.ones(hits.shape)
        wanted = np.arange(len(self.totals)) == first.argmin(axis=2, keepdims=True)
        for _ in range(2):
            drawn = np.broadcast_to(sizes, hits.shape)[wanted]
            tails[wanted] = hypergeom.sf(hits[wanted] - 1, rows, pool[wanted], drawn)
            wanted = ~wanted & (first < tails.min(axis=2, keepdims=True))
        return over_the_grid(tails, self)

    @cached_property
    def clear(self) -> Mask:
        """(A, U): the cells whose ratio clearly differs from the overall one."""
        return np.asarray(self.p_values <= LEVEL)

    @cached_property
    def majority(self) -> Ints:
        """(A, U): each cell's commonest class. Ties and empty cells go by the overall counts."""
        return np.asarray((self.counts + self.totals / (len(self.placed) + 1)).argmax(axis=2))

    @cached_property
    def gains(self) -> Mask:
        """(A, U): where the cell's majority beats the overall one, or a toss among tied ones."""
        guessed = self.counts[:, :, self.totals == self.totals.max()].mean(axis=2)
        return np.asarray(self.counts.max(axis=2) > guessed)

    def against_the_rest(self, at: int) -> "Grid":
        """The same cells with two classes: this one, and all the others."""
        others = (self.training.labels != at).astype(np.int8)
        return replace(self, training=Training(self.training.features, others, np.arange(2)))

    def rows_in(self, across: int, up: int) -> Ints:
        return self.placed.compress(self.cell_of == across * len(self.up) + up)

    def frame(self, **more: Any) -> pd.DataFrame:
        """A row for each cell. `more` adds columns from arrays of shape (A, U) or (A, U, K)."""
        names = [feature.name for feature in self.pair]
        columns = {}
        for title, values in ({"rows": self.counts, "p_value": self.p_values} | more).items():
            if values.ndim == 2:
                columns[title] = values.ravel()
            else:
                for at, name in enumerate(self.names):
                    columns[f"{title}({name})"] = values[:, :, at].ravel()
        cells = pd.MultiIndex.from_product(self.labels, names=names)
        return pd.DataFrame(columns, cells).reset_index(allow_duplicates=True)

    def __repr__(self) -> str:
        across, up = self.across.feature.name, self.up.feature.name
        return f"Grid({across!r} × {up!r}, {self.shape[0]} × {self.shape[1]} cells)"


def over_the_grid(tails: Floats, grid: Grid) -> Floats:
    """(A, U) p-values from the nearer tail of each cell and class (A, U, K).

    Tails are doubled, Bonferroni's correction covers the classes, and Holm's the cells with rows.
    """
    classes, filled = np.count_nonzero(grid.totals), grid.sizes > 0
    p_values = 2 * tails[filled][:, grid.totals > 0].min(axis=1) * (classes if classes > 2 else 1)
    order = np.argsort(p_values)
    p_values[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    corrected = np.ones(grid.shape)
    corrected[filled] = np.minimum(p_values, 1)
    return corrected


def region_grid(
    X: Any, y: Any, across: Any, up: Any, bins: Any = DEFAULT_CELLS, *, spacing: str = WIDTH
) -> Grid:
    """Count each class in the cells that two features make.

    `across` and `up` name columns; `(column, word)` is the presence of a word in a text.
    `bins` is the number of cells a side, or a pair of such numbers or of lists of edges.
    Cells have equal widths on round edges, or equal frequency with `spacing="frequency"`;
    `spacing="auto"` gives equal frequency to skewed numbers alone.
    Words and a few repeated whole numbers are categories, the rarest folded into "other".
    Categories on a scale, such as incomes, are in order, and neighbours share a cell.
    """
    training = Training.of(X, y)
    require_classes(training.classes, training.target)
    cuts = (bins, bins) if isinstance(bins, Integral) else bins
    if not isinstance(cuts, tuple | list | np.ndarray) or len(cuts) != 2:
        raise InputError("bins must be a whole number, or a pair: (across edges, up edges).")
    first, second = _named(training, across, cuts[0]), _named(training, up, cuts[1])
    grid = grid_of(training, first, second, (cuts[0], cuts[1]), spacing)
    warn([*training.notes, *grid.notes])
    return grid


def _named(training: Training, choice: Any, cut: Cut) -> Feature:
    features = training.features
    wanted, word = choice if isinstance(choice, tuple) and len(choice) == 2 else (choice, None)
    at = int(features.names.match(Vocabulary([spell(wanted)]))[0])
    if at < 0 and isinstance(wanted, int) and 0 <= wanted < len(features.names):
        at = wanted
    if at < 0:
        close = suggestion(spell(wanted), features.names.names)
        raise InputError(f"There is no feature {listed([wanted])}. {close}")
    name = features.names.names[at]
    if word is not None:
        return Feature(name, word=str(word))
    codes = guessed_codes(features, [name]).get(name, ())
    kind = guess_kind(features, name, "auto", codes).kind
    if kind in KINDS and KINDS[kind].text:
        raise InputError(f"{listed([name])} is free text. Name a word in it: ({name!r}, 'word').")
    few_values = kind in KINDS and not KINDS[kind].numeric and isinstance(cut, Integral)
    return Feature(name, features[name].type == "number" and not few_values, codes=codes)


def grid_of(
    training: Training,
    across: Feature,
    up: Feature,
    cuts: tuple[Cut, Cut] = (DEFAULT_CELLS, DEFAULT_CELLS),
    spacing: str = AUTO,
) -> Grid:
    """`region_grid` without the warnings, and by default cut as the dashboard cuts it."""
    if across == up:
        raise InputError(f"{listed([up.name])} is both across and up. Pick two different features.")

    def axis(feature: Feature, cut: Cut) -> Axis:
        duration = training.features[feature.column].is_duration
        values, scale = feature.values(training), feature.scale(training)
        return cut_axis(feature, values, cut, spacing, duration, scale)

    grid = Grid(axis(across, cuts[0]), axis(up, cuts[1]), training)
    if not len(grid.placed):
        remedy = "Widen the edges." if grid.outside else "Pick features that occur together."
        raise InputError(f"No row falls in the grid of {listed([across.name, up.name])}. {remedy}")
    return grid
