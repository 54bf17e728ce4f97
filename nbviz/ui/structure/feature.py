"""One feature: its editor, and under it its probabilities, its curves and a choice of kind."""

import numpy as np
import streamlit as st
from markupsafe import Markup

from nbviz.analysis.structure.coefficients import commonest
from nbviz.analysis.structure.shape import Shape
from nbviz.likelihoods.base import ValueTable
from nbviz.likelihoods.edges import SUPERVISED
from nbviz.markup.editor import headline
from nbviz.markup.fragments import chip
from nbviz.model.terms import Term
from nbviz.plots.structure import model as plots
from nbviz.project import shaping
from nbviz.project.choices import Structure
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.effect import show_effect
from nbviz.ui.controls.kinds import set_kinds
from nbviz.ui.controls.offers import offer_better_use
from nbviz.ui.state import history, session
from nbviz.ui.structure import editor
from nbviz.views import structure
from nbviz.wording import exact, listed, number, shortened

MAX_VALUES = 15


def show(work: Workspace) -> None:
    answer, controls = st.container(), st.container(horizontal=True)
    with controls:
        term = _ask_feature(work)
    name = shortened(work.called(term.name), 40)
    if shape := structure.shape_of(work, term):
        with controls:
            sides = editor.ask_sides(work)
            if shape.ranges:
                if len(work.model.names) == 2:
                    editor.ask_direction(work, term.name, shape.ranges, sides)
                editor.ask_edges(work, term.name, shape.ranges)
        with answer:
            blocks.answer(*headline(shape, sides))
        effect = st.container(key="editor-effect" if work.rows else None)
        editor.draw(work, shape, sides)
        with effect:  # After the steps, which need not wait for the scores.
            show_effect(work, "Each edit is a step in History, and its effect shows here.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if shape.ranges and not shape.ranges.ruler.duration:
                editor.ask_codes(work, term.name)
            offer_better_use(work, term.name)
        _offer_details(work, shape)
    elif work.model.terms[term].likelihood.constant:
        with answer:
            blocks.answer(f"{name} is the same in every row, so it adds nothing")
    else:
        with answer:
            blocks.answer(f"How {name} looks in each class")
        _details(work, term)


def _ask_feature(work: Workspace) -> Term:
    terms = {term.name: term for term in structure.ranking(work)}
    chosen = session.kept(
        st.selectbox, "Feature, most informative first", Structure.feature, next(iter(terms)),
        options=list(terms), format_func=work.called, width=240, label_visibility="collapsed",
    )  # fmt: skip
    work.pages.model.feature = chosen  # An edit may change the ranking.
    return terms[chosen]


def _offer_details(work: Workspace, shape: Shape) -> None:
    title = "Curves, other kinds and probabilities" if shape.ranges else "Counts and probabilities"
    details = session.kept(st.expander, title, Structure.details)
    if details.open:
        with details:
            _details(work, shape.steps.term)


def _details(work: Workspace, term: Term) -> None:
    likelihood = work.model.terms[term].likelihood
    if not work.model.settings.textbook:
        _adjustments(work, term)
    if likelihood.numeric and not likelihood.pooled:
        _numbers(work, term)
    if likelihood.table:
        _table(work, term, likelihood.table)
    else:
        names, curves = work.model.names, likelihood.summary()
        blocks.table(["Class", "Its curve"], ([chip(names, at), curves[at]] for at in names.order))


def _adjustments(work: Workspace, term: Term) -> None:
    settings = work.model.settings
    pairs = [pair.name for pair in work.model.pairs if not {*term.columns}.isdisjoint(pair.columns)]
    capped = f"capped at {exact(settings.cap)} to 1 and " if settings.cap else ""
    paired = f" It also counts in {listed(pairs, 4)}." if pairs else ""
    blocks.say(
        f"These are its estimates. In the model they are {capped}raised to the weight "
        f"{exact(settings.weight(term))}.{paired}",
        "quiet",
    )


def _table(work: Workspace, term: Term, table: ValueTable) -> None:
    called, stated = work.called, work.model.statistics.stated
    names, *numbers = commonest(table, MAX_VALUES)

    def cell(probability: float, count: float) -> Markup:
        seen = "" if stated else f"{count:,.12g} seen → "
        return Markup('<span class="nb-faint">{}</span><b>{}</b>').format(seen, number(probability))

    values = [*(shortened(called(value), 50) for value in names), "All"]
    classes = work.model.names
    in_order = (by_class[list(classes.order)] for by_class in numbers)
    counts, shares = (np.vstack([by_class.T, by_class.sum(axis=1)]) for by_class in in_order)
    blocks.table(
        [called(term.name), *(chip(classes, at, called(classes[at])) for at in classes.order)],
        ([value, *map(cell, *row)] for value, *row in zip(values, shares, counts, strict=True)),
    )
    if not stated:
        smoothing = exact(work.model.settings.smoothing)
        size = len(table.values)
        joined = ""
        if work.model.settings.direction_of(term.name) and (
            members := work.model.members(term.name)
        ):
            size = int(members.counts.any(axis=0).sum())
            joined = " Bins that the direction joins get one λ each."
        blocks.say(
            f"P(value | class) = (seen + λ) / (all seen in the class + {size:,} × λ), "
            f"with λ = {smoothing}.{joined}",
            "quiet",
        )


def _numbers(work: Workspace, term: Term) -> None:
    names = work.model.names
    drawn = structure.curves(work, term)
    picture, choice = st.columns([9, 4], gap="medium") if work.rows else (st.container(), None)
    with picture:
        shown = names.largest(drawn.class_counts, plots.MAX_PANELS)
        if len(shown) < len(names):
            chosen = session.kept(
                st.multiselect, "Classes", Structure.classes, [names[at] for at in shown],
                options=names.shown, max_selections=plots.MAX_PANELS,
            )  # fmt: skip
            shown = [names.index(name) for name in chosen] or shown
        chart(plots.curves(drawn, term.kind, shown), "feature-curves", drawn.numbers())
    if choice:
        with choice:
            _choose_kind(work, term)
            _choose_bins(work, term)


def _choose_kind(work: Workspace, term: Term) -> None:
    blocks.say("The whole model, held out", "heading")
    for kind, scores in structure.kind_scores(work, term).items():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            blocks.words(Markup("<b>{}</b><br>{}").format(kind, scores))
            st.button(
                "In use" if kind == term.kind else f"Use {kind}",
                disabled=kind == term.kind,
                on_click=set_kinds,
                args=({term.name: kind},),
            )
    blocks.say(
        f"Over {len(work.training):,} rows. A lower log loss is better. The score of a kind that "
        "you pick by its score is a little optimistic.",
        "quiet",
    )


def _choose_bins(work: Workspace, term: Term) -> None:
    def choose(bins: int | str | None) -> None:
        edit = shaping.set_bins(session.current(), term.name, bins)
        history.apply(edit.label, spec=edit.spec)

    now = work.model.settings.estimation(term).bins
    automatic = None if isinstance(now, tuple) else now
    session.control(
        st.selectbox, "Bins", "model.bins", automatic, choose, placeholder="your own edges",
        options=list(dict.fromkeys([SUPERVISED, *range(2, 21), automatic or 2])), index=None,
        format_func=shaping.bins_name,
    )  # fmt: skip
