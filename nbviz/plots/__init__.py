"""The main figures, as plotly figures. The names in `__all__` are public."""

from typing import TYPE_CHECKING

from nbviz.exports import on_first_use

__all__ = ["explanation", "learning_curve", "regions", "smoothing_curve"]

if TYPE_CHECKING:
    from nbviz.plots.breakdown import explanation
    from nbviz.plots.curves import learning_curve, smoothing_curve
    from nbviz.plots.grids import regions
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "explanation": "breakdown",
            "learning_curve": "curves",
            "regions": "grids",
            "smoothing_curve": "curves",
        },
    )
