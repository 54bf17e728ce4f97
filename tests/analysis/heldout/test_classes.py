import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

from nbviz import NaiveBayes, compare, cross_validate
from nbviz.analysis.heldout.classes import by_class, mostly_missed


def test_recall_and_precision_are_scikit_learns():
    labels, called = np.random.default_rng(0).integers(0, 3, (2, 90))
    precision, recall, _, rows = precision_recall_fscore_support(labels, called)
    found = by_class(labels, called, list("abc"))[["precision", "recall", "rows"]]
    np.testing.assert_allclose(found.T, [precision, recall, rows])


def test_a_class_is_named_only_when_most_of_it_is_missed():
    def said(marked):
        table = pd.DataFrame({"sign": ["yes"] * marked + ["no"] * (200 - marked)})
        held_out = cross_validate(NaiveBayes(), table, ["ill"] * 30 + ["well"] * 170)
        return mostly_missed(held_out, ["ill", "well"])

    assert said(12) == "'ill' is mostly missed: 18 of its 30 rows are called 'well'."
    assert said(15) == ""


def test_the_verdict_names_a_tree_that_is_clearly_better():
    table = pd.DataFrame(np.random.default_rng(0).choice(["a", "b"], (400, 2)), columns=["u", "v"])
    found = compare(NaiveBayes(), table, table["u"] == table["v"])
    assert "Naive Bayes is clearly behind the decision tree in accuracy" in found.verdict
