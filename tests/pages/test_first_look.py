"""What a new table is greeted with, what tells most about it, and the order of its values."""

import numpy as np
import pytest
from sklearn.metrics import log_loss, mutual_info_score

from nbviz import NaiveBayes
from nbviz.project.workspace import build
from nbviz.storage import archive
from nbviz.views import structure, telling
from tests.headless import opened, panel_of, project_of, run_page, text_of
from tests.tables import HAPPINESS, INCOMES, survey


def test_an_upload_says_what_is_predicted_and_offers_others():
    app = run_page("explain", survey())
    said = text_of(app.main)
    assert "Predicting happy (not too happy, pretty happy or very happy)." in said
    assert "What tells most about it: divorced (its blanks)" in said
    app.button("welcome.target.divorced").click().run()
    assert "Predicting divorced (no or yes)." in text_of(app.main)
    assert "Predicting" not in text_of(app.button("welcome.done").click().run().main)


def test_a_row_has_its_id_and_a_scenario_its_name():
    table = survey()
    app = run_page("explain", table, **{"explain.row": 43})
    assert f"Row 43 (respondent_id {table.respondent_id[42]}) is labelled" in text_of(app.main)
    app.number_input("row number").set_value(601).run()
    assert "There is no row 601. The table has 600 rows." in text_of(app.main)
    assert app.number_input("row number").value == 43
    choices = project_of(app).pages.explain
    choices.row, choices.scenarios = {"age": 30}, {"Young": {"age": 30}}
    assert "Scenario 'Young'." in text_of(app.run().main)


def test_a_signal_in_the_blanks_is_called_so_and_adds_nothing_until_it_is_counted():
    table = survey()
    app = run_page("model", table)
    assert "Whether divorced is blank tells most about happy" in text_of(app.main)
    assert "in its blanks, which the model ignores" in text_of(app.main)
    work = build(project_of(app))
    bits = telling.alone_and_added(work).set_index("feature")
    in_blanks = mutual_info_score(table.divorced.isna(), table.happy) / np.log(2)
    assert bits.loc["divorced", "in ignored blanks"] == pytest.approx(in_blanks, abs=0.005)
    assert bits.loc["divorced", "added"] < 0.005

    def loss(columns):
        """At the best of many temperatures, each tried by fitting every fold anew."""
        losses = []
        for temperature in (0.9, 1.1, 1.4, 2, 5, 100):
            shares = np.zeros((len(table), 3))
            for test in work.folds.tests:
                train = table.drop(index=test)
                model = NaiveBayes(temperature=temperature).fit(train[columns], train.happy)
                shares[test] = model.predict_proba(table.loc[test, columns])
            losses.append(log_loss(table.happy, shares) / np.log(2))
        return min(losses)

    others = ["age", "employment_status", "divorced"]
    gain = loss(others) - loss([*others, "income"])
    assert gain > 0.02
    assert bits.loc["income", "added"] == pytest.approx(gain, abs=0.001)
    counting = build(work.project, work.recipe.but(gaps=["divorced"]))
    bits = telling.alone_and_added(counting).set_index("feature")
    assert bits.loc["divorced (gap)", "added"] > in_blanks / 2
    assert not bits["in ignored blanks"].any()


def test_values_are_in_order_on_the_card_the_slider_and_in_the_editor():
    app = run_page("explain", survey())
    work = build(project_of(app))
    (slider,) = (own for own in panel_of(app)["controls"] if own["column"] == "income")
    (card,) = (own for own in structure.feature_profiles(work) if own.column == "income")
    editor = structure.shape_of(work, work.model.touching["income"][0].term).steps
    assert slider["values"] == card.labels == editor.labels == INCOMES
    assert editor.counts.sum(axis=0).tolist() == survey().income.value_counts()[INCOMES].tolist()


def test_an_order_is_set_by_hand_kept_with_the_project_and_taken_back():
    app = opened(run_page("data", survey()), "question.sorting")
    before = build(project_of(app)).held_out.log_loss

    def click(label):
        next(button for button in app.button if button.label == label).click()
        opened(app, "question.sorting")

    app.multiselect("question.order").set_value(HAPPINESS[:0:-1])
    opened(app, "question.sorting")
    click("Use this order")
    reopened = build(archive.loads(archive.dumps(project_of(app))))
    assert reopened.model.names.shown == reopened.training.names.shown == tuple(HAPPINESS[::-1])
    assert reopened.held_out.log_loss == before
    click("Back to the order as read")
    assert build(project_of(app)).model.names.shown == tuple(HAPPINESS)
