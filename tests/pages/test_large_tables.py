"""A large table gets a first answer from a stated sample, and the full one on request."""

import html

import numpy as np
import pandas as pd
import pytest

from nbviz.cli import main
from nbviz.project.workspace import build
from nbviz.report.document import render
from nbviz.views.reporting import subject_of
from tests.headless import project_of, run_page, text_of

ROWS = 33_000
SPLIT = "From one split of the 33,000 rows: fitted on 22,000 and scored on 11,000."
SAID = {"compare": SPLIT, "decide": SPLIT, "check": "sample of 20,000 of the 33,000 rows"}
LABELS = np.arange(ROWS) % 2
TABLE = pd.DataFrame(np.random.default_rng(0).normal(LABELS[:, None], size=(ROWS, 2)).round(3))
TABLE = TABLE.add_prefix("f").assign(label=np.array(["no", "yes"])[LABELS])


def reported(app, section):
    return html.unescape(render(subject_of(build(project_of(app))), [section]).decode())


@pytest.mark.parametrize("page", SAID)
def test_the_sample_is_stated_until_the_full_answer_is_asked_for(page):
    app = run_page(page, TABLE)
    assert SAID[page] in text_of(app.main)
    said = text_of(app.button(key="full").click().run().main)
    assert "This is the full answer" in said
    assert SAID[page] not in said
    assert SAID[page] in text_of(app.button(key="sampled").click().run().main)


@pytest.mark.parametrize("view", ["Confusion", "Curves", "Why they disagree"])
def test_every_view_of_the_comparison_states_the_sample(view):
    assert SPLIT in text_of(run_page("compare", TABLE, **{"compare.view": view}).main)


def test_a_tuned_model_is_tuned_anew_within_the_split():
    app = run_page("tune", TABLE)
    next(own for own in app.button if own.label == "Run auto-tune").click().run()
    found = subject_of(build(project_of(app))).comparison
    assert found.sampled == SPLIT
    assert "tuned anew" in str(found.notes[0])


@pytest.mark.parametrize("page", SAID)
@pytest.mark.parametrize("example", ["penguins", "sms_spam"])
def test_an_example_gets_the_full_answer_at_once(page, example):
    assert "full" not in [button.key for button in run_page(page, example).button]


def test_the_report_follows_the_pages():
    app = run_page("compare", TABLE)
    app.button(key="next.dismiss").click().run()  # So that the page's text starts with its answer.
    for scored, sampled in (("11,000", True), ("33,000", False)):
        backing = text_of(app.main).partition("Their log losses")[0]
        verdict, _, figures = backing.partition(f" On {scored} rows held out")
        report = reported(app, "comparison")
        assert figures
        assert figures in report
        assert verdict in report
        assert (SPLIT in report) == sampled
        assert SAID["check"] in reported(app, "findings")
        if sampled:
            app.button(key="full").click().run()


@pytest.mark.parametrize("flags", [[], ["--full"]])
def test_the_command_samples_unless_it_is_told_not_to(tmp_path, flags):
    TABLE.to_csv(table := tmp_path / "table.csv", index=False)
    assert not main(
        ["report", str(table), "--target", "label", "-o", str(tmp_path / "r.html"), *flags]
    )
    report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert [said in report for said in SAID.values()] == [not flags] * 3
