"""The model as a linear classifier between two classes."""

from collections.abc import Sequence

import numpy as np
import streamlit as st
from markupsafe import Markup

from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.markup.fragments import chip, paragraph
from nbviz.plots.structure import model as plots
from nbviz.project.choices import Structure
from nbviz.project.workspace import NotApplicable, Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.state import session
from nbviz.ui.structure.points import offer_scorecard
from nbviz.views import structure
from nbviz.wording import counted, listed, number

WORDS = 12


def show(work: Workspace) -> None:
    model, called = work.model, work.called
    names = model.names.renamed(called)
    offer_scorecard(work)
    if not any(
        part.coefficients and any(map(part.weight, term.columns))
        for term, part in model.terms.items()
    ):
        raise NotApplicable(
            "Every feature that counts here is a curve, whose evidence is not linear in its value. "
            "Pick the Categorical family to see coefficients."
        )
    blocks.answer("Which values speak most for each class")
    picture, words = st.columns([3, 2], gap="large")
    largest_first = names.largest_first(model.statistics.class_counts)
    one = work.interest
    other = next(at for at in largest_first if at != one)
    if len(names) > 2:
        with words, st.container(horizontal=True):
            one = _pick(work, "For", Structure.one, one, names.order)
            rivals = [at for at in names.order if at != one]
            usual = other if other in rivals else rivals[0]
            other = _pick(work, "Against", Structure.other, usual, rivals)
    line = structure.linear(work, one, other)
    with picture:
        chart(plots.coefficients(line, names, called), "coefficients", line.coefficients)
    with words:
        blocks.say(f"Intercept: {number(line.intercept)}", "heading")
        curves = listed(map(called, line.curved))
        curved = f" Curves count too, but have no bars: {curves}." if curves else ""
        sloped = (line.coefficients.value == "each unit").any()
        remarks = (
            " A number adds one part if it is known, and another for each unit." if sloped else ""
        )
        if not model.settings.textbook:
            remarks += " The cap and the weights are applied."
        blocks.say(
            f"Every row starts at the intercept, which says how common {names[one]} is against "
            f"{names[other]}. Each of its values or words then adds its coefficient. The sum is "
            f"the log odds: above 0, {names[one]} is the likelier.{remarks}{curved}"
        )
        signs = np.sign(line.coefficients.coefficient).value_counts()
        if signs.max() > plots.COEFFICIENTS_A_SIDE:
            total = counted(len(line.coefficients), "coefficient")
            some = f"These are the strongest of {total}."
            blocks.say(f"{some} The download has them all.", "quiet", on_a_slide=some)
        if (line.coefficients.seen < FEW_ROWS).any():
            blocks.say(
                f"A value seen under {FEW_ROWS} times is ranked by how much of its bar is sure.",
                "quiet",
            )
        if strongest := structure.strongest_words(work, WORDS):
            blocks.say("The strongest words of each class", "heading")
            lines = (
                paragraph(Markup("{}: {}").format(chip(names, at), ", ".join(strongest[at])))
                for at in names.order
            )
            blocks.words(Markup().join(lines))


def _pick(work: Workspace, label: str, choice: object, usual: int, among: Sequence[int]) -> int:
    """The position of one of these classes. The choice keeps its name."""
    names = work.model.names
    options = [names[at] for at in among]
    chosen = session.kept(
        st.selectbox, label, choice, names[usual], options=options, format_func=work.called
    )
    return names.index(chosen)
