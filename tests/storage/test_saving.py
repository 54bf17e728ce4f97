import copy
import json
import math
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from nbviz import InputError, NaiveBayes
from nbviz.likelihoods import KINDS
from nbviz.model.saved import Reading
from nbviz.storage import saved_model
from tests.tables import saved_bytes

# Promised for good: never write this file again. A later format gets a sample beside it.
SAMPLE = Path(__file__).parents[1] / "samples" / "model-version-1.json"

# The made-up rows behind the sample.
ROWS = pd.DataFrame(
    {
        "colour": ["red", "red", "blue", "青", "blue", "blue"],
        "weight": [1.0, 2.0, 3.0, 4.0, 6.0, 8.0],
        "length": [1.0, 2.0, 3.0, 3.0, 5.0, 7.0],
        "age": [5, 15, 25, 25, 35, 45],
        "calls": [2, 1, 0, 0, 1, 0],
        "mails": [0, 1, 0, 2, 2, 1],
        "note": ["good good", "good day", "fine", "bad day", "bad", "很差"],
        "shop": ["a", "b", "a", "b", "b", "b"],
        "id": ["r1", "r2", "r3", "r4", "r5", "r6"],
    }
)
Y = pd.Series(["keep"] * 3 + ["leave"] * 3, name="outcome")
EVERY_KIND = {
    "colour": "categorical",
    "weight": "gaussian",
    "length": "parzen",
    "age": "binned",
    "calls": "counts",
    "mails": "counts",
    "note": "text",
    "shop": "categorical",
    "id": "ignore",
}
NO_TEXT = EVERY_KIND | {"note": "ignore"}
NEW = pd.concat(
    [
        ROWS,
        ROWS.assign(colour="green", weight=np.nan, length=1e3, note="bad good unheard"),
        ROWS.assign(age=ROWS.age[::-1].to_numpy(), calls=3),
    ]
)


def reopened(model, folder, everything=False):
    model.save(folder / "model.json", everything)
    return NaiveBayes.load(folder / "model.json")


def assert_same(first, second, rows=NEW):
    np.testing.assert_array_equal(first.predict_log_proba(rows), second.predict_log_proba(rows))
    np.testing.assert_array_equal(first.predict(rows), second.predict(rows))
    assert first.kinds_ == second.kinds_


def test_the_sample_has_every_kind_of_its_version():
    assert set(NaiveBayes.load(SAMPLE).kinds_.values()) == {
        *("categorical", "gaussian", "parzen", "binned", "counts", "text", "ignore")
    }


@pytest.mark.parametrize("smoothing", [0, 0.3, 1])
@pytest.mark.parametrize("kind", [*KINDS, "all"])
def test_saving_then_loading_gives_equal_predictions(kind, smoothing, tmp_path):
    kinds = {name: own if kind in (own, "all") else "ignore" for name, own in EVERY_KIND.items()}
    kinds |= {"calls": kind} if kind == "poisson" else {}
    kinds |= {"weight": kind} if kind == "lognormal" else {}
    kinds |= {"note": kind} if kind == "phrases" else {}
    model = NaiveBayes(kinds=kinds, smoothing=smoothing).fit(ROWS, Y)
    assert_same(model, reopened(model, tmp_path))
    if smoothing == 0 and kind in ("categorical", "text", "all"):
        assert np.isneginf(model.predict_log_proba(NEW)).any()


@pytest.mark.parametrize(
    "chosen",
    [
        {"costs": {"leave": {"keep": 40}}, "temperature": 7.0},
        {"priors": [0.9, 0.1], "variance": "sample", "variance_floor": 0.5},
        {"priors": "uniform", "bins": "supervised"},
        {"smooth_prior": False, "bins": [10, 30]},
        {"bins": {"age": 2}, "smoothing": 0},
        {"kinds": {"calls": "ignore", "length": "binned", "age": "parzen"}},
    ],
)
def test_settings_survive_and_still_move_without_the_rows(chosen, tmp_path):
    model = NaiveBayes(kinds=EVERY_KIND).fit(ROWS, Y)
    refitted = NaiveBayes(**chosen | {"kinds": EVERY_KIND | chosen.get("kinds", {})}).fit(ROWS, Y)
    assert_same(refitted, reopened(model.with_settings(**chosen), tmp_path))
    assert_same(refitted, reopened(model, tmp_path, everything=True).with_settings(**chosen))


def test_the_version_2_sample_gives_what_arithmetic_gives():
    model = NaiveBayes.load(SAMPLE.with_name("model-version-2.json"))
    # Weights of 1, 2, 3 and 4, 6, 8 have squares of 2 and 8. The classes made 3 calls and 1.
    bell = stats.norm.pdf(3.5, [2, 6], math.sqrt((2 + 8) / 6))
    joint = bell * stats.poisson.pmf(2, [(3 + 1) / 3, (1 + 1) / 3])
    found = model.explain({"weight": 3.5, "calls": 2}).posterior
    np.testing.assert_allclose(found, joint / joint.sum())


def test_a_column_saved_switched_off_can_be_switched_back_on(tmp_path):
    model = NaiveBayes(kinds=EVERY_KIND).fit(ROWS, Y)
    loaded = reopened(model.with_settings(kinds={"weight": "ignore"}), tmp_path, everything=True)
    assert_same(model, loaded.with_settings(kinds={"weight": "gaussian"}))


def test_priors_may_name_a_class_that_the_rows_lack(tmp_path):
    priors = {"keep": 0.1, "leave": 0.3, "pause": 0.6}
    model = NaiveBayes(kinds=EVERY_KIND, priors=priors).fit(ROWS, Y)
    loaded = reopened(model, tmp_path)
    assert_same(model, loaded)
    assert np.exp(loaded.explain({}).log_prior).tolist() == pytest.approx([1 / 4, 3 / 4])


def test_priors_that_favour_only_an_absent_class_still_reopen(tmp_path):
    model = NaiveBayes(kinds=EVERY_KIND, priors={"keep": 0, "leave": 0, "pause": 1}).fit(ROWS, Y)
    assert_same(model, reopened(model, tmp_path))


def test_a_loaded_model_goes_on_counting(tmp_path):
    first = NaiveBayes(kinds=EVERY_KIND).fit(ROWS[::2], Y[::2])
    loaded = reopened(first, tmp_path, everything=True).partial_fit(ROWS[1::2], Y[1::2])
    whole = NaiveBayes(kinds=EVERY_KIND).fit(ROWS, Y)
    np.testing.assert_allclose(loaded.predict_proba(NEW), whole.predict_proba(NEW), atol=1e-12)


@pytest.mark.parametrize(
    "labels", [[0, 1], [False, True], [0.5, 2.0], ["012", "12"], ["Yes", "yes"], ["是", "否"]]
)
def test_classes_keep_their_type(labels, tmp_path):
    y = np.repeat(labels, 3)
    model = NaiveBayes(kinds=EVERY_KIND, priors=[0.2, 0.8], costs=[[0, 3], [1, 0]]).fit(ROWS, y)
    loaded = reopened(model, tmp_path)
    assert_same(model, loaded)
    assert {type(label) for label in loaded.classes_.tolist()} == {type(labels[0])}


def test_rounded_histograms_empty_columns_and_arrays(tmp_path):
    X = np.random.default_rng(0).normal(size=(6000, 4))
    X[:, 2:] = np.nan
    kinds = {0: "parzen", 1: "binned", 2: "gaussian", 3: "parzen"}
    model = NaiveBayes(kinds=kinds).fit(X, X[:, 0] + X[:, 1] > 0)
    assert_same(model, reopened(model, tmp_path), X[:50])


def test_a_stated_model(tmp_path):
    model = NaiveBayes.from_parameters(
        {"real": 0.89, "fake": 0.11},
        categorical={"photo": {"real": {0: 0.2, 1: 0.8}, "fake": {0: 0.9, 1: 0.1}}},
        gaussian={"posts": {"real": (0.2, 0.01), "fake": (0.05, 0.01)}},
    )
    posterior = reopened(model, tmp_path).explain({"photo": 0, "posts": 0.1}).posterior
    odds = 0.89 * 0.2 * math.exp(-0.5) / (0.11 * 0.9 * math.exp(-0.125))
    assert posterior["real"] / posterior["fake"] == pytest.approx(odds)


def test_the_version_1_sample_gives_what_arithmetic_gives():
    def bell(x, mean, variance):
        return math.exp(-((x - mean) ** 2) / (2 * variance)) / math.sqrt(2 * math.pi * variance)

    def kernels(x, centres, iqr):
        width = 0.9 * iqr / 1.34 * 3**-0.2
        return sum(bell(x, centre, width**2) for centre in centres) / 3

    # λ = 0.5. Each pair is (keep, leave); "shop" is switched off.
    factors = [
        (2.5 / 4.5, 0.5 / 4.5),  # red, of three colours
        (bell(3.5, 2, 2 / 3), bell(3.5, 6, 8 / 3)),
        (kernels(4, [1, 2, 3], 1), kernels(4, [3, 5, 7], 2)),
        (1.5 / 4.5, 1.5 / 4.5),  # the bin [20, 30), of three
        ((3.5 / 5) ** 2 * 1.5 / 5, (1.5 / 7) ** 2 * 5.5 / 7),  # two calls and a mail
        (0.5 / 8.5, 2.5 / 9.5),  # "bad", of seven words
    ]
    joint = np.array([0.7, 0.3]) * np.prod(factors, axis=0) ** (1 / 2)
    model = NaiveBayes.load(SAMPLE)
    row = {"colour": "red", "weight": 3.5, "length": 4, "age": 22, "calls": 2, "mails": 1}
    why = model.explain(row | {"note": "Bad!", "shop": "a"})
    np.testing.assert_allclose(why.posterior, joint / joint.sum(), rtol=1e-12)
    # Missing a leaver costs nine times as much, which outweighs the likelier class.
    assert (why.posterior.idxmax(), why.prediction) == ("keep", "leave")
    saved = saved_model.read(SAMPLE)
    assert saved.scenarios == {"A heavy one": {"colour": "青", "weight": 7.5, "note": None}}
    assert saved.reading == Reading(("-999",), keep_case=True)


def test_scenarios_and_reading_outlive_a_change_of_settings(tmp_path):
    NaiveBayes.load(SAMPLE).with_settings(smoothing=2).save(tmp_path / "again.json")
    before, after = saved_model.read(SAMPLE), saved_model.read(tmp_path / "again.json")
    assert (after.scenarios, after.reading) == (before.scenarios, before.reading)


def test_the_file_is_strict_json_whatever_a_scenario_holds():
    row = {"a": np.nan, "b": np.int64(3), "c": pd.Timestamp("2024-05-01"), "d": "\udc80"}
    saved = replace(saved_model.read(SAMPLE), scenarios={"odd": row})
    document = json.loads(
        saved_model.dumps(saved, everything=True).decode(), parse_constant=pytest.fail
    )
    assert document["scenarios"]["odd"] == {"a": None, "b": 3, "c": "2024-05-01", "d": "\udc80"}


def test_an_ignored_column_reveals_only_its_name():
    content = saved_bytes(NaiveBayes(kinds=EVERY_KIND).fit(ROWS, Y))
    assert b'"id"' in content
    assert b"r1" not in content


def edited(**fields):
    return json.dumps(json.loads(SAMPLE.read_bytes()) | fields).encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a saved nbviz model"),
        (b"a,b\n1,2\n", "not a saved nbviz model"),
        (b"\x80\x04\x95 a pickle", "not a saved nbviz model"),
        (b'{"rows": []}', 'lacks "format"'),
        (b"[" * 100_000, "not a saved nbviz model"),
        (SAMPLE.read_bytes()[:900], "damaged: it is cut short"),
        (edited(version=5), "newer nbviz, in format version 5"),
        (edited(version=True), "damaged: it has no version"),
        (edited(class_counts=[3, -3]), "damaged"),
        (edited(classes=["leave", "keep"]), "damaged: its classes are out of order"),
        (edited(statistics=[]), "damaged: it has no statistic for 'colour'"),
        (SAMPLE.read_bytes().replace(b"[1.0, 8.0]", b"[NaN, 8.0]"), "damaged"),
        (SAMPLE.read_bytes().replace(b"[1.0, 8.0]", b"[8.0, 1.0]"), "range of 'weight'"),
        (SAMPLE.read_bytes().replace(b'"values": ["calls"', b'"values": ["x"'), "damaged"),
        (SAMPLE.read_bytes().replace(b"[[0.0, 2.0]", b"[[3.0, 2.0]"), "counts is out of order"),
    ],
    ids=range(15),
)
def test_a_bad_file_gets_a_clear_message(content, message, tmp_path):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(InputError, match=message):
        NaiveBayes.load(tmp_path / "model.json")


def test_an_editor_may_add_a_mark_fields_and_another_order():
    document = json.loads(edited(comment="approved"))
    content = b"\xef\xbb\xbf" + json.dumps(document, indent=4, sort_keys=True).encode()
    assert saved_model.is_saved_model(content)
    assert saved_model.loads(content).scenarios == saved_model.read(SAMPLE).scenarios
    assert_same(NaiveBayes.holding(saved_model.loads(content).model), NaiveBayes.load(SAMPLE))
    assert not saved_model.is_saved_model(b'{"product": "nbviz-model", "sold": 3}\n')


def places(value, path=()):
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield (*path, key)
        yield from places(value[key], (*path, key))


DOCUMENT = json.loads(SAMPLE.read_bytes())


@settings(max_examples=300)
@given(
    st.sampled_from(list(places(DOCUMENT))),
    st.sampled_from(["gone", None, -1, 0, 0.5, math.nan, math.inf, True, "x", "text", [], {}]),
)
def test_any_damage_gives_a_message_or_a_model_that_works(path, replacement):
    holder = document = copy.deepcopy(DOCUMENT)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = replacement
    if replacement == "gone":
        del holder[path[-1]]
    try:
        saved = saved_model.loads(json.dumps(document).encode())
    except InputError:
        return
    np.testing.assert_allclose(NaiveBayes.holding(saved.model).predict_proba(NEW).sum(axis=1), 1)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "model.json").write_text("the old one")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        NaiveBayes.load(SAMPLE).save(tmp_path / "model.json")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {
        "model.json": "the old one"
    }


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        NaiveBayes.load(tmp_path / "absent.json")
    with pytest.raises(InputError, match="Cannot write"):
        NaiveBayes.load(SAMPLE).save(tmp_path / "absent" / "model.json")
