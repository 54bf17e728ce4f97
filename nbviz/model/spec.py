"""The spec: all that is chosen for a model, as one typed value that JSON can hold.

It names columns and classes, and never holds their positions. Recipes, searches and files hold one.
"""

from collections.abc import Collection, Container, Iterable, Mapping
from itertools import pairwise
from typing import Annotated, Any, Final, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from nbviz.errors import InputError
from nbviz.likelihoods.base import DEFAULT_BINS
from nbviz.model.amounts import MAX_BINS, MAX_CODES, MAX_SETTING, MAX_WEIGHT
from nbviz.model.kinds import require_family, require_kind
from nbviz.model.terms import Term
from nbviz.wording import listed

Amount = Annotated[float, Meta(ge=0, le=MAX_SETTING)]
Weight = Annotated[float, Meta(ge=0, le=MAX_WEIGHT)]
Edges = Annotated[tuple[Annotated[float, Meta(ge=-1e308, le=1e308)], ...], Meta(min_length=1)]
CodeList = Annotated[
    tuple[Annotated[float, Meta(ge=-1e30, le=1e30)], ...], Meta(max_length=MAX_CODES)
]
Bins = Annotated[int, Meta(ge=2, le=MAX_BINS)] | Literal["supervised"] | Edges
Variance = Literal["mle", "sample", "shared"]
UNIFORM: Final = "uniform"

# Settings that come and go together. Each name is a field of `Spec` or of `ColumnSpec`.
RULE = ("priors", "smooth_prior", "costs", "threshold")  # How to decide. A search ignores it.
WEIGHTING = ("weight", "gap_weight", "pairs", "cap")  # It suits certain kinds and classes only.
OF_THE_CLASSES = ("priors", "costs", "threshold", "direction", "temperature", *WEIGHTING)
CODES = ("codes", "guess_codes")
OF_THE_TABLE = ("family", "kind", "pools", "date_parts", *CODES)  # These hold for any target.
SEARCHED = (
    *("smoothing", "variance_floor", "temperature", "min_rows"),
    *("kind", "bins", "direction", "gap", *WEIGHTING),
)


def _require_rising(bins: Bins | None) -> None:
    if isinstance(bins, tuple) and any(low >= high for low, high in pairwise(bins)):
        raise InputError("Edges must be numbers that increase.")


class ColumnSpec(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    kind: str | None = None  # None leaves it to the family.
    bins: Bins | None = None  # None leaves them to the spec.
    codes: CodeList | None = None  # Numbers that are no amounts. None leaves them to the spec.
    pools: dict[str, tuple[str, ...]] = {}  # By each pool's name, its values.
    direction: str | None = None  # The class that a higher value never counts against.
    any_shape: bool = False  # Whether a search must leave it without a direction.
    weight: Weight = 1.0
    gap: bool = False  # Whether its being missing is evidence,
    gap_weight: Weight = 1.0  # and how much that counts.
    date_parts: bool = False  # Whether its weekday, month and hour are features.

    def __post_init__(self) -> None:
        if self.kind is not None:
            require_kind(self.kind)
        if self.codes and list(self.codes) != sorted(set(self.codes)):
            raise InputError("Codes must be numbers that increase.")
        _require_rising(self.bins)


class PairSpec(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    columns: tuple[str, str]
    edges: tuple[Edges | None, Edges | None] = (None, None)  # Categories have none.
    weight: Weight = 1.0

    def __post_init__(self) -> None:
        for edges in self.edges:
            _require_rising(edges)

    @classmethod
    def of(cls, term: Term) -> "PairSpec":
        return cls((term.columns[0], term.columns[1]), (term.edges[0], term.edges[1]))

    @property
    def term(self) -> Term:
        return Term.of_pair(self.columns, self.edges)

    @property
    def identity(self) -> frozenset[str]:
        """The same whichever of its columns comes first."""
        return frozenset(self.columns)


UNSET = ColumnSpec()


class Spec(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Specs share their parts, so never change one in place."""

    family: str = "auto"
    # Whether a guess also looks at the classes, for a copy of the target and for a unit's numbers.
    kinds_from_classes: bool = True
    columns: dict[str, ColumnSpec] = {}  # A column with nothing set is left out.
    pairs: tuple[PairSpec, ...] = ()
    guess_codes: bool = True  # In each column whose kind and codes are both left open.
    # How to estimate.
    smoothing: Amount = 1.0
    variance: Variance = "mle"
    variance_floor: Amount = 1e-9
    bins: Bins = DEFAULT_BINS
    min_rows: Annotated[int, Meta(ge=0, le=2**53)] = 0  # Categories with fewer count as one.
    cap: Annotated[float, Meta(ge=1, le=1e308)] | None = None
    temperature: Annotated[float, Meta(gt=0, le=MAX_SETTING)] = 1.0
    # How to decide.
    smooth_prior: bool = True
    priors: Literal["uniform"] | dict[str, Amount] | None = None
    costs: dict[str, dict[str, Amount]] | None = None  # By true, and then by predicted, class.
    threshold: dict[str, Annotated[float, Meta(ge=0, le=1)]] | None = None

    def __post_init__(self) -> None:
        require_family(self.family)
        _require_rising(self.bins)
        if self.threshold is not None and len(self.threshold) != 1:
            raise InputError('threshold must give one class a probability, such as {"bad": 0.2}.')
        seen = set()
        for pair in self.pairs:
            if len(pair.identity) < 2 or pair.identity in seen:
                raise InputError(
                    f"The pair of {listed(pair.columns)} needs two different features, just once."
                )
            seen.add(pair.identity)

    def __hash__(self) -> int:
        """Of a few fields only, which is quick. Equality looks at them all."""
        return hash((self.smoothing, self.temperature, self.cap, len(self.columns), self.pairs))

    def column(self, name: str) -> ColumnSpec:
        return self.columns.get(name, UNSET)

    def by_column(self, setting: str) -> dict[str, Any]:
        """One setting of each column where it is not the default."""
        default = getattr(UNSET, setting)
        values = ((name, getattr(column, setting)) for name, column in self.columns.items())
        return {name: value for name, value in values if value != default}

    @property
    def kinds(self) -> dict[str, str]:
        """Those that are named."""
        return self.by_column("kind")

    @property
    def codes(self) -> dict[str, tuple[float, ...]]:
        """Of the columns that have any."""
        return {name: column.codes for name, column in self.columns.items() if column.codes}

    @property
    def dates(self) -> tuple[str, ...]:
        return tuple(self.by_column("date_parts"))

    def but(self, **changes: Any) -> "Spec":
        return replace(self, **changes)

    def with_columns(self, changed: Mapping[str, ColumnSpec]) -> "Spec":
        columns = {**self.columns, **changed}
        for name in (name for name, column in changed.items() if column == UNSET):
            del columns[name]
        return replace(self, columns=columns)

    def with_column(self, name: str, **changes: Any) -> "Spec":
        return self.with_columns({name: replace(self.column(name), **changes)})

    def with_each(self, setting: str, values: Mapping[str, Any]) -> "Spec":
        """With one setting changed, in the columns that `values` names."""
        return self.with_columns(
            {name: replace(self.column(name), **{setting: value}) for name, value in values.items()}
        )

    def with_kinds(self, kinds: Mapping[str, str | None]) -> "Spec":
        return self.with_each("kind", kinds)

    def with_gap(self, name: str, counted: bool) -> "Spec":
        """A gap that leaves takes its weight with it."""
        weight = self.column(name).gap_weight if counted else 1.0
        return self.with_column(name, gap=counted, gap_weight=weight)

    def pair_of(self, columns: Iterable[str]) -> PairSpec | None:
        return next((pair for pair in self.pairs if pair.identity == frozenset(columns)), None)

    def without_pair(self, columns: Iterable[str]) -> "Spec":
        gone = self.pair_of(columns)
        return replace(self, pairs=tuple(pair for pair in self.pairs if pair is not gone))

    def with_pair(self, term: Term) -> "Spec":
        """It takes the place of any other pair of the same two columns."""
        return replace(self, pairs=(*self.without_pair(term.columns).pairs, PairSpec.of(term)))

    def with_weight(self, term: Term, weight: float) -> "Spec":
        if not term.is_pair:
            setting = "gap_weight" if term.is_gap else "weight"
            return self.with_each(setting, dict.fromkeys(term.columns, weight))
        meant = self.pair_of(term.columns)
        pairs = (replace(pair, weight=weight) if pair is meant else pair for pair in self.pairs)
        return replace(self, pairs=tuple(pairs))

    def only(self, columns: Container[str]) -> "Spec":
        """For these columns. Any other takes its settings and its pairs with it."""
        return replace(
            self,
            columns={name: column for name, column in self.columns.items() if name in columns},
            pairs=tuple(pair for pair in self.pairs if all(n in columns for n in pair.columns)),
        )

    def taking(self, settings: Collection[str], other: "Spec") -> "Spec":
        """With these settings as the other spec has them, in every column."""
        whole = {name: getattr(other, name) for name in settings if name in Spec.__struct_fields__}
        spec = replace(self, **whole)
        for name in (name for name in settings if name in ColumnSpec.__struct_fields__):
            cleared = dict.fromkeys(spec.by_column(name), getattr(UNSET, name))
            spec = spec.with_each(name, cleared | other.by_column(name))
        return spec

    def without(self, settings: Collection[str]) -> "Spec":
        """With these settings at their defaults."""
        return self.taking(settings, Spec())

    def with_classes_renamed(self, names: Mapping[str, str]) -> "Spec":
        def renamed(setting: Any) -> Any:
            if not isinstance(setting, dict):
                return setting
            return {names.get(name, name): renamed(value) for name, value in setting.items()}

        directions = {name: names.get(to, to) for name, to in self.by_column("direction").items()}
        rule = {name: renamed(getattr(self, name)) for name in RULE}
        return self.with_each("direction", directions).but(**rule)
