import numpy as np
import pandas as pd
import pytest

from nbviz import NaiveBayes, auto_tune, cross_validate, load_example
from nbviz.project.files import File
from nbviz.table.examples import examples
from nbviz.wording import percent
from tests.headless import project_of, run_page, text_of
from tests.tables import keywords

VIEWS = {
    "tune": ["Auto-tune", "Weights", "λ and variance"],
    "decide": ["Budget", "Costs and priors", "What if"],
    "compare": ["Verdict", "Confusion", "Curves", "Learning curve", "Why they disagree"],
}  # fmt: skip
TITANIC_KINDS = examples()["titanic"].settings["kinds"]
ODD = ["<b>$a$</b>", "**好瓜** > 5"]
CASES = {
    "zero": ("weather_numeric", {"smoothing": 0.0}),
    "text": ("manning", {}),
    "set": (
        "penguins",
        {"costs": {"Adelie": {"Gentoo": 3}}, "temperature": 2, "priors": "uniform"},
    ),
    "four rows": (pd.DataFrame({"x": [1.5, 2.5, None, 9.0], "class": ODD * 2}), {}),
    "many classes": (
        pd.DataFrame({"x": np.arange(61) / 7, "class": [f"c{n // 3}" for n in range(61)]}),
        {},
    ),
}


def view(page, name, source="titanic", **values):
    return run_page(page, source, **{f"{page}.view": name}, **values)


def click(app, start):
    next(button for button in app.button if button.label.startswith(start)).click().run()
    assert not app.exception


def chosen(app, name):
    return keywords(project_of(app).recipe).get(name)


def accuracy(**settings):
    table = load_example("titanic")
    model = NaiveBayes(kinds=TITANIC_KINDS, **settings)
    return percent(
        cross_validate(model, table.drop(columns="survived"), table["survived"]).accuracy
    )


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("page", VIEWS)
def test_every_view_answers_or_says_why_not(page, case):
    source, values = CASES[case]
    for name in VIEWS[page]:
        app = view(page, name, source, **values, **{"compare.draws": 5})
        markup = " ".join(element.proto.body for element in app.main.get("html"))
        assert 'class="nb-answer"' in markup or 'class="nb-notice"' in markup, name
        assert 'class="nb-problem"' not in markup, name
        assert ODD[0] not in markup, name


def test_a_miss_that_costs_five_alarms_sets_the_rule_and_can_be_undone():
    app = view("decide", "Costs and priors")
    app.text_input("decide miss").set_value("5").run()
    costs = {"survived": {"died": 5}}
    assert chosen(app, "costs") == costs
    assert "above 16.7%" in text_of(app.main)
    assert f"{accuracy()} → {accuracy(costs=costs)}" in text_of(app.main)
    click(app, "Use best")
    assert chosen(app, "costs") == costs
    assert list(chosen(app, "threshold")) == ["survived"]
    assert app.text_input("decide miss").value == "5"
    click(app, "Undo")
    assert chosen(app, "costs") == costs
    click(app, "Undo")
    assert (chosen(app, "costs"), app.text_input("decide miss").value) == (None, "1")


def test_with_costs_the_comparison_says_what_each_model_costs():
    assert "Cost per row" not in text_of(view("compare", "Verdict").main)
    said = text_of(view("compare", "Verdict", costs={"survived": {"died": 5}}).main)
    assert "Cost per row" in said
    # Always guessing "died" misses the 500 survivors of 1,309, at 5 each.
    assert f" ms {5 * 500 / 1309:.2f} " in said


def test_a_change_in_the_sidebar_shows_its_effect_too():
    app = view("tune", "λ and variance")
    app.text_input("typed smoothing").set_value("1000").run()
    assert f"Set λ to 1000. Held-out accuracy {accuracy()} → {accuracy(smoothing=1000)}" in text_of(
        app.main
    )
    click(app, "Use λ")
    assert float(app.text_input("typed smoothing").value) < 1000


def test_typed_priors_are_scored_on_their_own_mix():
    app = view(
        "decide",
        "Costs and priors",
        priors={"died": 0.5, "survived": 0.5},
        **{"decide.priors": True},
    )
    app.text_input("decide prior 0").set_value("90").run()
    assert chosen(app, "priors") == pytest.approx({"died": 0.9, "survived": 0.1})
    assert "Reweighted to the priors" in text_of(app.main)


def test_one_click_fits_a_temperature_or_drops_a_feature():
    app = view("tune", "Weights")
    click(app, "Use ")
    assert chosen(app, "temperature") > 1
    assert "optimistic" in text_of(app.main)
    app = view("tune", "Weights")
    click(app, "Switch off")
    assert list(chosen(app, "kinds").values()) == ["ignore"] * (len(TITANIC_KINDS) + 1)


def test_auto_tune_changes_the_model_and_undo_restores_it():
    app = view("tune", "Auto-tune")
    click(app, "Run auto-tune")
    assert "Tuned. The model gets" in text_of(app.main)
    table = load_example("titanic")
    y, kept = table.pop("survived"), [n for n, kind in TITANIC_KINDS.items() if kind != "ignore"]
    expected = auto_tune(NaiveBayes(kinds=TITANIC_KINDS), table, y, keep=kept)
    assert f"accuracy {percent(expected.nested.accuracy)}" in text_of(app.sidebar)
    assert expected.summary[0] in text_of(app.main)
    app.text_input("typed smoothing").set_value("5").run()
    edited = cross_validate(expected.model.with_settings(smoothing=5), table, y)
    assert f"That is {edited.right.sum():,} of 1,309 right" in text_of(app.sidebar)
    assert "auto-tuned anew in each" in text_of(app.sidebar)
    app.segmented_control("tune.view").set_value("Weights").run()
    click(app, "Undo")
    click(app, "Undo")
    assert (chosen(app, "kinds"), chosen(app, "weights")) == (TITANIC_KINDS, None)
    assert "auto-tuned" not in text_of(app.sidebar)
    assert "optimistic" not in text_of(app.sidebar)


def test_a_verdict_for_the_regression_offers_auto_tune_and_is_then_nested():
    app = view("compare", "Verdict")
    click(app, "Auto-tune naive Bayes")
    assert "tuned anew inside each fold" in text_of(app.main)
    assert chosen(app, "weights")


def test_a_pair_comes_from_regions_and_from_check():
    table = load_example("xor")
    y = table.pop(table.columns[-1])
    for page, name in (("regions", "Difference"), ("check", "Findings")):
        app = view(page, name, "xor")
        click(app, "Add this pair to the model")
        expected = cross_validate(NaiveBayes(pairs=chosen(app, "pairs")), table, y).accuracy
        assert expected > 0.95
        assert f"→ {percent(expected)}" in text_of(app.main)


def test_a_test_file_is_used_or_refused_with_a_reason():
    app, table = view("compare", "Verdict", "penguins"), load_example("penguins")[::4]
    for given, said in (
        (table, "the test file's 86 rows"),
        (table.drop(columns="species"), "no column 'species'"),
    ):
        file = File("test.csv", given.to_csv(index=False).encode())
        project_of(app).test = file
        assert said in text_of(app.run().main)


def test_a_small_table_has_no_roc_curve_and_says_why():
    app = view("compare", "Curves", "watermelon")
    assert "a fold holds under 20 rows" in text_of(app.main)
    assert not app.get("plotly_chart")
    assert "Naive Bayes's AUC is" in text_of(view("compare", "Curves").main)


@pytest.mark.parametrize("case", CASES)
def test_versions_show_in_every_view_and_their_names_stay_text(case):
    source, values = CASES[case]
    app = view("compare", "Verdict", source, **values)
    app.text_input("compare.name").set_value(ODD[0]).run()
    app.text_input("typed smoothing").set_value("7").run()
    assert f"'{ODD[0]}': With λ" in text_of(app.main)
    click(app, "Add the three families")
    for name in ("Confusion", "Curves", "Why they disagree", "Verdict"):
        app.segmented_control("compare.view").set_value(name).run()
        markup = " ".join(element.proto.body for element in app.main.get("html"))
        assert not app.exception, name
        assert 'class="nb-problem"' not in markup, name
        assert ODD[0] not in markup, name
    app.button("use version 0").click().run()
    assert project_of(app).recipe == project_of(app).history.steps[0].recipe
    assert f"'{ODD[0]}', in use" in text_of(app.main)
