"""The grid cell by cell, as the data that present_grid.js shows."""

from typing import Any

import numpy as np

from nbviz.analysis.regions.axes import Axis, both
from nbviz.analysis.regions.cell_models import CellBayes, Ladder
from nbviz.analysis.regions.heat import Cell, Heat
from nbviz.analysis.regions.ratios import cell_name
from nbviz.analysis.regions.tour import side_fractions, tour
from nbviz.markup.cell import cell_lines, headline, how_to_read
from nbviz.model.worksheet import prior_arithmetic
from nbviz.plots.colours import class_colour
from nbviz.plots.regions.shades import colour_of, fill_of
from nbviz.table.ranges import edge_names
from nbviz.wording import apart, chances, counted, exact, percent, shortened


def grid_slides(heat: Heat, bayes: CellBayes, ladder: Ladder | None) -> dict[str, Any]:
    """The overall ratio, each cell, and what the whole grid gains."""
    grid = heat.grid
    answer, detail = headline(heat, ladder)
    opening = {
        "title": f"Before looking: the overall {heat.overall_ratio}",
        "sentence": f"{both(grid.pair)} cut {counted(len(grid.placed), 'row')} into "
        f"{grid.sizes.size} cells. A cell tells us something only if its own mix is different.",
        "aside": " ".join(["Step on, or click any cell.", *map(str, grid.notes), grid.cutting]),
    }
    closing = {
        "title": answer,
        "sentence": detail,
        "aside": how_to_read(heat),
    }
    across, up = side_fractions(bayes)
    names = apart(grid.names, 22)
    plain = "Naive" if bayes.settings.textbook else "Unweighted naive"
    return {
        "across": _axis(grid.across) | {"fractions": across},
        "up": _axis(grid.up) | {"fractions": up},
        "prior": prior_arithmetic(bayes.model, symbolic=True),
        "classes": [
            {"name": name, "colour": class_colour(grid.names, at)} for at, name in enumerate(names)
        ],
        "heading": heat.ratios.heading(),
        "caption": f"{plain} Bayes on these two features alone: prior × column × row, at "
        f"λ = {exact(bayes.model.settings.smoothing)}",
        "slides": [opening, *(_cell(heat, bayes, cell) for cell in tour(heat)), closing],
    }


def _axis(axis: Axis) -> dict[str, Any]:
    """Numbers are labelled at their edges, so they have one more label than cells."""
    labels = apart(axis.labels, 16) if axis.edges is None else edge_names(axis.edges, axis.duration)
    return {"name": shortened(axis.feature.name, 40), "labels": labels, "cells": len(axis)}


def _cell(heat: Heat, bayes: CellBayes, cell: Cell) -> dict[str, Any]:
    grid = heat.grid
    at = int(heat.about[cell])
    shares = bayes.shares[cell]
    with np.errstate(divide="ignore"):
        texts = chances(np.log(shares))
    rival = next(k for k in grid.names.largest_first(shares) if k != at)
    slide = {
        "title": cell_name(grid, *cell),
        "sentence": " ".join(cell_lines(heat, cell)),
        "cell": cell,
        "posterior": [(k, texts[k]) for k in sorted((at, rival), key=heat.ratios.order.index)],
    }
    if not grid.sizes[cell]:
        return slide | {"tile": {"text": "", "detail": "empty"}}
    tile = {
        "text": heat.ratios.written(grid.counts[cell], at, short=True),
        "detail": f"{percent(heat.share(cell))} {apart(grid.names, 10)[at]}",
        "fill": fill_of(heat, cell),
        "outline": colour_of(heat, cell) if heat.clear[cell] else "",
    }
    return slide | {"tile": tile}
