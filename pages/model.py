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
if work.project.views.get("model") in ("Coefficients", "Points"):  # They take each other's place.
    work.project.views["model"] = sums
views[session.view("model", views)](work)
