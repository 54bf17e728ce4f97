"""Has training seen enough of each value, and of each combination?

A zero count is reported at λ = 0, and so is a held-out row whose true class is ruled out. An empty
cell is reported where naive Bayes expects more than ln(100 × cells) rows.
"""

import numpy as np

from nbviz.analysis.check.findings import (
    COPY,
    LEVEL,
    MINOR,
    MOST_OF_A_KIND,
    NOTABLE,
    SERIOUS,
    Bars,
    Case,
    Finding,
    Fix,
    Outcome,
    severity,
)
from nbviz.analysis.heldout.sampling import sample_rows
from nbviz.analysis.regions.axes import DEFAULT_CELLS, both, cut_axis
from nbviz.analysis.regions.informative import SEARCH_WORDS, features_of
from nbviz.analysis.regions.ratios import cell_name
from nbviz.arrays import Floats
from nbviz.likelihoods.pooling import OTHER, pooled
from nbviz.model.terms import Term
from nbviz.table.encoded import Codes
from nbviz.table.kinds import MANY_VALUES
from nbviz.wording import counted, exact, from_log, listed, number, percent

TOPIC = "Coverage"
THIN = 5  # A count below this is thin.
THIN_SHARE = 0.1  # A column is thin where this share of its rows rest on thin counts.
UNSEEN_SHARE = 0.05  # Of a column's held-out values or words.
COMBINATION_CELLS = 4_000_000  # Rows × features. Combinations are counted on a sample beyond it.
_BARS = 10

_SMOOTH = Fix("Set λ to 1", "Set λ to 1", settings={"smoothing": 1.0})


def thin_counts(case: Case) -> Outcome:
    check = "Zero and thin counts"
    parts = {term: case.model.terms[term].likelihood for term in case.scored_features}
    tables = {term: part.table for term, part in parts.items() if part.table and not part.constant}
    if not tables:
        return Outcome(check, "The model has no tables of counts.")
    counts = {term: table.counts[table.counts.any(axis=1)] for term, table in tables.items()}
    zero = sum(int(np.count_nonzero(table == 0)) for table in counts.values())
    cells = sum(table.size for table in counts.values())
    thin = sum(int(np.count_nonzero(table < THIN)) for table in counts.values()) - zero
    smoothing = case.model.settings.smoothing
    findings = (
        _ruled_out(case, counts, zero) if smoothing == 0 and not case.model.settings.cap else []
    )
    resting = {
        term: float(table[table < THIN].sum() / table.sum())
        for term, table in counts.items()
        if not term.likelihood.bag
    }
    worst = sorted(
        (term for term in resting if resting[term] >= THIN_SHARE), key=lambda term: -resting[term]
    )
    if worst:
        term, more = worst[0], len(worst) - 1
        sentence = (
            f"In {listed([term.name])}, {percent(resting[term])} of the rows have a value seen "
            f"fewer than {THIN} times in their class, so its evidence is shaky."
            + (f" The same goes for {counted(more, 'more column')}." if more else "")
        )
        shown = worst[:_BARS]
        shares = [resting[term] for term in shown]
        title = f"Rows whose value was seen fewer than {THIN} times in their class"
        picture = Bars(title, [term.name for term in shown], shares, list(map(percent, shares)))
        remedy = _SMOOTH if smoothing < 1 else None
        grade = severity(MINOR, resting[term])
        if remedy is None and len(tables[term].values) > MANY_VALUES:
            remedy = case.switch_off(term.columns[0])
        advice = "" if remedy else "λ already allows for that. Only more rows would mend it."
        findings.append(Finding(TOPIC, grade, sentence, term.columns, picture, remedy, advice))
    measured = f"{counted(cells, 'count')}, with {zero:,} at zero and {thin:,} more below {THIN}."
    return Outcome(check, measured, findings)


def _ruled_out(case: Case, counts: dict[Term, Floats], zero: int) -> list[Finding]:
    """A count of 1 is a zero too, as soon as its row is held out."""
    verdict, labels = case.held_out.verdict, case.folds.labels
    of_true_class = verdict.log_posterior[labels, np.arange(len(labels))]
    lost = int(np.count_nonzero((of_true_class == -np.inf) | verdict.impossible))
    if not lost and not zero:
        return []
    harm = (
        f"That happens to the true class in {counted(lost, 'held-out row')}"
        if lost
        else f"The model has {zero:,}, though none rules out the true class of a held-out row"
    )
    sentence = f"With λ = 0, one zero count rules a class out whatever else is known. {harm}."
    scarce = {term: int(np.count_nonzero(table <= 1)) for term, table in counts.items()}
    shown = sorted(scarce, key=lambda term: -scarce[term])[:_BARS]
    names, values = [term.name for term in shown], [scarce[term] for term in shown]
    picture = Bars("Counts of 0 or 1", names, values, list(map(exact, values)))
    grade = severity(SERIOUS if lost else MINOR, lost / len(labels))
    return [Finding(TOPIC, grade, sentence, (), picture, _SMOOTH)]


def combinations(case: Case) -> Outcome:
    """Few of all combinations are ever seen, and naive Bayes does not need them. So that is only
    reported; the finding is a cell of the most telling pair that it expects to fill, and is empty.
    """
    training = case.training.without_codes(case.model.settings.codes)
    features = features_of(training, case.model.kinds)
    rows = sample_rows(training.labels, COMBINATION_CELLS // max(len(features), 1))
    # A random weight for each value gives each combination its own sum.
    random = np.random.default_rng(0)
    sums = np.zeros(len(rows), np.uint64)
    log_possible = 0.0
    for feature in features:
        values = feature.values(training, rows)
        codes = (values if isinstance(values, Codes) else cut_axis(feature, values)).codes
        sums += random.integers(2**63, size=int(codes.max()) + 2, dtype=np.uint64)[codes]
        log_possible += np.log(len(np.unique(codes)))
    seen = len(np.unique(sums))
    sample = f" in a sample of {len(rows):,} rows" if len(rows) < len(training) else ""
    measured = f"{seen:,} seen{sample} of {from_log(log_possible)} possible"
    if any(feature.numeric for feature in features):
        measured += f", with numbers in {DEFAULT_CELLS} ranges"
    if any(feature.word for feature in features):
        measured += f", of the {SEARCH_WORDS} most telling words"
    return Outcome("Combinations", f"{measured}.", _holes(case))


def _holes(case: Case) -> list[Finding]:
    # Counts in one bag share a row's length, so the model itself expects gaps among them.
    if case.cell_bayes is None or case.bag_of(*case.cell_bayes.grid.pair):
        return []
    grid = case.cell_bayes.grid
    columns = tuple(feature.column for feature in grid.pair)
    if case.has_pair(columns):  # The model knows them.
        return []
    if case.dependence.between(*grid.pair) >= COPY:  # The gaps are but a sign of that.
        return []
    margins = grid.counts.sum(axis=1)[:, None] * grid.counts.sum(axis=0)[None]
    expected = np.where(grid.sizes == 0, (margins / np.maximum(grid.totals, 1)).sum(axis=2), 0)
    # A cell that expects e rows is empty by chance with a probability of about exp(−e) at most.
    if expected.max() <= np.log(grid.sizes.size / LEVEL):
        return []
    empty = int(np.count_nonzero(grid.sizes == 0))
    worst = divmod(expected.argmax(), len(grid.up))
    sentence = (
        f"{empty} of the {grid.sizes.size} combinations of {both(grid.pair)} never "
        f"occur, yet naive Bayes answers for them as for any other: it expects "
        f"{number(expected.max(), 2)} rows where {cell_name(grid, *map(int, worst))}."
    )
    advice = (
        "No setting fills a gap. Distrust predictions in the empty cells, or collect rows there."
    )
    grade = severity(MINOR, expected.sum() / len(grid.placed))
    return [Finding(TOPIC, grade, sentence, columns, picture=grid, advice=advice)]


def unseen_values(case: Case) -> Outcome:
    check = "Held-out values never seen"
    words = (term for term in case.scored_features if not term.likelihood.numeric)
    shares = {term: _unseen(case, term) for term in words}
    if not shares:
        return Outcome(check, "The model has no categories or words.")
    worst = sorted(shares, key=lambda term: -shares[term])
    values = [shares[term] for term in worst[:_BARS]]
    names = [term.name for term in worst[:_BARS]]
    title = "Held-out values that training never saw"
    picture = Bars(title, names, values, list(map(percent, values)))
    findings = []
    for term in worst[:MOST_OF_A_KIND]:
        if shares[term] >= UNSEEN_SHARE:
            what = "words" if term.likelihood.text else "values"
            members = case.model.terms[term].likelihood.members
            pooled_as_rare = members is not None and members.other is not None
            taken = f"count only as {OTHER}" if pooled_as_rare else "add no evidence"
            sentence = (
                f"{percent(shares[term])} of the held-out {what} in {listed([term.name])} were "
                f"never seen in training, so they {taken}."
            )
            grade = severity(NOTABLE if shares[term] >= 0.25 else MINOR, shares[term])
            remedy = case.switch_off(term.columns[0]) if what == "values" else None
            advice = "" if remedy else f"Only more rows would bring those {what} in."
            findings.append(Finding(TOPIC, grade, sentence, term.columns, picture, remedy, advice))
    most = f"The most is in {listed(names[:1])}: {percent(values[0])}."
    return Outcome(check, most if values[0] else "None.", findings)


def _unseen(case: Case, term: Term) -> float:
    """The share of the held-out values or words that their training rows never had."""
    if term.likelihood.phrases:  # Most pairs are new in any text, so only its words are counted.
        term = Term("text", term.columns)
    folds, data = case.folds.following(None), case.training.encoded[term]
    if isinstance(data, Codes):
        data = pooled(data, case.model.settings.pools_of(term.name))
        codes = data.codes[folds.rows]
        seen = folds.sizes(data.codes + np.intp(1), len(data.vocabulary) + 1)[:, 1:] > 0
        known = seen[folds.fold_of[codes >= 0], codes[codes >= 0]]
        return float(np.mean(~known)) if len(known) else 0.0
    lost = totals = 0.0
    for at in range(len(folds)):
        table = folds.model(at, case.model.settings, [term]).terms[term].likelihood.table
        assert table is not None
        positions = table.vocabulary.locate(data.vocabulary.names)
        occurrences = folds.test_rows(at)[term].matrix.sum(axis=0)
        lost += float(occurrences[positions < 0].sum())
        totals += float(occurrences.sum())
    return lost / totals if totals else 0.0
