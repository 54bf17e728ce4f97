"""An example's choices under flat names, as its TOML file and a link to it give them.

The recipe's are named as they are, and a page's after the page: "smoothing", "explain.row".
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from nbviz.model.keywords import DEFAULTS
from nbviz.project.choices import Pages
from nbviz.project.history import History
from nbviz.project.project import Project
from nbviz.project.recipe import Recipe
from nbviz.table.examples import examples

_RECIPE = {*DEFAULTS, *Recipe.__struct_fields__} - {"added"}  # A link carries no file.
_BY_COLUMN = ("columns", "pairs")  # A link has these under "spec", and the spec's rest one by one.


def of_example(name: str, values: Mapping[str, Any] | None = None) -> Project:
    project = Project(History.of(Recipe()), name)
    lay_over(project, {**examples()[name].settings, **(values or {})})
    return project


def lay_over(project: Project, values: Mapping[str, Any]) -> None:
    """Start a project with these choices. A page's choice of the wrong type is left out."""
    changes = {name: value for name, value in values.items() if name in _RECIPE}
    recipe = project.recipe
    if "spec" in changes:
        by_column = recipe.but(spec=changes["spec"]).spec
        changes["spec"] = recipe.spec.but(columns=by_column.columns, pairs=by_column.pairs)
    project.start_with(recipe.but(**changes))
    choose(project, values)


def choose(project: Project, values: Mapping[str, Any]) -> None:
    """Take the pages' choices from these values."""
    for name, value in values.items():
        page, _, choice = name.partition(".")
        if page not in Pages.__struct_fields__:
            continue
        if choice == "view" and isinstance(value, str):
            project.views[page] = value
        else:
            choices = getattr(project.pages, page)
            wanted = msgspec.to_builtins(choices) | {choice: value}
            with suppress(msgspec.ValidationError):
                chosen = {
                    field: content for field, content in wanted.items() if content is not None
                }
                setattr(project.pages, page, msgspec.convert(chosen, type(choices)))


def values_of(project: Project) -> dict[str, Any]:
    """All that is chosen now, where it is not the default."""
    values: dict[str, Any] = msgspec.to_builtins(project.recipe.but(added=None))
    spec = values.pop("spec", {})
    if by_column := {name: spec.pop(name) for name in _BY_COLUMN if name in spec}:
        values["spec"] = by_column
    values |= spec | {f"{page}.view": view for page, view in project.views.items()}
    for page, choices in msgspec.to_builtins(project.pages).items():
        values |= {f"{page}.{name}": value for name, value in choices.items()}
    return values


def written(project: Project) -> dict[str, str]:
    """The query that makes this project of its example."""
    assert project.example is not None
    start, now = values_of(of_example(project.example)), values_of(project)
    moved = (name for name in start | now if now.get(name) != start.get(name))
    return {name: _text(now.get(name, DEFAULTS.get(name))) for name in moved}


def parsed(query: Mapping[str, str]) -> dict[str, Any]:
    return {name: _value(text) for name, text in query.items()}


def _text(value: Any) -> str:
    plain = isinstance(value, str) and _value(value) == value
    return value if plain else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _value(text: str) -> Any:
    try:
        value = json.loads(text, parse_constant=str)
        json.dumps(value, ensure_ascii=False).encode()  # No page can show half a surrogate pair.
    except (ValueError, RecursionError):
        return text
    return value
