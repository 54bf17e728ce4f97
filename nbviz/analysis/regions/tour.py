"""A grid cell by cell: the order in which to meet the cells, and the fractions behind each."""

import numpy as np

from nbviz.analysis.explain.working import fractions
from nbviz.analysis.regions.cell_models import CellBayes
from nbviz.analysis.regions.heat import Cell, Heat

_MOST_CLASSES = 3  # That each get their clearest cell shown first.


def tour(heat: Heat) -> list[Cell]:
    """First one cell of each sort, and then the others as a page is read.

    The sorts: each class's clearest, the least changed, one that only seems changed, and empty.
    """
    grid, gaps = heat.grid, np.abs(heat.gaps)
    top_down = reversed(range(len(grid.up)))
    cells = [(across, up) for up in top_down for across in range(len(grid.across))]
    clearest: dict[tuple[int, bool], Cell] = {}
    for cell in sorted(cells, key=lambda cell: heat.tested.p_values[cell]):
        if heat.clear[cell]:
            clearest.setdefault((heat.about[cell], heat.gaps[cell] > 0), cell)
    unsure = [cell for cell in cells if grid.sizes[cell] and not heat.clear[cell]]
    unsure.sort(key=lambda cell: (gaps[cell], -grid.sizes[cell]))
    empty = [cell for cell in cells if not grid.sizes[cell]]
    first = [*list(clearest.values())[:_MOST_CLASSES], *unsure[:1], *unsure[-1:], *empty[:1]]
    return list(dict.fromkeys([*first, *cells]))


def side_fractions(bayes: CellBayes) -> tuple[list[tuple[str, ...]], list[tuple[str, ...]]]:
    """For each column and for each row, every class's likelihood, with the letter λ.

    A column or a row without rows is no evidence, and has none.
    """
    across, up = bayes.grid.shape
    diagonal = [
        bayes.explain(min(at, across - 1), min(at, up - 1)) for at in range(max(across, up))
    ]
    return (
        [fractions(why, why.factors[0]) for why in diagonal[:across]],
        [fractions(why, why.factors[1]) for why in diagonal[:up]],
    )
