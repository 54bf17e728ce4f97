import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, norm

from nbviz import NaiveBayes
from nbviz.analysis.structure.ruler import Ruler, roundest
from nbviz.analysis.structure.shape import shape_of_numbers
from nbviz.likelihoods.histogram import Histogram
from nbviz.markup.editor import Sides, editor_data
from nbviz.table.classes import Classes

RANDOM, Y = np.random.default_rng(0), np.arange(900) % 3
X = pd.DataFrame({"pay": RANDOM.lognormal(7 + 0.3 * Y, 0.6).round(2)})
X.loc[(Y == 2) & (RANDOM.random(900) < 0.3) | (RANDOM.random(900) < 0.05), "pay"] = np.nan
RULER = Ruler(Histogram.of(X["pay"].to_numpy(), Y, 3))


def shape_of(estimator):
    model = estimator.fitted_model()
    return shape_of_numbers(model, model.settings.features[0], RULER)


@pytest.mark.parametrize(
    ("above", "up_to", "expected"),
    [(1187, 1263, 1200), (0.21, 0.3, 0.3), (12.1, 12.7, 12.5), (-3, 8, 0), (-27, -12, -20)],
)
def test_the_roundest_number(above, up_to, expected):
    assert roundest(above, up_to) == expected


@given(st.lists(st.floats(-1e300, 1e300), min_size=2, max_size=300, unique=True))
def test_every_stop_parts_the_rows_in_its_own_way(values):
    values = np.array(values)
    ruler = Ruler(Histogram.of(values, np.zeros(len(values), int), 1))
    below = [(values < stop).sum() for stop in ruler.stops]
    assert (np.diff([0, *below, len(values)]) > 0).all()
    assert ruler.below(ruler.stops)[0].tolist() == below


def test_a_common_value_can_be_cut_off_and_leaves_the_others_their_stops():
    debts = np.append(np.zeros(9000), np.arange(7.0, 1007))
    ruler = Ruler(Histogram.of(debts, np.zeros(len(debts), int), 1))
    assert 0 < ruler.stops[0] <= 7
    assert len(ruler.stops) > 90


def test_steps_have_the_tables_counts_and_all_that_the_model_adds():
    edges = [800, 1500, 1e9]  # The last step is empty.
    model = NaiveBayes(
        kinds={"pay": "binned"}, bins={"pay": edges}, gaps=["pay"], weights={"pay": 0.6}, cap=1.5,
        temperature=2, priors="uniform",
    ).fit(X, Y)  # fmt: skip
    shape = shape_of(model)
    cut = pd.cut(X["pay"], [0, *edges, np.inf], right=False)
    np.testing.assert_array_equal(shape.steps.counts, pd.crosstab(Y, cut, dropna=False).iloc[:, :4])
    posterior = model.predict_log_proba(pd.DataFrame({"pay": [799, 800, 2000, np.nan]})).T
    logs = np.column_stack([shape.steps.logs[:, :3], shape.steps.missing_logs])
    np.testing.assert_allclose(logs - logs[0], posterior - posterior[0], atol=1e-12)

    data = editor_data(shape, Sides(Classes("abc"), 2, 0, str), {}, True, "")
    low = X["pay"] < 800
    exact = binomtest(int((Y[low] == 2).sum()), int(low.sum())).proportion_ci()
    assert (data["lines"][0]["low"], data["lines"][0]["high"]) == pytest.approx(exact)
    assert (data["lines"][3]["rate"], data["lines"][3]["split"]) == ("–", None)
    assert data["missing"]["rows"] == X["pay"].isna().sum()


def test_a_curve_gets_round_steps_and_its_factor_at_their_medians():
    shape, by_class = shape_of(NaiveBayes().fit(X, Y)), X["pay"].groupby(Y)
    assert len(shape.ranges.edges) == 5
    assert (shape.ranges.edges % 50 == 0).all()
    median = X["pay"][X["pay"] < shape.ranges.edges[0]].quantile(0.5, "lower")
    expected = norm.logpdf(median, by_class.mean(), by_class.std(ddof=0))
    np.testing.assert_allclose(shape.steps.logs[:, 0], expected)
