"""What a model remembers of auto-tune: enough to repeat the search, and to tell edits from it."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from nbviz.model.chosen import Chosen
from nbviz.model.settings import Settings
from nbviz.table.kinds import IGNORE

MOST_PAIRS = 12


class Score(Struct, frozen=True, omit_defaults=True):
    """An assessment's figures, as a history and a saved model keep them."""

    hits: Annotated[int, Meta(ge=0, le=2**53)]
    rows: Annotated[int, Meta(ge=1, le=2**53)]
    log_loss: Annotated[float, Meta(ge=0, le=1e300)]
    cost: float | None = None  # Per row of the table, if there are costs.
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
    earlier: bool = False  # It is a search of an earlier release, which added no gaps.

    def keeping(self, columns: Iterable[str]) -> "Goal":
        return msgspec.structs.replace(self, keep=tuple(dict.fromkeys([*self.keep, *columns])))


@dataclass(frozen=True)
class Search:
    goal: Goal
    start: Chosen
    result: Chosen
    # What it chose within each outer fold, and a digest of those rows and folds. A saved model has
    # neither, and a project keeps the choices once for all its steps.
    rows: str = ""
    by_fold: tuple[Chosen, ...] = field(default=(), compare=False)

    @cached_property
    def key(self) -> str:
        """Equal for searches that choose the same within each fold."""
        begun = [self.rows, msgspec.to_builtins(self.goal), self.start.to_json()]
        return _digest(json.dumps(begun, sort_keys=True))

    @cached_property
    def columns(self) -> list[str]:
        """Those that it read."""
        return [name for name, kind in self.start.kinds.items() if kind != IGNORE]

    def starting_point(self, settings: Settings) -> Settings:
        """Where it started, without the edits since: laid over each fold, those come afterwards."""
        shapes = {name: self.start.shapes.get(name, (IGNORE, None)) for name in settings.kinds}
        pool = {name: pools for name, pools in settings.pool.items() if name in self.goal.keep}
        start = self.start.edited(self.start, replace(self.start, shapes=shapes))
        return start.within(replace(settings, pool=pool))

    def untuned(self, settings: Settings, keep: Iterable[str] = ()) -> Chosen:
        """Where a new search starts: the settings from before this one, plus the edits since.

        The columns to `keep` have the shape that they have now.
        """
        now = Chosen.of(settings)
        start = self.start.edited(self.result, now)
        return replace(start, shapes={**start.shapes, **{name: now.shapes[name] for name in keep}})

    def to_json(self) -> dict[str, Any]:
        goal = msgspec.json.decode(msgspec.json.encode(self.goal))
        return {"goal": goal, "start": self.start.to_json(), "result": self.result.to_json()}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Search":
        start, result = Chosen.from_json(saved["start"]), Chosen.from_json(saved["result"])
        return cls(msgspec.convert(saved["goal"], Goal), start, result, str(saved.get("rows", "")))


@dataclass(frozen=True)
class Tuned:
    # Digests of the settings that the search chose, and of the priors and the decision rule. They
    # are all that a record of an earlier release has to tell whether the model was edited since.
    settings_digest: str
    rule_digest: str
    summary: tuple[str, ...]  # What it did, in plain sentences.
    search: Search | None = None  # A record of an earlier release has none.
    # The rest is history: the scores on the day, of the search and of the model it started from.
    nested: Score | None = field(default=None, hash=False)
    before: Score | None = field(default=None, hash=False)
    headline: str = ""

    @classmethod
    def of(cls, settings: Settings, summary: tuple[str, ...], search: Search) -> "Tuned":
        settings_digest, rule_digest = _digests(settings)
        return cls(settings_digest, rule_digest, summary, search)

    def search_behind(self, settings: Settings) -> Search | None:
        """None for a record of an earlier release whose model was edited, in ways now unknown."""
        if self.search or _digests(settings)[0] != self.settings_digest:
            return self.search
        chosen = Chosen.of(settings)
        return Search(Goal(earlier=True), start=chosen, result=chosen)

    def before_edits_to(self, settings: Settings) -> "Tuned":
        """The record with its search spelled out, to outlive a change of these settings."""
        return replace(self, search=self.search_behind(settings))

    def is_edited(self, settings: Settings) -> bool:
        """Whether a setting that the search chose has changed. Priors and costs do not count."""
        search = self.search_behind(settings)
        return search is None or Chosen.of(settings) != search.result

    def without_scores(self) -> "Tuned":
        """For a model of other rows than those that were scored."""
        return replace(self, nested=None, before=None, headline="")

    def to_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {
            "found": self.settings_digest,
            "rule": self.rule_digest,
            "summary": list(self.summary),
            "nested": _score_json(self.nested) if self.nested else None,
            "before": _score_json(self.before) if self.before else None,
        }
        if self.headline:
            record["headline"] = self.headline
        if self.search:
            record["search"] = self.search.to_json()
        return record

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Tuned":
        """Raises KeyError, TypeError or ValueError if `saved` is no such record."""
        return cls(
            settings_digest=str(saved["found"]),
            rule_digest=str(saved["rule"]),
            summary=tuple(map(str, saved["summary"])),
            search=Search.from_json(saved["search"]) if "search" in saved else None,
            nested=msgspec.convert(saved["nested"], Score | None),
            before=msgspec.convert(saved["before"], Score | None),
            headline=str(saved.get("headline", "")),
        )


def _score_json(score: Score) -> dict[str, Any]:
    """Readers of version 2 refuse any other field."""
    plain = {"rows": score.rows, "hits": score.hits, "log_loss": score.log_loss}
    return plain if score.cost is None else plain | {"cost": score.cost}


def _digests(settings: Settings) -> tuple[str, str]:
    """Saved files hold these, so they are made of plain values, and not of our own types."""
    chosen = (
        [(term.kind, term.columns, term.edges) for term in settings.terms],
        [settings.estimation(term).bins for term in settings.using("bins")],
        sorted(map(repr, settings.weights.items())),
        (settings.smoothing, settings.variance, settings.variance_floor),
        (settings.cap, settings.temperature),
    )
    rule = (settings.priors, settings.smooth_prior, settings.costs, *(settings.threshold or ()))
    return _digest(chosen), _digest(rule)


def _digest(values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]
