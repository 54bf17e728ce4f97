"""Do the features depend on each other within the classes, and does it hurt?

Dependence that does no harm is only named among what was checked, unless one feature copies the
other. A pair's cells must beat both the model and naive Bayes on that pair, significantly.
"""

import numpy as np

from nbviz.analysis.check.findings import (
    COPY,
    LEVEL,
    MINOR,
    MOST_OF_A_KIND,
    NOTABLE,
    SERIOUS,
    Case,
    Finding,
    Fix,
    Outcome,
    WithinClasses,
    severity,
    switching_off,
)
from nbviz.analysis.heldout.metrics import rate
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.analysis.regions.axes import Feature, both
from nbviz.analysis.regions.grid import Grid, grid_of
from nbviz.analysis.regions.informative import SEARCH_FEATURES, gains_alone
from nbviz.analysis.tune.calibration import fit_temperature
from nbviz.errors import InputError
from nbviz.likelihoods import KINDS
from nbviz.model.keywords import keywords_of
from nbviz.table.kinds import IGNORE
from nbviz.wording import capitalised, counted, listed, number

TOPIC = "Independence"
STRONG = 0.3  # The least strength that is reported.
_MATERIAL = 0.02  # A share of the log loss that is worth a mention,
_NEGLIGIBLE = 0.005  # unless it is less than this.
_JOINT_GAIN = 0.05  # The accuracy by which a pair's cells must beat naive Bayes.
_DISCOUNTED = 1.5  # The most that two features weigh together, if their overlap is allowed for.
_TOGETHER = 0.2  # The least correlation of two words of one bag, once length is allowed for.


def exact_copies(case: Case) -> Outcome:
    """Every column is tried, however many there are."""
    check = "Columns that are exact copies"
    findings = []
    copies = case.copies
    if not copies:
        return Outcome(check, "None.")
    weights = case.model.settings.weights
    doubled = [
        names for names in copies if sum(weights.get(name, 1.0) for name in names) > _DISCOUNTED
    ]
    for kept, *spare in doubled[:MOST_OF_A_KIND]:
        after = validate(case.folds, case.model.settings.with_kinds(dict.fromkeys(spare, IGNORE)))
        grade, harm = _harm(case, after, f"without {listed(spare, 3)}")
        times = "twice" if len(spare) == 1 else f"{len(spare) + 1} times"
        sentence = f"{listed([kept, *spare], 4)} say the same thing {times}. {harm}"
        one, other = (
            Feature(name, KINDS[case.model.kinds[name]].numeric) for name in (kept, spare[0])
        )
        picture = WithinClasses(grid_of(case.training, one, other))
        remedy = switching_off(*spare)
        findings.append(
            Finding(TOPIC, severity(grade + 1, 1), sentence, (kept, *spare), picture, remedy)
        )
    return Outcome(check, "; ".join(listed(names, 10) for names in copies[:50]) + ".", findings)


def dependent_pairs(case: Case) -> Outcome:
    check = "Dependence within the classes"
    dependence = case.dependence
    if not dependence.pairs:
        return Outcome(check, "There is only one feature.")
    copies = [set(names) for names in case.copies]
    strong = [
        (a, b)
        for a, b in dependence.pairs
        if dependence.strength[a, b] >= STRONG
        and dependence.p_values[a, b] <= LEVEL / len(dependence.pairs)
        and not any(
            {dependence.features[a].column, dependence.features[b].column} <= same
            for same in copies
        )
        and not _explained_by_length(case, dependence.features[a], dependence.features[b])
    ]
    findings: list[Finding] = []
    harmless: list[str] = []
    joint = _joint_pair(case)  # It has a finding of its own, and dropping one would be no remedy.
    for a, b in strong:
        pair = {dependence.features[a], dependence.features[b]}
        # A column that is to go, or a text that is to be softened, is reported once.
        reported = {earlier.columns[-1] for earlier in findings}
        fresh = reported.isdisjoint(feature.column for feature in pair)
        if (
            len(findings) + len(harmless) < MOST_OF_A_KIND
            and fresh
            and pair != joint
            and not _allowed_for(case, pair)
        ):
            if finding := _dependent(case, a, b):
                findings.append(finding)
            else:
                harmless.append(both((dependence.features[a], dependence.features[b])))
    top = number(dependence.strength[dependence.pairs[0]], 2)
    measured = (
        f"The strength is clearly {STRONG} or more in {len(strong):,} of "
        f"{counted(len(dependence.pairs), 'pair')}, and the greatest is {top}."
    )
    if harmless:
        measured += f" It does no harm that shows for {', or for '.join(harmless)}."
    return Outcome(check, measured, findings)


def _allowed_for(case: Case, pair: set[Feature]) -> bool:
    """Whether the model has the two as a pair, or discounts them already."""
    settings, columns = case.model.settings, [feature.column for feature in pair]
    weights = [settings.weights.get(column, 1.0) for column in columns]
    return case.has_pair(columns) or sum(weights) <= _DISCOUNTED


def _explained_by_length(case: Case, first: Feature, second: Feature) -> bool:
    """Words of one bag meet in long rows and crowd each other in short ones, as the model knows.

    What it does not know is two words that both exceed their share of a row's length together.
    """
    term = case.bag_of(first, second)
    if term is None:
        return False
    bag, labels = case.training.encoded[term], case.training.labels
    places = bag.vocabulary.locate(feature.word or feature.column for feature in (first, second))
    counts, lengths = bag.matrix[:, places].toarray().T, np.maximum(bag.matrix.sum(axis=1), 1e-9)
    totals = np.maximum(np.bincount(labels, lengths), 1e-9)
    a, b = (
        (occurrences - lengths * (np.bincount(labels, occurrences) / totals)[labels])
        / np.sqrt(lengths)
        for occurrences in counts
    )
    return bool(a @ b < _TOGETHER * np.sqrt((a @ a) * (b @ b)))


def _dependent(case: Case, a: int, b: int) -> Finding | None:
    """None if no remedy would do the model any good."""
    dependence = case.dependence
    pair, strength = (dependence.features[a], dependence.features[b]), dependence.strength[a, b]
    gains = gains_alone(case.training, pair)
    kept, spare = pair if gains[0] >= gains[1] else pair[::-1]
    if spare.word and not kept.word:
        kept, spare = spare, kept
    copy = dependence.mutual[a, b] >= COPY
    grid = grid_of(case.training, *pair)
    if spare.word:
        remedy, after = _softened(case)
        change = "with a higher temperature"
    elif copy:
        remedy = case.switch_off(spare.column)
        after = validate(case.folds, case.model.settings.with_kinds({spare.column: IGNORE}))
        change = f"without {listed([spare.column])}"
    else:
        tried = filter(None, [_halved(case, grid), _paired(case, grid)])
        remedy, after, change = min(tried, key=lambda attempt: attempt[1].log_loss)
    grade, harm = _harm(case, after, change)
    advice = "" if remedy else "A word cannot be switched off, and softening would not help."
    if copy and not spare.word:  # A mistake in the table, whether or not a score shows it.
        grade = severity(grade + 1, 1)
    elif grade == MINOR:
        return None
    else:
        grade = severity(grade, strength)
    relation = "say the same thing twice" if copy else "depend on each other"
    twice = "" if copy else ", so some evidence counts twice"
    sentence = f"{both(pair)} {relation} (strength {strength:.2f}){twice}. {harm}"
    picture = WithinClasses(grid)
    return Finding(TOPIC, grade, sentence, (kept.column, spare.column), picture, remedy, advice)


def _halved(case: Case, grid: Grid) -> tuple[Fix, Validation, str]:
    before = case.model.settings
    halves = {side.column: before.spec.column(side.column).weight / 2 for side in grid.pair}
    settings = before.with_spec(before.spec.with_each("weight", halves))
    remedy = Fix(
        "Halve both weights",
        f"Halved the weights of {both(grid.pair)}",
        settings={"weights": settings.weights},
        optimistic=True,
    )
    return remedy, validate(case.folds, settings), "with each at half its weight"


def _paired(case: Case, grid: Grid) -> tuple[Fix, Validation, str] | None:
    if grid.term is None or case.model.settings.why_off(grid.term):
        return None
    settings = case.model.settings.with_spec(case.model.settings.spec.with_pair(grid.term))
    try:
        after = validate(case.folds, settings)
    except InputError:  # Its grid is too large.
        return None
    remedy = Fix(
        "Add this pair to the model",
        f"Added the pair of {both(grid.pair)}",
        settings={"pairs": keywords_of(settings.spec)["pairs"]},
        optimistic=True,
    )
    return remedy, after, "with the two as a pair"


def _harm(case: Case, after: Validation, change: str) -> tuple[float, str]:
    """How grave a dependence is, by what its remedy does, and words that fit those numbers."""
    now = case.held_out
    before, then = rate(now.right), rate(after.right)
    moves = f"stays at {then}" if before == then else f"goes from {before} to {then}"
    accuracy = f"held-out accuracy {moves}"
    change = capitalised(change)
    losses = f"log loss goes from {number(now.log_loss)} to {number(after.log_loss)}"
    if case.beats(after.right, now.right) <= 0.05:
        return NOTABLE, f"That costs accuracy. {change}, {accuracy}."
    if _better_odds(now, after):
        return (
            NOTABLE,
            f"That makes the model too sure of itself. {change}, {losses} and {accuracy}.",
        )
    return MINOR, f"That does no harm that shows. {change}, {accuracy} and {losses}."


def _better_odds(now: Validation, after: Validation) -> bool:
    return now.log_loss - after.log_loss > max(_MATERIAL * now.log_loss, _NEGLIGIBLE)


def _softened(case: Case) -> tuple[Fix | None, Validation]:
    """A word cannot be dropped, but a temperature undoes evidence that is counted twice."""
    folds, settings = case.folds, case.model.settings
    temperature = max(fit_temperature(folds, settings), settings.temperature)
    after = validate(folds, settings.but(temperature=temperature))
    if not _better_odds(case.held_out, after):
        return None, after
    what = f"confidence with a temperature of {temperature:g}"
    remedy = Fix(
        f"Soften {what}", f"Softened {what}", settings={"temperature": temperature}, optimistic=True
    )
    return remedy, after


def interaction(case: Case) -> Outcome:
    check = "Features that tell only together"
    ladder = case.ladder
    if case.cell_bayes is None or ladder is None:
        return Outcome(check, "No two features occur together often enough.")
    grid = case.cell_bayes.grid
    whole, names = case.held_out.right_at(ladder.rows), both(grid.pair)
    measured = f"A table of {names} gets {rate(ladder.lookup)} right, and the model {rate(whole)}."
    if not _joint_pair(case):
        return Outcome(check, measured)
    sentence = (
        f"{names} tell the class together in a way that naive Bayes cannot see. A plain table of "
        f"the two gets {rate(ladder.lookup)} of held-out rows right, and the model {rate(whole)}."
    )
    paired = _paired(case, grid)
    remedy = paired[0] if paired else None
    advice = "" if remedy else "Add a column that combines the two, or use a decision tree."
    grade = severity(SERIOUS, ladder.lookup.mean() - whole.mean())
    columns = tuple(feature.column for feature in grid.pair)
    return Outcome(
        check, measured, [Finding(TOPIC, grade, sentence, columns, grid, remedy, advice)]
    )


def _joint_pair(case: Case) -> set[Feature]:
    """The most telling pair, if looking up its cell, which assumes nothing, beats naive Bayes."""
    if case.cell_bayes is None or case.ladder is None:
        return set()
    grid, lookup, rows = case.cell_bayes.grid, case.ladder.lookup, case.ladder.rows
    searched = min(len(case.dependence.features), SEARCH_FEATURES)
    level = LEVEL / max(searched * (searched - 1) / 2, 1)
    wins = (
        lookup.mean() - rival.mean() >= _JOINT_GAIN and case.beats(lookup, rival, rows) <= level
        for rival in (case.held_out.right_at(rows), case.ladder.bayes)
    )
    return set(grid.pair) if all(wins) else set()
