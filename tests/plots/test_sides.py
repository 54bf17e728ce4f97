"""A class keeps its side and its colour, whichever class is predicted."""

import pandas as pd
import pytest

from nbviz import NaiveBayes, plots
from nbviz.analysis.compare.names import BAYES, LOGISTIC
from nbviz.plots.colours import class_colour
from nbviz.plots.compare.models import difference_figure, evidence_figure
from nbviz.table.classes import Classes

CLASSES = Classes(["bad", "good"])


def points_left(figure, length):
    start, end = figure.layout.xaxis.range
    return (length > 0) == (start > end)


@pytest.mark.parametrize(("home", "predicted"), [("rent", 0), ("owner", 1)])
def test_the_waterfall_has_the_earlier_class_on_the_left(home, predicted):
    X = pd.DataFrame({"home": ["rent", "owner"] * 5})
    figure = plots.explanation(NaiveBayes().fit(X, CLASSES * 5).explain({"home": home}))
    posterior, colour = figure.data[0].x[-1], figure.data[0].marker.color[-1]
    assert colour == class_colour(CLASSES, predicted)
    assert points_left(figure, posterior) == (predicted == 0)
    assert figure.layout.xaxis.title.text.index("bad") < figure.layout.xaxis.title.text.index(
        "good"
    )


@pytest.mark.parametrize("contrast", [(0, 1), (1, 0)])
def test_two_models_evidence_has_the_colours_and_sides_of_the_classes(contrast):
    evidence = pd.DataFrame({"feature": ["a", "b"], BAYES: [1.0, -1.0], LOGISTIC: [-2.0, 2.0]})
    figure = evidence_figure(evidence, CLASSES, *contrast)
    assert figure.layout.xaxis.title.text == "← for bad  |  for good →"
    for bars in figure.data[:2]:
        for length, colour in zip(bars.x, bars.marker.color, strict=True):
            assert colour == class_colour(CLASSES, 0 if points_left(figure, length) else 1)


@pytest.mark.parametrize(
    ("score", "right"), [("accuracy", "the rival"), ("auc", "the rival"), ("log_loss", BAYES)]
)
def test_a_difference_names_the_better_side(score, right):
    gaps = pd.DataFrame({"gap": [0.1], "low": [0.05], "high": [0.15]}, [LOGISTIC])
    title = difference_figure(gaps, score, "").layout.xaxis.title.text
    assert title.endswith(f"{right} is better →")
