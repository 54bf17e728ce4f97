import re

import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, load_example, region_grid
from nbviz.plots.colours import class_colour
from nbviz.plots.labels import told_apart
from nbviz.plots.regions.boundaries import within_classes
from nbviz.plots.regions.canvas import MAX_POINTS
from nbviz.plots.regions.grids import regions
from nbviz.plots.theme import MUTED
from tests.analysis.regions.grids import of_counts


@pytest.fixture(scope="module")
def grid():
    table = load_example("regions")
    return region_grid(table[["x", "y"]], table["colour"], "x", "y")


def written(figure):
    """Each cell's text."""
    (words,) = (trace for trace in figure.data if getattr(trace, "mode", "") == "text")
    cells = zip(map(int, words.x), map(int, words.y), strict=True)
    return dict(zip(cells, words.text, strict=True))


def fills(figure):
    """Each cell's colour and opacity, up each column in turn."""
    parts = [re.findall(r"[\d.]+", fill) for fill in figure.data[0].marker.color]
    return [("#" + bytes(map(int, own[:3])).hex().upper(), float(own[3])) for own in parts]


def test_a_cell_shows_its_ratio_in_the_named_order_and_its_share(grid):
    figure = regions(grid, order=["red", "blue"])
    texts = written(figure)
    assert "1:19" in texts[3, 3]
    assert "95% blue" in texts[3, 3]
    assert "19:1" in written(regions(grid))[3, 3]
    assert "<b>red : blue</b>" in [note.text for note in figure.layout.annotations]
    with pytest.raises(InputError, match="'blue' and 'red'"):
        regions(grid, order=["green"])


def test_a_cell_is_shaded_by_its_difference_from_the_overall_share():
    bad = np.array([48, 39, 30, 3])  # Of 100 each, so 30% overall.
    grid = of_counts(np.column_stack([bad, 100 - bad]).reshape(2, 2, 2), ["bad", "good"])
    figure = regions(grid)
    colours, opacities = zip(*fills(figure), strict=True)
    assert colours[0] == colours[1] == class_colour(grid.names, 0)
    assert colours[3] == class_colour(grid.names, 1)
    assert "48% bad" in written(figure)[0, 0]
    depths = (np.array(opacities) - opacities[2]) / (opacities[3] - opacities[2])
    assert depths == pytest.approx([18 / 27, 9 / 27, 0, 1], abs=0.005)
    key = figure.data[-1].marker
    assert dict(zip(key.colorbar.ticktext, key.colorbar.tickvals, strict=True)) == pytest.approx(
        {"3%": -0.27, "30%<br>overall": 0, "57%": 0.27}
    )
    ends = [key.colorscale[at][1].rpartition(",")[0] for at in (-1, 0)]
    assert ends == [figure.data[0].marker.color[at].rpartition(",")[0] for at in (0, 3)]


def test_the_three_kinds_of_cell_differ_in_more_than_colour(grid):
    cells, hatching = regions(grid).data[:2]
    outlined = np.array([not colour.startswith("rgba") for colour in cells.marker.line.color])
    assert (outlined.reshape(6, 6) == grid.clear).all()
    assert list(zip(map(int, hatching.x), map(int, hatching.base), strict=True)) == [(0, 5), (5, 0)]


def test_every_edge_has_its_label():
    X = np.random.default_rng(0).uniform(1e6, 3e6, (500, 2))
    grid = region_grid(X, np.arange(500) % 2, 0, 1, bins=20)
    expected = [f"{edge:,}" for edge in range(1_000_000, 3_000_001, 100_000)]
    board, panels = regions(grid).layout, within_classes(grid).layout
    for axis in (board.xaxis, board.yaxis, panels.xaxis, panels.xaxis2, panels.yaxis):
        assert [text.replace("<br>", "") for text in axis.ticktext] == expected


def test_points_are_drawn_only_on_request_and_sampled():
    X = np.random.default_rng(0).normal(size=(30_000, 2))
    grid = region_grid(X, X[:, 0] > 0, 0, 1)

    def points(figure):
        dots = (t for t in figure.data if getattr(t, "mode", "") == "markers" and not t.name)
        return sum(len(trace.x) for trace in dots)

    assert (points(regions(grid)), points(regions(grid, points=True))) == (0, MAX_POINTS)


def test_of_many_classes_a_cell_shows_each_share_or_one_against_the_rest():
    X = pd.DataFrame({"a": ["p"] * 9 + ["q"], "b": ["x"] * 9 + ["y"]})
    text = written(regions(region_grid(X, list("aaaaabcdef"), "a", "b")))[0, 0]
    assert text.startswith("9<br>")
    assert "55.6% a" in text

    grid = of_counts([[[8, 1, 1, 0], [0, 7, 1, 2]]], list("wxyz"))
    figure = regions(grid)
    assert re.findall(r"\d[\d:]{6}", str(written(figure))) == ["8:1:1:0", "0:7:1:2"]
    assert "80% 10% 10% 0%" in written(figure)[0, 0]
    (bars,) = (trace for trace in figure.data if trace.name == "shares")
    assert np.array(bars.width) / sum(bars.width[:3]) == pytest.approx(
        [0.8, 0.1, 0.1, 0.7, 0.1, 0.2]
    )
    assert list(bars.marker.color) == [class_colour(grid.names, at) for at in (0, 1, 2, 1, 2, 3)]
    assert [trace.name for trace in figure.data if trace.name in grid.names] == list("wxyz")
    named = regions(grid, order=["z"])
    assert re.findall(r"\d+:\d+", str(written(named))) == ["0:10", "2:8"]
    assert [colour for colour, _ in fills(named)] == [MUTED, class_colour(grid.names, 3)]


def test_long_names_that_begin_alike_are_told_apart():
    names = ["Department of things 11", "Department of things 12", "other"]
    assert told_apart(names, 12) == ["…11", "…12", "other"]
    spending = [f"Monthly spending on {what} in euros" for what in ("food", "rent")]
    short = told_apart([*spending, "Preferred channel of communication"], 20)
    assert short[:2] == ["…food in euros", "…rent in euros"]
    assert told_apart(names, 30) == names


def test_users_text_stays_text():
    X = pd.DataFrame({"<i>a": ["<u>", "$a$"] * 2, "b": ["<a href='x'>"] * 4})
    drawn = str(regions(region_grid(X, ["<s>", "<s>", "<s>", "%{x}"], "<i>a", "b")).to_dict())
    assert not [raw for raw in ("<i>", "<u>", "$a$", "<a ", "<s>", "%{x}") if raw in drawn]
