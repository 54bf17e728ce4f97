"""One table or model, and all that was chosen for it: a typed value that JSON can hold."""

from pathlib import PurePath

from msgspec import Struct

from nbviz.errors import InputError
from nbviz.model.spec import Spec
from nbviz.project.choices import Explain, Pages
from nbviz.project.files import File, ModelFile, shipped
from nbviz.project.history import History
from nbviz.project.recipe import Added, Recipe
from nbviz.project.talk import Item
from nbviz.table.examples import examples
from nbviz.table.reading.source import MAX_UPLOAD
from nbviz.wording import joined

ROLES = ("table", "model", "test", "new")
MAX_BYTES = 1000 * 2**20  # Of all its files together.


class Pending(Struct):
    """A run of auto-tune that was asked for and has not ended."""

    name: str  # Of its job.
    start: Recipe
    at: int  # The step that was in use.
    scorecard: bool = False
    label: str = ""  # Of its step, if it repeats a search on new rows,
    edited: Recipe | None = None  # and the tuned recipe whose edits then stay.


class Project(Struct, omit_defaults=True):
    history: History
    example: str | None = None  # It brings its own table.
    table: File | None = None
    added: list[File] = []  # Later rows, which a recipe may add to the table's.
    model: ModelFile | None = None  # A saved one.
    test: File | None = None  # Compare scores it in place of the folds.
    new: File | None = None  # Decide scores it.
    views: dict[str, str] = {}  # By page.
    targets: dict[str, Pages] = {}  # Each has its own scenarios and other choices.
    # For each of auto-tune's searches, what it chose within each fold. See `searches.py`.
    searches: dict[str, tuple[Spec, ...]] = {}
    tuning: Pending | None = None
    # The slides that its file carries. Once it is opened they are in the talk of its space.
    talk: list[Item] = []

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
        tables = [file.name for file in self.row_files]
        if self.example and (self.source is None or self.row_files[0] is self.source):
            tables[:1] = [examples()[self.example].title]
        if tables[3:]:
            tables[1:-1] = [f"{len(tables) - 2} more files"]
        return " with ".join(filter(None, [self.model.name if self.model else "", joined(tables)]))

    @property
    def stem(self) -> str:
        """A name for downloads, which a shell takes without quotation marks."""
        files = self.row_files
        if self.model and (self.recipe.as_saved or not files):
            files = [self.model]
        ends = dict.fromkeys(PurePath(file.name).stem for file in (*files[:1], *files[-1:]))
        stem = (" to ".join(ends) or self.example or "").removesuffix("-model")
        kept = "".join(letter if letter.isalnum() else " " for letter in stem)
        return "-".join(kept.split()) or "nbviz"

    @property
    def files(self) -> dict[str, File]:
        added = {f"added-{nth}": file for nth, file in enumerate(self.added, 1)}
        return {role: file for role in ROLES if (file := getattr(self, role))} | added

    @property
    def row_files(self) -> list[File]:
        """Those whose rows the step in use has, oldest first."""
        files = [self.source]
        for entry in self.recipe.added:
            files = [*([] if entry.instead else files), self.added_file(entry)]
        return [file for file in files if file]

    def added_file(self, entry: Added) -> File | None:
        return next((file for file in self.added if file.digest == entry.digest), None)

    def require_room(self, **by_role: File) -> None:
        """With these files in place of any that it has in their roles.

        A project that is too large could be saved, but not opened again.
        """
        files = (self.files | by_role).values()
        if large := [file.name for file in files if len(file.content) > MAX_UPLOAD]:
            raise InputError(
                f"A project holds files of up to {MAX_UPLOAD / 2**20:,g} MB, and {joined(large)} "
                "is larger. Use fewer rows."
            )
        if sum(len(file.content) for file in files) > MAX_BYTES:
            raise InputError(
                f"A project holds up to {MAX_BYTES / 2**20:,g} MB of files, with all that were "
                "added. Forget a test or scored file, or go on from the saved model."
            )

    def drop_unused_files(self) -> None:
        recipes = [step.recipe for step in self.history.steps]
        recipes += [self.tuning.start] if self.tuning else []
        used = {entry.digest for recipe in recipes for entry in recipe.added}
        self.added = [file for file in self.added if file.digest in used]

    def start_with(self, recipe: Recipe) -> None:
        """Amend the step in use before anyone has seen it. The pages' choices come along."""
        pages = self.targets.pop(self.recipe.target or "", Pages())
        self.history.now.recipe, self.history.now.score = recipe, None
        self.targets[recipe.target or ""] = pages
