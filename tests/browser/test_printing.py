"""The report as Chromium prints it, on generated tables."""

import io
import unicodedata

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from nbviz.project import links
from nbviz.project.files import File
from nbviz.project.workspace import settle
from nbviz.report.document import render
from nbviz.report.subject import LONGEST_NOTE, LONGEST_TITLE
from nbviz.storage import archive
from nbviz.views.reporting import subject_of

pytestmark = pytest.mark.browser

TITLE = ("Whether We Should Screen Every Application " * 9)[:LONGEST_TITLE]
NOTE = (("We propose to send flagged rows to a second reviewer. " * 2 + "\n") * 9)[:LONGEST_NOTE]
MARGIN = 14 / 25.4 * 72  # In points.


def crowded(classes):
    """Long names, and something in every part of the page."""
    random = np.random.default_rng(0)
    labels = np.arange(600) % classes
    names = [f"{at} building windows that were float processed in the north" for at in labels]
    columns = [f"{at}_months_since_the_most_recent_delinquency_on_any_account" for at in range(6)]
    table = pd.DataFrame(random.normal(labels[:, None], 3, (600, 6)).round(3), columns=columns)
    regions = [f"{at} Metropolitan Statistical Area and its surroundings" for at in range(9)]
    table = table.assign(region=random.choice(regions, 600), outcome=names)
    project = archive.opened(File("applications.csv", table.to_csv(index=False).encode()))
    links.lay_over(project, {
        "target": "outcome", "costs": {names[0]: {names[1]: 5}}, "picked": ["costs"],
        "where": [f"{name} > -50" for name in columns[:2]], "weights": {columns[0]: 0.55},
        "check.by": "region", "decide.budget": 50, "decide.gain": 10,
        "share.title": TITLE, "share.note": NOTE,
    })  # fmt: skip
    return settle(project)


@pytest.fixture
def opened(page, tmp_path):
    def open_report(work, sections):
        (file := tmp_path / "report.html").write_bytes(render(subject_of(work), sections))
        page.goto(file.as_uri())
        return page

    return open_report


def letters(text):
    """Lines break anywhere, and the PDF has ligatures."""
    return "".join(unicodedata.normalize("NFKC", text).split())


def type_sizes_and_starts(sheet):
    """In points, for each run of text: its height, and how far from the left it starts."""
    runs = []

    def note(text, page_matrix, text_matrix, _font, size):
        if text.strip():
            left = text_matrix[4] * page_matrix[0] + page_matrix[4]
            runs.append((size * abs(text_matrix[0] * page_matrix[0]), left))

    sheet.extract_text(visitor_text=note)
    return np.array(runs).T


@pytest.mark.parametrize("classes", [2, 6, 20])
def test_the_first_sheet_holds_it_all_and_no_arithmetic_is_cut(opened, classes):
    page = opened(crowded(classes), ["breakdown", "comparison", "findings"])
    parts = page.locator(".nb-sheet :is(h1, h2, p, th, td, .nb-sheet-bar span)").all_inner_texts()
    for heading in ("The rule", "What drives it", "Compared by region", "What it assumes"):
        assert heading in parts
    for paper in ("A4", "Letter"):
        first, *later = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
        printed = letters(first.extract_text())
        assert [part for part in parts if letters(part) not in printed] == []
        assert later[0].extract_text().upper().startswith("THE BREAKDOWN")
        assert np.median(type_sizes_and_starts(first)[0]) >= 6.5
        for sheet in (first, *later):
            assert type_sizes_and_starts(sheet)[1].max() < sheet.mediabox.width - MARGIN

    page.emulate_media(media="print")
    cells = page.locator("#panel td.nb-panel-class")
    assert page.locator("#panel th.nb-panel-class:visible").count() == min(classes, 5)
    printed = letters("".join(sheet.extract_text() for sheet in later))
    assert [
        cell
        for cell in cells.locator("small:visible, b").all_inner_texts()
        if letters(cell) not in printed
    ] == []
    right_edge = "(parts) => Math.max(...parts.map((part) => part.getBoundingClientRect().right))"
    edge = page.locator("body").evaluate_all(right_edge)
    assert page.locator("main :is(td, th, p, b)").evaluate_all(right_edge) <= edge + 1
