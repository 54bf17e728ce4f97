"""Pages order classes and ranges as people read them. Python keeps scikit-learn's order."""

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, cross_validate
from nbviz.project.workspace import build
from nbviz.storage import saved_model
from nbviz.table.names import Vocabulary
from tests.headless import panel_of, project_of, run_page, text_of

GRADES = ["grade 1", "grade 2", "grade 10"]
AT = np.random.default_rng(0).integers(3, size=90)
X = pd.DataFrame({"x": np.random.default_rng(1).normal(AT).round(2), "w": ["a", "b"] * 45})
Y = pd.Series(np.take(GRADES, AT), name="label")


def test_classes_with_numbers_change_no_result(tmp_path):
    app = run_page("explain", X.join(Y), priors=dict(zip(GRADES, [0.5, 0.3, 0.2], strict=True)))
    assert panel_of(app)["classes"] == GRADES
    work = build(project_of(app))
    model = NaiveBayes(priors=work.recipe.spec.priors).fit(X, Y)
    assert model.classes_.tolist() == np.unique(Y).tolist()
    expected = cross_validate(model, X, Y).probabilities[GRADES]
    np.testing.assert_allclose(work.held_out.verdict.posterior.T, expected)

    (path := tmp_path / "model.json").write_bytes(saved_model.dumps(work.saved))
    np.testing.assert_allclose(NaiveBayes.load(path).predict_proba(X), model.predict_proba(X))
    reopened = panel_of(run_page("explain", path.read_bytes()))
    assert reopened["classes"] == GRADES
    np.testing.assert_allclose(np.exp(reopened["prior"]["logs"][0]), [0.5, 0.3, 0.2])


@pytest.mark.parametrize("page", ["compare", "check", "regions", "decide", "model"])
def test_every_page_follows(page):
    app = run_page(page, X.join(Y))
    assert 'class="nb-problem"' not in "".join(own.proto.body for own in app.main.get("html"))
    right = cross_validate(NaiveBayes(), X, Y).right.sum()
    assert f"{right} of 90 right" in text_of(app.sidebar)


def test_a_target_cut_in_twelve():
    table = X.assign(label=np.arange(90) * 1.5)
    classes = panel_of(run_page("explain", table, target="label", cut=12))["classes"]
    assert [int(name.split(":")[0]) for name in classes] == list(range(1, 13))


@pytest.mark.parametrize(
    "names",
    [
        ["< 5", "[5, 10)", "[10, 100)", "≥ 100"],
        ["0-4", "5-9", "10-14", "none"],
        ["0.25 g", "0.5 g"],
    ],
)
def test_ranges_among_categories(names):
    assert list(Vocabulary.ordered(names[::-1]).names) == names


def test_dates_have_no_midnight_and_times_stay():
    days = pd.date_range("2024-03-01", periods=90)
    shown = run_page("data", X.assign(day=days, at=days + pd.Timedelta("9h")).join(Y)).dataframe[-1]
    first = shown.value.iloc[0]
    assert (str(first["day"]), str(first["at"])) == ("2024-03-01", "2024-03-01 09:00:00")
