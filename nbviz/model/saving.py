"""The saved model: one JSON file. docs/formats.md describes it."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar, get_args

import msgspec
import numpy as np

from nbviz.errors import InputError
from nbviz.likelihoods.base import saved_array
from nbviz.model.fitting import estimate, noted
from nbviz.model.kinds import named_kinds
from nbviz.model.roles import Roles
from nbviz.model.scorer import Model
from nbviz.model.settings import Arguments
from nbviz.model.statistics import Statistics
from nbviz.model.terms import Term, terms_of
from nbviz.model.tuned import Tuned
from nbviz.model.weighting import checked_gaps, checked_pairs
from nbviz.table.atomic import replacing
from nbviz.table.framing import Framing
from nbviz.table.kinds import FAMILIES, IGNORE
from nbviz.table.names import Vocabulary, spell
from nbviz.table.reading.notation import Notation
from nbviz.table.reading.options import ReadOptions
from nbviz.table.schema import EARLIER, BaseType, ColumnType, Schema, Written
from nbviz.table.target import in_reading_order, sorted_classes

FORMAT = "nbviz-model"
VERSION = 3

Scenarios = Mapping[str, Mapping[str, Any]]  # Named rows of plain values.
Field = TypeVar("Field")

_MARK = re.compile(rb'(\xef\xbb\xbf)?\s*\{.*?"format"\s*:\s*"%b"' % FORMAT.encode(), re.DOTALL)


@dataclass(frozen=True)
class Reading:
    """How cells became values and classes, so that other files can be read the same way."""

    missing: tuple[str, ...] | None = None
    keep_case: bool = False
    cut: int | None = None  # How many classes a numeric target was to be cut into.
    cut_edges: tuple[float, ...] | None = None
    missing_in: tuple[tuple[str, str], ...] = ()  # A column, and what is missing in it alone.
    framing: Framing = field(default_factory=Framing)
    roles: Roles = field(default_factory=Roles)
    earlier_rules: bool = False  # Cells are read and text is split as before format version 3.
    notation: Notation = field(default_factory=Notation)


@dataclass(frozen=True)
class Saved:
    model: Model
    arguments: Arguments
    scenarios: Scenarios = field(default_factory=dict)
    reading: Reading = field(default_factory=Reading)

    @classmethod
    def of(
        cls,
        model: Model,
        arguments: Arguments,
        scenarios: Scenarios | None = None,
        reading: Reading | None = None,
    ) -> "Saved":
        """Of the kinds, it names those that were given and those that were changed since."""
        named = named_kinds(Vocabulary(model.kinds), arguments.kinds)
        counted = model.statistics.kinds
        kinds = {
            name: kind
            for name, kind in model.kinds.items()
            if name in named or kind != counted[name]
        }
        settings = model.settings.arguments(model.names)
        to_save = Arguments(arguments.family, kinds or None, **settings)
        return cls(model, to_save, scenarios or {}, reading or Reading())

    def in_reading_order(self) -> "Saved":
        model, statistics = self.model, self.model.statistics
        ordered = statistics.in_order(in_reading_order(statistics.classes))
        if ordered is statistics:
            return self
        anew = replace(estimate(ordered, self.arguments), tuned=model.tuned, notes=model.notes)
        return replace(self, model=anew)


def dumps(saved: Saved) -> bytes:
    statistics = saved.model.statistics
    statistics = statistics.in_order(sorted_classes(statistics.classes.tolist()))
    version = _version(saved)
    # Versions 1 and 2 know no other rules than the earlier ones, and so do not name them.
    schema = statistics.schema if version >= 3 else _without_rules(statistics.schema)
    document = {
        "format": FORMAT,
        "version": version,
        "target": statistics.target,
        "classes": statistics.classes.tolist(),
        "class_counts": statistics.class_counts.tolist(),
        "stated": statistics.stated,
        "settings": saved.arguments.as_json(),
        "scenarios": {
            name: {column: _plain(value) for column, value in row.items()}
            for name, row in saved.scenarios.items()
        },
        "reading": _reading_json(saved.reading),
        **({"tuned": saved.model.tuned.to_json()} if saved.model.tuned else {}),
        "columns": [
            {
                "name": name,
                "type": schema[name],
                "counted": kind,
                "kind": saved.model.kinds[name],
            }
            | ({"written": statistics.written[name]} if name in statistics.written else {})
            for name, kind in statistics.kinds.items()
        ],
        "statistics": [
            {"columns": term.columns}
            | ({"edges": term.edges} if term.is_pair else {"gap": True} if term.is_gap else {})
            | part.to_json()
            for term, part in statistics.terms.items()
        ],
    }
    try:
        lines = [_field(name, value) for name, value in document.items()]
    except ValueError as problem:
        raise InputError(
            "The model cannot be saved: a class or a statistic is infinite. Mend those rows."
        ) from problem
    # Half of a surrogate pair has no UTF-8, but its backslash form is a JSON escape.
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode(errors="backslashreplace")


def _reading_json(reading: Reading) -> dict[str, Any]:
    later = {
        "missing_in": reading.missing_in,
        "framing": reading.framing.to_json() if reading.framing else None,
        "roles": reading.roles.given,
        "notation": {name: value for name, value in asdict(reading.notation).items() if value},
    }
    fields = asdict(reading) | later
    if reading.earlier_rules:  # As in the files of earlier releases, which lack the field.
        del fields["earlier_rules"]
    return {key: entry for key, entry in fields.items() if entry or key not in later}


def _version(saved: Saved) -> int:
    """The first whose readers predict rightly with this model."""
    statistics = saved.model.statistics
    if any(statistics.schema[name] in EARLIER for name in _texts(statistics.kinds)):
        return 3  # An earlier reader would split the text by the earlier rules.
    types = set(_without_rules(statistics.schema).values())
    read_anew = saved.reading.missing_in or types - {*get_args(BaseType)}
    kinds = (term.likelihood.since for term in statistics.terms)
    notation = saved.reading.notation
    settled = (name for name, _ in (*notation.day_first, *notation.percent))
    if any(statistics.kinds.get(name, IGNORE) != IGNORE for name in settled):
        return 3  # An earlier reader might swap day and month, or take 35% for 100 times 0.35.
    return max(saved.model.settings.since, 2 if read_anew else 1, *kinds)


def _texts(kinds: Mapping[str, str]) -> list[str]:
    return [term.columns[0] for term in terms_of(kinds) if term.likelihood.text]


def _without_rules(schema: Schema) -> Schema:
    current = {earlier: held for held, earlier in EARLIER.items()}
    return {name: current.get(held, held) for name, held in schema.items()}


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
        raise _damaged("it is cut short, or is no longer valid JSON") from problem
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f'This is not a saved nbviz model: it lacks "format": "{FORMAT}".')
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise _damaged("it has no version")
    if version > VERSION:
        raise InputError(
            f"This model was saved by a newer nbviz, in format version {version}. This one reads "
            f"up to version {VERSION}: upgrade nbviz to open it."
        )
    try:
        return _parsed(document)
    except KeyError as problem:
        raise _damaged(f"{problem} is missing or unknown") from problem
    except (AttributeError, OverflowError, TypeError, ValueError, msgspec.MsgspecError) as problem:
        raise _damaged(str(problem).rstrip(".")) from problem


def _parsed(document: Mapping[str, Any]) -> Saved:
    statistics = _statistics(document)
    kinds = {column["name"]: column["kind"] for column in document["columns"]}
    known = {name: document["settings"][name] for name in Arguments().as_json()}
    arguments = Arguments(
        **{name: document["settings"].get(name) for name in Arguments().given()} | known
    )
    tuned = Tuned.from_json(document["tuned"]) if document.get("tuned") else None
    model = noted(replace(estimate(statistics, arguments), tuned=tuned), ())
    if arguments.family not in FAMILIES or model.kinds != kinds:
        raise ValueError("its family or its kinds do not fit its columns")
    scenarios = {
        name: {column: _plain(value) for column, value in row.items()}
        for name, row in document["scenarios"].items()
    }
    return Saved.of(model, arguments, scenarios, _reading(document["reading"], statistics))


def _statistics(document: Mapping[str, Any]) -> Statistics:
    classes = sorted_classes(document["classes"])
    counts = saved_array(document["class_counts"], (len(classes),))
    if classes.tolist() != document["classes"] or not counts.any():
        raise ValueError("its classes are out of order or have no rows")
    counted, schema = (
        {_typed(column["name"], str): column[part] for column in document["columns"]}
        for part in ("counted", "type")
    )
    if len(schema) < len(document["columns"]) or set(schema.values()) - set(get_args(ColumnType)):
        raise ValueError("a column is listed twice or has an unknown type")
    if document["version"] < 3:
        schema |= {name: EARLIER.get(schema[name], schema[name]) for name in _texts(counted)}
    parts = {
        tuple(part["columns"]): part
        for part in document["statistics"]
        if not part.keys() & {"edges", "gap"}
    }
    terms = {}
    for term in terms_of(counted):
        if (part := parts.get(term.columns)) is None:
            raise ValueError(f"it has no statistic for '{term.name}'")
        if term.likelihood.pooled and sorted(part["values"]) != sorted(term.columns):
            raise ValueError(f"its {term.kind} are not those of its columns")
        if part.get("range") is not None:
            low, high = saved_array(part["range"], (2,), signed=True)
            if low > high:
                raise ValueError(f"the range of '{term.name}' is out of order")
        terms[term] = term.likelihood.statistic_type.from_json(part, len(classes))
    for part in (part for part in document["statistics"] if "edges" in part):
        (pair,) = checked_pairs([(part["columns"], part["edges"])], counted)
        terms[pair] = pair.likelihood.statistic_type.from_json(part, len(classes))
    for part in (part for part in document["statistics"] if "gap" in part):
        gap = Term("gap", checked_gaps(part["columns"][:1], counted))
        terms[gap] = gap.likelihood.statistic_type.from_json(part, len(classes))
    target = None if document["target"] is None else _typed(document["target"], str)
    stated = _typed(document["stated"], bool)
    written = {
        column["name"]: msgspec.convert(column["written"], Written)
        for column in document["columns"]
        if "written" in column
    }
    return Statistics(classes, counts, counted, schema, terms, target, stated, written)


def _reading(saved: Mapping[str, Any], statistics: Statistics) -> Reading:
    missing, cut, edges = saved["missing"], saved["cut"], saved["cut_edges"]
    if missing is not None:
        missing = tuple(_typed(word, str) for word in _typed(missing, list))
    if cut is not None or edges is not None:
        cut, ranges = _typed(cut, int), len(statistics.classes)
        edges = tuple(saved_array(edges, (ranges - 1,), signed=True).tolist())
    return Reading(
        missing=missing,
        missing_in=ReadOptions(missing_in=saved.get("missing_in", ())).missing_in,
        keep_case=_typed(saved["keep_case"], bool),
        cut=cut,
        cut_edges=edges,
        framing=Framing.of(**saved.get("framing", {})),
        roles=Roles(**{role: _typed(name, str) for role, name in saved.get("roles", {}).items()}),
        earlier_rules=_typed(saved.get("earlier_rules", True), bool),
        notation=msgspec.convert(saved.get("notation", {}), Notation),
    )


def _typed(value: Any, expected: type[Field]) -> Field:
    if not isinstance(value, expected):
        raise TypeError(f"{str(value)[:40]} stands where a {expected.__name__} belongs")
    return value


def _damaged(why: str) -> InputError:
    return InputError(f"This saved model is damaged: {why}. Use another copy, or save it again.")


def read(path: str | Path) -> Saved:
    try:
        return loads(Path(path).expanduser().read_bytes())
    except OSError as problem:
        raise InputError(f"Cannot read '{path}': {problem.strerror}.") from problem


def write(saved: Saved, path: str | Path) -> None:
    content = dumps(saved)
    with replacing(path) as file:
        file.write(content)
