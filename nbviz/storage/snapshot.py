"""A project at one moment: cheap to compare with another, and to write after the last one."""

import json
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from nbviz.model.spec import Spec
from nbviz.project.files import File
from nbviz.project.project import Project
from nbviz.project.recipe import Recipe
from nbviz.storage import archive
from nbviz.storage.door import Json

_BLANK = Recipe()


@dataclass
class Snapshot:
    """Recipes and searches are most of a project and never change, so they are not copied."""

    recipes: list[Recipe]  # One for each step.
    searches: dict[str, tuple[Spec, ...]]
    rest: Json
    files: list[File] = field(compare=False)
    _encoded: dict[int, str] = field(default_factory=dict, compare=False)  # By a part's `id`.

    @classmethod
    def of(cls, project: Project) -> "Snapshot":
        """An example's table is in it too, as a later release may ship another."""
        steps = [*project.history.steps]
        history = replace(project.history, steps=[replace(step, recipe=_BLANK) for step in steps])
        light = replace(project, table=project.source, history=history, searches={})
        rest = archive.index_of(light, lambda file: file.digest)
        recipes = [step.recipe for step in steps]
        return cls(recipes, dict(project.searches), rest, [*light.files.values()])

    @property
    def choices(self) -> object:
        """Without what changes from only looking: the views, and what is worked out on the way."""
        history, pages = self.rest["history"], self.rest.get("targets", {})
        return self.recipes, self.rest | {
            "history": history | {"steps": [step | {"score": None} for step in history["steps"]]},
            "targets": {target: chosen for target, chosen in pages.items() if any(chosen.values())},
            "views": None,
        }

    def as_json(self, earlier: "Snapshot") -> bytes:
        """The project's index. What `earlier` has encoded is not encoded again."""

        def encoded(part: object) -> str:
            known = earlier._encoded.get(id(part))
            self._encoded[id(part)] = known or json.dumps(msgspec.to_builtins(part))
            return self._encoded[id(part)]

        history = self.rest["history"]
        steps = ", ".join(
            _object(step, {"recipe": encoded(recipe)})
            for step, recipe in zip(history["steps"], self.recipes, strict=True)
        )
        parts = {
            "history": _object(history, {"steps": f"[{steps}]"}),
            "searches": _object({}, {name: encoded(each) for name, each in self.searches.items()}),
        }
        return _object(self.rest, parts).encode()


def _object(fields: Json, encoded: dict[str, str]) -> str:
    """A JSON object of these fields, with those that are `encoded` already in their place."""
    others = json.dumps({name: value for name, value in fields.items() if name not in encoded})
    members = [others[1:-1], *(f"{json.dumps(name)}: {text}" for name, text in encoded.items())]
    return "{" + ", ".join(filter(None, members)) + "}"
