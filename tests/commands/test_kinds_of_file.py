"""What the reader tells apart must reach the model, its file, and all that is shown of it."""

import io

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from nbviz import NaiveBayes, compare, flips, load_example, read_table, region_grid
from nbviz.analysis.explain.panel import panel
from nbviz.cli import main
from tests.headless import run_page, text_of

Y = pd.Series(["quick", "slow"] * 20, name="y")
WAITS = pd.DataFrame({"wait": pd.to_timedelta(np.arange(40) * 61 + (Y == "slow") * 7200, "s")})
TICKS = pd.DataFrame(
    {"s": ["sore throat;cough", "rash;back pain", "cough;fever", "back pain;rash;fever"] * 10}
)


@pytest.fixture
def run(capsys):
    def command(*words):
        assert main(list(map(str, words))) == 0
        return capsys.readouterr()

    return command


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_a_model_of_durations_scores_them_from_any_file(form, tmp_path, run):
    model = NaiveBayes().fit(WAITS, Y)
    model.save(tmp_path / "m.json")
    getattr(WAITS, f"to_{form}")(tmp_path / "new", index=False)
    scored = pd.read_csv(
        io.StringIO(run("predict", tmp_path / "m.json", tmp_path / "new", "--reasons").out)
    )
    np.testing.assert_allclose(scored[["P(quick)", "P(slow)"]], model.predict_proba(WAITS))
    assert scored.at[1, "reason 1"].startswith("wait = 2:01:01 (")


def test_durations_are_shown_as_people_write_them():
    model = NaiveBayes(kinds={"wait": "binned"}, bins=[1 / 24]).fit(WAITS, Y)
    assert "wait = 2:01:01 (bin ≥ 1:00:00)" in repr(model.explain({"wait": "2:01:01"}))
    grid = region_grid(WAITS.assign(other=Y), Y, "wait", "other")
    assert grid.labels[0][1] == "[0:30:00, 1:00:00)"
    app = run_page("explain", WAITS.assign(y=Y), **{"explain.edits": {"wait": 130 / 1440}})
    assert "wait from 0:00:00 to 2:10:00" in text_of(app.main)


def test_each_answer_is_one_word_in_the_model_its_file_and_its_what_ifs(tmp_path):
    NaiveBayes(kinds={"s": "text"}).fit(TICKS, Y).save(tmp_path / "m.json")
    model, row = NaiveBayes.load(tmp_path / "m.json"), {"s": "sore throat;fever"}
    assert set(model.explain(row).log_likelihood.index) == {"sore throat", "fever"}
    assert {own["word"] for own in panel(model.explain(row))["controls"]} == {
        "sore throat",
        "fever",
    }
    (flipped,) = flips(model, row).value
    assert set(flipped.split(";")) <= {"sore throat", "fever", "rash", "back pain"}
    assert model.explain({"s": flipped}).prediction == "slow"


def test_a_model_that_counted_words_goes_on_splitting_lists_into_words(tmp_path):
    spaced = TICKS.replace(";", " ", regex=True)
    model = NaiveBayes(kinds={"s": "text"}).fit(spaced, Y)
    model.save(tmp_path / "m.json")
    loaded = NaiveBayes.load(tmp_path / "m.json")
    np.testing.assert_array_equal(loaded.predict_proba(TICKS), model.predict_proba(spaced))


@pytest.mark.parametrize("frame", [pa.table, lambda table: dd.from_pandas(table, npartitions=2)])
def test_frames_of_other_libraries_are_matched_by_name(frame):
    X = load_example("penguins").select_dtypes("float")
    y = load_example("penguins")["species"]
    whole, swapped = NaiveBayes("gaussian").fit(X, y), X[X.columns[::-1]]
    np.testing.assert_allclose(whole.predict_proba(frame(swapped)), whole.predict_proba(X))
    pieces = NaiveBayes("gaussian").partial_fit(frame(X[:200]), y[:200])
    pieces.partial_fit(frame(swapped[200:]), y[200:])
    np.testing.assert_allclose(pieces.predict_proba(X), whole.predict_proba(X), atol=1e-9)
    assert pieces.feature_names_in_.tolist() == list(X)


def test_a_model_of_an_array_has_no_names_and_scores_a_frame_by_position():
    X = load_example("wine").select_dtypes("float")
    y = load_example("wine")["cultivar"]
    model = NaiveBayes().fit(X, y).fit(X.to_numpy(), y)
    assert not hasattr(model, "feature_names_in_")
    np.testing.assert_array_equal(model.predict_proba(X), model.predict_proba(X.to_numpy()))


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch, run):
    monkeypatch.setenv("HOME", str(tmp_path))
    WAITS.to_csv(tmp_path / "new.csv", index=False)
    NaiveBayes().fit(WAITS, Y).save("~/m.json")
    assert NaiveBayes.load("~/m.json").kinds_ == {"wait": "gaussian"}
    run("predict", "~/m.json", "~/new.csv", "-o", "~/out.csv")
    assert pd.read_csv(tmp_path / "out.csv").prediction.tolist() == Y.tolist()


def test_a_missing_code_takes_one_flag_and_stays_with_the_model(tmp_path, run):
    ages = pd.DataFrame({"age": [-999, -999, -999, *np.arange(37) + 20.5], "y": Y})
    ages.to_csv(path := tmp_path / "t.csv", index=False)
    run("fit", path, "--target", "y", "--missing-in", "age=-999", "-o", tmp_path / "m.json")
    scored = pd.read_csv(io.StringIO(run("predict", tmp_path / "m.json", path).out))
    assert scored["P(slow)"][:3].tolist() == [0.5] * 3


def test_the_gravest_notes_come_first_and_name_both_sides(tmp_path, run):
    table = load_example("penguins")
    table.to_csv(tmp_path / "t.csv", index=False)
    table.loc[0, "species"], table.loc[1, "island"] = "Emperor", "Ross"
    table.rename(columns={"body_mass_g": "mass_g"}).to_csv(tmp_path / "new.csv", index=False)
    said = run("predict", tmp_path / "t.csv", tmp_path / "new.csv", "--target", "species").err
    absent, unknown, *_ = (line for line in said.splitlines() if "new.csv," in line)
    assert "'body_mass_g'. It has 'mass_g'" in absent
    assert "'Emperor'. Its classes are 'Adelie'" in unknown


def test_labels_that_differ_by_a_full_stop_are_matched(tmp_path, run):
    WAITS.assign(y=Y).to_csv(tmp_path / "t.csv", index=False)
    WAITS.assign(y=Y + ".").to_csv(tmp_path / "new.csv", index=False)
    said = run("predict", tmp_path / "t.csv", tmp_path / "new.csv", "--target", "y").err
    assert "40 of 40 right" in said
    with pytest.warns(UserWarning, match="'slow.' is taken as the class 'slow'"):
        assert compare(NaiveBayes(), WAITS, Y, test=(WAITS, Y + ".")).scores.accuracy.iloc[0] == 1


def test_a_scored_workbook_has_numbers_and_dates_and_keeps_codes(tmp_path, run):
    rows = "".join(f"0{n + 10},{n}.5,2024-03-{n + 1:02},{'ab'[n % 2]}\n" for n in range(12))
    (path := tmp_path / "t.csv").write_text("code,size,day,y\n" + rows)
    run("predict", path, path, "--target", "y", "-o", tmp_path / "out.xlsx")
    first = pd.read_excel(tmp_path / "out.xlsx", engine="openpyxl", dtype=object).iloc[0]
    assert first[:3].tolist() == ["010", 0.5, pd.Timestamp("2024-03-01")]


def test_a_column_too_small_for_a_curve_is_not_called_constant():
    tiny = pd.DataFrame({"x": (np.arange(40) + 0.5) * 1e-300, "w": np.arange(40) % 3 + 0.5, "y": Y})
    assert "differ by under 10⁻¹⁵⁰" in text_of(run_page("data", tiny).main)
    assert "spike" not in text_of(run_page("check", tiny).main)


def test_a_western_file_may_start_like_a_bitmap():
    content = "BMI,ville\n22,Genève\n23,Zürich à côté\n".encode("cp1252")
    assert read_table(io.BytesIO(content)).ville[0] == "Genève"
