"""One table or model, and all that was chosen for it: a typed value that JSON can hold."""

from pathlib import PurePath

from msgspec import Struct

from nbviz.model.spec import Spec
from nbviz.project.choices import Explain, Pages
from nbviz.project.files import File, ModelFile, shipped
from nbviz.project.history import History
from nbviz.project.recipe import Recipe
from nbviz.table.examples import examples

ROLES = ("table", "model", "test", "new")


class Pending(Struct):
    """A run of auto-tune that was asked for and has not ended."""

    name: str  # Of its job.
    start: Recipe
    at: int  # The step that was in use.
    scorecard: bool = False


class Project(Struct, omit_defaults=True):
    history: History
    example: str | None = None  # It brings its own table.
    table: File | None = None
    model: ModelFile | None = None  # A saved one.
    test: File | None = None  # Compare scores it in place of the folds.
    new: File | None = None  # Decide scores it.
    views: dict[str, str] = {}  # By page.
    targets: dict[str, Pages] = {}  # Each has its own scenarios and other choices.
    # For each of auto-tune's searches, what it chose within each fold. See `searches.py`.
    searches: dict[str, tuple[Spec, ...]] = {}
    tuning: Pending | None = None
    guided: bool = True  # Whether the line with the next step shows.

    @classmethod
    def of_table(cls, file: File) -> "Project":
        return cls(History.of(Recipe()), table=file)

    @classmethod
    def of_model(cls, file: ModelFile) -> "Project":
        saved = file.saved
        read = {
            name: getattr(saved.reading, name) for name in ("missing", "missing_in", "keep_case")
        }
        recipe = Recipe().but(
            read={option: value for option, value in read.items() if value},
            cut=saved.reading.cut,
            spec=saved.model.spec,
            tuned=saved.model.tuned,
            **saved.reading.framing.to_json(),
            **saved.reading.roles.given,
        )
        pinned = {name: dict(row) for name, row in saved.scenarios.items()}
        return cls(History.of(recipe), model=file, targets={"": Pages(Explain(scenarios=pinned))})

    @property
    def recipe(self) -> Recipe:
        return self.history.now.recipe

    @property
    def pages(self) -> Pages:
        return self.targets.setdefault(self.recipe.target or "", Pages())

    @property
    def source(self) -> File | None:
        """The table, whether it was given or is an example's."""
        path = examples()[self.example].path if self.example else None
        return shipped(path) if path else self.table

    @property
    def title(self) -> str:
        names = [file.name for file in (self.model, self.table) if file]
        return examples()[self.example].title if self.example else " with ".join(names)

    @property
    def stem(self) -> str:
        """A name for downloads, which a shell takes without quotation marks."""
        file = self.table or self.model
        stem = (self.example or (PurePath(file.name).stem if file else "")).removesuffix("-model")
        kept = "".join(letter if letter.isalnum() else " " for letter in stem)
        return "-".join(kept.split()) or "nbviz"

    @property
    def files(self) -> dict[str, File]:
        return {role: file for role in ROLES if (file := getattr(self, role))}

    def start_with(self, recipe: Recipe) -> None:
        """Amend the step in use before anyone has seen it. The pages' choices come along."""
        pages = self.targets.pop(self.recipe.target or "", Pages())
        self.history.now.recipe, self.history.now.score = recipe, None
        self.targets[recipe.target or ""] = pages
