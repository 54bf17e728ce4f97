"""Refreshes, failed uploads, links, and visitors who must not see each other's data."""

import re

import pytest
from playwright.sync_api import expect

from app import PAGES

pytestmark = pytest.mark.browser

ORDERS = "carrier,size,status\n" + "road,small,ontime\nair,large,ontime\nsea,large,late\n" * 4


def headline(dashboard):
    return dashboard.main.locator(".nb-answer").first


def test_a_page_switch_and_a_refresh_keep_the_table_and_the_settings(visit):
    visitor = visit("/data").upload("orders.csv", ORDERS)
    visitor.choose("Target", "size").click("Categorical").type("Typed λ", "0.25")
    visitor.go("Model").refresh().go("Data")
    expect(headline(visitor)).to_contain_text("12 rows in 2 classes, to predict 'size'")
    expect(visitor.page.get_by_label("Typed λ")).to_have_value("0.25")
    expect(visitor.page.get_by_role("radio", name="Categorical")).to_be_checked()
    assert re.search(r"/data\?table=[\w-]{32}$", visitor.page.url)


def test_a_failed_upload_leaves_what_was_open(visit):
    visitor = visit("/data").upload("orders.csv", ORDERS).type("Typed λ", "3")
    url = visitor.page.url
    for content, cause in [
        ("", "empty"),
        ("x,colour,y\n1,red,a\n2,blue,a\n3,red,a\n4,blue,a\n", "only one class, 'a'"),
    ]:
        visitor.upload("bad.csv", content)
        expect(visitor.main.get_by_role("alert")).to_contain_text(cause)
        expect(headline(visitor)).to_contain_text("12 rows")
        expect(visitor.page.get_by_label("Typed λ")).to_have_value("3")
        assert visitor.page.url == url
    visitor.choose("Its target", "colour")
    expect(headline(visitor)).to_contain_text("4 rows in 2 classes, to predict 'colour'")
    assert visitor.page.url != url
    expect(headline(visitor.open(url))).to_contain_text("12 rows")


def test_two_visitors_never_see_each_others_data(visit):
    first = visit("/data").upload("orders.csv", ORDERS)
    second = visit("/data")
    expect(headline(second)).to_contain_text("344 rows")
    second.upload("orders.csv", ORDERS + "sea,small,late\n").type("Typed λ", "7")
    expect(headline(first.refresh())).to_contain_text("12 rows")
    expect(first.page.get_by_label("Typed λ")).to_have_value("1")
    expect(headline(second.refresh())).to_contain_text("13 rows")


def test_a_link_to_an_example_carries_its_settings_and_no_token(visit):
    sender = visit("/data").choose("Example", "Wine").type("Typed λ", "0.5")
    assert sender.page.url.endswith("/data?example=wine&smoothing=0.5")
    receiver = visit(sender.page.url)
    expect(headline(receiver)).to_contain_text("178 rows")
    expect(receiver.page.get_by_label("Typed λ")).to_have_value("0.5")
    expect(receiver.sidebar).to_contain_text("λ changes only the prior")


def test_a_link_that_cannot_work_says_why(visit):
    visitor = visit("/data?table=gone")
    expect(visitor.main.get_by_role("alert")).to_contain_text("no work at this address")
    visitor.open("/data?example=wine&target=cultiva")
    expect(visitor.main.get_by_role("alert")).to_contain_text("Did you mean 'cultivar'?")
    expect(headline(visitor)).to_contain_text("178 rows")


def test_guesses_kinds_and_a_continuous_target_can_be_changed(visit):
    rows = "".join(f"{'ab'[n % 2]},{n % 3},{n * 1.5}\n" for n in range(30))
    visitor = visit("/data").upload("prices.csv", "shop,aisle,target\n" + rows)
    visitor.choose("Target", "target")
    expect(visitor.sidebar).to_contain_text("The target is a measurement")
    expect(headline(visitor)).to_contain_text("in 2 classes, to predict 'target' from 2 features")
    table = visitor.main.get_by_test_id("stDataFrame").first
    table.hover(position={"x": 30, "y": 50})  # The grid is a canvas, and follows the pointer.
    expect(visitor.settle().main.get_by_label("Search").first).to_be_visible()
    expect(table.get_by_label("Download as CSV")).to_be_hidden()  # It would not guard formulas.
    table.click(position={"x": 33, "y": 52}, delay=80)
    expect(headline(visitor)).to_contain_text("1 of 2 features")
    visitor.click("How the file is read").type("Words for missing", "0.0, 1.5")
    expect(headline(visitor)).to_contain_text("28 rows")


AWKWARD = ["**x**", "> 5", "$a$", "<b>", "![](x.png)", "=1+1", "a -> b"]
VALUES = ["**y**", "> 6", "$b$", "<u>", "![y](x.png)", "=2+2", "b -> c"]


def test_text_stays_text_on_every_page(visit):
    rows = [
        [*(VALUES[(at + (row % 2) * (row % (at + 3) != 1)) % 7] for at in range(7)), label]
        for row, label in enumerate(["<=50K", "**rich**"] * 30)
    ]
    content = "\n".join(",".join(row) for row in [[*AWKWARD, "<i>y</i>"], *rows])
    visitor = visit().upload("awkward.csv", content)
    images = []
    visitor.page.on("request", lambda request: images.append("x.png" in request.url))
    for page, picture in (("Explain", ".nb-panel-lines"), ("Model", ".stPlotlyChart")):
        visitor.go(page)
        for name in AWKWARD:
            expect(visitor.main.locator(picture).first).to_contain_text(name)
    for page in PAGES:
        text = visitor.go(page.capitalize()).main.inner_text()
        assert not re.search(r"(?<!\*\*)rich|(?<!<=)50K|&lt;|&#36;|\\\*", text), page
        assert visitor.main.locator("img[src*='x.png'], .katex").count() == 0
    assert not any(images)


def test_a_file_on_the_command_line_is_what_opens(newcomer, own_server, tmp_path):
    (tmp_path / "orders.csv").write_text(ORDERS)
    with own_server("orders.csv", "--target", "size", cwd=tmp_path) as server:
        visitor = newcomer(server.link).open("/data")
        expect(headline(visitor)).to_contain_text("12 rows in 2 classes, to predict 'size'")
        visitor.upload("more.csv", ORDERS)
        visitor.page.close()
    assert [path.name for path in tmp_path.iterdir()] == ["orders.csv"]
