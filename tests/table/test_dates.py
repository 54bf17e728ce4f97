import numpy as np
import pyarrow as pa
import pytest

from nbviz.table.dates import is_date, is_period, plain_moments


def days(*cells):
    return plain_moments(pa.array(cells)).astype("datetime64[D]").astype(str).tolist()


@pytest.mark.parametrize(
    "month",
    [
        *[
            "2021-07",
            "2021/07",
            "2021M07",
            "2021年7月",
            "2021-Jul",
            "2021 July",
            "07/2021",
            "7-2021",
        ],
        *[
            "Jul-2021",
            "JUL2021",
            "July 2021",
            "Jul. 2021",
            "July, 2021",
            "Jul-21",
            "JUL21",
            "Jul '21",
        ],
        *["2021 Q3", "2021q3", "Q3 2021", "Q3/2021", "Q32021"],
    ],
)
def test_a_period_is_its_first_day(month):
    assert is_period(month)
    assert not is_date(month)
    assert days(month) == ["2021-07-01"]


@pytest.mark.parametrize(
    "cell", ["2021", "202107", "2021-13", "13/2021", "Jul", "Jul 21", "Q5 2021"]
)
def test_what_is_no_period(cell):
    assert not is_period(cell)
    assert days(cell) == ["NaT"]


def test_months_take_their_century_from_each_other():
    assert days("Sept-65", "Jan-99", "Mar-04") == ["1965-09-01", "1999-01-01", "2004-03-01"]


def test_the_days_of_a_month_are_no_years():
    assert np.isnat(plain_moments(pa.array([f"Mar-{day:02}" for day in range(1, 32)]))).all()
