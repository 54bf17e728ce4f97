"""From an upload with a rare class, a long tail, telling gaps and a slip, to a framed question."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from nbviz import load_example

pytestmark = pytest.mark.browser


def patients():
    random, kind = np.random.default_rng(0), np.repeat([0, 1, 2], [500, 70, 30])
    return pd.DataFrame({
        "age": [455, *random.integers(20, 90, 599)],
        "hormone": random.lognormal(2 * (kind > 0), 1.5).round(3),
        "assay": np.where((kind == 0) & (random.random(600) < 0.3), None, random.normal(size=600)),
        "outcome": np.array(["well", "mild", "<b>grave</b>"])[kind],
    })  # fmt: skip


def card(visitor, name):
    return visitor.main.locator(".nb-profile-card").filter(has_text=name)


def test_exploring_and_framing(visit):
    table = patients()
    visitor = visit("/model").upload("patients.csv", table.to_csv(index=False))
    expect(visitor.sidebar).to_contain_text("is mostly missed")
    expect(visitor.main.locator(".nb-profile-name")).to_have_text(["hormone", "assay", "age"])
    expect(card(visitor, "age")).to_contain_text("455")
    visitor.click("Use a log scale").click("Use its gaps as evidence")
    expect(visitor.main.locator(".nb-profile-offer")).to_have_count(0)
    card(visitor, "hormone").locator(".nb-profile-name").click()
    expect(visitor.settle().click("Curves, other kinds and probabilities").main).to_contain_text(
        "sd of logs"
    )
    visitor.go("Check").click("Make 455 missing in 'age'")

    visitor.go("Data").click("Merge, rename or drop classes")
    for name in ("mild", "<b>grave</b>"):
        visitor.choose("Classes", name).page.get_by_label("New name").focus()
    visitor.type("New name", "ill").click("Merge").page.keyboard.press("Escape")
    visitor.click("Keep some rows").choose("Condition", ">").type("Value", "500")
    expect(visitor.click("Keep these rows").page.locator("body")).to_contain_text("No row is left")
    visitor.type("Value", "40").click("Keep these rows").refresh()
    rows = table["age"].between(41, 100).sum()
    expect(visitor.main.locator(".nb-answer")).to_contain_text(f"{rows} rows in 2 classes")
    expect(visitor.sidebar).to_contain_text(re.compile("age > 40.*<b>grave</b>.* as 'ill'"))

    visitor.go("Model").click("Every feature")
    for name in ("hormone", "age"):
        card(visitor, name).locator("input").check()
    expect(visitor.page).to_have_url(re.compile("/regions"))
    visitor.settle().sidebar.locator(".st-key-undo button").click()
    expect(visitor.settle().sidebar).to_contain_text("In force: 'mild' and")


def test_escape_shuts_a_box_and_empties_no_list(visit):
    table = load_example("penguins").to_csv(index=False)
    dashboard = visit("/data").upload("birds.csv", table).choose("Group column", "island")
    dashboard.page.keyboard.press("Escape")
    expect(dashboard.settle().sidebar).to_contain_text("keep each 'island' whole")
    dashboard.click("Keep some rows").choose("Column", "sex").page.keyboard.press("Escape")
    expect(dashboard.page.get_by_role("button", name="Keep these rows")).to_be_hidden()
