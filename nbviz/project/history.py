"""The steps that led to a model. Undoing one and going another way keeps it in the list."""

from collections.abc import Iterator

from msgspec import Struct

from nbviz.model.search import Score
from nbviz.project.recipe import Recipe

MAX_STEPS = 100


class Step(Struct, omit_defaults=True):
    number: int
    label: str
    recipe: Recipe
    after: int | None = None  # The number of the step that it was taken from.
    score: Score | None = None  # Once it is known.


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
        return next((step for step in reversed(self.steps) if step.after == self.at), None)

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
            number = max(step.number for step in self.steps) + 1
            self.steps.append(Step(number, label, recipe, self.at))
            self.at = number
            if len(self.steps) > MAX_STEPS:
                self._forget_one()

    def _forget_one(self) -> None:
        """The oldest, but not the start, nor the last of a target or a family."""
        oldest_first = reversed(list(self.trail()))
        last = {(step.recipe.target, str(step.recipe.family)): step.number for step in oldest_first}
        spare = (step for step in self.steps[1:] if step.number not in last.values())
        gone = next(spare, self.steps[1])
        self.steps.remove(gone)
        for step in self.steps:
            if step.after == gone.number:
                step.after = gone.after
