"""What a model remembers of auto-tune, so that no page or file passes a flattered score off."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from nbviz.arrays import Mask
from nbviz.model.settings import Settings


@dataclass(frozen=True)
class Score:
    """Held-out rows: how many, how many were right, their mean log loss and any mean cost."""

    rows: int
    hits: int
    log_loss: float
    cost: float | None = None

    @property
    def right(self) -> Mask:
        return np.arange(self.rows) < self.hits


@dataclass(frozen=True)
class Tuned:
    found: str  # A digest of the settings that the search chose,
    rule: str  # and one of the priors and the decision rule under which it was scored.
    summary: tuple[str, ...]  # What it did, in plain sentences.
    nested: Score | None = None
    before: Score | None = None  # Of the model that it started from, on the same folds.

    @classmethod
    def of(cls, settings: Settings, summary: tuple[str, ...], *scores: Score) -> "Tuned":
        return cls(*_digests(settings), summary, *scores)

    def chose(self, settings: Settings) -> bool:
        """Whether these are still the search's own settings, whatever the priors and costs."""
        return _digests(settings)[0] == self.found

    def score_of(self, settings: Settings) -> Score | None:
        """The nested score, unless anything has changed since."""
        return self.nested if _digests(settings) == (self.found, self.rule) else None

    def to_json(self) -> dict[str, Any]:
        own = asdict(
            self, dict_factory=lambda fields: dict(f for f in fields if f != ("cost", None))
        )
        return own | {"summary": list(self.summary)}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Tuned":
        """Raises KeyError, TypeError or ValueError if `saved` is no such record."""
        scores = (own and _score(**own) for own in (saved["nested"], saved["before"]))
        return cls(str(saved["found"]), str(saved["rule"]), (*map(str, saved["summary"]),), *scores)


def _score(rows: int, hits: int, log_loss: float, cost: float | None = None) -> Score:
    possible = 0 <= hits <= rows and 0 < rows <= 10**7 and 0 <= log_loss < np.inf
    if not (possible and np.isfinite(cost or 0)):
        raise ValueError("its nested score is impossible")
    return Score(int(rows), int(hits), float(log_loss), None if cost is None else float(cost))


def _digests(settings: Settings) -> tuple[str, str]:
    """Saved files hold these, so they are made of plain values, and not of our own types."""
    found = (
        [(term.kind, term.columns, term.edges) for term in settings.terms],
        [settings.estimation(term).bins for term in settings.using("bins")],
        sorted(map(repr, settings.weights.items())),
        (settings.smoothing, settings.variance, settings.variance_floor),
        (settings.cap, settings.temperature),
    )
    rule = (settings.priors, settings.smooth_prior, settings.costs, *(settings.threshold or ()))
    first, second = (hashlib.sha256(ascii(own).encode()).hexdigest()[:16] for own in (found, rule))
    return first, second
