"""From what was opened, to labelled rows and a model: fitted, reopened or stated."""

import json
from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from nbviz.analysis.heldout.sampling import sample_rows
from nbviz.errors import InputError, Note
from nbviz.model.fitting import estimate, fit, noted
from nbviz.model.saving import Saved
from nbviz.model.scorer import Model
from nbviz.model.settings import Arguments, Settings
from nbviz.model.stated import stated_statistics
from nbviz.model.statistics import Statistics
from nbviz.model.terms import Encoded
from nbviz.model.training import Training
from nbviz.model.weighting import checked_pairs, pair_items, weight_items
from nbviz.project.caches import Parsed
from nbviz.project.recipe import Recipe, Stated
from nbviz.table.features import Features
from nbviz.table.names import spell
from nbviz.table.target import cut_into_classes, find_column, guess_target, in_reading_order
from nbviz.wording import listed

_PROBED_ROWS = 1000


def labelled_rows(parsed: Parsed, recipe: Recipe) -> tuple[str | None, Training | None]:
    saved = parsed.saved
    if parsed.table is None:
        return saved.model.statistics.target if saved else None, None
    frame, cut = parsed.table.frame, recipe.cut
    named = recipe.target or (saved and saved.model.statistics.target)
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
        training = recipe.roles.applied(training.in_order(in_reading_order(training.classes)))
        return _for_saved(training, saved) if saved else training

    return target, parsed.results.get((target, cut, recipe.framing, recipe.roles, "rows"), encode)


def _for_saved(training: Training, saved: Saved) -> Training:
    """The rows under a saved model's own columns, so that its settings apply to them."""
    model = saved.model
    if (found := tuple(map(spell, training.classes))) != model.names:
        raise InputError(
            f"The table's classes are {listed(found)}, but the model's are {listed(model.names)}. "
            "Add the table that the model was fitted on."
        )
    features, _ = model.align(training.features)
    if absent := [name for name in model.used if name not in features]:
        raise InputError(f"The table lacks the model's columns {listed(absent)}.")
    names = list(model.kinds)
    own = Features(names, features.index, lambda at: features[names[at]].values)
    return replace(training, features=own.typed(model.statistics.schema))


def fitted_on(model: Model, training: Training) -> bool:
    """Whether counting these rows gives the model again. A saved one may meet another table."""
    if not np.array_equal(np.bincount(training.labels), model.statistics.class_counts):
        return False
    again = Model.of(Statistics.count(training, model.settings), model.settings)
    some = Encoded(training.encoded, sample_rows(training.labels, _PROBED_ROWS))
    return np.allclose(again.log_likelihood(some), model.log_likelihood(some), 1e-6, 1e-6)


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
            return noted(estimate(parsed.saved.model.statistics, arguments), ()), arguments
        except InputError:
            if rows is None:
                raise
    if rows is None:
        return noted(estimate(_stated(stated), arguments), ()), arguments
    for name in ("kinds", "bins"):  # A column that became the target takes its settings along.
        if isinstance(own := getattr(arguments, name), dict):
            arguments = arguments.but(**{name: {k: own[k] for k in own if k in rows.features}})
    if parsed.saved is not None and arguments.family == parsed.saved.arguments.family:
        kinds = {**parsed.saved.model.statistics.kinds, **(arguments.kinds or {})}
        arguments = arguments.but(kinds=kinds)
    # Rows are counted once for each choice of kinds, pair and gap. The rest is arithmetic.
    counting = Arguments(arguments.family, arguments.kinds)
    key = (rows_key, "counted", json.dumps(counting.given()))
    counted = parsed.results.get(key, lambda: fit(counting, rows))
    arguments, dropped = _fitting_pairs(arguments, counted.kinds)
    settings, terms = Settings.of(arguments, counted.names, counted.kinds), {}
    for term in settings.terms[len(settings.features) :]:
        count = partial(term.count, rows.encoded, rows.labels, len(rows.classes))
        terms[term] = parsed.results.get((rows_key, term), count)
    statistics = replace(counted.statistics, terms={**counted.statistics.terms, **terms})
    return noted(Model.of(statistics, settings), [*counted.notes, *dropped]), arguments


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


def _stated(given: Stated | None) -> Statistics:
    given = given or Stated(priors={})
    categorical, gaussian = given.get("categorical", {}), given.get("gaussian", {})
    return stated_statistics(given["priors"], categorical, gaussian)
