"""The question put to a table: which rows count, and which classes. The file stays as it is."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from nbviz.arrays import Mask
from nbviz.errors import InputError
from nbviz.table.columns import Column
from nbviz.table.conditions import Condition, rows_where
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary
from nbviz.table.target import match_labels
from nbviz.wording import listed, suggestion

_PLAIN_NUMBER = r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?"


@dataclass(frozen=True)
class Framing:
    """In this order: rows are kept, classes are merged, and one is set against the rest."""

    where: tuple[str, ...] = ()
    merge: tuple[tuple[str, tuple[str, ...]], ...] = ()  # A new name, and the old ones.
    positive: str | None = None

    @classmethod
    def of(
        cls,
        where: Iterable[str] | None = None,
        merge: Mapping[str, Iterable[str]] | None = None,
        positive: str | None = None,
    ) -> "Framing":
        groups = tuple((str(new), tuple(map(str, old))) for new, old in (merge or {}).items())
        return cls(
            tuple(map(str, where or ())), groups, None if positive is None else str(positive)
        )

    def to_json(self) -> dict[str, Any]:
        """The arguments of `of`."""
        merge = {new: list(old) for new, old in self.merge}
        return {
            "where": list(self.where) or None,
            "merge": merge or None,
            "positive": self.positive,
        }

    def __bool__(self) -> bool:
        return bool(self.where) or self.relabels

    @property
    def relabels(self) -> bool:
        return bool(self.merge) or self.positive is not None

    def described(self) -> list[str]:
        lines = [f"only rows where {text}" for text in self.where]
        lines += [f"{listed(old)} as {listed([new])}" for new, old in self.merge]
        if self.positive is not None:
            lines.append(f"{listed([self.positive])} against the rest")
        return lines

    def members(self, names: Iterable[str]) -> list[str]:
        """The table's own classes that these merged ones stand for."""
        return [old for name in names for old in dict(self.merge).get(name, (name,))]

    def merging(self, names: Collection[str], new: str) -> "Framing":
        """With these classes, merged already or not, under one name. It takes in any so called."""
        olds = dict.fromkeys([*self.members(names), *dict(self.merge).get(new, ())])
        others = [group for group in self.merge if group[0] not in (*names, new)]
        positive = new if self.positive in names else self.positive
        return replace(self, merge=(*others, (new, tuple(olds))), positive=positive)

    def dropping(self, names: Collection[str], target: str) -> "Framing":
        gone = Condition(target, "not in", tuple(self.members(names)))
        others = tuple(group for group in self.merge if group[0] not in names)
        positive = None if self.positive in names else self.positive
        return Framing((*self.where, str(gone)), others, positive)

    def undoing_each(self) -> list["Framing"]:
        """For each line of `described`, the framing without it."""
        framings = []
        for condition in self.where:
            where = tuple(other for other in self.where if other != condition)
            framings.append(replace(self, where=where))
        for group in self.merge:
            merge = tuple(other for other in self.merge if other != group)
            positive = None if self.positive == group[0] else self.positive
            framings.append(replace(self, merge=merge, positive=positive))
        if self.positive is not None:
            framings.append(replace(self, positive=None))
        return framings

    def narrowed(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The rows that count, under their own index, as a file of them alone would be read."""
        if not self.where:
            return frame
        kept = frame[rows_where(self.where, frame)]
        return kept.assign(**{name: pd.to_numeric(kept[name]) for name in now_numbers(frame, kept)})

    def covers(self, features: Features) -> Mask:
        """Which rows of another table count, as far as it has the conditions' columns."""
        kept = np.ones(len(features), dtype=bool)
        for text in self.where:
            try:
                kept &= Condition.parse(text, features.names.names).holds(features)
            except InputError:
                continue
        return kept

    def names(self, labels: Vocabulary) -> list[str]:
        """What each of these labels becomes."""
        olds = Vocabulary(name for _, old in self.merge for name in old)
        news = [new for new, old in self.merge for _ in old]
        places = _meant(olds, labels)
        names = [
            news[at] if at >= 0 else label for at, label in zip(places, labels.names, strict=True)
        ]
        if self.positive is None:
            return names
        hits = _meant(Vocabulary([self.positive]), Vocabulary(names))
        return [f"not {self.positive}" if at < 0 else self.positive for at in hits]

    def relabelled(self, y: pd.Series) -> pd.Series:
        if not self.relabels:
            return y
        codes = Column("", y).codes
        names = pd.Series([*self.names(codes.vocabulary), None], dtype="str")
        if y.dtype.kind in "iuf" and names[:-1].str.fullmatch(_PLAIN_NUMBER).all():
            names = pd.to_numeric(names[:-1]).convert_dtypes().reindex(names.index)
        return pd.Series(names.array.take(codes.codes), y.index, name=y.name)

    def check(self, frame: pd.DataFrame, target: str) -> None:
        if self:
            y = frame[target][rows_where(self.where, frame)]
            self.require(labels_of(y), len(y))

    def require(self, labels: Collection[str], rows: int) -> None:
        """Refuse a framing that does not fit. `labels` are the classes of the `rows` that count."""
        if self.where and not rows:
            raise InputError(f"No row is left where {' and '.join(self.where)}.")
        olds, known = [name for _, old in self.merge for name in old], Vocabulary(labels)
        if twice := [name for at, name in enumerate(olds) if name in olds[:at]]:
            raise InputError(f"The class {listed(twice[:1])} is merged twice. Name it once.")
        if not all(new.strip() and old for new, old in self.merge):
            raise InputError("Merging needs a new name and the old ones, such as sick=flu,cold.")
        merged = Vocabulary(dict.fromkeys(Framing(merge=self.merge).names(known)))
        positives = [] if self.positive is None else [self.positive]
        for names, wanted in ((known, olds), (merged, positives)):
            for name in map(str, wanted):
                if names.match(Vocabulary([name]))[0] < 0:
                    among = " in the rows that are kept" if self.where else ""
                    close = suggestion(name, names.names)
                    raise InputError(f"There is no class {listed([name])}{among}. {close}")
        if self and len(left := set(self.names(known))) == 1:
            raise InputError(
                f"With {'; '.join(self.described())}, just the class {listed(left)} is left. "
                "Classifying needs two."
            )


def labels_of(y: pd.Series) -> tuple[str, ...]:
    return Column("", y).codes.vocabulary.names


def now_numbers(whole: pd.DataFrame, kept: pd.DataFrame) -> list[str]:
    """The columns that hold words only for the sake of rows that are gone."""

    def plain(values: pd.Series) -> bool:
        if not values[:20].dropna().str.fullmatch(_PLAIN_NUMBER).all():
            return False
        distinct = pd.Series(values.dropna().unique())
        return bool(
            len(distinct)
            and distinct.str.fullmatch(_PLAIN_NUMBER).all()
            and distinct.astype(float).is_unique
        )

    words = (name for name in kept if isinstance(kept[name].dtype, pd.StringDtype))
    return [name for name in words if plain(kept[name]) and not plain(whole[name])]


def _meant(names: Vocabulary, labels: Vocabulary) -> list[int]:
    """Each label's place among the names. One that has its exact label takes no other."""
    exact, free = names.locate(labels.names), labels.locate(names.names) < 0
    loose = match_labels(names, labels, "")[0]
    places = []
    for exact_place, loose_place in zip(exact, loose, strict=True):
        if exact_place < 0 and loose_place >= 0 and free[loose_place]:
            places.append(int(loose_place))
        else:
            places.append(int(exact_place))
    return places
