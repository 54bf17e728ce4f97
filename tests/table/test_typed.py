import pytest
from hypothesis import given
from hypothesis import strategies as draw

from nbviz import InputError
from nbviz.table.typed import as_typed, typed_number


@pytest.mark.parametrize(
    ("text", "decimal", "number"),
    [
        ("12,000", ".", 12_000),
        ("12,000", ",", 12),
        ("1,520", ",", 1.52),
        ("1.520", ".", 1.52),
        ("0,25", ".", 0.25),
        ("0.25", ",", 0.25),
        ("1.234,5", ",", 1234.5),
        ("12 000", ",", 12_000),
        ("1e-3", ".", 0.001),
        ("6.9 × 10⁻⁵", ".", 6.9e-5),
        (" −5 ", ".", -5),
        ("１２", ".", 12),
        ("$1,200.50", ".", 1200.5),
        ("80 km/h", ".", 80),
        ("1/3", ".", 1 / 3),
        ("1,5 / 3", ",", 0.5),
        ("10%", ".", 0.1),
    ],
)
def test_a_typed_number_is_read_as_the_file_would_be(text, decimal, number):
    assert typed_number(text, decimal, percent=0.01) == number


@pytest.mark.parametrize(
    ("text", "decimal", "why"),
    [
        ("1.520", ",", "Type 1,52 or 1520"),
        ("10%", ".", "is a percentage"),
        ("1/0", ".", "divides by zero"),
        *(
            (text, ".", "is not a number")
            for text in ("", "abc", "12 thousand", "5k", "<5", "1,2,3", "inf", "1e999", "1/2/3")
        ),
    ],
)
def test_what_is_no_number_or_two_is_refused(text, decimal, why):
    with pytest.raises(InputError, match=why):
        typed_number(text, decimal)


@given(draw.floats(-1e30, 1e30, allow_subnormal=False), draw.sampled_from(".,"))
def test_what_a_box_shows_is_read_back(value, decimal):
    assert typed_number(as_typed(value, decimal), decimal) == pytest.approx(value, rel=1e-11)
