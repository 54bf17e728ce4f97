"""Takes the steps of docs/walkthrough.md, as they are written there."""

import io
import re
from pathlib import Path

import pandas as pd
import pytest

pytestmark = pytest.mark.browser

ROOT = Path(__file__).parents[2]
STEP = re.compile(r"(Open )?\*\*(.*?)\*\*(?: to\s+`(\d+)`)?")


@pytest.mark.parametrize("fixture", ["visit", "visit_in_firefox"], ids=["chromium", "firefox"])
def test_from_a_file_to_a_decision(request, fixture):
    visit = request.getfixturevalue(fixture)
    text = (ROOT / "docs" / "walkthrough.md").read_text(encoding="utf-8")
    steps = text[text.index("\n1. ") : text.rindex("\n\n")]
    path = ROOT / re.search(r"upload `(.*?)`", steps)[1]
    dashboard, files = visit().upload(path), {}
    for page, name, value in STEP.findall(steps):
        if name.startswith(("Download", "Save")):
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

    later = visit("/decide").upload("titanic.nbviz", files["Save project"])
    assert f"200 rows hold {hits} 'survived'" in later.answer()
    assert profit in later.answer()
