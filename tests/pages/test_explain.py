import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from nbviz import NaiveBayes, cross_validate
from nbviz.analysis.explain.notable_rows import closest_calls, confidently_wrong
from tests.headless import panel_of, project_of, run_page, text_of

VIEWS = ["Why", "What would flip it", "How sure", "Scenarios"]


def explain(source="penguins", **values):
    own = ("row", "edits", "view", "contrast", "scenarios", "factor")
    return run_page(
        "explain", source, **{f"explain.{k}" if k in own else k: v for k, v in values.items()}
    )


def test_a_factor_shows_the_rows_that_it_counts():
    app = explain("lihang", view="How sure", factor="X2 = S")
    assert "4 rows have it: 3 negative, 1 positive" in text_of(app.main)
    assert list(app.dataframe[0].value.X2) == ["S"] * 4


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
    assert panel_of(explain(source, view=view, **values))["classes"]


def test_a_removed_scenario_comes_back():
    pinned = {"Small": {"body_mass_g": 3000}, "Large": {"body_mass_g": 6000}}
    app = run_page("explain", **{"explain.view": "Scenarios", "explain.scenarios": pinned})
    app.button("unpin.Small").click().run()
    assert list(project_of(app).pages.explain.scenarios) == ["Large"]
    app.button("bring back.Small").click().run()
    assert project_of(app).pages.explain.scenarios == pinned


def test_a_whole_number_flips_to_a_whole_number_and_no_flip_reads_as_a_tie():
    # Both classes have one spread, so each feature's evidence changes sides between the means.
    months = np.arange(10, 31)
    table = pd.DataFrame({"months": [*months, *(months + 15)], "y": ["good"] * 21 + ["bad"] * 21})
    choices = {"explain.view": "What would flip it", "family": "gaussian"}
    assert "months from 10 to 28 gives bad" in text_of(run_page("explain", table, **choices).main)
    said = text_of(run_page("explain", table.assign(months=table.months + 0.25), **choices).main)
    # The log odds are 15 × (months − 27.75) / (440 / 12), which is ln(51 / 49) at 27.848.
    assert "months from 10.25 to 27.85 gives bad , 51%" in said


def test_a_value_lies_within_its_printed_bin():
    table = pd.DataFrame({"x": [0.1, 0.41077, 0.41078, 0.9] * 10, "y": list("aabb") * 10})
    model = NaiveBayes(kinds={"x": "binned"}, bins={"x": [0.410775]}).fit(table[["x"]], table.y)
    assert model.explain({"x": 0.41078}).factors[0].within == "bin ≥ 0.410775"


def test_words_that_smoothing_pulls_outside_their_intervals_are_quoted_once():
    # At so large a λ each class gives every word about a quarter. The counts say a half or 0.
    texts = pd.DataFrame({"text": ["cheap pills", "lunch today"] * 50, "class": ["a", "b"] * 50})
    app = explain(texts, view="How sure", kinds={"text": "text"}, smoothing=1000)
    assert "outside its interval for “cheap” and 1 other factor." in text_of(app.main)


def test_a_row_that_a_filter_took_out_is_still_explained_and_says_so():
    app = explain(row=17, where=["island = Dream"])
    assert "Row 17 is in the file, but not among the rows that the model" in text_of(app.main)
    assert app.number_input(key="row number").value == 17
    app.number_input(key="row number").set_value(18).run()
    assert project_of(app).pages.explain.row == 18
    assert "The table has no row 999" in text_of(explain(row=999).main)


def test_compare_says_when_the_row_that_was_picked_is_gone():
    chosen = {"compare.view": "Why they disagree", "compare.row": 1}
    app = run_page("compare", "titanic", where=["sex = male"], **chosen)
    assert "Row 1, which you picked, is not in this list now." in text_of(app.main)
