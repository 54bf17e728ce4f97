"""From what was opened, to labelled rows and a model: fitted, reopened or stated."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbviz.analysis.heldout.sampling import sample_rows
from nbviz.errors import InputError, Note
from nbviz.likelihoods.base import Statistic
from nbviz.model.fitting import estimate, fit, noted, require_the_same_rows
from nbviz.model.kinds import guessed_codes
from nbviz.model.saved import Saved
from nbviz.model.scorer import Model
from nbviz.model.search import Search
from nbviz.model.settings import Settings, pair_misfit
from nbviz.model.spec import CODES, Spec
from nbviz.model.stated import stated_statistics
from nbviz.model.statistics import Statistics
from nbviz.model.terms import Encoded, Term
from nbviz.model.together import with_found_units
from nbviz.model.training import Training
from nbviz.model.units import Units
from nbviz.project.caches import Parsed, with_its_table
from nbviz.project.recipe import Question, Recipe, Stated
from nbviz.table.features import Features
from nbviz.table.kinds import guess_kind, is_long_id, is_running, numeric_kind
from nbviz.table.schema import tokenised
from nbviz.table.target import cut_into_classes, equal_cuts, find_column, guess_target
from nbviz.wording import listed

_PROBED_ROWS = 1000
_COUNTING = ("family", "kinds_from_classes", "kind", "direction", "date_parts", *CODES)


def question_of(parsed: Parsed, recipe: Recipe) -> Question:
    """The recipe's, with its target as the table spells it, or else as guessed."""
    saved = parsed.saved.model.statistics.target if parsed.saved else None
    question = replace(recipe.question, orders=tuple(recipe.orders.items()))
    if parsed.table is None:
        return replace(question, target=saved)
    named = recipe.target or saved or _guessed_target(parsed)
    return replace(question, target=find_column(parsed.table.frame, named))


@with_its_table
def _guessed_target(parsed: Parsed) -> str:
    assert parsed.table is not None
    return str(guess_target(parsed.table.frame))


@with_its_table
def cut_edges(parsed: Parsed, question: Question) -> tuple[float, ...]:
    """Those of a cut target. They are the first rows', so later ones answer the same question."""
    if parsed.saved and parsed.saved.reading.cut == question.cut:
        return parsed.saved.reading.cut_edges or ()
    assert parsed.table is not None
    first = question.framing.narrowed(parsed.first_rows)
    rows = first if len(first) else question.framing.narrowed(parsed.table.frame)
    return equal_cuts(rows[question.target], question.cut or 1)


@with_its_table
def labelled_rows(parsed: Parsed, question: Question, dates: Sequence[str]) -> Training | None:
    if parsed.table is None:
        return None
    frame, cut, framing = parsed.table.frame, question.cut, question.framing
    if cut is not None and cut not in range(2, 21):
        raise InputError("A target can be cut into 2 to 20 classes.")
    if cut and framing.relabels:
        raise InputError("The ranges of a cut target cannot be merged. Cut it into fewer instead.")
    target = str(question.target)
    framing.check(frame, target)
    rows = Training.framed(
        frame, target, framing,
        lambda y: cut_into_classes(y, cut_edges(parsed, question)) if cut else y,
    )  # fmt: skip
    present = [name for name in dates if name in rows.features]
    rows = question.roles.applied(rows, dates=present)
    rows = _for_saved(rows, parsed.saved, dates) if parsed.saved else rows.with_dates(present)
    saved = parsed.saved.model.statistics.orders if parsed.saved else {}
    rows = replace(rows, orders={**parsed.table.orders, **saved, **dict(question.orders)})
    if question.tokeniser != "unicode":
        schema = {name: tokenised(held, question.tokeniser) for name, held in rows.schema.items()}
        rows = replace(rows, features=rows.features.typed(schema))
    alike = [name for name in question.copies if name in rows.features]
    if alike and rows.units is None:
        return replace(rows, units=Units.of_copies(rows.features, alike))
    # The cases of a count repeat by design.
    return rows if question.roles.count else with_found_units(rows, not question.shuffle)


def rows_of(parsed: Parsed, recipe: Recipe) -> Training | None:
    return labelled_rows(parsed, question_of(parsed, recipe), recipe.dates)


def _for_saved(training: Training, saved: Saved, dates: Sequence[str]) -> Training:
    """The rows under a saved model's own columns, so that its settings apply to them."""
    model = saved.model
    if training.names != model.names:
        raise InputError(
            f"The table's classes are {listed(training.names)}, but the model's are "
            f"{listed(model.names)}. Open this table on its own instead."
        )
    features, _ = model.align(training.features)
    if absent := [name for name in model.inputs if name not in features]:
        raise InputError(f"The table lacks the model's columns {listed(absent)}.")
    names = [name for name in model.kinds if name in model.columns or model.source(name) in dates]
    selected = Features(names, features.index, lambda at: features[names[at]].values)
    training = replace(training, features=selected.typed(model.statistics.schema))
    later = (name for name in dates if name not in model.settings.dates)
    return training.with_dates([name for name in later if name in selected])


@with_its_table
def is_another_table(parsed: Parsed, question: Question) -> bool:
    """Whether there are a saved model and rows, and it was not fitted on just those."""
    if parsed.saved is None:
        return False
    model = parsed.saved.model
    rows = labelled_rows(parsed, question, model.settings.dates)
    return rows is not None and not _fitted_on(model, rows)


def _fitted_on(model: Model, training: Training) -> bool:
    """Whether counting these rows gives the model again."""
    if not np.array_equal(np.bincount(training.labels), model.statistics.class_counts):
        return False
    again = Model.of(Statistics.count(training, model.settings), model.settings)
    sample = Encoded(training.encoded, sample_rows(training.labels, _PROBED_ROWS))
    return np.allclose(again.log_likelihood(sample), model.log_likelihood(sample), 1e-6, 1e-6)


@with_its_table
def model_of(
    parsed: Parsed,
    question: Question,
    spec: Spec,
    stated: Stated | None,
    search: Search | None,
    refit: bool,
) -> Model:
    """A saved model keeps its own statistics, unless it is to `refit` or the spec needs others."""
    rows = labelled_rows(parsed, question, spec.dates)
    if search is not None:
        search = search if rows is None else _for_columns(search, rows.features)
        return replace(model_of(parsed, question, spec, stated, None, refit), tuned=search)
    if parsed.saved is not None:
        opened = parsed.saved.model
        try:
            if not refit:
                require_the_same_rows(opened, spec, "Add the model's table in the sidebar.")
                orders = {**opened.statistics.orders, **(rows.orders if rows else {})}
                return noted(estimate(replace(opened.statistics, orders=orders), spec), ())
        except InputError:
            if rows is None:
                raise
        if spec.family == opened.spec.family:
            spec = spec.with_kinds({**opened.statistics.kinds, **spec.kinds})
    if rows is None:
        return noted(estimate(_stated(stated), spec), ())
    # Rows are counted once for each choice of kinds, pair and gap. The rest is arithmetic.
    counting = Spec().taking(_COUNTING, spec)
    counted, dates = _counted(parsed, question, counting), spec.dates
    spec = spec.only(rows.features).taking(["codes"], counted.settings.spec)
    spec, dropped = _fitting_pairs(spec, counted)
    settings = Settings.of(spec, counted.names, counted.kinds)
    extras = [term for term in settings.terms if term.is_pair or term.is_gap]
    terms = {term: _statistic(parsed, question, dates, term) for term in extras}
    statistics = replace(counted.statistics, terms={**counted.statistics.terms, **terms})
    model = replace(Model.of(statistics, settings), named=counted.named)
    return noted(model, [*counted.notes, *dropped])


def with_new_codes(spec: Spec, model: Model, rows: Training, earlier: Training | None) -> Spec:
    """With the codes that these rows have and `earlier` ones had not, where the model lacks them.

    A saved or a tuned model has its codes written down, so they would not be guessed again.
    """
    amounts = (term for term in model.settings.features if term.likelihood.numeric)
    columns = [name for term in amounts for name in term.columns if spec.column(name).codes != ()]
    for name, codes in guessed_codes(rows.features, columns if spec.guess_codes else ()).items():
        had = guessed_codes(earlier.features, [name]).get(name, ()) if earlier else ()
        known = model.settings.codes_of(name)
        if new := {*codes} - {*had, *known}:
            spec = spec.with_column(name, codes=tuple(sorted({*known, *new})))
    return spec


@with_its_table
def long_ids_as_amounts(parsed: Parsed, question: Question, spec: Spec) -> Spec:
    """With a number's kind for each column that only its length would make an ID."""
    rows = labelled_rows(parsed, question, spec.dates)
    if rows is None or parsed.saved is not None:
        return spec
    unnamed = (name for name in rows.features.names.names if spec.column(name).kind is None)
    columns = [rows.features[name] for name in unnamed if is_long_id(rows.features[name])]
    amounts = (column for column in columns if not is_running(column))
    return spec.with_kinds({one.name: numeric_kind(one, spec.family).kind for one in amounts})


@with_its_table
def _counted(parsed: Parsed, question: Question, spec: Spec) -> Model:
    rows = labelled_rows(parsed, question, spec.dates)
    assert rows is not None
    return fit(spec.only(rows.features), rows)


@with_its_table
def _statistic(parsed: Parsed, question: Question, dates: Sequence[str], term: Term) -> Statistic:
    rows = labelled_rows(parsed, question, dates)
    assert rows is not None
    return term.count(rows.encoded, rows.labels, len(rows.classes))


def _for_columns(search: Search, features: Features) -> Search:
    """Any kind that it leaves open is the family's guess."""

    def decided(spec: Spec) -> Spec:
        open_ = (name for name, column in spec.columns.items() if column.kind is None)
        return spec.with_kinds({n: guess_kind(features, n, spec.family).kind for n in open_})

    search = search.only(features)
    return search.but(start=decided(search.start), result=decided(search.result))


def _fitting_pairs(spec: Spec, counted: Model) -> tuple[Spec, list[Note]]:
    """A pair waits while another kind of one of its columns leaves it without a grid."""
    why = "left out, because its cells do not fit its columns' kinds."
    waiting = [pair for pair in spec.pairs if pair_misfit(pair, counted.kinds)]
    fitting = tuple(pair for pair in spec.pairs if pair not in waiting)
    return spec.but(pairs=fitting), [Note(pair.term.name, why) for pair in waiting]


def _stated(stated: Stated | None) -> Statistics:
    stated = stated or Stated(priors={})
    categorical, gaussian = stated.get("categorical", {}), stated.get("gaussian", {})
    return stated_statistics(stated["priors"], categorical, gaussian)
