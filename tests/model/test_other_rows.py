"""A file that another program wrote gives the probabilities of one written as training was."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from nbviz import NaiveBayes
from nbviz.analysis.decide.scoring import Scoring
from nbviz.model.other_rows import Reader
from nbviz.project.files import File
from nbviz.project.workspace import settle
from nbviz.storage import archive, saved_model
from nbviz.table.reader import read
from tests.tables import saved_bytes


def lines(*rows):
    return "".join(f"{row}\n" for row in rows).encode()


def column(values, name="x"):
    """Six rows, of which the first three are of class a."""
    return lines(f"{name},y", *(f"{v},{y}" for v, y in zip(values, "aaabbb", strict=True)))


def saved_from(content, **choices):
    project = archive.opened(File("train", content))
    project.start_with(project.recipe.but(target="y", **choices))
    return saved_model.dumps(settle(project).saved)


def scored(saved, content, **columns):
    opened = saved_model.loads(saved)
    rows = Reader(opened.model, opened.reading, columns=columns).read(content)
    return Scoring.of(opened.model, rows)


def said(scoring):
    return " ".join(map(str, scoring.notes))


def assert_same(saved, content, clean):
    scoring, expected = scored(saved, content), scored(saved, clean).verdict.posterior
    assert np.ptp(expected[0]) > 0.1  # The column counts.
    np.testing.assert_allclose(scoring.verdict.posterior, expected, rtol=1e-12)
    return said(scoring)


@pytest.mark.parametrize("kind", ["categorical", "gaussian"])
@pytest.mark.parametrize("new", [("TRUE", "FALSE"), ("yes", "no"), ("t", "f"), ("WAHR", "FALSCH")])
def test_ones_and_zeros_are_matched_by_words(new, kind):
    saved = saved_from(column("110100"), kinds={"x": kind})
    assert "1 and 0 of the training file" in assert_same(saved, lines("x", *new), lines("x", 1, 0))


@pytest.mark.parametrize(
    ("trained", "new"),
    [
        (("True", "False"), ("1.0", "0.0")),
        (("Y", "N"), ("TRUE", "FALSE")),
        (("yes", "no"), ("1", "0")),
        (("02134", "000"), ("2134", "0")),
        (("007", "A12"), ("7.0", "A12")),
        (("2134", "A12"), ("02134", "A12")),
    ],
)
def test_a_value_is_matched_when_only_one_can_be_meant(trained, new):
    saved = saved_from(column([trained[at] for at in (0, 0, 0, 1, 1, 0)]))
    assert "as training spelled it" in assert_same(saved, lines("x", *new), lines("x", *trained))


@pytest.mark.parametrize(
    ("trained", "new", "note"),
    [
        (["012", "012", "012", "0012", "0012", "0012"], ["12"], "could be '0012' or '012'"),
        (["012", "012", "012", "034", "034", "034"], ["0012"], "never seen"),
        (list("NNNSSS"), ["0"], "never seen"),
        (list("FFFMMM"), ["FALSE"], "never seen"),
        (["yes"] * 3 + ["no"] * 3, ["1", "2"], "never seen"),
    ],
)
def test_a_value_that_is_unclear_is_left_out_and_named(trained, new, note):
    scoring = scored(saved_from(column(trained)), lines("x", *new))
    np.testing.assert_allclose(scoring.verdict.posterior, 0.5)
    assert note in said(scoring)


def test_a_respelled_target_is_still_the_outcome():
    saved = saved_from(lines("x,y", "p,True", "p,True", "q,False", "q,False"))
    assert scored(saved, lines("x,y", "p,1", "q,1")).marks.confusion.tolist() == [[0, 0], [1, 1]]


@pytest.mark.parametrize(
    ("trained", "new"),
    [
        ("contract type", "CONTRACT_TYPE"),
        ("contract_type", "Contract type"),
        ("Price ($)", "Price...."),
        ("2024 sales", "X2024.sales"),
        ("% late", "percent_late"),
        ("Größe é", "grosse_e"),
    ],
)
def test_a_name_that_was_made_safe_keeps_its_type(trained, new):
    saved = saved_from(
        column(["01", "01", "01", "02", "02", "01"], trained), read={"header_row": 1}
    )
    assert "Took the column" in assert_same(saved, lines(new, 1, 2), lines(trained, "01", "02"))


@pytest.mark.parametrize(
    ("trained", "new"), [("a<5", "a>5"), ("q1_1", "q11"), ("pos", "x_pos"), ("a b", "a.b,a_b")]
)
def test_a_name_that_may_mean_something_else_is_not_matched(trained, new):
    saved = saved_from(lines(f"{trained},k,y", "p,u,a", "p,v,a", "q,u,b", "q,v,b"))
    scoring = scored(saved, lines(f"{new},k", "p," * len(new.split(",")) + "u"))
    np.testing.assert_allclose(scoring.verdict.posterior, 0.5)
    assert f"left out: '{trained}'" in said(scoring)


def test_a_match_by_hand_wins_and_brings_what_is_missing_in_that_column():
    saved = saved_from(
        column([1, 2, 3, 7, 8, -99]), kinds={"x": "gaussian"}, read={"missing_in": [["x", "-99"]]}
    )
    by_hand = scored(saved, lines("x,other", "8,2", "8,-99"), x="other")
    assert by_hand.verdict.posterior[0].round(3).tolist() == [1, 0.5]


DATES = ["15/01/2024", "20/02/2024", "03/03/2024", "15/10/2024", "20/11/2024", "03/12/2024"]


def test_the_order_of_dates_is_remembered_unless_the_file_shows_its_own():
    saved = saved_from(column(DATES), kinds={"x": "gaussian"})
    clean = lines("x", "2024-02-11", "2024-11-02")
    assert "as in the training" in assert_same(saved, lines("x", "11/02/2024", "02/11/2024"), clean)
    assert_same(
        saved, lines("x", "02/13/2024", "11/02/2024"), lines("x", "2024-02-13", "2024-11-02")
    )


def workbook(values, shown):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet("cover")
        sheet = book.add_worksheet("rows")
        sheet.write_row(2, 1, ["x", "y"])
        sheet.write_column(3, 1, values, book.add_format({"num_format": shown}))
        sheet.write_column(3, 2, "aaabbb"[: len(values)])
    return file.getvalue()


def open_document(shares):
    """The sample's packaging, around a sheet of percentages."""

    def row(first, second):
        word = f'<table:table-cell office:value-type="string"><text:p>{second}</text:p>'
        cells = f"{first}</table:table-cell>{word}</table:table-cell>"
        return f"<table:table-row>{cells}</table:table-row>"

    rows = row('<table:table-cell office:value-type="string"><text:p>x</text:p>', "y")
    for share, label in zip(shares, "aaabbb", strict=False):
        rows += row(
            f'<table:table-cell office:value-type="percentage" office:value="{share}">', label
        )
    with (
        zipfile.ZipFile(Path(__file__).parents[1] / "samples/orders.ods") as sample,
        zipfile.ZipFile(file := io.BytesIO(), "w") as copy,
    ):
        for name in sample.namelist():
            content = sample.read(name).decode("latin-1")
            if name == "content.xml":
                content = content.partition("<table:table ")[0] + (
                    f'<table:table table:name="rows">{rows}</table:table>'
                    "</office:spreadsheet></office:body></office:document-content>"
                )
            copy.writestr(name, content.encode("latin-1"))
    return file.getvalue()


def percentages(how, points):
    shares, labels = [each / 100 for each in points], "aaabbb"
    if how in ("0.0%", '0"%"'):
        return workbook(shares if how == "0.0%" else points, how)
    if how == "ods":
        return open_document(shares)
    cells = {"text": [f"{each}%" for each in points], "shares": shares, "points": points}[how]
    return lines("x,y", *(f"{cell},{y}" for cell, y in zip(cells, labels, strict=False)))


SHOWN = ["0.0%", '0"%"', "ods", "text"]


@pytest.mark.parametrize("kind", ["gaussian", "categorical"])
@pytest.mark.parametrize(
    ("trained", "new"),
    [(a, b) for a in [*SHOWN, "shares", "points"] for b in SHOWN]
    + [(a, b) for a in ("0.0%", "text") for b in ("shares", "points")],
)
def test_a_percentage_scores_the_same_however_it_is_stored(trained, new, kind):
    saved = saved_from(percentages(trained, [7, 29, 35, 57, 58, 90]), kinds={"x": kind})
    assert_same(saved, percentages(new, [29, 57]), percentages(trained, [29, 57]))


@pytest.mark.parametrize(("trained", "new"), [("0.0%", "text"), ("text", "0.0%")])
@pytest.mark.parametrize("points", [[0.1, 0.2, 0.3, 0.6, 0.7, 0.9], [110, 150, 190, 310, 350, 400]])
def test_percentages_of_any_size_are_told_by_their_format(trained, new, points):
    saved = saved_from(percentages(trained, points), kinds={"x": "gaussian"})
    note = assert_same(saved, percentages(new, points), percentages(trained, points))
    assert "training file's scale" in note


def test_the_reader_alone_keeps_each_files_own_percentages():
    assert read(percentages("0.0%", [35, 50])).frame["x"].tolist() == [0.35, 0.5]
    assert read(percentages("text", [35, 50])).frame["x"].tolist() == [35, 50]


def test_a_corrected_decimal_mark_settles_what_the_file_leaves_open():
    rows = (
        f"{x};{y}"
        for x, y in zip(
            ["1,100", "1,200", "1,300", "5,700", "5,800", "5,900"], "aaabbb", strict=True
        )
    )
    saved = saved_from(lines("x;y", *rows), read={"decimal": "."}, kinds={"x": "gaussian"})
    assert scored(saved, lines("x;y", "5,801;b")).rows.features["x"].numbers.tolist() == [5801]
    assert scored(saved, lines("x;y", "5,801;b", "1,5;a")).rows.features["x"].numbers[0] == 5.801


def test_training_says_whether_na_is_a_gap_among_words():
    header, new = "x,n,y", lines("x,n", "NA,NA")
    namibia = saved_from(lines(header, "NA,1,a", "NA,2,a", "ZA,1,b", "ZA,2,b"))
    assert scored(namibia, new).verdict.posterior[0] == pytest.approx(3 / 4)
    gap = saved_from(lines(header, "NA,NA,a", "ZA,2,a", "ZA,1,b", "UK,2,b"))
    assert scored(gap, lines("x,n", "NA,1")).rows.features["x"].missing.all()


def test_notes_that_are_true_of_the_training_file_are_not_warnings():
    saved = saved_from(lines("x;y", "1 kg;a", "2 kg;a", "8 kg;b", "9 kg;b"))
    same = scored(saved, lines("X;y", "2 kg;a"))
    assert same.notes == ()
    assert len(same.rows.usual_notes) == 2
    assert "without 'lb'" in said(scored(saved, lines("x;y", "2 lb;a")))


def test_a_model_without_a_notation_reads_cells_as_any_does():
    document = json.loads(saved_from(column(["True"] * 3 + ["False"] * 3)))
    del document["reading"]["notation"]
    assert_same(json.dumps(document).encode(), lines("x", 1, 0), lines("x", "True", "False"))


@pytest.mark.parametrize("digits", [2, 4])
def test_training_settles_the_century(digits):
    years = range(1921, 2005, 3)
    rows = (f"14-MAR-{str(year)[-digits:]},{'ab'[year > 1960]}" for year in years)
    saved = saved_from(lines("x,y", *rows), kinds={"x": "gaussian"})
    clean = lines("x", "1922-03-14", "1962-03-14")
    assert_same(saved, lines("x", "14-MAR-22", "14-MAR-62"), clean)


def test_a_spreadsheets_numbers_are_dates_where_training_had_dates():
    days = [f"2024-{month}-0{day}" for month in ("01", "07") for day in (1, 2, 3)]
    saved = saved_from(column(days), dates=["x"])
    clean = lines("x", "2024-01-01", "2024-07-01")
    assert "2 cells read as a spreadsheet's" in assert_same(saved, lines("x", 45292, 45474), clean)


def test_a_month_is_the_same_however_it_is_written():
    saved = saved_from(column(["2024-01"] * 3 + ["2024-07"] * 3))
    assert_same(saved, lines("x", "Jan-24", "July 2024"), lines("x", "2024-01", "2024-07"))
    assert scored(saved, lines("x", "2024 Q1")).verdict.posterior[0] == pytest.approx(0.5)


def test_a_model_that_knows_guarded_values_still_meets_them():
    guarded = pd.DataFrame({"x": ['="01"'] * 3 + ['="02"'] * 3})
    saved = saved_bytes(NaiveBayes().fit(guarded, [*"aaabbb"]))
    assert scored(saved, lines("x", '="01"')).verdict.posterior[0] == pytest.approx(4 / 5)


def test_training_says_which_side_of_a_ledger_is_negative():
    invoices = saved_from(column(["9.00 CR", "8.00 CR", "7.50 CR", "5.00", "6.00", "8.00"]))
    assert_same(invoices, lines("x", "8.00 CR", "6.00 DR"), lines("x", -8, 6))


def test_a_doubt_about_the_decimal_mark_that_training_had_is_not_raised_again():
    saved = saved_from(lines("x;y", "1,100;a", "1,200;a", "5,800;b", "5,900;b"))
    assert scored(saved, lines("x;y", "1,150;a")).notes == ()


def test_a_column_named_like_a_part_does_not_displace_that_of_the_date():
    days = [f"2024-{month}-0{day}" for month in ("01", "07") for day in (1, 2, 3)]
    saved = saved_from(column(days), dates=["x"])
    wider = lines("x,x_month,X.Weekday", "2024-01-01,1,0", "2024-07-01,7,0")
    assert "Took the column" not in assert_same(
        saved, wider, lines("x", "2024-01-01", "2024-07-01")
    )
    opened = saved_model.loads(saved)
    table = Reader(opened.model, opened.reading).training_table(wider)
    assert list(table.frame) == ["x", "x_month", "X.Weekday"]
