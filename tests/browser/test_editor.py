"""Shaping a model by hand, from a generated table of loans."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def loans(rows=1200):
    random = np.random.default_rng(0)
    bad = random.random(rows) < 0.3
    unstated = random.random(rows) < 0.03 + 0.15 * bad
    homes = np.array(["own", "rent", "<b>boat</b>", "van"])
    return pd.DataFrame({
        "income": np.where(unstated, np.nan, random.integers(2, 30 - 8 * bad) * 10),
        "home": homes[random.binomial(3, 0.2 + 0.15 * bad)],
        "status": np.where(bad, "bad", "good"),
    })  # fmt: skip


def test_edits_by_mouse_and_keyboard_are_steps_that_outlive_a_refresh(visit):
    table = loans()
    visitor = visit("/model", size=(1280, 720)).upload("loans.csv", table.to_csv(index=False))
    page, editor = visitor.page, visitor.main.locator(".nb-editor")
    effect, edges = visitor.main.locator(".nb-effect"), page.get_by_label("Edges", exact=True)

    def line(label):
        return editor.locator("tr").filter(has=page.get_by_text(label, exact=True))

    visitor.click("income").type("Edges", "100, 200")
    expect(line("< 100").locator(".nb-editor-rows")).to_have_text(str((table.income < 100).sum()))
    box = editor.bounding_box()
    assert box["y"] + box["height"] <= 720

    handle = editor.get_by_role("slider", name="Edge 1")
    handle.hover()
    page.mouse.down()
    page.mouse.move(handle.bounding_box()["x"] - 50, box["y"] + 100, steps=3)
    moved = int(handle.get_attribute("aria-valuenow"))
    assert moved < 100
    below = str((table.income < moved).sum())
    expect(line(f"< {moved}").locator(".nb-editor-rows")).to_have_text(
        below
    )  # Before it is let go.
    page.mouse.up()
    expect(visitor.settle().main).to_contain_text(f"Moved an edge of 'income' from 100 to {moved}")
    expect(effect).to_contain_text("→")

    editor.get_by_role("slider", name="Edge 2").focus()
    for key in ("ArrowRight", "Escape", "ArrowLeft", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(effect).to_contain_text("from 200 to 180")
    expect(editor.get_by_role("slider", name="Edge 2")).to_be_focused()
    visitor.settle().page.get_by_label("Split ≥ 180").press("Enter")
    expect(effect).to_contain_text("Split 'income' at")
    visitor.settle().page.get_by_role("slider", name="Edge 3").press("Delete")
    expect(edges).to_have_value(f"{moved}, 180")

    visitor.settle().type("Edges", "80, lots").sidebar.locator(".st-key-undo button").click()
    expect(editor.get_by_role("slider")).to_have_count(3)
    expect(edges).not_to_have_value("80, lots")
    visitor.settle().sidebar.locator(".st-key-redo button").click()
    expect(edges).to_have_value(f"{moved}, 180")

    visitor.settle().choose("Direction", "The rate only falls")
    expect(line("missing").locator(".nb-editor-factor")).to_have_text("×1")
    page.get_by_label("Count missing values as evidence").check()
    expect(line("missing").locator(".nb-editor-factor")).not_to_have_text("×1")

    visitor.settle().choose("Feature, most informative first", "home")
    for value in ("<b>boat</b>", "van"):
        editor.get_by_label(value, exact=True).check()
    page.get_by_label("Name of the pool").fill("rent")
    expect(visitor.click("Pool").main).to_contain_text("already has a value 'rent'")
    page.get_by_label("Name of the pool").fill("mobile")
    visitor.click("Pool").refresh()
    mobile = str(table.home.isin(["<b>boat</b>", "van"]).sum())
    expect(line("mobile").locator(".nb-editor-rows")).to_have_text(mobile)
    visitor.choose("Feature, most informative first", "income")
    expect(edges).to_have_value(f"{moved}, 180")
    expect(page.get_by_label("Count missing values as evidence")).to_be_checked()
    expect(editor).to_contain_text("with the direction required")

    visitor.click("Every feature")
    expect(visitor.main.locator(".nb-profile-cards")).to_contain_text("≥ 180")
    expect(visitor.main.locator(".nb-profile-cards")).to_contain_text("mobile")
    visitor.click("Points").type("Base score", "1000")
    expect(visitor.main.locator(".nb-answer")).to_contain_text("888 points")  # 1000 − 20 log₂ 50
    expect(visitor.main.locator(".nb-points")).to_contain_text("(missing)")


def test_a_card_offers_the_parts_of_a_date_and_a_label_as_a_category(visit):
    random, rows = np.random.default_rng(0), 3000
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 8760, rows), unit="h")
    table = pd.DataFrame({
        "when": when,
        "flight": random.choice(random.integers(1000, 9999, 60), rows),
        "late": np.where(random.random(rows) < when.hour / 40, "late", "on time"),
    })  # fmt: skip
    visitor = visit("/model").upload("flights.csv", table.to_csv(index=False))
    visitor.click("Use the weekday, month and hour of 'when'").click("Make 'flight' a category")
    cards = visitor.refresh().main.locator(".nb-profile-card")
    expect(cards.first.locator(".nb-profile-name")).to_have_text("when (hour)")
    expect(cards.first.locator(".nb-profile-line")).to_have_count(24)
    expect(cards.filter(has_text="flight")).to_contain_text(f"{table.flight.nunique()} values")
    expect(visitor.main.locator(".nb-profile-offer")).to_have_count(0)
