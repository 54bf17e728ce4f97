"""What auto-tune changed: setting by setting, and in plain sentences."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from nbviz.analysis.tune.search import Found
from nbviz.arrays import Ints
from nbviz.likelihoods.edges import SUPERVISED
from nbviz.model.settings import Settings
from nbviz.model.terms import Term
from nbviz.wording import exact, listed, number

OFF = "off"
_OVERLAP = 0.6  # The least correlation of two features' evidence, within the classes.
_SLIGHT = 0.1  # A weight below this is next to nothing.
_SHARES = {"a quarter": 1 / 4, "a third": 1 / 3, "half": 1 / 2, "two thirds": 2 / 3}


@dataclass(frozen=True)
class Change:
    """`what` is a setting such as "λ", a feature's name, or a pair's."""

    what: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.what}: {self.before} → {self.after}"


def changes(before: Settings, after: Settings) -> tuple[Change, ...]:
    def told(settings: Settings) -> dict[tuple[str, tuple[str, ...]], str]:
        numbers = {
            "λ": settings.smoothing,
            "cap": settings.cap,
            "temperature": settings.temperature,
            "variance floor": settings.variance_floor if after.using("variance") else None,
        }
        return {(name, ()): OFF if n is None else number(n) for name, n in numbers.items()} | {
            (term.name, term.columns): modelled(settings, term) + _weighted(settings, term)
            for term in settings.terms
        }

    old, new = told(before), told(after)
    every = (Change(key[0], old.get(key, OFF), new.get(key, OFF)) for key in old | new)
    return tuple(change for change in every if change.before != change.after)


def modelled(settings: Settings, term: Term) -> str:
    """A term's kind, with its bins."""
    if "bins" not in term.likelihood.uses:
        return term.kind
    if isinstance(bins := settings.estimation(term).bins, int):
        return f"{bins} equal-frequency bins"
    return "supervised bins" if bins == SUPERVISED else "bins at your edges"


def _weighted(settings: Settings, term: Term) -> str:
    return f", weight {exact(weight)}" if (weight := settings.weight(term)) != 1 else ""


def sentences(before: Settings, found: Found, labels: Ints) -> tuple[str, ...]:
    after, said = found.settings, []
    if not any(map(after.weight, after.terms)):
        return ("No feature tells the class on held-out rows, so the model gives the prior.",)
    groups = _overlapping(found, labels)
    for group in groups[:2]:
        said.append(f"{listed((t.name for t in group), 4)} overlap, so {_shares(after, group)}.")
    if pairs := after.pairs:
        first = f"{listed(pairs[0].columns)} say more together than apart, so they form a pair."
        more = f" So do {listed((pair.name for pair in pairs[1:]), 2)}." * (len(pairs) > 1)
        said.append(first + more)
    told = {n for terms in (*groups[:2], after.pairs) for term in terms for n in term.columns}
    others = [term for term in after.features if told.isdisjoint(term.columns)]
    if slight := [term.name for term in others if after.weight(term) < _SLIGHT]:
        verbs = ("adds", "it counts") if len(slight) == 1 else ("add", "they count")
        said.append(f"{listed(slight, 4)} {verbs[0]} next to nothing new, so {verbs[1]} little.")
    reshaped: dict[str, list[str]] = {}
    for old, new in zip(before.features, after.features, strict=True):
        if modelled(before, old) != modelled(after, new) and after.weight(new) >= _SLIGHT:
            reshaped.setdefault(modelled(after, new), []).append(new.name)
    if reshaped:
        how = "; ".join(f"{listed(names, 3)} as {kind}" for kind, names in reshaped.items())
        said.append(f"Another shape does better for some numbers: {how}.")
    weights = [after.weight(term) for term in after.features]
    span = " to ".join(dict.fromkeys(map(number, (min(weights), max(weights)))))
    return (
        *said,
        f"The features count at {span}, where textbook naive Bayes has 1. Before its weight, no "
        f"factor counts more than {exact(after.cap or np.inf)} to 1.",
    )


def _shares(settings: Settings, group: list[Term]) -> str:
    weights = [settings.weight(term) for term in group]
    for words, share in _SHARES.items():
        if all(abs(weight - share) <= share / 6 for weight in weights):
            return f"each counts about {words}"
    if len(group) > 2:
        return f"each counts at {number(max(weights))} or less"
    return "they count at {} and {}".format(*map(number, weights))


def _overlapping(found: Found, labels: Ints) -> list[list[Term]]:
    """Groups of features whose evidence moves together and is discounted, the strongest first."""
    left = found.scores.copy()
    for label in np.unique(labels):
        left[:, :, labels == label] -= left[:, :, labels == label].mean(axis=2, keepdims=True)
    left = left.reshape(len(left), -1)
    weights = np.array([found.settings.weight(term) for term in found.features])
    lengths = np.maximum(np.linalg.norm(left, axis=1), 1e-9)
    alike = (left @ left.T / np.outer(lengths, lengths) >= _OVERLAP) & (weights < 0.85)
    owner = connected_components(alike & alike.T)[1]
    strength = np.bincount(owner, weights * lengths)
    groups = (np.flatnonzero(owner == at) for at in np.argsort(-strength) if strength[at] > 0)
    return [[found.features[at] for at in group] for group in groups if len(group) > 1]
