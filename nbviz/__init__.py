"""Explore naive Bayes classification. The names in `__all__` are public; all else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nbviz.analysis.association import dependence
    from nbviz.analysis.comparison import compare
    from nbviz.analysis.flipping import flips
    from nbviz.analysis.learning import learning_curve
    from nbviz.analysis.regions import region_grid
    from nbviz.analysis.tuning import auto_tune
    from nbviz.analysis.validation import cross_validate, smoothing_curve
    from nbviz.errors import InputError
    from nbviz.model.estimator import NaiveBayes
    from nbviz.table.examples import load_example
    from nbviz.table.reader import read_table

# Names load on first use, so that the command line starts without waiting for scikit-learn.
_HOMES = {
    "InputError": "errors",
    "NaiveBayes": "model.estimator",
    "auto_tune": "analysis.tuning",
    "compare": "analysis.comparison",
    "cross_validate": "analysis.validation",
    "dependence": "analysis.association",
    "flips": "analysis.flipping",
    "learning_curve": "analysis.learning",
    "load_example": "table.examples",
    "read_table": "table.reader",
    "region_grid": "analysis.regions",
    "smoothing_curve": "analysis.validation",
}

__all__ = [
    "InputError",
    "NaiveBayes",
    "auto_tune",
    "compare",
    "cross_validate",
    "dependence",
    "flips",
    "learning_curve",
    "load_example",
    "read_table",
    "region_grid",
    "smoothing_curve",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nbviz' has no attribute {name!r}")
    return getattr(import_module(f"nbviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
