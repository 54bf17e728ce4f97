"""Marker values are planted in a generated table, and no export may hold one."""

import base64
import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

from nbviz.markup import points
from nbviz.markup.charting import numbers_csv
from nbviz.project import links, tuning, whatif
from nbviz.project.files import File
from nbviz.project.workspace import build, settle, take_step
from nbviz.report.document import render
from nbviz.report.sections import ONLY_IF_ASKED, available
from nbviz.storage import archive, saved_model
from nbviz.views import exporting, structure
from nbviz.views.reporting import subject_of
from nbviz.views.script import script_of

ROWS = 600
# The least, an ordinary one, the next to greatest, and one that lies far from all the others.
SALARIES = {11: 10_237.0, 12: 31_873.0, 13: 149_371.0, 14: 9_876_543.0}
MARKERS = ["zqid", "zqoff", *(f"{salary:.0f}" for salary in SALARIES.values())]


def customers():
    random = np.random.default_rng(0)
    bad = random.random(ROWS) < 0.3
    salary = (random.lognormal(10.8 - 0.4 * bad, 0.3).clip(15_000, 140_000)).round(-1)
    salary[list(SALARIES)] = list(SALARIES.values())
    clinic = np.where(random.random(ROWS) < np.where(bad, 0.6, 0.2), "zqoff north", "zqoff south")
    age = random.integers(20, 70, ROWS).astype(str).astype(object)
    age[5] = "zqoff"  # The reader's note on it quotes it.
    return pd.DataFrame({
        "customer_id": [f"zqid{at:04}" for at in range(ROWS)],
        "clinic": np.where(np.arange(ROWS) % 50, clinic, "zqoff west"),
        "age": age,
        "salary": salary,
        "arrears": np.where(random.random(ROWS) < np.where(bad, 0.7, 0.1), "some", "clean"),
        "surname": [f"zqrare{at % 7}" if at % 20 == 9 else "AB"[at % 2] for at in range(ROWS)],
        "y": np.where(bad, "bad", "good"),
    })  # fmt: skip


@pytest.fixture(scope="module", params=["textbook", "scorecard"])
def work(request):
    """Two columns are switched off last, once they were pooled, pinned and tuned."""
    project = archive.opened(File("customers.csv", customers().to_csv(index=False).encode()))
    pool = {"clinic": {"others": ["zqoff north", "zqoff west"]}}
    links.lay_over(project, {"target": "y", "kinds": {"salary": "binned"}, "pool": pool})
    work = settle(project)
    whatif.pin(work, "The first", whatif.current_row(work))
    if request.param == "scorecard":
        tuning.tune_now(work, scorecard=True)
    spec = project.recipe.spec.with_kinds({"clinic": "ignore", "age": "ignore"})
    take_step(project, "Switched off", project.recipe.but(spec=spec))
    return build(project)


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as file:
        return b"\n".join(map(file.read, file.namelist()))


def report_of(work, *more):
    """With the numbers behind its charts, which it holds in Base64, and without plotly's code."""
    subject = subject_of(work)
    sections = [*(name for name in available(subject) if name not in ONLY_IF_ASKED), *more]
    page = re.sub(rb"(?s)/\*\*\s+\* plotly\.js.*?</script>", b"", render(subject, sections))
    return b"\n".join([page, *map(base64.b64decode, re.findall(rb"base64,([\w+/=]+)", page))])


EXPORTS = {
    "saved model": lambda work: saved_model.dumps(work.saved),
    "SQL": lambda work: exporting.sql_of(work, "duckdb", "", "", ()).encode(),
    "workbook": lambda work: unzipped(exporting.workbook_of(work)),
    "points": lambda work: numbers_csv(points.as_frame(structure.points_table(work))),
    "script": lambda work: script_of(work).encode(),
    "report": report_of,
}


def found_in(content):
    """Each marker with what stands around it, however its thousands are parted."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", content.decode(errors="replace"))
    pattern = "|".join(rf"(?<![\d.]){marker}" for marker in MARKERS)
    return [text[max(hit.start() - 60, 0) : hit.end() + 20] for hit in re.finditer(pattern, text)]


@pytest.mark.parametrize("export", EXPORTS)
def test_no_export_holds_a_marker(work, export):
    content = EXPORTS[export](work)
    assert found_in(content) == []
    # A scorecard counts rare categories as one. Any other model needs their names.
    assert (b"zqrare" in content) == (not work.search and export != "script")


def test_the_markers_are_found_where_they_were_asked_for(work):
    everything = " ".join(found_in(saved_model.dumps(work.saved, everything=True)))
    assert [marker for marker in MARKERS if marker not in everything] == ["zqid"]
    with_rows = " ".join(found_in(report_of(work, "rows")))
    assert [marker for marker in MARKERS if marker not in with_rows] == []


def test_with_its_table_the_saved_model_has_the_same_score_and_is_counted_anew(work):
    project = archive.opened(File("model.json", saved_model.dumps(work.saved)))
    project.table = work.project.table
    opened = settle(project)
    assert opened.keeps_saved_statistics
    assert not opened.other_table_caveat
    # A search is repeated without the pools of a column that has since been switched off.
    leeway = 0.01 if work.search else 1e-9
    assert opened.held_out.log_loss == pytest.approx(work.held_out.log_loss, rel=leeway)
    changed = [
        build(one, one.recipe.but(bins={"salary": [25_000, 43_210]}))
        for one in (project, work.project)
    ]
    assert not changed[0].keeps_saved_statistics
    np.testing.assert_array_equal(*(one.model.score(work.X)[0].log_posterior for one in changed))
