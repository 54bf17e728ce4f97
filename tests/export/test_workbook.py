"""The workbook is given new inputs, recalculated by LibreOffice, and held to the model."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes
from nbviz.export.workbook import rows as pasted_rows
from nbviz.export.workbook.book import workbook
from nbviz.model.saved import Reading
from tests.export import cases
from tests.export.cases import assert_scored_alike
from tests.programs import recalculate
from tests.tables import mixed

HEADER = 3  # Of the pasted rows.
CODES = (("colour", "unknown"), ("height", "-999"))
ON_THE_FORM = 2  # Which of a case's new rows is typed into the form.


def written(model, row, **reading):
    return workbook(model.fitted_model(), Reading(**reading), row)


def enter(cell, value):
    if isinstance(value, int) and abs(value) > 1e15:  # Excel would round it.
        value = str(value)
    cell.value = None if pd.isna(value) else value
    if isinstance(value, str):
        cell.data_type = "s"


def form_lines(sheet):
    """By name: the cells of a line, from its value on."""
    lines = {}
    for name, *cells in sheet.iter_rows():
        lines.setdefault(name.value, cells)
    return lines


def filled(model, new, **reading):
    """Saved with one row, and then given others. The pasted columns come in another order."""
    book = openpyxl.load_workbook(io.BytesIO(written(model, new.iloc[-1], **reading)))
    new = new.astype(object)
    lines = form_lines(book["Form"])
    for name in lines.keys() & set(new):
        enter(lines[name][0], new[name].iloc[ON_THE_FORM % len(new)])
    table = new.iloc[:, ::-1].assign(unused="x")
    for across, name in enumerate(table, len(model.classes_) + 3):
        for down, value in enumerate([name, *table[name]], HEADER):
            enter(book["Rows"].cell(down, across), value)
    return book


def careless():
    model = cases.stated()[0]
    typed = {"photo": [" YES ", "maybe", "no"], "posts": ["0.1", 0.1, "lots"]}
    return model, pd.DataFrame(typed)


def misnamed():
    model, new = cases.stated()
    return model, new.rename(columns={"photo": "picture"})


def overlong():
    model, new = cases.stated()
    return model, pd.concat([new] * 70)


def coded():
    model, new = cases.every_kind(gaps=["colour", "height"])
    return model, new.assign(colour="unknown", height=-999.0)[:2]


def months():
    spelled = [
        "2021M07",
        "2022年3月",
        "2023-Feb",
        "07/2020",
        "7-2019",
        "MAY2018",
        "Dec-99",
        "Jan '04",
    ]
    X = pd.DataFrame({"x": [*spelled, "Q3 2021", "2021q4", "2020-11", "September 2017"] * 2})
    model = NaiveBayes(kinds={"x": "gaussian"}, dates=["x"])
    return model.fit(X, [*"aab"] * 8), X


def what_if():
    """The hour, the weekday and the month are not the date's."""
    model, new = cases.dated()
    parts = {"when (hour)": "3", "when (weekday)": "Sunday", "when (month)": None}
    return model, {**new.iloc[0], "when": pd.Timestamp("1971-01-04 17:00"), **parts}


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """By case. LibreOffice is slow to start, so it does them all at once."""
    folder = tmp_path_factory.mktemp("workbooks")
    every = [*cases.CASES, careless, misnamed, overlong, coded, months, what_if]
    paths = [folder / f"{case.__name__}.xlsx" for case in every]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pasted_rows, "_MOST_ROWS", 125)
        for case, path in zip(every, paths, strict=True):
            if case is what_if:  # Saved again, so that no result is left in it.
                openpyxl.load_workbook(io.BytesIO(written(*case()))).save(path)
            else:
                filled(*case(), missing_in=CODES if case is coded else ()).save(path)
    copies = (openpyxl.load_workbook(path, data_only=True) for path in recalculate(paths, folder))
    return dict(zip(every, copies, strict=True))


def results(book, rows, classes):
    return list(book["Rows"].iter_rows(HEADER + 1, HEADER + rows, 1, classes + 2, values_only=True))


def as_classes(model, names):
    return [model.classes_[model.fitted_model().names.index(name)] for name in names]


@pytest.mark.slow
@pytest.mark.parametrize("case", [*cases.CASES, careless])
def test_pasted_rows_are_scored_as_the_model_does(recalculated, case):
    model, new = case()
    *rows, after = results(recalculated[case], len(new) + 1, len(model.classes_))
    predictions = as_classes(model, [row[0] for row in rows])
    assert_scored_alike(model, new, predictions, [row[1:-1] for row in rows])
    assert not any(after)


@pytest.mark.slow
@pytest.mark.parametrize("case", cases.CASES)
def test_the_form_shows_each_factor_the_posterior_and_the_decision(recalculated, case):
    model, new = case()
    row = new.iloc[[ON_THE_FORM % len(new)]]
    lines = form_lines(recalculated[case]["Form"])

    def by_class(name):
        return [cell.value for cell in lines[name][2 : 2 + len(model.classes_)]]

    decision = as_classes(model, [lines["Decision"][0].value])
    assert_scored_alike(model, row, decision, [by_class("Posterior")])
    why, has_rows = model.explain(row), model.fitted_model().statistics.class_counts > 0
    np.testing.assert_allclose(by_class("Prior"), np.exp(why.log_prior))
    factors = np.exp(why.log_likelihood / model.temperature)
    for name in factors.index[(factors != 1).any(axis=1)]:
        shown = np.array(by_class(name))
        np.testing.assert_allclose(shown[has_rows], factors.loc[name][has_rows], rtol=1e-9)


@pytest.mark.slow
def test_what_the_model_cannot_use_is_pointed_out(recalculated):
    assert [row[-1] for row in results(recalculated[careless], 3, 2)] == [0, 1, 1]
    lines = form_lines(recalculated[careless]["Form"])
    assert lines["posts"][1].value == "not recognised, so left out"
    assert not lines["photo"][1].value
    assert recalculated[misnamed]["Rows"]["A2"].value == "No column is called photo."
    assert not any(results(recalculated[misnamed], 1, 2)[0])
    assert "not scored yet" in recalculated[overlong]["Rows"]["E2"].value
    assert not recalculated[careless]["Rows"]["E2"].value


@pytest.mark.slow
def test_what_training_took_as_missing_is_missing(recalculated):
    model, new = coded()
    rows = results(recalculated[coded], len(new), len(model.classes_))
    expected = model.predict_proba(new.assign(colour=None, height=np.nan))
    np.testing.assert_allclose([row[1:-1] for row in rows], expected, atol=1e-9)


@pytest.mark.slow
def test_a_month_is_read_however_it_is_written(recalculated):
    model, new = months()
    rows = results(recalculated[months], len(new), len(model.classes_))
    np.testing.assert_allclose([row[1:-1] for row in rows], model.predict_proba(new), atol=1e-9)


@pytest.mark.slow
def test_a_what_if_on_a_part_of_a_date_holds_on_the_form(recalculated):
    model, row = what_if()
    shown = [cell.value for cell in form_lines(recalculated[what_if]["Form"])["Posterior"][2:4]]
    expected = model.predict_proba(pd.DataFrame([row]))[0]
    np.testing.assert_allclose(shown, expected, atol=1e-9)
    by_the_date = model.predict_proba(pd.DataFrame([row]).iloc[:, :-3])[0]
    assert abs(by_the_date[0] - expected[0]) > 1e-3


def test_a_control_character_in_a_class_leaves_the_file_readable():
    model = NaiveBayes().fit(pd.DataFrame({"x": [*"aab"]}), ["bell\x07", "bell\x07", "other"])
    content = written(model, {"x": "a"})
    lines = form_lines(openpyxl.load_workbook(io.BytesIO(content), data_only=True)["Form"])
    assert lines["Decision"][0].value == "bell_x0007_"  # As the standard writes it.


def test_it_reads_rightly_before_it_is_recalculated():
    content = written(cases.stated()[0], {"photo": "no", "posts": 0.1})
    lines = form_lines(openpyxl.load_workbook(io.BytesIO(content), data_only=True)["Form"])
    assert lines["Decision"][0].value == "real"
    assert [cell.value for cell in lines["photo"][:4]] == [
        "no",
        None,
        *map(pytest.approx, [0.9, 0.2]),
    ]
    odds = 0.89 * 0.2 * np.exp(-0.5) / (0.11 * 0.9 * np.exp(-0.125))
    assert lines["Posterior"][3].value == pytest.approx(odds / (1 + odds))


def test_lists_come_from_the_tables_and_no_formula_holds_users_text():
    model, new = cases.awkward()
    content = written(model, new.iloc[10])
    assert not [name for name in zipfile.ZipFile(io.BytesIO(content)).namelist() if "vba" in name]
    book = openpyxl.load_workbook(io.BytesIO(content))
    assert book.sheetnames == ["Form", "Rows", "Tables"]
    lists = book["Form"].data_validations.dataValidation
    assert len(lists) == len(new.columns)
    for each in lists:
        offered = book["Tables"][each.formula1.removeprefix("Tables!")]
        assert {cell.value for (cell,) in offered} >= set(cases.AWKWARD)
    cells = [cell for sheet in book for row in sheet.iter_rows(max_row=60) for cell in row]
    formulas = [cell.value for cell in cells if cell.data_type == "f"]
    assert [f for f in formulas if any(text in f for text in ("1+1", "SUM(1)", "it's"))] == []


def test_what_cannot_be_calculated_is_refused_with_the_cause():
    X, y = mixed()
    with pytest.raises(InputError, match="Parzen curve, and the model has one for 'weight'"):
        written(NaiveBayes(kinds={"weight": "parzen"}).fit(X[["weight"]], y), {})
    with pytest.raises(InputError, match="reads 'remark' as text"):
        written(NaiveBayes(kinds={"remark": "text"}).fit(X[["remark"]], y), {})
    with pytest.raises(InputError, match="too many for a workbook"):
        written(NaiveBayes().fit(np.eye(4, 2000), [0, 0, 1, 1]), {})
