from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

from nbviz import NaiveBayes, cross_validate, load_example
from nbviz.analysis.decide.priors import reweighted, with_share
from nbviz.analysis.heldout.costs import cost_curve, ratio_of, two_class_costs
from nbviz.analysis.heldout.folds import split
from nbviz.analysis.heldout.validation import effect_of
from nbviz.analysis.tune.calibration import fit_temperature
from nbviz.analysis.tune.importance import worths
from nbviz.analysis.tune.smoothing import Advice, advise_smoothing, floor_curve
from nbviz.model.estimators import prepare


@pytest.fixture(scope="module")
def titanic():
    table = load_example("titanic")
    return table[["pclass", "sex", "age", "parch", "fare"]], table["survived"]


def parts(model, X, y):
    training, settings, _ = prepare(model, X, y)
    return split(training), settings


@pytest.mark.parametrize(
    ("losses", "accuracies", "expected"),
    [
        ([0.9, 0.50, 0.505, 0.6, 0.7], [0.8] * 5, (1, 0.1, False)),
        ([0.50, 0.505, 0.6, 0.7, 0.8], [0.8] * 5, (0.1, 0, False)),
        ([0.9, 0.8, 0.7, 0.505, 0.50], [0.8] * 5, (10, 100, True)),
        ([0.9, 0.8, 0.7, 0.505, 0.50], [0.8] * 4 + [0.9], (10, 100, False)),
        ([0.5] * 5, [0.8] * 5, (1, 1, False)),
    ],
)
def test_the_advised_lambda_is_nearest_one_within_a_standard_error(losses, accuracies, expected):
    scores = {"smoothing": [0, 0.1, 1, 10, 100], "log_loss": losses, "accuracy": accuracies}
    curve = pd.DataFrame(scores).assign(log_loss_se=0.01, accuracy_se=0.01)
    assert advise_smoothing(curve) == Advice(*expected)


def test_the_floor_curve_equals_validating_each_floor(titanic):
    curve = floor_curve(*parts(NaiveBayes(), *titanic)).set_index("variance_floor")
    expected = cross_validate(NaiveBayes(variance_floor=1), *titanic)
    assert curve.at[1, "log_loss"] == pytest.approx(expected.log_loss)


def test_reweighting_to_uniform_gives_balanced_accuracy(titanic):
    held_out = cross_validate(NaiveBayes(priors="uniform"), *titanic)
    expected = balanced_accuracy_score(titanic[1], held_out.predictions)
    assert reweighted(held_out, (0.5, 0.5))["accuracy"] == pytest.approx(expected)


def test_a_typed_prior_leaves_the_others_in_proportion():
    assert with_share([0.2, 0.2, 0.6], 0, 0.6) == pytest.approx([0.6, 0.1, 0.3])
    assert with_share([1, 0, 0], 0, 0.5) == [0.5, 0.25, 0.25]


def test_four_copies_of_a_feature_need_a_temperature_of_four():
    y = np.arange(4000) % 2
    x = np.random.default_rng(0).normal(size=4000) + y
    found = fit_temperature(*parts(NaiveBayes(), np.column_stack([x] * 4), y))
    assert found == pytest.approx(4, rel=0.05)


@pytest.mark.parametrize("smoothing", [0, 1])
def test_worth_equals_validating_with_and_without(titanic, smoothing):
    def validated(**kinds):
        return cross_validate(
            NaiveBayes(kinds={"age": "ignore"} | kinds, smoothing=smoothing), *titanic
        )

    model = NaiveBayes(kinds={"age": "ignore"}, smoothing=smoothing)
    found = worths(*parts(model, *titanic), spare={"age": "parzen"})
    assert len(found) == 5
    for worth in found:
        name = worth.term.name
        on, off = validated(**{name: worth.term.kind}), validated(**{name: "ignore"})
        assert worth.log_loss == pytest.approx(off.log_loss - on.log_loss)
        assert worth.accuracy == pytest.approx(on.accuracy - off.accuracy)


@pytest.mark.parametrize("positive", [0, 1])
def test_each_point_of_the_cost_curve_is_what_the_model_then_does(titanic, positive):
    plain = cross_validate(NaiveBayes(), *titanic)
    labels = plain.folds.labels
    curve = cost_curve(plain.verdict, labels, positive, miss=5, rule=0.3)
    for ratio in (5, 0.3, curve.best, curve.ratios[0], curve.ratios[-1]):
        costs = two_class_costs(ratio, positive)
        decided = cross_validate(NaiveBayes(costs=costs), *titanic).verdict.decision
        paid = np.where(decided == labels, 0, np.where(labels == positive, 5, 1))
        assert curve.cost(ratio) == pytest.approx(paid.mean())
        assert curve.cost(curve.best) <= curve.cost(ratio)
        assert ratio_of(costs, positive) == ratio


def test_a_cost_for_being_right_shifts_the_ratio():
    assert ratio_of(((1, 3), (10, 2)), 1) == (10 - 2) / (3 - 1)
    assert ratio_of(((0, 0), (1, 0)), 1) is None


def test_an_effect_counts_the_rows_that_changed(titanic):
    before, after = (cross_validate(NaiveBayes(priors=p), *titanic) for p in (None, "uniform"))
    effect = effect_of(before, replace(after, costs=((0, 2), (2, 0)), priors=None), "cost")
    assert len(effect.changed) == (before.predictions != after.predictions).sum() > 0
    assert effect.mended - effect.broken == after.right.sum() - before.right.sum()
    assert effect.after["cost"] == pytest.approx(2 * (1 - after.accuracy))


def test_a_column_that_is_off_is_worth_what_it_adds_under_its_direction(titanic):
    direction = {"fare": titanic[1].iloc[1]}
    on, off = (NaiveBayes(kinds=kinds, monotone=direction) for kinds in (None, {"fare": "ignore"}))
    worth = worths(*parts(off, *titanic), spare={"fare": "gaussian"})[-1]
    gain = cross_validate(off, *titanic).log_loss - cross_validate(on, *titanic).log_loss
    assert worth.log_loss == pytest.approx(gain)
