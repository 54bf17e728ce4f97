"""Explore naive Bayes classification. The names in `__all__` are public; all else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nbviz.analysis.validation import cross_validate, smoothing_curve
    from nbviz.errors import InputError
    from nbviz.model.estimator import NaiveBayes
    from nbviz.table.examples import load_example
    from nbviz.table.reader import read_table

# Names load on first use, so that the command line starts without waiting for scikit-learn.
_HOMES = {
    "InputError": "errors",
    "NaiveBayes": "model.estimator",
    "cross_validate": "analysis.validation",
    "load_example": "table.examples",
    "read_table": "table.reader",
    "smoothing_curve": "analysis.validation",
}

__all__ = [
    "InputError",
    "NaiveBayes",
    "cross_validate",
    "load_example",
    "read_table",
    "smoothing_curve",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nbviz' has no attribute {name!r}")
    return getattr(import_module(f"nbviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
