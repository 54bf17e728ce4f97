"""Auto-tune beside other clicks, and a scorecard that is edited and tuned again."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.test_editor import loans

pytestmark = pytest.mark.browser


def test_a_run_goes_on_through_history_and_a_refresh_and_can_be_cancelled(visit):
    random, y = np.random.default_rng(0), np.arange(4000) % 2
    table = pd.DataFrame(random.normal(0.3 * y[:, None], size=(4000, 25)).round(3)).add_prefix("x")
    visitor = visit("/tune").upload("wide.csv", table.assign(label=y).to_csv(index=False))
    page, bar = visitor.page, visitor.main.get_by_role("progressbar")
    page.get_by_role("button", name="Run auto-tune").click()
    page.get_by_role("button", name="Cancel").click()
    expect(bar).to_have_count(0)
    expect(visitor.settle().sidebar.locator(".st-key-undo button")).to_be_disabled()

    page.get_by_role("button", name="Run auto-tune").click()
    expect(bar).to_be_visible()
    page.get_by_role("button", name="History").click()
    expect(page.locator(".st-key-steps")).to_be_visible()
    page.reload()
    expect(visitor.main.locator(".nb-answer")).to_contain_text("Tuned.", timeout=180_000)


def test_edits_of_a_scorecard_outlive_tuning_again_and_a_refresh(visit):
    visitor = visit("/tune", size=(1280, 720)).upload("loans.csv", loans().to_csv(index=False))
    page, score = visitor.page, visitor.sidebar.locator(".nb-score")
    edges, editor = page.get_by_label("Edges", exact=True), visitor.main.locator(".nb-editor")
    expect(visitor.click("Tune as a scorecard").main).to_contain_text("As a scorecard it is")

    visitor.go("Model").click("home")
    for value in ("<b>boat</b>", "(any other)"):  # There are under 20 vans.
        editor.get_by_label(value, exact=True).check()
    page.get_by_label("Name of the pool").fill("mobile")
    visitor.click("Pool").choose("Feature, most informative first", "income")
    editor.get_by_role("slider", name="Edge 1").focus()
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(visitor.main).to_contain_text("Moved an edge of 'income'")
    moved = visitor.settle() and edges.input_value()
    expect(visitor.main.locator(".nb-effect")).to_contain_text(score.locator("b").inner_text())

    expect(visitor.go("Tune").main).to_contain_text("has the pool 'mobile'")
    visitor.click("Tune as a scorecard").refresh()
    expect(visitor.sidebar).to_contain_text("you picked the pools of 'home' and the steps of")
    expect(score).to_contain_text("auto-tuned anew in each")
    expect(visitor.main.locator(".nb-answer h2")).to_contain_text(score.locator("b").inner_text())
    visitor.go("Model")
    expect(edges).to_have_value(moved)
    expect(visitor.choose("Feature, most informative first", "home").main).to_contain_text("mobile")

    visitor.click("Change").page.get_by_role("menuitem", name="Log loss").click()
    expect(visitor.settle().refresh().sidebar).to_contain_text("Held-out log loss")
