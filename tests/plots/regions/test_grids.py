import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, load_example, region_grid
from nbviz.plots.labels import told_apart
from nbviz.plots.regions.canvas import MAX_POINTS
from nbviz.plots.regions.grids import regions


@pytest.fixture(scope="module")
def grid():
    table = load_example("regions")
    return region_grid(table[["x", "y"]], table["colour"], "x", "y")


def written(figure):
    """Each cell's text, and the cells that have a star."""
    words, stars = (trace for trace in figure.data if getattr(trace, "mode", "") == "text")
    cells = [list(zip(map(int, t.x), map(int, t.y), strict=True)) for t in (words, stars)]
    return dict(zip(cells[0], words.text, strict=True)), set(cells[1])


def test_a_cell_shows_its_ratio_in_the_named_order_and_its_share(grid):
    figure = regions(grid, order=["red", "blue"])
    texts, stars = written(figure)
    assert "1:19" in texts[3, 3]
    assert "95% blue" in texts[3, 3]
    assert "19:1" in written(regions(grid))[0][3, 3]
    assert "<b>red : blue</b>" in [note.text for note in figure.layout.annotations]
    assert (3, 3) in stars
    assert stars.isdisjoint({(2, 3), (0, 5)})
    with pytest.raises(InputError, match="'blue' and 'red'"):
        regions(grid, order=["green"])


def test_the_key_shows_clear_cells_in_their_own_colours(grid):
    figure = regions(grid)
    key = {t.marker.line.color for t in figure.data if t.name in ("red", "blue")}
    assert key == {c for c in figure.data[0].marker.line.color if not c.startswith("rgba")}


def test_the_three_kinds_of_cell_differ_in_more_than_colour(grid):
    cells, hatching = regions(grid).data[:2]
    outlined = np.array([not colour.startswith("rgba") for colour in cells.marker.line.color])
    assert (outlined.reshape(6, 6) == grid.clear).all()
    assert list(zip(map(int, hatching.x), map(int, hatching.base), strict=True)) == [(0, 5), (5, 0)]


def test_points_are_drawn_only_on_request_and_sampled():
    X = np.random.default_rng(0).normal(size=(30_000, 2))
    grid = region_grid(X, X[:, 0] > 0, 0, 1)

    def points(figure):
        dots = (t for t in figure.data if getattr(t, "mode", "") == "markers" and not t.name)
        return sum(len(trace.x) for trace in dots)

    assert (points(regions(grid)), points(regions(grid, points=True))) == (0, MAX_POINTS)


def test_many_classes_show_the_majority_against_the_rest():
    X = pd.DataFrame({"a": ["p"] * 9 + ["q"], "b": ["x"] * 9 + ["y"]})
    text = written(regions(region_grid(X, list("aaaaabcdef"), "a", "b")))[0][0, 0]
    assert "5:4" in text
    assert "55.6% a" in text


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
