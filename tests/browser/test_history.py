"""No click loses work. Every case starts from an upload."""

import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from nbviz import NaiveBayes, cross_validate
from nbviz.wording import percent
from tests.driving import Dashboard

pytestmark = pytest.mark.browser


def orders():
    """Two columns have a copy, and late weights have two humps, which no bell curve fits."""
    random, late = np.random.default_rng(0), np.arange(300) % 2
    table = pd.DataFrame({
        "weight": random.normal(late * random.choice([-3, 3], 300) + 10).round(2),
        "price": random.normal(late + 10).round(2),
        "distance": random.normal(late + 10).round(2),
        "carrier": random.choice(["road", "air"], 300),
    })  # fmt: skip
    status = np.where(late, "late", "ontime")
    return table.assign(cost=table["price"], miles=table["distance"], status=status)


TABLE = orders()
CSV = TABLE.to_csv(index=False)


def accuracy(**arguments):
    X, y = TABLE.drop(columns="status"), TABLE["status"]
    return percent(cross_validate(NaiveBayes(**arguments), X, y).accuracy)


def zipped(index):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("nbviz.json", index)
    return buffer.getvalue()


def button(visitor, name):
    return visitor.sidebar.locator(f".st-key-{name} button")


def press(visitor, name):
    button(visitor, name).click()
    return visitor.settle()


def smoothing(visitor):
    return visitor.page.get_by_label("Typed λ")


def headline(visitor):
    return visitor.main.locator(".nb-answer").first


def pin(visitor, name):
    return visitor.type("Name this row", name).click("Pin")


def test_sending_a_row_to_explain_and_leaving_for_an_example_lose_nothing(visit):
    visitor = visit("/decide").upload("orders.csv", CSV).type("Typed λ", "3").click("Score a file")
    link = visitor.page.url.partition("?")[2]
    visitor.upload("new.csv", "weight,price\n7,11\n10,9\n", into=visitor.main)
    grid = visitor.page.get_by_test_id("stDataFrame").bounding_box()
    visitor.page.mouse.click(grid["x"] + 16, grid["y"] + 35 * 2.5, delay=100)  # It ranks second.
    expect(headline(visitor)).to_contain_text("weight = 7")
    visitor.settle().page.go_back()  # The ticked row must not send them forward again.
    expect(headline(visitor.settle())).to_contain_text("2 rows of new.csv scored")
    visitor.page.go_forward()
    visitor.settle().click("How sure").go("Regions").type("Cells a side", "3")
    cell = visitor.page.get_by_role("combobox", name=re.compile("Cell$"))
    cell.click()
    visitor.page.get_by_role("option").nth(4).click()
    visitor.settle().main.get_by_role("button", name=re.compile(r"Explain row \d+")).first.click()
    expect(visitor.page).to_have_url(f"{visitor.url}/?{link}")
    visitor.settle().click("Why")
    expect(smoothing(visitor)).to_have_value("3")

    # Each press of Back or Forward is another page or another table.
    visitor.choose("Example", "Wine").type("Typed λ", "2").type("Typed λ", "4").go("Data")
    places = [f"/regions?{link}", f"/?{link}", "/?example=wine&smoothing=4.0"]
    for move, place in [
        *((visitor.page.go_back, place) for place in reversed(places)),
        *((visitor.page.go_forward, place) for place in places[1:]),
    ]:
        move()
        expect(smoothing(visitor)).to_have_value("4" if "wine" in place else "3")
        expect(visitor.settle().page).to_have_url(visitor.url + place)

    visitor.refresh()
    expect(button(visitor, "undo")).to_contain_text("Undo: Set λ to 4")
    visitor.open_work("orders.csv")
    expect(button(visitor, "undo")).to_contain_text("Undo: Set λ to 3")
    expect(visitor.go("Regions").page.get_by_label("Cells a side")).to_have_value("3")
    expect(headline(visitor.go("Decide"))).to_contain_text("2 rows of new.csv scored")


def test_a_tuned_model_outlives_a_refresh_a_family_and_the_server(
    visit, newcomer, own_server, tmp_path
):
    visitor = visit("/tune").upload("orders.csv", CSV).click("Run auto-tune")
    expect(headline(visitor)).to_contain_text("Tuned")
    score = visitor.settle().sidebar.locator(".nb-score")
    expect(score).to_contain_text("auto-tuned anew in each")
    tuned, said = score.text_content(), headline(visitor).text_content()
    assert accuracy() not in score.locator("b").inner_text()

    visitor.refresh()
    expect(button(visitor, "undo")).to_contain_text("Undo: Auto-tune")
    expect(headline(visitor)).to_have_text(said)
    expect(press(visitor, "undo").sidebar.locator(".nb-score b")).to_have_text(accuracy())
    expect(button(visitor, "undo")).to_be_disabled()
    expect(button(visitor.go("Data").refresh(), "redo")).to_contain_text("Redo: Auto-tune")
    press(visitor, "redo").click("Gaussian")
    expect(score).not_to_have_text(tuned)
    visitor.click("Auto")
    expect(score).to_have_text(tuned)

    visitor.click("History")
    steps = visitor.page.locator(".st-key-steps .nb-step")
    expect(steps).to_have_count(1 + 4)
    expect(steps.last).to_contain_text(f"Opened {accuracy()}")
    expect(steps.nth(1)).to_contain_text(score.locator("b").inner_text())
    visitor.page.locator(".st-key-restore-0 button").click()
    expect(score.locator("b")).to_have_text(accuracy())
    visitor.settle().page.keyboard.press("Escape")
    expect(button(visitor, "undo")).to_contain_text("Undo: Restored step 0")
    press(visitor, "undo").go("Compare").click("Set-up: C and test file")
    box = visitor.page.get_by_test_id("stPopoverBody")
    visitor.upload("test.csv", TABLE[:50].to_csv(index=False), into=box)
    pin(visitor.go("Explain").click("Scenarios"), "Mine")
    content = visitor.download("Save project")

    for name, bad, cause in [
        ("cut.nbviz", content[:-40], "This project is damaged"),
        ("new.nbviz", zipped('{"format": "nbviz-project", "version": 99}'), "by a newer nbviz"),
        ("big.nbviz", zipped(" " * 65 * 2**20), "more than the limit of 64 MB"),
    ]:
        expect(visitor.upload(name, bad).main.get_by_role("alert")).to_contain_text(cause)
        expect(score).to_have_text(tuned)

    (tmp_path / "orders.nbviz").write_bytes(content)
    with own_server("orders.nbviz", cwd=tmp_path) as server:
        launched = newcomer(server.link).open()
        for again in (launched, visit().upload("orders.nbviz", content)):
            expect(again.sidebar.locator(".nb-score")).to_have_text(tuned)
            expect(again.main.get_by_role("columnheader", name="Mine")).to_be_visible()
            expect(button(again, "redo")).to_contain_text("Redo: Restored step 0")
            expect(headline(again.go("Tune"))).to_have_text(said)
        expect(launched.go("Compare").main).to_contain_text("On the test file's 50 rows")
        launched.page.close()
    assert [path.name for path in tmp_path.iterdir()] == ["orders.nbviz"]


def test_each_target_keeps_its_work_and_so_does_a_form(visit):
    visitor = visit().upload("orders.csv", CSV).type("Typed λ", "3").click("Scenarios")
    pin(pin(visitor, "Mine").type("Typed price", "12"), "Mine")
    pinned = visitor.main.locator(".nb-table").first.get_by_role("columnheader")
    expect(pinned).to_have_text(["", "Mine", "Mine (2)", "On screen"])
    visitor.type("Name this row", "Half typed").choose("Target", "carrier").type("Typed λ", "7")
    expect(visitor.main).to_contain_text("Pin this row")
    visitor.choose("Target", "status")
    expect(pinned).to_have_text(["", "Mine", "Mine (2)", "On screen"])
    expect(visitor.page.get_by_label("Name this row")).to_have_value("Half typed")
    expect(smoothing(visitor)).to_have_value("3")

    def type_prior(row, text):
        grid = visitor.main.get_by_test_id("stDataFrame").first
        place = {"x": grid.bounding_box()["width"] - 20, "y": 35 * (row + 1.5)}
        grid.hover(position=place)  # The grid is a canvas, and follows the pointer.
        grid.click(position=place, delay=80)
        if not (box := visitor.settle().page.locator("#portal textarea")).is_visible():
            visitor.page.keyboard.press("Enter")  # A click opens only the selected cell.
        box.fill(text)
        visitor.page.keyboard.press("Enter")
        return visitor.settle()

    visitor.go("Model").click("State parameters")
    type_prior(0, "0.6").click("Use these parameters")
    expect(visitor.main.get_by_role("alert")).to_contain_text("sum to 0.9")
    visitor.click("Every feature").click("State parameters")
    type_prior(1, "0.4").go("Data").refresh().go("Model").click("Use these parameters")
    expect(visitor.go("Explain").click("Blank").main).to_contain_text("dry, 60%")
    pin(visitor.click("Scenarios"), "Stated").go("Model")
    type_prior(0, "0.2")
    type_prior(1, "0.8").click("Use these parameters").go("Explain")
    expect(pinned).to_have_text(["", "Stated", "On screen"])
    expect(headline(visitor)).to_contain_text("rain, 80%")
    expect(headline(press(visitor, "undo"))).to_contain_text("dry, 60%")
    visitor.open_work("orders.csv")
    expect(pinned).to_have_text(["", "Mine", "Mine (2)", "On screen"])


def test_an_emptied_box_and_a_second_click_change_nothing(visit):
    visitor = visit("/check").upload("orders.csv", CSV)
    remedies = visitor.main.get_by_role("button", name="Switch off")
    expect(remedies).to_have_count(2)
    # The second click comes once the page is redrawn, and lands on the other remedy.
    remedies.first.click()
    expect(remedies).to_have_count(1)
    visitor.settle()
    remedies.first.hover()
    visitor.page.mouse.down(click_count=2)
    visitor.page.mouse.up(click_count=2)
    expect(button(press(visitor.settle(), "undo"), "undo")).to_be_disabled()
    remedies.first.dblclick(delay=30)
    expect(button(press(visitor.settle(), "undo"), "undo")).to_be_disabled()

    def empty(label, value):
        last = button(visitor, "undo").text_content()
        visitor.type(label, "")
        expect(visitor.page.get_by_label(label, exact=True)).to_have_value(value)
        expect(button(visitor, "undo")).to_have_text(last)

    visitor.type("Typed λ", "3")
    empty("Typed λ", "3")
    empty("Typed λ", "3")
    # A quick click carries the values that the browser still shows. They are no new choices.
    for value in "456789":
        visitor.type("Typed λ", value)
    visitor.page.evaluate(_UNDO_QUICKLY)
    visitor.settle().click("History")
    expect(visitor.page.locator(".st-key-steps .nb-step")).to_have_count(1 + 3 + 7)
    visitor.page.keyboard.press("Escape")
    visitor.go("Tune").click("Weights").type("Temperature", "2")
    empty("Temperature", "2")
    visitor.go("Decide").click("Costs and priors").page.get_by_text("Priors: how common").click()
    visitor.settle().click("Typed").type("late, %", "30")
    empty("late, %", "30")

    visitor.go("Model").click("One feature").type("Edges", "9, 10")
    visitor.click("Curves, other kinds and probabilities").click("Use gaussian")
    visitor.type("Edges", "")
    expect(visitor.main.get_by_role("button", name="Use binned")).to_be_enabled()
    visitor.type("Edges", "9, ten").click("Every feature").click("One feature")
    expect(visitor.page.get_by_label("Edges", exact=True)).to_have_value("9, ten")


def test_two_tabs_on_one_link_and_a_reconnect(visit, newcomer, own_server, monkeypatch):
    first = visit("/data").upload("orders.csv", CSV).type("Typed λ", "3")
    second = Dashboard(first.page.context, first.url).open(first.page.url)
    expect(smoothing(second)).to_have_value("3")
    second.type("Typed λ", "7")
    expect(first.go("Model").main).to_contain_text("This work was changed in another tab")
    expect(smoothing(first)).to_have_value("7")
    expect(first.click("OK").main).not_to_contain_text("another tab")
    first.type("Typed λ", "5")
    second.type("Typed λ", "8")
    expect(second.go("Tune").main).to_contain_text("goes on as 'orders.csv (2)'")
    expect(button(second.refresh(), "undo")).to_contain_text("Undo: Set λ to 8")
    expect(button(first.refresh(), "undo")).to_contain_text("Undo: Set λ to 5")

    # The server forgets the session at once, as it does after two minutes without a connection.
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "0")
    with own_server() as server:
        visitor = newcomer(server.url)
        visitor.page.add_init_script(_NOTE_SOCKETS)
        visitor.open("/data").upload("orders.csv", CSV).type("Typed λ", "3")
        visitor.choose("Example", "Wine").type("Typed λ", "4")
        tab = visitor.page.evaluate("nbvizTab.name")
        visitor.page.evaluate("sockets.at(-1).close()")
        visitor.page.wait_for_function("sockets.at(-1).readyState === WebSocket.OPEN")
        visitor.go("Model").page.wait_for_function("tab => nbvizTab.name !== tab", arg=tab)
        expect(button(visitor.settle(), "undo")).to_contain_text("Undo: Set λ to 4")
        expect(smoothing(visitor.open_work("orders.csv"))).to_have_value("3")
        visitor.page.close()


_UNDO_QUICKLY = """async () => {
  for (const pause of [10, 30, 60, 100, 150]) {
    document.querySelector(".st-key-undo button").click();
    await new Promise((resume) => setTimeout(resume, pause));
  }
}"""
_NOTE_SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); sockets.push(this); }
};
"""
