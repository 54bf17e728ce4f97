"""A spec as it applies to one table, whose classes are known and whose kinds are all decided."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError
from nbviz.likelihoods import KINDS
from nbviz.likelihoods.base import Estimation
from nbviz.likelihoods.gap import GAP, Gap
from nbviz.likelihoods.pooling import Pools
from nbviz.model.amounts import distribution
from nbviz.model.spec import UNSET, ColumnSpec, PairSpec, Spec
from nbviz.model.terms import Term, terms_of
from nbviz.table.classes import Classes
from nbviz.table.date_parts import DateParts, parts_among
from nbviz.table.kinds import IGNORE
from nbviz.table.names import Vocabulary
from nbviz.wording import listed

# The usual values of λ: exactly 0, then 1, 2 and 5 in each decade from 0.001 to 1,000.
SMOOTHINGS = (0.0, *(float(f"{m}e{e}") for e in range(-3, 3) for m in (1, 2, 5)), 1000.0)

Costs = tuple[tuple[float, ...], ...]  # [true][predicted]
Threshold = tuple[int, float]  # A class's position, and the posterior from which it is predicted.


@dataclass(frozen=True)
class Settings:
    """It holds only the spec. The terms, and the rule in the classes' order, follow from that."""

    spec: Spec  # It has every column, in the table's order, with the kind in use.
    classes: tuple[str, ...]

    @classmethod
    def of(cls, spec: Spec, classes: Sequence[str], kinds: Mapping[str, str]) -> "Settings":
        """For columns of these kinds. It raises if the spec does not suit them, or the classes."""
        plain = {kind: ColumnSpec(kind) for kind in set(kinds.values())}
        columns = {
            name: _decided(name, spec.columns[name], kind, classes)
            if name in spec.columns
            else plain[kind]
            for name, kind in kinds.items()
        }
        settings = cls(spec.but(columns=columns).only(columns), tuple(classes))
        for pair in settings.spec.pairs:
            if misfit := pair_misfit(pair, kinds):
                raise InputError(misfit)
        _ = settings.priors, settings.costs, settings.threshold  # Each checks its classes.
        return settings

    def with_spec(self, spec: Spec) -> "Settings":
        return Settings(spec, self.classes)

    def but(self, **changes: Any) -> "Settings":
        return self.with_spec(self.spec.but(**changes))

    def with_column(self, name: str, **changes: Any) -> "Settings":
        return self.with_columns({name: replace(self.spec.columns[name], **changes)})

    def with_kinds(self, changed: Mapping[str, str]) -> "Settings":
        columns = {name: replace(self.spec.column(name), kind=changed[name]) for name in changed}
        return self.with_columns(columns)

    def without_units(self, columns: Collection[str | None]) -> "Settings":
        """With these columns off, but for a text, whose words hold for other units too."""
        used = (term for term in self.features if not term.likelihood.text)
        off = {name: IGNORE for term in used for name in term.columns if name in columns}
        return self.with_kinds(off) if off else self

    def with_columns(self, changed: Mapping[str, ColumnSpec]) -> "Settings":
        decided = {
            name: _decided(name, column, str(column.kind), self.classes)
            for name, column in changed.items()
        }
        return self.with_spec(self.spec.with_columns(decided))

    def plain(self, kinds: Mapping[str, str]) -> "Settings":
        """For other columns, as textbook naive Bayes with no rule of its own for deciding."""
        old = {name: self.spec.column(name) for name in kinds}
        columns = {
            name: ColumnSpec(kind, old[name].bins, old[name].codes, date_parts=old[name].date_parts)
            for name, kind in kinds.items()
        }
        unruled = dict.fromkeys(["priors", "costs", "threshold", "cap"])
        return self.but(columns=columns, pairs=(), temperature=1.0, min_rows=0, **unruled)

    @property
    def smoothing(self) -> float:
        return self.spec.smoothing

    @property
    def smooth_prior(self) -> bool:
        return self.spec.smooth_prior

    @property
    def temperature(self) -> float:
        return self.spec.temperature

    @property
    def cap(self) -> float | None:
        return self.spec.cap

    @cached_property
    def kinds(self) -> Mapping[str, str]:
        return self.spec.kinds

    @cached_property
    def codes(self) -> Mapping[str, tuple[float, ...]]:
        """They wait while their column is not taken as an amount: a category needs none."""
        return self.spec.codes

    def codes_of(self, name: str) -> tuple[float, ...]:
        """Those that are in effect."""
        likelihood = KINDS.get(self.kinds.get(name, IGNORE))
        return self.codes.get(name, ()) if likelihood and likelihood.numeric else ()

    def term(self, kind: str, *columns: str) -> Term:
        """The own term that these columns would have under a kind."""
        return Term(kind, columns).leaving_out(self.codes)

    @cached_property
    def gaps(self) -> tuple[str, ...]:
        """A column's is off while the column is."""
        return tuple(self.spec.by_column("gap"))

    @cached_property
    def pairs(self) -> tuple[Term, ...]:
        """One is off while either of its columns is."""
        return tuple(pair.term.leaving_out(self.codes) for pair in self.spec.pairs)

    @cached_property
    def dates(self) -> tuple[str, ...]:
        """Their parts are among the kinds."""
        return self.spec.dates

    @cached_property
    def weights(self) -> Mapping[Any, float]:
        """Those that are not 1, under each term's key."""
        return weights_of(self.spec)

    @cached_property
    def priors(self) -> tuple[float, ...] | None:
        priors, classes = self.spec.priors, self.classes
        if priors is None:
            return None
        if isinstance(priors, str):
            return (1 / len(classes),) * len(classes)
        shares = distribution(list(priors.values()), "the priors")
        # Classes that these rows lack may be named too: the same priors serve every fold.
        places = Vocabulary(priors).match(Vocabulary(classes))
        if absent := np.flatnonzero(places < 0).tolist():
            lacking = listed(classes[at] for at in absent)
            raise InputError(f"The priors lack the class {lacking}.{_renumbered(classes)}")
        class_shares = shares[places]
        if not class_shares.any():  # They say nothing about these classes, so the rows do.
            return None
        if len(class_shares) < len(shares):
            class_shares /= class_shares.sum()
        return tuple(class_shares.tolist())

    @cached_property
    def costs(self) -> Costs | None:
        """What the spec leaves out is 0 when right and 1 when wrong."""
        if (costs := self.spec.costs) is None:
            return None
        table, what = 1 - np.eye(len(self.classes)), "The costs name"
        for true, row in zip(self._positions(costs, what), costs.values(), strict=True):
            table[true, self._positions(row, what)] = list(row.values())
        return tuple(map(tuple, table.tolist()))

    @cached_property
    def threshold(self) -> Threshold | None:
        if (threshold := self.spec.threshold) is None:
            return None
        if (count := len(self.classes)) != 2:
            raise InputError(
                f"A threshold needs two classes, and there are {count}. Use costs instead."
            )
        (at,), (share,) = self._positions(threshold, "The threshold names"), threshold.values()
        return int(at), share

    def _positions(self, named: Mapping[str, Any], what: str) -> Ints:
        names = Vocabulary(named)
        places = Vocabulary(self.classes).match(names)
        if len(unknown := np.flatnonzero(places < 0)):
            strangers = listed(names.names[at] for at in unknown)
            classes = f"{listed(self.classes)}.{_renumbered(self.classes)}"
            raise InputError(f"{what} {strangers}, but the classes are {classes}")
        return places

    @cached_property
    def date_parts(self) -> DateParts:
        """For each feature that is part of a date, which date and which part."""
        return parts_among(self.kinds, self.dates)

    @cached_property
    def features(self) -> list[Term]:
        """The terms that are not pairs, gaps or codes."""
        return terms_of(self.kinds, self.codes)

    @cached_property
    def terms(self) -> list[Term]:
        own = (term for feature in self.features for term in feature.with_its_codes)
        return [*own, *(term for term in self.extras if not self.why_off(term))]

    @property
    def extras(self) -> list[Term]:
        """The pairs and the gaps, on or off."""
        return [*self.pairs, *(Term(Gap.kind, (name,)) for name in self.gaps)]

    def why_off(self, extra: Term) -> str:
        """Why a pair or a gap is not among the terms, if it is not."""
        if any(self.kinds[name] == IGNORE for name in extra.columns):
            return "a column of it is"
        for name, edges in zip(extra.columns, extra.edges, strict=False):
            if self.direction_of(name) is not None:
                return f"a pair could go against the direction of {listed([name])}"
            if edges and self.pools_of(name):
                return f"its edges could part a pool of {listed([name])}"
        return ""

    def pools_of(self, name: str) -> Pools | None:
        """Those that are in effect."""
        column = self.spec.column(name)
        return column.pools or None if column.kind == "categorical" else None

    def direction_of(self, name: str) -> str | None:
        """The class that a higher value never counts against."""
        return self.spec.column(name).direction

    @property
    def textbook(self) -> bool:
        """Whether every factor counts just as it was estimated, and stands for one feature."""
        return not (self.weights or self.pairs or self.cap)

    def using(self, setting: str) -> list[Term]:
        """The terms that "smoothing", "variance" or "bins" changes."""
        return [term for term in self.terms if setting in term.likelihood.uses]

    @property
    def smoothings(self) -> tuple[float, ...]:
        """The stops of every slider and curve of λ: the usual ones, and this model's own."""
        return tuple(sorted({*SMOOTHINGS, self.smoothing}))

    def flagged(self, classes: Classes, class_counts: Floats | Ints) -> int:
        """The class that is looked for: the threshold's, or else the rarest."""
        rarest = classes.largest_first(class_counts)[-1]
        return self.threshold[0] if self.threshold else rarest

    def weight(self, term: Term) -> float:
        """For a pooled term, that of its first column."""
        return self.weights.get(term.key, 1.0)

    def estimation(self, term: Term) -> Estimation:
        first, last = term.columns[0], term.columns[-1]
        aside = term.is_gap or term.is_code
        spec, column = self.spec, UNSET if aside else self.spec.column(first)
        directed = column.direction in self.classes
        return Estimation(
            smoothing=spec.smoothing,
            variance=spec.variance,
            variance_floor=spec.variance_floor,
            bins=column.bins or spec.bins,
            pools=(None, None) if aside else (self.pools_of(first), self.pools_of(last)),
            min_rows=0 if aside else spec.min_rows,
            rising=self.classes.index(column.direction) if directed else None,
        )

    def tempered(self, logs: Floats) -> Floats:
        """Log likelihoods, or their ratios, as they count towards the posterior."""
        with np.errstate(over="ignore"):
            return logs if self.temperature == 1 else logs / self.temperature


def weights_of(spec: Spec) -> dict[Any, float]:
    """Those that are not 1: by column, by a gap's name, or by a pair's two columns."""
    gaps = {name + GAP: weight for name, weight in spec.by_column("gap_weight").items()}
    pairs = {pair.columns: pair.weight for pair in spec.pairs if pair.weight != 1}
    return {**spec.by_column("weight"), **gaps, **pairs}


def pair_misfit(pair: PairSpec, kinds: Mapping[str, str]) -> str:
    """Why a pair's cells do not suit the kinds of its columns, if they do not."""
    likelihoods = [KINDS.get(kinds[name]) for name in pair.columns]
    for name, edges, likelihood in zip(pair.columns, pair.edges, likelihoods, strict=True):
        if likelihood and likelihood.text:
            return f"{listed([name])} is text, so it cannot be in a pair."
        if edges is None and likelihood and likelihood.numeric:
            example = tuple([18, 40, 65] if side and side.numeric else None for side in likelihoods)
            return (
                f"{listed([name])} holds numbers, so its pair needs edges at which to cut them: "
                f"pairs={{{pair.columns!r}: {example!r}}}."
            )
    return ""


def _decided(name: str, column: ColumnSpec, kind: str, classes: Sequence[str]) -> ColumnSpec:
    """A column with a direction is binned unless it is off, and names its class as the table does.

    While rows have shown only one class, the other may follow.
    """
    if column.direction is None:
        return column if column.kind == kind else replace(column, kind=kind)
    if len(classes) > 2:
        raise InputError(
            f"A direction for {listed([name])} needs two classes, and there are "
            f"{len(classes)}. Merge some classes, or leave the direction out."
        )
    at = int(Vocabulary(classes).match(Vocabulary([column.direction]))[0])
    if at < 0 and len(classes) == 2:
        raise InputError(
            f"The direction of {listed([name])} names {listed([column.direction])}, but the "
            f"classes are {listed(classes)}.{_renumbered(classes)}"
        )
    direction = classes[at] if at >= 0 else column.direction
    return replace(column, kind=IGNORE if kind == IGNORE else "binned", direction=direction)


def _renumbered(classes: Sequence[str]) -> str:
    """A sentence to follow an error, if the classes may have lost their names on the way."""
    if list(classes) != [str(number) for number in range(len(classes))]:
        return ""
    return (
        " scikit-learn's cross_val_predict, stacking and voting refit on the classes numbered from "
        "0 in sorted order. Under those, name a class by its number."
    )
