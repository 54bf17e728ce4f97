"""Information, size, curves and weights: what the Model page shows."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from scipy.special import entr
from sklearn.metrics import mutual_info_score

from nbviz import NaiveBayes, cross_validate, load_example
from nbviz.analysis.heldout.folds import split
from nbviz.analysis.structure.coefficients import commonest, linear, strongest_words
from nbviz.analysis.structure.densities import densities, kind_scores
from nbviz.analysis.structure.information import information, size
from nbviz.model.terms import Term
from nbviz.model.training import Training
from nbviz.plots.structure import model as plots
from tests.tables import KINDS, mixed


def fit(example, target, **settings):
    X = load_example(example)
    y = X.pop(target)
    return NaiveBayes(**settings).fit(X, y).fitted_model(), X, y


def test_information_is_quinlans_gain():
    fitted, X, y = fit("weather_nominal", "play", smoothing=0)
    bits = {term.name: value for term, value in information(fitted).items()}
    assert list(bits) == ["outlook", "humidity", "windy", "temperature"]
    assert bits == pytest.approx({name: mutual_info_score(X[name], y) / np.log(2) for name in X})


def test_information_of_curves_is_their_integral():
    model = NaiveBayes.from_parameters(
        {"a": 0.3, "b": 0.7}, gaussian={"x": {"a": (0, 1), "b": (2, 4)}}
    )
    a, b = stats.norm(0, 1), stats.norm(2, 2)
    mixture = integrate.quad(lambda x: entr(0.3 * a.pdf(x) + 0.7 * b.pdf(x)), -15, 20)[0]
    expected = (mixture - 0.3 * a.entropy() - 0.7 * b.entropy()) / np.log(2)
    assert list(information(model.fitted_model()).values()) == pytest.approx([expected], abs=0.002)


@pytest.mark.parametrize("kind", ["parzen", "text"])
def test_information_runs_from_nothing_to_everything(kind):
    cells = {"parzen": [1.0, 2.0, 101.0, 102.0], "text": ["a b", "b c", "x y", "y z"]}[kind]
    X = pd.DataFrame({"tells": cells, "idle": cells[:2] * 2})
    model = NaiveBayes(kinds=dict.fromkeys(X, kind), smoothing=0).fit(X, list("aabb"))
    assert list(information(model.fitted_model()).values()) == pytest.approx([1, 0], abs=1e-6)


def test_size():
    counts = size(fit("weather_nominal", "play")[0])
    assert counts.parameters == 1 + 2 * (2 + 2 + 1 + 1)
    assert np.exp(counts.log_joint_parameters) == pytest.approx(2 * 3 * 3 * 2 * 2 - 1)


def test_weights_give_the_log_odds():
    fitted, _, _ = fit("manning", "in_china", smooth_prior=False, temperature=2)
    line = linear(fitted, 1, 0)
    weights = line.coefficients.set_index("value")["coefficient"]
    assert line.intercept == pytest.approx(np.log(3))
    assert weights["chinese"] == pytest.approx(np.log((3 / 7) / (2 / 9)) / 2)
    assert weights["tokyo"] == pytest.approx(np.log((1 / 14) / (2 / 9)) / 2)
    assert strongest_words(fitted, 2) == [["japan", "tokyo"], ["chinese", "beijing"]]


def test_a_long_table_has_a_remainder():
    fitted, _, _ = fit("manning", "in_china")
    values, counts, shares = commonest(next(iter(fitted.terms.values())).likelihood.table, 2)
    assert values == ["chinese", "5 others"]
    assert counts.tolist() == [[1, 2], [5, 3]]
    assert shares.sum(axis=1) == pytest.approx([1, 1])


def test_each_shape_is_a_density_and_scores_as_its_refit():
    X, y = mixed(rows=600)
    fitted, training = NaiveBayes(kinds=KINDS).fit(X, y).fitted_model(), Training.of(X, y)
    term = Term("gaussian", ("height",))
    drawn = densities(fitted, term, training)
    for curves in drawn.curves.values():
        assert integrate.trapezoid(curves, drawn.grid) == pytest.approx([1, 1, 1], abs=0.03)
    assert drawn.bars @ np.diff(drawn.bar_edges) == pytest.approx([1, 1, 1])
    for kind, held in kind_scores(fitted, term, split(training)).items():
        refit = cross_validate(NaiveBayes(kinds=KINDS | {"height": kind}), X, y, groups=False)
        assert held.log_loss == pytest.approx(refit.log_loss)


def test_another_shape_scores_with_the_pair_that_a_direction_had_switched_off():
    X, y = mixed(rows=200, classes=2)
    X, pairs = X[["colour", "height"]], {("colour", "height"): (None, [0, 1])}
    fitted = NaiveBayes(pairs=pairs, monotone={"height": "class 1"}).fit(X, y).fitted_model()
    scores = kind_scores(fitted, Term("binned", ("height",)), split(Training.of(X, y)))
    refit = cross_validate(NaiveBayes(kinds={"height": "gaussian"}, pairs=pairs), X, y)
    assert scores["gaussian"].log_loss == pytest.approx(refit.log_loss)


@pytest.mark.parametrize("smoothing", [1, 0])
@pytest.mark.parametrize("kind", ["categorical", "text"])
def test_a_value_seen_a_few_times_is_ranked_by_what_is_sure(kind, smoothing):
    counts = {"once": (1, 0), "thrice": (3, 0), "sure": (30, 0), "solid": (200, 100)}
    counts |= {"usual": (266, 2400)}
    rows = [(value, 1 - at) for value in counts for at in (0, 1) for _ in range(counts[value][at])]
    X = pd.DataFrame(rows, columns=["x", "y"])
    y = X.pop("y")
    fitted = NaiveBayes(kinds={"x": kind}, smoothing=smoothing).fit(X, y).fitted_model()
    line = linear(fitted, 1, 0).coefficients.set_index("value")
    assert line.coefficient["thrice"] > line.coefficient["solid"]
    assert line.index.tolist() == ["sure", "solid", "thrice", "once", "usual"]
    assert line.seen.tolist() == [30, 300, 3, 1, 2666]
    assert linear(fitted, 0, 1).coefficients.value.tolist()[-2:] == ["solid", "sure"]
    labels = plots.coefficients(linear(fitted, 1, 0), fitted.names).layout.yaxis.ticktext
    assert labels[0] == ("sure (30 times)" if kind == "text" else "sure (30 rows)")
    if kind == "text":
        assert strongest_words(fitted, 2) == [["usual"], ["sure", "solid"]]
