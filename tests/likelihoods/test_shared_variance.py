import numpy as np
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from nbviz import NaiveBayes, load_example
from nbviz.analysis.structure.coefficients import linear


def test_one_column_is_linear_discriminant_analysis():
    table = load_example("wine")
    X, y = table[["alcohol"]], table["cultivar"]
    ours = NaiveBayes(variance="shared", smooth_prior=False).fit(X, y)
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=1e-9)
    line = linear(ours.fitted_model(), 1, 0)
    found = line.coefficients.set_index("value").coefficient
    assert found["each unit"] == pytest.approx(peer.coef_[1, 0] - peer.coef_[0, 0])
    assert found["if known"] + line.intercept == pytest.approx(np.diff(peer.intercept_)[0])


def test_a_class_with_no_spread_or_no_values_shares_it_too():
    X, y = [[1.0], [1.0], [2.0], [6.0], [np.nan]], list("aabbc")
    why = NaiveBayes("gaussian", variance="shared").fit(X, y).explain([3.0])
    expected = stats.norm.logpdf(3, [1, 4, 2.5], np.sqrt((0 + 8) / 4))
    np.testing.assert_allclose(why.log_likelihood.iloc[0], expected)
