import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.stats import ttest_1samp
from sklearn import metrics as peer
from sklearn.datasets import make_classification
from sklearn.naive_bayes import GaussianNB

from nbviz import InputError, NaiveBayes, compare, cross_validate, load_example
from nbviz.analysis.compare.comparison import Setup, compare_folds
from nbviz.analysis.compare.disagreement import disagreements, evidence
from nbviz.analysis.compare.names import BAYES, LOGISTIC, MAJORITY, TREE
from nbviz.analysis.heldout.curves import MOST_POINTS, precision_recall, roc
from nbviz.analysis.heldout.folds import split
from nbviz.analysis.heldout.reliability import reliability
from nbviz.analysis.heldout.sampling import sample
from nbviz.model.estimators import prepare
from nbviz.model.posterior import decide


def example(name, target):
    table = load_example(name)
    return table.drop(columns=target), table[target]


@pytest.fixture(scope="module", params=[2, 3])
def generated(request):
    X, y = make_classification(300, 8, n_informative=4, n_classes=request.param, random_state=0)
    return X, y, compare(NaiveBayes(), X, y, folds=5)


def test_scores_agree_with_scikit_learn(generated):
    X, y, found = generated
    assert list(found.scores.index) == [BAYES, LOGISTIC, TREE, MAJORITY]
    assert found.scores.at[BAYES, "accuracy"] == cross_validate(NaiveBayes(), X, y, 5).accuracy
    for name, verdict in found.verdicts.items():
        p, called = verdict.posterior.T, verdict.decision
        one_hot = np.eye(p.shape[1])[y]
        expected = {
            "accuracy": peer.accuracy_score(y, called),
            "balanced_accuracy": peer.balanced_accuracy_score(y, called),
            "f1": peer.f1_score(y, called, average="macro"),
            "auc": np.mean([peer.roc_auc_score(one_hot[at], p[at]) for at in found.folds.tests]),
            "log_loss": peer.log_loss(y, p),
            "brier": peer.brier_score_loss(y, p),
        }
        assert found.scores.loc[name, list(expected)].to_dict() == pytest.approx(expected, abs=1e-3)


def test_intervals_have_nadeau_and_bengios_variance(generated):
    _, y, found = generated
    right = {name: verdict.decision == y for name, verdict in found.verdicts.items()}
    gaps = [right[TREE][rows].mean() - right[BAYES][rows].mean() for rows in found.folds.tests]
    expected = stats.t.interval(
        0.95, 4, np.mean(gaps), np.sqrt((1 / 5 + 1 / 4) * np.var(gaps, ddof=1))
    )
    assert found.differences.loc[(TREE, "accuracy"), ["low", "high"]].tolist() == pytest.approx(
        expected
    )


@pytest.mark.slow
def test_noise_seldom_has_a_winner():
    named = 0
    for seed in range(20):
        X = np.random.default_rng(seed).normal(size=(300, 10))
        named += "more accurate" in compare(NaiveBayes(), X, np.arange(300) % 2, seed=seed).verdict
    assert named <= 4


def test_the_verdict_names_whichever_model_the_data_were_made_for():
    random, y = np.random.default_rng(0), np.arange(600) % 2
    rings = random.normal(size=(600, 4)) * (1 + 2 * y[:, None])
    shared = 5 * random.normal(size=600)
    slanted = np.column_stack([shared + y, shared]) + 0.2 * random.normal(size=(600, 2))
    ending = " is more accurate, and its probabilities are better"
    assert compare(NaiveBayes(), rings, y).verdict == "Naive Bayes" + ending
    assert compare(NaiveBayes(), slanted, y).verdict.startswith(f"Logistic regression{ending}.")
    assert "only 20 rows" in compare(NaiveBayes(), rings[:20], y[:20]).verdict


def test_costs_apply_to_the_rivals_too():
    X, y = make_classification(200, 5, random_state=0)
    found = compare(NaiveBayes(costs={1: {0: 4}}), X, y, 3)
    verdict = found.verdicts[LOGISTIC]
    assert verdict.decision.tolist() == (verdict.posterior[1] > 0.2).tolist()


def test_with_costs_the_cheaper_model_is_named_by_its_interval():
    X, y = make_classification(1500, 12, n_redundant=8, flip_y=0.1, random_state=3)
    assert "cost" not in compare(NaiveBayes(), X, y).scores
    found = compare(NaiveBayes(costs={1: {0: 9}}), X, y)
    own, other = (
        9 * (found.verdicts[name].decision < y) + (found.verdicts[name].decision > y)
        for name in (BAYES, LOGISTIC)
    )
    assert found.scores.loc[[BAYES, LOGISTIC], "cost"].tolist() == [own.mean(), other.mean()]
    gaps = np.array([(other - own)[rows].mean() for rows in found.folds.tests])
    # 2.262 is the 97.5% point of Student's t with 9 degrees of freedom.
    margin = 2.262 * np.sqrt((1 / 10 + 1 / 9) * gaps.var(ddof=1))
    gap, low, high = found.differences.loc[LOGISTIC, "cost"]
    assert (gap - low, high - gap) == pytest.approx((margin, margin), rel=1e-3)
    assert gaps.mean() + margin < 0
    assert found.verdict.startswith("Logistic regression is cheaper")


def test_a_test_file_replaces_the_folds():
    X, y = example("penguins", "species")
    test_X, test_y = X[1::2].iloc[:, ::-1], y[1::2].copy()
    test_y.iloc[0] = "Emperor"
    with pytest.warns(UserWarning, match="1 test row left out.*Emperor"):
        found = compare(NaiveBayes(), X[::2], y[::2], test=(test_X, test_y))
    expected = NaiveBayes().fit(X[::2], y[::2]).score(test_X[1:], test_y[1:])
    assert found.scores.at[BAYES, "accuracy"] == pytest.approx(expected)
    assert found.scores.at[LOGISTIC, "accuracy"] > 0.95
    with pytest.raises(InputError, match="at least 2 rows of the classes"):
        compare(NaiveBayes(), X, y, test=(X, X["island"]))


def test_a_sample_says_so_and_keeps_a_rare_class():
    X, y = np.random.default_rng(0).normal(size=(500, 2)), [0] * 300 + [1] * 199 + [2]
    folds, (note,) = sample(split(prepare(NaiveBayes(), X, y)[0], 3), 100)
    assert "100 of the 500 rows" in str(note)
    assert np.bincount(folds.labels) == pytest.approx([60, 39, 1], abs=1)


def first_look(rows, **units):
    y = np.arange(rows) % 2
    X = np.random.default_rng(0).normal(y[:, None], size=(rows, 2))
    training, settings, _ = prepare(NaiveBayes(), X, y, **units)
    return compare_folds(split(training), settings, Setup(full=False))


def test_a_first_look_is_one_split_that_scores_as_a_fit_on_its_training_rows():
    found = first_look(60_000)
    assert "sample of the 60,000 rows: fitted on 33,334 and scored on 16,666" in found.sampled
    some, train, test = found.folds.training, found.folds.train(0), found.folds.rows
    X = np.column_stack([some.features[name].numbers for name in ("x0", "x1")])
    peer = GaussianNB().fit(X[train], some.labels[train])
    assert found.scores.at[BAYES, "accuracy"] == pytest.approx(
        peer.score(X[test], some.labels[test]), abs=1e-4
    )
    # Nothing overlaps, so the interval is Student's, over the parts of the scored rows.
    right = {name: own.decision == found.folds.labels for name, own in found.verdicts.items()}
    gaps = [right[TREE][part].mean() - right[BAYES][part].mean() for part in found.folds.parts]
    _, low, high = found.differences.loc[(TREE, "accuracy")]
    assert high - low == pytest.approx(np.ptp(ttest_1samp(gaps, 0).confidence_interval()))
    assert found.winner("log_loss", TREE) == BAYES


def test_a_first_look_keeps_groups_whole_and_scores_the_latest_rows():
    rows = np.arange(33_000)
    folds = first_look(len(rows), groups=rows // 100).folds
    sides = [folds.train(0), *(folds.rows[part] for part in folds.parts)]
    assert sum(len(np.unique(side // 100)) for side in sides) == 330
    assert str(folds) == "one split that keeps each group whole"
    folds = first_look(len(rows), time=-rows).folds
    assert folds.rows.tolist() == rows[:11_000].tolist()


def test_a_small_table_needs_no_first_look():
    found = first_look(600)
    assert (found.sampled, len(found.folds), len(found.folds.rows)) == ("", 10, 600)


@pytest.mark.parametrize(("name", "target"), [("titanic", "survived"), ("sms_spam", "label")])
def test_both_models_evidence_adds_up_to_their_log_odds(name, target):
    X, y = example(name, target)
    model = NaiveBayes(temperature=2)
    for found in (compare(model, X, y, 3), compare(model, X[::2], y[::2], test=(X[1::2], y[1::2]))):
        starts = set()
        for row in disagreements(found)[:8]:
            terms = evidence(found, row).set_index("feature")
            pd.testing.assert_series_equal(terms[:-1].sum(), terms.iloc[-1], check_names=False)
            assert terms[BAYES].iloc[-1] > 0 > terms[LOGISTIC].iloc[-1]
            starts.add(round(abs(terms[LOGISTIC].iloc[0]), 6))
        # What the features leave over is each fold's own constant, whatever the row.
        assert 1 <= len(starts) <= len(found.regressions)


def verdict_of(log_odds):
    return decide(np.log([0.5, 0.5]), np.array([np.zeros(len(log_odds)), log_odds]))


def test_curves_rank_rows_whose_probabilities_round_to_one():
    verdict, labels = verdict_of([50.0, 60, 70, 80]), np.array([0, 1, 0, 1])
    assert roc(verdict, labels, 1, [np.arange(4)])[1] == 3 / 4
    assert precision_recall(verdict, labels, 1)[1] == pytest.approx((1 + 2 / 3) / 2)


def test_long_curves_are_thinned_but_keep_their_ends():
    random = np.random.default_rng(0)
    verdict, labels = verdict_of(random.normal(size=5000)), random.integers(2, size=5000)
    curve, _ = roc(verdict, labels, 1, [np.arange(5000)])
    assert len(curve) <= MOST_POINTS
    assert curve.iloc[[0, -1]].to_numpy().tolist() == [[0, 0], [1, 1]]


def test_reliability_sets_claims_against_outcomes():
    curve, gap = reliability(verdict_of([np.log(9)] * 10), np.array([1] * 6 + [0] * 4), 1)
    assert curve.iloc[0].tolist() == pytest.approx([0.9, 0.6, 10])
    assert gap == pytest.approx(0.3)
