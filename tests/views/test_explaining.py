import numpy as np
import pytest

from nbviz.project.workspace import build
from nbviz.views.explaining import live_panel
from tests.headless import project_of, run_page


@pytest.mark.parametrize("logs", [False, True])
def test_the_download_of_the_arithmetic_multiplies_out_as_li_hang_does(logs):
    chosen = {"explain.row": {"X1": 2, "X2": "S"}, "explain.logs": logs}
    work = build(project_of(run_page("explain", "lihang", smoothing=1, temperature=2, **chosen)))
    likelihood = np.array([3 / 9 * 4 / 9, 4 / 12 * 2 / 12])
    joint = np.array([7 / 17, 10 / 17]) * np.sqrt(likelihood)
    lines = live_panel(work).numbers()[-4:].to_numpy()
    expected = [likelihood, np.sqrt(likelihood), joint, joint / joint.sum()]
    np.testing.assert_allclose(np.exp(lines) if logs else lines, expected)
