"""Do shuffled folds flatter the model, because rows come in groups or change with time?"""

import re
from collections.abc import Iterator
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
    Outcome,
    Remedy,
    severity,
)
from nbviz.analysis.heldout.folds import split
from nbviz.analysis.heldout.metrics import FEW_ROWS, grouped_p, rate
from nbviz.analysis.heldout.sampling import MOST_ROWS, sample_rows
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.arrays import Mask
from nbviz.model.settings import Settings
from nbviz.model.training import Training
from nbviz.model.units import FEWEST_TIMES, Units
from nbviz.table.kinds import IGNORE, role_of
from nbviz.wording import counted, listed, percent

TOPIC = "Folds"
DROP = 0.03  # The least fall in accuracy that is reported.
FEWEST_IDS = 10
_TRIED = 5
_LATEST = 0.7  # The share of the folds by time that come before the latest.
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|customer|client|user|patient|subject|speaker|person|account)s?($|[\W_]))"
    r"|[a-z](Id|ID)$|编号"
)
_TIME_NAME = re.compile(r"(^|[\W_])(year|date|timestamp|period)($|[\W_])|年份|日期", re.IGNORECASE)


def repeated_ids(case: Case) -> Outcome:
    check = "An ID whose rows fall on both sides of a fold"
    if case.training.units:
        return Outcome(check, f"The scores come from {case.folds}.")
    names = sorted(_repeating(case), key=lambda name: not _ID_NAME.search(name))[:_TRIED]
    if not names or len(case.training) < FEW_ROWS:
        return Outcome(check, "No column looks like a repeated ID, or the rows are too few.")
    training, found = case.training, []
    for name in names:
        settings, shuffled = _without(case, name), case.held_out.right
        # An ordinary category is no ID just because the model needs it, so neither side has it.
        if not _ID_NAME.search(name):
            shuffled = validate(case.folds, settings).right
        units = Units.of(pd.Series(training.features[name].values), timed=False)
        whole = _scored(training, units, settings).right
        gains = shuffled * 1.0 - whole
        if gains.mean() >= DROP and grouped_p(gains, units.codes) <= LEVEL / len(names):
            sentence = (
                f"Rows with the same {listed([name])} are alike, and shuffled folds put them on "
                f"both sides: held-out accuracy is {rate(shuffled)}, but {rate(whole)} for a "
                f"{listed([name])} that training never saw."
            )
            found.append(_finding(sentence, name, "group", shuffled, whole))
    return Outcome(check, f"Tried folds that keep whole each of {listed(names)}.", found)


def decay(case: Case) -> Outcome:
    check = "A date along which the score decays"
    if case.training.units:
        return Outcome(check, f"The scores come from {case.folds}.")
    names, found = list(_dates(case))[:_TRIED], []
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
            found.append(_finding(sentence, name, "time", shuffled, later))
    return Outcome(check, f"Tried predicting forwards along {listed(names)}.", found)


def _repeating(case: Case) -> Iterator[str]:
    for name, kind in case.model.kinds.items():
        column = case.training.features[name]
        coded = column.type == "word" and kind in ("categorical", IGNORE)
        if (coded or _ID_NAME.search(name)) and role_of(column) not in ("date", "text"):
            distinct = len(column.distinct[1])
            if FEWEST_IDS <= distinct <= 0.9 * len(column):
                yield name


def _dates(case: Case) -> Iterator[str]:
    for name in case.model.kinds:
        column = case.training.features[name]
        dated = role_of(column) == "date" or (column.type == "number" and _TIME_NAME.search(name))
        if dated and np.count_nonzero(~np.isnan(column.numbers)) >= FEW_ROWS:
            yield name


def _without(case: Case, name: str) -> Settings:
    return case.model.settings.with_kinds({name: IGNORE})


def _scored(rows: Training, units: Units, settings: Settings) -> Validation:
    return validate(split(replace(rows, units=units)), settings)


def _finding(sentence: str, name: str, role: str, shuffled: Mask, honest: Mask) -> Finding:
    rates = [float(shuffled.mean()), float(honest.mean())]
    labels = ["shuffled folds", f"{'latest ' * (role == 'time')}folds by {name}"]
    picture = Bars("Held-out accuracy", labels, rates, list(map(percent, rates)))
    what = f"{listed([name])} the {role}"
    remedy = Remedy(f"Make {what}", f"Made {what}", role=(role, name))
    drop = rates[0] - rates[1]
    grade = severity(SERIOUS if drop >= 3 * DROP else NOTABLE, drop)
    return Finding(TOPIC, grade, sentence, (name,), picture, remedy)
