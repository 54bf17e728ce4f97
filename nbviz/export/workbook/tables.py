"""The sheet of tables: every number of the model, where the formulas look it up."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from nbviz.arrays import Floats
from nbviz.export.workbook.sheets import Sheet
from nbviz.likelihoods.shapes import Normal, Rate
from nbviz.model.formulas import Curve, Formulas, Multiple, StepTable
from nbviz.model.sides import Coded, Input, Ranges, Side, Values
from nbviz.table.reading.grid import ALWAYS_MISSING

_NAME, _KEY, _CLASSES = 0, 1, 2  # The columns.

Line = tuple[str, str | float | None]  # A name and a key.


class Tables:
    """Writes the sheet, and then knows where everything is."""

    def __init__(self, sheet: Sheet, formulas: Formulas) -> None:
        self._sheet = sheet
        self._names = formulas.model.names
        self._next = 3  # The first free row.
        self._settings: dict[tuple[str, str], str] = {}
        self._rows: dict[tuple[str, str], range] = {}  # By term, and what they hold.
        self._keys: dict[int, range] = {}  # By the id of a side.
        sheet.put(0, 0, "The model's tables", "title")
        sheet.put(
            1, 0, "Logs are natural. Those of steps and counts are capped and weighted.", "quiet"
        )
        sheet.cells.set_column(_NAME, _NAME, 34)
        sheet.cells.set_column(_KEY, _CLASSES + len(self._names), 16)
        self._write_classes(formulas)
        for term in formulas.terms:
            if isinstance(term, StepTable):
                self._write_steps(term)
            elif isinstance(term, Multiple):
                self._heading(term.name)
                self._by_class(term.name, "log of each unit", term.logs)
            else:
                self._write_curve(term)
        self._missing: dict[Input, str] = {}
        for source in dict.fromkeys(replace(each, part="") for each in formulas.inputs):
            self._write_missing(source, formulas)

    def missing(self, source: Input) -> str | None:
        """The words or the numbers that stand for a missing value there, if it has any."""
        return self._missing.get(source)

    def setting(self, term: str, what: str) -> str:
        """What belongs to the whole model has a blank `term`."""
        return self._settings[term, what]

    def row(self, term: str, what: str) -> str:
        """One line, across the classes."""
        down = self._rows[term, what].start
        return self._sheet.area(down, _CLASSES, down, _CLASSES + len(self._names) - 1)

    def column(self, term: str, what: str, at: int) -> str:
        """One class's cell, or for the logs of steps its cells."""
        rows = self._rows[term, what]
        return self._sheet.area(rows[0], _CLASSES + at, rows[-1], _CLASSES + at)

    def keys(self, side: Side) -> tuple[str, int]:
        """A side's values or inner edges, and the number of the row above them."""
        rows = self._keys[id(side)]
        if isinstance(side, Ranges):  # The first range has no lower edge.
            rows = rows[1:]
        elif isinstance(side, Coded):  # The last line is for any other number.
            rows = rows[:-1]
        return self._sheet.area(rows[0], _KEY, rows[-1], _KEY), rows[0]

    def _write_classes(self, formulas: Formulas) -> None:
        model, settings = formulas.model, formulas.model.settings
        self._rows["", "classes"] = range(self._next + 1, self._next + 2)
        self._heading("Classes")
        self._by_class("", "log prior", model.log_prior)
        self._setting("", "temperature", settings.temperature)
        if formulas.cap is not None:
            self._setting("", "log of the cap", formulas.cap)
        if settings.threshold:
            at, least = settings.threshold
            self._setting("", "threshold", least, f"threshold for {model.names[at]}")
        elif settings.costs:
            self._heading("Costs, by the true class")
            for name, costs in zip(model.names, np.transpose(settings.costs), strict=True):
                self._by_class("", f"deciding {name}", costs)

    def _write_missing(self, source: Input, formulas: Formulas) -> None:
        words = [word for word in formulas.missing_words(source) if word not in ALWAYS_MISSING]
        if codes := words if source.is_text else formulas.missing_numbers(source):
            self._heading(f"{source.column}: taken as missing", "value", classes=False)
            rows = self._list(("", code) for code in codes)
            self._missing[source] = self._sheet.area(rows[0], _KEY, rows[-1], _KEY)

    def _write_curve(self, term: Curve) -> None:
        self._heading(term.name)
        if isinstance(term.shape, Normal):
            of = " of logs" if term.shape.of_logs else ""
            self._by_class(term.name, "mean", term.shape.mean, f"mean{of}")
            self._by_class(term.name, "sd", term.shape.sd, f"standard deviation{of}")
        else:
            assert isinstance(term.shape, Rate)
            self._by_class(term.name, "rate", term.shape.rate)
        if term.weight != 1:
            self._setting(term.name, "weight", term.weight)

    def _write_steps(self, term: StepTable) -> None:
        """Each value of a pool gets a line. A pair lists its two sides, and then every cell."""
        logs, lines = term.logs, [_lines(side) for side in term.sides]
        for axis, side in enumerate(term.sides, 1):
            if isinstance(side, Values):
                logs = logs.repeat([*map(len, side.keys)], axis)
        is_pair = len(term.sides) > 1
        for side, side_lines in zip(term.sides, lines, strict=True):
            title = f"{term.name}: {side.input.name}" if is_pair else term.name
            self._heading(
                title, "from" if isinstance(side, Ranges) else "value", classes=not is_pair
            )
            self._keys[id(side)] = rows = self._list(side_lines)
        if is_pair:
            self._heading(term.name)
            rows = self._list((f"{one[0]}, {other[0]}", None) for one, other in product(*lines))
        self._rows[term.name, "logs"] = rows
        for down, by_class in zip(rows, logs.reshape(len(logs), -1).T, strict=True):
            self._across(down, by_class)

    def _heading(self, title: str, key: str | None = None, classes: bool = True) -> None:
        down, self._next = self._next + 1, self._next + 2
        self._sheet.put(down, _NAME, title, "header")
        self._sheet.put(down, _KEY, key, "class")
        for across, name in enumerate(self._names if classes else (), _CLASSES):
            self._sheet.put(down, across, name, "class")

    def _list(self, lines: Iterable[Line]) -> range:
        first = self._next
        for name, key in lines:
            self._sheet.put(self._next, _NAME, name)
            self._sheet.put(self._next, _KEY, key, "working")
            self._next += 1
        return range(first, self._next)

    def _across(self, down: int, by_class: Floats) -> None:
        for across, value in enumerate(by_class.tolist(), _CLASSES):
            self._sheet.put(down, across, value, "log")

    def _by_class(self, term: str, what: str, values: Floats, label: str = "") -> None:
        self._rows[term, what] = rows = self._list([(label or what, None)])
        self._across(rows[0], values)

    def _setting(self, term: str, what: str, value: float, label: str = "") -> None:
        (down,) = self._list([(label or what, value)])
        self._settings[term, what] = self._sheet.cell(down, _KEY)


def _lines(side: Side) -> Sequence[Line]:
    if isinstance(side, Values):
        return [
            (name, key) for name, keys in zip(side.names, side.keys, strict=True) for key in keys
        ]
    if isinstance(side, Coded):
        return list(zip(side.names, [*side.codes, None], strict=True))
    keys = [None, *side.edges] if isinstance(side, Ranges) else [None, None]
    return list(zip(side.names, keys, strict=True))


def size(side: Side) -> int:
    """How many lines it takes."""
    return len(_lines(side))
