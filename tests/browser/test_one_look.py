import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from nbviz import load_example

pytestmark = pytest.mark.browser

WITH_VIEWS = ["Explain", "Model", "Tune", "Regions", "Compare", "Check", "Decide", "Share"]
PICTURE = ".stPlotlyChart, .nb-panel-lines"


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_the_switch_keeps_its_place_and_the_picture_fits(visit, size):
    dashboard = visit(size=size).upload("birds.csv", load_example("penguins").to_csv(index=False))
    expect(dashboard.page.get_by_test_id("stSidebarLogo")).to_be_visible()
    corners, bottoms = set(), {}
    for title in WITH_VIEWS:
        switch = dashboard.go(title).main.locator(f".st-key-{title.lower()}-view").bounding_box()
        corners.add((round(switch["x"]), round(switch["y"])))
        if dashboard.main.locator(PICTURE).count():
            box = dashboard.main.locator(PICTURE).first.bounding_box()
            bottoms[title] = (box["y"] + box["height"]) / size[1]
    assert len(corners) == 1
    assert max(bottoms.values()) <= 1, bottoms
    assert min(bottoms["Regions"], bottoms["Decide"]) > 0.8, bottoms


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
