"""How much the evidence counts: features on and off, weights, the cap and the temperature."""

from math import log

import pandas as pd
import streamlit as st

from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.tune.calibration import COLDEST, HOTTEST
from nbviz.analysis.tune.importance import Worth
from nbviz.analysis.tune.summary import modelled
from nbviz.model.amounts import MAX_WEIGHT
from nbviz.model.terms import Term
from nbviz.plots.compare.models import curves_figure
from nbviz.project.workspace import Workspace
from nbviz.table.kinds import IGNORE
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.editing import Edits, edit
from nbviz.ui.controls.kinds import switched
from nbviz.ui.controls.numbers import Limits, ask_number
from nbviz.ui.state import history
from nbviz.ui.state.session import current
from nbviz.ui.tune.layout import footnote, lead
from nbviz.views import trials
from nbviz.views.sampled import affordable_folds
from nbviz.wording import chance, exact, listed, percent, shortened

_NEAR = 1.15  # A temperature within this factor of the best changes little.


def weights(work: Workspace) -> None:
    settings = work.model.settings
    _, notes = affordable_folds(work)
    worths = _worths(work)
    best = trials.best_temperature(work)
    curves = trials.calibration(work)
    lead(work, _headline(worths), _confidence(curves["Now"], settings.temperature, best))
    table, picture = st.columns([3, 2], gap="large")
    with table:
        _controls(work, best, _harmful(worths))
        _table(work, worths)
    with picture:
        numbers = pd.concat(curves, names=["line"]).reset_index(0)
        chart(curves_figure(curves, height=380), "calibration", numbers)
    blocks.hint("Double-click a weight to change it.")
    footnote(
        "At a weight of 0.5, a feature's evidence counts half. The table "
        "compares the held-out score with and without each feature, so one that another can stand "
        "in for looks useless. The cap limits how far one feature can multiply the odds. A "
        "temperature above 1 makes the model less sure. Where the line lies below the diagonal, "
        "the model is too sure.",
        notes,
    )


def _worths(work: Workspace) -> list[Worth]:
    off = (name for name, kind in work.model.spec.kinds.items() if kind == IGNORE)
    return trials.worth_of_each(work, {name: switched(work, name, True) for name in off})


def _switch(work: Workspace, term: Term, on: bool) -> None:
    """Its held-out worth stands beside each term, so any such choice is picked on these rows."""
    spec, name = work.recipe.spec, listed([term.name])
    if term.is_gap:
        history.apply(f"Removed {name}", spec=spec.with_gap(term.columns[0], False))
    elif term.is_pair:
        spec = spec.without_pair(term.columns)
        history.apply(f"Removed the pair {name}", optimistic=True, spec=spec)
    else:
        spec = spec.with_kinds(dict.fromkeys(term.columns, term.kind if on else IGNORE))
        history.apply(f"Switched {'on' if on else 'off'} {name}", optimistic=not on, spec=spec)


def _table(work: Workspace, worths: list[Worth]) -> None:
    settings = work.model.settings

    def edited(edits: Edits) -> None:
        for at, cells in edits.items():
            term, weight = worths[at].term, cells.get("Weight")
            if "Use" in cells:
                _switch(work, term, bool(cells["Use"]))
            elif weight is not None:
                spec = current().recipe.spec.with_weight(term, float(weight))
                label = f"Weighted {listed([term.name])} at {exact(weight)}"
                history.apply(label, optimistic=True, spec=spec)

    numbers = pd.DataFrame({
        "Use": [worth.on for worth in worths],
        "Feature": [worth.term.name for worth in worths],
        "Weight": [settings.weight(worth.term) for worth in worths],
        "Log loss saved": [worth.log_loss for worth in worths],
        "Accuracy gained": [100 * worth.accuracy for worth in worths],
        "Kind": [modelled(settings, worth.term) for worth in worths],
    })  # fmt: skip
    config = {
        "Use": st.column_config.CheckboxColumn(width=50),
        "Log loss saved": st.column_config.NumberColumn(format="%+.4f"),
        "Accuracy gained": st.column_config.NumberColumn(format="%+.1f points"),
    }
    fixed = [name for name in numbers if name not in ("Use", "Weight")]
    typed = {"Weight": Limits(0.0, MAX_WEIGHT, percent=0.01)}
    edit(
        "weights", numbers, edited, most_rows=9, numbers=typed, disabled=fixed, column_config=config
    )


def _controls(work: Workspace, best: float, worst: Worth | None) -> None:
    settings = work.model.settings
    now = settings.temperature

    def cap(new: float | None) -> None:
        history.apply(f"Capped each factor at {exact(new)}" if new else "Removed the cap", cap=new)

    def temper(new: float, optimistic: bool = False) -> None:
        label = f"Set the temperature to {exact(new)}" if new != 1 else "Removed the temperature"
        history.apply(label, optimistic=optimistic, temperature=new)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        ask_number(
            "Cap", "tune cap", settings.cap, cap, optional=True, min_value=1.0,
            placeholder="none", width=110,
        )  # fmt: skip
        ask_number(
            "Temperature", "tune temperature", now, temper,
            min_value=min(COLDEST, now), max_value=max(HOTTEST, now), width=110,
        )  # fmt: skip
        st.button(f"Use {exact(best)}", disabled=best == now, on_click=temper, args=(best, True))
        if worst:
            label = blocks.literal(f"Switch off {listed([shortened(worst.term.name, 24)])}")
            st.button(label, on_click=_switch, args=(work, worst.term, False))


def _harmful(worths: list[Worth]) -> Worth | None:
    used = [worth for worth in worths if worth.on]
    clear = [worth for worth in used if worth.log_loss < -worth.log_loss_se]
    return min(clear, key=lambda worth: worth.log_loss) if clear and len(used) > 1 else None


def _headline(worths: list[Worth]) -> str:
    best = max((worth for worth in worths if worth.on), key=lambda worth: worth.log_loss)
    worst = _harmful(worths)
    if best.log_loss <= 0:
        return "The model would do as well without any one of its features"
    harm = f", and {listed([worst.term.name])} hurts them most" if worst else ""
    return f"{listed([best.term.name])} helps the probabilities most{harm}"


def _confidence(curve: pd.DataFrame, now: float, best: float) -> str:
    rows = round(curve["rows"].sum())
    if rows < FEW_ROWS:
        return f"{rows} rows are too few to judge the probabilities."
    claimed, observed = (curve[side] @ curve["rows"] / rows for side in ("claimed", "observed"))
    verdict = "too sure of itself" if best > now else "not sure enough of itself"
    if abs(log(best / now)) < log(_NEAR):
        verdict = "about as sure as it should be"
    return (
        f"The model is {verdict}. On average it is {chance(log(claimed))} sure of its likeliest "
        f"class, and that class is right in {percent(observed)} of {rows:,} held-out rows."
    )
