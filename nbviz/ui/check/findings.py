"""A finding on the Check page: its sentence, its picture on demand, and its remedy."""

import zlib
from typing import Any

import streamlit as st
from markupsafe import Markup

from nbviz.analysis.check.findings import Finding, Remedy
from nbviz.analysis.regions.grid import Grid
from nbviz.plots.check.findings import picture
from nbviz.project.changes import for_role
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.regions.controls import show_pair
from nbviz.ui.state import browser, history, session
from nbviz.wording import shortened


def show_finding(work: Workspace, finding: Finding, rank: int) -> None:
    # Not the rank: a remedy reorders the list, and a click must not pass to another finding.
    name = zlib.crc32(finding.sentence.encode())
    opened, remedy = work.pages.check.open == name, finding.remedy

    def toggle() -> None:
        work.pages.check.open = None if opened else name

    with st.container(border=True, key=f"finding-{rank}"):
        words, actions = st.columns([5, 3], vertical_alignment="center")
        words.html(_sentence(finding))
        with actions, st.container(horizontal=True, horizontal_alignment="right"):
            if remedy:
                label = blocks.literal(shortened(remedy.action, 60))
                st.button(label, f"remedy.{name}", on_click=_apply, args=(remedy,))
            if isinstance(grid := finding.picture, Grid) and st.button(
                "Open in Regions", f"regions.{name}"
            ):
                show_pair(work, grid.pair)
                browser.go_to("regions")
            st.button("Hide picture" if opened else "Picture", f"picture.{name}", on_click=toggle)
        if opened:
            figure, numbers = picture(finding.picture, work.model.names)
            chart(figure, f"finding-{rank}", numbers)


def _sentence(finding: Finding) -> Markup:
    template = '<div class="nb-finding"><p><span class="nb-{}">{} · {}</span> {}</p>{}</div>'
    advice = Markup("<p>{}</p>").format(finding.advice) if finding.advice else ""
    grade = finding.grade
    return Markup(template).format(grade.lower(), grade, finding.topic, finding.sentence, advice)


def _apply(remedy: Remedy) -> None:
    work = session.current()
    if remedy.role:
        history.take(remedy.done, for_role(work.project, *remedy.role))
        return
    changed: dict[str, Any] = (
        {"kinds": {**(work.arguments.kinds or {}), **remedy.kinds}} if remedy.kinds else {}
    )
    if remedy.missing:
        read = work.recipe.read
        changed = {"read": {**read, "missing_in": [*read.get("missing_in", ()), remedy.missing]}}
    history.apply(remedy.done, optimistic=remedy.optimistic, **changed, **remedy.settings)
