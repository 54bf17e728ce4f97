import contextlib
import html
import io
import math
import re

import numpy as np
import pandas as pd
import pytest
from streamlit.delta_generator import DeltaGenerator

from nbviz import NaiveBayes, load_example
from nbviz.project.files import File
from nbviz.project.workspace import build
from nbviz.report import document
from nbviz.storage import saved_model
from nbviz.ui.share import export, report
from nbviz.views.reporting import subject_of
from tests.headless import project_of, run_page, text_of
from tests.pages.test_scoring import give, scoring
from tests.tables import saved_bytes

AWKWARD = ['it\'s "x"', "back\\slash", "</script>", "{y}", "价格 $a$", "'); raise SystemExit #"]


@pytest.fixture
def seen(monkeypatch):
    """What the page last worked from, and what its downloads would hold."""
    found, show, subject_of = {}, export.show, report.subject_of

    def saved(work):
        # The dashboard's own model has no predict methods, so its statistics are given some.
        model = NaiveBayes.holding(work.model)
        found.update(model=model, saved=saved_model.dumps(work.saved))
        return show(work)

    def subject(work):
        return found.setdefault("subject", subject_of(work))

    monkeypatch.setattr(export, "show", saved)
    monkeypatch.setattr(report, "subject_of", subject)
    return found


def keep(source, **values):
    return run_page("share", source, **{"share.view": "Save and code"} | values)


def run_script(app):
    names = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(app.code[-1].value, names)
    return names


def assert_rebuilt(app, model, rows):
    rebuilt = run_script(app)["model"]
    np.testing.assert_array_equal(rebuilt.predict_log_proba(rows), model.predict_log_proba(rows))
    np.testing.assert_array_equal(rebuilt.predict(rows), model.predict(rows))


def test_the_script_rebuilds_a_model_with_awkward_names(seen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = load_example("penguins")[
        ["island", "bill_length_mm", "bill_depth_mm", "sex", "body_mass_g", "species"]
    ].set_axis(AWKWARD, axis=1)
    table[AWKWARD[-1]] = table[AWKWARD[-1]].replace({"Adelie": "A'\"\\"})
    table.to_csv("upload", index=False)
    app = keep(
        table,
        target=AWKWARD[-1],
        smoothing=0.25,
        kinds={AWKWARD[1]: "binned", AWKWARD[2]: "parzen", AWKWARD[3]: "ignore"},
        bins={AWKWARD[1]: [40, 45.5]},
        priors={"A'\"\\": 0.2, "Chinstrap": 0.5, "Gentoo": 0.3},
        costs={"Gentoo": {"Chinstrap": 50}},
        temperature=3,
        read={"missing": ["Biscoe"]},
    )
    assert seen["model"].kinds_[AWKWARD[2]] == "parzen"
    assert_rebuilt(app, seen["model"], table)


def test_a_cut_target_is_rebuilt_reopened_and_scored(seen):
    table = load_example("penguins")
    app = keep("penguins", target="body_mass_g", cut=12)
    model, content = seen["model"], seen["saved"]
    assert_rebuilt(app, model, table)
    labelled = table.dropna(subset="body_mass_g")
    right = (model.predict(labelled) == run_script(app)["y"].dropna()).sum()
    reopened = give(scoring(content), "new.csv", table.to_csv(index=False))
    assert f"{right} of 342 right" in text_of(reopened.main)


def test_the_script_of_a_saved_model_with_and_without_its_table(seen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = load_example("penguins")
    model = NaiveBayes(kinds={"year": "ignore"}).fit(table.drop(columns="species"), table.species)
    model.with_settings(kinds={"sex": "ignore"}, temperature=2).save("upload", everything=True)
    content = (tmp_path / "upload").read_bytes()
    app = keep(content, smoothing=0, kinds={"island": "ignore"}, temperature=1.0)
    assert seen["model"].kinds_["sex"] == "categorical"
    assert_rebuilt(app, seen["model"], table)

    table.rename(columns={"island": "Island"}).assign(more=1).to_csv("table.csv", index=False)
    project = project_of(app)
    project.table = File("table.csv", (tmp_path / "table.csv").read_bytes())
    project.history.take("Parzen", project.recipe.but(kinds={"body_mass_g": "parzen"}))
    assert "read_table" in app.run().code[-1].value
    assert_rebuilt(app, seen["model"], table)


def test_the_script_of_a_stated_model():
    posterior = run_script(keep("fake_accounts"))["why"].posterior
    odds = 0.89 * 0.2 * math.exp(-0.5) / (0.11 * 0.9 * math.exp(-0.125))
    assert posterior["real"] / posterior["fake"] == pytest.approx(odds)


def test_the_download_holds_the_pinned_scenarios(seen):
    keep("penguins", **{"explain.scenarios": {"Big": {"body_mass_g": 6000}}})
    assert saved_model.loads(seen["saved"]).scenarios == {"Big": {"body_mass_g": 6000}}


def sources():
    random = np.random.default_rng(0)
    wide = pd.DataFrame(random.integers(0, 3, (200, 40))).add_prefix("x")
    tiny = pd.DataFrame({"f": list("ppqq"), "y": list("aabb")})
    saved = saved_bytes(NaiveBayes().fit(tiny[["f"]], tiny.y))
    yield pytest.param(wide.assign(y=[f"c{at % 20}" for at in range(200)]), {}, id="20 classes")
    yield pytest.param(tiny, {"smoothing": 0}, id="4 rows")
    yield pytest.param(saved, {}, id="no rows")
    yield pytest.param("watermelon", {"smoothing": 0, "temperature": 2}, id="veto")
    yield pytest.param("fake_accounts", {}, id="stated")
    yield pytest.param("manning", {}, id="text")


@pytest.mark.parametrize(("source", "values"), list(sources()))
def test_every_view_opens_and_the_report_is_written(source, values, seen):
    for view in ("Talk", "Save and code", "Report"):
        app = run_page("share", source, **values, **{"share.view": view})
        assert "nb-problem" not in "".join(each.proto.body for each in app.main.get("html")[1:])
    html = document.render(seen["subject"], list(report.SECTIONS)).decode()
    assert html.count("<section id=") == 1 + len(report.SECTIONS)
    assert '<figure id="panel">' in html


def test_the_report_takes_the_grid_chosen_in_regions(seen):
    choices = {"regions.across": "body_mass_g", "regions.up": "sex", "share.view": "Report"}
    run_page("share", **choices, **{"regions.edges": {"body_mass_g": "2000, 4000, 7000"}})
    cells = seen["subject"].views["regions"]().blocks[0].numbers
    assert [*cells["body_mass_g"].unique()] == ["[2,000, 4,000)", "[4,000, 7,000]"]
    assert {*cells["sex"]} == {"female", "male"}


def test_the_model_is_trimmed_unless_everything_is_asked_for_and_says_what_it_reveals(monkeypatch):
    """The table is generated. One row has a town of its own."""
    offered = {}

    def offer(_, label, data, *more, **options):
        offered[label] = data

    monkeypatch.setattr(DeltaGenerator, "download_button", offer)
    towns = ["Nowhere", *["North", "South", "West"] * 33]
    table = pd.DataFrame({"town": towns, "pay": np.arange(100) + 0.125, "y": ["a", "b"] * 50})
    app = run_page("share", table, family="categorical", **{"share.view": "Save and code"})
    assert b"41.125" not in offered["Download the model"]()
    assert text_of(app.main).count("under 20 times") == 2  # Of the model, and of the workbook.
    next(box for box in app.checkbox if box.label == "Keep everything").check().run()
    assert b"41.125" in offered["Download the model"]()


def test_the_report_gives_each_scenarios_values_and_reasons():
    pinned = {"Book": {"X1": 2, "X2": "S"}, "Large": {"X1": 2, "X2": "L"}}
    app = run_page("explain", "lihang", smoothing=0, **{"explain.scenarios": pinned})
    written = html.unescape(
        document.render(subject_of(build(project_of(app))), ["scenarios"]).decode()
    )
    assert "The same in all: X1 = 2" in written
    # S is 3/6 of the negative rows against 1/9, and L is 4/9 of the positive against 1/6.
    assert re.search(r"Book: [^<]*'negative' is X2 = S \(×4.5\)", written)
    assert re.search(r"Large: [^<]*'positive' is X2 = L \(×2.7\)", written)
