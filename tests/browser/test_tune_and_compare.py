import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from nbviz import load_example

pytestmark = pytest.mark.browser


def test_costs_survive_a_refresh_and_list_the_rows_they_moved(visit):
    dashboard = visit("/decide?example=titanic&decide.view=Costs+and+priors")
    dashboard.type("False alarms that a miss costs", "4")
    expect(dashboard.main).to_contain_text("Predict 'survived' when its probability is above 20%")
    dashboard.click("Which rows")
    rows = dashboard.page.get_by_test_id("stPopoverBody").get_by_test_id("stDataFrame")
    expect(rows).to_be_visible()
    expect(dashboard.refresh().main).to_contain_text("above 20%")


def test_a_test_file_replaces_the_folds_and_survives_a_refresh(visit):
    dashboard = visit("/compare?example=penguins")
    expect(dashboard.main).to_contain_text("On 344 rows held out")
    dashboard.click("Set-up: C and test file")
    content = load_example("penguins")[::4].to_csv(index=False)
    dashboard.upload("test.csv", content, into=dashboard.page.get_by_test_id("stPopoverBody"))
    expect(dashboard.main).to_contain_text("On the test file's 86 rows")
    expect(dashboard.refresh().main).to_contain_text("On the test file's 86 rows")
    dashboard.click("Set-up: C and test file").click("Go back to the folds")
    expect(dashboard.main).to_contain_text("On 344 rows held out")


def test_the_full_answer_can_be_cancelled(visit):
    y = np.arange(30_000) % 20
    table = pd.DataFrame(np.random.default_rng(0).normal(y[:, None] / 20, size=(len(y), 20)))
    table = table.add_prefix("f").assign(label=[f"class {k}" for k in y])
    dashboard = visit("/compare").upload("large.parquet", table.to_parquet())
    dashboard.main.get_by_role("button", name="Get the full answer").click()
    expect(dashboard.main.get_by_role("progressbar")).to_be_visible()
    dashboard.click("Cancel")
    expect(dashboard.main.get_by_role("progressbar")).to_have_count(0)
    expect(dashboard.main).to_contain_text("sample of the 30,000 rows")
