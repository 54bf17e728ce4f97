"""Which settings were picked by looking at these rows, and so flatter the held-out score.

A pick is the name of a field of the spec or, for a column's, "name:column".
"""

from collections.abc import Collection
from typing import Any

from nbviz.model.edits import differences
from nbviz.model.spec import SEARCHED, UNSET, Spec
from nbviz.project.recipe import Recipe
from nbviz.table.kinds import IGNORE
from nbviz.wording import listed

# Where "the NAME" or "the NAME of COLUMN" would not be said aloud.
_PHRASES = {
    "smoothing": "λ",
    "kind": "how to use {}",
    "bins": "the steps of {}",
    "any_shape": "the direction of {}",
    "gap": "counting the missing values of {}",
    "gap_weight": "the weight of a missing {}",
}


def marked(before: Recipe, after: Recipe) -> Recipe:
    """`after`, in which all that differs from `before` counts as picked."""
    old, new = _settings(before.spec), _settings(after.spec)
    changed = [pick for pick in new | old if old.get(pick) != new.get(pick)]
    return after.but(picked=list(dict.fromkeys([*after.picked, *changed])))


def standing(recipe: Recipe) -> list[str]:
    """The picks whose setting has not gone back to its default, unless a search chose another."""
    if not recipe.picked:
        return []
    searched = _settings(recipe.tuned.result.without(["kind"])) if recipe.tuned else {}
    settings = searched | _settings(recipe.spec)
    return [pick for pick in recipe.picked if pick in settings]


def after_a_search(start: Recipe, keep: Collection[str]) -> list[str]:
    """The picks that a search from this recipe leaves as they are."""

    def stays(setting: str, column: str) -> bool:
        if setting in ("kind", "bins"):
            return column in keep or start.spec.column(column).kind == IGNORE
        return setting in ("direction", "gap") or setting not in SEARCHED

    return [pick for pick in standing(start) if stays(*pick.partition(":")[::2])]


def phrases(recipe: Recipe) -> tuple[str, ...]:
    """Each pick in words. A column's new kind goes without saying, beside its steps or pools."""
    picks = [pick.partition(":")[::2] for pick in standing(recipe)]
    shaped = {column for setting, column in picks if setting != "kind"}
    said = (_phrase(*pick) for pick in picks if pick[0] != "kind" or pick[1] not in shaped)
    return tuple(dict.fromkeys(said))


def _phrase(setting: str, column: str) -> str:
    usual = f"the {setting.replace('_', ' ')}" + (" of {}" if column else "")
    return _PHRASES.get(setting, usual).format(listed([column]) if column else "every number")


def _settings(spec: Spec) -> dict[str, Any]:
    """All that is not the default, under the name that it has as a pick."""
    settings = differences(Spec(), spec.but(columns={}))
    for name, column in spec.columns.items():
        settings |= {f"{field}:{name}": now for field, now in differences(UNSET, column).items()}
    return settings
