"""Text as its words and their pairs of neighbours, so that "not good" is more than "good".

Wang and Manning, Baselines and Bigrams (2012). Each counts once in a document.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from nbviz.arrays import Floats, Ints, Mask
from nbviz.likelihoods.base import UNSEEN, Factor
from nbviz.likelihoods.tally import Tally
from nbviz.likelihoods.text import Text
from nbviz.table.encoded import Bag
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary

FEWEST_DOCUMENTS = 2
RARE = "in fewer than two training rows"


class PhraseTally(Tally):
    @staticmethod
    def ordered(names: Iterable[str]) -> Vocabulary:
        """By code point: there are too many to sort as people read."""
        return Vocabulary(sorted(dict.fromkeys(names)))

    def merge(self, other: Tally) -> "PhraseTally":
        return PhraseTally(**vars(super().merge(other)))


class Phrases(Text):
    kind = "phrases"
    statistic_type: ClassVar[type[Tally]] = PhraseTally
    phrases = True

    @classmethod
    def encode(cls, features: Features, columns: Sequence[str]) -> Bag:
        return features[columns[0]].phrases

    @classmethod
    def count(cls, data: Bag, labels: Ints, classes: int, weights: Floats | None = None) -> Tally:
        return PhraseTally(**vars(super().count(data, labels, classes, weights)))

    @cached_property
    def seen(self) -> Mask:
        """The statistic keeps the rare ones too, since more rows may bring them again."""
        return np.asarray(self.counts.sum(axis=0) >= FEWEST_DOCUMENTS)

    @cached_property
    def totals(self) -> Floats:
        return np.asarray(self.counts @ self.seen.astype(np.float64))

    @property
    def constant(self) -> bool:
        return super().constant or not self.size

    @property
    def doubt(self) -> str:
        if not self.size and not super().constant:
            return "no word is in two rows, so it adds nothing. Try the kind text."
        return super().doubt

    def describe(self, row: Bag) -> list[Factor]:
        factors = super().describe(row)
        return [
            replace(factor, silent=RARE) if factor.silent == UNSEEN else factor
            for factor in factors
        ]

    def unseen(self, data: Bag) -> Mask:
        """Most pairs are new in any text, which says nothing about it. Only words count."""
        names, known = data.vocabulary.names, self.statistic.vocabulary
        counted = np.append(self.counts.any(axis=0), False)[known.locate(names)]
        return np.asarray(~counted & np.array([" " not in name for name in names], bool))
