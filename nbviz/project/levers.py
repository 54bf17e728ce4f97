"""What each setting on the Tune page would do to a project's held-out scores."""

from dataclasses import replace

import pandas as pd

from nbviz.analysis.heldout.curves import reliability
from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.sampling import sample
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.analysis.tune.calibration import fit_temperature
from nbviz.analysis.tune.importance import Worth, worths
from nbviz.analysis.tune.smoothing import FLOORS, floor_curve, sweep
from nbviz.errors import Note
from nbviz.project.workspace import Workspace

_ROOM = 4  # These refit nothing, so they afford more rows than a comparison does.


def affordable_folds(work: Workspace) -> tuple[Folds, tuple[Note, ...]]:
    most = _ROOM * work.affordable
    return work.of_rows(("sampled folds", most, work.search), lambda: sample(work.folds, most))


def along_smoothing(work: Workspace) -> pd.DataFrame:
    settings = work.model.settings
    key = ("λ curve", replace(settings, smoothing=1), settings.smoothings, work.search)
    folds = work.folds
    return work.of_rows(key, lambda: sweep(folds, settings, settings.smoothings), "Trying every λ")


def floors(work: Workspace) -> tuple[float, ...]:
    return tuple(sorted({*FLOORS, work.model.settings.variance_floor}))


def along_the_floor(work: Workspace) -> pd.DataFrame:
    settings = work.model.settings
    folds, _ = affordable_folds(work)
    key = ("floor curve", replace(settings, variance_floor=0), floors(work), work.search)
    return work.of_rows(key, lambda: floor_curve(folds, settings), "Trying every floor")


def best_temperature(work: Workspace) -> float:
    untempered = replace(work.model.settings, temperature=1.0)
    folds, _ = affordable_folds(work)
    key = ("temperature", untempered, work.search)
    return work.of_rows(key, lambda: fit_temperature(folds, untempered), "Calibrating")


def calibration(work: Workspace) -> dict[str, pd.DataFrame]:
    """The reliability of the model as it is "Now" and, if that differs, as in the "Textbook"."""
    settings, held_out = work.model.settings, work.held_out
    textbook = replace(settings, temperature=1.0, weights={}, pairs=(), cap=None)

    def curve_of(scored: Validation) -> pd.DataFrame:
        return reliability(scored.verdict, scored.folds.labels, worths=scored.row_worths)[0]

    def of_the_textbook() -> pd.DataFrame:
        return curve_of(validate(affordable_folds(work)[0].following(None), textbook))

    curves = {"Now": work.of_model("reliability", lambda: curve_of(held_out))}
    if textbook != settings:
        curves["Textbook"] = work.of_rows(("reliability", textbook), of_the_textbook)
    return curves


def worth_of_each(work: Workspace, spare: dict[str, str]) -> list[Worth]:
    """Features in the table's order, and then the pairs. `spare` is as in `worths`."""
    folds, _ = affordable_folds(work)
    position = work.training.features.names.position
    key = ("worth", tuple(spare.items()))
    by_term = work.of_model(key, lambda: worths(folds, work.model.settings, spare), "Weighing")
    return sorted(by_term, key=lambda worth: (worth.term.is_pair, position[worth.term.columns[0]]))
