"""A grid and its cells in words: each ratio, how sure that is, and what it gains."""

from markupsafe import Markup

from nbviz.analysis.heldout.metrics import rate, rate_interval
from nbviz.analysis.regions.axes import both
from nbviz.analysis.regions.cell_models import Ladder
from nbviz.analysis.regions.heat import Cell, Heat
from nbviz.analysis.regions.ratios import cell_name
from nbviz.markup.fragments import chip
from nbviz.wording import counted, listed, number, percent


def headline(heat: Heat, ladder: Ladder | None) -> tuple[str, str]:
    """Three held-out accuracies, and what they rest on."""
    grid = heat.grid
    differing = f"{int(heat.clear.sum()) or 'none'} of the {grid.sizes.size} cells"
    cells = f"Overall, {heat.overall_ratio}. That is clearly different in {differing}."
    if heat.ratios.varying and not heat.ratios.whole:
        cells = f"The {heat.overall_ratio} is clearly unusual in {differing}."
    if ladder is None:
        return "Too few rows are in this grid to hold any out", cells
    binned = ", cut into ranges" if any(feature.numeric for feature in grid.pair) else ""
    rows = counted(len(ladder.rows), "held-out row")
    detail = f"{cells} The scores are on {rows}, from just {both(grid.pair)}{binned}."
    if ladder.other_pairs:
        others = counted(ladder.other_pairs, "fold")
        detail = (
            f"{cells} The scores are on {rows}. Each fold picked its own most telling pair, "
            f"and {others} picked another than this one."
        )
    if ladder.costs:
        fixed, lookup, bayes = map(number, ladder.costs)
        return (
            f"A row of this table costs {fixed} with no model, {lookup} going by its cell, "
            f"and {bayes} with naive Bayes",
            detail,
        )
    majority, lookup, bayes = map(rate, (ladder.majority, ladder.lookup, ladder.bayes))
    return (
        f"Guessing gets {majority} right, going by the cell {lookup}, and naive Bayes {bayes}",
        detail,
    )


def how_to_read(heat: Heat) -> str:
    if (focus := heat.ratios.focus) is None:
        shading = "A cell has the colour of the class that is more common there than overall"
        if heat.ratios.varying:
            shading = f"The bar in a cell shows every class's share. {shading}"
    else:
        name = listed([heat.grid.names[focus]])
        shading = f"A cell is coloured if it has more {name} than overall, grey if it has less"
    return (
        f"{shading}. The deeper the colour, the greater the difference. A cell is outlined if the "
        "difference is too large to be luck (an exact test, at 5% for the whole grid). It helps "
        "accuracy only if another class is in the majority there."
    )


def cell_lines(heat: Heat, cell: Cell) -> list[str]:
    grid, at = heat.grid, int(heat.about[cell])
    if not (rows := int(grid.sizes[cell])):
        return [f"No row is here, so the overall {heat.overall_ratio} is all we have."]
    low, high = rate_interval(int(grid.counts[cell][at]), rows)
    p_value = float(heat.tested.p_values[cell])
    odds = f"p = {number(p_value, 2)}" if p_value > 1e-300 else f"p < {number(1e-300)}"
    luck = "is too far off to be luck" if heat.clear[cell] else "could be luck"
    gain = "The best guess is the same here as overall."
    if grid.gains[cell]:
        gain = f"Here the best guess changes to {listed([grid.names[grid.majority[cell]]])}."
    return [
        f"{heat.ratio(cell)}. {listed([grid.names[at]])} is {percent(heat.share(cell))} here (95% "
        f"interval {percent(low)} to {percent(high)}) and {percent(heat.overall[at])} overall.",
        f"That {luck} ({odds} for the whole grid). {gain}",
    ]


def cell_summary(heat: Heat, cell: Cell) -> Markup:
    grid, big = heat.grid, Markup("Empty")
    if grid.sizes[cell]:
        name = chip(grid.names, int(heat.about[cell]))
        big = Markup("{} {}").format(percent(heat.share(cell)), name)
    template = '<div class="nb-cell"><p>{}</p><b>{}</b>{}</div>'
    paragraphs = Markup().join(Markup("<p>{}</p>").format(line) for line in cell_lines(heat, cell))
    return Markup(template).format(cell_name(grid, *cell), big, paragraphs)
