import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from nbviz import NaiveBayes, load_example

pytestmark = pytest.mark.browser

PAGES = ("Explain", "Data", "Model", "Tune", "Regions", "Compare", "Check")


def verdict(dashboard):
    return dashboard.go("Explain").main.locator(".nb-answer h2").first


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
    other.go("Explain").click("Scenarios").click("Open")
    expect(verdict(other)).to_contain_text("negative, 75%")  # 1/15 against 1/45
    other.type("Typed λ", "1")
    expect(verdict(other)).to_contain_text("negative, 65.1%")  # 28/459 against 5/153
    expect(other.go("Compare").main).to_contain_text("Add its table in the sidebar")

    uploader = other.sidebar.get_by_test_id("stFileUploader").last
    other.upload("table.csv", load_example("lihang").to_csv(index=False), into=uploader)
    for title in PAGES:
        expect(other.go(title).main.locator(".nb-answer").first).to_be_visible()
        expect(other.main.locator(".nb-problem:visible")).to_have_count(0)
    expect(verdict(other)).to_contain_text("negative, 65.1%")

    other.upload("cut.json", content[:200])
    expect(other.main).to_contain_text("This saved model is damaged")
    other.upload("later.json", re.sub(rb'"version": \d+', b'"version": 99', content))
    expect(other.main).to_contain_text("saved by a newer nbviz")
    expect(other.sidebar).to_contain_text("Held-out accuracy")


def test_the_command_line_opens_a_saved_model(newcomer, own_server, tmp_path):
    table = load_example("lihang")
    NaiveBayes().fit(table.iloc[:, :2], table.iloc[:, 2]).save(tmp_path / "model.json")
    with own_server(str(tmp_path / "model.json")) as server:
        dashboard = newcomer(server.link).open("/share")
        expect(verdict(dashboard)).to_contain_text("positive, 58.8%")  # The prior, 10/17
        dashboard.page.close()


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
    picture = Image.open(io.BytesIO(dashboard.click("Download").download("Class balance as PNG")))
    assert picture.width == pytest.approx(3 * chart.bounding_box()["width"], abs=3)
    assert "Chinstrap" in ElementTree.fromstring(dashboard.download("balance as SVG")).itertext()
    numbers = pd.read_csv(io.BytesIO(dashboard.download("Class balance as CSV")))
    assert numbers.to_numpy().tolist() == [["Adelie", 152], ["Chinstrap", 68], ["Gentoo", 124]]


def test_a_figure_in_html_downloads_for_print_from_a_dark_page(visit):
    dashboard = visit("/model?example=weather_nominal", scheme="dark").click("Download")
    svg = ElementTree.fromstring(dashboard.download("Features as SVG"))
    assert {part.tag.partition("}")[2] for part in svg.iter()} <= {
        "svg",
        "g",
        "rect",
        "line",
        "text",
    }
    assert {"outlook", "overcast", "of 4"} <= {*svg.itertext()}
    picture = Image.open(io.BytesIO(dashboard.download("Features as PNG"))).convert("L")
    assert picture.width == 3 * float(svg.get("width"))
    assert picture.getpixel((1, 1)) == 255
    assert picture.getextrema()[0] < 50  # Dark ink.
    numbers = pd.read_csv(io.BytesIO(dashboard.download("Features as CSV"))).set_index("value")
    assert numbers.loc["overcast", ["rows(no)", "rows(yes)"]].tolist() == [0, 4]
