import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from nbviz import NaiveBayes, auto_tune, cross_validate, flips
from nbviz.analysis.explain.inputs import TextInput
from tests.tables import saved_bytes


def reviews(rows=200):
    """A "not" turns a verdict round, so no word tells the class alone."""
    random = np.random.default_rng(0)
    good, negated = random.integers(2, size=(2, rows))
    verdicts = np.array([["bad", "not bad"], ["good", "not good"]])[good, negated]
    padding = (f"w{a} w{b}" for a, b in random.integers(150, size=(rows, 2)))
    texts = [
        f"{start} it is {verdict} really" for start, verdict in zip(padding, verdicts, strict=True)
    ]
    return pd.DataFrame({"text": texts}), np.where(good != negated, "praise", "complaint")


X, Y = reviews()


def model(**settings):
    return NaiveBayes(kinds={"text": "phrases"}, smooth_prior=False, **settings)


def peer(alpha=1.0):
    features = CountVectorizer(ngram_range=(1, 2), binary=True, min_df=2, token_pattern=r"\w+")
    return make_pipeline(features, MultinomialNB(alpha=alpha))


@pytest.mark.parametrize("smoothing", [1, 0.1])
def test_it_equals_scikit_learn_on_the_same_features(smoothing):
    new = pd.DataFrame({"text": [*X.text[150:], "good good good", "", "unheard of"]})
    expected = peer(smoothing).fit(X.text[:150], Y[:150]).predict_proba(new.text)
    found = model(smoothing=smoothing).fit(X[:150], Y[:150]).predict_proba(new)
    assert found == pytest.approx(expected)


def test_what_is_rare_is_judged_within_each_fold():
    folds = np.arange(len(X)) % 2
    expected = peer().fit(X.text[folds == 1], Y[folds == 1]).predict_proba(X.text[folds == 0])
    found = cross_validate(model(), X, Y, folds=folds).probabilities
    assert np.asarray(found)[folds == 0] == pytest.approx(expected)


def test_chunks_and_a_saved_model_keep_what_is_rare_so_far(tmp_path):
    model().fit(X[:100], Y[:100]).save(tmp_path / "half.json", everything=True)
    resumed = NaiveBayes.load(tmp_path / "half.json").partial_fit(X[100:], Y[100:])
    assert saved_bytes(resumed) == saved_bytes(model().fit(X, Y))
    assert b'"version": 4' in saved_bytes(resumed)


def test_only_new_words_are_noted_and_not_new_pairs():
    _, notes = model().fit(X, Y).fitted_model().score(pd.DataFrame({"text": ["good it unheard"]}))
    assert list(map(str, notes)) == ["text: 1 word never seen in training, so left out: 'unheard'."]


def test_texts_that_share_no_word_add_nothing():
    fitted = model().fit(pd.DataFrame({"text": ["a b", "c d", "e f"]}), [0, 0, 1])
    assert fitted.predict_proba(pd.DataFrame({"text": ["a b"]}))[0] == pytest.approx([2 / 3, 1 / 3])
    assert "no word is in two rows" in str(fitted.notes_[0])


def test_a_flip_is_one_that_the_model_confirms():
    fitted, row = model().fit(X, Y), {"text": "it is not good really"}
    (flip,) = flips(fitted, row).itertuples()
    assert fitted.explain(row).prediction == "complaint"
    assert flip.value == "it is good really"
    assert fitted.explain({"text": flip.value}).prediction == flip.prediction == "praise"


def test_auto_tune_finds_that_pairs_tell_the_class_unless_the_kind_is_kept():
    assert auto_tune(NaiveBayes(), X, Y, nested=False).model.kinds_ == {"text": "phrases"}
    kept = auto_tune(NaiveBayes(), X, Y, nested=False, keep=["text"])
    assert kept.model.kinds_ == {"text": "text"}


def test_a_slider_leaves_a_blank_and_puts_the_word_back_where_it_was():
    feature, start = TextInput(model().fit(X, Y).fitted_model(), "text"), "It is NOT good"
    without = feature.slid(start, start, "not", 0)
    assert without == "It is ␣ good"
    assert feature.slid(feature.slid(without, start, "it", 0), start, "not", 1) == "␣ is NOT good"
    assert feature.slid(without, start, "not", 1) == start
    assert feature.slid("quite good", start, "not", 1) == "quite good ␣ not"
