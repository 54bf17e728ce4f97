"""Columns that are not features: how many cases a row stands for, its group, and its time."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from nbviz.errors import InputError, Note, remedy
from nbviz.model.keywords import columns_listed
from nbviz.model.spec import Spec
from nbviz.model.training import Training
from nbviz.model.units import checked_weights
from nbviz.table.kinds import IGNORE
from nbviz.table.names import loosely
from nbviz.table.target import find_column
from nbviz.wording import exact, listed, whole

MAX_CASES, MAX_CELLS = 5_000_000, 100_000_000  # Of the rows that counts are spelled out into.
_COUNT_NAME = re.compile(r"freq(uency)?|counts?|n|cases|count of .+|频数|人数|计数", re.IGNORECASE)


@dataclass(frozen=True)
class Roles:
    count: str | None = None
    group: str | None = None
    time: str | None = None

    @property
    def given(self) -> dict[str, str]:
        """By role, for those that have a column."""
        return {role: name for role, name in asdict(self).items() if name}

    def columns(self, names: Iterable[str]) -> dict[str, str]:
        """By role, as a table with these columns spells them."""
        frame = pd.DataFrame(columns=list(names))
        by_role = {role: find_column(frame, name) for role, name in self.given.items()}
        if len(set(by_role.values())) < len(by_role):
            raise InputError("A column can have only one role: count, group or time.")
        return by_role

    def switching_off(self, spec: Spec) -> Spec:
        """A date that has a role stays among the columns for its parts, but is not used itself."""
        with_role = set(map(loosely, self.given.values()))
        return spec.with_kinds({name: IGNORE for name in spec.dates if loosely(name) in with_role})

    def applied(self, rows: Training, held_out: bool = True, dates: Any = None) -> Training:
        """Folds deal cases and not rows, so for held-out scores a count repeats its row.

        A column with a role leaves the features, unless it is one of the `dates`.
        """
        strangers = (name for name in self.given.values() if name not in rows.features)
        if rows.target is not None and loosely(rows.target) in map(loosely, strangers):
            raise InputError(f"{listed([rows.target])} is the target, so it cannot have a role.")
        if not self.count and (name := likely_count(rows)):
            advice = remedy("If so, give it the role Count", "count")
            doubt = Note(name, "looks like a count of cases.", remedy=advice)
            rows = replace(rows, notes=(*rows.notes, doubt))
        if self == Roles():
            return rows
        named = self.columns(rows.features.names.names)
        leaving = set(named.values()) - set(columns_listed(dates, rows.features.names, "dates"))
        if len(leaving) == len(rows.features.names):
            raise InputError("Every column has a role, so none is left to learn from.")
        by_role = {
            role: pd.Series(rows.features[name].values, name=name) for role, name in named.items()
        }
        kept = rows.kept
        rows = replace(rows, features=rows.features.without(leaving), kept=None, index=None)
        if held_out:
            rows = rows.following(by_role.get("group"), by_role.get("time"))
        if "count" not in named:
            return replace(rows, kept=kept)
        what = f"The count {listed([named['count']])}"
        if not held_out and not checked_weights(by_role["count"], what).any():
            # Other chunks may have cases.
            return replace(rows.take(np.arange(0)), notes=rows.notes)
        rows = rows.weighted(by_role["count"], what)
        _require_whole(rows, what)
        return _spelled_out(rows, what) if held_out else rows


def likely_count(rows: Training) -> str | None:
    """A column named like a count, in a table that lists each combination of the others once."""
    features, names = rows.features, rows.features.names.names
    for name in (name for name in names if _COUNT_NAME.fullmatch(name.strip())):
        values = features[name].numbers
        if features[name].type != "number" or not ((values >= 0) & (values % 1 == 0)).all():
            continue
        codes = [rows.labels, *(features[other].distinct[0] for other in names if other != name)]
        others = pd.DataFrame(dict(enumerate(codes)))
        if (others.nunique() <= len(rows) / 2).all() and not others.duplicated().any():
            return name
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
            f"{what} adds up to {whole(cases)} cases, and the limit for held-out scores is "
            f"{most:,}. Count in larger units, or use nbviz fit, which has no limit."
        )
    repeats = np.repeat(np.arange(len(rows)), rows.weights.astype(np.intp))
    return replace(rows.take(repeats), weights=None, notes=rows.notes)
