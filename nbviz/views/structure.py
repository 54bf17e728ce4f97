"""What the Model and Data pages show of a project: its features, and its model term by term."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from nbviz.analysis.explain.inputs import CategoryInput, inputs_of
from nbviz.analysis.heldout.metrics import describe_rate
from nbviz.analysis.structure import coefficients, columns, densities, information, profiles
from nbviz.analysis.structure.points import Scale, Scorecard, scorecard
from nbviz.analysis.structure.ruler import Ruler
from nbviz.analysis.structure.shape import Shape, shape_of_categories, shape_of_numbers
from nbviz.errors import InputError
from nbviz.likelihoods.base import Statistic
from nbviz.likelihoods.histogram import Histogram
from nbviz.likelihoods.trimmed import BinCounts
from nbviz.markup import points
from nbviz.markup.fragments import paragraph
from nbviz.markup.view import Sheet, View
from nbviz.model.kinds import CodesByColumn
from nbviz.model.roles import likely_count
from nbviz.model.terms import Term
from nbviz.project.shaping import pools_of
from nbviz.project.workspace import Workspace, of_model, of_rows
from nbviz.table.classes import Classes
from nbviz.table.conditions import rows_where
from nbviz.table.framing import Framing, labels_of
from nbviz.table.names import Vocabulary
from nbviz.table.scales import MAX_STEPS
from nbviz.wording import number


@of_rows("Reading the columns")
def column_facts(work: Workspace) -> pd.DataFrame:
    return columns.column_facts(work.training.features)


@of_rows()
def count_column(work: Workspace) -> str | None:
    """A column that looks like each row's count of cases."""
    return likely_count(work.training)


@of_model()
def feature_profiles(work: Workspace) -> list[profiles.Profile]:
    """The strongest first, each in the model's own steps where it has them."""
    model = work.model
    return profiles.in_steps(_profiles(work, model.kinds, model.settings.codes), model)


@of_rows("Counting every feature")
def _profiles(
    work: Workspace, kinds: Mapping[str, str], codes: CodesByColumn
) -> list[profiles.Profile]:
    return profiles.profiles(work.training, kinds, codes)


def ranking(work: Workspace) -> dict[Term, float]:
    """Each feature's bits, the greatest first: counted in the rows, if there are any."""
    if work.rows is None:
        return _information(work)
    return profiles.by_term(feature_profiles(work), work.model)


@of_model("Weighing the features")
def _information(work: Workspace) -> dict[Term, float]:
    return information.information(work.model)


@of_model()
def shape_of(work: Workspace, term: Term) -> Shape | None:
    """None if there is nothing to edit: a text, counts, one value, or no rows behind the model."""
    model, part = work.model, work.model.terms[term]
    if model.statistics.stated or part.likelihood.bag:
        return None
    if not part.likelihood.numeric:
        varies = not part.likelihood.constant or pools_of(work, term.name)
        return shape_of_categories(model, term) if varies else None
    if (ruler := _ruler(work, term)) is None or len(ruler.histogram.values) < 2:
        return None
    return shape_of_numbers(model, term, ruler)


def _ruler(work: Workspace, term: Term) -> Ruler | None:
    """From the model's own counts if it keeps them by value, and else from the rows."""
    binned = work.model.settings.term("binned", term.name)
    duration = work.model.is_duration(term.name)
    statistic = work.model.terms[term].likelihood.statistic
    by_value = term.counted == binned.counted and not isinstance(statistic, BinCounts)
    if not by_value and work.rows:
        statistic = _counted(work, binned)
    return Ruler(statistic, duration) if isinstance(statistic, Histogram) else None


@of_rows()
def _counted(work: Workspace, term: Term) -> Statistic:
    rows = work.training
    return term.count(rows.encoded, rows.labels, len(rows.classes))


@of_model("Drawing")
def curves(work: Workspace, term: Term) -> densities.Densities:
    return densities.densities(work.model, term, work.rows)


@of_model("Trying each kind")
def kind_scores(work: Workspace, term: Term) -> dict[str, str]:
    """The held-out scores in words, with this feature as each kind in turn."""
    return {
        kind: f"{describe_rate(held.right)[0]}, log loss {number(held.log_loss)}"
        for kind, held in densities.kind_scores(work.model, term, work.folds).items()
    }


@of_model()
def linear(work: Workspace, one: int, other: int) -> coefficients.Linear:
    return coefficients.linear(work.model, one, other)


@of_model()
def strongest_words(work: Workspace, most: int) -> list[list[str]]:
    return coefficients.strongest_words(work.model, most)


def points_scale(work: Workspace) -> Scale:
    """Unless it is turned round, high scores speak against the class of interest."""
    chosen = work.pages.model
    positive = work.interest if chosen.high_is_interest else 1 - work.interest
    with suppress(InputError):  # A link may bring a scale that the page would not allow.
        return Scale(positive, chosen.base, chosen.odds, chosen.double)
    return Scale(positive)


def points_table(work: Workspace) -> Scorecard:
    return _points(work, points_scale(work))


def points_view(work: Workspace) -> View:
    card = points_table(work)
    sheet = Sheet("points", points.tables(card), lambda: points.as_frame(card))
    return View(*points.headline(card), [sheet, paragraph(points.scale_note(card), "quiet")])


@of_model()
def _points(work: Workspace, scale: Scale) -> Scorecard:
    return scorecard(work.model, scale, work.rows.encoded if work.rows else None)


@of_rows()
def classes_to_frame(work: Workspace) -> list[str]:
    """Those of the kept rows, as they are merged, and before one is set against the rest."""
    assert work.table is not None
    frame, framing = work.table.frame, work.recipe.framing
    labels = Vocabulary(labels_of(frame[work.target][rows_where(framing.where, frame)]))
    names = np.array(sorted(set(Framing(merge=framing.merge).names(labels))), dtype=object)
    return list(Classes.of(names, work.training.orders.get(str(work.target), ())).shown)


def orderable(work: Workspace) -> dict[str, list[str]]:
    """The target and each feature with few enough categories, and their values in today's order."""
    features = inputs_of(work.model).items()
    values = {name: own.options() for name, own in features if isinstance(own, CategoryInput)}
    few = {name: listed for name, listed in values.items() if 1 < len(listed) <= MAX_STEPS}
    return {str(work.target): list(work.model.names.shown), **few}
