"""Regions: where do two features change the class ratio, and so let a classifier gain?"""

import streamlit as st

from nbviz.analysis.regions.heat import Heat
from nbviz.markup.cell import headline
from nbviz.markup.fragments import bullets
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.regions import cell, controls, pairing
from nbviz.ui.regions.views import VIEWS, Scene
from nbviz.ui.state import session
from nbviz.ui.state.session import current
from nbviz.views.regions import first_classes

work = current()
name = session.view("regions", VIEWS)
screen = st.container(key="regions-screen")  # All that must show without scrolling.
with screen:
    top = st.empty()
    choice = controls.ask(work)
grid = choice.layout.grid(work)
heat, chosen = Heat.of(grid, first_classes(work), work.interest), cell.selected(grid)
scene = Scene(work, choice, heat, chosen)
with top:
    answer, detail = headline(heat, choice.layout.ladder(work))
    blocks.answer(answer, f"{detail} Any other score is about the full model.")

view = VIEWS[name](scene)
caveats = " ".join(filter(None, scene.caveats(view)))

if not view.has_cells:
    with screen:
        chart(view.figure, "boundaries", view.numbers)
        blocks.say(view.meaning)
    blocks.say(caveats, "quiet")
else:
    picture, beside = screen.columns([2.4, 1])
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
        if len(grid.names) > 2 and (name == "Observed" or chosen):
            controls.ask_class(work, "Class against the rest", "None: show them all")
        cell.ask(grid, chosen)
        if chosen:
            cell.describe(scene.bayes, chosen, heat, below)
        else:
            blocks.say(view.meaning)
            about_regions = work.example and "regions.across" in work.example.settings
            if work.example and about_regions and name == "Observed":
                blocks.say("What to notice", "heading")
                blocks.words(bullets(work.example.notice))
        blocks.say(caveats, "quiet")
    if chosen:
        cell.list_rows(work, grid, chosen)
        blocks.say(view.meaning, "quiet")
