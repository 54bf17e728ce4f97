"""The examples that ship in `datasets/`: for each, NAME.toml and, if it has rows, NAME.csv."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from nbviz.errors import InputError
from nbviz.places import APP
from nbviz.table.reader import read
from nbviz.wording import listed, suggestion


@dataclass(frozen=True)
class Example:
    name: str
    order: int
    title: str
    story: str
    credit: str
    licence: str
    settings: Mapping[str, Any]  # What the dashboard remembers when the example opens.
    notice: list[str] = field(default_factory=list)  # What a worked example is meant to show.
    english: Mapping[str, str] = field(default_factory=dict)  # For names in another language.

    @property
    def path(self) -> Path | None:
        """The table, unless the example is a model with stated parameters."""
        path = APP / "datasets" / f"{self.name}.csv"
        return path if path.exists() else None


@cache
def examples() -> dict[str, Example]:
    loaded = (
        Example(path.stem, **tomllib.loads(path.read_text(encoding="utf-8")))
        for path in (APP / "datasets").glob("*.toml")
    )
    return {example.name: example for example in sorted(loaded, key=lambda example: example.order)}


def load_example(name: str) -> pd.DataFrame:
    """One of the tables that ship with nbviz, such as "penguins"."""
    paths = {example.name: example.path for example in examples().values() if example.path}
    if name not in paths:
        raise InputError(f"There is no example table {listed([name])}. {suggestion(name, paths)}")
    return read(paths[name]).frame
