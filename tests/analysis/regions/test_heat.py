import numpy as np
import pytest

from nbviz import NaiveBayes
from nbviz.analysis.regions.cell_models import CellBayes
from nbviz.analysis.regions.heat import Heat
from nbviz.analysis.regions.tour import side_fractions, tour
from tests.analysis.regions.grids import of_counts


def test_one_class_against_the_rest_is_tested_on_its_own():
    grid = of_counts([[[40, 0, 10], [0, 40, 10]]], list("xyz"))  # z is a fifth of both cells.
    assert Heat.of(grid).about.tolist() == [[0, 1]]
    assert Heat.of(grid).gaps == pytest.approx(np.array([[0.4, 0.4]]))
    assert Heat.of(grid).clear.all()
    assert not Heat.of(grid, ["z"]).clear.any()
    assert Heat.of(grid, ["x"]).gaps == pytest.approx(np.array([[0.4, -0.4]]))
    assert Heat.of(grid, ["x"]).overall_ratio == "x : the rest = 40:60"


def test_chance_does_not_set_the_scale():
    noise = Heat.of(of_counts([[[11, 9], [9, 11]]]))
    assert noise.depths == pytest.approx(np.array([[0.1, 0.1]]))  # 5 points of a possible 50
    thin = Heat.of(of_counts([[[600, 400], [400, 600]], [[1, 0], [0, 1]]]))
    assert thin.reach == pytest.approx(0.1)
    assert thin.depths == pytest.approx(np.ones((2, 2)))


def test_the_tour_meets_each_sort_of_cell_first_and_every_cell_once():
    grid = of_counts([[[30, 0], [20, 20], [0, 0]], [[0, 28], [0, 2], [11, 9]]])
    assert tour(Heat.of(grid)) == [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2), (1, 2)]


def test_the_fractions_of_columns_and_rows_are_the_margins():
    grid = of_counts([[[3, 1], [2, 0], [1, 1]], [[0, 4], [1, 2], [0, 1]]])
    settings = NaiveBayes().fit([[0], [1]], [0, 1]).fitted_model().settings
    across, up = side_fractions(CellBayes(grid, settings))
    assert across == [
        ("(6 + λ) / (7 + 2λ)", "(2 + λ) / (9 + 2λ)"),
        ("(1 + λ) / (7 + 2λ)", "(7 + λ) / (9 + 2λ)"),
    ]
    assert up[2] == ("(1 + λ) / (7 + 3λ)", "(2 + λ) / (9 + 3λ)")
