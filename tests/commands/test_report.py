import re

import numpy as np
import pandas as pd
import pytest

from nbviz.cli import main


@pytest.fixture
def report(tmp_path, monkeypatch):
    """Writes a report on 200 generated rows, and gives its HTML."""
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    y = np.tile(["no", "yes"], 100)
    amount = (random.normal(size=200) + 2 * (y == "yes") + 10).round(7)
    columns = {"amount": amount, "twin": (amount + random.normal(0, 0.1, 200)).round(7)}
    people = [f"person-{at:03}" for at in range(200)]
    pd.DataFrame({"who": people, **columns, "y": y}).to_csv("table.csv", index=False)

    def write(options="", status=0):
        assert main(f"report table.csv --target y -o out.html {options}".split()) == status
        return (tmp_path / "out.html").read_text(encoding="utf-8") if status == 0 else None

    return write


def sections(html):
    return re.findall(r'<section id="(\w+)"', html)


def test_it_opens_with_the_conclusion_and_holds_no_rows_unasked(report):
    html, table = report(), pd.read_csv("table.csv")
    assert sections(html) == [
        *("conclusion", "breakdown", "regions", "comparison", "findings", "data")
    ]
    assert "depend on each other" in html  # A finding whose picture would be a dot for each row.
    assert 'download="finding-1.csv"' not in html
    assert "person-" not in html
    shown = {value for value in table.amount if str(value) in html}
    assert table.amount[0] in shown
    assert shown <= {table.amount[0], table.amount.min(), table.amount.max()}


def test_sections_and_rows_are_chosen(report):
    html = report("--sections rows scenarios --row 2 7")
    assert sections(html) == ["conclusion", "scenarios", "rows"]
    assert "Row 7" in html
    assert f">{pd.read_csv('table.csv', dtype=str).amount[6]}<" in html
    assert "person-199" in html
    assert len(html) < 200_000  # No chart, so no plotly.


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--sections region", "Did you mean 'regions'"),
        ("--row 201", "from 1 to 200"),
        ("--title " + "x" * 121, "room for 120"),
    ],
)
def test_bad_options_get_a_message_and_no_file(report, options, message, capsys, tmp_path):
    report(options, status=2)
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out.html").exists()


def test_the_title_and_the_note_open_it(report):
    html = report("--title Proposal --note Agreed? --sections data")
    assert "<h1>Proposal</h1>" in html
    assert ">Agreed?</p>" in html
