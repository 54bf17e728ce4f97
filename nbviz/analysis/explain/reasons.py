"""The strongest reasons behind many predictions at once, with no loop over the rows.

A reason is one factor's ratio, as it counts, between the prediction and its runner-up.
Shapes: K classes and n rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from nbviz.arrays import Floats, Ints, Labels
from nbviz.model.posterior import Verdict
from nbviz.model.scorer import Model
from nbviz.model.terms import Encoded, FittedTerm, Term
from nbviz.table.durations import format_duration
from nbviz.table.encoded import Bag, Codes
from nbviz.table.features import Features
from nbviz.wording import multiplier

REASONS = 3
IMPOSSIBLE = "every class is ruled out, so the prior decides"
_WEAKEST = 1e-9  # A log ratio below this is rounding, not evidence.


@dataclass(frozen=True)
class _Strongest:
    """(REASONS, n) each: the log ratio, its term, and for a word its place in the row's bag."""

    ratio: Floats
    term: Ints
    word: Ints

    def offer(self, rows: Ints, ratio: Floats, term: int, word: Ints) -> None:
        """Keep those of these reasons, at most one a row, that beat the weakest one kept."""
        better = np.abs(ratio) > np.maximum(np.abs(self.ratio[-1, rows]), _WEAKEST)
        rows = rows[better]
        self.ratio[-1, rows], self.word[-1, rows] = ratio[better], word[better]
        self.term[-1, rows] = term
        for rank in range(REASONS - 1, 0, -1):
            rows = rows[np.abs(self.ratio[rank, rows]) > np.abs(self.ratio[rank - 1, rows])]
            for part in (self.ratio, self.term, self.word):
                part[rank, rows], part[rank - 1, rows] = part[rank - 1, rows], part[rank, rows]


def strongest_reasons(
    model: Model, features: Features, encoded: Encoded, verdict: Verdict, towards: int | None = None
) -> pd.DataFrame:
    """`runner-up`, then `reason 1` and on, such as "sex = male (×4.6 for died)".

    With `towards`, only what counts for that class, against the likeliest of the others.
    """
    rows = np.arange(len(features))
    winner = verdict.decision if towards is None else np.full(len(rows), towards)
    rival = _runner_up(verdict, winner)
    least = -np.inf if towards is None else 0.0
    shape = (REASONS, len(rows))
    kept = _Strongest(np.zeros(shape), np.full(shape, -1), np.zeros(shape, np.intp))
    with np.errstate(invalid="ignore"):  # A value that rules out both classes favours neither.
        for at, (term, part) in enumerate(model.terms.items()):
            if term.likelihood.bag:
                for owners, ratio, word in _best_words(part, encoded[term], winner, rival, least):
                    kept.offer(owners, ratio, at, word)
            else:
                logs = part.contribution(encoded[term])
                ratio = np.maximum(logs[winner, rows] - logs[rival, rows], least)
                kept.offer(rows, ratio, at, rows)
    terms = list(model.terms)
    classes = pa.array(model.names, pa.large_string())
    columns = {"runner-up": classes.take(rival)}
    for rank in range(REASONS):
        subjects = np.full(len(rows), None, object)
        for at, chosen in pd.Series(rows).groupby(kept.term[rank]).indices.items():
            if at >= 0:
                subjects[chosen] = _subjects(terms[at], encoded, features, chosen, kept.word[rank])
        ratio = model.settings.tempered(kept.ratio[rank])
        named = np.where((ratio > 0) != np.isinf(ratio), winner, rival)
        text = _joined(subjects, " (", _effects(np.abs(ratio)), classes.take(named), ")")
        instead = pa.scalar(None if rank else IMPOSSIBLE, pa.large_string())
        columns[f"reason {rank + 1}"] = pc.if_else(verdict.impossible, instead, text)
    return pa.table(columns).to_pandas()


def _runner_up(verdict: Verdict, winner: Ints) -> Ints:
    logs = np.maximum(verdict.log_posterior, np.finfo(np.float64).min)
    logs[winner, np.arange(logs.shape[1])] = -np.inf
    return np.asarray(logs.argmax(axis=0))


def _best_words(
    part: FittedTerm, bag: Bag, winner: Ints, rival: Ints, least: float
) -> Iterator[tuple[Ints, Floats, Ints]]:
    """Rows, log ratios and places in the bag: each row's strongest word, its second, and so on."""
    matrix, each_once = bag.matrix, sparse.eye_array(len(bag.vocabulary), format="csr")
    table, at = part.contribution(Bag(each_once, bag.vocabulary)), matrix.indices
    owner = np.repeat(np.arange(len(winner)), np.diff(matrix.indptr))
    ratio = matrix.data * (table[winner[owner], at] - table[rival[owner], at])
    ratio = np.maximum(ratio, least)
    order = np.lexsort((-np.abs(ratio), owner))
    rank = np.arange(len(order)) - matrix.indptr[owner]
    for wanted in range(REASONS):
        places = order[rank == wanted]
        yield owner[places], ratio[places], places


def _subjects(term: Term, encoded: Encoded, features: Features, rows: Ints, places: Ints) -> Labels:
    """What the reasons of these rows are about: "age = 31", or a word in quotation marks."""
    if term.likelihood.bag:
        data, places = encoded[term], places[rows]
        names = pa.array(data.vocabulary.names).take(data.matrix.indices[places])
        named = (
            ("“", names, "”") if term.likelihood.text else (names, " = ", data.matrix.data[places])
        )
    elif term.is_gap or term.is_code:
        named = (term.name, " = ", _spelt(encoded[term], rows))
    elif term.is_pair:
        first, second = (_spelt(side, rows) for side in vars(encoded[term]).values())
        named = (f"{term.name} = ", first, _joined(", ", second))
    else:
        column = features[term.name]
        values: Any
        if column.is_duration:
            values = pa.array(map(format_duration, column.numbers[rows]), pa.large_string())
        elif column.type == "number":
            values = column.numbers[rows]
        else:
            values = _spelt(column.codes, rows)
        named = (term.name, " = ", values)
    return np.asarray(_joined(*named).to_numpy(zero_copy_only=False))


def _spelt(values: Codes, rows: Ints) -> pa.Array:
    return pa.array(values.vocabulary.names).take(values.codes[rows])


def _effects(size: Floats) -> pa.Array:
    """Log ratios in words. Rounding first leaves few enough to word one by one."""
    finite = np.where(np.isinf(size), 0, size) / np.log(10)
    exponent = np.floor(finite)
    scale = np.where(size > np.log(1.5), 10, 100)
    rounded = np.log(np.round(10 ** (finite - exponent) * scale) / scale) + exponent * np.log(10)
    codes, distinct = pd.factorize(np.where(np.isinf(size), size, rounded))
    words = ["rules out " if np.isinf(log) else f"{multiplier(log)} for " for log in distinct]
    return pa.array(words, pa.large_string()).take(codes)


def _joined(*parts: Any) -> pa.Array:
    """Strings and arrays side by side, row by row. A row with a gap stays a gap."""
    text = [
        (pa.scalar(part) if isinstance(part, str) else pa.array(part)).cast(pa.large_string())
        for part in (*parts, "")
    ]
    return pc.binary_join_element_wise(*text)
