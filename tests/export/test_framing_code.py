"""A framing's lines of pandas keep the rows that the framing does."""

import pandas as pd
import pytest

from nbviz.export.framing_code import keeping
from nbviz.table.framing import Framing


@pytest.mark.parametrize(
    "written",
    [
        ["2023 Q4", "2024 Q2", None, "Q3 2024"],
        ["31MAR2024", "01APR2024", None, "Apr 2, 2024"],
        ["2024-03", "2024-04", None, "2024-12"],
        ["2024-03-31", "2024-04-01", "soon", "2024-04-01T08:00+02:00"],
    ],
)
def test_dates_that_are_words_are_compared_as_dates(written):
    names = {"pd": pd, "table": pd.DataFrame({"when": written})}
    exec("\n".join(keeping(Framing(("when >= 2024-04",)), names["table"])), names)
    assert names["table"].index.tolist() == [1, 3]
