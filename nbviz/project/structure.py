"""What the Model and Data pages show of a project: its features, and its model term by term."""

from contextlib import suppress
from functools import partial

import pandas as pd

from nbviz.analysis.heldout.metrics import describe_rate
from nbviz.analysis.structure import coefficients, columns, densities, information, profiles
from nbviz.analysis.structure.points import Scale, Scorecard, scorecard
from nbviz.analysis.structure.ruler import Ruler
from nbviz.analysis.structure.shape import Shape, shape_of_categories, shape_of_numbers
from nbviz.errors import InputError
from nbviz.likelihoods.histogram import Histogram
from nbviz.model.roles import likely_count
from nbviz.model.terms import Term
from nbviz.project.shaping import pools_of
from nbviz.project.workspace import Workspace
from nbviz.table.conditions import rows_where
from nbviz.table.framing import Framing, labels_of
from nbviz.table.names import Vocabulary
from nbviz.wording import number


def column_facts(work: Workspace) -> pd.DataFrame:
    features = work.training.features
    return work.of_rows("facts", lambda: columns.column_facts(features), "Reading the columns")


def count_column(work: Workspace) -> str | None:
    """A column that looks like each row's count of cases."""
    return work.of_rows("likely count", lambda: likely_count(work.training))


def feature_profiles(work: Workspace) -> list[profiles.Profile]:
    """The strongest first, each in the model's own steps where it has them."""
    kinds = work.model.kinds
    counted = work.of_rows(
        ("profiles", tuple(kinds.items())),
        lambda: profiles.profiles(work.training, kinds),
        "Counting every feature",
    )
    return work.of_model("profiles in steps", lambda: profiles.in_steps(counted, work.model))


def ranking(work: Workspace) -> dict[Term, float]:
    """Each feature's bits, the greatest first: counted in the rows, if there are any."""
    model = work.model
    if work.rows is not None:
        return profiles.by_term(feature_profiles(work), model)
    return work.of_model(
        "information", lambda: information.information(model), "Weighing the features"
    )


def shape_of(work: Workspace, term: Term) -> Shape | None:
    """None if there is nothing to edit: a text, counts, one value, or no rows behind the model."""
    model, part = work.model, work.model.terms[term]
    if model.statistics.stated or part.likelihood.bag:
        return None
    if not part.likelihood.numeric:
        shape = work.of_model(("shape", term), lambda: shape_of_categories(model, term))
        return shape if not part.likelihood.constant or pools_of(work, term.name) else None
    if (ruler := _ruler(work, term)) is None or len(ruler.histogram.values) < 2:
        return None
    return work.of_model(("shape", term), lambda: shape_of_numbers(model, term, ruler))


def _ruler(work: Workspace, term: Term) -> Ruler | None:
    """From the model's own counts if it keeps them by value, and else from the rows."""
    binned, duration = Term("binned", term.columns), work.model.is_duration(term.name)
    statistic = work.model.terms[term].likelihood.statistic
    if term.counted != binned.counted and (rows := work.rows):
        count = partial(binned.count, rows.encoded, rows.labels, len(rows.classes))
        statistic = work.of_rows(("histogram", term.name), count)
    return Ruler(statistic, duration) if isinstance(statistic, Histogram) else None


def curves(work: Workspace, term: Term) -> densities.Densities:
    return work.of_model(
        ("shapes", term), lambda: densities.densities(work.model, term, work.rows), "Drawing"
    )


def kind_scores(work: Workspace, term: Term) -> dict[str, str]:
    """The held-out scores in words, with this feature as each kind in turn."""

    def score() -> dict[str, str]:
        return {
            kind: f"{describe_rate(held.right)[0]}, log loss {number(held.log_loss)}"
            for kind, held in densities.kind_scores(work.model, term, work.folds).items()
        }

    return work.of_model(("kinds", term), score, "Trying each kind")


def linear(work: Workspace, one: int, other: int) -> coefficients.Linear:
    return work.of_model(
        ("linear", one, other), lambda: coefficients.linear(work.model, one, other)
    )


def strongest_words(work: Workspace, most: int) -> list[list[str]]:
    return work.of_model(("words", most), lambda: coefficients.strongest_words(work.model, most))


def points_scale(work: Workspace) -> Scale:
    """Unless it is turned round, high scores speak against the class of interest."""
    chosen = work.pages.model
    positive = work.interest if chosen.high_is_interest else 1 - work.interest
    with suppress(InputError):  # A link may bring a scale that the page would not allow.
        return Scale(positive, chosen.base, chosen.odds, chosen.double)
    return Scale(positive)


def points_table(work: Workspace) -> Scorecard:
    scale = points_scale(work)
    rows = work.rows.encoded if work.rows else None
    return work.of_model(("points", scale), lambda: scorecard(work.model, scale, rows))


def classes_to_frame(work: Workspace) -> list[str]:
    """Those of the kept rows, as they are merged, and before one is set against the rest."""
    assert work.table is not None
    frame, framing = work.table.frame, work.recipe.framing

    def merged() -> list[str]:
        labels = Vocabulary(labels_of(frame[work.target][rows_where(framing.where, frame)]))
        return list(Vocabulary.ordered(Framing(merge=framing.merge).names(labels)).names)

    return work.of_rows("merged classes", merged)
