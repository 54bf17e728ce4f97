"""All that turns a project's files into a model."""

import json
from collections.abc import Hashable, Mapping
from typing import Any, NotRequired, TypedDict

import msgspec
from msgspec import Struct

from nbviz.errors import InputError
from nbviz.model.roles import Roles
from nbviz.model.settings import Arguments
from nbviz.table.framing import Framing
from nbviz.wording import listed

DEFAULTS: Mapping[str, Any] = Arguments().given()


class Stated(TypedDict):
    """The arguments of `NaiveBayes.from_parameters`."""

    priors: dict[str, float]
    categorical: NotRequired[dict[str, dict[str, dict[str, float]]]]
    gaussian: NotRequired[dict[str, dict[str, list[float]]]]


class Recipe(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Steps share its parts, so never change one in place: use `but`."""

    read: dict[str, Any] = {}  # Fields of `ReadOptions`.
    target: str | None = None
    cut: int | None = None  # How many classes a numeric target is cut into.
    where: list[str] | None = None  # These three are the `Framing`.
    merge: dict[str, list[str]] | None = None
    positive: str | None = None
    arguments: dict[str, Any] = {}  # Fields of `Arguments`, where they are not the default.
    stated: Stated | None = None
    tuned: dict[str, Any] | None = None  # Auto-tune's record, as in a saved model.
    picked: list[str] = []  # The settings that were picked on these rows, as in `picks.py`.
    optimistic: bool = False  # Some other setting was, and which one is not known.
    count: str | None = None  # The columns that have these roles, and so are not features.
    group: str | None = None
    time: str | None = None
    copies: list[str] | None = None  # Rows that are the same in these columns share a fold.
    earlier_rules: bool = False  # Cells are read and text is split as in a project of version 1.

    def __post_init__(self) -> None:
        if unknown := self.arguments.keys() - DEFAULTS.keys():
            raise ValueError(f"There is no setting {listed(sorted(unknown))}")
        if not isinstance(self.arguments.get("kinds", {}), dict):
            raise ValueError("kinds must map columns to kinds")
        msgspec.convert(self.arguments.get("dates", []), list[str])

    @property
    def family(self) -> Any:
        return self.arguments.get("family", DEFAULTS["family"])

    @property
    def dates(self) -> tuple[str, ...]:
        """The columns whose parts are features. They change the rows, as a role does."""
        return tuple(self.arguments.get("dates", ()))

    @property
    def framing(self) -> Framing:
        return Framing.of(self.where, self.merge, self.positive)

    @property
    def roles(self) -> Roles:
        return Roles(self.count, self.group, self.time)

    @property
    def question(self) -> Hashable:
        """All that sets a table's rows, their classes and their folds."""
        return self.target, self.cut, self.framing, self.roles, tuple(self.copies or ())

    def flat(self) -> dict[str, Any]:
        """What is not the default, with the arguments beside the other fields."""
        fields: dict[str, Any] = msgspec.to_builtins(self)
        return {
            name: value for name, value in fields.items() if name != "arguments"
        } | self.arguments

    def but(self, **changes: Any) -> "Recipe":
        """With other fields or arguments, as JSON gives them back. None restores a default."""
        merged = self.flat() | json.loads(json.dumps(changes))
        merged = {name: value for name, value in merged.items() if value is not None}
        arguments = {
            name: value
            for name, value in merged.items()
            if name in DEFAULTS and value != DEFAULTS[name]
        }
        fields = {name: value for name, value in merged.items() if name not in DEFAULTS}
        try:
            return msgspec.convert(fields | {"arguments": arguments}, Recipe)
        except msgspec.ValidationError as problem:
            raise InputError(f"A setting is not valid: {problem}.") from problem
