import numpy as np
import pytest
from hypothesis import given

from nbviz import InputError, NaiveBayes, load_example, log_ratios
from tests.export.cases import no_smoothing
from tests.tables import KINDS, mixed, tables, weightings


def test_the_weather_table_by_hand():
    X = load_example("weather_nominal")
    y = X.pop("play")
    ratios = log_ratios(NaiveBayes(smoothing=0).fit(X, y), X, "yes")
    assert list(ratios) == ["(prior)", *X]
    sunny = ratios[X["outlook"] == "sunny"].iloc[0]
    assert sunny["(prior)"] == pytest.approx(np.log(9 / 5))
    assert sunny["outlook"] == pytest.approx(np.log((2 / 9) / (3 / 5)))
    assert (ratios.loc[X["outlook"] == "overcast", "outlook"] == np.inf).all()


@given(tables, weightings)
def test_a_row_sums_to_the_log_odds(table, weighting):
    X, y = table
    model = NaiveBayes(kinds=KINDS, temperature=2, variance_floor=1e-3, **weighting).fit(X, y)
    new = mixed(seed=1)[0].set_axis(range(100, 160))
    ratios, logs = log_ratios(model, new, "class 1", "class 0"), model.predict_log_proba(new)
    assert ratios.index.equals(new.index)
    assert {"remark", "2 counts columns"} <= set(ratios)
    np.testing.assert_allclose(ratios.sum(axis=1), logs[:, 1] - logs[:, 0], atol=1e-8)


def test_a_row_that_rules_out_every_class_keeps_only_the_prior():
    model, new = no_smoothing()
    with pytest.warns(UserWarning, match="Every class is ruled out in 1 row"):
        sums = log_ratios(model, new, 1).sum(axis=1, skipna=False)
    assert sums.tolist() == pytest.approx([-np.inf, np.log(2 / 3), np.inf, np.inf])


def test_the_two_classes_must_be_clear():
    X, y = mixed()
    model = NaiveBayes().fit(X, y)
    with pytest.raises(InputError, match="3 classes, so say which"):
        log_ratios(model, X, "class 0")
    with pytest.raises(InputError, match="against itself"):
        log_ratios(model, X, "class 0", "class 0")
    with pytest.raises(InputError, match="no class 'x'"):
        log_ratios(model, X, "x", "class 0")
