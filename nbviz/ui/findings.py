"""A finding on the Check page: its sentence, its picture on demand, and its remedy."""

import zlib

import streamlit as st
from markupsafe import Markup

from nbviz.analysis.findings.base import Finding, Remedy
from nbviz.analysis.regions import Grid
from nbviz.places import APP
from nbviz.plots.evidence import picture
from nbviz.ui import blocks, state, undo
from nbviz.ui.charts import chart
from nbviz.ui.regions.controls import show_pair
from nbviz.ui.work import Work
from nbviz.wording import shortened

_OPEN = "check.open"  # One picture at a time keeps the page quick.


def show_finding(work: Work, finding: Finding, rank: int) -> None:
    # Not the rank: a remedy reorders the list, and must not open another finding's picture.
    name = zlib.crc32(finding.sentence.encode())
    opened, remedy = state.recall(_OPEN) == name, finding.remedy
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
                on_click=state.remember,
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


def _apply(work: Work, remedy: Remedy) -> None:
    kinds = {"kinds": {**(work.model.kinds or {}), **remedy.kinds}} if remedy.kinds else {}
    undo.apply(remedy.done, optimistic=remedy.optimistic, **kinds, **remedy.settings)
