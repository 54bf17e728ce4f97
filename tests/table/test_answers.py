"""Lists of answers."""

import numpy as np
import pandas as pd
import pytest

from nbviz.table.answers import answer_pieces
from nbviz.table.features import Features
from nbviz.table.kinds import guess_kind
from nbviz.table.reader import read

TICKED = [["cough", "Sore throat"], ["sore throat"], ["cough", "pain (head, neck)"], []]
TICKED += [["sore throat", "pain (head, neck)"], ["pain (head, neck)"]]


def features_of(cells):
    return Features.of(pd.DataFrame({"x": cells}))


@pytest.mark.parametrize("between", [";", ", ", " | ", "；"])
def test_each_answer_is_one_word(between):
    features = features_of([between.join(answers) for answers in TICKED])
    bag = features["x"].bag
    assert guess_kind(features, "x", "auto").kind == "text"
    assert bag.vocabulary.names == ("cough", "pain (head, neck)", "sore throat")
    assert bag.matrix.toarray().tolist() == [
        [1, 0, 1], [0, 0, 1], [1, 1, 0], [0, 0, 0], [0, 1, 1], [0, 1, 0],
    ]  # fmt: skip


@pytest.mark.parametrize(
    "cells",
    [
        ["Paris, France", "Lyon, France", "Paris, Texas", "France"],
        ["Yes", "Yes, often", "No", "No, never", "Yes, never"],
        ["John, James", "James, John", "John, Paul"],
        ["1,5", "5,1", "1", "5"],
        ["well, it was fine", "no, thanks", "fine", "come, see it, and go"],
    ],
)
def test_other_cells_with_commas_are_no_lists(cells):
    assert features_of(cells)["x"].full_type == "word"


def test_a_models_schema_decides_how_cells_are_split():
    lists, one = features_of([";".join(answers) for answers in TICKED]), features_of(["No, thanks"])
    assert lists["x"].full_type == "answers;"
    assert "throat" in lists.typed({"x": "word"})["x"].bag.vocabulary.names
    assert one.typed({"x": "answers;"})["x"].bag.vocabulary.names == ("no, thanks",)
    assert lists.take(np.array([1]))["x"].bag.vocabulary.names == ("sore throat",)
    assert read(b"x,y\n12,1\n", schema={"x": "answers;"}).frame["x"].tolist() == ["12"]


def test_a_cell_is_cut_into_its_answers_as_written():
    pieces = [("Sore throat", "sore throat"), (";", ""), (" Rash", "rash")]
    assert answer_pieces("Sore throat; Rash", ";", str.lower) == pieces
