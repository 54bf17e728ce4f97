"""How much the evidence counts: features on and off, weights, the cap and the temperature."""

from math import log

import pandas as pd
import streamlit as st

from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.tune.calibration import COLDEST, HOTTEST
from nbviz.analysis.tune.importance import Worth
from nbviz.analysis.tune.summary import modelled
from nbviz.model.kinds import named_kinds
from nbviz.model.terms import Term
from nbviz.plots.compare.models import curves_figure
from nbviz.project import levers
from nbviz.project.workspace import Workspace
from nbviz.table.kinds import IGNORE
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.controls.editing import Edits, edit
from nbviz.ui.controls.kinds import switched
from nbviz.ui.controls.numbers import Limits, ask_number
from nbviz.ui.state import history
from nbviz.ui.tune.layout import footnote, lead
from nbviz.wording import chance, exact, listed, percent, shortened

_NEAR = 1.15  # A temperature within this factor of the best changes little.


def weights(work: Workspace) -> None:
    settings, (_, notes) = work.model.settings, levers.affordable_folds(work)
    found, best, curves = _worths(work), levers.best_temperature(work), levers.calibration(work)
    lead(work, _headline(found), _confidence(curves["Now"], settings.temperature, best))
    table, picture = st.columns([3, 2], gap="large")
    with table:
        _controls(work, best, _harmful(found))
        _table(work, found)
    with picture:
        numbers = pd.concat(curves, names=["line"]).reset_index(0)
        chart(curves_figure(curves, height=380), "calibration", numbers)
    footnote(
        "Double-click a weight to change it: at 0.5, a feature's evidence counts half. The table "
        "compares the held-out score with and without each feature, so one that another can stand "
        "in for looks useless. The cap limits how far one feature can multiply the odds. A "
        "temperature above 1 makes the model less sure. Where the line lies below the diagonal, "
        "the model is too sure.",
        notes,
    )


def _worths(work: Workspace) -> list[Worth]:
    named = named_kinds(work.training.features.names, work.arguments.kinds)
    off = (name for name, kind in named.items() if kind == IGNORE)
    return levers.worth_of_each(work, {name: switched(work, name, True) for name in off})


def _switch(work: Workspace, term: Term, on: bool) -> None:
    """Its held-out worth stands beside each term, so any such choice is picked on these rows."""
    if term.is_gap:
        settings = work.model.settings.with_weights({term.key: 1})
        gaps = [name for name in settings.gaps if name not in term.columns] or None
        history.apply(f"Removed {listed([term.name])}", gaps=gaps, **settings.weights_and_pairs())
        return
    if term.is_pair:
        choices = work.model.settings.without_pair(term.columns).weights_and_pairs()
        history.apply(f"Removed the pair {listed([term.name])}", optimistic=True, **choices)
        return
    own = dict.fromkeys(term.columns, term.kind)
    kinds = {**(work.arguments.kinds or {}), **(own if on else dict.fromkeys(own, IGNORE))}
    said = f"Switched {'on' if on else 'off'} {listed([term.name])}"
    history.apply(said, optimistic=not on, kinds=kinds)


def _table(work: Workspace, found: list[Worth]) -> None:
    settings = work.model.settings

    def edited(edits: Edits) -> None:
        for at, cells in edits.items():
            term, weight = found[at].term, cells.get("Weight")
            if "Use" in cells:
                _switch(work, term, bool(cells["Use"]))
            elif weight is not None:
                keys = term.columns if term.likelihood.pooled else [term.key]
                choices = settings.with_weights(
                    dict.fromkeys(keys, float(weight))
                ).weights_and_pairs()
                said = f"Weighted {listed([term.name])} at {exact(weight)}"
                history.apply(said, optimistic=True, **choices)

    numbers = pd.DataFrame({
        "Use": [each.on for each in found],
        "Feature": [each.term.name for each in found],
        "Weight": [settings.weight(each.term) for each in found],
        "Log loss saved": [each.log_loss for each in found],
        "Accuracy gained": [100 * each.accuracy for each in found],
        "Kind": [modelled(settings, each.term) for each in found],
    })  # fmt: skip
    config = {
        "Use": st.column_config.CheckboxColumn(width=50),
        "Log loss saved": st.column_config.NumberColumn(format="%+.4f"),
        "Accuracy gained": st.column_config.NumberColumn(format="%+.1f points"),
    }
    fixed = [name for name in numbers if name not in ("Use", "Weight")]
    typed = {"Weight": Limits(0.0, percent=0.01)}
    edit(
        "weights", numbers, edited, most_rows=9, numbers=typed, disabled=fixed, column_config=config
    )


def _controls(work: Workspace, best: float, worst: Worth | None) -> None:
    settings = work.model.settings
    now = settings.temperature

    def cap(new: float | None) -> None:
        history.apply(f"Capped each factor at {exact(new)}" if new else "Removed the cap", cap=new)

    def temper(new: float, optimistic: bool = False) -> None:
        said = f"Set the temperature to {exact(new)}" if new != 1 else "Removed the temperature"
        history.apply(said, optimistic=optimistic, temperature=new)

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


def _harmful(found: list[Worth]) -> Worth | None:
    used = [each for each in found if each.on]
    clear = [each for each in used if each.log_loss < -each.log_loss_se]
    return min(clear, key=lambda each: each.log_loss) if clear and len(used) > 1 else None


def _headline(found: list[Worth]) -> str:
    best, worst = max((e for e in found if e.on), key=lambda each: each.log_loss), _harmful(found)
    if best.log_loss <= 0:
        return "The model would do as well without any one of its features"
    harm = f", and {listed([worst.term.name])} hurts them most" if worst else ""
    return f"{listed([best.term.name])} helps the probabilities most{harm}"


def _confidence(curve: pd.DataFrame, now: float, best: float) -> str:
    rows = int(curve["rows"].sum())
    if rows < FEW_ROWS:
        return f"{rows} rows are too few to judge the probabilities."
    claimed, observed = (curve[side] @ curve["rows"] / rows for side in ("claimed", "observed"))
    verdict = "too sure of itself" if best > now else "not sure enough of itself"
    if abs(log(best / now)) < log(_NEAR):
        verdict = "about as sure as it should be"
    return (
        f"The model is {verdict}. On average it is {chance(log(claimed))} sure of its likeliest "
        f"class, and it is right in {percent(observed)} of {rows:,} held-out rows."
    )
