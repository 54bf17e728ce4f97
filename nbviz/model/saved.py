"""A model, with what is saved beside it. `storage/saved_model.py` has its file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from nbviz.model.roles import Roles
from nbviz.model.scorer import Model
from nbviz.table.framing import Framing
from nbviz.table.reading.notation import Notation

Scenarios = Mapping[str, Mapping[str, Any]]  # Named rows of plain values.


@dataclass(frozen=True)
class Reading:
    """How cells became values and classes, so that other files can be read the same way."""

    missing: tuple[str, ...] | None = None
    keep_case: bool = False
    cut: int | None = None  # How many classes a numeric target was to be cut into.
    cut_edges: tuple[float, ...] | None = None
    missing_in: tuple[tuple[str, str], ...] = ()  # A column, and what is missing in it alone.
    framing: Framing = field(default_factory=Framing)
    roles: Roles = field(default_factory=Roles)
    notation: Notation = field(default_factory=Notation)


@dataclass(frozen=True)
class Saved:
    model: Model
    scenarios: Scenarios = field(default_factory=dict)
    reading: Reading = field(default_factory=Reading)
