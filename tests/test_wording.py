import math

import pytest

from nbviz import wording
from nbviz.wording import apart


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (wording.number(0.052379), "0.0524"),
        (wording.number(-1234.5678), "−1,235"),
        (wording.number(6.858e-5, 2), "6.9 × 10⁻⁵"),
        (wording.number(9.9999e-5), "1 × 10⁻⁴"),
        (wording.from_log(math.log(2.5) - 2000 * math.log(10)), "2.5 × 10⁻²⁰⁰⁰"),
        (wording.from_log(-math.inf), "0"),
        (wording.percent(0.95), "95%"),
        (wording.percent(0.99996), ">99.9%"),
        (wording.percent(1e-9), "<0.1%"),
        (wording.chance(0.0), ">99.9%"),
        (wording.chance(-5000), "<0.1%"),
        (wording.multiplier(math.log(4.6)), "×4.6"),
        (wording.multiplier(-math.log(1.9)), "÷1.9"),
        (wording.multiplier(math.log(118_957)), "×119,000"),
        (wording.listed("abcd", 2), "'a', 'b' and 2 more"),
        (wording.points(-0.0001), "+0.0 points"),
    ],
)
def test_wording(written, expected):
    assert written == expected


def test_a_long_name_loses_its_middle_so_that_its_end_tells_it_apart():
    name = "Long-standing customer segment number 18"
    assert wording.shortened(name, 40) == name
    assert wording.shortened(name, 20) == "Long-stand…number 18"
    assert wording.shortened("abcdefghijklmnop", 8) == "abcd…nop"
    assert all(len(wording.shortened(name, width)) <= width for width in range(1, 40))


@pytest.mark.parametrize(
    "names",
    [
        [f"The patient has diabetes of type {n} with some complications" for n in (1, 2, 10)],
        ["Iris-setosa-of-the-northern-meadows", "Iris-setosa-of-the-southern-meadows", "other"],
        [f"A long beginning that all share, {a} and then a long middle part {b}, and the same end"
         for a in "xy" for b in "xy"],
    ],
)  # fmt: skip
@pytest.mark.parametrize("width", [12, 20, 24])
def test_long_names_stay_apart(names, width):
    short = apart(names, width)
    assert len(set(short)) == len(names)
    assert max(map(len, short)) <= width
