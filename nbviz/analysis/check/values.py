"""What a column's own values show: one that looks impossible, and gaps that tell the class."""

from dataclasses import replace

import numpy as np

from nbviz.analysis.check.findings import (
    MINOR,
    MOST_OF_A_KIND,
    NOTABLE,
    Bars,
    Case,
    Finding,
    Fix,
    Outcome,
    severity,
)
from nbviz.analysis.structure.profiles import Profile
from nbviz.table.ranges import written
from nbviz.wording import counted, listed, percent

_IF_A_SLIP = "If it is a slip, it distorts the curve of its class."


def lone_values(case: Case) -> Outcome:
    lone = [profile for profile in case.profiles if profile.lone is not None]
    measured = f"Found in {len(lone):,} of {counted(len(case.profiles), 'feature')}."
    return Outcome(
        "A lone value far from the others",
        measured,
        [_lone(case, profile) for profile in lone[:MOST_OF_A_KIND]],
    )


def _lone(case: Case, profile: Profile) -> Finding:
    name, features, value = profile.column, case.training.features, profile.lone
    assert value is not None
    numbers, duration = case.amounts(name), features[name].is_duration
    dated = features[name].type == "date"
    others = numbers[~np.isnan(numbers) & (numbers != value)]
    values = [float(others.min()), float(np.median(others)), float(others.max()), value]
    texts = [
        str(np.datetime64(int(number // 1), "D")) if dated else written(number, duration, 6)
        for number in values
    ]
    low, _, high, lone = texts
    row = features.index[np.flatnonzero(numbers == value)[0]]
    where = f"Row {row + 1:,}" if features.index.dtype.kind == "i" else "One row"
    sentence = (
        f"{where} has {listed([name])} = {lone}, where all the others lie from {low} to {high}. "
        + _IF_A_SLIP
    )
    labels = ["Least of the others", "Their median", "Their greatest", where]
    picture = Bars(f"Values of {name}", labels, values, texts)
    what = f"{lone} missing in {listed([name])}"
    remedy = Fix(f"Make {what}", f"Made {what}", missing=(name, repr(value).removesuffix(".0")))
    grade = severity(NOTABLE, 0.5)
    discreet = f"{where} has a value of {listed([name])} far from all the others. {_IF_A_SLIP}"
    finding = Finding("Values", grade, sentence, (name,), picture, remedy, discreet=discreet)
    if duration or dated:  # The file does not write it as this number.
        return replace(finding, remedy=None, advice="Correct it in the file.")
    return finding


def telling_gaps(case: Case) -> Outcome:
    used = case.model.settings.gaps
    telling = [
        profile for profile in case.profiles if profile.gaps_tell and profile.column not in used
    ]
    totals = np.bincount(case.training.labels, minlength=len(case.model.names))
    findings = []
    for profile in telling[:1]:  # Columns often lack values in the same rows, so one at a time.
        lacking, having = profile.gaps, totals - profile.gaps
        differences = np.abs(lacking / lacking.sum() - having / having.sum())
        at = case.model.names.largest_first(differences)[0]
        shares = [float(counts[at] / counts.sum()) for counts in (lacking, having)]
        name, named = profile.column, listed([case.model.names[at]])
        others = counted(len(telling) - 1, "more feature")
        more = f" The same goes for {others}." if len(telling) > 1 else ""
        sentence = (
            f"A missing {listed([name])} is a clue to the class, and the model ignores it: "
            f"{percent(shares[0])} of the {counted(lacking.sum(), 'row')} without it are {named}, "
            f"against {percent(shares[1])} of the others.{more}"
        )
        picture = Bars(
            f"Share of {named}", ["missing", "present"], shares, [*map(percent, shares)], [at, at]
        )
        what = f"the gaps of {listed([name])} as evidence"
        remedy = Fix(f"Use {what}", f"Used {what}", settings={"gaps": [*used, name]})
        grade = severity(MINOR, abs(shares[0] - shares[1]))
        findings.append(Finding("Values", grade, sentence, (name,), picture, remedy))
    measured = f"Unused in {len(telling):,} of {counted(len(case.profiles), 'feature')}."
    return Outcome("Gaps that tell the class", measured, findings)
