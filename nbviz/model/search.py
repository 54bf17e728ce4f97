"""What a model remembers of auto-tune: enough to repeat the search, and to tell edits from it."""

from collections.abc import Container, Iterable, Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from nbviz.model.edits import edited, shape_of, with_shape
from nbviz.model.settings import Settings
from nbviz.model.spec import RULE, ColumnSpec, Spec
from nbviz.table.kinds import IGNORE

MOST_PAIRS = 12


class Score(Struct, frozen=True, omit_defaults=True):
    """An assessment's figures, as a history and a saved model keep them."""

    hits: Annotated[int, Meta(ge=0, le=2**53)]
    rows: Annotated[int, Meta(ge=1, le=2**53)]
    log_loss: Annotated[float, Meta(ge=0, le=1e300)]
    cost: float | None = None  # Per row, if there are costs.
    figures: dict[str, float | None] = {}  # The measures that have led, as far as any was needed.
    nested: bool = False
    optimistic: bool = False

    def __post_init__(self) -> None:
        if self.hits > self.rows:
            raise ValueError("a score has more hits than rows")


class Goal(Struct, frozen=True, omit_defaults=True):
    """What a search is asked for."""

    most_pairs: Annotated[int, Meta(ge=0)] = MOST_PAIRS
    scorecard: bool = False
    keep: tuple[str, ...] = ()  # The columns whose kind and bins stay.
    unit: str | None = None  # A column that names units, and stays as it is at weight 1.
    tries_gaps: bool = True
    tries_phrases: bool = True
    pools_rare: bool = True  # In a scorecard.

    def keeping(self, columns: Iterable[str]) -> "Goal":
        return replace(self, keep=tuple(dict.fromkeys([*self.keep, *columns])))


class Search(Struct, frozen=True, omit_defaults=True):
    """One run of auto-tune. Its specs have no rule for deciding, of which it takes no notice."""

    goal: Goal
    start: Spec
    result: Spec
    summary: tuple[str, ...] = ()  # What it did, in plain sentences.
    name: str = ""  # Under which a project keeps its choices by fold, once for all its steps.
    rows: str = ""  # A digest of the rows and folds that it had.
    by_fold: tuple[Spec, ...] = ()  # What it chose within each of those folds. No file has these.
    best: "Search | None" = None  # Beside a scorecard: the search for the best score.
    # History: the scores on the day, of the search and of the model that it started from.
    nested: Score | None = None
    before: Score | None = None
    headline: str = ""

    def __hash__(self) -> int:
        return hash((self.name, self.rows, self.result))

    def but(self, **changes: Any) -> "Search":
        return replace(self, **changes)

    @property
    def columns(self) -> list[str]:
        """Those that it read."""
        return [name for name, column in self.start.columns.items() if column.kind != IGNORE]

    def starting_point(self, now: Spec) -> Spec:
        """Where it started, for the columns and the rule of `now`. A later column is off."""
        off = ColumnSpec(IGNORE)
        columns = {name: self.start.columns.get(name, off) for name in now.columns}
        return self.start.but(columns=columns).only(columns).taking(RULE, now)

    def untuned(self, now: Spec, keep: Iterable[str] = ()) -> Spec:
        """Where a new search starts: the spec from before this one, plus the edits since.

        The columns to `keep` have the shape that they have now.
        """
        start = edited(self.start, self.result, now)
        kept = {name: with_shape(start.columns[name], *shape_of(now, name)) for name in keep}
        directed = (name for name in self.result.by_column("direction") if name in now.columns)
        freed = [name for name in directed if now.columns[name].direction is None]
        return start.with_columns(kept).with_each("any_shape", dict.fromkeys(freed, True))

    def is_edited(self, now: Spec) -> bool:
        """Whether the model is no longer as the search left it. Priors and costs do not count."""
        same_codes = now.but(guess_codes=self.result.guess_codes)  # Guessed or not, it has them.
        return same_codes.without(RULE) != self.result

    def only(self, columns: Container[str]) -> "Search":
        return self.but(start=self.start.only(columns), result=self.result.only(columns))

    def with_classes_renamed(self, names: Mapping[str, str]) -> "Search":
        start, result = (spec.with_classes_renamed(names) for spec in (self.start, self.result))
        best = self.best.with_classes_renamed(names) if self.best else None
        return self.but(start=start, result=result, best=best)

    def without_scores(self) -> "Search":
        """For a model of other rows than those that were scored."""
        return self.but(nested=None, before=None, headline="")


def untuned(settings: Settings, search: Search | None) -> Settings:
    """The settings from before auto-tune, with the edits since.

    They serve wherever the search cannot be repeated: for rivals, and in other folds than its own.
    """
    return settings.with_spec(search.untuned(settings.spec)) if search else settings
