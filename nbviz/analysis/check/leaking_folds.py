"""Do shuffled folds flatter the model, because rows come in groups or change with time?

A unit whose rows share a class has been found before. Here a few more columns are tried as groups:
those of words, or named like an ID, whose values repeat. For decay, a few dates or numbers named
like a year are tried, and the last 3 of 10 folds by time are set against shuffled folds by a
binomial test. Both checks need 50 rows, and are skipped once folds follow groups or a time. They
score a tuned model without its tuning, which new folds could not be kept from.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import bdtr

from nbviz.analysis.check.findings import (
    LEVEL,
    NOTABLE,
    SERIOUS,
    Bars,
    Case,
    Finding,
    Fix,
    Outcome,
    severity,
)
from nbviz.analysis.heldout.assessment import name_of, written
from nbviz.analysis.heldout.folds import split
from nbviz.analysis.heldout.metrics import FEW_ROWS, grouped_p, rate
from nbviz.analysis.heldout.sampling import MOST_ROWS, sample_rows
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.model.search import untuned
from nbviz.model.settings import Settings
from nbviz.model.together import FEWEST_UNITS, ID_NAME
from nbviz.model.training import Training
from nbviz.model.units import FEWEST_TIMES, Units
from nbviz.table.kinds import IGNORE, role_of
from nbviz.wording import counted, listed

TOPIC = "Folds"
DROP = 0.03  # The least fall in accuracy that is reported.
AUC_DROP = 0.1  # Or in AUC, since accuracy hardly moves where one class is rare.
_TRIED = 5
_LATEST = 0.7  # The share of the folds by time that come before the latest.
_TIME_NAME = re.compile(r"(^|[\W_])(year|date|timestamp|period)($|[\W_])|年份|日期", re.IGNORECASE)


def repeated_ids(case: Case) -> Outcome:
    check = "The same ID in both training and test rows"
    if _has_role(case.training):
        return Outcome(check, f"The scores come from {case.folds}.")
    names = sorted(_repeating(case), key=lambda name: not ID_NAME.search(name))[:_TRIED]
    if not names or len(case.training) < FEW_ROWS:
        return Outcome(check, "No column looks like a repeated ID, or the rows are too few.")
    findings = list(_grouping_findings(case, names))
    return Outcome(check, f"Tried folds that keep whole each of {listed(names)}.", findings)


def _grouping_findings(case: Case, names: Sequence[str]) -> Iterator[Finding]:
    """For each of these columns, if the score falls once its rows are held out together."""
    for name in names:
        settings = _without(case, name)
        # An ordinary category is no ID just because the model needs it, so neither side has it.
        as_now = (
            untuned(case.model.settings, case.folds.search) if ID_NAME.search(name) else settings
        )
        shuffled = validate(case.folds.following(None), as_now)
        units = Units.of(pd.Series(case.training.features[name].values), timed=False)
        grouped = _scored(case.training, units, settings)
        if measure := flattery(shuffled, grouped, LEVEL / len(names)):
            scores = [side.value(measure) for side in (shuffled, grouped)]
            before, after = (written(measure, score, len(case.training)) for score in scores)
            sentence = (
                f"Rows with the same {listed([name])} are alike, and shuffled folds put them on "
                f"both sides: held-out {name_of(measure)} is {before}, but {after} for a "
                f"{listed([name])} that training never saw."
            )
            yield _finding(sentence + _without_tuning(case), name, "group", measure, scores)


def flattery(shuffled: Validation, grouped: Validation, level: float) -> str | None:
    """The measure by which shuffled folds clearly flatter the model, if there is one."""
    groups = grouped.folds.groups
    assert groups is not None
    gains = shuffled.right * 1.0 - grouped.right
    if gains.mean() >= DROP and grouped_p(gains, groups) <= level:
        return "accuracy"
    saved = grouped.losses - shuffled.losses
    if shuffled.auc - grouped.auc >= AUC_DROP and grouped_p(saved, groups) <= level:
        return "auc"
    return None


def _has_role(training: Training) -> bool:
    return training.units is not None and not training.units.copies


def decay(case: Case) -> Outcome:
    check = "A score that gets worse over time"
    if _has_role(case.training):
        return Outcome(check, f"The scores come from {case.folds}.")
    names = list(_dates(case))[:_TRIED]
    findings = []
    if not names:
        return Outcome(check, f"No column has dates in {counted(FEW_ROWS, 'row')} or more.")
    for name in names:
        times = case.training.features[name].numbers
        dated = np.flatnonzero(~np.isnan(times))
        dated = dated[sample_rows(case.training.labels[dated], 4 * MOST_ROWS)]
        rows, settings = case.training.take(dated), _without(case, name)
        if len(np.unique(times[dated])) < FEWEST_TIMES:
            continue
        units = Units.of(pd.Series(times[dated]), timed=True)
        # Only the latest folds train on about as many rows as shuffled ones do.
        ahead = _scored(rows, units, settings)
        later = ahead.right[ahead.folds.fold_of >= _LATEST * len(ahead.folds) - 0.5]
        shuffled = validate(split(rows), settings).right
        p = bdtr(int(later.sum()), len(later), shuffled.mean())
        if p <= LEVEL / len(names) and shuffled.mean() - later.mean() >= DROP:
            sentence = (
                f"The score decays along {listed([name])}: the latest "
                f"{counted(len(later), 'row')}, predicted from earlier ones, get {rate(later)} "
                f"right, against {rate(shuffled)} in shuffled folds."
            )
            scores = [float(shuffled.mean()), float(later.mean())]
            findings.append(
                _finding(sentence + _without_tuning(case), name, "time", "accuracy", scores)
            )
    return Outcome(check, f"Tried predicting forwards along {listed(names)}.", findings)


def _repeating(case: Case) -> Iterator[str]:
    for name in (name for name in case.model.columns if name != case.training.unit):
        column = case.training.features[name]
        coded = column.type == "word" and case.model.kinds[name] in ("categorical", IGNORE)
        if (coded or ID_NAME.search(name)) and role_of(column) not in ("date", "text"):
            distinct = len(column.distinct[1])
            if FEWEST_UNITS <= distinct <= 0.9 * len(column):
                yield name


def _dates(case: Case) -> Iterator[str]:
    for name in case.model.columns:
        column = case.training.features[name]
        dated = role_of(column) == "date" or (column.type == "number" and _TIME_NAME.search(name))
        if dated and np.count_nonzero(~np.isnan(column.numbers)) >= FEW_ROWS:
            yield name


def _without_tuning(case: Case) -> str:
    return " These are scores without auto-tune." if case.folds.search else ""


def _without(case: Case, name: str) -> Settings:
    """The last column in use has to stay."""
    settings = untuned(case.model.settings, case.folds.search)
    return settings if case.model.used == (name,) else settings.with_kinds({name: IGNORE})


def _scored(rows: Training, units: Units, settings: Settings) -> Validation:
    return validate(split(replace(rows, units=units)), settings)


def _finding(sentence: str, name: str, role: str, measure: str, scores: list[float]) -> Finding:
    """`scores` are those of shuffled folds, and of folds that follow the column."""
    honest = f"latest folds by {name}" if role == "time" else f"folds by {name}"
    texts = [written(measure, score, FEW_ROWS) for score in scores]
    picture = Bars(f"Held-out {name_of(measure)}", ["shuffled folds", honest], scores, texts)
    what = f"{listed([name])} the {role}"
    remedy = Fix(f"Make {what}", f"Made {what}", role=(role, name))
    drop = scores[0] - scores[1]
    grade = severity(SERIOUS if drop >= 3 * DROP else NOTABLE, drop)
    return Finding(TOPIC, grade, sentence, (name,), picture, remedy)
