"""The formulas that lead from one row's cells to its decision. The form and the rows share them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from nbviz.export.workbook.periods import first_day
from nbviz.export.workbook.sheets import RULED_OUT
from nbviz.export.workbook.tables import Tables, size
from nbviz.likelihoods.shapes import Normal
from nbviz.model.formulas import Curve, Formulas, Multiple, StepTable
from nbviz.model.sides import Coded, Input, Presence, Ranges, Side, Values
from nbviz.table.names import MONTHS, WEEKDAYS

EPOCH = 25_569  # Excel's number for 1 January 1970.
_OUT = f'"{RULED_OUT}"'


class Pad(Protocol):
    """Where the working is written. Each method gives the addresses of its formulas."""

    def cell(self, label: str, formula: str) -> str: ...

    def by_class(self, label: str, formulas: Sequence[str]) -> list[str]:
        """The cells are neighbours."""
        ...

    def grid(self, labels: Sequence[str], formulas: Sequence[Sequence[str]]) -> list[list[str]]:
        """Takes and gives them by class and then by label. One class's cells are neighbours."""
        ...


@dataclass(frozen=True)
class Results:
    logs: list[list[str]]  # The addresses, by class and then by term.
    posteriors: list[str]  # The rest are formulas.
    decision: str
    left_out: dict[str, str]  # By column: 1 if it has a value that the model cannot use, else 0.


def work_out(formulas: Formulas, tables: Tables, cells: Mapping[str, str], pad: Pad) -> Results:
    """`cells` gives where each column's value is, and where a date's part may be given instead."""
    read = {
        model_input: pad.cell(model_input.name, _input(model_input, cells, tables))
        for model_input in formulas.inputs
    }
    for amount in formulas.amounts:
        value = read[amount.with_codes]
        is_code = ",".join(f"{value}={code!r}" for code in amount.codes)
        read[amount] = pad.cell(f"amount of {amount.name}", f'IF(OR({is_code}),"",{value})')
    terms = _Terms(formulas, tables, pad, read)
    by_term = [terms.logs(term) for term in formulas.terms]
    labels = [f"log of {term.name}" for term in formulas.terms]
    logs = pad.grid(labels, list(zip(*by_term, strict=True)))
    posteriors = _posteriors(logs, tables, pad)
    left_out = {
        name: f'IF(AND(TRIM({cells[name]})<>"",OR({",".join(tests)})),1,0)' if tests else "0"
        for name, tests in terms.unusable.items()
    }
    for amount in formulas.amounts:  # A code is used, though it is no amount.
        is_code = f'AND({read[amount.with_codes]}<>"",{read[amount]}="")'
        left_out[amount.column] = f"IF({is_code},0,{left_out[amount.column]})"
    return Results(logs, posteriors, _decision(formulas, posteriors, tables, pad), left_out)


def _input(model_input: Input, cells: Mapping[str, str], tables: Tables) -> str:
    cell, whole = cells[model_input.column], replace(model_input, part="")
    value = _read(model_input, cell)
    if codes := tables.missing(whole):
        same = (
            f"EXACT({codes},TRIM({cell}))" if whole.is_text else f"({codes}={_read(whole, cell)})"
        )
        value = f'IF(SUMPRODUCT(--{same})>0,"",{value})'
    if model_input.part and (given := cells.get(model_input.name)):
        value = f'IF(TRIM({given})="",{value},IFERROR({_given_part(model_input.part, given)},""))'
    return value


def _given_part(part: str, cell: str) -> str:
    if part == "hour":
        return f"VALUE({cell})"
    names = ",".join(f'"{name}"' for name in (WEEKDAYS if part == "weekday" else MONTHS))
    return f"MATCH(TRIM({cell}),{{{names}}},0)"


def _read(model_input: Input, cell: str) -> str:
    """The value as text or as a number, or else an empty text."""
    if model_input.held in ("word", "numeral"):
        return f'{cell}&""'
    if model_input.held == "flag":
        word = f'IF({cell}&""="1","True",IF({cell}&""="0","False",{cell}&""))'
        return f'IF(ISLOGICAL({cell}),IF({cell},"True","False"),{word})'
    value = f"IF(ISNUMBER({cell}),{cell},VALUE({cell}))"
    if model_input.held == "period":
        value = f"IF(ISNUMBER({cell}),{cell},{first_day(f'TRIM({cell})')})"
    if model_input.part:
        value = (
            f"WEEKDAY({value},2)"
            if model_input.part == "weekday"
            else f"{model_input.part.upper()}({value})"
        )
    elif model_input.is_date:  # Rounded to milliseconds, so that a time on an edge stays on it.
        value = f"ROUND(({value}-{EPOCH})*86400,3)/86400"
    return f'IF(TRIM({cell})="","",IFERROR({value},""))'


class _Terms:
    def __init__(
        self, formulas: Formulas, tables: Tables, pad: Pad, read: Mapping[Input, str]
    ) -> None:
        self._formulas, self._tables, self._pad, self._read = formulas, tables, pad, read
        self._classes = range(len(formulas.model.names))
        self.unusable: dict[str, list[str]] = {name: [] for name in formulas.columns}
        for model_input, value in read.items():
            self.unusable[model_input.column].append(f'{value}=""')

    def logs(self, term: StepTable | Multiple | Curve) -> list[str]:
        """A formula for each class."""
        if isinstance(term, StepTable):
            return self._steps(term)
        if isinstance(term, Curve):
            return self._curve(term)
        count = f"N({self._read[term.input]})"
        self.unusable[term.input.column].append(f"{count}<0")
        units = (self._tables.column(term.name, "log of each unit", at) for at in self._classes)
        return [f"IF({count}>0,IF(ISNUMBER({unit}),{count}*{unit},{_OUT}),0)" for unit in units]

    def _steps(self, term: StepTable) -> list[str]:
        if len(term.sides) == 1:
            line = self._pad.cell(f"line of {term.name}", self._line(term.sides[0]))
            self.unusable[term.sides[0].input.column].append(f"{line}=0")
        else:
            one, other = (
                self._pad.cell(f"line of {side.input.name} in {term.name}", self._line(side))
                for side in term.sides
            )
            both = f"IF({one}*{other}=0,0,({one}-1)*{size(term.sides[1])}+{other})"
            line = self._pad.cell(f"line of {term.name}", both)
        columns = (self._tables.column(term.name, "logs", at) for at in self._classes)
        return [f"IF({line}=0,0,INDEX({column},{line}))" for column in columns]

    def _line(self, side: Side) -> str:
        """Which of a side's lines the value is on, from 1, or 0 for none."""
        value = self._read[side.input]
        if isinstance(side, Presence):
            return f'IF(TRIM({value})="",1,2)'
        if isinstance(side, Ranges) and not side.edges:
            return f'IF({value}="",0,1)'
        keys, above = self._tables.keys(side)
        if isinstance(side, Coded):
            return f'IF({value}="",0,IFERROR(MATCH({value},{keys},0),{len(side.names)}))'
        if isinstance(side, Ranges):
            return f'IF({value}="",0,1+SUMPRODUCT(--({keys}<={value})))'
        line = f"SUMPRODUCT({_same(side, keys, value)}*(ROW({keys})-{above}))"
        if side.other is not None:
            line = f"IF({line}=0,{1 + sum(map(len, side.keys[: side.other]))},{line})"
        return f'IF({value}="",0,{line})'

    def _curve(self, term: Curve) -> list[str]:
        value, tables = self._read[term.input], self._tables
        if isinstance(term.shape, Normal):
            usable = f"N({value})>0" if term.shape.of_logs else f"ISNUMBER({value})"
            point = f"LN({value})" if term.shape.of_logs else value
            stretch = f"-{point}" if term.shape.of_logs else ""
            bells = (
                [tables.column(term.name, parameter, at) for parameter in ("mean", "sd")]
                for at in self._classes
            )
            logs = [
                f"-0.5*(({point}-{mean})/{sd})^2-LN({sd}*SQRT(2*PI())){stretch}"
                for mean, sd in bells
            ]
        else:
            usable = f"IF(ISNUMBER({value}),AND({value}>=0,{value}=INT({value})),FALSE)"
            logs = [
                f"IF({rate}>0,{value}*LN({rate})-{rate}-GAMMALN({value}+1),IF({value}>0,{_OUT},0))"
                for rate in (tables.column(term.name, "rate", at) for at in self._classes)
            ]
        self.unusable[term.input.column].append(f"NOT({usable})")
        logs = [f"IF({usable},{log},0)" for log in logs]
        if self._formulas.cap is not None:
            has_rows = self._formulas.model.statistics.class_counts > 0
            rivals = [log if rows else _OUT for log, rows in zip(logs, has_rows, strict=True)]
            raw = self._pad.by_class(f"log of {term.name}, uncapped", rivals)
            floor = f"MAX({_span(raw)})-{tables.setting('', 'log of the cap')}"
            logs = [f"MAX({cell},{floor})" for cell in raw]
        if term.weight == 1:
            return logs
        weight = tables.setting(term.name, "weight")
        return [f"IFERROR({weight}*{log},{_OUT})" for log in logs]


def _same(side: Values, keys: str, value: str) -> str:
    """EXACT knows no wildcards. As in the model, case and spaces count only if they have to."""
    if not side.input.is_text:
        return f"({keys}={value})"
    words = [str(key).casefold().replace(" ", "") for step in side.keys for key in step]
    if len(set(words)) < len(words):
        return f"EXACT({keys},{value})"
    return f'EXACT(LOWER(SUBSTITUTE({keys}," ","")),LOWER(SUBSTITUTE({value}," ","")))'


def _posteriors(logs: list[list[str]], tables: Tables, pad: Pad) -> list[str]:
    priors = [tables.column("", "log prior", at) for at in range(len(logs))]
    softening = tables.setting("", "temperature")
    sums = [
        f"IF(COUNT({prior},{_span(terms)})>{len(terms)},{prior}+SUM({_span(terms)})/{softening},"
        f"{_OUT})"
        for prior, terms in zip(priors, logs, strict=True)
    ]
    scores = pad.by_class("score", sums)
    # A row that rules out every class gets the priors.
    relative = [
        f"IF(COUNT({_span(scores)})=0,IF(ISNUMBER({prior}),EXP({prior}),0),"
        f"IF(ISNUMBER({score}),EXP({score}-MAX({_span(scores)})),0))"
        for prior, score in zip(priors, scores, strict=True)
    ]
    shares = pad.by_class("share of the likeliest", relative)
    return pad.by_class("posterior", [f"{share}/SUM({_span(shares)})" for share in shares])


def _decision(formulas: Formulas, posteriors: list[str], tables: Tables, pad: Pad) -> str:
    model, chances = formulas.model, _span(posteriors)
    if model.settings.threshold:
        at = model.settings.threshold[0]
        place = f"IF({posteriors[at]}>={tables.setting('', 'threshold')},{at + 1},{2 - at})"
    elif model.settings.costs:
        expected = [
            f"IF(ISNUMBER({tables.column('', 'log prior', at)}),"
            f"SUMPRODUCT({chances},{tables.row('', f'deciding {name}')}),{_OUT})"
            for at, name in enumerate(model.names)
        ]
        costs = _span(pad.by_class("expected cost", expected))
        place = f"MATCH(MIN({costs}),{costs},0)"
    else:
        place = f"MATCH(MAX({chances}),{chances},0)"
    return f"INDEX({tables.row('', 'classes')},{place})"


def _span(neighbours: Sequence[str]) -> str:
    return f"{neighbours[0]}:{neighbours[-1]}"
