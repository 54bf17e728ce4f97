"""The first screen of every page can be read, on a laptop and on a projector."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.tables import survey

pytestmark = pytest.mark.browser

FAULTS = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")
PAGES = ["Explain", "Data", "Model", "Tune", "Regions", "Compare", "Check", "Decide", "Share"]


def test_each_kind_of_fault_is_found(browser):
    with browser.new_page() as page:
        page.set_content("""
            <p>one <span style="margin-left: -1.5em">two</span></p>
            <p style="width: 2em; overflow: hidden">truncated</p>
            <p style="width: 2em; overflow-wrap: anywhere">goodness</p>
            <p style="width: 5em; height: 2em; overflow-y: auto">all these words can be reached</p>
        """)
        assert page.evaluate(FAULTS) == ["cut: truncated", "broken: goodness", "overlap: one / two"]


@pytest.mark.parametrize(("size", "scheme"), [((1280, 720), "light"), ((1920, 1080), "dark")])
def test_no_text_overlaps_is_cut_or_breaks_and_the_score_is_in_sight(visit, size, scheme):
    dashboard = visit(size=size, scheme=scheme).upload("survey.csv", survey().to_csv(index=False))
    faults = {}
    for title in PAGES:
        if found := dashboard.go(title).page.evaluate(FAULTS):
            faults[title] = found
    assert faults == {}
    lines = dashboard.sidebar.locator(".st-key-controls, .st-key-judged")
    for part in lines.all():
        expect(part).to_be_in_viewport(ratio=0.99)
    assert lines.count() == 2
