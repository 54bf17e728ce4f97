"""What auto-tune changed: setting by setting, and in plain sentences."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nbviz.likelihoods.edges import SUPERVISED
from nbviz.likelihoods.pooling import OTHER
from nbviz.model.settings import Settings
from nbviz.model.spec import Spec
from nbviz.model.terms import Term
from nbviz.table.kinds import IGNORE
from nbviz.wording import counted, exact, joined, listed, number

OFF = "off"
_SLIGHT = 0.1  # A weight below this is next to nothing.
_NUMBERS = {
    "smoothing": "λ",
    "variance_floor": "the variance floor",
    "temperature": "the temperature",
    "cap": "the cap",
}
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
    def described(settings: Settings) -> dict[tuple[str, tuple[str, ...]], str]:
        numbers = {
            "λ": settings.smoothing,
            "cap": settings.cap,
            "temperature": settings.temperature,
            "least rows of a category": settings.spec.min_rows or None,
            "variance floor": settings.spec.variance_floor if after.using("variance") else None,
        }
        texts: dict[tuple[str, tuple[str, ...]], str] = {
            (name, ()): OFF if value is None else number(value) for name, value in numbers.items()
        }
        for term in (term for term in settings.terms if not term.is_code):
            texts[term.name, term.columns] = modelled(settings, term) + _weighted(settings, term)
        return texts

    old, new = described(before), described(after)
    compared = (Change(key[0], old.get(key, OFF), new.get(key, OFF)) for key in old | new)
    return tuple(change for change in compared if change.before != change.after)


def modelled(settings: Settings, term: Term) -> str:
    """A term's kind, with its bins."""
    if "bins" not in term.likelihood.uses:
        return term.kind
    if isinstance(bins := settings.estimation(term).bins, int):
        return f"{bins} equal-frequency bins"
    return "supervised bins" if bins == SUPERVISED else f"{len(bins) + 1} steps"


def _weighted(settings: Settings, term: Term) -> str:
    return f", weight {exact(weight)}" if (weight := settings.weight(term)) != 1 else ""


def sentences(
    before: Settings, after: Settings, overlapping: list[list[Term]], scorecard: bool
) -> tuple[str, ...]:
    if not any(map(after.weight, after.terms)):
        return ("No feature tells the class on held-out rows, so the model gives the prior.",)
    lines = list(_steps(before, after)) if scorecard else []
    groups = overlapping[:2]
    for group in groups:
        lines.append(f"{listed((t.name for t in group), 4)} overlap, so {_shares(after, group)}.")
    if pairs := after.pairs:
        first = f"{listed(pairs[0].columns)} say more together than apart, so they form a pair."
        others = listed((pair.name for pair in pairs[1:]), 2)
        lines.append(f"{first} It also added {others}." if others else first)
    if gaps := [name for name in after.gaps if name not in before.gaps]:
        lines.append(f"A missing value in {listed(gaps, 3)} tells the class too, so it now counts.")
    mentioned = {
        name for terms in (*groups, after.pairs) for term in terms for name in term.columns
    }
    mentioned.update(after.gaps)  # A column whose gaps count does not count little.
    unmentioned = [term for term in after.features if mentioned.isdisjoint(term.columns)]
    if slight := [term.name for term in unmentioned if after.weight(term) < _SLIGHT]:
        adds, counts = ("adds", "it counts") if len(slight) == 1 else ("add", "they count")
        lines.append(f"{listed(slight, 4)} {adds} next to nothing new, so {counts} little.")
    if not scorecard:
        lines += _new_shapes(before, after)
    lines += _overruled(before, after)
    weights = [after.weight(term) for term in after.features]
    span = " to ".join(dict.fromkeys(map(number, (min(weights), max(weights)))))
    return (
        *lines,
        f"The features have weights of {span}, where textbook naive Bayes gives each 1. Before its "
        f"weight, no value changes the odds more than {exact(after.cap or np.inf)} times.",
    )


def _steps(before: Settings, after: Settings) -> Iterator[str]:
    """What a scorecard made of the numbers, and what it had to leave."""
    if stepped := [term.name for term in after.using("bins")]:
        yield f"It cut {counted(len(stepped), 'number')} into a few round steps, with no pairs."
    directed = after.spec.by_column("direction")
    if directed and (free := [name for name in stepped if name not in directed]):
        yield f"Each only rises or only falls, except for {listed(free, 4)}."
    elif directed:
        yield "Each of them only rises or only falls."
    if (rows := after.spec.min_rows) and "categorical" in after.kinds.values():
        yield f"Any categories with under {rows:,} rows count as one, {OTHER}."
    if texts := [
        name for name, kind in after.kinds.items() if kind == IGNORE != before.kinds[name]
    ]:
        yield f"A scorecard has no place for text, so {listed(texts, 3)} is switched off."
    if curves := [
        term.name for term in after.features if term.likelihood.density or term.likelihood.bag
    ]:
        yield f"You set {listed(curves, 3)} by hand, so not every feature is in steps."


def _new_shapes(before: Settings, after: Settings) -> Iterator[str]:
    reshaped: dict[str, list[str]] = {}
    for old, new in zip(before.features, after.features, strict=True):
        if modelled(before, old) != modelled(after, new) and after.weight(new) >= _SLIGHT:
            reshaped.setdefault(modelled(after, new), []).append(new.name)
    if reshaped:
        how = "; ".join(f"{listed(names, 3)} as {kind}" for kind, names in reshaped.items())
        yield f"Some features do better in another shape: {how}."


def _overruled(before: Settings, after: Settings) -> Iterator[str]:
    """Any change of λ, and all else that was set by hand and that a search sets anew."""
    old, new, usual = before.spec, after.spec, Spec()
    phrases = []
    for setting, name in _NUMBERS.items():
        then, now = getattr(old, setting), getattr(new, setting)
        if then != now and (setting == "smoothing" or then != getattr(usual, setting)):
            phrases.append(f"{name} from {number(then)} to {number(now)}")
    if phrases:
        yield f"It changed {joined(phrases)}."
    weights = old.by_column("weight")
    if reset := [name for name, weight in weights.items() if weight != new.column(name).weight]:
        yield f"It set the weight of {listed(reset, 3)} anew."
    if lost := [pair.term.name for pair in old.pairs if not new.pair_of(pair.columns)]:
        yield f"It took out the {'pairs' if lost[1:] else 'pair'} {listed(lost, 3)}."


def _shares(settings: Settings, group: list[Term]) -> str:
    weights = [settings.weight(term) for term in group]
    for words, share in _SHARES.items():
        if all(abs(weight - share) <= share / 6 for weight in weights):
            return f"each counts about {words}"
    if len(group) > 2:
        return f"each counts at {number(max(weights))} or less"
    return "they count at {} and {}".format(*map(number, weights))
