import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def loans():
    """Generated. The first row is plainly bad, and the second plainly good."""
    random, bad = np.random.default_rng(0), np.arange(400) % 4 == 0
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(365, size=400), "D")
    table = pd.DataFrame({"opened": days, "debt": random.normal(bad), "age": random.normal(~bad)})
    table.loc[:1, "debt"] = [4, -3]
    return table.assign(status=np.where(bad, "bad", "good")).to_csv(index=False)


def test_the_next_step_leads_on_moves_nothing_and_stays_dismissed(visit):
    dashboard = visit(size=(1280, 720)).upload("loans.csv", loans())
    line, bars = (
        dashboard.main.locator(".st-key-next-line"),
        dashboard.main.locator(".nb-panel-lines"),
    )
    expect(line).to_contain_text("does not use the date 'opened'")
    tip, menu = (
        line.bounding_box(),
        dashboard.page.get_by_test_id("stTopNavLink").last.bounding_box(),
    )
    assert tip["x"] > menu["x"] + menu["width"]
    assert tip["y"] + tip["height"] < dashboard.main.locator(".st-key-picker").bounding_box()["y"]
    dashboard.click("Use its parts")
    expect(bars).to_contain_text("opened (weekday)")
    dashboard.click("Run auto-tune")
    expect(dashboard.main.locator(".nb-answer")).to_contain_text("Tuned")
    dashboard.go("Explain").click("Skip")
    expect(line).to_contain_text("most likely to be 'bad'")
    place = bars.bounding_box()
    dashboard.click("No more tips")
    assert bars.bounding_box() == place
    dashboard.refresh()
    expect(line).to_have_count(0)
    expect(dashboard.upload("more.csv", loans() + "2024-01-01,1,1,bad").sidebar).to_contain_text(
        "more.csv"
    )
    expect(line).to_have_count(0)


def test_a_class_keeps_its_side_and_one_choice_holds_on_every_page(visit):
    dashboard = visit().upload("loans.csv", loans())
    total = dashboard.main.locator(".nb-line-posterior .nb-panel-axis i")
    middles = {}
    for row, predicted in (("1", "bad"), ("2", "good")):
        dashboard.main.locator(".st-key-picker input").fill(row)
        dashboard.page.keyboard.press("Enter")
        expect(dashboard.settle().main.locator(".nb-answer h2")).to_contain_text(predicted)
        expect(dashboard.main.locator(".nb-panel-head b")).to_have_text(["← bad", "good →"])
        middles[predicted] = total.evaluate(
            "bar => parseFloat(bar.style.left) + parseFloat(bar.style.width) / 2"
            " - parseFloat(getComputedStyle(bar).getPropertyValue('--even'))"
        )
    assert middles["bad"] < 0 < middles["good"]
    dashboard.click("Looking for bad").page.get_by_role("menuitem", name="good").click()
    expect(dashboard.sidebar).to_contain_text("Given one 'good' row")
    expect(dashboard.go("Decide").main.locator(".nb-answer h2")).to_contain_text("'good'")
    dashboard.choose("Class to find", "bad")
    expect(dashboard.refresh().sidebar).to_contain_text("Looking for bad")


def test_messages_name_controls_and_what_a_family_leaves_out(visit):
    y = np.arange(40) % 2
    table = pd.DataFrame({
        "day": pd.date_range("2024-03-01", periods=40), "size": y + np.arange(40) / 7,
        "colour": np.take(["Red", "red", "blue", "tan"], np.arange(40) % 4),
        "shape": np.take(["o", "x"], y), "label": np.take(["p", "q"], y),
    })  # fmt: skip
    dashboard = visit("/data").upload("things.csv", table.to_csv(index=False))
    expect(dashboard.main).to_contain_text("cases apart under “How the file is read”")
    expect(dashboard.main).not_to_contain_text("--")
    expect(dashboard.click("Gaussian").sidebar).to_contain_text("leaves out 2 of 4 columns")
    dashboard.upload("alone.csv", table[["label"]].to_csv(index=False))
    expect(dashboard.main.locator(".nb-problem")).to_contain_text("column")
    expect(dashboard.main).not_to_contain_text("feature(s)")
