"""What Explain and the talk work out for a row of a project."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from nbviz.analysis.explain import notable_rows
from nbviz.analysis.explain.controls import Handle
from nbviz.analysis.explain.intervals import Intervals, intervals
from nbviz.analysis.explain.odds import Contrast
from nbviz.analysis.explain.panel import Payload, panel, smoothings_of
from nbviz.analysis.explain.sensitivity import against_smoothing
from nbviz.arrays import Ints
from nbviz.markup.panel import dressed
from nbviz.markup.view import Chart, Drawing
from nbviz.model.explanation import Explanation
from nbviz.model.posterior import Verdict
from nbviz.model.settings import SMOOTHINGS
from nbviz.plots.explain.intervals import along_smoothing
from nbviz.project import whatif
from nbviz.project.whatif import Row, explained
from nbviz.project.workspace import Workspace, build, of_model, of_rows
from nbviz.table.columns import Column
from nbviz.views.exporting import handed_over
from nbviz.wording import exact


def whole_columns(work: Workspace) -> frozenset[str]:
    """Those that hold whole numbers only, such as an age, for which 48.04 is no what-if."""
    if work.rows is None:
        return frozenset()
    touching = work.model.touching
    return _whole(work, [name for name, terms in touching.items() if terms[0].likelihood.numeric])


@of_rows()
def _whole(work: Workspace, names: Sequence[str]) -> frozenset[str]:
    def is_whole(column: Column) -> bool:
        numbers = column.numbers
        return not column.is_duration and np.array_equal(numbers, np.round(numbers), True)

    return frozenset(name for name in names if is_whole(work.training.features[name]))


def panel_tables(work: Workspace, start: Row, row: Row, handles: Sequence[Handle]) -> Payload:
    """They hold every λ, so they are made of the model at one, and serve at any other."""
    usual = smoothings_of(work.model) == SMOOTHINGS
    at_one = build(work.project, work.recipe.but(smoothing=1.0)) if usual else work
    return _panel(at_one, start, row, handles)


@of_model()
def _panel(work: Workspace, start: Row, row: Row, handles: Sequence[Handle]) -> Payload:
    before = None if start == row else explained(work, start)
    return panel(explained(work, row), before, handles, whole_columns(work))


def live_panel(
    work: Workspace, handles: Sequence[Handle] | None = None, contrast: Contrast | None = None
) -> Drawing:
    """The row in Explain. The panel has a model inside it, which is handed over with it."""
    row, logs = whatif.current_row(work), work.pages.explain.logs

    def data() -> Payload:
        trimmed = replace(work, model=handed_over(work))
        why, before = (explained(trimmed, each) for each in (row, whatif.starting_row(work)))
        tables = panel(why, before, handles, whole_columns(work))
        return dressed(tables, why, contrast) | {"logs": logs}

    def numbers() -> pd.DataFrame:
        why = explained(work, row)
        likelihood, settings = why.log_likelihood.sum(), work.model.settings
        lines = [("Prior", why.log_prior)]
        lines += zip(map(why.label, why.factors), why.log_likelihood.to_numpy(), strict=True)
        lines.append(("Likelihood", likelihood))
        if settings.temperature != 1:
            likelihood = settings.tempered(likelihood.to_numpy())
            lines.append((f"Likelihood at temperature {exact(settings.temperature)}", likelihood))
        lines.append(("Prior × likelihood", why.log_prior + likelihood))
        lines.append(("Posterior", why.verdict.log_posterior[:, 0]))
        names, cells = zip(*lines, strict=True)
        table = pd.DataFrame(np.array(cells), list(names), why.posterior.index)
        table = table if logs else table.apply(np.exp)
        return table.iloc[:, list(why.names.order)].rename_axis("natural log" if logs else "factor")

    return Drawing("arithmetic", "panel", data, numbers)


def smoothing_chart(why: Explanation, swept: Verdict | None = None) -> Chart:
    """The row's posterior along λ. `swept` is `against_smoothing`, if that is at hand."""
    settings = why.model.settings
    posterior = (swept or against_smoothing(why, settings.smoothings)).posterior
    numbers = pd.DataFrame(posterior.T, columns=[f"P({name})" for name in why.names])
    numbers.insert(0, "smoothing", settings.smoothings)
    figure = along_smoothing(why.names, settings.smoothings, posterior, settings.smoothing)
    return Chart("posterior-by-smoothing", figure, numbers)


def row_headline(work: Workspace) -> str:
    smoothed = f", at λ = {exact(work.model.settings.smoothing)}"
    return whatif.described(work) + ("" if work.model.statistics.stated else smoothed)


@of_model("Drawing parameters")
def intervals_of(work: Workspace, row: Row, contrast: Contrast) -> Intervals:
    return intervals(explained(work, row), contrast)


@of_rows("Searching")
def rows_with_value(work: Workspace, column: str, wanted: str) -> Ints:
    return notable_rows.with_value(work.training.features[column], wanted)


@of_model("Scoring held-out rows")
def confidently_wrong(work: Workspace) -> Ints:
    return notable_rows.confidently_wrong(work.held_out)


@of_model("Scoring held-out rows")
def closest_calls(work: Workspace) -> Ints:
    settings = work.model.settings
    return notable_rows.closest_calls(work.held_out, settings.costs, settings.threshold)
