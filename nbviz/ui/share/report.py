"""Choosing the sections of the report. It is written only when it is downloaded."""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import streamlit as st

from nbviz.project.choices import Share
from nbviz.project.workspace import Workspace
from nbviz.report.conclusion import conclusion
from nbviz.report.document import render
from nbviz.report.sections import MAX_ROWS, SECTIONS, available
from nbviz.report.subject import LONGEST_NOTE, LONGEST_TITLE
from nbviz.ui.controls import blocks
from nbviz.ui.share import model_file
from nbviz.ui.state import session
from nbviz.views.exporting import rare_names
from nbviz.views.reporting import is_ticked, rows_held, subject_of

_ABOUT = {
    "breakdown": "The row in Explain, with its live panel.",
    "scenarios": "The rows that you pinned in Explain, side by side.",
    "points": "Each step's points and the cut-off, on the scale set in Model.",
    "regions": "The grid of the two features chosen in Regions.",
    "comparison": "Against logistic regression, a tree and the majority.",
    "findings": "What Check found, worst first.",
    "data": "The classes, the features, λ and the decision rule.",
    "rows": f"The first {MAX_ROWS:,}. Without this, only explained rows are in the file.",
}
_LACKS = {
    "scenarios": "Pin one in Explain.",
    "points": "It needs two classes, and every feature in steps.",
}


def show(work: Workspace) -> None:
    # The download is made outside the page, where no spinner can show.
    subject = subject_of(replace(work, waiting=nullcontext))
    possible = available(subject)
    chosen = []
    blocks.answer(
        "One HTML file that works offline and prints well",
        "Its first page is a handout for a meeting. In the rest, a colleague can change a value "
        "and watch the prediction follow.",
    )
    choices, opening = st.columns([2, 3], gap="large")
    with choices:
        session.kept(
            st.text_input, "Title", Share.title, max_chars=LONGEST_TITLE,
            placeholder=subject.heading,
        )  # fmt: skip
        session.kept(
            st.text_area, "Note", Share.note, max_chars=LONGEST_NOTE, height=68,
            placeholder="What you propose, or what the meeting should decide",
        )  # fmt: skip
        download = st.container()
        blocks.say("After the first page", "heading")
        for name, section in SECTIONS.items():
            if name not in possible:
                lacks = _LACKS.get(name, "It needs the table.")
                st.checkbox(f"**{section.title}.** {lacks}", disabled=True, wrap=True)
            elif session.control(
                st.checkbox, f"**{section.title}.** {_ABOUT[name]}", f"share.with_{name}",
                is_ticked(work, name), partial(work.pages.share.sections.__setitem__, name),
                wrap=True,
            ):  # fmt: skip
                chosen.append(name)
        download.download_button(
            "Download the report", lambda: render(subject, chosen),
            f"{work.project.stem}-report.html", "text/html", type="primary", on_click="ignore",
        )  # fmt: skip
        with download:
            rare = rare_names(work) if "breakdown" in chosen else ""
            model_file.tell(rows_held(subject, chosen), rare)
    with opening:
        with st.container(border=True):
            st.html(conclusion(subject, {"points"} & set(chosen)))
        if subject.held_out and {"comparison", "findings"} & set(chosen):
            blocks.say(
                "The comparison and the findings add a few lines to this page when you download. "
                "For a large table they use a sample, unless you asked for the full answer in "
                "Compare and Check.",
                "quiet",
            )
