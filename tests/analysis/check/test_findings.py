import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, cross_validate, load_example
from nbviz.analysis.check.checkup import ALL_CLEAR, checkup
from nbviz.analysis.check.leaks import leaks_in
from nbviz.analysis.heldout.validation import validate
from nbviz.plots.check.findings import picture
from tests.tables import KINDS, mixed


def honest(seed=0, rows=1500, classes=2):
    """Rows drawn from a true naive Bayes model, with every sort of feature."""
    random = np.random.default_rng(seed)
    y = random.integers(0, classes, rows)

    def drawn(values, size):
        chances = random.dirichlet(np.full(values, 8), classes).cumsum(axis=1)
        return (random.random((rows, size, 1)) > chances[y, None, :-1]).sum(axis=2)

    X = pd.DataFrame({f"n{at}": random.normal(y * at / 3, 1 + y / 4) for at in range(4)})
    for at in range(3):
        X[f"c{at}"] = [f"v{code}" for code in drawn(at + 2, 1)[:, 0]]
    documents = zip(drawn(30, 40), random.integers(1, 40, rows), strict=True)
    X["note"] = [" ".join(f"w{code}" for code in words[:length]) for words, length in documents]
    return X.mask(random.random(X.shape) < 0.03), pd.Series(y).map("k{}".format)


def check(X, y, **options):
    model = NaiveBayes(**options).fit(X, y)
    found = checkup(model.fitted_model(), cross_validate(model, X, y))
    for finding in found.findings:
        assert finding.remedy or finding.advice
        figure, numbers = picture(finding.picture, model.fitted_model().names)
        assert figure.data
        assert len(numbers)
    return found


def only(X, y, **options):
    """The one finding, which its remedy must remove."""
    (finding,) = check(X, y, **options).findings
    if remedy := finding.remedy:
        kinds = {**options.get("kinds", {}), **remedy.kinds}
        assert not check(X, y, **{**options, **remedy.settings, "kinds": kinds}).findings
    return finding


@pytest.mark.parametrize("seed", range(12))
def test_a_true_naive_bayes_model_is_all_clear(seed):
    found = check(*honest(seed, classes=2 + seed % 3))
    assert [finding.sentence for finding in found.findings] == []
    assert found.summary[0] == ALL_CLEAR


@pytest.mark.parametrize("lengths", [(20, 21), (2, 200)])
def test_a_true_multinomial_is_all_clear_though_its_counts_share_a_length(lengths):
    random = np.random.default_rng(0)
    y, shares = random.integers(0, 2, 2000), np.array([[0.5, 0.4, 0.1], [0.45, 0.4, 0.15]])
    X = pd.DataFrame(random.multinomial(random.integers(*lengths, 2000), shares[y]))
    assert not check(X, y, family="multinomial").findings
    assert check(X.assign(twice=2 * X[2]), y, family="multinomial").findings


@pytest.mark.parametrize("column", ["n3", "n0", "c2"])
def test_a_duplicated_column_ranks_first(column):
    X, y = honest()
    X["skewed"] = np.random.default_rng(1).lognormal(size=len(X))
    first, second = check(X.assign(copy=X[column]), y).findings
    assert first.sentence.startswith(f"'{column}' and 'copy' say the same thing twice")
    assert first.remedy.kinds == {"copy": "ignore"}
    assert second.columns == ("skewed",)


def test_dependence_can_inflate_confidence_alone_or_cost_accuracy():
    random = np.random.default_rng(0)
    y = np.arange(4000) % 2
    weak, strong = random.normal(y, 1), random.normal(2 * y, 1)
    X = pd.DataFrame({"weak": weak, "copy": weak})
    assert "too sure of itself" in (sentence := only(X, y).sentence)
    assert "accuracy stays at" in sentence
    X = X.assign(again=weak, strong=strong)
    assert "costs accuracy" in check(X, y).findings[0].sentence


def test_dependence_that_does_no_harm_is_only_a_line_of_what_was_checked():
    # Neither of the two tells the class, so counting them twice changes next to nothing.
    random, y = np.random.default_rng(0), np.arange(4000) % 2
    noise = random.normal(size=len(y))
    X = pd.DataFrame({"a": noise, "b": random.normal(noise, 0.5), "c": random.normal(y)})
    checkup = check(X, y)
    assert not checkup.findings
    assert any("no harm that shows for 'a' and 'b'" in each.measured for each in checkup.outcomes)


def test_words_that_come_together_are_softened():
    X, y = honest()
    said = np.random.default_rng(1).random(len(X)) < np.where(y == "k0", 0.6, 0.3)
    X["note"] = X["note"].fillna("") + np.where(said, " terms and conditions apply", "")
    (finding,) = check(X, y).findings
    assert "too sure of itself" in finding.sentence
    assert finding.remedy.settings["temperature"] > 1
    assert finding.remedy.optimistic


def test_xor():
    table = load_example("xor")
    X, y = table[["x", "y"]], table["colour"]
    score, pair = check(X, y).findings
    assert (score.topic, pair.grade) == ("Score", "Serious")
    assert "the two gets 100% of held-out rows right" in pair.sentence
    assert not check(X, y, **pair.remedy.settings).findings


def test_a_model_that_is_worse_than_guessing_is_told_so_first():
    """Copies of one weak column overrule the prior. The classes are 60 to 40."""
    y = np.arange(1000) % 5 < 2
    weak = np.random.default_rng(0).normal(0.05 * y)
    X = pd.DataFrame({f"x{at}": weak for at in range(60)})
    right = cross_validate(NaiveBayes(), X, y).accuracy
    found = check(X, y)
    assert found.findings[0].sentence == (
        f"The model does worse than guessing: its accuracy is {100 * right:.3g}%, against 60% for "
        "guessing the majority."
    )
    assert "serious" in found.summary[0]
    priced = check(X, y, costs={True: {False: 0.5}})
    assert "worse than guessing: its cost per row is" in priced.findings[0].sentence


def test_a_rule_that_is_mostly_wrong_is_a_fault_only_at_equal_costs():
    y = np.arange(1000) % 10 == 0
    weak = np.random.default_rng(0).normal(0.8 * y)
    X = pd.DataFrame({f"x{at}": weak for at in range(8)})
    called = cross_validate(NaiveBayes(), X, y).predictions.to_numpy()
    said = f"calls {called.sum()} rows 'True', and is wrong about {(called & ~y).sum()} of them"
    assert said in check(X, y).findings[0].sentence
    for rule in ({"costs": {True: {False: 10}}}, {"threshold": {True: 0.1}}):
        assert "Score" not in [finding.topic for finding in check(X, y, **rule).findings]


@pytest.mark.parametrize("how", ["words", "numbers", "gaps"])
def test_a_leak_ranks_first(how):
    X, y = honest()
    random = np.random.default_rng(1)
    told, noise = (y == "k1") ^ (random.random(len(y)) < 0.02), random.normal(size=len(y))
    leak = {
        "words": told.map({True: "paid", False: "open"}),
        "numbers": noise + 8 * (y == "k1"),
        "gaps": np.where(told, noise, np.nan),
    }[how]
    first = check(X.assign(leak=leak, copy=X["n3"]), y).findings[0]
    assert (first.topic, first.remedy.kinds) == ("Leak", {"leak": "ignore"})
    assert first.sentence.startswith("Whether 'leak' is missing" if how == "gaps" else "'leak' ")


def test_gaps_are_judged_by_the_other_folds_alone():
    # A gap means a in the larger fold and b in the smaller, so each fold misleads the other.
    X = pd.DataFrame({"x": [np.nan, np.nan, 1.5, 1.5, np.nan, 1.5] * 10})
    folds = cross_validate(
        NaiveBayes("gaussian"), X, list("aabbba") * 10, [0, 0, 0, 0, 1, 1] * 10
    ).folds
    outcome = leaks_in(folds, {"x": "binned"})
    assert (outcome.measured, outcome.findings) == ("The best column alone, 'x', gets 0%.", [])


def test_a_bell_curve_that_fits_badly_but_not_one_that_is_rounded():
    X, y = honest()
    random = np.random.default_rng(1)
    X["rounded"] = random.normal(size=len(X)).round()
    X["humps"] = random.normal(random.choice([-4, 4], len(X)))
    assert only(X, y, kinds={"rounded": "gaussian"}).remedy.kinds == {"humps": "parzen"}


def test_a_class_with_no_variance():
    random = np.random.default_rng(0)
    y = np.arange(900) % 3
    X = pd.DataFrame({"dose": np.where(y == 1, 0.1, random.normal(size=900))})
    assert only(X, y).sentence.startswith("All 300 rows of the class '1' have 'dose' = 0.1")


def test_a_zero_count_matters_without_smoothing():
    X, y = honest()
    X.loc[0, "c0"] = "rare"
    X.loc[y[y != y[0]].index[:8], "c0"] = "rare"
    assert "happens to the true class in 1 held-out row." in only(X, y, smoothing=0).sentence


def test_values_that_training_never_saw():
    X, y = honest()
    X["code"] = [f"once {at}" if at % 5 == 0 else "usual" for at in range(len(X))]
    found = check(X, y, kinds={"code": "categorical"}).findings
    assert sorted(finding.sentence[:49] for finding in found) == [
        "20% of the held-out values in 'code' were never s",
        "In 'code', 20% of the rows have a value seen fewe",
    ]
    assert all(finding.remedy.kinds == {"code": "ignore"} for finding in found)


def test_combinations_seen_against_possible():
    cells = [(a, b) for a in "pqr" for b in "xyz" if (a, b) != ("p", "x")]
    found = check(pd.DataFrame(cells * 60, columns=["a", "b"]), np.arange(480) // 240)
    assert "8 seen of 9 possible." in [outcome.measured for outcome in found.outcomes]
    # Each margin holds a quarter of the 480 rows.
    assert any("expects 30 rows where a is p, b is x" in f.sentence for f in found.findings)


def test_a_small_class():
    X, y = honest()
    y[:6] = "rare"
    first = check(X[["n1", "n2"]], y).findings[0]
    assert first.sentence.startswith("The class 'rare' has only 6 rows")
    assert first.remedy.settings == {"priors": "uniform"}


def test_more_rows_help_a_model_with_many_weak_features():
    y = np.arange(400) % 2
    X = np.random.default_rng(0).normal(0.2 * y[:, None], size=(400, 150))
    (finding,) = check(X, y).findings
    assert finding.sentence.startswith("More rows would still help: going from 160 to 360 training")
    assert len(finding.remedy.kinds) == 75


def test_the_score_with_fewer_folds_equals_refitting():
    X, y = mixed(rows=120)
    model = NaiveBayes(kinds=KINDS).fit(X, y)
    held_out = cross_validate(model, X, y)
    fewer = validate(held_out.folds.shortened(4), model.fitted_model().settings)
    fold_of = held_out.folds.fold_of
    for fold in range(10):
        used, held = np.isin((fold_of - fold) % 10, [1, 2, 3, 4]), fold_of == fold
        expected = NaiveBayes(kinds=KINDS).fit(X[used], y[used]).predict_proba(X[held])
        assert fewer.probabilities[held].to_numpy() == pytest.approx(expected)


def test_a_gap_is_no_value_under_another_name():
    """Two boxes, of which every row has ticked one: they never occur together."""
    X, y = honest()
    ticked = np.arange(len(y)) % 2 == 0
    X = X.assign(male=np.where(ticked, "x", None), female=np.where(ticked, None, "x"))
    assert check(X, y).findings == []
    (finding,) = check(X.assign(again=X["c2"].str.replace("v", "w")), y).findings
    assert finding.columns == ("c2", "again")


def test_no_pair_is_offered_that_a_direction_would_switch_off():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 2)), columns=["a", "b"])
    finding = only(X, ((X["a"] > 0) ^ (X["b"] > 0)).astype(int), monotone={"a": 1})
    assert "tell the class together" in finding.sentence
    assert finding.remedy is None


def test_a_pair_that_is_off_does_not_excuse_a_dependence():
    random = np.random.default_rng(0)
    y = random.integers(2, size=2000)
    a = random.normal(y)
    X = pd.DataFrame({"a": a, "b": a + random.normal(size=2000) / 2})
    without, beside = (
        [finding.sentence for finding in check(X, y, monotone={"a": 1}, pairs=pairs).findings]
        for pairs in (None, {("a", "b"): ([0], [0])})
    )
    assert any("depend on each other" in sentence for sentence in without)
    assert beside == without


def test_a_lone_date_is_written_as_a_date():
    X, y = honest(rows=365)
    days = pd.Series(pd.date_range("2022-01-01", periods=365))
    days[4] = pd.Timestamp("1900-01-01")
    findings = check(X.assign(day=days), y, kinds={"day": "binned"}).findings
    (lone,) = (finding for finding in findings if finding.topic == "Values")
    assert "= 1900-01-01, where all the others lie from 2022-01-01 to 2022-12-31" in lone.sentence
    assert lone.remedy is None
