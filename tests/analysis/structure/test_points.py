import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes, load_example, points
from nbviz.analysis.structure.points import Scale, scorecard
from nbviz.markup.points import as_frame
from nbviz.model.training import Training

WEATHER = load_example("weather_nominal")
PER_NAT = 20 / np.log(2)


def weather(**settings):
    return NaiveBayes(**settings).fit(WEATHER.drop(columns="play"), WEATHER["play"])


def loans(rows=600):
    random = np.random.default_rng(0)
    bad = random.random(rows) < 0.3
    unstated = random.random(rows) < 0.05 + 0.2 * bad
    X = pd.DataFrame({
        "income": np.where(unstated, np.nan, random.normal(-1.0 * bad)),
        "home": np.where(random.random(rows) < 0.3 + 0.3 * bad, "rent", "own").astype(object),
    })  # fmt: skip
    X.loc[random.random(rows) < 0.1, "home"] = None
    return X, np.where(bad, "bad", "good")


SHAPED = {
    "kinds": {"income": "binned"}, "bins": {"income": [-1, 0]}, "gaps": ["income", "home"],
    "weights": {"income": 0.7, "income (gap)": 0.5}, "cap": 2, "temperature": 1.3,
}  # fmt: skip


def added_up(table, X):
    """Each row's score, as a clerk would look it up."""
    line = table.set_index(["feature", "value"])["points"]
    income = pd.cut(X["income"], [-np.inf, -1, 0, np.inf], right=False, labels=False)
    steps = income.map(dict(enumerate(["< −1", "[−1, 0)", "≥ 0"]))).fillna("(missing)")
    homes = X["home"].where(X["home"].isin(["own", "rent"]) | X["home"].isna(), "(any other)")
    looked_up = (
        line["income"][steps].to_numpy() + line["home"][homes.fillna("(missing)")].to_numpy()
    )
    return table["points"][0] + looked_up


def test_quinlans_counts_as_points():
    table = points(weather(smoothing=0), "yes")
    assert list(table.columns) == ["feature", "value", "rows", "points"]
    assert table.iloc[0].tolist() == [
        "(start)",
        "",
        14,
        pytest.approx(600 + PER_NAT * np.log(9 / 5 / 50)),
    ]
    outlook = table[table["feature"] == "outlook"].set_index("value")
    assert outlook.loc["sunny", "rows"] == 5
    assert outlook.loc["sunny", "points"] == pytest.approx(PER_NAT * np.log((2 / 9) / (3 / 5)))
    assert outlook.loc["overcast", "points"] == np.inf


def test_the_lines_add_up_to_the_models_odds_with_gaps_cap_weights_and_temperature():
    X, y = loans()
    model = NaiveBayes(**SHAPED).fit(X, y)
    table = points(model, "good", base=500, odds=10, double=40)
    assert set(table.groupby("feature")["rows"].sum()) == {600}
    X.loc[0, "home"] = "boat"
    with pytest.warns(UserWarning, match="never seen"):
        bad, good = model.predict_proba(X).T
    np.testing.assert_allclose(added_up(table, X), 500 + 40 * np.log2(good / bad / 10))


@pytest.mark.parametrize(
    ("rule", "odds"),
    [({}, 1), ({"threshold": {"bad": 0.2}}, 4), ({"costs": {"bad": {"good": 5}}}, 5)],
)
@pytest.mark.parametrize("double", [20, 1])
def test_the_cut_off_and_the_decisions_that_rounding_changes(rule, odds, double):
    X, y = loans()
    model = NaiveBayes(**SHAPED, **rule).fit(X, y)
    card = scorecard(model.fitted_model(), Scale(1, double=double), Training.of(X, y).encoded)
    assert card.cut_off == np.ceil(600 + double * np.log2(odds / 50))
    whole = added_up(points(model, "good", double=double).round(), X)
    assert card.changed == ((whole >= card.cut_off) != (model.predict(X) == "good")).sum()


def test_a_curve_of_weight_0_is_no_obstacle_and_its_gaps_still_count():
    X, y = loans()
    table = points(NaiveBayes(weights={"income": 0}, gaps=["income"]).fit(X, y), "good")
    income = table[table["feature"] == "income"]
    assert income["value"].tolist() == ["any value", "(missing)"]
    assert income["rows"].tolist() == [X["income"].count(), X["income"].isna().sum()]


@pytest.mark.parametrize(
    ("monotone", "expected"),
    [(None, ["< 0.41078", "[0.41078, 0.8)", "[0.8, 5)"]), ({"x": "b"}, ["< 0.8", "≥ 0.8"])],
)
def test_a_line_has_its_edges_in_full_and_joins_what_a_direction_joins(monotone, expected):
    X, y = pd.DataFrame({"x": [0.1, 0.2, 0.5, 0.6, 0.9, 1]}), [*"abaabb"]
    model = NaiveBayes(kinds={"x": "binned"}, bins={"x": [0.41078, 0.8, 5]}, monotone=monotone)
    assert points(model.fit(X, y), "b")["value"].tolist() == ["", *expected]


def test_the_file_alone_decides_a_row_and_writes_years_as_years():
    X = pd.DataFrame({"year": [1990, 1992, 1995, 1996, 2001, 2003, 2004, 2010]})
    y = ["bad", "bad", "bad", "good", "good", "good", "good", "bad"]
    model = NaiveBayes(kinds={"year": "binned"}, bins={"year": [1998]}).fit(X, y)
    file = as_frame(scorecard(model.fitted_model(), Scale(1, 500, 4, 30)))
    rules, lines = file[:4].set_index("feature"), file[4:].set_index("value")["points"]
    # Even odds lie two doublings below 4 to 1.
    assert rules["points"].tolist() == [440, 440, 500, 30]
    assert rules["value"]["(cut-off)"] == "predict 'good' at this score or more, and 'bad' below it"
    assert "4 to 1 on 'good'" in rules["value"]["(base score)"]
    assert lines.to_dict() == {"< 1998": -30, "≥ 1998": 30}  # (1 + 1) / (3 + 1), and the reverse.


def test_refusals_name_the_cause():
    X, y = loans()
    with pytest.raises(InputError, match="'income' is not"):
        points(NaiveBayes().fit(X, y), "good")
    with pytest.raises(InputError, match="two classes"):
        points(NaiveBayes().fit(X[["home"]], np.arange(600) % 3), 0)
    with pytest.raises(InputError, match="no class 'maybe'"):
        points(weather(), "maybe")
    with pytest.raises(InputError, match="odds at the base score"):
        points(weather(), "yes", odds=0)
