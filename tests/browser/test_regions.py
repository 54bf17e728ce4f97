import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def click_on(dashboard, text):
    """Clicks where this text stands in the chart, as a visitor would."""
    box = dashboard.main.locator(".textpoint").get_by_text(text, exact=True).first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    dashboard.page.mouse.move(x, y)
    expect(dashboard.main.locator(".hovertext")).to_contain_text(text)
    dashboard.page.mouse.click(x, y)
    return dashboard.settle()


def test_clicking_the_1_to_19_cell_reads_95_percent_and_leads_to_explain(visit):
    dashboard = visit("/regions?example=regions")
    cell = dashboard.main.locator(".nb-cell")
    click_on(dashboard, "14:0")
    expect(cell.locator("b")).to_have_text("100% red")
    click_on(dashboard, "1:19")
    expect(cell.locator("b")).to_have_text("95% blue")
    expect(cell).to_contain_text("x in [0, 2), y in [0, 2)")
    expect(cell).to_contain_text("red : blue = 1:19")
    expect(cell).to_contain_text("75.1% to 99.9%")  # Clopper and Pearson's, for 19 of 20.
    # The cell's column and its row each hold 80 of the 270 blue rows and 32 of the 270 red.
    expect(dashboard.main.locator(".nb-arithmetic")).to_contain_text("(80 + 1) / (270 + 6)")
    expect(dashboard.main.locator(".nb-line-posterior")).to_contain_text(
        f"{81**2 / (81**2 + 33**2):.1%}"
    )
    box = dashboard.main.get_by_test_id("stPlotlyChart").bounding_box()
    assert box["y"] + box["height"] <= 900

    dashboard.refresh()
    expect(cell.locator("b")).to_have_text("95% blue")
    dashboard.main.get_by_role("button", name=re.compile(r"Explain row \d+")).first.click()
    expect(dashboard.page).not_to_have_url(re.compile("/regions"))
    expect(dashboard.settle().main.locator(".nb-answer h2").first).to_contain_text("blue")


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_all_36_cells_show_and_fill_the_screen(visit, size):
    dashboard = visit("/regions?example=regions", size=size)
    cells = dashboard.main.locator(".trace.bars").first
    expect(cells.locator(".point")).to_have_count(36)
    for edges in ("", "3, 2, 1"):
        dashboard.click("Edges and order").type("Your own edges across", edges)
        dashboard.page.keyboard.press("Escape")
        expect(dashboard.settle().main.locator(".nb-problem:visible")).to_have_count(
            bool(edges) + 0
        )
        box, name = cells.bounding_box(), dashboard.main.locator(".legend").bounding_box()
        assert 0.9 * size[1] < name["y"] + name["height"] <= size[1]
        assert min(box["width"] / size[0], box["height"] / size[1]) > 0.35
        assert dashboard.main.locator(".nb-answer").bounding_box()["y"] > 0


def test_the_last_edge_keeps_its_label_in_every_layout(visit):
    dashboard = visit("/regions?example=penguins&regions.across=body_mass_g", size=(1280, 720))
    for view in ("Observed", "Naive Bayes", "Boundaries"):
        label = dashboard.click(view).main.locator("svg").get_by_text("6,300").last
        expect(label).to_be_visible()
        box, chart = label.bounding_box(), dashboard.main.locator(".js-plotly-plot").bounding_box()
        assert box["x"] + box["width"] <= chart["x"] + chart["width"]


def test_check_leads_from_xor_to_its_grid(visit):
    dashboard = visit("/check?example=xor")
    said = ["worse than guessing", "naive Bayes cannot see"]
    expect(dashboard.main.locator(".nb-finding")).to_contain_text(said)
    dashboard.click("Open in Regions")
    expect(dashboard.main.locator(".nb-answer")).to_contain_text("going by the cell 100%")


def test_picking_the_other_sides_feature_swaps_the_two(visit):
    dashboard = visit("/regions?example=regions").choose("Across", "y")
    expect(dashboard.main.locator(".xtitle")).to_have_text("y →")
    expect(dashboard.main.locator(".annotation").last).to_have_text("↑ x")


def test_a_cells_arithmetic_is_not_inside_anything_that_scrolls(visit):
    dashboard = click_on(visit("/regions?example=regions", size=(1280, 720)), "1:19")
    scrolling = dashboard.main.locator(".nb-line-posterior").evaluate("""line => {
      let count = 0;
      for (let box = line; box.dataset.testid !== "stMain"; box = box.parentElement)
        count += getComputedStyle(box).overflowY === "auto" && box.scrollHeight > box.clientHeight;
      return count;
    }""")
    assert scrolling == 0


def overlapping(texts):
    boxes = texts.evaluate_all("all => all.map(text => text.getBoundingClientRect().toJSON())")
    assert len(boxes) > 1
    return [
        (one, other)
        for one, other in combinations(boxes, 2)
        if max(one["left"], other["left"]) < min(one["right"], other["right"]) - 1
        and max(one["top"], other["top"]) < min(one["bottom"], other["bottom"]) - 1
    ]


def test_no_cell_overprints_its_neighbour_at_1024_by_768(visit):
    dashboard = visit("/regions?example=regions", size=(1024, 768))
    assert overlapping(dashboard.main.locator(".textpoint text")) == []


def test_long_class_names_have_a_key_that_covers_no_title(visit):
    names = [f"building windows {how} processed" for how in ("float", "non float", "cold", "hand")]
    labels, random = np.arange(200) % 4, np.random.default_rng(0)
    table = pd.DataFrame(random.normal([labels, labels % 2], 0.5).T.round(2), columns=["RI", "Mg"])
    content = table.assign(type=np.take(names, labels)).to_csv(index=False)
    dashboard = visit("/regions", size=(1280, 720)).upload("glass.csv", content)
    for view in ("Observed", "Naive Bayes", "Boundaries"):
        chart = dashboard.click(view).main.locator(".js-plotly-plot")
        for name in names:
            expect(chart.locator(".legend")).to_contain_text(name)
        expect(chart).not_to_contain_text("…")
        assert overlapping(chart.locator(".legend, .annotation-text, .xtitle, .x2title")) == []
