"""Auto-tune, behind one button."""

import streamlit as st

from nbviz.analysis.heldout.metrics import describe_rate
from nbviz.analysis.tune.auto import Tuning, tune
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.controls.progress import watched
from nbviz.ui.state import history
from nbviz.ui.state.session import current
from nbviz.ui.tune.layout import footnote, lead
from nbviz.wording import counted, number

_OUTCOME = "tune outcome"
_MOST_CHANGES = 12


def automatic(work: Workspace) -> None:
    which, outcome = st.session_state.get(_OUTCOME, (None, None))
    if which == _identity(work):
        _report(work, outcome)
        return
    lead(
        work,
        "Let a search choose λ, each number's kind, and the features to keep",
        "It changes only what clearly gains, lists its changes, and can be undone.",
    )
    if st.button("Run auto-tune", type="primary"):
        _run(work)
    footnote(
        "Each numeric column is tried as Gaussian, as Parzen, in equal-frequency bins and in "
        "supervised bins. The whole search is then repeated inside each of 10 folds, so that its "
        "score comes from rows that it never saw."
    )


def _run(work: Workspace) -> None:
    found = watched(
        work,
        "auto-tune",
        lambda progress: tune(work.arguments, work.folds, work.model.settings, progress=progress),
        "Searching, then searching again inside each fold",
    )
    model, said = found.model, f"Auto-tune made {counted(len(found.changes), 'change')}"
    choices = {"smoothing": model.smoothing, "kinds": model.kinds, "bins": model.bins}
    if not found.changes or history.apply(said, optimistic=True, **choices):
        st.session_state[_OUTCOME] = (_identity(current()), found)
    st.rerun()


def _report(work: Workspace, found: Tuning) -> None:
    nested, untuned = found.nested, found.untuned
    assert nested is not None
    assert untuned is not None
    (before, _), (after, backing) = describe_rate(untuned.right), describe_rate(nested.right)
    headline = f"Tuned: expect {after} on new rows, against {before} before"
    if not found.changes:
        headline = "Nothing gains clearly, so the model stays as it is"
    lead(
        work,
        headline,
        f"The nested score is the honest one ({backing}): each row was scored by a model that was "
        "tuned and fitted without it.",
    )
    changes, scores = st.columns(2, gap="large")
    with scores if found.changes else changes:
        sides = {"Before, held out": untuned, "Auto-tune, nested": nested}
        blocks.table(
            ["Score", "Accuracy", "Log loss"],
            (
                [name, describe_rate(own.right)[0], number(own.log_loss)]
                for name, own in sides.items()
            ),
        )
        blocks.notes(found.notes)
    lines = [(change.what, change.before, change.after) for change in found.changes]
    with changes:
        if lines:
            with st.container(
                height=440 if len(lines) > _MOST_CHANGES else "content", border=False
            ):
                blocks.table(["Changed", "Before", "Now"], lines)


def _identity(work: Workspace) -> object:
    return work.title, work.rows_key, work.model_key
