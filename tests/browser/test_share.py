import io
import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from nbviz import NaiveBayes, load_example
from tests.driving import Dashboard, serve

pytestmark = pytest.mark.browser

PAGES = ("Explain", "Data", "Model", "Tune", "Regions", "Compare", "Check")


def verdict(dashboard):
    """The last step of Present."""
    dashboard.go("Share").click("Present")
    dashboard.page.locator(".nb-stage").press("End")
    return dashboard.page.locator(".nb-stage-title")


def test_a_file_is_scored_kept_downloaded_and_explained(visit):
    table = load_example("penguins")
    model = NaiveBayes().fit(table.drop(columns="species"), table.species)
    new = "island,bill_length_mm,note\nAtlantis,39.10,=1+1\nDream,51.25,企鹅\n"
    dashboard = visit("/decide?example=penguins").click("Score a file")
    dashboard.upload("new.csv", new, into=dashboard.main).refresh()
    expect(dashboard.main).to_contain_text("left out in 1 row: 'Atlantis'")
    dashboard.choose("Class to find", "Adelie")

    scored = pd.read_csv(io.BytesIO(dashboard.download("Download CSV")), dtype=str)
    assert scored[["rank", "row", "act"]].values.tolist() == [["1", "1", "yes"], ["2", "2", "no"]]
    assert scored.bill_length_mm.tolist() == ["39.10", "51.25"]
    assert scored.note.tolist() == ["'=1+1", "企鹅"]
    assert scored["reason 1"][0].startswith("bill_length_mm = 39.1 ")
    expected = model.predict_proba(pd.read_csv(io.StringIO(new)))
    np.testing.assert_allclose(scored.filter(like="P(").astype(float), expected, rtol=1e-12)
    book = pd.read_excel(io.BytesIO(dashboard.download("Download Excel")), engine="openpyxl")
    assert book.note[0] == "=1+1"

    dashboard.upload("wrong.csv", "a\n1\n", into=dashboard.main)
    expect(dashboard.main).to_contain_text("new.csv is still here")
    grid = dashboard.page.get_by_test_id("stDataFrame").bounding_box()
    dashboard.page.mouse.click(grid["x"] + 16, grid["y"] + 35 * 2.5, delay=100)
    expect(dashboard.main.locator(".nb-answer").first).to_contain_text("island = Dream")
    assert "/decide" not in dashboard.page.url


def test_a_saved_model_reopens_without_its_table_and_then_with_it(visit):
    pinned = json.dumps({"The book's": {"X1": 2, "X2": "S"}})
    dashboard = visit(f"/share?example=lihang&smoothing=0&explain.scenarios={pinned}")
    content = dashboard.click("Save and code").download("Download the model")

    other = visit("/share").upload("model.json", content)
    other.click("Present").choose("Row", "Pinned: The book's")
    expect(verdict(other)).to_have_text("The verdict: negative, 75%")  # 1/15 against 1/45
    other.type("Typed λ", "1")
    expect(verdict(other)).to_have_text("The verdict: negative, 65.1%")  # 28/459 against 5/153
    expect(other.go("Compare").main).to_contain_text("Add its table in the sidebar")

    uploader = other.sidebar.get_by_test_id("stFileUploader").last
    other.upload("table.csv", load_example("lihang").to_csv(index=False), into=uploader)
    for title in PAGES:
        expect(other.go(title).main.locator(".nb-answer").first).to_be_visible()
        expect(other.main.locator(".nb-problem:visible")).to_have_count(0)
    expect(verdict(other)).to_have_text("The verdict: negative, 65.1%")

    other.upload("cut.json", content[:200])
    expect(other.main).to_contain_text("This saved model is damaged")
    other.upload("later.json", content.replace(b'"version": 1', b'"version": 99'))
    expect(other.main).to_contain_text("saved by a newer nbviz")
    expect(other.sidebar).to_contain_text("Held-out accuracy")


def test_the_command_line_opens_a_saved_model(browser, tmp_path):
    table = load_example("lihang")
    NaiveBayes().fit(table.iloc[:, :2], table.iloc[:, 2]).save(tmp_path / "model.json")
    with serve(str(tmp_path / "model.json")) as server:
        dashboard = Dashboard(browser, server.link).open("/share")
        expect(verdict(dashboard)).to_have_text("The verdict: positive, 58.8%")  # The prior, 10/17
        dashboard.page.context.close()


def test_present_fills_the_window_and_leaves_again(visit):
    dashboard = visit("/share?example=lihang&smoothing=0&share.view=Present")
    page, title = dashboard.page, dashboard.page.locator(".nb-stage-title")
    small = title.bounding_box()["height"]
    page.locator(".nb-stage-mode").click()
    assert page.locator("dialog").bounding_box() == {"x": 0, "y": 0, "width": 1440, "height": 900}
    assert title.bounding_box()["height"] > small * 1.3
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".nb-stage-sentence")).to_contain_text("rises from 40% to 75%")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()


def test_presents_keys_work_wherever_the_last_click_was(visit):
    dashboard = visit("/share?example=lihang&smoothing=1").click("Present")
    page, title = dashboard.page, dashboard.page.locator(".nb-stage-title")
    expect(title).to_have_text("Before any evidence")
    page.keyboard.press("ArrowRight")
    expect(title).to_have_text("X1 = 2")
    dashboard.main.locator(".nb-answer").first.click()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".nb-working").first).to_have_text("3 + λ6 + 3λ=3 + 16 + 3=0.444")

    typed = dashboard.sidebar.get_by_label("Typed λ")
    typed.fill("2")
    typed.press("ArrowLeft")  # A box that is being typed in keeps its keys.
    typed.press("Enter")
    expect(page.locator(".nb-working").first).to_contain_text("3 + 26 + 6=0.417")
    page.keyboard.press("ArrowRight")
    expect(title).to_contain_text("The verdict")

    dashboard.click("What if?")
    slider = page.locator(".nb-stage").get_by_role("slider", name="X2")
    slider.click()
    before = slider.input_value()
    page.keyboard.press("ArrowLeft")
    expect(title).to_contain_text("λ = 1000")
    dashboard.click("What if?")
    assert slider.input_value() == before
    page.keyboard.press("Tab")  # A slider that is reached by keyboard keeps them too.
    page.keyboard.press("Home")
    expect(page.locator(".nb-panel-head input")).to_have_attribute("aria-valuetext", "0")


def test_present_shows_the_posterior_against_smoothing_and_the_live_panel(visit):
    dashboard = visit("/share?example=lihang&smoothing=1&share.view=Present").click("Against λ")
    page, title = dashboard.page, dashboard.page.locator(".nb-stage-title")
    expect(title).to_have_text("λ = 0: negative, 75%")  # 1/15 against 1/45
    page.keyboard.press("ArrowRight")
    expect(title).to_have_text("λ = 1: negative, 65.1%")  # 28/459 against 5/153
    dashboard.click("What if?")
    page.get_by_label("Clear X2").click()
    shown = json.loads(page.locator(".nb-posteriors").get_attribute("data-posterior"))
    assert shown[0] / shown[1] == pytest.approx((7 * 3 / 9) / (10 * 4 / 12))


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_present_goes_through_the_grid_and_fits_the_screen(visit, size):
    dashboard = visit("/share?example=regions&share.view=Present", size=size)
    page, met = dashboard.page, dashboard.page.locator(".nb-met")
    for chapter in ("Step by step", "Against λ", "What if?", "Cell by cell"):
        dashboard.click(chapter)
        frame = page.locator(".nb-stage-frame").bounding_box()
        assert 0.9 * size[1] < frame["y"] + frame["height"] <= size[1]
        body = page.locator(".nb-stage-body:visible")
        assert body.evaluate("own => own.scrollHeight - own.clientHeight") <= 1
    expect(page.locator(".nb-stage-title")).to_contain_text("red : blue = 270:270")
    for count in range(3):
        expect(met).to_have_count(count)
        page.keyboard.press("ArrowRight")
    page.get_by_title("x in [0, 2), y in [0, 2)").click()
    expect(page.locator(".nb-stage-sentence")).to_contain_text("1:19. 'blue' is 95% here")
    # The cell's column and its row each hold 80 of the 270 blue rows and 32 of the 270 red.
    expect(page.locator(".nb-board-aside")).to_contain_text("80 + λ270 + 6λ×80 + λ270 + 6λ")
    expect(page.locator(".nb-board-aside")).to_contain_text(f"{81**2 / (81**2 + 33**2):.1%}")
    page.keyboard.press("End")
    expect(met).to_have_count(36)


def test_the_report_holds_the_sections_that_are_ticked(visit):
    dashboard = visit("/share?example=penguins&share.view=Report")
    dashboard.main.get_by_text("Comparison.", exact=True).click()
    html = dashboard.settle().download("Download the report").decode()
    assert '<section id="regions">' in html
    assert '<section id="comparison">' not in html
    assert '<section id="rows">' not in html


def test_a_chart_downloads_as_png_svg_and_csv(visit):
    dashboard = visit("/data?example=penguins")
    chart = dashboard.page.locator(".js-plotly-plot")
    box = dashboard.page.locator('[class*="st-key-chart-box-"]')
    assert box.bounding_box()["height"] == pytest.approx(chart.bounding_box()["height"], abs=1)
    chart.hover()
    assert dashboard.download("Download as PNG").startswith(b"\x89PNG")
    assert "Chinstrap" in ElementTree.fromstring(dashboard.download("Download as SVG")).itertext()
    numbers = pd.read_csv(io.BytesIO(dashboard.download("Download the numbers as CSV")))
    assert numbers.to_numpy().tolist() == [["Adelie", 152], ["Chinstrap", 68], ["Gentoo", 124]]
