"""How sure the numbers are, and the rows that stand behind a factor."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from nbviz.analysis.explain.intervals import LEVEL, Intervals, rows_behind
from nbviz.arrays import Floats
from nbviz.plots.explain.intervals import forest, spans
from nbviz.project.choices import Explain
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.explain.scene import Scene
from nbviz.ui.state import session
from nbviz.views.explaining import intervals_of
from nbviz.wording import chance, counted, exact, from_log, percent

MAX_ROWS, MAX_CLASSES = 200, 6


def _intervals(scene: Scene) -> Intervals:
    return intervals_of(scene.work, scene.row, scene.evidence.contrast)


def show(scene: Scene) -> None:
    why = scene.why
    if why.model.statistics.stated:
        blocks.say(
            "The parameters are stated, so no rows stand behind them and there is no interval. "
            "Pick an example with a table, or upload one.",
            "notice",
        )
        return
    drawn = _intervals(scene)
    low, high = map(chance, drawn.posterior[:, why.decision])
    span = f"{low} throughout" if low == high else f"{low} to {high}"
    blocks.say(f"The {LEVEL:.0%} interval for {why.names[why.decision]} is {span}", "heading")
    if drawn.pulled:
        names = why.label(why.factors[drawn.pulled[0]])
        if others := len(drawn.pulled) - 1:
            names += f" and {counted(others, 'other factor')}"
        smoothing = exact(why.model.settings.smoothing)
        blocks.say(
            f"λ = {smoothing} pulls the estimate outside its interval for {names}.", "problem"
        )
    columns = ["step", "log odds", "low", "high"]
    numbers = pd.DataFrame(spans(scene.evidence, drawn), columns=columns)
    chart(forest(scene.evidence, drawn), "intervals", numbers)
    blocks.say(
        f"{percent(drawn.agreement)} of {drawn.draws:,} seeded draws come to the same decision. "
        "Counts are drawn from Dirichlet(count + 1), whatever λ is. The intervals show only how "
        "few rows there are: they take the factors to be independent, and any weights as exact.",
        "quiet",
    )


def details(scene: Scene) -> None:
    why = scene.why
    if why.model.statistics.stated:
        return
    drawn = _intervals(scene)
    classes = why.names.largest(why.verdict.log_posterior[:, 0], MAX_CLASSES)
    position = {id(factor): at for at, factor in enumerate(why.factors)}

    def line(name: str, bounds: Floats, written: Callable[[float], str] = from_log) -> list[str]:
        return [name, *(" to ".join(map(written, bounds[:, at])) for at in classes)]

    pieces = scene.evidence.pieces
    factors = [line(piece.label, drawn.factors[:, position[id(piece.factor)]]) for piece in pieces]
    if rest := scene.evidence.remainder:
        factors.append([f"{rest.label}, drawn but not listed", *[""] * len(classes)])
    blocks.table(
        [f"{LEVEL:.0%} intervals", *(why.names[at] for at in classes)],
        [line("Prior", drawn.prior), *factors, line("Posterior", drawn.posterior, chance)],
    )
    if scene.work.rows is not None:
        _rows(scene)


def _rows(scene: Scene) -> None:
    work, why = scene.work, scene.why
    factors = {why.label(factor): factor for factor in why.factors if not factor.silent}
    label = session.kept(
        st.selectbox, "See the rows behind a factor", Explain.factor, options=list(factors),
        index=None, placeholder="Choose a factor", width=420,
    )  # fmt: skip
    if label not in factors:
        return
    factor, training = factors[label], work.training
    rows = rows_behind(why, factor, training.encoded)
    sizes = np.bincount(training.labels[rows], minlength=len(why.names))
    by_class = ", ".join(
        f"{sizes[at]:,} {why.names[at]}" for at in why.names.largest_first(sizes)[:MAX_CLASSES]
    )
    how = "shape its curves, the nearest first" if factor.density else "have it"
    cut_short = f" Here are {MAX_ROWS}." if len(rows) > MAX_ROWS else ""
    more = ", …" if len(sizes) > MAX_CLASSES else ""
    told = f"{counted(len(rows), 'row')} {how}: {by_class}{more}."
    blocks.say(told + cut_short, on_a_slide=told)
    shown = work.listing(rows[:MAX_ROWS], {str(work.target): training.labels}, *factor.columns)
    st.dataframe(shown, height=300, placeholder="")
