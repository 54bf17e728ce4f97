from itertools import combinations

import numpy as np
import pytest

from nbviz.plots.colours import class_colour
from nbviz.table.classes import Classes


def rgb(classes):
    colours = [class_colour(Classes(classes), at) for at in range(len(classes))]
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours])


@pytest.mark.parametrize("others", [[], ["aardvark", "other", "unknown"]])
def test_a_class_called_by_a_colour_has_it(others):
    classes = sorted(["Blue", "green", "red", *others])
    found = dict(zip(classes, rgb(classes), strict=True))
    for channel, name in enumerate(["red", "green", "Blue"]):
        assert found[name].argmax() == channel
    assert found["red"][1] < found["red"][0] / 4  # Orange has about half as much green as red.
    assert min(np.linalg.norm(a - b) for a, b in combinations(found.values(), 2)) > 50


def test_many_classes_keep_apart_and_show_on_white_and_black():
    found = rgb([f"class {at}" for at in range(40)])
    assert min(np.linalg.norm(a - b) for a, b in combinations(found, 2)) > 40
    brightness = found @ [0.299, 0.587, 0.114]
    assert 60 < brightness.min() < brightness.max() < 195
