"""The main figures, as plotly figures. The names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from nbviz.first_use import on_first_use

__all__ = ["explanation", "learning_curve", "regions", "smoothing_curve"]

if TYPE_CHECKING:
    from nbviz.plots.explain.waterfall import explanation
    from nbviz.plots.heldout.curves import learning_curve, smoothing_curve
    from nbviz.plots.regions.grids import regions
else:
    # A folder and a public function are both called regions. The first import of a folder binds
    # its name here, so that is done now, and undone.
    import_module(f"{__name__}.regions")
    del regions
    __getattr__ = on_first_use(
        __name__,
        {
            "explanation": "explain.waterfall",
            "learning_curve": "heldout.curves",
            "regions": "regions.grids",
            "smoothing_curve": "heldout.curves",
        },
    )
