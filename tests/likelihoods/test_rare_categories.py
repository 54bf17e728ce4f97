"""Categories with under `min_rows` rows count as one, and add nothing if even that is too few."""

import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes, auto_tune, points
from nbviz.errors import NoteWarning

NEW = pd.DataFrame({"purpose": ["boat", "piano", "unseen", None, "car"]})


def loans(boats, pianos):
    """Of 100 cars 10 are bad, of 100 homes 2, and of the boats and pianos none."""
    purposes = ["car"] * 100 + ["home"] * 100 + ["boat"] * boats + ["piano"] * pianos
    y = np.full(len(purposes), "good", object)
    y[[*range(10), 100, 101]] = "bad"
    return pd.DataFrame({"purpose": purposes}), y


def test_rare_and_unseen_values_count_as_in_a_file_that_gives_them_one_name():
    X, y = loans(boats=19, pianos=1)
    model = NaiveBayes(min_rows=20).fit(X, y)
    renamed = dict.fromkeys(["boat", "piano", "unseen"], "rest")
    expected = NaiveBayes().fit(X.replace(renamed), y).predict_proba(NEW.replace(renamed))
    with pytest.warns(NoteWarning, match=r"counted as \(any other\) in 1 row: 'unseen'"):
        np.testing.assert_allclose(model.predict_proba(NEW), expected)
    card = points(model, "good").set_index("value")["rows"]
    assert card.to_dict() == {"": 220, "car": 100, "home": 100, "(any other)": 20}


@pytest.mark.parametrize("smoothing", [0, 1, 5])
def test_too_few_rows_even_together_leave_the_prior(smoothing):
    model = NaiveBayes(min_rows=20, smoothing=smoothing, smooth_prior=False).fit(*loans(3, 16))
    bad = model.predict_proba(NEW)[:, 0]
    np.testing.assert_allclose(bad[:4], 12 / 219)
    odds = 12 / 207 * (10 + smoothing) / (12 + 3 * smoothing) * (207 + 3 * smoothing)
    odds /= 90 + smoothing
    assert bad[4] == pytest.approx(odds / (1 + odds))
    assert points(model, "good").set_index("value")["points"]["(any other)"] == 0


def test_a_column_without_rare_values_is_as_in_the_textbook():
    X, y = loans(boats=20, pianos=20)
    expected = NaiveBayes().fit(X, y).predict_proba(NEW)
    np.testing.assert_array_equal(NaiveBayes(min_rows=20).fit(X, y).predict_proba(NEW), expected)


def test_only_a_scorecard_turns_it_on_and_a_saved_one_keeps_it(tmp_path):
    X, y = loans(boats=3, pianos=1)
    assert auto_tune(NaiveBayes(), X, y, nested=False).model.min_rows == 0
    auto_tune(NaiveBayes(), X, y, nested=False, scorecard=True).model.save(tmp_path / "card.json")
    assert NaiveBayes.load(tmp_path / "card.json").min_rows == 20


def test_it_must_be_a_whole_number():
    with pytest.raises(InputError, match="min_rows must be a whole number"):
        NaiveBayes(min_rows=0.05).fit(*loans(1, 1))
