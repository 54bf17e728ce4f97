"""Columns that are not features: how many cases a row stands for, its group, and its time."""

import re
from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from nbviz.errors import InputError, Note
from nbviz.model.training import Training
from nbviz.table.target import find_column
from nbviz.wording import exact, listed

MAX_CASES, MAX_CELLS = 5_000_000, 100_000_000  # Of the rows that counts are spelled out into.
_COUNT_NAME = re.compile(r"freq(uency)?|counts?|n|cases|count of .+|频数|人数|计数", re.IGNORECASE)


@dataclass(frozen=True)
class Roles:
    count: str | None = None
    group: str | None = None
    time: str | None = None

    def columns(self, frame: pd.DataFrame) -> dict[str, str]:
        """By role, as the table spells them."""
        found = {role: find_column(frame, name) for role, name in asdict(self).items() if name}
        if len(set(found.values())) < len(found):
            raise InputError("A column can have only one role: count, group or time.")
        return found

    def rows(self, X: pd.DataFrame, y: pd.Series, held_out: bool = True) -> Training:
        """The labelled rows. Folds deal cases and not rows, so for them counts become repeats."""
        if y.name is not None and y.name in asdict(self).values():
            raise InputError(f"{listed([y.name])} is the target, so it cannot have a role too.")
        named = self.columns(X)
        own = {role: X[name] for role, name in named.items()}
        rows = Training.of(X.drop(columns=list(named.values())), y)
        if held_out:
            rows = rows.following(own.get("group"), own.get("time"))
        if "count" not in named:
            said = "looks like a count of cases. If so, give it the role Count (--count)."
            name = likely_count(X, y)
            return replace(rows, notes=(*rows.notes, Note(name, said))) if name else rows
        what = f"The count {listed([named['count']])}"
        rows = rows.weighted(own["count"], what)
        _require_whole(rows, what)
        return _spelled_out(rows, what) if held_out else rows


def likely_count(X: pd.DataFrame, y: pd.Series) -> str | None:
    """A column named like a count, in a table that lists each combination of the others once."""
    for name in (name for name in X if _COUNT_NAME.fullmatch(str(name).strip())):
        values = X[name]
        whole = values.dtype.kind in "iuf" and ((values >= 0) & (values % 1 == 0)).all()
        others = pd.concat([X.drop(columns=name), y], axis=1)
        if whole and (others.nunique() <= len(X) / 2).all() and not others.duplicated().any():
            return str(name)
    return None


def _require_whole(rows: Training, what: str) -> None:
    assert rows.weights is not None
    if len(parts := rows.weights[rows.weights % 1 > 0]):
        raise InputError(f"{what} must hold whole numbers of cases, but has {exact(parts[0])}.")


def _spelled_out(rows: Training, what: str) -> Training:
    assert rows.weights is not None
    most = min(MAX_CASES, MAX_CELLS // len(rows.features.names))
    if (cases := rows.weights.sum()) > most:
        raise InputError(
            f"{what} adds up to {cases:,.0f} cases, and the limit for held-out scores is "
            f"{most:,}. Count in larger units, or use nbviz fit, which has no limit."
        )
    repeats = np.repeat(np.arange(len(rows)), rows.weights.astype(np.intp))
    return replace(rows.take(repeats), weights=None, notes=rows.notes)
