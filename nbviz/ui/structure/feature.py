"""One feature: its table of counts and probabilities, or its curves with a choice among them."""

from typing import Any

import numpy as np
import streamlit as st
from markupsafe import Markup

from nbviz.analysis.heldout.metrics import describe_rate
from nbviz.analysis.structure.coefficients import commonest
from nbviz.analysis.structure.densities import densities, kind_scores
from nbviz.errors import InputError
from nbviz.likelihoods.base import DEFAULT_BINS, ValueTable
from nbviz.likelihoods.edges import SUPERVISED
from nbviz.markup.fragments import chip
from nbviz.model.terms import Term
from nbviz.plots.structure import model as structure
from nbviz.project.choices import Structure
from nbviz.project.structure import ranking
from nbviz.project.workspace import Workspace
from nbviz.table.ranges import typed_edges, written
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.kinds import set_kinds
from nbviz.ui.state import history, session
from nbviz.ui.structure.naming import naming
from nbviz.wording import exact, listed, number, shortened

MAX_VALUES = 15


def show(work: Workspace) -> None:
    blocks.answer("One feature")
    terms = {term.name: term for term in ranking(work)}
    chosen = session.kept(
        st.selectbox, "Feature, most informative first", Structure.feature, next(iter(terms)),
        options=list(terms), format_func=naming(work), width=420,
        label_visibility="collapsed",
    )  # fmt: skip
    work.pages.model.feature = chosen  # A new kind may change the ranking.
    term = terms[chosen]
    likelihood = work.model.terms[term].likelihood
    if likelihood.constant:
        blocks.say(f"{term.name} is the same in every row, so it adds nothing.", "notice")
        return
    if not work.model.settings.textbook:
        _adjustments(work, term)
    if likelihood.numeric and not likelihood.pooled:
        _numbers(work, term)
    if likelihood.table:
        _table(work, term, likelihood.table)
    else:
        chips = (chip(work.model.names, at) for at in range(len(work.model.names)))
        blocks.table(["Class", "Its curve"], zip(chips, likelihood.summary(), strict=True))


def _adjustments(work: Workspace, term: Term) -> None:
    settings = work.model.settings
    pairs = [pair.name for pair in work.model.pairs if not {*term.columns}.isdisjoint(pair.columns)]
    capped = f"capped at {exact(settings.cap)} to 1 and " if settings.cap else ""
    blocks.say(
        f"These are its estimates. In the model they are {capped}raised to the weight "
        f"{exact(settings.weight(term))}."
        + f" It also counts in {listed(pairs, 4)}."
        * bool(pairs),
        "quiet",
    )


def _table(work: Workspace, term: Term, table: ValueTable) -> None:
    called, stated = naming(work), work.model.statistics.stated
    names, *numbers = commonest(table, MAX_VALUES)

    def cell(probability: float, count: float) -> Markup:
        seen = "" if stated else f"{count:,.12g} seen → "
        return Markup('<span class="nb-faint">{}</span><b>{}</b>').format(seen, number(probability))

    values = [*(shortened(called(value), 50) for value in names), "All"]
    counts, shares = (np.vstack([t.T, t.sum(axis=1)]) for t in numbers)
    blocks.table(
        [
            called(term.name),
            *(chip(work.model.names, at, called(name)) for at, name in enumerate(work.model.names)),
        ],
        ([value, *map(cell, *row)] for value, *row in zip(values, shares, counts, strict=True)),
    )
    if not stated:
        smoothing = exact(work.model.settings.smoothing)
        blocks.say(
            f"P(value | class) = (seen + λ) / (all seen in the class + {len(table.values):,} × λ), "
            f"with λ = {smoothing}.",
            "quiet",
        )


def _numbers(work: Workspace, term: Term) -> None:
    model = work.model
    drawn = work.of_model(("shapes", term), lambda: densities(model, term, work.rows), "Drawing")
    picture, choice = st.columns([9, 4], gap="medium") if work.rows else (st.container(), None)
    with picture:
        shown = sorted(np.argsort(-drawn.class_counts)[: structure.MAX_PANELS].tolist())
        if len(shown) < len(model.names):
            shown = session.kept(
                st.multiselect, "Classes", Structure.classes, shown,
                options=range(len(model.names)), format_func=model.names.__getitem__,
                max_selections=structure.MAX_PANELS,
            ) or shown  # fmt: skip
        chart(structure.curves(drawn, term.kind, shown), "feature-curves", drawn.numbers())
    if choice:
        with choice:
            _choose_kind(work, term)
            _choose_bins(work, term)


def _choose_kind(work: Workspace, term: Term) -> None:
    def score() -> dict[str, str]:
        return {
            kind: f"{describe_rate(held.right)[0]}, log loss {number(held.log_loss)}"
            for kind, held in kind_scores(work.model, term, work.folds).items()
        }

    blocks.say("The whole model, held out", "heading")
    for kind, scores in work.of_model(("kinds", term), score, "Trying each kind").items():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(Markup("<b>{}</b><br>{}").format(kind, scores))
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
    given, name = work.arguments, term.name
    now = work.model.settings.estimation(term).bins
    own = given.bins if isinstance(given.bins, dict) else dict.fromkeys(work.model.used, given.bins)

    refused = work.pages.model.edges

    def apply(bins: Any) -> bool:
        """Emptying a box takes the column's own bins away, and leaves its kind."""
        others = {c: each for c, each in own.items() if c != name and each != DEFAULT_BINS}
        refused.pop(name, None)
        if not bins:
            return history.apply(f"Cleared the bins of {listed([name])}", bins=others or None)
        how = f"at {', '.join(map(exact, bins))}" if isinstance(bins, list) else _bins_name(bins)
        kinds = {**(given.kinds or {}), name: "binned"}
        label = f"Bins of {listed([name])}: {how}"
        return history.apply(label, bins=others | {name: bins}, kinds=kinds)

    def typed(text: str) -> None:
        try:
            edges = typed_edges(text)
        except InputError as problem:
            session.tell(problem.worded("page"))
        else:
            if apply(sorted(set(filter(np.isfinite, edges)))):
                return
        refused[name] = text

    automatic = None if isinstance(now, tuple) else now
    session.control(
        st.selectbox, "Bins", "model.bins", automatic, apply, placeholder="typed edges",
        options=list(dict.fromkeys([SUPERVISED, *range(2, 21), automatic or 2])), index=None,
        format_func=_bins_name,
    )  # fmt: skip
    edges = (
        ", ".join(written(edge, work.model.is_duration(name)) for edge in now)
        if isinstance(now, tuple)
        else ""
    )
    session.control(
        st.text_input, "Or type their edges", "model.edges", refused.get(name, edges), typed,
        placeholder="such as 18, 40, 65",
    )  # fmt: skip


def _bins_name(bins: int | str) -> str:
    return "where the classes change" if bins == SUPERVISED else f"{bins} of equal frequency"
