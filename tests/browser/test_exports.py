"""The SQL and the workbook, as they are downloaded from Share."""

import io

import duckdb
import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect

from nbviz import NaiveBayes, load_example

pytestmark = pytest.mark.browser


def test_an_uploads_model_leaves_as_sql_and_as_a_workbook(visit):
    birds = load_example("penguins")[["island", "bill_length_mm", "species"]]
    dashboard = visit("/share").upload("birds.csv", birds.to_csv(index=False)).go("Share")
    dashboard.click("Save and code").click("SQL").type("Table", "new birds").refresh()
    dashboard.page.get_by_label("Schema", exact=True).fill("temp")  # Typed, and never confirmed.
    sql = dashboard.download("Download the SQL").decode()
    assert '"temp"."new birds"' in sql
    with duckdb.connect() as database:
        database.register("new birds", birds)
        scored = database.execute(sql).df()
    model = NaiveBayes().fit(birds.drop(columns="species"), birds["species"])
    np.testing.assert_allclose(scored.iloc[:, 1:], model.predict_proba(birds), atol=1e-9)

    book = io.BytesIO(dashboard.download("Download the workbook"))
    form = openpyxl.load_workbook(book, data_only=True)["Form"]
    assert [cell.value for cell in form[5][3:]] == pytest.approx(model.predict_proba(birds)[0])


def test_a_model_of_text_says_why_it_cannot_leave_that_way(visit):
    dashboard = visit("/share?example=sms_spam").click("Save and code").click("SQL")
    expect(dashboard.main).to_contain_text("SQL cannot split text into words")
    expect(dashboard.main).to_contain_text("A workbook cannot split text into words")
