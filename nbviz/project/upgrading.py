"""What an earlier release kept in another form: auto-tune's record, and the class of interest."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from nbviz.errors import InputError
from nbviz.model.chosen import SEARCHED, Chosen
from nbviz.project.choices import Pages
from nbviz.project.history import Step
from nbviz.project.project import Project
from nbviz.project.recipe import Recipe
from nbviz.project.searches import record_of
from nbviz.project.untuning import untuned
from nbviz.project.workspace import build

# Each page kept a class of its own. Decide's comes first, since it made the ranked list.
_EARLIER_INTERESTS = ("decide.positive", "tune.positive", "model.focus", "compare.class")


def carry_over_interest(pages: Pages, values: Mapping[str, Any]) -> None:
    """`values` are choices under flat names, as in a link."""
    for name in _EARLIER_INTERESTS:
        if isinstance(chosen := values.get(name), str):
            pages.overall.interest = chosen
            return


def add_searches(project: Project) -> None:
    """A record with a score but no search gets one, to be repeated in the folds on first need.

    The model does not change. That release marked every tuned step as optimistic, and now only one
    with later edits stays so, since they may have been picked by the score.
    """
    upgraded: dict[str, tuple[Recipe, dict[str, Any]]] = {}
    for step in project.history.steps:
        record = step.recipe.tuned
        if not record or "search" in record:
            continue
        if (key := json.dumps(record)) not in upgraded:
            upgraded[key] = step.recipe, record
            with suppress(InputError):
                upgraded[key] = step.recipe, _with_search(project, step) or record
        as_tuned, record = upgraded[key]
        edited = any(
            step.recipe.arguments.get(name) != as_tuned.arguments.get(name)
            for name in (*SEARCHED, "threshold")
        )
        step.recipe = step.recipe.but(tuned=record, optimistic=step.recipe.optimistic and edited)


def _with_search(project: Project, step: Step) -> dict[str, Any] | None:
    """`step` is the first that has the record."""
    work = build(project, step.recipe)
    tuned = work.model.tuned
    if tuned is None or (search := tuned.search_behind(work.model.settings)) is None:
        return None
    earlier = next((other for other in project.history.steps if other.number == step.after), None)
    if earlier and (before := build(project, earlier.recipe)).rows_key == work.rows_key:
        start = build(project, untuned(before))  # That step may have been tuned too.
        search = replace(search, start=Chosen.of(start.model.settings))
    came_with_the_model = project.model is not None and earlier is None
    if work.rows is not None and not came_with_the_model:
        search = replace(search, rows=work.plain_folds.digest(search.columns))
    return record_of(replace(tuned, search=search))
