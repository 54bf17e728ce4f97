"""All that a model keeps of its training rows. Statistics of separate rows merge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from nbviz.arrays import Floats, Labels
from nbviz.errors import InputError
from nbviz.likelihoods.base import Statistic, widened
from nbviz.likelihoods.tally import Tally
from nbviz.likelihoods.trimmed import left_out
from nbviz.model.settings import Settings
from nbviz.model.spread import SAMPLED_ROWS, Spread, sampled
from nbviz.model.terms import Term
from nbviz.model.training import Training
from nbviz.table.classes import Classes
from nbviz.table.kinds import IGNORE
from nbviz.table.names import Vocabulary, spell
from nbviz.table.scales import Orders
from nbviz.table.schema import MAX_CLASSES, Schema, Written, base_type
from nbviz.table.target import sorted_classes
from nbviz.threads import each
from nbviz.wording import listed


@dataclass(frozen=True)
class Statistics:
    classes: Labels
    class_counts: Floats  # (K,); for a stated model, its priors
    kinds: Mapping[str, str]  # Every column's kind when it was counted.
    schema: Schema
    terms: Mapping[Term, Statistic]
    target: str | None = None
    stated: bool = False
    # The columns of words that were counted as days since 1970. An export must read them so too.
    written: Mapping[str, Written] = field(default_factory=dict)
    spreads: Mapping[str, Spread] = field(default_factory=dict)  # Of the numbers, by column.
    trimmed: bool = False  # Whether it holds only what some settings needed: see `trimming.py`.
    orders: Orders = field(default_factory=dict)  # As in `Training`. They are only for showing.
    weight_scale: float = 1.0  # As in `Training`. The first rows set it for all that follow.

    @classmethod
    def count(
        cls, training: Training, settings: Settings, only: Sequence[Term] | None = None
    ) -> "Statistics":
        labels, classes = training.labels, len(training.classes)
        wanted = settings.terms if only is None else only
        parts = each(
            lambda term: term.count(training.encoded, labels, classes, training.weights),
            wanted,
            len(labels),
        )
        terms = dict(zip(wanted, parts, strict=True))
        counts = np.bincount(labels, training.weights, classes).astype(np.float64)
        # Only text is split into answers, and what is not used needs nothing new of a reader.
        exact = {
            name
            for term in wanted
            if term.likelihood.text or term.likelihood.numeric
            for name in term.columns
        }
        schema = {
            column: held if column in exact else base_type(held)
            for column, held in training.schema.items()
        }
        numeric = (name for term in wanted if term.likelihood.numeric for name in term.columns)
        words = (name for name in numeric if base_type(schema.get(name, "number")) == "word")
        written = {name: how for name in words if (how := training.features[name].written)}
        counted = cls(training.classes, counts, settings.kinds, schema, terms, training.target)
        return replace(
            counted, written=written, spreads=_spreads(training, wanted), orders=training.orders,
            weight_scale=training.weight_scale,
        )  # fmt: skip

    def merge(self, other: "Statistics") -> "Statistics":
        """The statistics of both sets of rows. They were counted with the same kinds."""
        for term, part in self.terms.items():
            if isinstance(part, Tally) and not part.can_grow:
                raise left_out(f"all that was counted of {listed(term.columns)}")
        mine = self.among(other.classes)
        theirs = other.among(mine.classes)
        terms = {term: part.merge(theirs.terms[term]) for term, part in mine.terms.items()}
        shared = (name for name in mine.spreads if name in theirs.spreads)
        spreads = {name: mine.spreads[name].merge(theirs.spreads[name]) for name in shared}
        counts = mine.class_counts + theirs.class_counts
        return replace(mine, class_counts=counts, terms=terms, spreads=spreads)

    def among(self, more: Labels) -> "Statistics":
        """The same statistics, knowing these classes too."""
        if np.array_equal(more, self.classes):
            return self
        classes = sorted_classes([*more.tolist(), *self.classes.tolist()])
        size, positions = len(classes), Vocabulary(map(spell, classes)).locate(self.names)
        if size > MAX_CLASSES:
            raise InputError(f"The target has more than the limit of {MAX_CLASSES} classes.")
        if np.array_equal(positions, np.arange(size)):
            return self
        terms = {term: part.widen(positions, size) for term, part in self.terms.items()}
        counts = widened(self.class_counts, positions, size)
        return replace(self, classes=classes, class_counts=counts, terms=terms)

    @cached_property
    def names(self) -> Classes:
        """The classes as words."""
        return Classes.of(self.classes, self.orders.get(self.target or "", ()))

    @cached_property
    def codes(self) -> dict[str, tuple[float, ...]]:
        """Those that were left out of a column's amounts."""
        return dict(coded for term in self.terms for coded in term.codes)

    @cached_property
    def _holders(self) -> dict[str, Term]:
        features = (term for term in self.terms if term.is_feature)
        return {name: term for term in features for name in term.columns}

    def is_left_out(self, column: str) -> bool:
        """Whether it was counted, and then trimmed away."""
        return self.trimmed and self.kinds[column] != IGNORE and column not in self._holders

    def serving(self, term: Term) -> Statistic:
        """The statistic that a term is estimated from, or an error where that needs the rows."""
        if term in self.terms:
            return self.terms[term]
        if absent := [name for name in term.columns if self.is_left_out(name)]:
            raise left_out(f"the counts of {listed(absent)}")
        if self.trimmed and (term.is_gap or term.is_pair):
            raise left_out(f"the counts of {listed([term.name])}")
        if term.is_gap or term.is_code:
            raise InputError(
                f"{listed([term.name])} was not counted, so it needs the rows. Fit again."
            )
        if term.is_pair:
            raise InputError(
                f"The pair of {listed(term.columns)} was not counted with these edges, so it "
                "needs the rows. Fit the model again."
            )
        for name in term.columns:
            if name not in self._holders or self._holders[name].counted.kind != term.counted.kind:
                raise InputError(
                    f"{listed([name])} was counted as {self.kinds[name]}, so making it "
                    f"{term.kind} needs the rows. Fit the model again."
                )
            if self._holders[name].codes_of(name) != term.codes_of(name):
                raise InputError(
                    f"{listed([name])} was counted with other codes, so these need the rows. "
                    "Fit the model again."
                )
        return self.terms[self._holders[term.columns[0]]]


def _spreads(training: Training, terms: Sequence[Term]) -> dict[str, Spread]:
    numbers = [term for term in terms if term.likelihood.numeric and not term.likelihood.pooled]
    if not numbers:
        return {}
    rows, weights = sampled(len(training)), None
    worth = max(len(training) / SAMPLED_ROWS, 1)
    if training.weights is not None:
        weights = training.weights[rows]
        worth = training.weights.sum() / (weights.sum() or 1)

    def spread(term: Term) -> tuple[str, Spread]:
        return term.name, Spread.of(training.encoded[term][rows], weights, worth)

    return dict(each(spread, numbers, len(training)))
