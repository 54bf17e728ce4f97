"""From grids of strings to typed tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from nbviz.errors import InputError, Note, remedy
from nbviz.table.matching import Matches, match_columns
from nbviz.table.names import Vocabulary
from nbviz.table.reading.casting import Caster, strings
from nbviz.table.reading.grid import Cells, Grid
from nbviz.table.reading.notation import Notation, renamed
from nbviz.table.reading.notes import ColumnNotes
from nbviz.table.reading.options import ReadOptions
from nbviz.table.reading.shape import choose_columns, is_empty
from nbviz.table.scales import Orders
from nbviz.table.schema import Schema
from nbviz.threads import once

# Without a unit, a currency or a bound, which a number cell would lose.
_BARE_NUMBER = "\\s*[-+−]?[0-9.,'\xa0\u202f ]+([eE][-+]?[0-9]+)?\\s*"
_CODE = r"\s*(0[0-9]|[0-9]{16,}\s*$)"


@dataclass(frozen=True)
class Table:
    """A file as read: its cells as written, its typed columns, and a note for each decision."""

    written: Callable[[], pd.DataFrame]  # Gives `raw`.
    frame: pd.DataFrame
    schema: Schema
    notes: tuple[Note, ...]
    options: ReadOptions
    sheets: tuple[str, ...] = ()
    notation: Notation = field(default_factory=Notation)
    matches: Matches = field(default_factory=Matches)  # Which of a model's columns its own are.
    orders: Orders = field(default_factory=dict)  # Those that the file declares.

    @once
    def raw(self) -> pd.DataFrame:
        """The cells as written."""
        return self.written()

    def spreadsheet_cells(self) -> pd.DataFrame:
        """`raw` with numbers, dates and durations as such, wherever that loses nothing."""
        columns = {}
        for name, written in self.raw.items():
            typed, cells = self.frame[name], written.where(written != "")
            if typed.dtype.kind in "ifmM":
                same = typed.notna()
                if typed.dtype.kind in "if":
                    same &= written.str.fullmatch(_BARE_NUMBER) & ~written.str.match(_CODE)
                cells = typed.astype(object).where(same, cells.astype(object))
            columns[name] = cells
        return pd.DataFrame(columns)


class TableBuilder:
    """Types a file's grids. The first grid settles the columns, and the others follow it."""

    def __init__(self, first: Grid, schema: Schema) -> None:
        self.places, self._notes = choose_columns(first) if len(first) else ({}, [])
        if not self.places:
            raise InputError(
                "The file has a header but no rows of data.",
                remedy("If its only row is data, set the header row to 0", "header_row"),
            )
        known = Vocabulary(schema)
        in_schema = known.match(Vocabulary(self.places))
        settled = {
            name: schema[known.names[at]]
            for name, at in zip(self.places, in_schema, strict=True)
            if at >= 0
        }
        options, self._matches = first.options, Matches()
        if options.known:
            self._matches = match_columns(schema, self.places, dict(options.known.columns))
            here = {meant: name for name, meant in self._matches.certain.items()}
            settled |= {name: schema[meant] for meant, name in here.items()}
            missing_in = renamed(options.missing_in, here)
            options = replace(options, missing_in=missing_in, known=options.known.under(here))
        stated = frozenset(name for name, held in first.declared.items() if held == "word")
        types = {**first.declared, **settled}
        self.caster = Caster(options, types, first.decimal, first.blanks, stated)
        shown = first.percent
        self.caster.percent = {name: shown[at] for name, at in self.places.items() if at in shown}
        self.empty = [name for name, at in self.places.items() if is_empty(first.columns[at])]

    def cells(self, grid: Grid) -> dict[str, Cells]:
        return {name: grid.columns[at] for name, at in self.places.items()}

    def follow(self, columns: Mapping[str, Cells]) -> None:
        """Let these cells settle how the columns are read, in place of the first grid's."""
        _, notes = self.caster.cast(columns)
        self._notes += [note for note in notes if not note.count]  # Each grid counts its own.
        self.empty = [name for name in self.empty if name not in columns]

    def build(self, grid: Grid, *, whole: bool = True) -> Table:
        columns = self.cells(grid)
        typed, notes = self.caster.cast(columns)
        empty = ColumnNotes()
        for name in self.empty:
            where = "" if whole else f" in the first {len(grid):,} rows"
            empty.add("empty", name, f"has no values{where}.")
        notes = [*grid.notes, *self._notes, *empty.notes(), *notes]
        self._notes, self.empty = [], []
        missing = grid.options.missing
        options = replace(
            grid.options,
            decimal=self.caster.decimal if grid.typed_by_hand else None,
            missing=tuple(sorted(self.caster.gap_words)) if missing is None else missing,
        )
        raw = pd.DataFrame({name: strings(cells) for name, cells in columns.items()}, copy=False)
        schema = {name: self.caster.types[name] for name in columns}
        frame = pd.DataFrame(typed, copy=False)
        notation = self.caster.notation.with_notes(notes)
        if grid.options.separator is None:  # A workbook's or a program's numbers have no mark.
            notation = replace(notation, decimal=grid.options.decimal)
        return Table(
            written=lambda: raw,
            frame=frame,
            schema=schema,
            notes=tuple(notes),
            options=options,
            sheets=grid.sheets,
            notation=notation,
            matches=self._matches,
            orders={
                name: grid.orders[grid.names[at]]
                for name, at in self.places.items()
                if grid.orders and grid.names[at] in grid.orders
            },
        )
