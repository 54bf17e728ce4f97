"""Tables, indexes and weights as other libraries hand them over."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.ensemble import VotingClassifier
from sklearn.naive_bayes import GaussianNB

from nbviz import InputError, NaiveBayes, cross_validate

Y = pd.Series(np.arange(60) % 3)
X = pd.DataFrame(np.random.default_rng(0).normal(np.outer(Y, [1, -2])), columns=["a", "b"])
PEER = GaussianNB(var_smoothing=0).fit(X, Y).predict_proba(X)


def notes_of(model):
    return " ".join(map(str, model.notes_))


@pytest.mark.parametrize(
    "convert",
    [
        pa.RecordBatch.from_pandas,
        lambda frame: pa.table(frame).to_reader(),
        lambda frame: frame.to_records(index=False),
    ],
    ids=["batch", "stream", "records"],
)
def test_any_table_with_names_is_matched_by_name(convert):
    model = NaiveBayes().fit(convert(X), Y)
    assert model.feature_names_in_.tolist() == ["a", "b"]
    assert model.predict_proba(convert(X[["b", "a"]])) == pytest.approx(PEER)


def test_a_dask_array_is_an_array():
    array = pytest.importorskip("dask.array")
    features, labels = (array.from_array(part.to_numpy(), chunks=25) for part in (X, Y))
    assert NaiveBayes().fit(features, labels).predict_proba(features) == pytest.approx(PEER)


def test_an_index_in_another_order_is_refused_with_both_ways_out():
    backwards, model = Y[::-1], NaiveBayes().fit(X, Y)
    with pytest.raises(InputError, match=r"pass y\.loc\[X\.index\].* pass y\.to_numpy\(\)"):
        NaiveBayes().fit(X, backwards)
    assert NaiveBayes().fit(X, backwards.loc[X.index]).predict_proba(X) == pytest.approx(PEER)
    with pytest.raises(InputError, match="The index of sample_weight"):
        NaiveBayes().fit(X, Y, backwards + 1)
    with pytest.raises(InputError, match="The index of y"):
        model.score(X, backwards)
    for role in ("groups", "time"):
        with pytest.raises(InputError, match=f"The index of {role}"):
            cross_validate(NaiveBayes(), X, Y, **{role: pd.Series(range(60), backwards.index)})


def test_an_index_that_cannot_be_meant_for_matching_is_not_noted():
    assert not NaiveBayes().fit(X.to_numpy(), Y[::-1]).notes_
    assert not NaiveBayes().fit(X, Y.set_axis(Y.index + 100)).notes_


def test_weights_that_are_shares_are_noted():
    assert "each counts 60 times" in notes_of(NaiveBayes().fit(X, Y, np.full(60, 1 / 60)))
    assert not NaiveBayes().fit(X, Y, np.tile([0.5, 1, 1.5], 20)).notes_


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_a_class_whose_rows_weigh_nothing_stays_with_no_probability(method):
    model = getattr(NaiveBayes(), method)(X, Y, sample_weight=(Y != 1) * 1.0)
    others = GaussianNB(var_smoothing=0).fit(X[Y != 1], Y[Y != 1]).predict_proba(X)
    assert model.classes_.tolist() == [0, 1, 2]
    assert model.predict_proba(X) == pytest.approx(np.insert(others, 1, 0, axis=1))


def test_soft_voting_with_a_class_that_weighs_nothing():
    voters = [("plain", NaiveBayes()), ("binned", NaiveBayes("categorical"))]
    voting = VotingClassifier(voters, voting="soft").fit(X, Y, sample_weight=(Y != 1) * 1.0)
    assert set(voting.predict(X)) == {0, 2}
    assert not voting.predict_proba(X)[:, 1].any()
