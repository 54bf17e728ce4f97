"""The saved model: one JSON file. docs/saved-models.md describes it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from nbviz.errors import InputError
from nbviz.likelihoods.base import saved_array
from nbviz.model.fitted import Fitted
from nbviz.model.settings import Settings
from nbviz.model.statistics import Statistics
from nbviz.model.terms import terms_of
from nbviz.table.names import Vocabulary
from nbviz.table.schema import ColumnType
from nbviz.table.target import sorted_classes

FORMAT = "nbviz-model"
VERSION = 1

Scenarios = Mapping[str, Mapping[str, Any]]  # Named rows of plain values.


@dataclass(frozen=True)
class Saved:
    statistics: Statistics
    arguments: Mapping[str, Any]  # Of `NaiveBayes`.
    kinds: Mapping[str, str]  # In use. They may differ from those that were counted.
    scenarios: Scenarios


def dumps(saved: Saved) -> bytes:
    statistics = saved.statistics
    document = {
        "format": FORMAT,
        "version": VERSION,
        "target": statistics.target,
        "classes": statistics.classes.tolist(),
        "class_counts": statistics.class_counts.tolist(),
        "stated": statistics.stated,
        "settings": saved.arguments,
        "scenarios": saved.scenarios,
        "columns": [
            {
                "name": name,
                "type": statistics.schema[name],
                "counted": kind,
                "kind": saved.kinds[name],
            }
            for name, kind in statistics.kinds.items()
        ],
        "statistics": [
            {"columns": term.columns} | part.to_json() for term, part in statistics.terms.items()
        ],
    }
    return json.dumps(document, ensure_ascii=False, allow_nan=False).encode() + b"\n"


def is_saved_model(start: bytes) -> bool:
    """Whether a file that starts with these bytes is meant to be a model, and not a table."""
    return start.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{") and f'"{FORMAT}"'.encode() in start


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
    if not isinstance(version, int) or version < 1:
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
    except (AttributeError, OverflowError, TypeError, ValueError) as problem:
        raise _damaged(str(problem).rstrip(".")) from problem


def _parsed(document: Mapping[str, Any]) -> Saved:
    classes = sorted_classes(document["classes"])
    counts = saved_array(document["class_counts"], (len(classes),))
    if classes.tolist() != document["classes"] or not counts.any():
        raise ValueError("its classes are out of order or have no rows")
    counted, kinds, schema = (
        {str(column["name"]): column[field] for column in document["columns"]}
        for field in ("counted", "kind", "type")
    )
    if not set(schema.values()) <= set(get_args(ColumnType)):
        raise ValueError("a column has an unknown type")
    parts = {tuple(part["columns"]): part for part in document["statistics"]}
    terms = {
        term: term.likelihood.statistic_type.from_json(parts[term.columns], len(classes))
        for term in terms_of(counted)
    }
    target = None if document["target"] is None else str(document["target"])
    statistics = Statistics(
        classes, counts, counted, schema, terms, target, bool(document["stated"])
    )
    given = document["settings"]
    settings = Settings.of(given, statistics.names, Vocabulary(kinds))
    Fitted.of(statistics, settings, kinds)  # Raises unless the parts fit together.
    arguments = {name: given[name] for name in ("family", "kinds")}
    scenarios = {str(name): dict(row) for name, row in document["scenarios"].items()}
    return Saved(statistics, arguments | settings.arguments(statistics.names), kinds, scenarios)


def _damaged(why: str) -> InputError:
    return InputError(f"This saved model is damaged: {why}. Use another copy, or save it again.")


def read(path: str | Path) -> Saved:
    try:
        return loads(Path(path).read_bytes())
    except OSError as problem:
        raise InputError(f"Cannot read '{path}': {problem.strerror}.") from problem
