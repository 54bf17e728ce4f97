"""Other naive Bayes models as rivals, and in words how their settings differ."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.tune.summary import modelled
from nbviz.model.posterior import Verdict
from nbviz.model.scorer import Model
from nbviz.model.settings import Settings
from nbviz.model.terms import Encoded
from nbviz.table.features import Features
from nbviz.wording import capitalised, exact, joined, listed, threshold_percent

_NAMED = 3  # Columns in one phrase.
_OF_THE_MODEL = {
    "smoothing": "λ",
    "temperature": "temperature",
    "cap": "cap",
    "variance": "variance",
    "variance_floor": "variance floor",
    "min_rows": "least rows of a category",
}
_OF_A_COLUMN = {"pools": "pools", "direction": "directions", "codes": "codes"}


@dataclass(frozen=True)
class Version:
    """Another naive Bayes, on the rows that a comparison scores."""

    verdict: Verdict
    row: Callable[[int], tuple[Model, Features]]  # For a scored row: its model, and its cells.
    flattered: bool = False  # Some setting was picked on these very rows.

    @classmethod
    def held_out(cls, folds: Folds, settings: Settings, verdict: Verdict) -> "Version":
        return cls(verdict, partial(_held_out_row, folds, settings))

    @classmethod
    def tested(cls, model: Model, features: Features) -> "Version":
        return cls(
            model.verdict(Encoded(features)), lambda at: (model, features.take(np.array([at])))
        )


def _held_out_row(folds: Folds, settings: Settings, at: int) -> tuple[Model, Features]:
    features = folds.training.features.take(folds.rows[[at]])
    return folds.model(int(folds.fold_of[at]), settings), features


def how_it_differs(version: Model, usual: Model) -> str:
    """What the version has, where the usual model has something else."""
    phrases = [*_origin(version, usual), *_columns(version.settings, usual.settings)]
    if version.tuned == usual.tuned:  # Or else a search has set all of these.
        phrases += [*_shapes(version, usual), *_numbers(version.settings, usual.settings)]
    elif version.settings.smoothing != usual.settings.smoothing:
        phrases += [next(_numbers(version.settings, usual.settings))]
    phrases += [*_extras(version.settings, usual.settings), *_rule(version, usual)]
    return f"{capitalised('; '.join(phrases))}." if phrases else "The same settings."


def _origin(version: Model, usual: Model) -> Iterator[str]:
    if version.spec.family != usual.spec.family:
        yield f"the {version.spec.family} family"
    if version.tuned == usual.tuned:
        return
    if version.tuned is None:
        yield "not tuned"
    elif usual.tuned and usual.tuned.goal.scorecard == version.tuned.goal.scorecard:
        yield "tuned in another search"
    else:
        yield "tuned as a scorecard" if version.tuned.goal.scorecard else "tuned for the best score"


def _columns(version: Settings, usual: Settings) -> Iterator[str]:
    """Which are used, and as what."""
    own, other = (
        {name: modelled(one, term) for term in one.features for name in term.columns}
        for one in (version, usual)
    )
    if lacking := [name for name in other if name not in own]:
        yield f"without {listed(lacking, _NAMED)}"
    if added := [name for name in own if name not in other]:
        yield f"also with {listed(added, _NAMED)}"
    by_kind = defaultdict[str, list[str]](list)
    for name, kind in own.items():
        if kind != other.get(name, kind):
            by_kind["in steps" if kind.endswith(" steps") else f"as {kind}"].append(name)
    yield from (f"{listed(names, _NAMED)} {kind}" for kind, names in by_kind.items())


def _shapes(version: Model, usual: Model) -> Iterator[str]:
    """Of the columns that both use in the same way."""
    own, other = version.settings.spec, usual.settings.spec
    shared = [name for name in version.used if version.kinds[name] == usual.kinds.get(name)]
    moved = (
        name
        for name in shared
        if isinstance(edges := own.column(name).bins, tuple)
        and isinstance(others := other.column(name).bins, tuple)
        and len(edges) == len(others)
        and edges != others
    )
    if names := list(moved):
        yield f"other edges for {listed(names, _NAMED)}"
    for setting, plural in _OF_A_COLUMN.items():
        here, there = own.by_column(setting), other.by_column(setting)
        if names := [name for name in shared if (here.get(name) or 0) != (there.get(name) or 0)]:
            yield f"other {plural} for {listed(names, _NAMED)}"
    twins = ((pair, other.pair_of(pair.columns)) for pair in own.pairs)
    if pairs := [pair.term.name for pair, twin in twins if twin not in (None, pair)]:
        yield f"other cells or weights for {listed(pairs, 2)}"
    gaps = (name for name in shared if own.column(name).gap and other.column(name).gap)
    if names := [n for n in gaps if own.column(n).gap_weight != other.column(n).gap_weight]:
        yield f"another weight for the gaps in {listed(names, _NAMED)}"
    weights = {name: (own.column(name).weight, other.column(name).weight) for name in shared}
    weights = {name: both for name, both in weights.items() if both[0] != both[1]}
    if len(weights) > _NAMED:
        yield f"other weights for {listed(weights, _NAMED)}"
    else:
        for name, (mine, theirs) in weights.items():
            yield f"{listed([name])} at weight {exact(mine)}, not {exact(theirs)}"


def _numbers(version: Settings, usual: Settings) -> Iterator[str]:
    def written(value: float | str | None) -> str:
        return "off" if value is None else value if isinstance(value, str) else exact(value)

    for setting, name in _OF_THE_MODEL.items():
        mine, theirs = getattr(version.spec, setting), getattr(usual.spec, setting)
        if mine != theirs:
            yield f"with {name} {written(mine)}, not {written(theirs)}"


def _extras(version: Settings, usual: Settings) -> Iterator[str]:
    for word, one, other in (("with", version, usual), ("without", usual, version)):
        if pairs := [pair.name for pair in one.pairs if not other.spec.pair_of(pair.columns)]:
            yield f"{word} the {'pairs' if pairs[1:] else 'pair'} {listed(pairs, 2)}"
        if gaps := [name for name in one.gaps if name not in other.gaps]:
            yield f"{word} the gaps in {listed(gaps, _NAMED)} as evidence"


def _rule(version: Model, usual: Model) -> Iterator[str]:
    own, other = version.settings.spec, usual.settings.spec
    if own.threshold != other.threshold:
        limits = (own.threshold or {}).items()
        shown = [f"a threshold of {threshold_percent(at)} for {listed([to])}" for to, at in limits]
        yield joined(shown) or "no threshold"
    if own.costs != other.costs:
        yield "deciding by other costs" if own.costs else "deciding without costs"
    if (own.priors, own.smooth_prior) != (other.priors, other.smooth_prior):
        yield "other priors" if own.priors else "priors from the table"
