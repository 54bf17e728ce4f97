"""From what was opened, to labelled rows and a model: fitted, reopened or stated."""

import json
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec
import numpy as np

from nbviz.analysis.heldout.sampling import sample_rows
from nbviz.errors import InputError, Note
from nbviz.likelihoods.gap import GAP
from nbviz.model.fitting import estimate, fit, noted
from nbviz.model.saving import Saved
from nbviz.model.scorer import Model
from nbviz.model.settings import Arguments, Settings
from nbviz.model.shaping import checked_dates
from nbviz.model.stated import stated_statistics
from nbviz.model.statistics import Statistics
from nbviz.model.terms import Encoded
from nbviz.model.training import Training
from nbviz.model.units import Units
from nbviz.model.weighting import checked_pairs, pair_items, weight_items
from nbviz.project.caches import Parsed
from nbviz.project.recipe import Recipe, Stated
from nbviz.table.date_parts import is_part_name
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary, spell
from nbviz.table.schema import EARLIER
from nbviz.table.target import cut_into_classes, find_column, guess_target, in_reading_order
from nbviz.wording import listed

_PROBED_ROWS = 1000


def labelled_rows(parsed: Parsed, recipe: Recipe) -> tuple[str | None, Training | None]:
    saved = parsed.saved
    if parsed.table is None:
        return saved.model.statistics.target if saved else None, None
    frame, cut = parsed.table.frame, recipe.cut
    named = recipe.target or (saved.model.statistics.target if saved else None)
    guessed = named or parsed.results.get("target", lambda: guess_target(frame))
    target = find_column(frame, str(guessed))
    if cut is not None and cut not in range(2, 21):
        raise InputError("A target can be cut into 2 to 20 classes.")

    if cut and recipe.framing.relabels:
        raise InputError("The ranges of a cut target cannot be merged. Cut it into fewer instead.")

    def encode() -> Training:
        framing = recipe.framing
        framing.check(frame, target)
        training = Training.framed(
            frame, target, framing, lambda y: cut_into_classes(y, cut) if cut else y
        )
        training = training.in_order(in_reading_order(training.classes))
        dates = [name for name in recipe.dates if name in training.features]
        training = recipe.roles.applied(training, dates=dates)
        training = (
            _for_saved(training, saved, recipe.dates) if saved else training.with_dates(dates)
        )
        if recipe.earlier_rules:
            training = _under_earlier_rules(training)
        alike = [name for name in recipe.copies or () if name in training.features]
        if alike and training.units is None:
            return replace(training, units=Units.of_copies(training.features, alike))
        return training

    key = (msgspec.structs.replace(recipe, target=target).question, recipe.dates, "rows")
    return target, parsed.results.get(key, encode)


def _under_earlier_rules(training: Training) -> Training:
    schema = {name: EARLIER.get(held, held) for name, held in training.schema.items()}
    return replace(training, features=training.features.typed(schema))


def _for_saved(training: Training, saved: Saved, dates: Sequence[str]) -> Training:
    """The rows under a saved model's own columns, so that its settings apply to them."""
    model = saved.model
    if (classes := tuple(map(spell, training.classes))) != model.names:
        raise InputError(
            f"The table's classes are {listed(classes)}, but the model's are "
            f"{listed(model.names)}. Add the table that the model was fitted on."
        )
    features, _ = model.align(training.features)
    if absent := [name for name in model.inputs if name not in features]:
        raise InputError(f"The table lacks the model's columns {listed(absent)}.")
    names = [name for name in model.kinds if name in model.columns or model.source(name) in dates]
    selected = Features(names, features.index, lambda at: features[names[at]].values)
    training = replace(training, features=selected.typed(model.statistics.schema))
    return training.with_dates([name for name in dates if name not in model.settings.dates])


def fitted_on(model: Model, training: Training) -> bool:
    """Whether counting these rows gives the model again. A saved one may meet another table."""
    if not np.array_equal(np.bincount(training.labels), model.statistics.class_counts):
        return False
    again = Model.of(Statistics.count(training, model.settings), model.settings)
    sample = Encoded(training.encoded, sample_rows(training.labels, _PROBED_ROWS))
    return np.allclose(again.log_likelihood(sample), model.log_likelihood(sample), 1e-6, 1e-6)


def estimated(
    parsed: Parsed,
    rows_key: Hashable,
    rows: Training | None,
    arguments: Arguments,
    stated: Stated | None,
) -> tuple[Model, Arguments]:
    """The model, and those of the arguments that apply to it.

    A saved model keeps its own statistics, unless the arguments need its table counted anew.
    """
    if parsed.saved is not None:
        try:
            if arguments.family != parsed.saved.arguments.family:
                raise InputError(
                    "Another family needs the rows. Add the model's table in the sidebar."
                )
            opened = parsed.saved.model
            if checked_dates(arguments.dates, Vocabulary(opened.kinds)) != opened.settings.dates:
                raise InputError("Other dates need the rows. Add the model's table in the sidebar.")
            return noted(estimate(parsed.saved.model.statistics, arguments), ()), arguments
        except InputError:
            if rows is None:
                raise
    if rows is None:
        return noted(estimate(_stated(stated), arguments), ()), arguments
    if parsed.saved is not None and arguments.family == parsed.saved.arguments.family:
        kinds = {**parsed.saved.model.statistics.kinds, **(arguments.kinds or {})}
        arguments = arguments.but(kinds=kinds)
    arguments = _for_columns(arguments, rows.features)
    # Rows are counted once for each choice of kinds, pair and gap. The rest is arithmetic.
    counting = Arguments(
        arguments.family, arguments.kinds, monotone=arguments.monotone, dates=arguments.dates
    )
    key = (rows_key, "counted", json.dumps(counting.given()))
    counted = parsed.results.get(key, lambda: fit(counting, rows))
    arguments, dropped = _fitting_pairs(arguments, counted.kinds)
    settings = Settings.of(arguments, counted.names, counted.kinds)
    terms = {}
    for term in settings.terms[len(settings.features) :]:
        count = partial(term.count, rows.encoded, rows.labels, len(rows.classes))
        terms[term] = parsed.results.get((rows_key, term), count)
    statistics = replace(counted.statistics, terms={**counted.statistics.terms, **terms})
    return noted(Model.of(statistics, settings), [*counted.notes, *dropped]), arguments


def _for_columns(arguments: Arguments, features: Features) -> Arguments:
    """A column that became the target, or got a role, takes its settings along.

    Those of a date's parts wait while the parts are not features.
    """

    def waits(key: Any) -> bool:
        names = key if isinstance(key, list | tuple) else [str(key).removesuffix(GAP)]
        return any(is_part_name(str(name)) and name not in features for name in names)

    if arguments.weights:
        weights = [item for item in weight_items(arguments.weights) if not waits(item[0])]
        arguments = arguments.but(weights=weights)
    if arguments.pairs:
        arguments = arguments.but(
            pairs=[pair for pair in pair_items(arguments.pairs) if not waits(pair[0])]
        )
    if isinstance(arguments.gaps, list):
        arguments = arguments.but(gaps=[name for name in arguments.gaps if not waits(name)])
    for setting in ("kinds", "bins", "pool", "monotone"):
        if isinstance(by_column := getattr(arguments, setting), dict):
            left = {name: value for name, value in by_column.items() if name in features}
            arguments = arguments.but(**{setting: left})
    return arguments.but(dates=[name for name in arguments.dates or () if name in features] or None)


def _fitting_pairs(arguments: Arguments, kinds: Mapping[str, str]) -> tuple[Arguments, list[Note]]:
    """A pair waits while another kind of one of its columns leaves it without a grid."""
    pairs, dropped = [], {}
    for item in pair_items(arguments.pairs):
        try:
            checked_pairs([item], kinds)
        except InputError:
            dropped[tuple(item[0])] = "left out, because its cells do not fit its columns' kinds."
        else:
            pairs.append(item)
    weights = [item for item in weight_items(arguments.weights) if item[0] not in dropped]
    notes = [Note(" × ".join(map(str, pair)), why) for pair, why in dropped.items()]
    return arguments.but(pairs=pairs, weights=weights) if dropped else arguments, notes


def _stated(stated: Stated | None) -> Statistics:
    stated = stated or Stated(priors={})
    categorical, gaussian = stated.get("categorical", {}), stated.get("gaussian", {})
    return stated_statistics(stated["priors"], categorical, gaussian)
