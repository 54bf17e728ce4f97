"""All that turns a project's files into a model."""

import json
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from nbviz.errors import InputError
from nbviz.model.keywords import DEFAULTS, with_keywords
from nbviz.model.roles import Roles
from nbviz.model.search import Search
from nbviz.model.spec import Spec
from nbviz.table.framing import Framing
from nbviz.table.schema import Tokeniser


class Stated(TypedDict):
    """The arguments of `NaiveBayes.from_parameters`."""

    priors: dict[str, float]
    categorical: NotRequired[dict[str, dict[str, dict[str, float]]]]
    gaussian: NotRequired[dict[str, dict[str, list[float]]]]


@dataclass(frozen=True)
class Question:
    """All that sets a table's rows, their classes and their folds."""

    target: str | None
    cut: int | None
    framing: Framing
    roles: Roles
    copies: tuple[str, ...]
    shuffle: bool
    tokeniser: Tokeniser
    # How the rows are shown. A recipe leaves it out, since no order makes another question.
    orders: tuple[tuple[str, tuple[str, ...]], ...] = ()


class Added(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A later file, whose rows join the table's."""

    digest: str  # Of one of `Project.added`.
    instead: bool = False  # Whether they take the place of all the rows before them.
    read: dict[str, Any] = {}  # Fields of `ReadOptions`.
    columns: dict[str, str] = {}  # The table's columns, and the file's that were matched by hand.
    tallies: bool = False  # Whether its rows had a count of cases, when it was added.


class Recipe(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Steps share its parts, so never change one in place: use `but`."""

    read: dict[str, Any] = {}  # Fields of `ReadOptions`.
    added: tuple[Added, ...] = ()  # Oldest first.
    as_saved: bool = False  # Whether a saved model keeps its counts, even beside another table.
    target: str | None = None
    cut: int | None = None  # How many classes a numeric target is cut into.
    where: list[str] | None = None  # These three are the `Framing`.
    merge: dict[str, list[str]] | None = None
    positive: str | None = None
    spec: Spec = Spec()
    stated: Stated | None = None
    tuned: Search | None = None  # The spec is its result, with any edits since.
    picked: list[str] = []  # The settings that were picked on these rows, as in `picks.py`.
    count: str | None = None  # The columns that have these roles, and so are not features.
    group: str | None = None
    time: str | None = None
    copies: list[str] | None = None  # Rows that are the same in these columns share a fold.
    shuffle: bool = False  # Folds ignore any rows that were found to belong together.
    tokeniser: Tokeniser = "unicode"  # What splits its texts into words.
    long_ids: bool = True  # Whether long numbers that hardly repeat are IDs, or else amounts.
    orders: dict[str, tuple[str, ...]] = {}  # By column: its values as the user put them in order.

    @property
    def family(self) -> str:
        return self.spec.family

    @property
    def dates(self) -> tuple[str, ...]:
        """The columns whose parts are features. They change the rows, as a role does."""
        return self.spec.dates

    @property
    def framing(self) -> Framing:
        return Framing.of(self.where, self.merge, self.positive)

    @property
    def roles(self) -> Roles:
        return Roles(self.count, self.group, self.time)

    @property
    def question(self) -> Question:
        copies = tuple(self.copies or ())
        return Question(
            self.target, self.cut, self.framing, self.roles, copies, self.shuffle, self.tokeniser
        )

    def on_the_table_of(self, other: "Recipe") -> "Recipe":
        return replace(self, read=other.read, added=other.added, orders=other.orders)

    def but(self, **changes: Any) -> "Recipe":
        """With other fields, or with the estimator's keywords. None restores a default."""
        keywords = {
            name: DEFAULTS[name] if value is None else value
            for name, value in changes.items()
            if name in DEFAULTS
        }
        fields = {name: value for name, value in changes.items() if name not in DEFAULTS}
        given = {
            name: value
            if isinstance(value, Struct)
            else json.loads(json.dumps(value, default=msgspec.to_builtins))
            for name, value in fields.items()
            if value is not None
        }
        try:
            checked = msgspec.convert(given, Recipe)
        except msgspec.ValidationError as problem:
            raise InputError(f"A setting is not valid: {problem}.") from problem
        recipe = replace(self, **{name: getattr(checked, name) for name in fields})
        return replace(recipe, spec=with_keywords(recipe.spec, keywords))
