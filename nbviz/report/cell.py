"""One cell of a grid in words: its ratio, how sure that is, and what it gains."""

import numpy as np
from markupsafe import Markup

from nbviz.analysis.heldout.metrics import rate, rate_interval
from nbviz.analysis.regions.axes import both
from nbviz.analysis.regions.cell_models import Ladder
from nbviz.analysis.regions.grid import Grid
from nbviz.analysis.regions.ratios import Ratios, cell_name
from nbviz.report.fragments import chip
from nbviz.wording import counted, number, percent


def headline(grid: Grid, ladder: Ladder | None, ratios: Ratios) -> tuple[str, str]:
    """Three held-out accuracies, and a sentence on the cells."""
    clear = int(grid.clear.sum())
    cells = (
        f"The overall {ratios.named(grid.totals)} clearly changes in "
        f"{clear or 'none'} of the {grid.sizes.size} cells."
    )
    if ladder is None:
        return "Too few rows are in this grid to hold any out", cells
    majority, lookup, bayes = map(rate, (ladder.majority, ladder.lookup, ladder.bayes))
    pair, rows = both(grid.pair), len(ladder.rows)
    if ladder.costs:
        fixed, lookup, bayes = map(number, ladder.costs)
        return (
            f"The cheapest fixed decision costs {fixed} → looking up the cell {lookup} → "
            f"naive Bayes {bayes}",
            f"Held-out cost per row from this grid of {pair} ({counted(rows, 'row')}). {cells}",
        )
    return (
        f"Guessing the majority {majority} → looking up the cell {lookup} → naive Bayes {bayes}",
        f"Held-out accuracy from this grid of {pair} ({counted(rows, 'row')}). {cells}",
    )


def cell_summary(grid: Grid, across: int, up: int, ratios: Ratios) -> Markup:
    counts, rows = grid.counts[across, up], int(grid.sizes[across, up])
    top = int(grid.majority[across, up])
    if rows:
        low, high = rate_interval(int(counts[top]), rows)
        share = Markup("{} {}").format(percent(counts[top] / rows), chip(grid.names, top))
        tied = np.count_nonzero(counts == counts[top]) > 1
        big = Markup("{}: a tie").format(percent(counts[top] / rows)) if tied else share
        lines = [
            f"{ratios.named(counts)}. The 95% interval for the share is {percent(low)} to "
            f"{percent(high)}.",
            _verdict(grid, across, up),
        ]
    else:
        big = Markup("Empty")
        lines = [f"No row is here, so the overall {ratios.named(grid.totals)} is all we have."]
    template = '<div class="nb-cell"><p>{}</p><b>{}</b>{}</div>'
    said = Markup().join(Markup("<p>{}</p>").format(line) for line in lines)
    return Markup(template).format(cell_name(grid, across, up), big, said)


def _verdict(grid: Grid, across: int, up: int) -> str:
    p = float(grid.p_values[across, up])
    odds = f"p = {number(p, 2)}" if p > 1e-300 else f"p < {number(1e-300)}"
    change = "The ratio has clearly changed" if grid.clear[across, up] else "No clear change"
    gain = (
        "★ Its majority beats the overall guess, which gains accuracy."
        if grid.gains[across, up]
        else "The overall guess does as well here, so no accuracy is gained."
    )
    return f"{change} ({odds} over the whole grid). {gain}"
