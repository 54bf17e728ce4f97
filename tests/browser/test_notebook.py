"""An explanation as a notebook shows it: its HTML, put into a page that is offline."""

import json

import pandas as pd
import pytest
from playwright.sync_api import expect

from nbviz import NaiveBayes

pytestmark = pytest.mark.browser
NAME = '</script>"$a$" <img src=x>'


def test_the_panel_is_live_offline_and_the_table_stands_in_without_it(page):
    X = pd.DataFrame({NAME: [*"aaabbb"], "other": [*"xyxyxx"]})
    model = NaiveBayes().fit(X, [*"ppqqqq"])
    output = model.explain({NAME: "a", "other": "x"})._repr_html_()
    requests = []
    page.on("request", requests.append)
    page.set_content(output)
    panel = page.frame_locator("iframe")
    expect(panel.locator(".nb-panel-name").filter(has_text=NAME)).to_have_count(1)
    expect(page.locator("table")).to_be_hidden()

    line = panel.locator(".nb-panel-line").filter(has_text=NAME)
    line.locator("[type=range]").press("End")
    shown = json.loads(panel.locator(".nb-posteriors").get_attribute("data-posterior"))
    assert shown == pytest.approx(model.explain({NAME: "b", "other": "x"}).posterior.tolist())
    assert panel.locator("html").evaluate("page => page.scrollHeight <= innerHeight + 1")

    page.locator("iframe").evaluate("frame => frame.remove()")
    expect(page.locator("table")).to_contain_text(NAME)
    assert requests == []
