import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy import stats

from nbviz import NaiveBayes, load_example

pytestmark = pytest.mark.browser


def headline(dashboard):
    return dashboard.main.locator(".nb-answer h2")


def line(dashboard, role):
    return dashboard.main.locator(f".nb-line-{role} b")


def box(dashboard, label):
    return dashboard.page.get_by_role("spinbutton", name=label, exact=True)


def enter(dashboard, label, text):
    box(dashboard, label).fill(text)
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
    dashboard = visit("/?example=penguins&explain.row=0").choose("island", "Dream")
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
def test_the_nomogram_agrees_with_predict_proba(visit, example, target, row, feature, settings):
    table = load_example(example)
    X = table.drop(columns=target)
    kinds = dict.fromkeys({"temperature", "humidity"} & set(X), "gaussian")
    model, row = (
        NaiveBayes(kinds=kinds, **settings).fit(X, table[target]),
        row or X.iloc[19].to_dict(),
    )
    heat = settings.get("temperature", 1)
    dashboard = visit(f"/?example={example}&explain.view=Nomogram&temperature={heat}")
    page = dashboard.page
    handle, cards = page.get_by_label(f"Move {feature}"), page.locator(".nb-nomogram-class")

    def check():
        shown = handle.get_attribute("aria-valuetext")
        value = np.nan if shown == "unknown" else float(shown)
        found = cards.evaluate_all("cards => cards.map(card => Number(card.dataset.posterior))")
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
    page.get_by_label(f"{feature} is unknown").click()
    assert np.isnan(check())
    expect(box(dashboard, feature)).to_have_value("")
    enter(dashboard, feature, str(row[feature]))
    expect(handle).to_have_attribute("aria-valuetext", f"{row[feature]:g}")
    check()


def test_the_watermelons_veto_and_laplaces_answer(visit):
    dashboard = visit("/?example=watermelon")
    expect(line(dashboard, "posterior")).to_have_text(["100%", "0%"])
    expect(dashboard.main.locator("tr", has=dashboard.page.locator(".nb-veto"))).to_contain_text(
        "敲声 knock = 清脆 crisp"
    )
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
    posterior = dashboard.main.locator(".y2tick").last
    expect(posterior).to_have_text("1.236 to 1")
    enter(dashboard, "friend contacts a day", "0.2")
    expect(posterior).to_have_text("9.13 to 1")
    expect(headline(dashboard)).to_contain_text("real")
