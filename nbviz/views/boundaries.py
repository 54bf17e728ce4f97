"""The classifiers that Regions fits on a grid's two features.

They load scikit-learn, so they are apart from regions.py, which the first page imports.
"""

from nbviz.analysis.regions.boundaries import Sample
from nbviz.project.workspace import Workspace, of_model
from nbviz.views.regions import Layout


@of_model()
def sample_of(work: Workspace, layout: Layout) -> Sample:
    return Sample(layout.grid(work), work.model)
