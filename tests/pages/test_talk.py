"""Keeping views, and editing the talk that they make."""

import math

import pandas as pd
import pytest
from msgspec.structs import replace

from nbviz.markup.slides import KeptChart, KeptDrawing, KeptSheet, KeptWords
from nbviz.markup.tree import rows_of, text_of
from nbviz.project.workspace import build
from nbviz.storage import talks
from nbviz.ui.state import browser
from tests import headless
from tests.headless import project_of, run_page, talk_of


def keep(app):
    assert not app.button("keep view").click().run().exception
    return talk_of(app)[-1]


def parts_of(slide):
    return [part for row in slide.rows for column in row for part in column]


def words_of(slide):
    return " ".join(text_of(part.tree) for part in parts_of(slide) if isinstance(part, KeptWords))


def talk_view(app):
    """Share, in the same visit."""
    project_of(app).views["share"] = "Talk"
    return headless.run_in(app.session_state["visit"], "share")


def click(app, label):
    assert not next(own for own in app.button if own.label == label).click().run().exception


def titles(app):
    return [item.slide.title for item in talk_of(app)]


@pytest.mark.parametrize(
    ("page", "view", "kinds"),
    [
        ("explain", "Why", {KeptDrawing}),
        ("data", "", {KeptSheet, KeptChart}),
        ("model", "Every feature", {KeptDrawing}),
        ("model", "One feature", {KeptDrawing}),
        ("model", "Points", {KeptSheet}),
        ("tune", "Weights", {KeptSheet, KeptChart}),
        ("regions", "Observed", {KeptChart}),
        ("compare", "Verdict", {KeptSheet, KeptChart}),
        ("decide", "Budget", {KeptChart}),
    ],
)
def test_a_view_is_kept_with_its_figures_and_without_the_sidebar_or_hints(page, view, kinds):
    app = run_page(page, "weather_nominal", **({f"{page}.view": view} if view else {}))
    slide = keep(app).slide
    assert kinds <= {*map(type, parts_of(slide))}
    assert page == "explain" or slide.title in headless.text_of(app.main)
    for word in ("Held-out accuracy", "lick", "sidebar"):
        assert word not in words_of(slide)
    assert app.button("keep view").label == "Kept as slide 1"
    keep(app)
    assert len(talk_of(app)) == 1


def test_a_view_is_kept_in_reading_order_and_columns_without_what_folds_away():
    rows = keep(run_page("compare", "penguins")).slide.rows
    assert [[type(column[0]) for column in row] for row in rows][-3:] == [
        [KeptSheet], [KeptChart, KeptChart], [KeptWords],
    ]  # fmt: skip
    scores = next(part for row in rows for part in row[0] if isinstance(part, KeptSheet))
    assert [line[0] for line in rows_of(scores.tree)][:2] == ["Model", "naive Bayes"]


def test_a_kept_view_holds_no_other_rows_value():
    """The table is generated. Its greatest amount would point to one person."""
    amounts = [*range(100, 159), 987.654]
    table = pd.DataFrame({"amount": amounts, "y": ["a", "b"] * 30})
    for page, values in (("explain", {}), ("model", {"model.view": "One feature"})):
        assert "987.65" not in repr(keep(run_page(page, table, **values)).slide)


def test_a_kept_view_holds_no_id_and_no_word_that_is_not_drawn():
    """The table is generated. Only one text has the phone number."""
    texts = [f"{'good fine' if at % 2 else 'bad poor'} word{at % 60} of mine" for at in range(240)]
    texts[1] += " 07123456789"
    customers = [f"C-{7919 * (at + 1) % 100_000}" for at in range(240)]
    table = pd.DataFrame({"customer_id": customers, "text": texts, "y": ["a", "b"] * 120})
    app = run_page("explain", table)
    assert "C-7919" in headless.text_of(app.main)
    assert "C-7919" not in repr(keep(app).slide)
    slide = repr(keep(run_page("model", table, **{"model.view": "Coefficients"})).slide)
    assert ("poor" in slide, "07123456789" in slide) == (True, False)


def test_a_kept_cost_matrix_names_its_classes():
    app = run_page("decide", "penguins", **{"decide.view": "Costs and priors"})
    sheet = next(part for part in parts_of(keep(app).slide) if isinstance(part, KeptSheet))
    assert next(iter(rows_of(sheet.tree)))[1:] == ["as Adelie", "as Chinstrap", "as Gentoo"]


def test_the_way_back_restores_the_model_and_the_choices_and_loses_nothing(monkeypatch):
    went = []
    monkeypatch.setattr(browser, "go_to", went.append)
    app = run_page("explain", "lihang", smoothing=0, **{"explain.row": {"X1": 2, "X2": "S"}})
    keep(app)
    visit, project = app.session_state["visit"], project_of(app)
    project.history.take("Set λ to 5", project.recipe.but(smoothing=5))
    project.pages.overall.levers = {"X1": ["1"]}
    project.pages.explain.row, project.pages.explain.scenarios = 7, {"Later": {"X1": 3}}
    visit.switch("penguins")

    click(talk_view(app), "Go to this view")
    back = visit.project
    assert (visit.key, went, build(back).model.settings.smoothing) == ("lihang", ["explain"], 0)
    assert back.pages.explain.row == {"X1": 2, "X2": "S"}
    assert [*back.pages.explain.scenarios] == ["Later"]
    assert back.pages.overall.levers == {"X1": ["1"]}
    assert back.history.previous.label == "Set λ to 5"


def test_the_ready_talk_is_kept_by_its_first_edit_and_then_edited_like_any_other():
    app = run_page("share", "lihang", **{"share.view": "Talk"})
    assert "A ready talk" in headless.text_of(app.main)
    assert talk_of(app) == []
    click(app, "Move down")
    first, second, *rest = titles(app)
    assert (first, second) == ("Bayes' rule", "Predicting Y from 2 features")
    click(app, "Add text")
    next(own for own in app.main.text_input if own.label == "Title").set_value("A break").run()
    app.main.text_area[-1].set_value("Back at 11").run()
    assert talk_of(app)[2].slide.note == "Back at 11"
    click(app, "Remove")
    assert titles(app) == [first, second, *rest]
    click(app, "Undo removal")
    assert titles(app) == [first, second, "A break", *rest]


def test_the_only_slide_comes_back_alone_and_another_tabs_slide_is_not_lost():
    app = run_page("data", "lihang")
    item, talk = keep(app), app.session_state["visit"].space.talk
    app = talk_view(app)
    click(app, "Remove")
    assert "A ready talk" in headless.text_of(app.main)
    click(app, "Undo removal")
    assert talk.items() == [item]
    talk.change(lambda items: [replace(item, id="other"), *items])
    click(app, "Remove")
    assert [own.id for own in talk.items()] == ["other"]


def test_a_full_talk_refuses_a_view_and_says_what_to_do(monkeypatch):
    monkeypatch.setattr(talks, "MAX_SLIDES", 0)
    app = run_page("data", "lihang").button("keep view").click().run()
    assert "This view was not kept. The talk would pass its limit" in headless.text_of(app.main)
    assert talk_of(app) == []


def test_the_ready_talk_works_out_the_watermelon_as_the_book_does():
    app = run_page("share", "watermelon", **{"share.view": "Talk"})
    click(app, "Add text")
    slides = {item.slide.title: item.slide for item in talk_of(app)}

    sheet, curves = parts_of(slides["密度 density = 0.697"])
    assert isinstance(sheet, KeptSheet)
    heights = [trace["y"][0] for trace in curves.traces if trace["x"] == [0.697]]
    assert sorted(heights) == pytest.approx([1.203, 1.959], abs=0.005)  # Zhou (2016), section 7.3
    (zero,) = parts_of(slides["A count of zero rules out '是 yes'"])
    assert "0 / 8" in text_of(zero.tree)
    laplace, _ = parts_of(slides["Adding λ = 1 to every count removes the zero"])
    assert f"(0 + 1) / (8 + 3) {1 / 11:.3}" in text_of(laplace.tree)
    assert math.isclose(parts_of(slides["A new row, at λ = 0"])[0].data["smoothing"], 0)
    assert [*slides][-1] == "Logistic regression beside naive Bayes"


def test_of_many_classes_a_slide_shows_the_likeliest_and_the_one_that_a_zero_rules_out():
    """The table is generated: six classes, of which the last never has the first row's colour."""
    labels = [f"kind {at}" for at in range(6)] * 10
    colours = ["blue" if label == "kind 5" or at > 29 else "red" for at, label in enumerate(labels)]
    table = pd.DataFrame({"colour": colours, "y": labels})
    app = run_page("share", table, **{"share.view": "Talk"})
    click(app, "Add text")
    slides = {item.slide.title: item.slide for item in talk_of(app)}
    (sheet,) = parts_of(slides["A count of zero rules out 'kind 5'"])
    header, *_, posterior = rows_of(sheet.tree)
    assert header[1:] == ["kind 0", "kind 1", "kind 5"]
    assert posterior[1:] == ["20%", "20%", "0%"]
    assert "over all 6 classes" in text_of(sheet.tree)
