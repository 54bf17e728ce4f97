"""Every model has scikit-learn's order of classes. Pages show them as people read them."""

import base64
import json
import re

import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, cross_validate
from nbviz.cli import main
from nbviz.project.files import File
from nbviz.project.workspace import build
from nbviz.report.document import render
from nbviz.storage import archive, saved_model
from nbviz.table.names import Vocabulary
from nbviz.views.reporting import subject_of
from tests.headless import panel_of, project_of, run_page, text_of

GRADES = ["grade 1", "grade 2", "grade 10"]
AT = np.random.default_rng(0).integers(3, size=90)
X = pd.DataFrame({"x": np.random.default_rng(1).normal(AT).round(2), "w": ["a", "b"] * 45})
Y = pd.Series(np.take(GRADES, AT), name="label")


def classes_shown(app):
    panel = panel_of(app)
    return [panel["classes"][at] for at in panel["shown"]]


def test_a_project_has_the_model_that_python_has(tmp_path):
    priors = dict(zip(GRADES, [0.5, 0.3, 0.2], strict=True))
    app = run_page("explain", X.join(Y), priors=priors)
    assert classes_shown(app) == GRADES
    work = build(project_of(app))
    assert work.model.names == ("grade 1", "grade 10", "grade 2")
    model = NaiveBayes(priors=priors).fit(X, Y)
    expected = cross_validate(model, X, Y).probabilities
    np.testing.assert_array_equal(work.held_out.verdict.posterior.T, expected)

    (path := tmp_path / "model.json").write_bytes(saved_model.dumps(work.saved))
    np.testing.assert_allclose(NaiveBayes.load(path).predict_proba(X), model.predict_proba(X))
    reopened = run_page("explain", path.read_bytes())
    assert classes_shown(reopened) == GRADES
    np.testing.assert_allclose(np.exp(panel_of(reopened)["prior"]["logs"][0]), [0.5, 0.2, 0.3])


def test_a_table_and_its_project_predict_in_the_same_columns(tmp_path):
    table, project, model = (tmp_path / name for name in ("t.csv", "t.nbviz", "t.json"))
    X.join(Y).to_csv(table, index=False)
    project.write_bytes(archive.dumps(project_of(run_page("explain", X.join(Y)))))
    main(["fit", str(table), "--target", "label", "-o", str(model)])
    for source in (model, project):
        main(["predict", str(source), str(table), "-o", str(scored := tmp_path / "scored.csv")])
        columns = pd.read_csv(scored).filter(like="P(").columns
        assert columns.tolist() == ["P(grade 1)", "P(grade 10)", "P(grade 2)"]


def graded(names):
    """Its folds follow the time, so they do not depend on what the classes are called."""
    random = np.random.default_rng(0)
    at = random.integers(len(names), size=401)
    x = random.normal(at)
    return pd.DataFrame({
        "x": x.round(2),
        "z": (x + random.normal(at % 2, 0.4)).round(2),
        "w": np.where(random.random(401) < (at + 1) / (len(names) + 1), "a", "b"),
        "day": np.arange(401),
        "label": np.take(names, at),
    })  # fmt: skip


def rounded(value):
    """Plotly's JSON, without the last bits that the order of a sum decides."""
    if isinstance(value, dict) and "bdata" in value:
        value = np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"]).tolist()
    if isinstance(value, dict):
        return {key: rounded(part) for key, part in value.items()}
    if isinstance(value, list):
        return [rounded(part) for part in value]
    return round(value, 3) + 0.0 if isinstance(value, float) else value


def on_screen(app):
    """The page's words, tables, lists of options, figures and slides."""
    for element in [*app.main, *app.sidebar]:
        if element.type == "html":
            yield element.proto.body
        elif element.type == "plotly_chart":
            yield str(rounded(json.loads(element.proto.spec)))
        elif element.type == "dataframe":
            yield element.value.to_csv()
        elif element.type in ("selectbox", "multiselect", "menu_button"):
            yield str(element.proto.options)
        elif element.type == "text_input":
            yield f"{element.label} {element.value}"
        elif element.type == "bidi_component":
            data = json.loads(element.proto.json or "{}")
            yield str(rounded([data.get("shape"), data if "cards" in data else None]))
            # The last slide is Compare's verdict, whose majority breaks a tie by position.
            slides = data.get("slides", ())[:-1]
            yield from (re.sub(r"(?s)<figure.*?</figure>", "", slide) for slide in slides)


def seen(page, view, names):
    table = graded(names)
    chosen = {
        f"{page}.view": view,
        "explain.scenarios": {"Pinned": {"x": 1}},
        "model.details": True,
        "regions.points": True,
        "decide.priors": True,
        "overall.levers": {"x": []},
    }
    app = run_page(
        page, table, target="label", time="day", costs={names[0]: {names[-1]: 4}},
        priors={name: 2 * at / len(names) / (len(names) + 1) for at, name in enumerate(names, 1)},
        family="categorical" if view in ("Coefficients", "Points") else "auto", **chosen,
    )  # fmt: skip
    if view == "Score a file":
        project_of(app).new = File("new.csv", table.head(40).to_csv(index=False).encode())
        app.run()
    if view == "Report":
        report = render(subject_of(build(project_of(app))), ["scenarios", "data"]).decode()
        return re.sub(r"(?s)<(script|style).*?</\1>", "", report)
    return "\n".join(on_screen(app))


VIEWS = {
    "data": [""],
    "model": ["Every feature", "One feature", "Coefficients"],
    "explain": ["What would flip it", "How sure", "Scenarios"],
    "regions": ["Observed", "Naive Bayes", "Difference"],
    "compare": ["Confusion", "Why they disagree"],
    "check": ["Findings"],
    "decide": ["Costs and priors", "Score a file", "What if"],
    "share": ["Report", "Talk"],
}


@pytest.mark.parametrize("grades", [[9, 10], [1, 2, 10], range(5, 13)], ids=["2", "3", "8"])
@pytest.mark.parametrize(("page", "view"), [(p, view) for p in VIEWS for view in VIEWS[p]])
def test_a_page_looks_as_if_the_names_sorted_as_they_read(page, view, grades):
    view = "Points" if view == "Coefficients" and len(grades) == 2 else view
    shown = seen(page, view, [f"grade {grade}" for grade in grades])
    # With 90 in place of 10, the names are as long, and sort as they read.
    twin = seen(page, view, [f"grade {grade + 80 * (grade > 9)}" for grade in grades])
    expected = re.sub(r"grade 9(?=\d)", "grade 1", twin)
    assert "grade 10" in shown
    if view == "How sure":  # Its random draws go by position.
        shown, expected = (re.findall(r"grade \d+|#\w{6}", text) for text in (shown, expected))
    assert shown == expected


@pytest.mark.parametrize("page", ["compare", "check", "regions", "decide", "model"])
def test_every_page_follows(page):
    app = run_page(page, X.join(Y))
    assert 'class="nb-problem"' not in "".join(own.proto.body for own in app.main.get("html"))
    right = cross_validate(NaiveBayes(), X, Y).right.sum()
    assert f"{right} of 90 right" in text_of(app.sidebar)


def test_a_target_cut_in_twelve():
    table = X.assign(label=np.arange(90) * 1.5)
    classes = classes_shown(run_page("explain", table, target="label", cut=12))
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
