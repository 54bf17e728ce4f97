"""Which settings were picked by looking at these rows, and so flatter the held-out score.

A pick is a setting's name or, for one that is set by column, "name:column".
"""

from collections.abc import Collection
from typing import Any

from nbviz.project.recipe import Recipe
from nbviz.table.kinds import IGNORE
from nbviz.wording import listed

_BY_COLUMN = {
    "bins": "the steps of {}",
    "pool": "the pools of {}",
    "monotone": "the direction of {}",
    "kinds": "how to use {}",
}
_WHOLE = {
    "smoothing": "λ",
    "gaps": "which missing values count",
    "variance_floor": "the variance floor",
}
_OUTLIVE_A_SEARCH = ("pool", "monotone", "threshold", "gaps", "priors", "costs")


def marked(before: Recipe, after: Recipe) -> Recipe:
    """`after`, in which all that differs from `before` counts as picked."""
    old, new = _settings(before), _settings(after)
    changed = [pick for pick, value in new.items() if old.get(pick) != value]
    return after.but(picked=list(dict.fromkeys([*after.picked, *changed])))


def standing(recipe: Recipe) -> list[str]:
    """The picks whose setting has not been taken away since."""
    settings = _settings(recipe)
    return [pick for pick in recipe.picked if pick in settings]


def after_a_search(start: Recipe, keep: Collection[str]) -> list[str]:
    """The picks that a search from these settings leaves as they are."""
    kinds = start.arguments.get("kinds", {})

    def stays(setting: str, column: str) -> bool:
        return setting in _OUTLIVE_A_SEARCH or column in keep or kinds.get(column) == IGNORE

    return [pick for pick in standing(start) if stays(*pick.partition(":")[::2])]


def phrases(recipe: Recipe) -> tuple[str, ...]:
    """Each pick in words. A column's new kind goes without saying, beside its steps or pools."""
    picks = [pick.partition(":")[::2] for pick in standing(recipe)]
    shaped = {column for setting, column in picks if setting != "kinds"}
    return tuple(
        _BY_COLUMN[setting].format(listed([column]))
        if column
        else _WHOLE.get(setting, f"the {setting}")
        for setting, column in picks
        if setting != "kinds" or column not in shaped
    )


def _settings(recipe: Recipe) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in recipe.arguments.items():
        if name in _BY_COLUMN and isinstance(value, dict):
            flat |= {f"{name}:{column}": of_column for column, of_column in value.items()}
        else:
            flat[name] = value
    return flat
