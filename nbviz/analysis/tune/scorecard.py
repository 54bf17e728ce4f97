"""The scorecard's part of the search: every number becomes a few steps, and text is left out."""

from collections.abc import Collection
from functools import partial

import numpy as np

from nbviz.analysis.tune import steps
from nbviz.analysis.tune.weights import Weigher
from nbviz.arrays import Floats
from nbviz.errors import InputError
from nbviz.likelihoods import KINDS
from nbviz.likelihoods.base import Bins
from nbviz.model.settings import Settings
from nbviz.model.terms import Term
from nbviz.model.training import Training
from nbviz.table.kinds import IGNORE


def in_steps(
    weigher: Weigher, settings: Settings, keep: Collection[str]
) -> tuple[Settings, list[str]]:
    """The settings of a scorecard, and the columns whose edges were chosen here.

    A column to `keep` stays as it is, though its bins may be given a direction.
    """
    rows = weigher.folds.training
    classes = rows.names

    def loss_alone(name: str, bins: Bins, direction: steps.Direction) -> float:
        favoured = None if direction is None else classes[direction]
        alone = settings.plain({name: "binned"}).but(cap=settings.cap)
        alone = alone.with_column(name, bins=bins, direction=favoured)
        return weigher.loss_alone(weigher.relative(weigher.folds.log_likelihood(alone)))

    def directions(name: str) -> list[steps.Direction]:
        column = settings.spec.column(name)
        if column.direction is not None:
            return [classes.index(column.direction)]
        return [0, 1, None] if len(classes) == 2 and not column.any_shape else [None]

    kinds, directed = dict(settings.kinds), {}
    edges = {}
    for name, kind in settings.kinds.items():
        if kind == IGNORE or settings.pools_of(name):
            continue
        direction: steps.Direction = None
        if name in keep:
            if "bins" in KINDS[kind].uses:
                kept = settings.estimation(Term(kind, (name,))).bins
                loss = partial(loss_alone, name, kept)
                direction, _ = steps.choose_direction(directions(name), loss)
        elif KINDS[kind].text:
            kinds[name] = IGNORE
        elif KINDS[kind].numeric or rows.features[name].type == "number":
            numbers = _amounts(rows, settings, name)
            distinct = len(np.unique(numbers[~np.isnan(numbers)]))
            if distinct > 2 or KINDS[kind].numeric:
                kinds[name] = "binned"
            if distinct > 1 and kinds[name] == "binned":
                loss_at = partial(loss_alone, name)
                edges[name], direction = steps.choose_steps(numbers, directions(name), loss_at)
        if direction is not None:
            directed[name] = classes[direction]
    if all(kind == IGNORE for kind in kinds.values()):
        raise InputError("A scorecard needs numbers or categories, and this model has only text.")
    spec = settings.spec.with_kinds(kinds).with_each("bins", edges).with_each("direction", directed)
    return settings.with_spec(spec), list(edges)


def merged_steps(rows: Training, settings: Settings, name: str) -> steps.Edges:
    """A column's edges, without those between steps that the rows cannot tell apart.

    Merge only once the weights are fitted: steps that the classes picked would flatter them.
    """
    edges = settings.spec.column(name).bins
    assert isinstance(edges, tuple)
    favoured = settings.direction_of(name)
    direction = None if favoured is None else rows.names.index(favoured)
    numbers = _amounts(rows, settings, name)
    return steps.fewest_steps(numbers, rows.labels, len(rows.classes), edges, direction)


def _amounts(rows: Training, settings: Settings, name: str) -> Floats:
    return rows.features[name].without(settings.codes.get(name, ())).numbers
