"""A project's versions beside the model in use, on the rows of its comparison."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nbviz.analysis.compare.comparison import fitted_for_a_test
from nbviz.analysis.compare.overlap import seen_rows
from nbviz.analysis.compare.scores import Comparison
from nbviz.analysis.compare.versions import Version, how_it_differs
from nbviz.analysis.decide.gains import ranked
from nbviz.analysis.heldout.sampling import Progress, first_look
from nbviz.analysis.tune.nesting import nested
from nbviz.errors import InputError
from nbviz.model.search import untuned
from nbviz.model.settings import Settings
from nbviz.project import picks, versions
from nbviz.project.recipe import Recipe
from nbviz.project.workspace import Workspace, build, of_model
from nbviz.views.deciding import budget
from nbviz.views.new_rows import OtherFile
from nbviz.wording import counted, listed


def among_versions(work: Workspace, comparison: Comparison, progress: Progress) -> Comparison:
    """With each version that can be scored on its rows, and words on them all.

    A version goes by its name in quotes, which no other rival's can be taken for.
    """
    recipes, own = {}, []
    for step in work.project.history.versions:
        if versions.is_in_use(work.project, step):
            own.append(step.name)
        else:
            recipes[listed([step.name])] = versions.recipe_of(work.project, step)
    if not recipes:
        return comparison
    return _beside(work, comparison, recipes, listed(own[:1]), progress=progress)


@of_model()
def _beside(
    work: Workspace,
    comparison: Comparison,
    recipes: dict[str, Recipe],
    own_name: str,
    *,
    progress: Progress,
) -> Comparison:
    scored, remarks = {}, {}
    plain = untuned(work.model.settings, work.model.tuned)
    for at, (name, recipe) in enumerate(recipes.items()):
        progress(at / len(recipes))
        try:
            other = build(work.project, recipe)
            if (other.target, other.model.names) != (work.target, work.model.names):
                raise InputError("A version must predict the same classes.")
            score = _on_the_test_file if comparison.tested else _in_the_folds
            scored[name] = score(work, other, comparison, plain)
            remarks[name] = _differences(work, other)
        except InputError as problem:
            remarks[name] = problem.message
    return comparison.with_versions(scored, remarks, own_name)


def _differences(work: Workspace, other: Workspace) -> str:
    words = how_it_differs(other.model, work.model)
    if not _has_the_same_rows(work, other):
        rows = counted(other.model.statistics.class_counts.sum(), "row")
        words += f" It learnt from {rows}, against {len(work.training):,}."
    elif other.recipe.read != work.recipe.read:
        words += " It reads the file another way."
    return words


def _has_the_same_rows(work: Workspace, other: Workspace) -> bool:
    if other.rows is None or other.recipe.added != work.recipe.added:
        return False
    same_places = other.training.features.index.equals(work.training.features.index)
    return same_places and np.array_equal(other.training.labels, work.training.labels)


def _in_the_folds(
    work: Workspace, other: Workspace, comparison: Comparison, plain: Settings
) -> Version:
    if not _has_the_same_rows(work, other):
        raise InputError("A version of other rows needs a test file, under Set-up.")
    if other.plain_folds.digest(()) != work.plain_folds.digest(()):
        raise InputError("A version in other folds needs a test file, under Set-up.")
    if comparison.sampled:
        version = _at_first_look(other, plain)
    else:
        version = Version.held_out(other.folds, other.model.settings, other.held_out.verdict)
    return replace(version, flattered=bool(picks.standing(other.recipe)))


@of_model()
def _at_first_look(other: Workspace, plain: Settings) -> Version:
    """`plain` are the settings by which the comparison's own sample was sized."""
    folds, settings = first_look(other.plain_folds, plain)[0], other.model.settings
    if other.search:
        folds = nested(folds, other.search, settings)
    return Version.held_out(folds, settings, folds.verdict(settings))


def _on_the_test_file(
    work: Workspace, other: Workspace, comparison: Comparison, plain: Settings
) -> Version:
    assert work.project.test is not None
    rows = OtherFile.of(other, work.project.test, work.pages.compare).rows()
    labelled, model = rows.labelled(other.model), other.model
    if other.rows is not None:
        if not comparison.seen and labelled and seen_rows(other.rows, labelled, model.used):
            raise InputError("A version must not have learnt from the test file's rows.")
        sized_by = plain if comparison.sampled else None
        model = fitted_for_a_test(other.plain_folds, model.settings, sized_by)[1]
    places = comparison.folds.training.features.index.to_numpy()
    return Version.tested(model, rows.features.take(places))


def profits(work: Workspace, comparison: Comparison) -> pd.Series | None:
    """By model, if Decide has a gain for a hit: from as large a share of the rows as its budget."""
    choices, labels = work.pages.decide, comparison.folds.labels
    if not choices.gain:
        return None
    top = round(budget(work) * len(labels) / len(work.folds.rows))
    earned = {
        name: ranked(verdict, labels, work.interest).profit(choices.gain, choices.price or 0.0)[top]
        for name, verdict in comparison.verdicts.items()
    }
    return pd.Series(earned, name=f"Profit, top {top:,}")
