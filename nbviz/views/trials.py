"""What each setting on the Tune page would do to a project's held-out scores."""

import pandas as pd

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.reliability import reliability
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.analysis.tune.calibration import fit_temperature
from nbviz.analysis.tune.importance import Worth, worths
from nbviz.analysis.tune.smoothing import FLOORS, floor_curve, sweep
from nbviz.model.search import Search
from nbviz.model.settings import Settings
from nbviz.model.spec import WEIGHTING
from nbviz.project.workspace import Workspace, of_model, of_rows
from nbviz.views.sampled import affordable_folds


def along_smoothing(work: Workspace) -> pd.DataFrame:
    settings = work.model.settings
    return _smoothing_curve(work, settings.but(smoothing=1.0), settings.smoothings, work.search)


@of_rows("Trying every λ")
def _smoothing_curve(
    work: Workspace, settings: Settings, values: tuple[float, ...], search: Search | None
) -> pd.DataFrame:
    return sweep(work.following(search), settings, values)


def floors(work: Workspace) -> tuple[float, ...]:
    return tuple(sorted({*FLOORS, work.model.spec.variance_floor}))


def along_the_floor(work: Workspace) -> pd.DataFrame:
    settings = work.model.settings
    if settings.spec.variance_floor in FLOORS:  # The curve is the same from each of these.
        settings = settings.but(variance_floor=FLOORS[0])
    return _floor_curve(work, affordable_folds(work)[0], settings)


@of_rows("Trying every floor")
def _floor_curve(work: Workspace, folds: Folds, settings: Settings) -> pd.DataFrame:
    return floor_curve(folds, settings)


def best_temperature(work: Workspace) -> float:
    return _temperature(work, affordable_folds(work)[0], work.model.settings.but(temperature=1.0))


@of_rows("Calibrating")
def _temperature(work: Workspace, folds: Folds, settings: Settings) -> float:
    return fit_temperature(folds, settings)


def calibration(work: Workspace) -> dict[str, pd.DataFrame]:
    """The reliability of the model as it is "Now" and, if that differs, as in the "Textbook"."""
    settings = work.model.settings
    textbook = settings.with_spec(settings.spec.without([*WEIGHTING, "temperature"]))
    curves = {"Now": _own_reliability(work)}
    if textbook != settings:
        curves["Textbook"] = _plain_reliability(
            work, affordable_folds(work, plain=True)[0], textbook
        )
    return curves


@of_model()
def _own_reliability(work: Workspace) -> pd.DataFrame:
    return _reliability(work.held_out)


@of_rows()
def _plain_reliability(work: Workspace, folds: Folds, settings: Settings) -> pd.DataFrame:
    return _reliability(validate(folds, settings))


def _reliability(scored: Validation) -> pd.DataFrame:
    return reliability(scored.verdict, scored.folds.labels, worths=scored.row_worths)[0]


@of_model("Weighing")
def worth_of_each(work: Workspace, spare: dict[str, str]) -> list[Worth]:
    """Features in the table's order, and then the pairs. `spare` is as in `worths`."""
    position = work.training.features.names.position
    by_term = worths(affordable_folds(work)[0], work.model.settings, spare)
    return sorted(by_term, key=lambda worth: (worth.term.is_pair, position[worth.term.columns[0]]))
