"""Generative against discriminative: who needs fewer rows?"""

import streamlit as st

from nbviz.analysis.compare.learning import UNTUNED, describe_lead, shaped
from nbviz.analysis.compare.scores import FEWEST_OTHERS
from nbviz.model.search import untuned
from nbviz.plots.compare.learning import learning_curve
from nbviz.project.choices import Compare
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.progress import bar
from nbviz.ui.state import session
from nbviz.views.comparing import learnt
from nbviz.wording import counted

_DRAWS = (5, 20, 50, 200)
_WIDE = 200  # With more terms than this, or with text, each draw is slow, so fewer are the default.


def learning(work: Workspace) -> None:
    settings = untuned(work.model.settings, work.model.tuned)
    heading = st.container()
    variants = shaped(settings)
    is_wide = len(settings.terms) > _WIDE or any(term.likelihood.text for term in settings.terms)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        usual = _DRAWS[0] if is_wide else _DRAWS[1]
        repeats = session.kept(
            st.segmented_control, "Draws at each size", Compare.draws, usual,
            options=_DRAWS, required=True,
        )  # fmt: skip
        shapes = False
        if variants:
            shapes = session.kept(
                st.toggle, "Add all-Gaussian and all-Parzen", Compare.shapes,
                help="Assuming a bell curve pays with few rows. With many, a free shape can do "
                "better.",
            )  # fmt: skip

    with bar("Drawing and fitting") as progress:
        curve, notes = learnt(work, repeats, shapes, progress)
    detail = "In theory naive Bayes needs fewer rows to learn, but ends up making more mistakes."
    if shapes:
        detail = f"Bell curves against a free shape. {describe_lead(curve, *list(variants)[:2])}."
    headline = describe_lead(curve)
    counts = work.model.statistics.class_counts
    if (others := counts.sum() - counts.max()) < FEWEST_OTHERS:
        detail = f"{headline}, but that rests on those few."
        headline = (
            f"With {counted(others, 'row')} outside the commonest class, any lead may be luck"
        )
    with heading:
        blocks.answer(headline, detail)
    chart(learning_curve(curve), "learning-curve", curve)
    tested = "the rest of the rows are the test"
    if units := work.training.units:
        tested = "the latest third is the test" if units.timed else "other groups are the test"
    sentences = [
        *map(str, notes),
        f"Each point is the average error over {repeats} random draws of that many rows, with its "
        f"95% interval, as in Ng and Jordan (2001). Each draw holds every class, and {tested}.",
    ]
    if work.model.tuned:
        sentences.append(UNTUNED)
    blocks.say(" ".join(sentences), "quiet")
