"""A grid and its cells in words: each ratio, how sure that is, and what it gains."""

from markupsafe import Markup

from nbviz.analysis.heldout.metrics import rate, rate_interval
from nbviz.analysis.regions.axes import both
from nbviz.analysis.regions.cell_models import Ladder
from nbviz.analysis.regions.heat import Cell, Heat
from nbviz.analysis.regions.ratios import cell_name
from nbviz.markup.fragments import chip
from nbviz.wording import counted, listed, number, percent

OPTIMISTIC = "This pair was picked as the most telling, so its scores are optimistic."


def headline(heat: Heat, ladder: Ladder | None) -> tuple[str, str]:
    """Three held-out accuracies, and what they rest on."""
    grid = heat.grid
    cells = (
        f"The overall {heat.overall_ratio} clearly changes in "
        f"{int(heat.clear.sum()) or 'none'} of the {grid.sizes.size} cells."
    )
    if ladder is None:
        return "Too few rows are in this grid to hold any out", cells
    binned = ", in bins" * any(feature.numeric for feature in grid.pair)
    source = f"on {counted(len(ladder.rows), 'row')}: all three use only {both(grid.pair)}{binned}"
    if ladder.costs:
        fixed, lookup, bayes = map(number, ladder.costs)
        return (
            f"The cheapest fixed decision costs {fixed} → looking up the cell {lookup} → "
            f"naive Bayes {bayes}",
            f"{cells} Held-out cost per row {source}.",
        )
    majority, lookup, bayes = map(rate, (ladder.majority, ladder.lookup, ladder.bayes))
    return (
        f"Guessing the majority {majority} → looking up the cell {lookup} → naive Bayes {bayes}",
        f"{cells} Held-out accuracy {source}.",
    )


def how_to_read(heat: Heat) -> str:
    if (focus := heat.ratios.focus) is None:
        shading = "A cell takes the colour of the class that it has more of than the grid overall"
        if not heat.ratios.whole:
            shading += ", sets that class against the rest"
    else:
        name = listed([heat.grid.names[focus]])
        shading = f"A cell is coloured if it has more {name} than overall, grey if it has less"
    return (
        f"{shading}, and is deeper the greater the difference. Outlined cells are beyond chance, "
        "by an exact test at 5% over the whole grid. Accuracy is gained only where the majority "
        "changes."
    )


def cell_lines(heat: Heat, cell: Cell) -> list[str]:
    grid, at = heat.grid, int(heat.about[cell])
    if not (rows := int(grid.sizes[cell])):
        return [f"No row is here, so the overall {heat.overall_ratio} is all we have."]
    low, high = rate_interval(int(grid.counts[cell][at]), rows)
    p = float(heat.tested.p_values[cell])
    odds = f"p = {number(p, 2)}" if p > 1e-300 else f"p < {number(1e-300)}"
    gain = (
        f"Guessing {listed([grid.names[grid.majority[cell]]])} here beats the overall guess."
        if grid.gains[cell]
        else "The overall guess does as well here."
    )
    return [
        f"{heat.ratio(cell)}. {listed([grid.names[at]])} is {percent(heat.share(cell))} here (95% "
        f"interval {percent(low)} to {percent(high)}) and {percent(heat.overall[at])} overall.",
        f"{'Beyond' if heat.clear[cell] else 'Could be'} chance ({odds} over the whole grid). "
        + gain,
    ]


def cell_summary(heat: Heat, cell: Cell) -> Markup:
    grid, big = heat.grid, Markup("Empty")
    if grid.sizes[cell]:
        name = chip(grid.names, int(heat.about[cell]))
        big = Markup("{} {}").format(percent(heat.share(cell)), name)
    template = '<div class="nb-cell"><p>{}</p><b>{}</b>{}</div>'
    said = Markup().join(Markup("<p>{}</p>").format(line) for line in cell_lines(heat, cell))
    return Markup(template).format(cell_name(grid, *cell), big, said)
