"""Regions: where do two features change the class ratio, and so let a classifier gain?"""

import streamlit as st

from nbviz.analysis.regions.ratios import Ratios
from nbviz.report.cell import headline
from nbviz.report.fragments import bullets
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.regions import cell, controls, pairing
from nbviz.ui.regions.views import VIEWS, Scene
from nbviz.ui.state import session
from nbviz.ui.state.session import current

work = current()
top = st.container()
choice = controls.ask(work)
grid = choice.layout.grid(work)
chosen = cell.selected(grid)
scene, ratios = Scene(work, choice, grid, chosen), Ratios.of(grid, choice.order)
ladder = work.of_model(("ladder", choice.layout), lambda: scene.bayes.ladder(work.folds))
with top:
    blocks.answer(*headline(grid, ladder, ratios))

name = session.view("regions", VIEWS)
view = VIEWS[name](scene)
caveats = " ".join(scene.caveats(view))

if not view.has_cells:
    chart(view.figure, "boundaries", view.numbers)
    blocks.say(view.meaning)
    blocks.say(caveats, "quiet")
else:
    picture, beside = st.columns([2.1, 1], gap="medium")
    below = st.container()
    with picture:
        chart(
            view.figure,
            cell.CHART,
            view.numbers,
            on_select=lambda: cell.take_click(grid),
            selection_mode="points",
        )
    with beside:
        if name == "Difference":
            pairing.offer(work, grid)
        cell.ask(grid, chosen)
        if chosen:
            cell.describe(scene.bayes, chosen, ratios, below)
        else:
            blocks.say(view.meaning)
            about_regions = work.example and "regions.across" in work.example.settings
            if work.example and about_regions and name == "Observed":
                blocks.say("What to notice", "heading")
                st.html(bullets(work.example.notice))
        blocks.say(caveats, "quiet")
    if chosen:
        cell.list_rows(work, grid, chosen)
        blocks.say(view.meaning, "quiet")
