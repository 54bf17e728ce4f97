"""The settings that auto-tune chooses, and how later edits are laid over them, term by term."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from nbviz.likelihoods.base import DEFAULT_BINS, Bins
from nbviz.likelihoods.binned import Binned
from nbviz.model import weighting
from nbviz.model.kinds import named_kinds
from nbviz.model.settings import Arguments, Settings
from nbviz.model.terms import Term
from nbviz.table.kinds import IGNORE
from nbviz.table.names import Vocabulary

_NUMBERS = ("smoothing", "variance_floor", "temperature", "cap")
SEARCHED = (*_NUMBERS, "kinds", "bins", "weights", "pairs", "gaps", "monotone")

Shape = tuple[str, Bins | None]  # A column's kind, and its bins if that kind has any.
Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Chosen:
    numbers: Mapping[str, float | None] = field(hash=False)
    shapes: Mapping[str, Shape] = field(hash=False)
    extras: Mapping[Any, Term] = field(hash=False)  # The pairs and the gaps, by `identity`.
    weights: Mapping[Any, float] = field(hash=False)  # By column, or by `identity`.
    monotone: Mapping[str, str] = field(hash=False)

    @classmethod
    def of(cls, settings: Settings) -> "Chosen":
        bins = {term.name: settings.estimation(term).bins for term in settings.using("bins")}
        return cls(
            numbers={name: getattr(settings, name) for name in _NUMBERS},
            shapes={name: (kind, bins.get(name)) for name, kind in settings.kinds.items()},
            extras={identity(term.key): term for term in settings.extras},
            weights={identity(key): weight for key, weight in settings.weights.items()},
            monotone=settings.monotone,
        )

    def edited(self, before: "Chosen", after: "Chosen") -> "Chosen":
        """These choices, with each difference between `before` and `after` laid over them."""
        shapes = {**after.shapes, **_laid_over(self.shapes, before.shapes, after.shapes)}
        shapes = {name: shapes[name] for name in after.shapes}
        for name, direction in after.monotone.items():
            if direction != before.monotone.get(name) and shapes[name][0] != Binned.kind:
                # Edges that a search chose on all rows are no part of the edit.
                kind, bins = after.shapes[name]
                shapes[name] = (kind, DEFAULT_BINS if isinstance(bins, tuple) else bins)
        directions = _laid_over(self.monotone, before.monotone, after.monotone)
        monotone = {
            name: direction
            for name, direction in directions.items()
            if name in shapes and shapes[name][0] in (Binned.kind, IGNORE)
        }
        extras = {
            key: term
            for key, term in _laid_over(self.extras, before.extras, after.extras).items()
            if all(name in shapes for name in term.columns)
        }
        weights = _laid_over(self.weights, before.weights, after.weights)
        for key, term in after.extras.items():  # One that the user added brings its own weight.
            if term != before.extras.get(key):
                weights[key] = after.weights.get(key, 1.0)
        weights = {
            key: weight
            for key, weight in weights.items()
            if weight != 1 and (key in shapes or key in extras)
        }
        numbers = _laid_over(self.numbers, before.numbers, after.numbers)
        return Chosen(numbers, shapes, extras, weights, monotone)

    def within(self, settings: Settings) -> Settings:
        """These choices, beside the other settings: the priors, the costs, the pools and so on."""
        pooled = {name: settings.kinds[name] for name in settings.pool if settings.pools_of(name)}
        numbers: Mapping[str, Any] = self.numbers
        return replace(
            settings,
            **numbers,
            kinds=self.kinds | pooled,
            bins=DEFAULT_BINS,
            column_bins=self.bins,
            pairs=self._extras(lambda term: term.is_pair),
            gaps=tuple(term.columns[0] for term in self._extras(lambda term: term.is_gap)),
            weights=self._weights_by_key,
            monotone={name: way for name, way in self.monotone.items() if name not in pooled},
        )

    @property
    def kinds(self) -> dict[str, str]:
        return {name: kind for name, (kind, _) in self.shapes.items()}

    @property
    def bins(self) -> dict[str, Bins]:
        """Those that are not the default."""
        by_column = ((name, bins) for name, (_, bins) in self.shapes.items())
        return {name: bins for name, bins in by_column if bins and bins != DEFAULT_BINS}

    def _extras(self, wanted: Callable[[Term], bool]) -> tuple[Term, ...]:
        return tuple(filter(wanted, self.extras.values()))

    @property
    def _weights_by_key(self) -> dict[Any, float]:
        keys = {name: term.key for name, term in self.extras.items()}
        return {keys.get(name, name): weight for name, weight in self.weights.items()}

    def arguments(self) -> dict[str, Any]:
        """Each of `SEARCHED` as the estimator takes it, with a kind for every column."""
        pairs = self._extras(lambda term: term.is_pair)
        return {
            **self.numbers,
            "kinds": self.kinds,
            "bins": {name: weighting.as_json(bins) for name, bins in self.bins.items()}
            or DEFAULT_BINS,
            "weights": self._weights_by_key or None,
            "pairs": weighting.pairs_argument(pairs),
            "gaps": [term.columns[0] for term in self._extras(lambda term: term.is_gap)] or None,
            "monotone": dict(self.monotone) or None,
        }

    def to_json(self) -> dict[str, Any]:
        arguments = self.arguments()
        arguments |= {name: weighting.as_json(arguments[name]) for name in ("weights", "pairs")}
        return {name: value for name, value in arguments.items() if value is not None}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Chosen":
        """Raises KeyError, TypeError or ValueError if `saved` is no such record."""
        kinds = named_kinds(Vocabulary(saved["kinds"]), saved["kinds"])
        arguments = {name: saved[name] for name in SEARCHED if name in saved and name != "monotone"}
        # An edit may have changed the kind of a column whose pair is only in the search's start.
        settings = Settings.of(Arguments(**arguments), (), dict.fromkeys(kinds, IGNORE))
        chosen = cls.of(settings.with_kinds(kinds))
        directions = dict(saved.get("monotone", {}))
        return replace(chosen, monotone={name: str(way) for name, way in directions.items()})


def identity(key: Any) -> Any:
    """A term's key, by which a pair is the same whichever of its columns comes first."""
    return frozenset(key) if isinstance(key, tuple) else key


def _laid_over(
    mine: Mapping[Key, Value], before: Mapping[Key, Value], after: Mapping[Key, Value]
) -> dict[Key, Value]:
    kept = {key: value for key, value in mine.items() if key in after or key not in before}
    changed = {k: value for k, value in after.items() if k not in before or before[k] != value}
    return kept | changed
