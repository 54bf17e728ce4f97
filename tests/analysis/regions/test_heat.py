import numpy as np
import pytest

from nbviz.analysis.regions.heat import Heat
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
