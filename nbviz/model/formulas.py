"""A model as tables and formulas, which a tool without nbviz can work out.

Shapes: K classes. Logs are natural, and −∞ rules a class out. A value that is missing, or that no
step of a table takes, adds nothing. A class's score is its log prior, plus the sum of the terms
divided by the temperature.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from nbviz.arrays import Floats
from nbviz.errors import InputError
from nbviz.likelihoods.shapes import Bumps, Normal, Rate
from nbviz.model.parabolas import Parabolas, covered, fit_parabolas
from nbviz.model.saved import Reading
from nbviz.model.scorer import Model
from nbviz.model.sides import Input, Side, amount_input, sides_of
from nbviz.model.terms import FittedTerm
from nbviz.table.columns import Column
from nbviz.table.features import Features
from nbviz.table.reading.grid import ALWAYS_MISSING
from nbviz.table.reading.options import ReadOptions
from nbviz.wording import listed


@dataclass(frozen=True)
class StepTable:
    """A table, with one side or a pair's two. `logs` is (K, ...), after the cap and the weight."""

    name: str
    sides: tuple[Side, ...]
    logs: Floats


@dataclass(frozen=True)
class Multiple:
    """A count, each unit of which adds `logs` (K,), after the cap and the weight."""

    name: str
    input: Input
    logs: Floats


@dataclass(frozen=True)
class Pieces:
    """A curve for each class, within `parabolas.ERROR` of its logs from `low` to `high`."""

    by_class: Sequence[Parabolas]
    low: float
    high: float


@dataclass(frozen=True)
class Curve:
    """A formula of one number. The model's cap, and then this weight, are still to be applied."""

    name: str
    input: Input
    shape: Normal | Rate | Pieces
    weight: float


Formula = StepTable | Multiple | Curve


@dataclass(frozen=True)
class Formulas:
    """The terms that add anything, in the model's order."""

    model: Model
    terms: Sequence[Formula]
    reading: Reading  # How the training file's cells became values.

    @classmethod
    def of(cls, model: Model, reading: Reading, tool: str) -> "Formulas":
        """Refuses in the name of `tool` what it cannot work out."""
        if why := refusal(model, tool):
            raise InputError(why)
        terms = [formula for part in _contributing(model) for formula in _formulas(model, part)]
        return cls(model, terms, reading)

    @cached_property
    def sides(self) -> list[Side]:
        return [side for term in self.terms if isinstance(term, StepTable) for side in term.sides]

    @cached_property
    def _taken(self) -> list[Input]:
        curves = [term.input for term in self.terms if not isinstance(term, StepTable)]
        return list(dict.fromkeys([*curves, *(side.input for side in self.sides)]))

    @cached_property
    def amounts(self) -> list[Input]:
        """Those that are made from one of the `inputs`, by leaving out its codes."""
        return [source for source in self._taken if source.codes]

    @cached_property
    def inputs(self) -> list[Input]:
        """In the order of the model's columns."""
        inputs = dict.fromkeys(source.with_codes for source in self._taken)
        place = {name: at for at, name in enumerate(self.model.kinds)}
        return sorted(inputs, key=lambda source: place[source.name])

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(source.column for source in self.inputs))

    def missing_words(self, source: Input) -> list[str]:
        """The cells that stand for a missing value in this column."""
        notation = self.reading.notation
        kept = {word for column, word in notation.kept_words if column == source.column}
        gaps = [word for word in notation.gap_words if word not in kept]
        return list(dict.fromkeys([*ALWAYS_MISSING, *self._called_missing(source), *gaps]))

    def missing_numbers(self, source: Input) -> list[float]:
        """The same as numbers, so that -999.0 is -999. Dates and durations are days."""
        words = (np.array([word], dtype=object) for word in self._called_missing(source))
        columns = (Column(source.column, word) for word in words)
        numbers = ((column.days if source.is_date else column.numbers)[0] for column in columns)
        return [float(number) for number in numbers if not np.isnan(number)]

    def _called_missing(self, source: Input) -> tuple[str, ...]:
        options = ReadOptions(missing=self.reading.missing, missing_in=self.reading.missing_in)
        return options.missing_from(source.column)

    @property
    def cap(self) -> float | None:
        """The most by which a curve's log may lie below the greatest of a class with rows."""
        cap = self.model.settings.cap
        return None if cap is None else float(np.log(cap))


def refusal(model: Model, tool: str, tabulate: bool = True) -> str:
    """Why a tool cannot work this model out, if it cannot. Some cannot `tabulate` a curve."""
    parts = _contributing(model)
    if texts := [part.term.name for part in parts if part.likelihood.text]:
        return (
            f"{tool} cannot split text into words as the model does, and the model reads "
            f"{listed(texts)} as text. Switch that off, or score with the saved model."
        )
    bumpy = [part.term.name for part in parts if isinstance(part.likelihood.shape, Bumps)]
    if bumpy and not tabulate:
        return (
            f"{tool} cannot hold a Parzen curve, and the model has one for {listed(bumpy)}. "
            "Make that binned, or use the SQL."
        )
    return "" if parts else "No feature of this model adds anything, so there is nothing to export."


def _contributing(model: Model) -> list[FittedTerm]:
    return [
        part
        for part in model.terms.values()
        if any(map(part.weight, part.term.columns)) and not part.likelihood.constant
    ]


def _formulas(model: Model, part: FittedTerm) -> Iterator[Formula]:
    term, shape = part.term, part.likelihood.shape
    if part.likelihood.pooled:
        assert part.coefficients is not None
        for name, logs in zip(part.coefficients[0], part.coefficients[1].T, strict=True):
            if part.weight(name):
                yield Multiple(name, amount_input(model, name), logs)
    elif shape is None:
        yield _steps(model, part)
    else:
        plain = _pieces(part, shape) if isinstance(shape, Bumps) else shape
        yield Curve(term.name, amount_input(model, term.columns[0]), plain, part.weight())


def _pieces(part: FittedTerm, bumps: Bumps) -> Pieces:
    raw = replace(part, weights={}, cap=None)
    by_class = fit_parabolas(raw.contribution, bumps.centres, len(part.has_rows))
    return Pieces(by_class, *covered(bumps.centres))


def _steps(model: Model, part: FittedTerm) -> StepTable:
    """The logs are the model's own, for a row that stands for each cell."""
    term = part.term
    sides, examples = zip(*sides_of(model, part), strict=True)
    cells = [cell.ravel() for cell in np.meshgrid(*examples, indexing="ij")]
    rows = Features(term.columns, pd.RangeIndex(len(cells[0])), cells.__getitem__)
    # An edge stands for its range, even if it is a code too.
    logs = part.contribution((term if term.is_code else replace(term, codes=())).encode(rows))
    return StepTable(term.name, sides, logs.reshape(len(logs), *map(len, examples)))
