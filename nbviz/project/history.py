"""The steps that led to a model. Undoing one and going another way keeps it in the list."""

from collections.abc import Iterator

from msgspec import Struct

from nbviz.errors import InputError
from nbviz.model.search import Score
from nbviz.project.recipe import Recipe
from nbviz.wording import listed, numbered

MAX_STEPS, MAX_VERSIONS, LONGEST_NAME = 100, 12, 40


class Step(Struct, omit_defaults=True):
    number: int
    label: str
    recipe: Recipe
    after: int | None = None  # The number of the step that it was taken from.
    score: Score | None = None  # Once it is known.
    name: str = ""  # With one it is a version, and is never forgotten.
    aside: bool = False  # It was made as a version and never taken, so Redo does not lead to it.


class History(Struct):
    steps: list[Step]  # Oldest first.
    at: int = 0  # The number of the step in use.

    def __post_init__(self) -> None:
        earlier: set[int] = set()
        for step in self.steps:
            follows = step.after in earlier if earlier else step.after is None
            if step.number in earlier or not follows:
                raise ValueError(f"Step {step.number} follows no earlier step")
            earlier.add(step.number)
        if self.at not in earlier:
            raise ValueError(f"There is no step {self.at}")

    @classmethod
    def of(cls, recipe: Recipe) -> "History":
        return cls([Step(0, "Opened", recipe)])

    @property
    def now(self) -> Step:
        return next(step for step in self.steps if step.number == self.at)

    @property
    def previous(self) -> Step | None:
        """Where Undo leads."""
        after = self.now.after
        return next((step for step in self.steps if step.number == after), None)

    @property
    def following(self) -> Step | None:
        """Where Redo leads."""
        taken = (step for step in reversed(self.steps) if not step.aside)
        return next((step for step in taken if step.after == self.at), None)

    @property
    def versions(self) -> list[Step]:
        return [step for step in self.steps if step.name]

    def trail(self) -> Iterator[Step]:
        """The step in use, then each that Undo would lead to."""
        wanted: int | None = self.at
        for step in reversed(self.steps):
            if step.number == wanted:
                yield step
                wanted = step.after

    def latest(self, **wanted: object) -> Recipe | None:
        """The last recipe in use that had this target, family or the like."""
        for step in self.trail():
            if all(getattr(step.recipe, name) == value for name, value in wanted.items()):
                return step.recipe
        return None

    def take(self, label: str, recipe: Recipe) -> None:
        if recipe != self.now.recipe:
            step = self._next_step(label, recipe)
            self.steps.append(step)
            self.at = step.number
            self._forget_the_excess()

    def set_aside(self, label: str, recipe: Recipe, name: str) -> None:
        """Add a version, and stay at the step in use."""
        step = self._next_step(label, recipe)
        step.aside = True
        self.name(step, name)
        self.steps.append(step)
        self._forget_the_excess()

    def name(self, step: Step, name: str) -> None:
        """Without a name, it is an ordinary step again."""
        name, others = " ".join(name.split()), [one for one in self.versions if one is not step]
        if len(name) > LONGEST_NAME:
            raise InputError(f"A version's name can have up to {LONGEST_NAME} characters.")
        if twin := next((other for other in others if other.name == name), None):
            raise InputError(f"Step {twin.number} is called {listed([name])} already.")
        if name and len(others) >= MAX_VERSIONS:
            raise InputError(
                f"A project keeps up to {MAX_VERSIONS} versions. Clear a name in History first."
            )
        step.name = name

    def unused_name(self, name: str) -> str:
        taken = {step.name for step in self.steps}
        return next(free for free in numbered(name) if free not in taken)

    def _next_step(self, label: str, recipe: Recipe) -> Step:
        return Step(max(step.number for step in self.steps) + 1, label, recipe, self.at)

    def _forget_the_excess(self) -> None:
        """The oldest, but not the start, a version, or the last of a target or a family."""
        if len(self.steps) <= MAX_STEPS:
            return
        oldest_first = reversed(list(self.trail()))
        last = {(step.recipe.target, str(step.recipe.family)): step.number for step in oldest_first}
        unnamed = [step for step in self.steps[1:] if step.number != self.at and not step.name]
        spare = (step for step in unnamed if step.number not in last.values())
        gone = next(spare, unnamed[0])
        self.steps.remove(gone)
        for step in self.steps:
            if step.after == gone.number:
                step.after = gone.after
