"""Takes the steps of docs/walkthrough.md, as they are written there."""

import io
import re
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.browser

ROOT = Path(__file__).parents[2]
STEP = re.compile(r"(Open )?\*\*(.*?)\*\*(?: to\s+`(\w+)`)?")


def points_of(value, lines):
    """Looks a value up among one feature's lines, as a reader of the points table would."""
    for label, points in zip(lines["value"], lines["points"], strict=True):
        if pd.isna(value):
            fits = label == "(missing)"
        elif step := re.fullmatch(r"\[(.*), (.*)\)", label):
            fits = float(step[1]) <= value < float(step[2])
        elif label.startswith(("< ", "≥ ")):
            fits = (value < float(label[2:])) == label.startswith("<")
        else:
            fits = label == str(value)
        if fits:
            return points
    raise AssertionError(f"no line for {value} among {list(lines['value'])}")


def check_that_the_sql_is_the_scorecard(sql, card, passengers):
    """600 points are odds of 50 to 1 on 'died', and 20 more double the odds."""
    start, features = card["points"][0], card[4:].groupby("feature")
    assert "sex" in features.groups
    assert "home.dest" not in features.groups
    by_hand = start + sum(
        passengers[name].apply(points_of, lines=lines) for name, lines in features
    )
    with duckdb.connect() as database:
        database.register("passengers", passengers)
        scored = database.sql(sql).df()
    by_sql = 600 + 20 * np.log2(scored["P(died)"] / scored["P(survived)"] / 50)
    rounding = 0.5 * (1 + features.ngroups)
    np.testing.assert_allclose(by_sql, by_hand, rtol=0, atol=rounding)


@pytest.mark.parametrize("fixture", ["visit", "visit_in_firefox"], ids=["chromium", "firefox"])
def test_from_a_file_to_a_scorecard(request, fixture):
    visit = request.getfixturevalue(fixture)
    text = (ROOT / "docs" / "walkthrough.md").read_text(encoding="utf-8")
    steps = text[text.index("\n1. ") : text.rindex("\n\n")]
    path = ROOT / re.search(r"upload `(.*?)`", steps)[1]
    dashboard, files = visit().upload(path), {}
    for page, name, value in STEP.findall(steps):
        if name.startswith(("Download", "Save project")):
            files[name] = dashboard.download(name)
        elif value:
            dashboard.type(name, value)
        else:
            (dashboard.go if page else dashboard.click)(name)

    table = pd.read_csv(path)
    ranked = pd.read_csv(io.BytesIO(files["Download the ranked list"]))
    assert sorted(ranked["row"]) == list(range(1, len(table) + 1))
    assert ranked["P(survived)"].is_monotonic_decreasing
    chosen = table.iloc[ranked["row"][ranked["act"] == "yes"] - 1]
    hits = (chosen["survived"] == "survived").sum()
    assert len(chosen) == 200
    assert hits > 2 * 200 * (table["survived"] == "survived").mean()
    profit = f"The profit is {10 * hits - 4 * 200:,}."
    assert profit in files["Download the report"].decode()
    talk = files["Download the talk"].decode()
    assert (talk.count('<section class="slide'), profit in talk) == (2, True)
    card = pd.read_csv(io.BytesIO(files["Download the points"]))
    check_that_the_sql_is_the_scorecard(files["Download the SQL"].decode(), card, table)

    later = visit("/decide").upload("titanic.nbviz", files["Save project"])
    assert f"200 rows hold {hits} 'survived'" in later.answer()
    assert profit in later.answer()
