"""Free text: each column is its own multinomial over words."""

from collections.abc import Sequence

import numpy as np

from nbviz.arrays import Mask
from nbviz.errors import Count, Note
from nbviz.likelihoods.base import CONSTANT, MISSING, UNSEEN, Factor
from nbviz.likelihoods.multinomial import Multinomial
from nbviz.table.encoded import Bag
from nbviz.table.features import Features


class Text(Multinomial):
    kind = "text"
    text = True

    @classmethod
    def encode(cls, features: Features, columns: Sequence[str]) -> Bag:
        return features[columns[0]].bag

    @property
    def constant(self) -> bool:
        return len(self.statistic.prints) < 2

    def describe(self, row: Bag) -> list[Factor]:
        if not row.matrix.nnz or self.constant:
            return [self._silent("", CONSTANT if row.matrix.nnz else MISSING, len(self.counts))]
        positions, factors = self.positions(row), []
        for code, times in zip(row.matrix.indices, row.matrix.data.tolist(), strict=True):
            at, word = positions[code], row.vocabulary.names[code]
            log, written = self._repeated(at, times)
            factors.append(
                Factor(
                    self.column,
                    word,
                    log,
                    arithmetic=written if at >= 0 else (),
                    silent="" if at >= 0 else UNSEEN,
                    is_word=True,
                    times=times,
                )
            )
        return factors

    def unseen(self, data: Bag) -> Mask:
        """Which words of the data's vocabulary training never saw."""
        return self.positions(data) < 0

    def mismatches(self, data: Bag) -> list[Note]:
        unseen = [data.vocabulary.names[at] for at in np.flatnonzero(self.unseen(data))]
        if not unseen:
            return []
        why = "in under two training rows" if self.statistic.dropped else UNSEEN
        template = f"{{count}} {why}, so left out: {{values}}."
        return [Count(template, "word", values=tuple(unseen)).note(self.column)]
