"""Has training seen enough of each value, and of each combination?"""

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
    Outcome,
    Remedy,
    severity,
)
from nbviz.analysis.heldout.sampling import sample_rows
from nbviz.analysis.regions.axes import DEFAULT_CELLS, both, cut_axis
from nbviz.analysis.regions.informative import SEARCH_WORDS, features_of
from nbviz.analysis.regions.ratios import cell_name
from nbviz.arrays import Floats
from nbviz.likelihoods.pooling import pooled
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

_SMOOTH = Remedy("Set λ to 1", "Set λ to 1", settings={"smoothing": 1.0})


def thin_counts(case: Case) -> Outcome:
    check = "Zero and thin counts"
    parts = {term: case.model.terms[term].likelihood for term in case.model.settings.features}
    tables = {term: p.table for term, p in parts.items() if p.table and not p.constant}
    if not tables:
        return Outcome(check, "The model has no tables of counts.")
    counts = {term: own.counts[own.counts.any(axis=1)] for term, own in tables.items()}
    zero = sum(int(np.count_nonzero(own == 0)) for own in counts.values())
    cells = sum(own.size for own in counts.values())
    thin = sum(int(np.count_nonzero(own < THIN)) for own in counts.values()) - zero
    smoothing = case.model.settings.smoothing
    found = _ruled_out(case, counts, zero) if smoothing == 0 and not case.model.settings.cap else []
    resting = {
        term: float(own[own < THIN].sum() / own.sum())
        for term, own in counts.items()
        if not term.likelihood.bag
    }
    worst = sorted((t for t in resting if resting[t] >= THIN_SHARE), key=lambda t: -resting[t])
    if worst:
        term, more = worst[0], len(worst) - 1
        sentence = (
            f"In {listed([term.name])}, {percent(resting[term])} of the rows have a value seen "
            f"fewer than {THIN} times in their class, so its evidence is shaky."
            + (f" The same goes for {counted(more, 'more column')}." if more else "")
        )
        shown = worst[:_BARS]
        shares = [resting[each] for each in shown]
        title = f"Rows whose value was seen fewer than {THIN} times in their class"
        picture = Bars(title, [each.name for each in shown], shares, list(map(percent, shares)))
        remedy, grade = _SMOOTH if smoothing < 1 else None, severity(MINOR, resting[term])
        if remedy is None and len(tables[term].values) > MANY_VALUES:
            remedy = case.switch_off(term.columns[0])
        advice = "" if remedy else "λ already allows for that. Only more rows would mend it."
        found.append(Finding(TOPIC, grade, sentence, term.columns, picture, remedy, advice))
    measured = f"{counted(cells, 'count')}, with {zero:,} at zero and {thin:,} more below {THIN}."
    return Outcome(check, measured, found)


def _ruled_out(case: Case, counts: dict[Term, Floats], zero: int) -> list[Finding]:
    """A count of 1 is a zero too, as soon as its row is held out."""
    verdict, labels = case.held_out.verdict, case.folds.labels
    own = verdict.log_posterior[labels, np.arange(len(labels))]
    lost = int(np.count_nonzero((own == -np.inf) | verdict.impossible))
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
    training = case.training
    features = features_of(training, case.model.kinds)
    rows = sample_rows(training.labels, COMBINATION_CELLS // max(len(features), 1))
    # A random weight for each value gives each combination its own sum.
    random, sums, log_possible = np.random.default_rng(0), np.zeros(len(rows), np.uint64), 0.0
    for feature in features:
        values = feature.values(training, rows)
        codes = (values if isinstance(values, Codes) else cut_axis(feature, values)).codes
        sums += random.integers(2**63, size=int(codes.max()) + 2, dtype=np.uint64)[codes]
        log_possible += np.log(len(np.unique(codes)))
    seen = len(np.unique(sums))
    sample = f" in a sample of {len(rows):,} rows" if len(rows) < len(training) else ""
    cut = f", with numbers in {DEFAULT_CELLS} ranges" * any(each.numeric for each in features)
    words = f", of the {SEARCH_WORDS} most telling words" * any(each.word for each in features)
    measured = f"{seen:,} seen{sample} of {from_log(log_possible)} possible{cut}{words}."
    return Outcome("Combinations", measured, _holes(case))


def _holes(case: Case) -> list[Finding]:
    # Counts in one bag share a row's length, so the model itself expects gaps among them.
    if case.cell_bayes is None or case.bag_of(*case.cell_bayes.grid.pair):
        return []
    grid = case.cell_bayes.grid
    if case.model.settings.pair_of(each.column for each in grid.pair):  # The model knows them.
        return []
    if case.dependence.between(*grid.pair) >= COPY:  # The gaps are but a sign of that.
        return []
    margins = grid.counts.sum(axis=1)[:, None] * grid.counts.sum(axis=0)[None]
    expected = np.where(grid.sizes == 0, (margins / np.maximum(grid.totals, 1)).sum(axis=2), 0)
    # A cell that expects e rows is empty by chance with a probability of about exp(−e) at most.
    if expected.max() <= np.log(grid.sizes.size / LEVEL):
        return []
    empty, worst = int(np.count_nonzero(grid.sizes == 0)), divmod(expected.argmax(), len(grid.up))
    names = grid.pair
    sentence = (
        f"{empty} of the {grid.sizes.size} combinations of {both(names)} never "
        f"occur, yet naive Bayes answers for them as for any other: it expects "
        f"{number(expected.max(), 2)} rows where {cell_name(grid, *map(int, worst))}."
    )
    advice = (
        "No setting fills a gap. Distrust predictions in the empty cells, or collect rows there."
    )
    grade = severity(MINOR, expected.sum() / len(grid.placed))
    return [Finding(TOPIC, grade, sentence, tuple(f.column for f in names), grid, None, advice)]


def unseen_values(case: Case) -> Outcome:
    check = "Held-out values never seen"
    words = (term for term in case.model.settings.features if not term.likelihood.numeric)
    shares = {term: _unseen(case, term) for term in words}
    if not shares:
        return Outcome(check, "The model has no categories or words.")
    worst = sorted(shares, key=lambda term: -shares[term])
    values = [shares[term] for term in worst[:_BARS]]
    names, title = [term.name for term in worst[:_BARS]], "Held-out values that training never saw"
    picture, found = Bars(title, names, values, list(map(percent, values))), []
    for term in worst[:MOST_OF_A_KIND]:
        if shares[term] >= UNSEEN_SHARE:
            what = "words" if term.likelihood.text else "values"
            sentence = (
                f"{percent(shares[term])} of the held-out {what} in {listed([term.name])} were "
                "never seen in training, so they add no evidence."
            )
            grade = severity(NOTABLE if shares[term] >= 0.25 else MINOR, shares[term])
            remedy = case.switch_off(term.columns[0]) if what == "values" else None
            advice = "" if remedy else f"Only more rows would bring those {what} in."
            found.append(Finding(TOPIC, grade, sentence, term.columns, picture, remedy, advice))
    most = f"The most is in {listed(names[:1])}: {percent(values[0])}."
    return Outcome(check, most if values[0] else "None.", found)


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
        found = table.vocabulary.locate(data.vocabulary.names)
        own = folds.test_rows(at)[term].matrix.sum(axis=0)
        lost, totals = lost + float(own[found < 0].sum()), totals + float(own.sum())
    return lost / totals if totals else 0.0
