"""Do shuffled folds flatter the model, because rows come in groups or change with time?

Besides the IDs that stand beside the score, a few more columns are tried as groups: those of words,
or named like an ID, whose values repeat. For decay, a few dates or numbers named like a year are
tried, and the last 3 of 10 folds by time are set against shuffled folds by a binomial test. Both
checks need 50 rows, and are skipped once a group or a time is set.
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
from nbviz.model.settings import Settings
from nbviz.model.training import Training
from nbviz.model.units import FEWEST_TIMES, Units
from nbviz.table.columns import Column
from nbviz.table.date_parts import is_part_name
from nbviz.table.kinds import IGNORE, role_of
from nbviz.wording import counted, listed

TOPIC = "Folds"
DROP = 0.03  # The least fall in accuracy that is reported.
AUC_DROP = 0.1  # Or in AUC, since accuracy hardly moves where one class is rare.
FEWEST_IDS = 10
_SHARED = 0.6  # How far beyond chance the rows of an ID must share a class, from 0 to 1.
_MOST_CELLS = 4_000_000
_TRIED = 5
_LATEST = 0.7  # The share of the folds by time that come before the latest.
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|customer|client|user|patient|subject|speaker|person|account|case)s?($|[\W_]))"
    r"|[a-z](Id|ID)$|编号"
)
_TIME_NAME = re.compile(r"(^|[\W_])(year|date|timestamp|period)($|[\W_])|年份|日期", re.IGNORECASE)


def repeated_rows(case: Case) -> Outcome:
    check = "Rows that repeat other rows"
    if finding := case.suspects.repeats:
        return Outcome(check, "More than chance explains.", [finding])
    if case.training.units:
        return Outcome(check, f"The scores come from {case.folds}.")
    return Outcome(check, "Too few to flatter the score, or no more than chance explains.")


def repeated_ids(case: Case) -> Outcome:
    check = "The same ID in both training and test rows"
    if _has_role(case.training):
        return Outcome(check, f"The scores come from {case.folds}.")
    others = sorted(_repeating(case), key=lambda name: not _ID_NAME.search(name))[:_TRIED]
    others = [name for name in others if name not in case.suspects.ids]
    if not (others or case.suspects.ids) or len(case.training) < FEW_ROWS:
        return Outcome(check, "No column looks like a repeated ID, or the rows are too few.")
    findings = [*grouping_findings(case, case.suspects.ids), *grouping_findings(case, others)]
    tried = listed([*case.suspects.ids, *others])
    return Outcome(check, f"Tried folds that keep whole each of {tried}.", findings)


def ids_that_share_a_class(training: Training) -> list[str]:
    """Columns of words or whole numbers in which two rows of one value mostly have one class."""
    names = [name for name in training.features.names.names if not is_part_name(name)]
    if not names or _has_role(training) or len(training) < FEW_ROWS:
        return []
    rows = sample_rows(training.labels, min(max(_MOST_CELLS // len(names), 2000), MOST_ROWS))
    sample = training if len(rows) == len(training) else training.take(rows)
    by_chance = float(np.square(np.bincount(sample.labels) / len(sample)).sum())

    def sharing(column: Column) -> float:
        if column.type == "date" or (column.type == "number" and (column.numbers % 1 > 0).any()):
            return 0.0
        codes, values = column.distinct
        if not FEWEST_IDS <= len(values) <= 0.75 * len(column) or role_of(column) == "text":
            return 0.0
        ids, labels = codes[codes >= 0].astype(np.intp), sample.labels[codes >= 0]
        sizes = np.bincount(ids)
        alike = np.unique(ids * len(sample.classes) + labels, return_counts=True)[1]
        # Each row counts once: the share of its ID's other rows that have its class.
        owners = np.unique(ids * len(sample.classes) + labels) // len(sample.classes)
        repeated = sizes[sizes > 1].sum()
        agreeing = (alike * (alike - 1) / np.maximum(sizes[owners] - 1, 1)).sum()
        return float((agreeing / max(repeated, 1) - by_chance) / max(1 - by_chance, 1e-9))

    shared = {name: sharing(sample.features[name]) for name in names}
    suspects = (name for name in names if shared[name] >= _SHARED)
    return sorted(suspects, key=lambda name: (not _ID_NAME.search(name), -shared[name]))[:_TRIED]


def grouping_findings(case: Case, names: Sequence[str]) -> Iterator[Finding]:
    """For each of these columns, if the score falls once its rows are held out together."""
    for name in names:
        settings, shuffled = _without(case, name), case.held_out
        # An ordinary category is no ID just because the model needs it, so neither side has it.
        if not _ID_NAME.search(name):
            shuffled = validate(case.folds, settings)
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
            yield _finding(sentence, name, "group", measure, scores)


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
            findings.append(_finding(sentence, name, "time", "accuracy", scores))
    return Outcome(check, f"Tried predicting forwards along {listed(names)}.", findings)


def _repeating(case: Case) -> Iterator[str]:
    for name in case.model.columns:
        column = case.training.features[name]
        coded = column.type == "word" and case.model.kinds[name] in ("categorical", IGNORE)
        if (coded or _ID_NAME.search(name)) and role_of(column) not in ("date", "text"):
            distinct = len(column.distinct[1])
            if FEWEST_IDS <= distinct <= 0.9 * len(column):
                yield name


def _dates(case: Case) -> Iterator[str]:
    for name in case.model.columns:
        column = case.training.features[name]
        dated = role_of(column) == "date" or (column.type == "number" and _TIME_NAME.search(name))
        if dated and np.count_nonzero(~np.isnan(column.numbers)) >= FEW_ROWS:
            yield name


def _without(case: Case, name: str) -> Settings:
    """The last column in use has to stay."""
    settings = case.model.settings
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
