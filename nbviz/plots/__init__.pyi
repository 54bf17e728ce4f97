from .explain.waterfall import explanation as explanation
from .heldout.curves import learning_curve as learning_curve
from .heldout.curves import smoothing_curve as smoothing_curve
from .regions.grids import regions as regions
