import io
import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from nbviz import NaiveBayes, load_example
from nbviz.cli import main
from tests.browser.test_printing import letters

pytestmark = pytest.mark.browser

SCRIPT = "</script><script>window.ran = true</script>"
IMAGE = "<img src=x.png onerror=window.ran=true>"


@pytest.fixture
def open_report(page, tmp_path):
    """Writes a report with the command line, and opens it from disk with the network blocked."""
    problems = []
    page.on(
        "request",
        lambda sent: (
            sent.url.endswith("out.html")
            or sent.url.startswith(("data:", "blob:"))
            or problems.append(sent.url)
        ),
    )

    def opened(table, target, *options):
        file, out = tmp_path / "table.csv", tmp_path / "out.html"
        table.to_csv(file, index=False)
        assert main(["report", str(file), "--target", target, "-o", str(out), *options]) == 0
        page.goto(out.as_uri())
        return page

    yield opened
    assert problems == []


def posterior(page):
    return json.loads(page.locator("#panel .nb-posteriors").get_attribute("data-posterior"))


def slider(page, name):
    return page.locator("#panel").get_by_role("slider", name=name, exact=True)


def value_at(page, column):
    controls = json.loads(page.locator("#panel > script").text_content())["controls"]
    values = next(own["values"] for own in controls if own["column"] == column)
    return values[int(slider(page, column).input_value())]


def test_offline_it_draws_its_charts_and_a_moved_value_gives_predict_probas_answer(open_report):
    table = load_example("penguins")
    X = table.drop(columns="species")
    model, page = NaiveBayes().fit(X, table.species), open_report(table, "species")
    expect(page.locator("#breakdown .nb-panel-axis > i[style]:visible")).to_have_count(
        X.shape[1] + 2
    )
    on_dream = table.query("island == 'Dream' and 45 <= bill_length_mm < 50")["species"]
    assert set(on_dream) == {"Chinstrap"}
    expect(page.locator("#regions .main-svg").first).to_contain_text(f"0:{len(on_dream)}:0")
    before = posterior(page)
    np.testing.assert_allclose(before, model.predict_proba(X[:1])[0], rtol=1e-9)

    handle = slider(page, "bill_length_mm")
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    handle.hover(position={"x": box["width"] * 0.3, "y": box["height"] / 2})
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.55, box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    slider(page, "island").press("ArrowLeft")
    moved = X[:1].assign(bill_length_mm=value_at(page, "bill_length_mm"), island="Dream")
    assert value_at(page, "island") == "Dream"
    np.testing.assert_allclose(posterior(page), model.predict_proba(moved)[0], rtol=1e-9)
    assert np.argmax(posterior(page)) != np.argmax(before)

    page.locator("#panel").get_by_label("Typed body_mass_g").fill("4001")
    expect(page.locator("#panel")).to_contain_text("so it is 4000.")
    slider(page, "λ").press("ArrowRight")
    expected = model.with_settings(smoothing=2).predict_proba(moved.assign(body_mass_g=4000))
    np.testing.assert_allclose(posterior(page), expected[0], rtol=1e-9)


def test_markup_in_names_stays_text(open_report):
    table = load_example("penguins").rename(columns={"island": SCRIPT, "sex": "<!--<script>"})
    table["species"] = table.species.replace({"Adelie": IMAGE, "Gentoo": "{{ 7 * 7 }}"})
    every = ["breakdown", "scenarios", "regions", "comparison", "findings", "data", "rows"]
    page = open_report(table, "species", "--sections", *every, "--row", "1", "200")
    for place in ("#panel > div", "#data", "#rows"):
        expect(page.locator(place)).to_contain_text(SCRIPT)
        expect(page.locator(place)).to_contain_text(IMAGE)
    expect(page.locator("#scenarios")).to_contain_text("{{ 7 * 7 }}")
    expect(page.locator("#breakdown .nb-panel-lines")).to_contain_text("</script><script>")
    assert page.evaluate("window.ran") is None
    assert page.locator("img").count() == 0

    page = open_report(table, "species", "--talk")
    for slide in page.locator(".slide").all():
        expect(slide).to_be_visible()
        if slide.locator(".nb-table").count() and "Logistic" not in slide.inner_text():
            expect(slide).to_contain_text("<img")
        page.keyboard.press("ArrowRight")
    assert page.evaluate("window.ran") is None
    assert page.locator("img").count() == 0


def test_the_ready_talk_steps_by_key_from_the_prior_to_a_live_panel_and_prints(open_report):
    table = load_example("lihang")
    row = 1 + int(np.argmax((table.X1 == 2) & (table.X2 == "S")))
    page = open_report(table, table.columns[-1], "--talk", "--smoothing", "0", "--row", str(row))
    title, shown = page.locator(".shown h1"), page.locator(".shown")
    expect(title).to_have_text("Predicting Y from 2 features")
    page.keyboard.press("PageDown")
    for key, heading, belief in [
        ("ArrowRight", "Before any evidence", "40%"),
        (" ", "X1 = 2", "40%"),
        ("ArrowRight", "X2 = S", "75%"),  # 1/15 against 1/45
        ("ArrowLeft", "X1 = 2", "40%"),
    ]:
        page.keyboard.press(key)
        expect(title).to_have_text(heading)
        expect(shown.locator(".nb-line-posterior b").first).to_have_text(belief)
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    shown.get_by_label("Clear X2").click()
    assert json.loads(shown.locator(".nb-posteriors").get_attribute("data-posterior")) == (
        pytest.approx([0.4, 0.6])  # 6/15 × 2/6 against 9/15 × 3/9
    )
    page.keyboard.press("End")
    expect(title).to_have_text("Logistic regression beside naive Bayes")
    page.keyboard.press("f")
    expect(page.locator(":fullscreen")).to_have_count(1)

    titles = page.locator(".slide h1").all_text_contents()
    sheets = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(sheets) == len(titles)
    for sheet, heading in zip(sheets, titles, strict=True):
        assert letters(heading) in letters(sheet.extract_text())
    assert letters("the rival is better") in letters(sheets[-1].extract_text())  # From its chart.


def test_its_charts_download_and_it_prints_without_its_controls(open_report):
    page = open_report(load_example("penguins"), "species", "--sections", "regions")
    page.locator(".js-plotly-plot").first.hover()
    with page.expect_download() as picture:
        page.get_by_label("Download as PNG").click()
    assert picture.value.path().read_bytes().startswith(b"\x89PNG")
    with page.expect_download() as numbers:
        page.get_by_label("Download the numbers as CSV").click()
    counts = pd.read_csv(numbers.value.path()).filter(like="rows(").sum()
    assert counts.tolist() == [151, 68, 123]  # Two penguins were not measured.
    page.emulate_media(media="print")
    expect(page.locator("nav")).to_be_hidden()
    expect(page.locator(".js-plotly-plot")).to_be_visible()
