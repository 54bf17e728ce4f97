import pandas as pd
import pytest

from nbviz.errors import InputError
from nbviz.table.conditions import Condition, rows_where, typed_condition

TABLE = pd.DataFrame({
    "age": [10, 18, None, 4000],
    "town": ["Oslo", "Rio, Sul", "a >= b", None],
    "x < y": [1, 0, 1, 0],
    "day": pd.to_datetime(["2024-01-01", "2024-03-31", "2024-04-01", None]),
    "wait": pd.to_timedelta(["0:30:00", "1:30:00", None, "2:00:00"]),
})  # fmt: skip


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("age >= 18", [1, 3]),
        ("age>18", [3]),
        ("AGE ≤ 18.0", [0, 1]),
        ("age = 4,000", [3]),
        ("age != 18", [0, 2, 3]),
        ("age in 10, 18", [0, 1]),
        ("age is missing", [2]),
        ("town is present", [0, 1, 2]),
        ("town == 'oslo'", [0]),
        ('town in Oslo,"Rio, Sul"', [0, 1]),
        ("town not in Oslo", [1, 2, 3]),
        ("town contains RIO", [1]),
        ("town = a >= b", [2]),
        ("x < y = 1", [0, 2]),
        ("day <= 2024-03-31", [0, 1]),
        ("wait > 1:00:00", [1, 3]),
        ("town = __import__('os').getcwd()", []),
    ],
)
def test_a_condition_keeps_its_rows_and_survives_being_written(text, rows):
    assert list(TABLE.index[rows_where([text], TABLE)]) == rows
    condition = Condition.parse(text, TABLE)
    assert Condition.parse(str(condition), TABLE) == condition


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("age", "is not a condition"),
        ("agee > 3", "There is no column 'agee'.*'age'"),
        ("age >", "lacks a value"),
        ("age > old", "holds numbers"),
        ("age > 1 or True", "holds numbers"),
        ("town > 3", "holds words"),
        ("day > soon", "holds dates"),
    ],
)
def test_a_bad_condition_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        rows_where([text], TABLE)


def test_a_typed_condition_reads_its_numbers_as_the_file_does():
    table = pd.DataFrame({"RI": [1.511, 1.519, 1.533], "rate": [0.1, 0.2, 0.3], "kind": "1,520"})
    assert typed_condition("RI < 1,520", table, ",") == "RI < 1.52"
    assert typed_condition("RI < 1,520", table, ".") == "RI < 1520"
    assert typed_condition("rate >= 20%", table, ".") == "rate >= 0.2"
    assert typed_condition("kind = 1,520", table, ",") == "kind = 1,520"
    with pytest.raises(InputError, match="Type 1,52 or 1520"):
        typed_condition("RI < 1.520", table, ",")


@pytest.mark.parametrize(
    "days", [TABLE["day"], ["2024-01-01", "2024-04-01"], ["2024 Q1", "2024-04"]]
)
def test_a_typed_year_is_not_taken_for_a_number_of_days(days):
    table = pd.DataFrame({"day": days})
    with pytest.raises(InputError, match="holds dates, such as 2024-03-31"):
        typed_condition("day >= 2024", table, ".")
    assert rows_where([typed_condition("day >= 2024-04", table, ".")], table).sum() == 1
    assert typed_condition("day contains 2024", table, ".") == "day contains 2024"
