"""Views are kept, put in order, played and taken away."""

import json
import re

import pytest
from playwright.sync_api import expect

from nbviz import load_example
from nbviz.storage import archive
from tests.storage.test_talks import SAMPLE

pytestmark = pytest.mark.browser


def stage_of(dashboard):
    return dashboard.page.frame_locator(".nb-stage iframe")


def posterior(place):
    return json.loads(place.locator(".shown .nb-posteriors").get_attribute("data-posterior"))


def test_views_of_two_tables_outlive_a_restart_and_show_offline_as_they_were(
    page, newcomer, own_server, tmp_path
):
    row = json.dumps({"X1": 2, "X2": "S"})
    with own_server(home=tmp_path) as server:
        visitor = newcomer(server.link)
        visitor.open(f"/?example=lihang&smoothing=0&explain.row={row}").click("Keep this view")
        visitor.type("Typed λ", "1").click("Keep this view")
        visitor.upload("penguins.csv", load_example("penguins").to_csv(index=False))
        grid = visitor.go("Regions").click("Keep this view").answer().partition("\n")[0]
        verdict = visitor.go("Compare").click("Keep this view").answer().partition("\n")[0]
        visitor.type("Typed λ", "50").go("Share").click("Talk")
        visitor.main.get_by_role("button", name=re.compile(r"^4\. ")).click()
        for _ in range(3):
            visitor.settle().click("Move up")
        visitor.type("Your note on this slide", "The <b>answer</b> first")
        visitor.page.close()

    with own_server(home=tmp_path) as server:
        visitor = newcomer(server.link).open("/share").click("Talk")
        (file := tmp_path / "talk.html").write_bytes(visitor.download("Download the talk"))
        carried = archive.loads(visitor.download("Save project")).talk
        assert [item.slide.title for item in carried] == [verdict, grid]
        visitor.main.get_by_role("button", name=re.compile(r"^2\. ")).click()
        visitor.settle().click("Go to this view")
        expect(visitor.main.locator(".nb-answer h2").first).to_contain_text("negative, 75%")
        assert visitor.problems == []
        visitor.page.close()

    page.goto(file.as_uri())
    shown = page.locator(".shown")
    expect(shown.locator("h1")).to_have_text(verdict)
    expect(shown.locator(".note")).to_have_text("The <b>answer</b> first")
    expect(shown.locator(".js-plotly-plot")).to_have_count(2)
    for smoothing, odds in ((0, (1 / 15) / (1 / 45)), (1, (28 / 459) / (5 / 153))):
        page.keyboard.press("ArrowRight")
        expect(shown.locator("h1")).to_contain_text(f"at λ = {smoothing}")
        negative, positive = posterior(page)
        assert negative / positive == pytest.approx(odds)
    page.keyboard.press("ArrowRight")
    expect(shown.locator("h1")).to_have_text(grid)
    expect(shown.locator("footer")).to_have_text("penguins.csv")
    expect(shown.locator(".main-svg").first).to_be_visible()
    expect(page.locator("#place")).to_have_text("4 of 4")


def test_an_uploaded_talk_plays_by_keyboard_and_the_list_follows(visit):
    dashboard = visit("/share", size=(1280, 720)).upload(SAMPLE).click("Talk")
    page, stage = dashboard.page, stage_of(dashboard)
    expect(stage.locator(".shown h1")).to_have_text("The book's row")
    assert posterior(stage) == pytest.approx([0.75, 0.25])
    expect(page.get_by_label("Your note on this slide")).to_be_in_viewport(ratio=1)
    page.keyboard.press("ArrowRight")
    title = dashboard.settle().page.get_by_label("Title", exact=True)
    expect(title).to_have_value("Now the model")
    title.press("ArrowLeft")  # A box that is typed in keeps its keys.
    dashboard.type("Title", "Next")
    expect(stage.locator(".shown h1")).to_have_text("Next")

    stage.get_by_role("button", name="Play").click()
    expect(page.locator("iframe:fullscreen")).to_have_count(1)
    page.keyboard.press("PageDown")
    expect(stage.locator(".shown .nb-profile-card")).to_have_count(2)
    page.keyboard.press("End")
    expect(stage.locator(".shown .main-svg").first).to_be_visible()
    page.keyboard.press("f")
    dashboard.settle()
    expect(title).to_have_value("The grid")
