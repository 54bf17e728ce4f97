"""Choosing the sections of the report. It is written only when it is downloaded."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from nbviz.analysis.regions.axes import DEFAULT_CELLS, WIDTH, Feature, parse_edges
from nbviz.analysis.regions.grid import Grid
from nbviz.analysis.regions.informative import informative_pair
from nbviz.errors import InputError
from nbviz.likelihoods import KINDS
from nbviz.report.conclusion import conclusion
from nbviz.report.document import render
from nbviz.report.sections import MAX_ROWS, ONLY_IF_ASKED, SECTIONS, available
from nbviz.report.subject import Subject
from nbviz.ui.controls import blocks
from nbviz.ui.regions.controls import SIDES, Layout
from nbviz.ui.share.export import file_stem
from nbviz.ui.state import history, session, whatif
from nbviz.ui.state.workspace import Workspace

_ABOUT = {
    "breakdown": "The row in Explain, with a live nomogram and Present.",
    "scenarios": "The rows that you pinned in Explain, side by side.",
    "regions": "The grid of the two features chosen in Regions.",
    "comparison": "Against logistic regression, a tree and the majority.",
    "findings": "What Check found, worst first.",
    "data": "The classes, the features, λ and the decision rule.",
    "rows": f"The first {MAX_ROWS:,}. Without this, only explained rows are in the file.",
}


def show(work: Workspace) -> None:
    subject = subject_of(work)
    possible, chosen = available(subject), []
    blocks.answer(
        "One HTML file that works offline and prints well",
        "A colleague can drag a value and watch the posterior move, with no Python and no server.",
    )
    choices, opening = st.columns([1, 1], gap="large")
    with choices:
        blocks.say("Sections", "heading")
        for name, section in SECTIONS.items():
            if name not in possible:
                lacks = "It needs the table." if section.needs_rows else "Pin one in Explain."
                st.checkbox(f"**{section.title}.** {lacks}", disabled=True)
            elif session.kept(
                st.checkbox, f"**{section.title}.** {_ABOUT[name]}", f"share.with_{name}",
                name not in ONLY_IF_ASKED,
            ):  # fmt: skip
                chosen.append(name)
        subject = replace(subject, grid=_chosen_grid(work) if "regions" in chosen else None)
        st.download_button(
            "Download the report", lambda: render(subject, chosen),
            f"{file_stem(work)}-report.html", "text/html", type="primary", on_click="ignore",
        )  # fmt: skip
    with opening:
        blocks.say("How it opens", "heading")
        with st.container(border=True):
            st.html(conclusion(subject, {"breakdown"} & set(chosen)))
        if subject.held_out and {"comparison", "findings"} & set(chosen):
            blocks.say(
                "The comparison and the findings add a line each. They are worked out when you "
                "download: in seconds, or in minutes for thousands of features.",
                "quiet",
            )


def subject_of(work: Workspace) -> Subject:
    row, at, example = whatif.current_row(work), whatif.position(work), work.example
    name = "The row" if at is None else f"Row {work.training.features.index[at] + 1:,}"
    return Subject(
        title=work.title,
        model=work.model,
        row=row,
        row_name=f"{name} with changes" if at is not None and whatif.edits(work) else name,
        why=whatif.explained(work, row),
        scenarios={n: whatif.explained(work, own) for n, own in whatif.scenarios().items()},
        held_out=None if work.rows is None else work.held_out,
        cells=work.table.raw if work.table else None,
        notes=work.notes,
        optimistic=history.is_optimistic(),
        credit=f"Data: {example.credit}. Licence: {example.licence}." if example else "",
    )


def _chosen_grid(work: Workspace) -> Grid | None:
    """The grid that Regions shows, if the visitor has changed it from the usual one."""
    names = (*SIDES, "across_word", "up_word", "cells", "spacing", "edges")
    given = {name: session.recall(f"regions.{name}") for name in names}
    if not any(given.values()):
        return None
    kinds = work.model.kinds
    key = ("telling pair", tuple(kinds.items()))
    if (usual := work.of_rows(key, lambda: informative_pair(work.training, kinds))) is None:
        return None

    def feature(side: str, default: Feature) -> Feature:
        column = given[side] if given[side] in work.model.used else default.column
        if not KINDS[kinds[column]].text:
            return Feature(column, KINDS[kinds[column]].numeric)
        word = given[f"{side}_word"] or default.word
        return Feature(column, word=str(word)) if word else default

    across = feature("across", usual[0])
    up = feature("up", usual[0] if across == usual[1] else usual[1])
    typed = given["edges"] if isinstance(given["edges"], dict) else {}
    cells = given["cells"] if isinstance(given["cells"], int) else DEFAULT_CELLS
    with suppress(InputError):
        first, second = (
            parse_edges(str(typed.get(each.column, "")), each.name) or cells
            for each in (across, up)
        )
        return Layout((across, up), (first, second), str(given["spacing"] or WIDTH)).grid(work)
    return None
