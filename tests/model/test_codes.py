"""Codes are no amounts. The expected model is one of a table in which they were parted by hand."""

import json
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone

import nbviz
from nbviz import InputError, NaiveBayes
from nbviz.analysis.compare.design import Encoding
from nbviz.analysis.explain.panel import panel
from nbviz.errors import NoteWarning
from nbviz.table.features import Features
from tests.tables import with_codes

X, Y = with_codes()
CODES = {"age": [-999, 999]}
IS_CODE = X["age"].isin(CODES["age"])
PARTED = X.assign(
    age=X["age"].mask(IS_CODE),
    which=X["age"].map("code {}".format).where(IS_CODE, "a number").mask(X["age"].isna()),
)
PAIRED = {"pairs": {("age", "home"): ([40], None)}}


def assert_alike(model, other, rows=X, other_rows=X):
    np.testing.assert_allclose(model.predict_proba(rows), other.predict_proba(other_rows))


@pytest.mark.parametrize("settings", [{}, {"family": "categorical"}, {"family": "gaussian"}])
def test_they_are_guessed_in_every_family_and_said_once(settings):
    with pytest.warns(NoteWarning, match="age: -999 and 999 are taken as codes"):
        model = NaiveBayes(**settings).fit(X, Y)
    by_hand = NaiveBayes(kinds={"which": "categorical"}, **settings).fit(PARTED, Y)
    assert_alike(model, by_hand, other_rows=PARTED)


@pytest.mark.parametrize("kind", ["gaussian", "binned", "parzen", "lognormal", "poisson"])
def test_given_codes_stay_out_of_any_kind_and_of_pairs_and_share_the_weight(kind):
    settings = {"kinds": {"age": kind}, "cap": 5, **PAIRED}
    with warnings.catch_warnings(action="error"):
        model = NaiveBayes(codes=CODES, weights={"age": 0.5}, **settings).fit(X, Y)
    by_hand = NaiveBayes(weights={"age": 0.5, "which": 0.5}, **settings).fit(PARTED, Y)
    assert_alike(model, by_hand, other_rows=PARTED)


def test_counts_can_have_codes_dense_or_sparse():
    counts = X[["age"]].assign(other=np.arange(len(X)) % 7).fillna(0)
    model = NaiveBayes(family="multinomial").fit(counts, Y)
    which = counts["age"].astype(str).where(IS_CODE, "a number")
    parted = counts.assign(age=PARTED["age"], which=which)
    by_hand = NaiveBayes(family="multinomial", kinds={"which": "categorical"}).fit(parted, Y)
    assert_alike(model, by_hand, counts, parted)
    matrix = sparse.csr_array(counts.to_numpy())
    given = NaiveBayes(family="multinomial", codes={0: CODES["age"]}).fit(matrix, Y)
    assert_alike(given, model, matrix, counts)


@pytest.mark.parametrize("settings", [{"codes": {}}, {"kinds": {"age": "gaussian"}}])
def test_none_are_guessed_if_none_are_wanted_or_the_kind_is_named(settings):
    why = NaiveBayes(**settings).fit(X, Y).explain({"age": -999})
    ages = X["age"][Y == "bad"]
    density = -0.5 * ((-999 - ages.mean()) / ages.std(ddof=0)) ** 2
    density -= np.log(ages.std(ddof=0) * np.sqrt(2 * np.pi))
    assert why.log_likelihood.index.tolist() == ["age", "home"]
    assert why.log_likelihood.loc["age", "bad"] == pytest.approx(density)


def test_the_kind_goes_by_the_amounts():
    mostly_coded = X.assign(age=X["age"].mask(X.index % 3 > 0, -999))
    assert NaiveBayes().fit(mostly_coded, Y).kinds_["age"] == "gaussian"


def test_a_code_is_explained_and_is_present_to_a_gap():
    with warnings.catch_warnings(action="error"):
        model = NaiveBayes(codes=CODES, gaps=["age"]).fit(X, Y)
        why = model.explain({"age": -999, "home": "own"})
    ages = X["age"][Y == "bad"].dropna()
    share = ((ages == -999).sum() + 1) / (len(ages) + 3)
    assert why.log_likelihood.loc["age (code)", "bad"] == pytest.approx(np.log(share))
    assert "age = -999 (a code, not an amount" in repr(why)
    assert "age (gap) = present" in repr(why)


def test_folds_have_the_codes_of_all_rows():
    folds = np.arange(len(X)) % 5
    held_out = nbviz.cross_validate(NaiveBayes(), X, Y, folds)
    by_hand = nbviz.cross_validate(NaiveBayes(), PARTED, Y, folds)
    np.testing.assert_allclose(held_out.verdict.posterior, by_hand.verdict.posterior)


@pytest.mark.parametrize("scorecard", [False, True])
def test_auto_tune_keeps_them_and_so_does_a_clone(scorecard):
    tuned = nbviz.auto_tune(NaiveBayes(), X, Y, nested=False, scorecard=scorecard).model
    assert tuned.codes == CODES
    assert_alike(clone(tuned).fit(X, Y), tuned)


@pytest.mark.parametrize("step", [1, 10])  # In tens, the ages start as categories.
def test_a_scorecard_has_a_line_for_each_and_adds_up(step):
    rows = X.assign(age=X["age"].where(IS_CODE, X["age"] // step))
    card = nbviz.auto_tune(NaiveBayes(gaps=["age"]), rows, Y, nested=False, scorecard=True).model
    lines = nbviz.points(card, "good")
    ages = lines[lines["feature"] == "age"].set_index("value")
    assert ages["rows"].sum() == len(X)
    assert ages["rows"].iloc[:2].to_dict() == {
        str(code): (X["age"] == code).sum() for code in CODES["age"]
    }
    for line, age in (("-999", -999), ("999", 999), (ages.index[2], 0), ("(missing)", np.nan)):
        bad, good = card.explain({"age": age}).posterior
        score = lines["points"][0] + ages["points"][line]
        assert score == pytest.approx(600 + 20 * np.log2(good / bad / 50))


def test_chunks_and_partitions_give_the_whole():
    whole, chunked = NaiveBayes(**PAIRED).fit(X, Y), NaiveBayes(**PAIRED)
    for rows in np.array_split(np.arange(len(X)), 3):
        chunked.partial_fit(X.iloc[rows], Y.iloc[rows])
    assert_alike(chunked, whole)
    parts = pytest.importorskip("dask.dataframe").from_pandas(X.assign(y=Y), npartitions=3)
    assert_alike(NaiveBayes(**PAIRED).fit(parts[list(X)], parts["y"]), whole)


def test_a_code_that_the_first_chunk_lacked_is_named():
    first = X["age"] != 999
    model = NaiveBayes().partial_fit(X[first], Y[first])
    with pytest.warns(NoteWarning, match="age: 999 is taken as an amount, because"):
        model.partial_fit(X, Y)


def test_a_saved_model_keeps_them_and_a_damaged_one_is_refused(tmp_path):
    model, path = NaiveBayes(**PAIRED).fit(X, Y), tmp_path / "model.json"
    model.save(path)
    assert_alike(NaiveBayes.load(path), model)
    saved = json.loads(path.read_text())
    saved["statistics"] = [part for part in saved["statistics"] if not part.get("code")]
    path.write_text(json.dumps(saved))
    with pytest.raises(InputError, match="age"):
        NaiveBayes.load(path)


def test_they_outlast_another_kind_but_others_need_the_rows():
    model = NaiveBayes(family="categorical").fit(X, Y)
    smooth = model.with_settings(kinds={"age": "parzen"})
    assert_alike(
        smooth, NaiveBayes(family="categorical", kinds=smooth.kinds, codes=CODES).fit(X, Y)
    )
    assert_alike(clone(smooth).fit(X, Y), smooth)
    for codes in ({}, {"age": [999]}):
        with pytest.raises(InputError, match="'age' was counted with other codes"):
            model.with_settings(codes=codes)


@pytest.mark.parametrize(
    ("codes", "message"),
    [
        ([-999], "must give each column its codes"),
        ({"age": ["none"]}, "must be numbers"),
        ({"age": [np.nan]}, "must be numbers"),
        ({"age": range(51)}, "limit of 50 codes"),
        ({"aeg": [1]}, "no feature 'aeg'"),
        ({"home": [1]}, "'home' cannot be given codes"),
    ],
)
def test_bad_codes_are_refused(codes, message):
    with pytest.raises(InputError, match=message):
        NaiveBayes(codes=codes).fit(X, Y)


@pytest.mark.parametrize("family", ["auto", "categorical"])
def test_the_panel_moves_to_and_from_a_code(family):
    model = NaiveBayes(family=family, **PAIRED).fit(X, Y)
    payload = panel(model.explain({"age": 40, "home": "own"}))
    at = next(at for at, one in enumerate(payload["controls"]) if one["column"] == "age")
    values, usual = payload["controls"][at]["values"], payload["smoothings"].index(1)
    assert (values[0], values[-1]) == (-999, 999)
    for stop, age in [*enumerate(values), (-1, None)]:
        stops = [control["at"] for control in payload["controls"]]
        stops[at], total, said = stop, 0, {}
        for factor in payload["factors"]:
            state = sum(read["steps"][stops[read["control"]]] for read in factor["reads"])
            total += np.array(factor["logs"][min(usual, len(factor["logs"]) - 1)][state])
            said[factor["name"]] = factor["says"][factor["say"][0][state]]["silent"]
        why = model.explain({"age": age, "home": "own"})
        np.testing.assert_allclose(total, why.total)
        assert said == {one.column + one.suffix: one.silent for one in why.factors}


@pytest.mark.parametrize("age", [-999, 999, 25, 60])
def test_a_flip_leads_to_an_amount(age):
    model, row = NaiveBayes().fit(X, Y), {"age": age, "home": "own"}
    flip = nbviz.flips(model, row, locked=["home"]).iloc[0]
    changed = model.explain(row | {"age": flip["value"]})
    assert PARTED["age"].min() <= flip["value"] <= PARTED["age"].max()
    assert flip["prediction"] == changed.prediction != model.explain(row).prediction
    assert flip["probability"] == pytest.approx(changed.posterior.max())


def test_more_of_a_code_is_drift_of_the_codes_and_not_of_the_amounts():
    new = X.assign(age=X["age"].mask(X.index % 2 > 0, -999))
    changes = nbviz.drift(NaiveBayes().fit(X, Y), new).set_index("feature")
    assert changes["changed"].to_dict() == {"age (code)": True, "age": False, "home": False}


def test_a_rival_gets_the_amounts_and_a_mark_for_each_code():
    features = Features.of(pd.DataFrame({"age": [30, -999, 999, np.nan]}))
    design = Encoding(features, {"age": "gaussian"}, {"age": (-999.0, 999.0)}).design(features)
    np.testing.assert_array_equal(design.numbers[:, 0], [30, np.nan, np.nan, np.nan])
    assert design.marks.toarray().argmax(axis=1).tolist() == [2, 0, 1, 3]


def test_slices_and_regions_keep_them_off_the_scale():
    slices = nbviz.slices(NaiveBayes(), X, Y, by="age").set_index("value")
    assert slices["rows"]["-999 (code)"] == (X["age"] == -999).sum()
    assert nbviz.region_grid(X, Y, "age", "home").counts.sum() == PARTED["age"].count()


def test_a_shift_moves_the_amounts_and_leaves_the_codes():
    model = NaiveBayes().fit(X, Y)
    after = nbviz.shift(model, X, {"age": lambda age: age + 5})["after"]
    older = X.assign(age=X["age"].where(IS_CODE, X["age"] + 5))
    np.testing.assert_allclose(after, model.predict_proba(older).mean(axis=0))


def test_a_code_that_no_row_had_gets_a_line_of_no_points():
    model = NaiveBayes(family="categorical", codes={"age": [-999, -1, 999]}).fit(X, Y)
    lines = nbviz.points(model, "good").set_index("value")
    assert lines.loc["-1", ["rows", "points"]].tolist() == [0, 0]
    assert model.explain({"age": -1}).total.tolist() == [0, 0]


@pytest.mark.parametrize("everything", [False, True])
@pytest.mark.parametrize("family", ["auto", "categorical", "multinomial"])
@pytest.mark.parametrize("off", ["age", "again"])
def test_a_model_is_saved_with_a_coded_column_switched_off(tmp_path, family, off, everything):
    rows = X.assign(again=X["age"].to_numpy()[::-1], other=np.arange(len(X)) % 17)
    model = NaiveBayes(family=family).fit(rows, Y).with_settings(kinds={off: "ignore"})
    model.save(tmp_path / "model.json", everything=everything)
    assert_alike(NaiveBayes.load(tmp_path / "model.json"), model, rows, rows)
