import pickle

import numpy as np
import pytest

from nbviz.table.classes import Classes
from nbviz.table.names import MONTHS, WEEKDAYS, spell


@pytest.mark.parametrize(
    "labels",
    [["9", "10"], ["grade 1", "grade 2", "grade 10"], WEEKDAYS, MONTHS, [1e-05, 0.5, 10.0]],
)
def test_classes_are_shown_as_people_read_them(labels):
    classes = Classes.of(np.unique(labels))
    assert classes == tuple(map(spell, sorted(labels)))
    assert classes.shown == tuple(map(spell, labels))
    assert pickle.loads(pickle.dumps(classes)).shown == classes.shown


def test_other_names_and_equal_sizes_keep_the_order():
    classes = Classes(["1", "10", "2"]).renamed({"1": "one", "10": "ten", "2": "two"}.get)
    assert classes.shown == ("one", "two", "ten")
    assert classes.largest_first(np.array([3, 5, 5])) == [2, 1, 0]
    assert classes.largest(np.array([3, 6, 5]), 2) == [2, 1]
