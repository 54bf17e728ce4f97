"""The first screen of every page can be read, on a laptop and on a projector."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.tables import survey

pytestmark = pytest.mark.browser

FAULTS = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")
PICTURE = ".stPlotlyChart, .nb-panel-lines"
PAGES = ["Explain", "Data", "Model", "Tune", "Regions", "Compare", "Check", "Decide", "Share"]


def test_each_kind_of_fault_is_found(page):
    page.set_content("""
        <p>one <span style="margin-left: -1.5em">two</span></p>
        <p style="width: 2em; overflow: hidden">truncated</p>
        <p style="width: 2em; overflow-wrap: anywhere">goodness</p>
        <p style="width: 5em; height: 2em; overflow-y: auto">all these words can be reached</p>
    """)
    assert page.evaluate(FAULTS) == ["cut: truncated", "broken: goodness", "overlap: one / two"]


@pytest.mark.parametrize(("size", "scheme"), [((1280, 720), "light"), ((1920, 1080), "dark")])
def test_text_is_whole_the_picture_and_the_score_fit_and_the_switch_stays(visit, size, scheme):
    content = survey().replace("keeping house", "keeping_house_for_others").to_csv(index=False)
    dashboard = visit(size=size, scheme=scheme).upload("survey.csv", content)
    expect(dashboard.page.get_by_test_id("stSidebarLogo")).to_be_visible()
    faults, corners, bottoms = {}, set(), {}
    for title in PAGES:
        if found := dashboard.go(title).page.evaluate(FAULTS):
            faults[title] = found
        if title == "Data":  # It has one view.
            continue
        switch = dashboard.main.locator(f".st-key-{title.lower()}-view").bounding_box()
        corners.add((round(switch["x"]), round(switch["y"])))
        if dashboard.main.locator(PICTURE).count():
            box = dashboard.main.locator(PICTURE).first.bounding_box()
            bottoms[title] = (box["y"] + box["height"]) / size[1]
    assert faults == {}
    assert len(corners) == 1
    assert max(bottoms.values()) <= 1, bottoms
    assert min(bottoms["Regions"], bottoms["Decide"]) > 0.8, bottoms
    lines = dashboard.sidebar.locator(".st-key-controls, .st-key-judged")
    for part in lines.all():
        expect(part).to_be_in_viewport(ratio=0.99)
    assert lines.count() == 2


def test_long_names_and_huge_odds_leave_the_intervals_an_axis_that_can_be_read(visit):
    random, labels = np.random.default_rng(0), np.arange(400) % 2
    cells = {f"a long measurement {at}": random.normal(3 * labels).round(2) for at in range(6)}
    content = pd.DataFrame(cells | {"class": labels}).to_csv(index=False)
    dashboard = visit(size=(1280, 720)).upload("apart.csv", content).click("How sure")
    expect(dashboard.main.locator(".xtick").nth(1)).to_be_visible()
    assert [fault for fault in dashboard.page.evaluate(FAULTS) if "overlap" in fault] == []
