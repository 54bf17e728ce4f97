import numpy as np
import pandas as pd
import pytest

from nbviz.table.repeats import already_there

RANDOM = np.random.default_rng(0)
# Generated. The first has only 12 different rows, and the second's are all different.
COARSE = pd.DataFrame({"a": RANDOM.choice(list("xyz"), 900), "b": RANDOM.integers(0, 4, 900)})
FINE = COARSE.assign(id=np.arange(900))


@pytest.mark.parametrize("table", [COARSE, FINE], ids=["coarse", "fine"])
@pytest.mark.parametrize(
    ("old", "new"),
    [((0, 600), (600, 900)), ((0, 600), (0, 900)), ((0, 600), (550, 900)), ((0, 600), (0, 600)),
     ((0, 900), (300, 500)), ((300, 900), (0, 400)), ((300, 500), (0, 900))],
)  # fmt: skip
def test_exports_that_overlap_share_just_that_part(table, old, new):
    expected = [old[0] <= row < old[1] for row in range(*new)]
    assert already_there(table[slice(*old)], table[slice(*new)]).tolist() == expected


def test_rows_with_an_id_are_found_in_any_order_however_few():
    later = FINE[598:].sample(frac=1, random_state=0)
    assert sorted(later["id"][already_there(FINE[:600], later)]) == [598, 599]


def test_a_row_of_the_table_stands_for_just_one():
    table = FINE.iloc[[*range(600), 0, 0]]
    later = FINE.iloc[[*range(900), 0, 0, 0]].sample(frac=1, random_state=0)
    assert sorted(later["id"][~already_there(table, later)]) == [0, *range(600, 900)]


def test_two_sorted_files_that_meet_in_equal_rows_do_not_overlap():
    old, new = COARSE[:600].sort_values(["a", "b"]), COARSE[600:].sort_values(["a", "b"])[::-1]
    assert not already_there(old, new).any()
