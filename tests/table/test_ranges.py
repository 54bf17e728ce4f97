import numpy as np
import pytest

from nbviz.table.ranges import range_names


@pytest.mark.parametrize(
    ("edges", "names"),
    [
        ([], ["any value"]),
        ([1 / 3], ["< 0.3333", "≥ 0.3333"]),
        ([100.25, 100.75], ["< 100.25", "[100.25, 100.75)", "≥ 100.75"]),
    ],
)
def test_close_edges_get_the_digits_that_place_a_value_among_them(edges, names):
    assert range_names(np.array(edges)) == names
