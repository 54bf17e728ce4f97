import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from nbviz import NaiveBayes, cross_validate
from nbviz.analysis.explain.notable_rows import closest_calls, confidently_wrong
from tests.headless import run_page, text_of

VIEWS = ["Breakdown", "Nomogram", "What would flip it", "How sure", "Scenarios"]


def explain(source="penguins", **values):
    own = ("row", "edits", "view", "contrast", "locked", "scenarios", "factor")
    return run_page(
        "explain", source, **{f"explain.{k}" if k in own else k: v for k, v in values.items()}
    )


def click(app, label):
    next(button for button in app.main.button if button.label == label).click().run()
    assert not app.exception
    return text_of(app.main)


def test_a_what_if_stands_beside_what_was():
    app = explain(row=0)
    assert "species: Adelie , >99.9%" in text_of(app.main)
    app.number_input("number.bill_length_mm").set_value(70).run()
    text = text_of(app.main)
    assert "species: Chinstrap" in text
    assert "Adelie was >99.9% → <0.1%" in text
    assert "Outside the training range, 32.1 to 59.6" in text
    assert "species: Adelie" in click(app, "Reset")
    assert f"Adelie , {153 / 347:.1%}" in click(app, "Blank")


def test_the_decision_follows_the_costs():
    text = text_of(explain("lihang", costs={"positive": {"negative": 4}}).main)
    assert "Y: positive , 25%" in text
    assert "negative is more probable (75%)" in text


def test_one_click_applies_a_flip_and_a_locked_feature_is_left_alone():
    app = explain("weather_nominal", view=VIEWS[2], locked=["outlook"])
    text = text_of(app.main)
    assert "outlook from" not in text
    assert "humidity from high to normal gives yes" in text
    # The likelihood ratio is (3·1·4·3 / 5⁴) / (2·3·3·3 / 9⁴).
    assert f"prior of {1 / (1 + 36 / 625 / (54 / 6561)):.1%} for no" in text
    assert "play: yes" in click(app, "Apply")


def test_pinned_scenarios_stand_in_one_table():
    app = explain("lihang", view="Scenarios")
    app.text_input("explain.name").set_value("<b>book</b>")
    click(app, "Pin")
    app.selectbox("choice.X2").set_value("L").run()
    assert "<b>book</b> On screen Decision negative positive P(negative) 75% 20%" in text_of(
        app.main
    )
    assert "Y: negative" in click(app, "Open")
    assert "Decision" not in click(app, "Remove")


def test_a_factor_shows_the_rows_that_it_counts():
    app = explain("lihang", view="How sure", factor="X2 = S")
    assert "4 rows have it: 3 negative, 1 positive" in text_of(app.main)
    assert list(app.dataframe[0].value.X2) == ["S"] * 4


def test_any_two_classes_can_be_contrasted():
    text = text_of(explain(row=0, contrast=["Chinstrap", "Gentoo"]).main)
    assert "For Chinstrap over Gentoo, flipper_length_mm = 181" in text
    assert "Adelie >99.9%" in text


def test_rows_are_found_by_their_held_out_scores():
    random, y = np.random.default_rng(0), np.arange(80) % 2
    X, folds = random.normal(y, 1)[:, None], np.arange(80) // 20
    held_out = cross_validate(NaiveBayes(smooth_prior=False), X, y, folds)
    truth = np.concatenate(
        [
            GaussianNB().fit(X[folds != f], y[folds != f]).predict_proba(X[folds == f])
            for f in range(4)
        ]
    )[np.arange(80), y]
    assert list(confidently_wrong(held_out)) == list(np.argsort(truth)[: (truth < 0.5).sum()])
    assert closest_calls(held_out, None)[0] == np.abs(truth - 0.5).argmin()


AWKWARD = pd.DataFrame(
    {
        "**a**": ["> 5", "<b>", None, "> 5"],
        "x": [1.5, None, 2.5, 4.0],
        "same": [1.0] * 4,
        "y": ["<=50K", "$a$", "$a$", "<=50K"],
    }
)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    ("source", "values"),
    [
        ("fake_accounts", {}),
        ("manning", {"smoothing": 0, "edits": {"text": "Tokyo Macao"}}),
        ("wine", {"family": "multinomial", "temperature": 3, "row": {}}),
        (AWKWARD, {"target": "y", "smoothing": 0}),
        (
            "lihang",
            {"row": "x", "edits": {"X1": [], "X2": 7}, "contrast": [1], "scenarios": {"a": 1}},
        ),
    ],
    ids=["stated", "all ruled out", "blank counts", "four awkward rows", "a damaged link"],
)
def test_every_view_opens(source, values, view):
    bodies = [html.proto.body for html in explain(source, view=view, **values).main.get("html")]
    assert any('class="nb-answer"' in body for body in bodies)


def test_a_value_that_its_new_kind_refuses_can_be_cleared():
    app = explain("wine", family="multinomial", edits={"alcohol": -1})
    assert "cannot be negative" in text_of(app.main)
    assert "this is the prior" in click(app, "Start from a blank row")


def test_a_rewritten_text_is_a_new_row_and_an_edited_one_a_what_if():
    page = run_page("explain", "sms_spam")
    box = page.text_area[0]
    box.set_value(box.value + " prize").run()
    assert "Row 1 is labelled ham" in text_of(page.main)
    page.text_area[0].set_value("Claim your prize now").run()
    assert "A new row" in text_of(page.main)
    assert "was " not in text_of(page.main)
