"""Work outlives its server, and reaches only those it is given to."""

import random
import re
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from nbviz.storage import archive
from tests.browser.test_history import CSV, TABLE, button, headline, pin, smoothing

pytestmark = pytest.mark.browser

# Notes each step as the page first shows it.
_NOTE_STEPS = """() => {
  const undo = () => document.querySelector(".st-key-undo")?.innerText.match(/Undo: (.*)/)?.[1];
  window.shown = new Set();
  new MutationObserver(() => undo() && shown.add(undo()))
    .observe(document.body, {subtree: true, childList: true, characterData: true});
}"""
# Has the next WebSocket ask for this session, as a tab does when it connects again.
_RESUME = """
window.WebSocket = class extends WebSocket {
  constructor(url, protocols) { super(url, [protocols[0], protocols[1], "SESSION"]); }
};
"""


def steps_of(visitor):
    project = archive.loads(visitor.download("Save project"))
    return [step.label for step in project.history.steps]


def test_every_step_that_was_shown_outlives_a_kill_at_any_moment(newcomer, own_server, tmp_path):
    chance = random.Random(0)
    with own_server(home=tmp_path) as server:
        visitor = newcomer(server.link).open("/tune").upload("orders.csv", CSV)
        visitor.page.evaluate(_NOTE_STEPS)
        visitor.click("Run auto-tune")
        expect(headline(visitor)).to_contain_text("Tuned")
        visitor.go("Compare").click("Set-up: C and test file")
        box = visitor.page.get_by_test_id("stPopoverBody")
        visitor.upload("test.csv", TABLE[:50].to_csv(index=False), into=box)
        pin(visitor.go("Explain").click("Scenarios"), "Mine")
        address = visitor.page.url

    for restart in range(1, 6):
        with own_server(home=tmp_path) as server:
            # The tab is left open, and finds its way back without a refresh.
            name = visitor.page.evaluate("nbvizTab.name")
            visitor.page.wait_for_function("name => nbvizTab.name !== name", arg=name)
            expect(visitor.main.get_by_role("columnheader", name="Mine")).to_be_visible()
            assert visitor.settle().page.url == address
            shown = set(visitor.page.evaluate("[...shown]"))
            assert shown <= set(steps_of(visitor))
            visitor.type("Typed λ", f"{restart}.5")
            for number in range(chance.randint(1, 4)):
                smoothing(visitor).fill(f"{restart}{number}")
                smoothing(visitor).press("Enter")
                visitor.page.wait_for_timeout(chance.uniform(0, 300))
            server.process.kill()
    shown = set(visitor.page.evaluate("[...shown]"))
    visitor.page.close()

    with own_server(home=tmp_path) as server:
        later = newcomer(server.url).open(server.link)
        assert "key" not in later.page.url
        assert {"Auto-tuned", "Set λ to 5.5"} <= shown <= set(steps_of(later))
        expect(later.go("Compare").main).to_contain_text("On the test file's 50 rows")
        later.page.close()


def test_another_browser_gets_nothing_from_any_address_that_the_first_used(
    newcomer, own_server, tmp_path
):
    (tmp_path / "launched.csv").write_text(CSV.replace("weight", "hidden"))
    with own_server("launched.csv", cwd=tmp_path) as server:
        owner, used = newcomer(server.link), []
        owner.page.on("request", lambda request: used.append(request.url))
        owner.page.on("framenavigated", lambda frame: used.append(frame.url))
        expect(owner.open().main).to_contain_text("hidden")
        other = newcomer(server.url).open()
        assert "Adelie" in other.answer()

        owner.go("Decide").upload("uploaded.csv", CSV.replace("price", "hidden"))
        for name in ("Download the ranked list", "Save project"):
            with owner.page.expect_download() as started:
                owner.page.get_by_role("button", name=name).click()
            assert other.page.request.get(started.value.url).status == 404
            assert owner.page.request.get(started.value.url).status == 200  # It is still there.

        pages = {urlsplit(url).query: url for url in used if "table=" in url}.values()
        assert len(pages) == 2
        for url in pages:
            expect(other.open(url).main).to_contain_text("no work at this address")
            assert not re.search("hidden|launched|uploaded", other.page.inner_text("body"))

        # An upload's address names its session.
        session = next(url for url in used if "upload_file" in url).split("/")[-2]
        other.page.add_init_script(_RESUME.replace("SESSION", session))
        assert "Adelie" in other.open().answer()
        for visitor in (owner, other):
            visitor.page.close()


def test_a_shared_link_gives_a_copy_until_it_is_withdrawn(visit):
    sender = visit("/data").upload("orders.csv", CSV).type("Typed λ", "3")
    link = sender.shared_link()
    expect(sender.page.locator(".st-key-shared-link")).to_contain_text("with all its rows")
    receiver = visit(link)
    expect(smoothing(receiver)).to_have_value("3")
    assert "shared" not in receiver.page.url
    receiver.type("Typed λ", "4")
    sender.click("Withdraw the link")
    expect(visit(link).main.get_by_role("alert")).to_contain_text("withdrawn")
    expect(smoothing(sender.refresh())).to_have_value("3")
    expect(smoothing(receiver.refresh())).to_have_value("4")


def test_work_is_listed_renamed_refused_at_the_limit_and_forgotten(newcomer, own_server, tmp_path):
    limit = "from nbviz.storage import space; space.MAX_PROJECTS = 2"
    with own_server(home=tmp_path, prelude=limit) as server:
        visitor = newcomer(server.url).open("/data").upload("orders.csv", CSV)
        visitor.upload("few.csv", TABLE[:50].to_csv(index=False))
        visitor.upload("more.csv", TABLE[:60].to_csv(index=False))
        expect(visitor.main.get_by_role("alert")).to_contain_text("the oldest: 'orders.csv'")
        expect(headline(visitor)).to_contain_text("50 rows")

        visitor.open(server.link).go("Data")  # The work comes along to the owner's space.
        visitor.kept("orders.csv").get_by_label("Name").fill("**March** <b>")
        visitor.page.keyboard.press("Enter")
        box = visitor.settle().page.locator(".st-key-kept-work")
        expect(box).to_contain_text(f"Kept in {tmp_path.resolve() / 'spaces' / 'owner'}")
        expect(headline(visitor.refresh().open_work("**March** <b>"))).to_contain_text("300 rows")
        expect(visitor.sidebar).to_contain_text("**March** <b>")

        visitor.kept("**March** <b>").get_by_role("button", name="Forget").click()
        assert len(list(tmp_path.rglob("*.file"))) == 2
        expect(headline(visitor.settle().click("Delete"))).to_contain_text("344 rows")
        assert [path.read_text().count("\n") for path in tmp_path.rglob("*.file")] == [51]
        visitor.page.close()


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's files")
def test_a_disk_that_refuses_is_named_and_the_work_goes_on(newcomer, own_server, tmp_path):
    with own_server(home=tmp_path) as server:
        visitor, process = newcomer(server.link).open("/data"), psutil.Process(server.pid)
        process.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
        large = CSV + CSV.partition("\n")[2] * 99  # Over a megabyte.
        visitor.upload("orders.csv", large).type("Typed λ", "3").refresh()
        alert = visitor.main.get_by_role("alert").filter(has_text="cannot be written")
        expect(alert).to_contain_text("It goes on in memory")
        expect(button(visitor, "undo")).to_contain_text("Set λ to 3")
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        visitor.type("Typed λ", "4")
        expect(alert).to_have_count(0)
        visitor.page.close()
    with own_server(home=tmp_path) as server:
        visitor = newcomer(server.link).open("/data")
        assert steps_of(visitor) == ["Opened", "Set λ to 3", "Set λ to 4"]
        visitor.page.close()


def test_no_keep_writes_nothing_and_a_restart_asks_for_the_project(newcomer, own_server, tmp_path):
    with own_server("--no-keep", home=tmp_path) as server:
        visitor = newcomer(server.link).open("/data").upload("orders.csv", CSV)
        content = visitor.type("Typed λ", "3").refresh().download("Save project")
        visitor.settle()
    with own_server("--no-keep", home=tmp_path):
        expect(visitor.main.get_by_role("alert")).to_contain_text("only until it stops")
        expect(headline(visitor)).to_have_count(0)
        visitor.upload("orders.nbviz", content, into=visitor.main)
        expect(smoothing(visitor)).to_have_value("3")
        visitor.page.close()
    assert list(tmp_path.iterdir()) == []
