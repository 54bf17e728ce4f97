"""A finding on the Check page: its sentence, its picture on demand, and its remedy."""

import streamlit as st
from markupsafe import Markup

from nbviz.analysis.check.findings import Finding
from nbviz.analysis.regions.grid import Grid
from nbviz.plots.check.findings import picture
from nbviz.project.workspace import Workspace
from nbviz.ui.check.remedies import name_of, offer_remedy
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.regions.controls import show_pair
from nbviz.ui.state import browser


def show_finding(work: Workspace, finding: Finding, rank: int) -> None:
    name = name_of(finding)
    opened = work.pages.check.open == name

    def toggle() -> None:
        work.pages.check.open = None if opened else name

    with st.container(border=True, key=f"finding-{rank}"):
        words, actions = st.columns([5, 3], vertical_alignment="center")
        with words:
            blocks.words(_sentence(finding))
        with actions, st.container(horizontal=True, horizontal_alignment="right"):
            offer_remedy(finding, "remedy")
            grid = finding.picture
            if isinstance(grid, Grid) and st.button("Open in Regions", f"regions.{name}"):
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
