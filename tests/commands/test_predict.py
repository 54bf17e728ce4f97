import csv
import io
import math
from functools import partial

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from nbviz import NaiveBayes
from nbviz.cli import main
from nbviz.commands import inputs
from nbviz.project.files import File
from nbviz.storage import archive
from nbviz.table.reader import read_chunks

TRAIN = "colour,size,y\nred,1,a\nred,2,a\nblue,3,a\nblue,5,b\nblue,7,b\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that holds train.csv, after writing new.csv if it is given."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_text(TRAIN)

    def command(line, new=None, status=0):
        if new is not None:
            (tmp_path / "new.csv").write_text(new, encoding="utf-8")
        assert main(line.split()) == status
        out, err = capsys.readouterr()
        return list(csv.DictReader(io.StringIO(out))), err

    return command


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(inputs, "read_chunks", partial(read_chunks, rows=50))


PREDICT = "predict train.csv new.csv --target y --kind size=gaussian"
RED = (4 / 7 * 3 / 5) / (4 / 7 * 3 / 5 + 3 / 7 * 1 / 4)  # P(a | red) at λ = 1


def test_cells_come_back_as_written_with_probabilities_at_full_precision(run):
    rows, err = run(PREDICT, "id,COLOUR,price\n007, Red ,1.50\n008,?,$2\n")
    assert list(rows[0]) == ["id", "COLOUR", "price", "prediction", "P(a)", "P(b)"]
    assert [list(row.values())[:4] for row in rows] == [
        ["007", " Red ", "1.50", "a"],
        ["008", "?", "$2", "a"],
    ]
    assert [float(row["P(a)"]) for row in rows] == pytest.approx([RED, 4 / 7], abs=1e-15)
    assert "absent from the table, so left out: 'size'" in err
    assert "price:" not in err


def test_a_scored_file_can_be_scored_again(run):
    rows, err = run(PREDICT, "colour,prediction,prediction (input)\nred,old,older\n")
    assert [rows[0][f"prediction{end}"] for end in ("", " (input)", " (input 2)")] == [
        *("a", "older", "old")
    ]
    assert "kept as 'prediction (input 2)'" in err


def test_formulas_are_guarded_unless_verbatim(run):
    new = "colour,=head\nred,=1+1\nred,-5\nred,@x\n"
    assert [row["'=head"] for row in run(PREDICT, new)[0]] == ["'=1+1", "-5", "'@x"]
    assert [row["=head"] for row in run(PREDICT + " --verbatim")[0]] == ["=1+1", "-5", "@x"]


def test_excel_has_string_cells_numbers_and_reasons(run):
    run(PREDICT + " --reasons -o out.XLSX", "colour,code,sum\nred,012,=1+1\n")
    header, row = (
        CalamineWorkbook.from_path("out.XLSX")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    cells = dict(zip(header, row, strict=True))
    assert (cells["code"], cells["sum"], cells["P(a)"]) == ("012", "=1+1", pytest.approx(RED))
    assert cells["reason 1"] == "colour = red (×2.4 for a)"


def test_a_saved_model_takes_model_options_and_reading_flags(run):
    run("fit train.csv --target y --kind size=gaussian -o model.json")
    line = "predict model.json new.csv --separator ! --smoothing 0 --kind size=ignore"
    rows, _ = run(line, "colour!size\nblue!100\n")
    assert float(rows[0]["P(a)"]) == pytest.approx(1 / 3)
    assert "needs the rows" in run(line + " colour=text", status=2)[1]
    assert "predicts 'y', not 'z'" in run(line + " --target z", status=2)[1]


def test_a_column_saved_switched_off_stays_off_when_another_kind_changes(run):
    table = pd.read_csv("train.csv")
    model = NaiveBayes(kinds={"size": "parzen"}).fit(table[["colour", "size"]], table.y)
    model.with_settings(kinds={"colour": "ignore"}).save("model.json")
    rows, _ = run("predict model.json new.csv --kind size=binned", "colour,size\nred,?\n")
    assert float(rows[0]["P(a)"]) == pytest.approx(4 / 7)


def test_words_for_missing_carry_over_to_the_new_rows(run):
    new = "colour,size\nred,-999\n"
    assert float(run(PREDICT + " --missing=-999", new)[0][0]["P(a)"]) == pytest.approx(RED)
    run("fit train.csv --target y --kind size=gaussian --missing=-999 -o model.json")
    assert float(run("predict model.json new.csv")[0][0]["P(a)"]) == pytest.approx(RED)


def test_scores_are_given_where_the_file_has_the_target(run):
    _, err = run(PREDICT, "colour,Y\nred,A\nred,b\nred,c\nred,\n")
    loss = -(math.log(RED) + math.log(1 - RED)) / 2
    assert "1 of 2 right" in err
    assert f"log loss {loss:.3f}" in err
    assert "1 row left out of the scores: 'c'" in err


def test_chunks_give_the_same_rows_and_notes_counted_once_over_the_file(run, monkeypatch):
    colours = np.tile(["red", "blue", "green", "red"], 250).astype(object)
    colours[-1] = "late"
    sizes = np.tile(["2", "100", "4", "6", "broken"], 200)
    new = pd.DataFrame({"colour": colours, "size": sizes, "y": "a"}).to_csv(index=False)
    whole = run(PREDICT + " --reasons", new)
    pieces = []

    def in_pieces(*arguments):
        for piece in read_chunks(*arguments, rows=50):
            pieces.append(piece)
            yield piece

    monkeypatch.setattr(inputs, "read_chunks", in_pieces)
    rows, err = run(PREDICT + " --reasons")
    assert len(pieces) > 10
    assert (rows, sorted(err.splitlines())) == (whole[0], sorted(whole[1].splitlines()))
    assert "left out in 251 rows: 'green' and 'late'" in err
    assert "200 values outside the training range" in err
    assert "200 cells" in err
    assert err.count("broken") == 1
    assert "of 1,000 right" in err


def test_notes_on_the_training_chunks_add_up_too(run, small_chunks, tmp_path):
    (tmp_path / "train.csv").write_text(TRAIN + "red,1,a\nblue,4,\n" * 500)
    assert "500 rows without a target" in run(PREDICT, "colour\nred\n")[1]


def test_a_failure_in_a_late_chunk_leaves_the_old_output(run, small_chunks, tmp_path):
    (tmp_path / "train.csv").write_text("m,n,y\n1,0,a\n0,2,b\n")
    (tmp_path / "out.csv").write_text("old")
    line = "predict train.csv new.csv --target y --family multinomial -o out.csv"
    assert "negative" in run(line, "m,n\n" + "1,2\n" * 900 + "-1,2\n", status=2)[1]
    assert (tmp_path / "out.csv").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("predict train.csv new.csv", "--target"),
        ("predict train.csv absent.csv --target y", "Cannot read 'absent.csv'"),
        (PREDICT + " -o new.csv", "would replace the input"),
        (PREDICT, "None of the model's columns"),
    ],
)
def test_bad_input_gets_one_message(run, line, message):
    rows, err = run(line, "other\nx\n", status=2)
    assert rows == []
    assert message in err.splitlines()[-1]


def test_drift_is_noted_once_over_all_the_chunks(run, small_chunks, tmp_path):
    (tmp_path / "train.csv").write_text("colour,y\n" + "red,a\nblue,b\n" * 100)
    line = "predict train.csv new.csv --target y"
    _, err = run(line, "colour\n" + "red\n" * 180 + "blue\n" * 20)
    assert err.count("colour: has changed since training") == 1
    assert "went from 50% to 90% of the rows" in err or "went from 50% to 10% of the rows" in err
    assert "changed" not in run(line, "colour\n" + "red\n" * 100 + "blue\n" * 100)[1]


def test_the_list_follows_the_rule_or_the_budget(run):
    new = "colour,rank\nblue,x\nred,y\n"
    rows, _ = run(PREDICT + " --list a", new)
    assert list(rows[0]) == [
        *("rank", "row", "act", "P(a)", "prediction", "reason 1", "reason 2", "reason 3"),
        *("P(b)", "colour", "rank (input)"),
    ]
    # P(red | a) / P(red | b) = (3/5) / (1/4). Blue counts against a, so it is no reason.
    assert [(row["row"], row["act"], row["reason 1"]) for row in rows] == [
        ("2", "yes", "colour = red (×2.4 for a)"),
        ("1", "no", ""),
    ]
    for top, acts in ((0, ["no", "no"]), (9, ["yes", "yes"])):
        assert [row["act"] for row in run(f"{PREDICT} --list a --top {top}")[0]] == acts


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--top 3", "Add --list"),
        ("--list a --top -1", "from 0 up"),
        ("--list a --rank a", "Leave out --rank"),
        ("--list c", "no class 'c'"),
        ("--column colour", "MODEL_NAME=FILE_NAME"),
        ("--column color=hue", "Did you mean 'colour'?"),
        ("--column colour=huey", "Did you mean 'hue'?"),
        ("--column colour=hue size=hue", "a second time"),
        ("", "Match the columns by hand (--column)"),
    ],
)
def test_a_slip_in_the_list_or_the_columns_is_named(run, flags, said):
    assert said in run(f"{PREDICT} {flags}", "hue,n\nred,1\n", status=2)[1]


def test_a_column_matched_by_a_flag_overrules_the_match_in_a_project(run, tmp_path):
    project = archive.opened(File("train.csv", TRAIN.encode()))
    project.start_with(project.recipe.but(target="y"))
    project.pages.new.columns = {"colour": "value"}
    (tmp_path / "p.nbviz").write_bytes(archive.dumps(project))
    rows, _ = run(
        "predict p.nbviz new.csv --kind size=categorical --column size=Value", "value\n7\n"
    )
    a, b = 4 / 7 * 1 / 8, 3 / 7 * 2 / 7  # The prior times P(size = 7), of five sizes at λ = 1
    assert float(rows[0]["P(a)"]) == pytest.approx(a / (a + b))


@pytest.mark.parametrize("flag", ["--tune", "--scorecard", "--copies"])
def test_a_flag_that_needs_the_rows_is_refused_by_its_name(run, flag):
    run("fit train.csv --target y -o m.json")
    assert flag in run(f"predict m.json train.csv {flag}", status=2)[1]


def test_fit_refuses_two_ways_to_make_folds(run):
    _, error = run("fit train.csv --target y --copies --group colour -o model.json", status=2)
    assert "but only one of them" in error
