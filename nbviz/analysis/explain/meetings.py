"""Categories that never meet in training, such as fibre and "no internet service".

Naive Bayes scores such a row as readily as any other, so advice must not lead to one.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nbviz.arrays import Ints, Mask
from nbviz.model.scorer import Model
from nbviz.table.encoded import Codes
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary, spell

FEWEST_EXPECTED = 5  # Where independence expects fewer rows, having none says nothing.
MAX_COLUMNS = 200  # A value is checked against the first so many columns of categories.
_FIRST_ROWS = 2000  # Most categories have met by then, which spares a pass over the rest.


class Meetings:
    """Of some aligned rows. A value's *strangers* are the categories that it never meets in them.

    They are found when they are first asked for.
    """

    def __init__(self, model: Model, training: Features) -> None:
        kinds = {name: parts[0].likelihood for name, parts in model.touching.items()}
        categorical = (name for name, kind in kinds.items() if not (kind.numeric or kind.text))
        self._columns = [name for name in categorical if name in training]
        self._training = training
        self._strangers: dict[tuple[str, str], dict[str, Mask]] = {}

    def covers(self, name: str) -> bool:
        return name in self._columns

    def strangers(self, name: str, value: Any) -> dict[str, Mask]:
        """By column, if it has any: which of its categories never meet this value, but should."""
        key = (name, spell(value))
        if key not in self._strangers:
            self._strangers[key] = self._find(*key) if self.covers(name) else {}
        return self._strangers[key]

    def _find(self, name: str, value: str) -> dict[str, Mask]:
        own = self._training[name].codes
        at = own.vocabulary.match(Vocabulary([value]))[0]
        if at < 0 or len(rows := np.flatnonzero(own.codes == at)) < FEWEST_EXPECTED:
            return {}
        found = {}
        for other in self._columns[:MAX_COLUMNS]:
            theirs = self._training[other].codes
            if other == name or _counts(theirs, rows[:_FIRST_ROWS]).all():
                continue
            together, alone = _counts(theirs, rows), _counts(theirs, own.codes >= 0)
            should = together.sum() * alone >= FEWEST_EXPECTED * max(alone.sum(), 1)
            if (never := should & (together == 0)).any():
                found[other] = never
        return found

    def clashes(self, features: Features, name: str, value: Any) -> tuple[Mask, str]:
        """The rows in which this value would meet a stranger, and a common one, as "a = b"."""
        rows, most, example = np.zeros(len(features), bool), 0, ""
        for other, never in self.strangers(name, value).items():
            theirs = features[other].codes
            clashing = np.append(self._among(other, never, theirs.vocabulary), False)[theirs.codes]
            if (count := int(np.count_nonzero(clashing))) > most:
                stranger = theirs.vocabulary.names[theirs.codes[clashing.argmax()]]
                most, example = count, f"{other} = {stranger}"
            rows |= clashing
        return rows, example

    def allows(self, row: Mapping[str, Any], name: str, value: Any) -> bool:
        return not any(
            self._among(other, never, Vocabulary([spell(row[other])]))[0]
            for other, never in self.strangers(name, value).items()
            if row.get(other) is not None
        )

    def _among(self, column: str, marked: Mask, names: Vocabulary) -> Mask:
        places = self._training[column].codes.vocabulary.match(names)
        return np.asarray(np.append(marked, False)[places])


def _counts(column: Codes, rows: Ints | Mask) -> Ints:
    """Of each category, in these rows."""
    return np.bincount(column.codes[rows] + 1, minlength=len(column.vocabulary) + 1)[1:]
