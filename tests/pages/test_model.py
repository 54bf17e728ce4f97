import json

import numpy as np
import pandas as pd
import pytest

from nbviz.project import shaping
from nbviz.project.workspace import build, take_step
from nbviz.report.document import render
from nbviz.report.sections import available
from nbviz.views.regions import choice_of
from nbviz.views.reporting import subject_of
from nbviz.views.structure import feature_profiles
from tests.headless import project_of, run_page, text_of
from tests.tables import keywords

DETAILS = {"model.view": "One feature", "model.details": True}
EMBARKED = {"model.view": "One feature", "model.feature": "embarked"}


def editor_of(page):
    sent = (json.loads(each.proto.json or "{}") for each in page.main.get("bidi_component"))
    return next(data["shape"] for data in sent if "shape" in data)


def test_the_graph_counts_parameters():
    page = run_page("model", "weather_nominal", smoothing=0)
    assert "outlook tells most about play" in text_of(page.main)
    assert "0.25 bits, out of 0.94" in text_of(
        run_page("model", "weather_nominal", smoothing=9).main
    )
    assert "0.25 bits, out of 0.94" in text_of(page.main)  # Quinlan's 0.246 and 0.940.
    assert "learns only 13 numbers, where a table of every combination would need 71." in text_of(
        page.main
    )


def test_an_examples_english_stands_beside_its_names():
    page = run_page("model", "watermelon", **DETAILS)
    assert "清晰 clear" in text_of(page.main)
    assert "纹理 pattern tells most about 好瓜 good melon" in text_of(
        run_page("model", "watermelon").main
    )


def test_a_features_table_shows_counts_and_smoothed_probabilities():
    view = DETAILS | {"model.feature": "outlook"}
    page = run_page("model", "weather_nominal", smoothing=1, **view)
    assert "overcast 0 seen → 0.125 4 seen → 0.417" in text_of(page.main)  # 1/8 and 5/12


def test_one_click_chooses_a_kind_and_edges_can_be_typed():
    page = run_page("model", **DETAILS, **{"model.feature": "body_mass_g"})
    next(button for button in page.button if button.label == "Use parzen").click().run()
    assert "151 kernels" in text_of(page.main)
    page.text_input(key="model.edges").set_value("5000, 4000").run()
    assert "[4,000, 5,000)" in text_of(page.main)
    page.text_input(key="model.edges").set_value("heavy").run()
    assert "Edges must be numbers" in text_of(page.main)
    assert page.text_input(key="model.edges").value == "heavy"
    assert "[4,000, 5,000)" in text_of(page.main)


def test_weights_need_a_feature_that_is_not_a_curve():
    view = {"model.view": "Coefficients"}
    assert "Pick the Categorical family" in text_of(run_page("model", "wine", **view).main)
    page = run_page("model", "manning", smooth_prior=False, **view)
    assert "Intercept: −1.1" in text_of(page.main)  # log 1/3


def test_stated_parameters_become_the_model():
    page = run_page("model", **{"model.view": "State parameters"})
    next(own for own in page.button if own.label == "Use these parameters").click().run()
    assert "humidity tells most about class" in text_of(page.main)


@pytest.mark.parametrize("page", ["data", "tune", "regions", "compare", "check"])
def test_pages_that_need_rows_say_so(page):
    assert "stated" in text_of(run_page(page, "own_model").main)


def test_a_family_that_leaves_nothing_is_refused_and_nothing_changes():
    page = run_page("data", "weather_nominal")
    page.segmented_control(key="family").set_value("gaussian").run()
    assert "Try the family auto or categorical" in text_of(page.main)
    assert page.segmented_control(key="family").value == "auto"


def edit(page, make):
    """Take one of the editor's edits, and give the work that results."""
    project = project_of(page)
    made = make(build(project))
    take_step(project, made.label, project.recipe.but(spec=made.spec))
    return build(project)


def test_pools_grow_and_part_again():
    page = run_page("model", "titanic")
    edit(page, lambda work: shaping.pool(work, "embarked", ["Q", "S"]))
    work = edit(page, lambda work: shaping.pool(work, "embarked", ["C", "Q or S"], "any port"))
    assert work.model.spec.by_column("pools") == {"embarked": {"any port": ("C", "Q", "S")}}
    page = run_page("model", "titanic", pool=keywords(work.recipe)["pool"], **EMBARKED)
    assert editor_of(page)["lines"][0]["members"] == "'C', 'Q' and 'S'"  # So it can be parted.
    work = edit(page, lambda work: shaping.unpool(work, "embarked", "any port"))
    assert "pool" not in keywords(work.recipe)


def test_gaps_leave_with_their_weight():
    page = run_page("model", "titanic", gaps=["age"], weights={"age (gap)": 0.5, "sex": 2})
    settings = edit(page, lambda work: shaping.count_gaps(work, "age", False)).model.settings
    assert (settings.gaps, settings.weights) == ((), {"sex": 2})


def test_a_direction_keeps_the_steps_shown_and_goes_with_a_curve():
    page = run_page("model", "titanic", **DETAILS, **{"model.feature": "fare"})
    shown = [line["label"] for line in editor_of(page)["lines"]]
    page.selectbox(key="model.direction").set_value("The rate only rises").run()
    assert keywords(project_of(page).recipe)["monotone"] == {"fare": "survived"}
    assert "the direction of 'fare'" in build(project_of(page)).assessment.caveat
    assert [line["label"] for line in editor_of(page)["lines"]] == shown
    next(button for button in page.button if button.label == "Use gaussian").click().run()
    assert build(project_of(page)).model.kinds["fare"] == "gaussian"


def test_with_three_classes_a_factor_is_against_one_other_and_there_is_no_direction():
    sides = {"model.feature": "island", "overall.interest": "Adelie", "model.against": "Chinstrap"}
    dream = editor_of(run_page("model", **DETAILS, **sides))["lines"][1]
    assert (dream["label"], dream["rows"], dream["factor"]) == ("Dream", 124, "÷2.6")
    assert round((69 / 71) / (57 / 155), 1) == 2.6  # 68 of 68 Chinstraps, and 56 of 152 Adelies.
    page = run_page("model", **DETAILS, **{"model.feature": "body_mass_g"})
    assert "model.direction" not in [box.key for box in page.selectbox]


def test_cards_and_the_grid_start_from_the_models_steps():
    shaped = {
        "kinds": {"age": "binned"}, "bins": {"age": [18, 60]},
        "pool": {"embarked": {"north": ["Q", "S"]}},
        "regions.across": "age", "regions.up": "embarked",
    }  # fmt: skip
    work = build(project_of(run_page("model", "titanic", **shaped)))
    cards = {card.column: card for card in feature_profiles(work)}
    assert cards["age"].labels == ["< 18", "[18, 60)", "≥ 60"]
    assert cards["embarked"].labels == ["C", "north"]
    assert [name for name, card in cards.items() if card.skewed] == ["fare"]
    grid = choice_of(work).layout.grid(work)
    assert (grid.edges[0][1:-1].tolist(), grid.labels[1]) == ([18, 60], ("C", "north"))
    assert grid.outside == 0
    page = run_page("model", "titanic", **shaped)
    moved = edit(page, lambda work: shaping.change_edge(work, "age", [18, 60], 60, 50))
    assert choice_of(moved).layout.grid(moved).edges[0][1:-1].tolist() == [18, 50]


def test_check_finds_its_features_in_a_grid_of_the_models_steps():
    random = np.random.default_rng(0)
    x, y = random.random((2, 3000)).round(2)
    table = pd.DataFrame({"x": x, "y": y, "label": np.where(x + y > 1, "high", "low")})
    table = table[(x < 0.7) | (y < 0.7)]  # No row has both high.
    assert "Coverage" in text_of(run_page("check", table, family="categorical").main)


def test_points_replace_coefficients_for_steps_and_others_are_offered_a_scorecard():
    pool = {"outlook": {"dry": ["sunny", "overcast"]}}
    page = run_page("model", "weather_nominal", pool=pool, **{"model.view": "Coefficients"})
    assert "dry: overcast, sunny 9 33.3%" in text_of(page.main)
    assert "Predict 'yes' at 488 points or more" in text_of(page.main)  # 600 − 20 log₂ 50
    page = run_page("model", "titanic", **{"model.view": "Points"})
    assert "Tune as a scorecard" in [button.label for button in page.main.button]


def test_the_report_has_the_points_on_the_pages_scale():
    project = project_of(run_page("model", "weather_nominal", **{"model.base": 100}))
    subject = subject_of(build(project))
    assert "points" in available(subject)
    assert "at −12 points or more" in render(subject, ["points"]).decode()
