import json
import re
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy import stats

from nbviz import NaiveBayes, load_example
from nbviz.analysis.explain.panel import panel
from nbviz.markup.panel import dressed, panel_script

pytestmark = pytest.mark.browser


def headline(dashboard):
    return dashboard.main.get_by_role("status").locator("h2")


def line(dashboard, role):
    return dashboard.main.locator(f".nb-line-{role} b")


def box(dashboard, label):
    if label in ("Row", "Typed λ"):
        return dashboard.page.get_by_label(label, exact=True)
    return dashboard.main.get_by_label(f"Typed {label}", exact=True)


def slider(dashboard, name):
    return dashboard.main.get_by_role("slider", name=name, exact=True)


def link(example, **values):
    query = {name.replace("_", "."): json.dumps(value) for name, value in values.items()}
    return f"/?{urlencode({'example': example} | query)}"


def enter(dashboard, label, text):
    """Key by key, since `fill` would not notice a box that swallows keys."""
    box(dashboard, label).select_text()
    box(dashboard, label).press("Backspace")
    box(dashboard, label).press_sequentially(text)
    expect(box(dashboard, label)).to_have_value(text)
    box(dashboard, label).press("Enter")
    dashboard.settle()


def test_an_upload_shows_the_posterior_that_arithmetic_gives_for_each_family(visit):
    p, q = [3, 1, 3, 2, 3, 1, 2, 3], [1, 2, 3, 1, 1, 2, 1, 1, 2, 3, 1, 2]
    table = pd.DataFrame(
        {
            "colour": ["red"] * 6 + ["blue"] * 10 + ["red"] * 4,
            "a": p + q,
            "b": [1, 2] * 4 + [2, 2, 1] * 4,
            "class": ["p"] * 8 + ["q"] * 12,
        }
    )
    groups = [table[table["class"] == name] for name in "pq"]

    def categories(rows, added, columns=("colour", "a", "b")):
        same = [(rows[name] == table[name][0]).sum() for name in columns]
        return np.prod((np.array(same) + added) / (len(rows) + np.array([2, 3, 2]) * added))

    def curves(rows, added):
        return np.prod(
            [stats.norm.pdf(table[n][0], rows[n].mean(), rows[n].std(ddof=0)) for n in "ab"]
        )

    def counts(rows, added):
        totals = rows[["a", "b"]].sum().to_numpy() + added
        return np.prod((totals / totals.sum()) ** [3, 1])

    dashboard = visit().upload("small.csv", table.to_csv(index=False))
    families = {
        "Categorical": categories,
        "Gaussian": curves,
        "Multinomial": counts,
        "Auto": categories,
    }

    def check(likelihood, added):
        joint = np.array([(len(rows) + added) * likelihood(rows, added) for rows in groups])
        expected = [f"{100 * share:.1f}".removesuffix(".0") + "%" for share in joint / joint.sum()]
        expect(line(dashboard, "posterior")).to_have_text(expected)
        expect(headline(dashboard)).to_contain_text(expected[joint.argmax()])

    for family, likelihood in families.items():
        dashboard.click(family)
        enter(dashboard, "Typed λ", "1")
        check(likelihood, 1)
        dashboard.sidebar.get_by_role("slider").press("ArrowRight")
        check(likelihood, 2)


def test_a_refresh_and_a_page_switch_keep_the_what_if(visit):
    dashboard = visit("/?example=penguins&explain.row=1")
    enter(dashboard, "island", "Dream")
    enter(dashboard, "bill_length_mm", "44.5")
    enter(dashboard, "body_mass_g", "")
    verdict = headline(dashboard).inner_text()
    assert ">99.9%" not in verdict
    for leave in (dashboard.refresh, lambda: dashboard.go("Data").go("Explain")):
        leave()
        expect(headline(dashboard)).to_have_text(verdict)
        expect(box(dashboard, "bill_length_mm")).to_have_value("44.5")
        expect(box(dashboard, "body_mass_g")).to_have_value("")


def test_a_row_is_found_by_class_and_by_value(visit):
    table, dashboard = load_example("penguins"), visit().click("Find")
    dashboard.page.get_by_text("By class").click()
    dashboard.settle().choose("Class", "Gentoo").click("First").click("Next")
    expect(box(dashboard, "Row")).to_have_value(str((table.species == "Gentoo").argmax() + 2))
    dashboard.page.get_by_text("By value").click()
    dashboard.settle().type("Value", "dream").click("First")
    expect(box(dashboard, "Row")).to_have_value(str((table.island == "Dream").argmax() + 1))


@pytest.mark.parametrize(
    ("example", "target", "row", "feature", "settings"),
    [
        ("penguins", "species", None, "bill_length_mm", {}),
        (
            "weather_numeric",
            "play",
            {"outlook": "sunny", "temperature": 66, "humidity": 90, "windy": "TRUE"},
            "humidity",
            {"smoothing": 0, "variance": "sample", "temperature": 2},
        ),
    ],
)
def test_the_panel_agrees_with_predict_proba(visit, example, target, row, feature, settings):
    table = load_example(example)
    X = table.drop(columns=target)
    kinds = dict.fromkeys({"temperature", "humidity"} & set(X), "gaussian")
    model, row = (
        NaiveBayes(kinds=kinds, **settings).fit(X, table[target]),
        row or X.iloc[19].to_dict(),
    )
    heat = settings.get("temperature", 1)
    dashboard = visit(f"/?example={example}&explain.view=Why&temperature={heat}")
    page = dashboard.page
    handle, cards = slider(dashboard, feature), page.locator(".nb-posteriors")

    def check():
        shown = handle.get_attribute("aria-valuetext")
        value = np.nan if shown == "unknown" else float(shown)
        found = json.loads(cards.get_attribute("data-posterior"))
        expected = model.predict_proba(pd.DataFrame([row | {feature: value}]))[0]
        assert found == pytest.approx(expected, rel=1e-9)
        return value

    seen, area = {check()}, handle.bounding_box()
    page.mouse.move(area["x"] + 2, area["y"] + area["height"] / 2)
    page.mouse.down()
    for share in (0.2, 0.45, 0.7):
        page.mouse.move(area["x"] + share * area["width"], area["y"] + area["height"] / 2)
        seen.add(check())
    page.mouse.up()
    handle.press("ArrowLeft")
    seen.add(last := check())
    assert len(seen) >= 4
    expect(box(dashboard, feature)).to_have_value(f"{last:g}")
    page.get_by_label(f"Clear {feature}").click()
    assert np.isnan(check())
    expect(box(dashboard, feature)).to_have_value("")
    enter(dashboard, feature, str(row[feature]))
    expect(handle).to_have_attribute("aria-valuetext", f"{row[feature]:g}")
    check()


def test_the_watermelons_veto_and_laplaces_answer(visit):
    dashboard = visit("/?example=watermelon")
    expect(line(dashboard, "posterior")).to_have_text(["100%", "0%"])
    vetoed = dashboard.main.locator("tr:has(.nb-veto)")
    expect(vetoed.locator(".nb-panel-name")).to_have_text("敲声 knock")
    expect(vetoed.locator(".nb-panel-class")).to_have_text(["×0.2222 / 9", "×00 / 8veto"])
    dashboard.click("Use Laplace's λ = 1")
    expect(headline(dashboard)).to_contain_text("是 yes")
    assert float(line(dashboard, "posterior").last.inner_text()[:-1]) == pytest.approx(99, abs=0.5)


def test_the_books_products(visit):
    dashboard = visit("/?example=lihang")
    expect(line(dashboard, "product")).to_have_text([f"{1 / 15:.3}", f"{1 / 45:.3}"])
    enter(dashboard, "Typed λ", "1")
    expect(line(dashboard, "product")).to_have_text([f"{28 / 459:.3}", f"{5 / 153:.3}"])
    for example, products in {
        "weather_nominal": ["0.0206", "0.00529"],
        "weather_numeric": ["1.36 × 10⁻⁴", "3.58 × 10⁻⁵"],
        "manning": ["1.35 × 10⁻⁴", "3.01 × 10⁻⁴"],
    }.items():
        expect(line(dashboard.open(f"/?example={example}"), "product")).to_have_text(products)


def test_both_odds_of_the_fake_account(visit):
    dashboard = visit("/?example=fake_accounts")
    posterior = dashboard.main.locator(".nb-line-posterior .nb-panel-effect")
    expect(posterior).to_have_text("1.236 to 1")
    enter(dashboard, "friend contacts a day", "0.2")
    expect(posterior).to_have_text("9.13 to 1")
    expect(headline(dashboard)).to_contain_text("real")


def test_dragging_the_smoothing_to_0_brings_the_veto_before_the_server_hears_of_it(visit):
    dashboard = visit("/?example=watermelon&smoothing=1")
    mouse, sent = dashboard.page.mouse, []
    expect(dashboard.page.get_by_role("slider", name="λ")).to_have_count(1)
    network = dashboard.page.context.new_cdp_session(dashboard.page)
    network.send("Network.enable")
    network.on("Network.webSocketFrameSent", lambda frame: sent.append(frame))
    expect(headline(dashboard)).to_contain_text("是 yes")
    thumb = dashboard.sidebar.get_by_test_id("stSliderThumbValue").locator("..").bounding_box()
    level = thumb["y"] + thumb["height"] / 2
    mouse.move(thumb["x"] + thumb["width"] / 2, level)
    mouse.down()
    mouse.move(0, level, steps=5)
    expect(headline(dashboard)).to_contain_text("否 no, 100%")
    expect(dashboard.main.locator("tr:has(.nb-veto)")).to_contain_text("0 / 8")
    expect(dashboard.main).to_contain_text("A veto: 敲声 knock = 清脆 crisp")
    assert sent == []
    mouse.up()
    expect(box(dashboard, "Typed λ")).to_have_value("0")
    dashboard.settle().sidebar.locator(".st-key-undo button").click()
    expect(headline(dashboard)).to_contain_text("是 yes")


def test_a_what_if_stands_beside_what_was(visit):
    dashboard = visit(link("penguins", explain_row=1))
    expect(headline(dashboard)).to_have_text("species: Adelie, >99.9%")
    box(dashboard, "bill_length_mm").fill("70")  # A pause is enough.
    expect(headline(dashboard)).to_contain_text("species: Chinstrap")
    expect(dashboard.main.locator(".nb-posteriors > div").first).to_have_text(
        "Adeliewas >99.9% →<0.1%"
    )
    expect(dashboard.main).to_contain_text("Outside the training range, 32.1 to 59.6")
    enter(dashboard, "body_mass_g", "heavy")
    expect(dashboard.main).to_contain_text("'heavy' is not a number.")
    enter(dashboard, "island", "Atlantis")
    expect(dashboard.main).to_contain_text("Training never saw this value")
    expect(headline(dashboard.click("Reset"))).to_contain_text("species: Adelie")
    expect(box(dashboard, "island")).to_have_value("Torgersen")
    expect(headline(dashboard.click("Blank"))).to_contain_text(f"Adelie, {153 / 347:.1%}")


def test_the_decision_follows_the_costs(visit):
    dashboard = visit(link("lihang", costs={"positive": {"negative": 4}}))
    expect(headline(dashboard)).to_have_text("Y: positive, 25%")
    expect(dashboard.main).to_contain_text("negative is more probable (75%)")


def test_one_click_applies_a_flip_and_what_is_no_lever_is_left_alone(visit):
    dashboard = visit(link("weather_nominal", explain_view="What would flip it"))
    expect(dashboard.main).to_contain_text("outlook from")
    dashboard.choose("Levers: what you can change", "humidity").page.keyboard.press("Escape")
    expect(dashboard.main).to_contain_text("humidity from high to normal gives yes")
    expect(dashboard.main).not_to_contain_text("outlook from")
    # The likelihood ratio is (3·1·4·3 / 5⁴) / (2·3·3·3 / 9⁴).
    prior = 1 / (1 + 36 / 625 / (54 / 6561))
    expect(dashboard.main).to_contain_text(f"prior of {prior:.1%} for no")
    expect(headline(dashboard.click("Apply"))).to_contain_text("play: yes")


def test_pinned_scenarios_stand_in_one_table(visit):
    dashboard = visit(link("lihang", explain_view="Scenarios"))
    enter(dashboard.type("Name this row", "<b>book</b>").click("Pin"), "X2", "L")
    expect(dashboard.main.locator(".nb-table")).to_contain_text(
        "<b>book</b> On screen Decision negative positive P(negative) 75% 20%", use_inner_text=True
    )
    expect(headline(dashboard.click("Open"))).to_contain_text("Y: negative")
    expect(dashboard.click("Remove").main).not_to_contain_text("Decision")


def test_any_two_classes_can_be_contrasted(visit):
    dashboard = visit(link("penguins", explain_row=1, explain_contrast=["Chinstrap", "Gentoo"]))
    expect(dashboard.main).to_contain_text("for 'Chinstrap' is flipper_length_mm = 181")
    expect(dashboard.main.locator(".nb-answer").first).to_contain_text("'Gentoo'")
    expect(dashboard.main.locator(".nb-posteriors")).to_contain_text("Adelie>99.9%")


def test_a_value_that_its_new_kind_refuses_can_be_cleared(visit):
    dashboard = visit(link("wine", family="multinomial", explain_edits={"alcohol": -1}))
    expect(dashboard.main).to_contain_text("cannot be negative")
    expect(dashboard.click("Start from a blank row").main).to_contain_text("this is the prior")


def test_a_rewritten_text_is_a_new_row_and_an_edited_one_a_what_if(visit):
    dashboard = visit("/?example=sms_spam")
    text = dashboard.main.get_by_role("textbox", name="text")
    text.fill(text.input_value() + " prize")
    expect(slider(dashboard, "“prize”")).to_have_attribute("aria-valuetext", "1 time")
    expect(text).to_be_focused()
    expect(dashboard.main).to_contain_text("Row 1 is labelled ham")
    slider(dashboard, "“prize”").press("ArrowRight")
    expect(text).to_have_value(re.compile("prize prize$"))
    text.fill("Claim your prize now")
    expect(dashboard.main).to_contain_text("A new row")
    expect(dashboard.main).not_to_contain_text("was ")


def test_a_duration_is_typed_as_people_write_it(visit):
    rows = "".join(f"{at}:0{at}:00,{'quick' if at < 5 else 'slow'}\n" for at in range(10))
    dashboard = visit().upload("waits.csv", f"wait,y\n{rows}")
    enter(dashboard, "wait", "2:10:07")
    expect(dashboard.main).to_contain_text("wait from 0:00:00 to 2:10:07")
    expect(slider(dashboard, "wait")).to_have_attribute("aria-valuetext", "2:10:07")


def test_of_many_features_the_strongest_show_and_another_can_be_found(visit):
    y = np.arange(60) % 2
    X = np.random.default_rng(0).normal(size=(60, 200)).round(2) + np.outer(y, np.eye(200)[150] * 9)
    table = pd.DataFrame(X).add_prefix("f").assign(label=np.take(["p", "q"], y))
    dashboard = visit().upload("wide.csv", table.to_csv(index=False))
    names = dashboard.main.locator(".nb-panel-name")
    expect(names.nth(1)).to_have_text("f150")
    expect(names.nth(-4)).to_have_text("190 others")
    weak = next(name for name in table if name not in names.all_inner_texts())
    dashboard.choose("More features", weak).page.keyboard.press("Escape")
    expect(slider(dashboard, weak)).to_be_visible()


def test_the_panel_follows_the_sidebars_smoothing_before_it_is_released(visit):
    dashboard = visit("/?example=lihang&smoothing=1")
    expect(headline(dashboard)).to_contain_text("65.1%")  # 28/459 against 5/153
    thumb = dashboard.sidebar.get_by_test_id("stSliderThumbValue").locator("..").bounding_box()
    level, mouse = thumb["y"] + thumb["height"] / 2, dashboard.page.mouse
    mouse.move(thumb["x"] + thumb["width"] / 2, level)
    mouse.down()
    mouse.move(0, level, steps=3)
    expect(headline(dashboard)).to_contain_text("75%")  # 1/15 against 1/45
    expect(dashboard.sidebar).not_to_contain_text("Undo: Set λ")
    mouse.up()
    dashboard.settle().click("Undo: Set λ to 0")
    expect(headline(dashboard)).to_contain_text("65.1%")


def test_the_fractions_are_as_large_as_the_values_on_screen_and_keep_still_at_a_veto(visit):
    dashboard = visit("/?example=watermelon&smoothing=1", size=(1280, 720))
    fractions = dashboard.main.locator(".nb-line-factor .nb-panel-class small:visible")
    style = "part => [getComputedStyle(part).fontSize, getComputedStyle(part).opacity]"
    assert fractions.first.evaluate(style) == line(dashboard, "factor").first.evaluate(style)
    last = fractions.last.bounding_box()
    assert last["y"] + last["height"] < 720
    for size in ((1280, 720), (1100, 900), (1920, 1080)):
        dashboard.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        places = []
        for key in ("End", "Home"):
            dashboard.sidebar.get_by_role("slider").press(key)
            dashboard.settle()
            parts = (slider(dashboard, "触感 touch"), dashboard.main.locator(".nb-line-prior"))
            places.append([part.bounding_box()["y"] for part in parts])
        expect(dashboard.main.get_by_text("A veto:")).to_be_visible()
        assert places[0] == pytest.approx(places[1], abs=2), size


def test_with_many_features_each_is_one_line_and_the_products_need_no_scrolling(visit):
    dashboard, sizes = visit("/?example=wine"), []
    for width, height in ((1280, 720), (1920, 1080)):
        dashboard.page.set_viewport_size({"width": width, "height": height})
        for role in ("prior", "likelihood", "product", "posterior"):
            expect(line(dashboard.settle(), role).last).to_be_in_viewport(ratio=1)
        heights = dashboard.main.locator(".nb-line-factor").evaluate_all(
            "lines => lines.map((line) => line.offsetHeight)"
        )
        size = "number => parseFloat(getComputedStyle(number).fontSize)"
        sizes.append(line(dashboard, "factor").first.evaluate(size))
        assert max(heights) < 2 * sizes[-1]
    assert sizes[0] >= 15
    assert sizes[1] >= 20


def test_a_weighted_factor_shows_what_counts_and_its_working_on_a_click(visit):
    dashboard = visit(link("lihang", weights={"X2": 0.5}))
    weighted = dashboard.main.locator(".nb-line-factor").filter(has_text="X2")
    # 3/6 against 1/9 is ×4.5, and its square root 2.12.
    expect(weighted.locator(".nb-panel-effect")).to_have_text("×2.1")
    expect(weighted).not_to_contain_text("power")
    weighted.locator("b").first.click()
    expect(weighted).to_contain_text("3 / 6 → 0.5, to the power 0.5 → 0.707")
    expect(weighted).to_contain_text("×4.5 counted at 0.5 = ×2.1")


@pytest.mark.parametrize("view", ["Why", "What would flip it"])
def test_features_that_are_scrolled_out_of_sight_are_counted(visit, view):
    dashboard = visit(link("wine", explain_view=view), size=(1280, 600))
    expect(dashboard.main.get_by_text(re.compile(r"Scroll for \d+ more"))).to_be_in_viewport()


def test_a_number_is_read_as_the_file_would_be_or_stays_in_its_box(visit):
    rows = "".join(f"1,5{at}5;{'thin' if at < 5 else 'thick'}\n" for at in range(10))
    dashboard = visit().upload("glass.csv", f"RI;type\n{rows}1,6;thick\n")
    enter(dashboard, "RI", "1,520")
    expect(dashboard.main).to_contain_text("RI from 1.505 to 1.52.")
    enter(dashboard, "RI", "1.5 or so")
    enter(dashboard, "Typed λ", "0,25")
    expect(dashboard.sidebar).to_contain_text("Undo: Set λ to 0.25")
    expect(box(dashboard, "RI")).to_have_value("1.5 or so")
    expect(dashboard.main).to_contain_text("is not a number. The verdict is still for 1.52.")
    enter(dashboard, "Typed λ", "a half")
    expect(box(dashboard.go("Data"), "Typed λ")).to_have_value("a half")
    expect(dashboard.main).to_contain_text("Typed λ: 'a half' is not a number. It is still 0.25.")
    dashboard.click("Keep some rows").choose("Condition", "<").type("Value", "1,570")
    expect(dashboard.click("Keep these rows").sidebar).to_contain_text("RI < 1.57")


def test_enter_pins_and_a_scenario_keeps_the_columns_that_its_family_leaves_out(visit):
    dashboard = visit(link("penguins", explain_row=1, family="gaussian", explain_view="Scenarios"))
    name = dashboard.main.get_by_label("Name this row")
    name.fill("First")
    name.press("Enter")
    table = dashboard.settle().click("Auto").main.locator(".nb-table")
    expect(table).to_contain_text("First On screen", use_inner_text=True)
    expect(table).not_to_contain_text("unknown")
    expect(name).to_have_value("")


def test_neither_half_a_text_nor_pinyin_becomes_the_baseline(visit):
    dashboard = visit("/?example=sms_spam")
    text = dashboard.main.get_by_role("textbox", name="text")
    text.select_text()
    network = dashboard.page.context.new_cdp_session(dashboard.page)
    composing = {"text": "mianfei", "selectionStart": 7, "selectionEnd": 7}
    network.send("Input.imeSetComposition", composing)
    dashboard.page.wait_for_timeout(600)
    expect(dashboard.settle().main).to_contain_text("Row 1 is labelled ham")
    expect(dashboard.main).not_to_contain_text("What if")
    for part in ("Claim your", " prize now"):
        network.send("Input.insertText", {"text": part})
        expect(dashboard.main.locator(".nb-tinted")).to_contain_text(part.strip())
    expect(dashboard.settle().main).to_contain_text("A new row")
    expect(dashboard.main).not_to_contain_text("What if")
    text.blur()
    text.fill("Claim your free prize now")
    expect(dashboard.main).to_contain_text("What if: text with 'free'")


def test_without_python_a_text_is_shown_and_has_no_box_to_type_in(page):
    table = load_example("manning")
    model = NaiveBayes(kinds={"text": "text"}).fit(table[["text"]], table.in_china)
    why = model.explain({"text": "Chinese Tokyo"})
    page.add_script_tag(content=panel_script())
    payload = json.dumps(dressed(panel(why), why))
    page.evaluate("payload => void mountPanel(document.body, JSON.parse(payload))", payload)
    expect(page.locator(".nb-tinted")).to_have_text("Chinese Tokyo")
    expect(page.locator("textarea")).to_have_count(0)


def test_the_panel_has_the_classes_as_people_read_them(visit):
    grades = ["grade 2"] * 3 + ["grade 10"] * 5 + ["grade 30"]
    table = pd.DataFrame({"colour": ["red"] * 2 + ["blue"] * 7, "class": grades})
    dashboard = visit().upload("grades.csv", table.to_csv(index=False)).go("Explain")
    in_order = ["grade 2", "grade 10", "grade 30"]
    expect(dashboard.main.locator(".nb-posteriors span")).to_have_text(in_order)
    expect(dashboard.main.locator(".nb-panel-head .nb-chip")).to_have_text(in_order)
    expect(line(dashboard, "prior")).to_have_text(["0.333", "0.5", "0.167"])
    sides = dashboard.main.locator(".nb-panel-head .nb-panel-axis b")
    expect(sides).to_have_text(["← grade 2", "grade 10 →"])
    expect(sides.first).to_have_css("border-bottom-color", "rgb(0, 114, 178)")
