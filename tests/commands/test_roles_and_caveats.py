import json
from functools import partial
from pathlib import Path

import pytest
from scipy.stats import binomtest

from nbviz import NaiveBayes
from nbviz.cli import main
from nbviz.commands import inputs
from nbviz.project import links
from nbviz.storage import archive

TABLE = "x,y,n,id,day\np,a,0,1,1\nq,b,0,2,2\np,a,3,3,3\nq,b,1,4,4\nq,a,0,5,5\np,b,0,6,6\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(TABLE)

    def command(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    return command


def test_a_chunk_without_cases_is_passed_over(run, monkeypatch):
    monkeypatch.setattr(inputs, "read_chunks", partial(inputs.read_chunks, rows=2))
    run("fit t.csv --target y --count n --kind id=ignore day=ignore -o m.json")
    # Three cases of (p, a) and one of (q, b), at λ = 1.
    a, b = 4 / 6 * 4 / 5, 2 / 6 * 1 / 3
    assert NaiveBayes.load("m.json").explain({"x": "p"}).posterior["a"] == pytest.approx(
        a / (a + b)
    )
    said = run("fit t.csv --target y --count n --where n=0 -o m.json", 2).err
    assert "'n' is zero in every row" in said


@pytest.mark.parametrize("command", ["evaluate", "fit -o out.json", "report -o out.html"])
@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("t.csv --group id --time day", "not both"),
        ("t.csv --count Y", "'y' is the target"),
        ("t.csv --missing-in dai=1", "no column 'dai'"),
        ("m.json", "is a saved model"),
    ],
)
def test_every_command_refuses_alike(command, given, cause, run):
    run("fit t.csv --target y -o m.json")
    assert cause in run(f"{command} {given} --target y", 2).err


def test_a_report_explains_a_row_that_has_cases(run):
    run("report t.csv --target y --count n --sections breakdown -o r.html")
    assert "Row 3" in Path("r.html").read_text("utf-8")


def test_settings_picked_by_their_scores_are_called_optimistic_unless_nested(run):
    Path("xor.nbviz").write_bytes(archive.dumps(links.of_example("xor")))
    assert "optimistic" not in run("evaluate xor.nbviz --tune").err
    Path("xor.nbviz").write_bytes(
        archive.dumps(links.of_example("xor", {"smoothing": 2, "picked": ["smoothing"]}))
    )
    assert "optimistic" in json.loads(run("evaluate xor.nbviz --json").out)["warnings"][-1]


def test_copies_within_a_group_leave_the_interval_no_narrower_than_the_groups_give(run):
    rows = ["p,a"] * 4 + ["q,b"] * 4 + ["p,b", "q,a"]
    lines = [f"{row},{group}\n" for group, row in enumerate(rows)] * 4
    Path("t.csv").write_text("x,y,id\n" + "".join(lines))
    said = run("evaluate t.csv --target y --group id").out
    assert "32 of 40 right" in said
    low = said.partition("95% interval ")[2].partition(" ")[0]
    assert float(low.rstrip("%")) <= 100 * binomtest(8, 10).proportion_ci().low
