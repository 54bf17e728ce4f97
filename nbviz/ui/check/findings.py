"""A finding on the Check page: its sentence, its picture on demand, and its remedy."""

import zlib

import streamlit as st
from markupsafe import Markup

from nbviz.analysis.check.findings import Finding, Remedy
from nbviz.analysis.regions.grid import Grid
from nbviz.places import APP
from nbviz.plots.check.findings import picture
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.regions.controls import show_pair
from nbviz.ui.state import history, session
from nbviz.ui.state.workspace import Workspace
from nbviz.wording import shortened

_OPEN = "check.open"  # One picture at a time keeps the page quick.


def show_finding(work: Workspace, finding: Finding, rank: int) -> None:
    # Not the rank: a remedy reorders the list, and must not open another finding's picture.
    name = zlib.crc32(finding.sentence.encode())
    opened, remedy = session.recall(_OPEN) == name, finding.remedy
    with st.container(border=True, key=f"finding-{rank}"):
        words, actions = st.columns([5, 3], vertical_alignment="center")
        words.html(_sentence(finding))
        with actions, st.container(horizontal=True, horizontal_alignment="right"):
            if remedy:
                label = blocks.literal(shortened(remedy.action, 60))
                st.button(label, f"remedy.{rank}", on_click=_apply, args=(work, remedy))
            elif isinstance(grid := finding.picture, Grid) and st.button(
                "Open in Regions", f"regions.{rank}"
            ):
                show_pair(grid.pair)
                st.switch_page(APP / "pages" / "regions.py")
            st.button(
                "Hide picture" if opened else "Picture",
                f"picture.{rank}",
                on_click=session.remember,
                args=(_OPEN, None if opened else name),
            )
        if opened:
            figure, numbers = picture(finding.picture)
            chart(figure, f"finding-{rank}", numbers)


def _sentence(finding: Finding) -> Markup:
    template = '<div class="nb-finding"><p><span class="nb-{}">{} · {}</span> {}</p>{}</div>'
    advice = Markup("<p>{}</p>").format(finding.advice) if finding.advice else ""
    grade = finding.grade
    return Markup(template).format(grade.lower(), grade, finding.topic, finding.sentence, advice)


def _apply(work: Workspace, remedy: Remedy) -> None:
    kinds = {"kinds": {**(work.arguments.kinds or {}), **remedy.kinds}} if remedy.kinds else {}
    history.apply(remedy.done, optimistic=remedy.optimistic, **kinds, **remedy.settings)
