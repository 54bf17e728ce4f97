from .compare.learning import learning_curve as learning_curve
from .explain.waterfall import explanation as explanation
from .heldout.curves import smoothing_curve as smoothing_curve
from .regions.grids import regions as regions
