"""From labelled rows to a model: kinds, then counts, then estimates.

Nothing here warns, or loads scikit-learn, which would double the time to the first page.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from nbviz.errors import InputError, Note, added_up, remedy
from nbviz.model.giveaways import seen_in_the_classes
from nbviz.model.idle import idle_settings, unseen_pool_values
from nbviz.model.keywords import with_keywords
from nbviz.model.kinds import code_note, decide_kinds, guessed_codes, overruled, require_numbers
from nbviz.model.scorer import Model, number_notes
from nbviz.model.settings import Settings
from nbviz.model.spec import RULE, Spec
from nbviz.model.statistics import Statistics
from nbviz.model.training import Training, require_classes
from nbviz.table.date_parts import DatePart, has_time_of_day
from nbviz.table.features import Features
from nbviz.table.kinds import IGNORE
from nbviz.table.names import Vocabulary, spell
from nbviz.wording import listed


class _Doubt(Note):
    """More rows may end a doubt, such as a column's constancy, so these are always made anew."""


def settle(
    spec: Spec, training: Training, likenesses: Features | None = None
) -> tuple[Settings, tuple[Note, ...]]:
    """The settings that a spec comes to on these rows, and a note on each decision.

    The rows must have the parts of their dates: see `Training.with_dates`. If they are a sample,
    `likenesses` stand for the whole columns.
    """
    spec = spec.only(training.features)
    features = training.as_repeated() if likenesses is None else likenesses
    for name in spec.codes:
        require_numbers(features, name, "given codes")
    found = guessed_codes(features, _open_to_codes(spec, features.names.names))
    spec = spec.with_each("codes", found)
    kinds, notes = decide_kinds(
        features, spec.family, spec.kinds, spec.by_column("direction"), spec.dates, spec.codes
    )
    if spec.kinds_from_classes:
        free = [
            name for name in kinds if not (spec.column(name).kind or spec.column(name).direction)
        ]
        kinds, notes = seen_in_the_classes(training, kinds, free, notes)
    settings = Settings.of(spec, training.names, kinds)
    if spec.guess_codes:
        in_effect = (name for name in settings.codes if settings.codes_of(name))
        notes += tuple(code_note(name, settings.codes[name]) for name in in_effect)
    for pair in settings.pairs:
        for name, edges in zip(pair.columns, pair.edges, strict=True):
            if edges and pair in settings.terms:
                require_numbers(training.features, name, "cut at edges")
    return settings, notes


def _open_to_codes(spec: Spec, columns: Iterable[str]) -> list[str]:
    """The columns whose codes are to be guessed."""
    given = spec.kinds | spec.by_column("codes")
    return [name for name in columns if spec.guess_codes and name not in given]


def fit(spec: Spec, training: Training) -> Model:
    require_classes(training.classes, training.target)
    return add_rows(None, spec, training)


def add_rows(model: Model | None, spec: Spec, training: Training, classes: Any = None) -> Model:
    """The model with these rows counted too. With no model they fix the kinds and the codes."""
    if model is None:
        if not len(training):
            require_classes(training.classes, training.target)
        training = training.with_dates(spec.dates)
        features = training.features
        # Priors and costs may name classes that are yet to come, so they wait for the counts.
        settings, decided = settle(spec.without(RULE), training)
        statistics = Statistics.count(training, settings)
        notes = [*training.notes, *decided]
    elif model.statistics.stated:
        raise InputError("A model with stated parameters cannot count rows. Fit a new one.")
    else:
        settings = model.settings
        features, absent = model.align(training.features)
        counted = list(model.statistics.terms)
        more = Statistics.count(replace(training, features=features), settings, counted)
        statistics = model.statistics.merge(more)
        notes = [*model.notes, *absent, *training.notes]
        notes += _hours_missed(settings, features) + _codes_missed(spec, settings, features)
    if classes is not None:
        statistics = statistics.among(np.asarray(classes))
    new = estimate(statistics, _with_codes(spec, settings.codes), settings.kinds)
    new = replace(new, tuned=model.tuned.without_scores() if model and model.tuned else None)
    return noted(new, [*notes, *number_notes(new.settings, features)])


def _hours_missed(settings: Settings, features: Features) -> list[Note]:
    message = "its hour is not used, because the rows that came first had no time of day."
    plain = (name for name in settings.dates if DatePart(name, "hour").name not in settings.kinds)
    return [Note(name, message) for name in plain if has_time_of_day(features[name])]


def _codes_missed(spec: Spec, settings: Settings, features: Features) -> list[Note]:
    """On codes in later rows that the first ones, which came to these `settings`, did not have."""
    numeric = (
        name for term in settings.features if term.likelihood.numeric for name in term.columns
    )
    spec = spec.with_each("codes", dict.fromkeys(spec.codes))  # Such a column may have more.
    advice = remedy("If it is a code, name it", "codes")
    why = "is taken as an amount, because it was no code in the rows that came first."
    return [
        Note(name, f"{spell(code)} {why}", remedy=advice)
        for name, codes in guessed_codes(features, _open_to_codes(spec, numeric)).items()
        for code in codes
        if code not in settings.codes_of(name)
    ]


def _with_codes(spec: Spec, codes: Mapping[str, tuple[float, ...]]) -> Spec:
    """With these codes, in the columns whose own it leaves to be guessed."""
    left_open = (name for name in codes if spec.guess_codes and spec.column(name).codes is None)
    return spec.with_each("codes", {name: codes[name] for name in left_open})


def estimate(statistics: Statistics, spec: Spec, kinds: Mapping[str, str] | None = None) -> Model:
    """The model that a spec gives. Its kinds, or these, are laid over those that were counted."""
    spec = _with_codes(spec.only(statistics.kinds), statistics.codes)
    settings = Settings.of(spec, statistics.names, {**statistics.kinds, **(kinds or spec.kinds)})
    split = {part.column for part in settings.date_parts.values()}
    if whole := [name for name in settings.dates if name not in split]:
        raise InputError(f"The parts of {listed(whole)} were not counted. Fit the model again.")
    return replace(Model.of(statistics, settings), named=frozenset(spec.kinds))


def noted(model: Model, notes: Iterable[Note]) -> Model:
    earlier = added_up(note for note in notes if not isinstance(note, _Doubt))
    parts = (model.terms[term].likelihood for term in model.settings.features)
    doubts = [Note(part.column, part.doubt) for part in parts if part.doubt]
    doubts += [*idle_settings(model.settings), *unseen_pool_values(model)]
    return replace(model, notes=(*earlier, *(_Doubt(**vars(doubt)) for doubt in doubts)))


def require_the_same_rows(model: Model, spec: Spec, advice: str) -> None:
    """Another family, or other dates, would have been counted differently."""
    if spec.family != model.spec.family:
        raise InputError(f"Another family needs the rows. {advice}")
    if set(spec.dates) != set(model.settings.dates):
        raise InputError(f"Other dates need the rows. {advice}")


def adjust(model: Model, keywords: Mapping[str, Any]) -> Model:
    """The model under changed keywords, with no rows read."""
    counted = model.statistics.kinds
    spec = with_keywords(model.spec, keywords, Vocabulary(counted), model.names)
    require_the_same_rows(model, spec, "Fit the model again.")
    asked = spec.kinds if "kinds" in keywords else {}
    # These go back to the kinds that were counted, and a clone must be told those.
    back = list(model.named) if "kinds" in keywords else []
    for name in model.spec.by_column("direction").keys() - spec.by_column("direction").keys():
        if spec.column(name).kind != IGNORE:
            back.append(name)
    spec = spec.with_kinds({name: counted[name] for name in back if name not in asked})
    changed = noted(replace(estimate(model.statistics, spec), tuned=model.tuned), model.notes)
    unmet = (overruled(name, kind) for name, kind in asked.items() if changed.kinds[name] != kind)
    return replace(changed, notes=(*changed.notes, *(_Doubt(**vars(note)) for note in unmet)))
