"""Explore naive Bayes classification. The names in `__all__` are public; all else is internal."""

from typing import TYPE_CHECKING

from nbviz.first_use import on_first_use

if TYPE_CHECKING:
    from nbviz.analysis.check.dependence import dependence
    from nbviz.analysis.check.slices import slices
    from nbviz.analysis.compare.comparison import compare
    from nbviz.analysis.compare.learning import learning_curve
    from nbviz.analysis.decide.drift import drift
    from nbviz.analysis.decide.gains import gains
    from nbviz.analysis.decide.shift import shift
    from nbviz.analysis.explain.flips import flips
    from nbviz.analysis.regions.grid import region_grid
    from nbviz.analysis.structure.points import points
    from nbviz.analysis.tune.nesting import cross_validate
    from nbviz.analysis.tune.smoothing import smoothing_curve
    from nbviz.errors import InputError
    from nbviz.export.sql.query import to_sql
    from nbviz.model.ratios import log_ratios
    from nbviz.python.estimator import NaiveBayes
    from nbviz.python.tuning import auto_tune
    from nbviz.table.examples import load_example
    from nbviz.table.reader import read_table

_HOMES = {
    "InputError": "errors",
    "NaiveBayes": "python.estimator",
    "auto_tune": "python.tuning",
    "compare": "analysis.compare.comparison",
    "cross_validate": "analysis.tune.nesting",
    "dependence": "analysis.check.dependence",
    "drift": "analysis.decide.drift",
    "flips": "analysis.explain.flips",
    "gains": "analysis.decide.gains",
    "learning_curve": "analysis.compare.learning",
    "load_example": "table.examples",
    "log_ratios": "model.ratios",
    "points": "analysis.structure.points",
    "read_table": "table.reader",
    "region_grid": "analysis.regions.grid",
    "shift": "analysis.decide.shift",
    "slices": "analysis.check.slices",
    "smoothing_curve": "analysis.tune.smoothing",
    "to_sql": "export.sql.query",
}

__all__ = [
    "InputError",
    "NaiveBayes",
    "auto_tune",
    "compare",
    "cross_validate",
    "dependence",
    "drift",
    "flips",
    "gains",
    "learning_curve",
    "load_example",
    "log_ratios",
    "points",
    "read_table",
    "region_grid",
    "shift",
    "slices",
    "smoothing_curve",
    "to_sql",
]


if not TYPE_CHECKING:
    __getattr__ = on_first_use(__name__, _HOMES)


def __dir__() -> list[str]:
    return list(__all__)
