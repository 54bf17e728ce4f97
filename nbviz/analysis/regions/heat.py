"""A grid as a heatmap: how far each cell's share of a class lies from the overall share.

Shapes: A cells across, U up and K classes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbviz.analysis.regions.grid import Grid
from nbviz.analysis.regions.ratios import Ratios
from nbviz.arrays import Floats, Ints, Mask

Cell = tuple[int, int]  # Across, and up.


@dataclass(frozen=True)
class Heat:
    grid: Grid
    ratios: Ratios
    interest: int | None = None  # Of two classes, the one that the key reads.

    @classmethod
    def of(
        cls, grid: Grid, first: Sequence[object] | None = None, interest: int | None = None
    ) -> "Heat":
        return cls(grid, Ratios.of(grid, first), interest)

    @cached_property
    def overall(self) -> Floats:
        """(K,): each class's share of the grid's rows."""
        return np.asarray(self.grid.totals / self.grid.totals.sum())

    @cached_property
    def _gaps(self) -> Floats:
        return np.nan_to_num(self.grid.shares - self.overall)

    @cached_property
    def about(self) -> Ints:
        """(A, U): the class that a cell names: the focus, or the one furthest above overall."""
        if self.ratios.focus is not None:
            return np.full(self.grid.shape, self.ratios.focus)
        order = np.array([at for at in self.ratios.order if self.grid.totals[at]])
        return np.asarray(order[self._gaps[:, :, order].argmax(axis=2)])

    @cached_property
    def gaps(self) -> Floats:
        """(A, U): that class's share less its overall one. Only a focus can lie below."""
        return np.take_along_axis(self._gaps, self.about[:, :, None], axis=2)[:, :, 0]

    @cached_property
    def tested(self) -> Grid:
        """The grid whose test says which cells are beyond chance."""
        focus = self.ratios.focus
        return self.grid if focus is None else self.grid.against_the_rest(focus)

    @property
    def clear(self) -> Mask:
        return self.tested.clear

    @cached_property
    def reach(self) -> float:
        """The gap that gets the deepest shade: the widest beyond chance.

        Where none is, it is the widest that there could be, so that noise stays pale.
        """
        if self.clear.any():
            return float(np.abs(self.gaps[self.clear]).max())
        return float(max(self.overall.max(), 1 - self.overall.min()))

    @cached_property
    def depths(self) -> Floats:
        """(A, U): the gaps, from −1 to 1."""
        return np.asarray(np.clip(self.gaps / self.reach, -1, 1))

    @property
    def sought(self) -> int:
        """The class whose share a key reads: of two, that of interest, or else the rarer."""
        order = self.ratios.order
        if len(order) > 2:
            return order[0]
        return min(order, key=self.overall.__getitem__) if self.interest is None else self.interest

    def share(self, cell: Cell) -> float:
        return float(self.grid.shares[cell][self.about[cell]])

    def ratio(self, cell: Cell) -> str:
        return self.ratios.named(self.grid.counts[cell], self.about[cell])

    @property
    def overall_ratio(self) -> str:
        """To follow "the overall"."""
        if self.ratios.whole or not self.ratios.varying:
            return self.ratios.named(self.grid.totals, self.ratios.focus or 0)
        return f"mix of the {np.count_nonzero(self.grid.totals):,} classes"
