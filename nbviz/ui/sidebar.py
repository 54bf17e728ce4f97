"""The sidebar: what is open, the target, the family, λ, and the held-out accuracy."""

import streamlit as st
from markupsafe import Markup

from nbviz.analysis.heldout.metrics import describe_rate
from nbviz.analysis.heldout.validation import optimism
from nbviz.model.settings import SMOOTHINGS
from nbviz.table.examples import examples
from nbviz.table.kinds import FAMILIES
from nbviz.table.target import looks_continuous
from nbviz.ui.controls import blocks
from nbviz.ui.state import history, opening, session
from nbviz.ui.state.uploads import HOURS
from nbviz.ui.state.workspace import Workspace, change
from nbviz.wording import counted, exact

_PAUSE = 0.12  # Seconds in which the page is sent and drawn, before scoring takes the processor.
_UPLOADED = ""  # The open upload's place among the examples.


def controls(work: Workspace) -> None:
    _source(work)
    if work.table is not None:
        _target(work)
        session.control(
            st.segmented_control, "Family", "family", work.arguments.family,
            lambda family: change(family=family, kinds=_switched_off(work)),
            options=FAMILIES, format_func=str.capitalize, required=True, width="stretch",
            help="How each column is modelled. Auto picks a kind for each; see the Data page.",
        )  # fmt: skip
    if not work.model.statistics.stated:
        _smoothing(work)


def score(work: Workspace) -> None:
    """Comes after the page, so that the posterior never waits for it."""
    if work.rows is None:
        return
    with st.spinner("Scoring held-out rows"):
        held_out = work.held_out_after(_PAUSE)
    nested = work.model.nested
    accuracy, backing = describe_rate((nested or held_out).right)
    majority, _ = describe_rate(held_out.majority_right)
    template = (
        '<div class="nb-score"><span>Held-out accuracy{}</span><b>{}</b>'
        "<span>{}, in {} folds{}.<br>Guessing the majority: {}.</span></div>"
    )
    kind, how = (", nested", ", auto-tuned anew in each") if nested else ("", "")
    st.html(Markup(template).format(kind, accuracy, backing, len(held_out.folds), how, majority))
    if work.model.settings.costs:
        blocks.say("Your costs decide each class, which trades accuracy for a lower cost.", "quiet")
    if not nested and (work.model.tuned or history.is_optimistic()):
        blocks.say(optimism(work.model), "quiet")


def _source(work: Workspace) -> None:
    titles = {name: example.title for name, example in examples().items()}
    if work.example is None:
        titles = {_UPLOADED: work.title} | titles
    # The key changes with the title, or the box would go on showing the last upload's name.
    session.control(
        st.selectbox, "Example", f"source.{titles.get(_UPLOADED)}",
        work.example.name if work.example else _UPLOADED, _open_example,
        options=list(titles), format_func=titles.__getitem__,
    )  # fmt: skip
    key = f"upload.{st.session_state.get('uploader', 0)}"
    st.file_uploader(
        "Or your own table or saved model",
        key=key,
        on_change=lambda: opening.open_file(st.session_state[key]),
        help="CSV and other delimited text, Excel, OpenDocument, Parquet, ARFF or JSON.",
    )
    if work.parsed.saved and work.table is None and not work.model.statistics.stated:
        st.file_uploader(
            "Add the model's table",
            key="model table",
            on_change=lambda: opening.add_table(st.session_state["model table"]),
        )
    if work.example is None and work.notes:
        blocks.say(f"The Data page has {counted(len(work.notes), 'note')} on this table.", "notice")
    if session.visit().token:
        kept = f"It is kept in memory for {HOURS} hours."
        blocks.say(f"Anyone with this page's URL can open your data. {kept}", "quiet")


def _open_example(name: str) -> None:
    if name != _UPLOADED:
        opening.dismiss()
        st.session_state["uploader"] = st.session_state.get("uploader", 0) + 1  # Empties it.
        session.begin(session.of_example(name))


def _target(work: Workspace) -> None:
    assert work.table is not None
    frame, cut = work.table.frame, session.recall("cut")

    def choose(target: str) -> None:
        change(target=target, cut=opening.DEFAULT_CUT if looks_continuous(frame[target]) else None)

    session.control(
        st.selectbox, "Target", "target", work.target, choose,
        options=list(frame.columns), disabled=work.parsed.saved is not None,
    )  # fmt: skip
    if cut or work.of_rows("continuous", lambda: looks_continuous(frame[work.target])):
        session.control(
            st.selectbox, "The target is a measurement. Cut it into", "cut", cut or 0,
            lambda classes: change(cut=classes or None), options=[*range(2, 21), 0],
            format_func=lambda n: f"{n} classes of equal size" if n else "one class for each value",
        )  # fmt: skip


def _switched_off(work: Workspace) -> dict[str, str] | None:
    """A family sets every kind anew, but what the user switched off stays off."""
    kinds = work.arguments.kinds or {}
    return {name: kind for name, kind in kinds.items() if kind == "ignore"} or None


def _smoothing(work: Workspace) -> None:
    model = work.model
    smoothing = model.settings.smoothing

    def choose(value: float) -> None:
        change(smoothing=float(value))

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        session.control(
            st.select_slider, "Smoothing λ", "smoothing", smoothing, choose,
            options=sorted({*SMOOTHINGS, smoothing}), format_func=exact,
            help="Added to every count, so that a value never seen in a class cannot rule it out.",
        )  # fmt: skip
        session.control(
            st.number_input, "Typed λ", "typed smoothing", smoothing, choose,
            min_value=0.0, step=0.5, format="%g", label_visibility="collapsed", width=68,
        )  # fmt: skip
    if not model.settings.using("smoothing"):
        moves_prior = model.settings.smooth_prior and model.settings.priors is None
        curves = counted(len(model.settings.features), "feature is a curve", "features are curves")
        effect = "only the prior" if moves_prior else "nothing"
        blocks.say(f"Here λ changes {effect}: {curves}, with no counts to smooth.", "quiet")
