"""Model: what has it learnt, and from which features?"""

from nbviz.analysis.structure.points import why_no_points
from nbviz.ui.state import session
from nbviz.ui.state.session import current
from nbviz.ui.structure import coefficients, feature, overview, points, stated

work = current()
sums = "Coefficients" if why_no_points(work.model) else "Points"
views = {
    "Every feature": overview.show,
    overview.ONE_FEATURE: feature.show,
    sums: points.show if sums == "Points" else coefficients.show,
    "State parameters": stated.show,
}
view = session.view(
    "model", views, Weights=sums, Coefficients=sums, Points=sums, Graph="Every feature"
)
views[view](work)
