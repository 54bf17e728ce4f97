"""An analyst's month: pick a version, rank the new rows, try levers, and take the rows in."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score

from nbviz import NaiveBayes
from tests.tables import subscribers

pytestmark = pytest.mark.browser


def table_of(content):
    return pd.read_csv(io.BytesIO(content))


def test_from_three_versions_to_what_changed_in_february(visit):
    X, y = subscribers(2400)
    table = X.assign(outcome=y)
    january, february = table[:1600], table[1600:].reset_index(drop=True)
    dashboard = visit("/compare").upload("january.csv", january.to_csv(index=False))

    dashboard.click("Add the three families")
    for name in ("'Categorical'", "'Gaussian'", "'Multinomial'"):
        expect(dashboard.main.locator("table").first).to_contain_text(name)
    dashboard.click("Use 'Categorical'")
    expect(dashboard.main.locator("table").first).to_contain_text("'Categorical', in use")

    dashboard.go("Decide").click("Score a file")
    dashboard.upload("february.csv", february.to_csv(index=False), into=dashboard.main)
    dashboard.type("Act on the top", "200").click("What if")
    for name in ("contract", "charge"):
        dashboard.page.get_by_role("combobox", name=re.compile("Levers")).fill(name)
        dashboard.page.get_by_role("option", name=name, exact=True).click()
        dashboard.page.keyboard.press("Escape")
        dashboard.settle()
    dashboard.type("charge can become", "-10%")
    listed = table_of(dashboard.download("Download these rows"))

    def leaving(training, rows):
        model = NaiveBayes(family="categorical").fit(training[X.columns], training["outcome"])
        return model.predict_proba(rows[X.columns])[:, 0]

    before, rows = leaving(january, february), february.iloc[listed["row"] - 1]
    np.testing.assert_allclose(listed["P(leaves)"], np.sort(before)[::-1][:200])
    yearly = leaving(january, rows.assign(contract="yearly"))
    cheaper = leaving(january, rows.assign(charge=0.9 * rows["charge"]))
    np.testing.assert_allclose(listed["P(leaves) after"], np.minimum(yearly, cheaper))
    turned = np.count_nonzero((listed["P(leaves)"] > 0.5) & (yearly < 0.5))
    assert f"contract = yearly turns {turned} of 200 rows to 'stays'" in dashboard.answer()

    dashboard.click("Score a file")
    acted_on = table_of(dashboard.download("Download CSV")).query("act == 'yes'")["row"]
    dashboard.click("Add these rows")
    assert "learns from 2,400 rows, after adding 800 from february.csv" in dashboard.answer()
    old_score = roc_auc_score(february["outcome"] == "leaves", before)
    assert f"the old model's AUC is {old_score:.3g}," in dashboard.answer()
    now = table_of(dashboard.download("Download CSV"))
    np.testing.assert_allclose(now.sort_values("row")["P(leaves)"], leaving(table, february))
    changes = table_of(dashboard.download("Download who entered or left"))
    entered = set(now.query("act == 'yes'")["row"]) - set(acted_on)
    assert set(changes.query("list == 'entered'")["row"]) == entered != set()

    dashboard.sidebar.get_by_role("button", name="Undo").click()
    expect(dashboard.main.get_by_role("button", name="Add these rows")).to_be_visible()
