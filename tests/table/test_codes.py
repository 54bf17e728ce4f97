import numpy as np
import pytest

from nbviz.table.codes import find_codes
from nbviz.table.columns import Column

AGES = list(range(18, 81, 3))


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*AGES, -999, -999], [-999]),
        ([*AGES, 9999, 9999, np.nan, np.inf], [9999]),
        ([*AGES, -1, -1], [-1]),
        ([*range(100), -1, -1], [-1]),
        ([*AGES, 99, 99, 998, 998, 999, 999, -9, -9], [-9, 998, 999]),
        ([1, 2, 3, 4, 5, 99, 99], [99]),
        ([0, 1, 2, 3, 4, 5, -9, -9], [-9]),
        ([1.5, 2.5, 3.5, -99.9, -99.9], [-99.9]),
        ([*AGES, 99, 99], []),
        ([*AGES, 999], []),
        ([*AGES, 455, 455], []),
        ([-1, -1, 0, 1, 2, 3], []),
        ([-1, -1, 1, 1], []),
        ([-9, -9, *range(-8, 20)], []),
        ([np.nan], []),
    ],
)
@pytest.mark.parametrize("stored", [np.float64, np.float32])
def test_a_code_repeats_is_written_like_one_and_lies_apart(values, codes, stored):
    assert list(find_codes(Column("x", np.array(values, stored)))) == codes


@pytest.mark.parametrize(("others", "codes"), [([], (-9,)), ([-3], ())])
def test_every_row_of_a_long_column_counts_wherever_it_stands(others, codes):
    values = np.append(np.arange(50_000) % 90, [-9, -9, *others])
    for seed in range(3):
        assert find_codes(Column("x", np.random.default_rng(seed).permutation(values))) == codes
