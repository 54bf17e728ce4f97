"""A later file's rows, added to a table or taken in its place. The table's columns stay."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from nbviz.arrays import Mask
from nbviz.errors import InputError, Note
from nbviz.model.conforming import MATCH_BY_HAND, Conformer
from nbviz.model.saved import Reading
from nbviz.table.columns import Column
from nbviz.table.names import Vocabulary
from nbviz.table.reader import ReadOptions, Source, Table, read
from nbviz.table.reading.notation import checksum
from nbviz.table.reading.plain import narrowest
from nbviz.table.reading.spellings import holds_documents
from nbviz.table.repeats import already_there
from nbviz.table.schema import Schema, base_type
from nbviz.wording import counted, listed


@dataclass(frozen=True)
class Later:
    """What became of a later file."""

    repeated: Mask  # For each of its rows, whether the table had it already.
    names: Mapping[str, str]  # For each of its columns that was taken, the table's name.


class Joiner(Conformer):
    """Reads a file as a table was read. `reading` is that table's."""

    def __init__(
        self, table: Table, reading: Reading, options: ReadOptions, columns: Mapping[str, str]
    ) -> None:
        super().__init__(reading, options, columns)
        self._table = table

    @cached_property
    def _schema(self) -> Schema:
        """An empty column has no type to hand on."""
        frame, schema = self._table.frame, self._table.schema
        return {name: schema[name] for name in frame if frame[name].notna().any()}

    @cached_property
    def _values(self) -> dict[str, Sequence[str]]:
        frame, values = self._table.frame, dict[str, Sequence[str]]()
        for name in (name for name, held in self._schema.items() if base_type(held) == "word"):
            texts = pa.array(frame[name].dropna().unique().tolist(), pa.large_string())
            if not holds_documents(texts, len(frame)):
                values[name] = texts.to_pylist()
        return values

    @cached_property
    def _ranges(self) -> dict[str, tuple[float, float]]:
        numeric = (name for name, held in self._schema.items() if base_type(held) != "word")
        return {name: Column(name, self._table.frame[name]).extremes for name in numeric}

    def joined(
        self, source: Source, name: str, instead: bool, tallies: bool
    ) -> tuple[Table, Later]:
        """The table with this file's rows at its end or, `instead`, with only those.

        `tallies` says that each row has a count of cases.
        """
        table, file = self._table, read(source, *self.how)
        frame, notes = self.conformed(file)
        if not (shared := [column for column in table.frame if column in frame]):
            message = f"{name} has none of the table's columns, {listed(table.frame.columns)}."
            raise InputError(message, MATCH_BY_HAND)
        if strange := [column for column in frame if column not in shared]:
            notes.append(Note(None, f"Left out {listed(strange)}, which the table does not have."))
        written = {meant: spelling for spelling, meant in file.matches.certain.items()}
        names = {written.get(column, column): column for column in shared}
        frame = pd.DataFrame({column: self._in_its_case(frame[column]) for column in shared})
        raw = file.raw[list(names)].rename(columns=names)
        repeated = already_there(table.frame, frame, in_order=tallies)
        schema = {meant: file.schema[spelling] for spelling, meant in names.items()}
        known = set(map(checksum, table.notes))
        notes += [note for note in file.notes if instead or checksum(note) not in known]
        if not instead:
            if repeated.any():
                there = counted(int(repeated.sum()), "row was", "rows were")
                notes.append(Note(None, f"{there} there already, and not added again."))
            frame = _stacked(table.frame, frame[~repeated])
            raw = pd.concat([table.raw, raw[~repeated]], ignore_index=True).fillna("")
            schema = {**table.schema, **schema}
        told = (*(() if instead else table.notes), *(Note(None, f"{name}: {n}") for n in notes))
        whole = replace(table, written=lambda: raw, frame=frame, schema=schema, notes=told)
        return whole, Later(repeated, names)

    def _in_its_case(self, values: pd.Series) -> pd.Series:
        """A word that differs from one of the table's only by letter case or spaces is that one."""
        if self._reading.keep_case or values.name not in self._values:
            return values
        known = Vocabulary(self._values[str(values.name)])
        words = Vocabulary(values.dropna().unique())
        matches = zip(words.names, known.match(words), strict=True)
        meant = {w: known.names[at] for w, at in matches if at >= 0 and w != known.names[at]}
        return values.map(meant).fillna(values).astype("str") if meant else values


def _stacked(table: pd.DataFrame, later: pd.DataFrame) -> pd.DataFrame:
    """Each column has the type that it would have in one file."""
    rows, columns = pd.RangeIndex(len(table) + len(later)), {}
    later = later.set_axis(rows[len(table) :])
    for name in table:
        filled = [
            part[name] for part in (table, later) if name in part and part[name].notna().any()
        ]
        whole = pd.concat(filled or [table[name]]).reindex(rows)
        numeric = whole.dtype.kind in "if"
        columns[name] = narrowest(whole.to_numpy(float, na_value=np.nan)) if numeric else whole
    return pd.DataFrame(columns, copy=False)
