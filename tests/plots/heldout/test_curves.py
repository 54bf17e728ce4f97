import pandas as pd
import pytest

from nbviz import InputError
from nbviz.plots import learning_curve, smoothing_curve
from nbviz.plots.heldout.decisions import threshold_text


def test_zero_has_a_place_on_the_log_scale():
    frame = pd.DataFrame(
        {"smoothing": [10, 0, 1], "accuracy": [0.7, 0.8, 0.9], "log_loss": [3, 2, 1]}
    )
    figure = smoothing_curve(frame)
    line = next(trace for trace in figure.data if trace.name == "log_loss")
    assert (list(line.x), list(line.y)) == ([-1, 0, 1], [2, 1, 3])
    assert figure.layout.xaxis.ticktext == ("0", "1", "10")


def test_the_crossover_is_marked_where_the_lines_meet():
    models = ["naive Bayes", "logistic regression"] * 2
    frame = pd.DataFrame(
        {"size": [10, 10, 1000, 1000], "model": models, "error": [0.3, 0.4, 0.2, 0.1]}
    )
    assert not learning_curve(frame.assign(low=0.0, high=0.5)).layout.shapes  # The bands overlap.
    figure = learning_curve(frame.assign(low=frame.error - 0.01, high=frame.error + 0.01))
    assert figure.layout.shapes[0].x0 == pytest.approx(2)
    assert figure.layout.annotations[0].text == "crossover: about 100 rows"


@pytest.mark.parametrize("plot", [smoothing_curve, learning_curve])
def test_another_table_is_refused(plot):
    with pytest.raises(InputError, match="Pass the result of"):
        plot(pd.DataFrame({"a": [1]}))


def test_a_threshold_never_reads_as_0_or_100():
    shown = [threshold_text(ratio) for ratio in (1, 5, 9, 1e6, 1e-6)]
    assert shown == ["50%", "16.7%", "10%", "0.0001%", "99.9999%"]
