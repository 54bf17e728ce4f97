import numpy as np
import pytest

from nbviz.errors import InputError
from nbviz.table.ranges import range_names, typed_edges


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


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        (" ", ()),
        ("1,000, 2,500, 5,000", (1000, 2500, 5000)),
        ("1,000 2,500.5", (1000, 2500.5)),
        ("1 000; 2,500;", (1000, 2500)),
        ("1,000", (1000,)),
        ("1 000", (1000,)),
        ("0,5; 1,5", (0.5, 1.5)),
        ("1/4, 1/2", (0.25, 0.5)),
        ("0,10,200", (0, 10, 200)),
        ("100,200,300", (100, 200, 300)),
        ("−2.5，.5，1e3", (-2.5, 0.5, 1000)),
        ("6.9 × 10⁻⁵, 1 × 10⁹", (6.9e-5, 1e9)),
    ],
)
def test_typed_edges(text, edges):
    assert typed_edges(text) == edges


def test_edges_follow_a_file_with_decimal_commas():
    assert typed_edges("1,515; 1,520", ",") == typed_edges("1,515, 1,52", ",") == (1.515, 1.52)
    assert typed_edges("1,520", ",") == (1.52,)
    assert typed_edges("0,10,200", ",") == (0, 10, 200)


@pytest.mark.parametrize(
    "text", ["2,500", "1,000,2,500", "5 1 000", "a, b", "1e999", "10,20, 30", "10 20,30"]
)
def test_doubtful_edges_are_refused(text):
    with pytest.raises(InputError, match=text):
        typed_edges(text)
