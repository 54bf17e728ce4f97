"""Explore naive Bayes classification. The names in `__all__` are public; all else is internal."""

from typing import TYPE_CHECKING

from nbviz.exports import on_first_use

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


if not TYPE_CHECKING:
    __getattr__ = on_first_use(__name__, _HOMES)


def __dir__() -> list[str]:
    return list(__all__)
