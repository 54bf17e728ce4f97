"""Looking changes nothing, typing counts before the next click, and what is lost is said."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from app import PAGES
from nbviz.storage import archive
from tests.tables import keywords

pytestmark = pytest.mark.browser

PAUSES = (0, 25, 50, 100, 200, 400)  # Milliseconds between the typing and the click.
LOANS = "income,home,status\n" + "".join(
    f"{1000 + 137 * row},{'own' if row % 3 else 'rent'},{'bad' if row % 7 < 2 else 'good'}\n"
    for row in range(120)
)


def saved(visitor):
    content = visitor.download("Save project")
    visitor.settle()
    return archive.loads(content)


def choices(visitor):
    """All of the saved project but the views, and the scores that it remembers."""
    project = saved(visitor)
    return [step.recipe for step in project.history.steps], project.pages


def open_and_shut_everything(visitor):
    """Gives the number of boxes on the page."""
    boxes = visitor.main.locator('[data-testid="stPopoverButton"]:visible, summary:visible')
    for at in range(count := boxes.count()):
        box = boxes.nth(at)
        box.click()
        visitor.settle()
        if box.evaluate("box => box.tagName") == "SUMMARY":
            box.click()
        else:
            visitor.page.keyboard.press("Escape")
        visitor.settle()
    return count


@pytest.mark.parametrize("page", PAGES)
def test_looking_at_each_view_and_into_each_box_changes_nothing(visit, page):
    visitor = visit().go(page.capitalize()).refresh()
    views = visitor.main.locator(f".st-key-{page}-view button")
    before, opened = choices(visitor), open_and_shut_everything(visitor)
    for at in range(1, views.count()):
        views.nth(at).click()
        opened += open_and_shut_everything(visitor.settle())
    assert opened or page not in ("explain", "data", "regions", "compare")
    if page == "model":  # It holds on to the feature that it showed, in case the ranking changes.
        before[1].model.feature = "bill_length_mm"
    recipes, pages = choices(visitor)
    assert (recipes, pages) == before
    assert pages.compare.c == 1


def test_a_value_that_changed_behind_a_shut_box_does_not_come_back(visit):
    visitor = visit("/regions").choose("Across", "bill_length_mm").click("Edges and order")
    visitor.type("Your own edges across", "0, 40, 99")
    visitor.page.keyboard.press("Escape")
    edges = saved(visitor.settle()).pages.regions.edges
    visitor.choose("Across", "body_mass_g").click("Difference").click("Edges and order")
    expect(visitor.page.get_by_label("Your own edges across")).to_have_value("")
    visitor.page.keyboard.press("Escape")
    assert saved(visitor.settle()).pages.regions.edges == edges != {}


def type_and_wait(visitor, label, text, pause, enter):
    box = visitor.page.get_by_label(label, exact=True).and_(visitor.page.locator("input"))
    box.fill(text)
    if enter:
        box.press("Enter")
    visitor.page.wait_for_timeout(pause)


def tries():
    return enumerate(((pause, enter) for pause in PAUSES for enter in (False, True)), 2)


def test_a_download_has_what_was_just_typed(visit):
    visitor = visit("/decide").upload("loans.csv", LOANS)
    for number, (pause, enter) in tries():
        type_and_wait(visitor, "Act on the top", str(number), pause, enter)
        listed = pd.read_csv(io.BytesIO(visitor.download("Download the ranked list")))
        assert (listed["act"] == "yes").sum() == number, (pause, enter)
        type_and_wait(visitor, "Typed λ", str(number), pause, enter)
        project = archive.loads(visitor.download("Save project"))
        assert keywords(project.recipe)["smoothing"] == number, (pause, enter)


def test_a_pin_and_another_page_have_what_was_just_typed(visit):
    visitor = visit().upload("loans.csv", LOANS).click("Scenarios").type("Typed home", "own")
    for number, (pause, enter) in tries():
        type_and_wait(visitor, "Typed income", f"{number},001", pause, enter)
        visitor.click("Pin")
    pinned = saved(visitor).pages.explain.scenarios.values()
    assert [row["income"] for row in pinned] == [1000 * number + 1 for number, _ in tries()]
    for number, pause in enumerate(PAUSES, 2):
        type_and_wait(visitor, "Typed income", f"{number},002", pause, enter=False)
        edits = saved(visitor.go("Data")).pages.explain.edits
        assert edits == {"home": "own", "income": 1000 * number + 2}, pause
        visitor.go("Explain")


def type_in_cell(visitor, row, text):
    """In the last column of the page's first table, without Enter."""
    grid = visitor.main.get_by_test_id("stDataFrame").first
    grid.scroll_into_view_if_needed()
    place = {"x": grid.bounding_box()["width"] - 20, "y": 34 * (row + 1.5)}
    grid.hover(position=place)  # The grid is a canvas, and follows the pointer.
    grid.click(position=place, delay=80)
    if not (box := visitor.settle().page.locator("#portal textarea")).is_visible():
        visitor.page.keyboard.press("Enter")  # A click opens only the selected cell.
    box.fill(text)
    return visitor


def test_a_tables_cell_is_read_by_the_same_rule_and_counts_before_the_next_click(visit):
    visitor = visit("/model").click("State parameters")
    type_in_cell(visitor, 0, "1/4").page.keyboard.press("Enter")
    type_in_cell(visitor.settle(), 1, "75%").click("Use these parameters")
    assert list(saved(visitor).recipe.stated["priors"].values()) == [0.25, 0.75]

    visitor.upload("loans.csv", LOANS).go("Decide").click("Costs and priors")
    visitor.click("A cost for each outcome")
    type_in_cell(visitor, 0, "a lot").page.keyboard.press("Enter")
    expect(visitor.main.get_by_text("'a lot' is not a number")).to_be_visible()
    assert saved(type_in_cell(visitor.settle(), 0, "2,5")).recipe.spec.costs == {
        "bad": {"good": 2.5}
    }
