"""The saved model: one JSON file. docs/developing/formats.md describes it."""

import json
import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct

from nbviz.errors import InputError
from nbviz.likelihoods.base import saved_array
from nbviz.likelihoods.code import Code
from nbviz.likelihoods.gap import Gap
from nbviz.likelihoods.histogram import Histogram
from nbviz.likelihoods.trimmed import BinCounts
from nbviz.model.fitting import estimate, noted
from nbviz.model.kinds import CodesByColumn
from nbviz.model.saved import Reading, Saved
from nbviz.model.search import Search
from nbviz.model.spec import CodeList, Edges, PairSpec, Spec
from nbviz.model.spread import Spread
from nbviz.model.statistics import Statistics
from nbviz.model.terms import Term, terms_of
from nbviz.model.trimming import trimmed
from nbviz.project.files import File
from nbviz.storage.door import Format
from nbviz.storage.migrations.models import STEPS
from nbviz.table.atomic import replacing
from nbviz.table.names import spell
from nbviz.table.schema import PlainType, Tokeniser, Written, tokenised, tokeniser_of
from nbviz.table.target import sorted_classes

FORMAT = Format("nbviz-model", "saved model", STEPS)

_MARK = re.compile(rb'(\xef\xbb\xbf)?\s*\{.*?"format"\s*:\s*"%b"' % FORMAT.name.encode(), re.DOTALL)


class _Cells(Struct):
    """How a number was spread, to measure drift against."""

    edges: list[float]
    rows: list[float]


class _Column(Struct, omit_defaults=True):
    name: str
    type: PlainType
    counted: str
    tokeniser: Tokeniser = "unicode"
    written: Written | None = None
    cells: _Cells | None = None
    left_out: bool = False  # It was counted, but the file has no statistic for it.
    codes: CodeList = ()  # Those that its statistics leave out.


class _Part(Struct, omit_defaults=True):
    """Which term a statistic is of. Its other fields are its likelihood's."""

    columns: tuple[str, ...]
    edges: tuple[Edges | None, Edges | None] | None = None  # Only a pair has them.
    gap: bool = False
    code: bool = False
    range: tuple[float, float] | None = None


class _File(Struct, omit_defaults=True, kw_only=True):
    target: str | None
    classes: list[str | int | float | bool]
    class_counts: list[float]
    class_order: tuple[str, ...] = ()  # Only one that was declared or set.
    weight_scale: Annotated[float, Meta(gt=0, le=1e300)] = 1.0
    stated: bool
    trimmed: bool = False
    spec: Spec
    scenarios: dict[str, dict[str, str | int | float | bool | None]]
    reading: Reading
    tuned: Search | None = None
    columns: list[_Column]
    statistics: list[dict[str, Any]]


def dumps(saved: Saved, everything: bool = False) -> bytes:
    saved = saved if everything else trimmed(saved)
    model = saved.model
    statistics = model.statistics
    file = _File(
        target=statistics.target,
        classes=statistics.classes.tolist(),
        class_counts=statistics.class_counts.tolist(),
        class_order=model.names.shown if (statistics.target or "") in statistics.orders else (),
        weight_scale=statistics.weight_scale,
        stated=statistics.stated,
        trimmed=statistics.trimmed,
        spec=model.spec,
        scenarios={
            name: {column: _plain(value) for column, value in row.items()}
            for name, row in saved.scenarios.items()
        },
        reading=saved.reading,
        tuned=model.tuned.but(rows="", by_fold=(), best=None) if model.tuned else None,
        columns=[_column(statistics, name) for name in statistics.kinds],
        statistics=[],
    )
    document = FORMAT.heading | msgspec.to_builtins(file)
    document["statistics"] = [
        msgspec.to_builtins(_heading(term)) | part.to_json()
        for term, part in statistics.terms.items()
    ]
    try:
        lines = [_field(name, value) for name, value in document.items()]
    except ValueError as problem:
        raise InputError(
            "The model cannot be saved: a class or a statistic is infinite. Mend those rows."
        ) from problem
    # Half of a surrogate pair has no UTF-8, but its backslash form is a JSON escape.
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode(errors="backslashreplace")


def _column(statistics: Statistics, name: str) -> _Column:
    held, tokeniser = tokeniser_of(statistics.schema[name])
    column = _Column(name, held, statistics.kinds[name], tokeniser, statistics.written.get(name))
    column.left_out = statistics.is_left_out(name)
    column.codes = statistics.codes.get(name, ())
    if spread := statistics.spreads.get(name):
        column.cells = _Cells(spread.edges.tolist(), spread.counts.tolist())
    return column


def _heading(term: Term) -> _Part:
    edges = PairSpec.of(term).edges if term.is_pair else None
    return _Part(term.columns, edges, term.is_gap, term.is_code)


def _field(name: str, value: Any) -> str:
    """A line for each field, column and statistic, so that two models can be compared by diff."""
    written = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    if name in ("columns", "statistics"):
        return f' "{name}": [\n  ' + ",\n  ".join(map(written, value)) + "\n ]"
    return f' "{name}": {written(value)}'


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if isinstance(value, str | int | float | None) else spell(value)


def is_saved_model(start: bytes) -> bool:
    """Whether a file that starts with these bytes is meant to be a model, and not a table."""
    return _MARK.match(start) is not None


def loads(content: bytes) -> Saved:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as problem:
        if not is_saved_model(content):
            raise InputError("This is not a saved nbviz model: it is not JSON.") from problem
        raise FORMAT.damaged("it is cut short, or is no longer valid JSON") from problem
    if not FORMAT.states_itself(document):
        raise InputError(f'This is not a saved nbviz model: it lacks "format": "{FORMAT.name}".')
    document = FORMAT.upgraded(document)
    with FORMAT.checking():
        return _saved(msgspec.convert(document, _File))


def _saved(file: _File) -> Saved:
    statistics, edges = _statistics(file), file.reading.cut_edges
    if file.spec.only(statistics.kinds) != file.spec:
        raise ValueError("its spec names a column that it does not have")
    if file.reading.cut is not None or edges is not None:
        saved_array(edges, (len(statistics.classes) - 1,), signed=True)
    orders = {file.target or "": file.class_order} if file.class_order else {}
    statistics = replace(statistics, orders=orders, weight_scale=file.weight_scale)
    model = replace(estimate(statistics, file.spec), tuned=file.tuned)
    return Saved(noted(model, ()), file.scenarios, file.reading)


def _statistics(file: _File) -> Statistics:
    classes = sorted_classes(file.classes)
    counts = saved_array(file.class_counts, (len(classes),))
    if classes.tolist() != file.classes or not counts.any():
        raise ValueError("its classes are out of order or have no rows")
    counted = {column.name: column.counted for column in file.columns}
    if len(counted) < len(file.columns):
        raise ValueError("a column is listed twice")
    kept = {column.name: column.counted for column in file.columns if not column.left_out}
    codes = {column.name: column.codes for column in file.columns if column.codes}
    features = {term.columns: term for term in terms_of(kept, codes)}
    terms = {}
    for fields in file.statistics:
        term = _term(msgspec.convert(fields, _Part), features, codes)
        if term.is_code and tuple(fields["values"]) != Code.categories(term.codes[0][1]).names:
            raise ValueError(f"the values of '{term.name}' are not its column's codes")
        if term.likelihood.pooled and sorted(fields["values"]) != sorted(term.columns):
            raise ValueError(f"its {term.kind} are not those of its columns")
        by_bin = term.likelihood.statistic_type is Histogram and "bin_edges" in fields
        statistic_type = BinCounts if by_bin else term.likelihood.statistic_type
        terms[term] = statistic_type.from_json(fields, len(classes))
    needed = (term for feature in features.values() for term in feature.with_its_codes)
    if lacking := [term for term in needed if term not in terms]:
        raise ValueError(f"it has no statistic for '{lacking[0].name}'")
    schema = {column.name: tokenised(column.type, column.tokeniser) for column in file.columns}
    written = {column.name: column.written for column in file.columns if column.written}
    spreads = {column.name: _spread(column.cells) for column in file.columns if column.cells}
    read = Statistics(classes, counts, counted, schema, terms, file.target, file.stated, written)
    return replace(read, spreads=spreads, trimmed=file.trimmed)


def _spread(cells: _Cells) -> Spread:
    edges = saved_array(cells.edges, (len(cells.edges),), signed=True)
    if (edges[1:] <= edges[:-1]).any():
        raise ValueError("a column's cells are out of order")
    return Spread.in_cells(edges, saved_array(cells.rows, (len(edges) + 1,)))


def _term(part: _Part, features: dict[tuple[str, ...], Term], codes: CodesByColumn) -> Term:
    if part.range and not part.range[0] <= part.range[1]:
        raise ValueError(f"the range of '{part.columns[0]}' is out of order")
    if part.edges:
        one, other = part.columns
        return PairSpec((one, other), part.edges).term.leaving_out(codes)
    if part.code:
        return Term.of_codes(part.columns[0], codes[part.columns[0]])
    return Term(Gap.kind, part.columns) if part.gap else features[part.columns]


def read(path: str | Path) -> Saved:
    return loads(File.read(path).content)


def write(saved: Saved, path: str | Path, everything: bool = False) -> None:
    content = dumps(saved, everything)
    with replacing(path) as file:
        file.write(content)
