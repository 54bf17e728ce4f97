import pandas as pd
import pytest
from cachetools import LRUCache

from nbviz import InputError
from nbviz.project.caches import Memo
from nbviz.ui.structure.stated import parameters


def test_a_result_is_worked_out_once_and_a_failure_is_not_kept():
    memo = Memo(LRUCache(2))
    with pytest.raises(ZeroDivisionError):
        memo.get("key", lambda: 1 / 0)
    assert [memo.get("key", lambda: 1), memo.get("key", lambda: 2)] == [1, 1]


def test_the_form_for_stated_parameters():
    tables = {
        "Priors": pd.DataFrame({"Class": ["a", " b", None], "Prior": ["2/5", "60%", None]}),
        "Categories": pd.DataFrame(columns=["Feature", "Class", "Value", "Probability"]),
        "Bell curves": pd.DataFrame(
            {"Feature": "x", "Class": ["a", "b"], "Mean": ["0", "1e0"], "Variance": "2,0"}
        ),
    }
    assert parameters(tables) == {
        "priors": {"a": 0.4, "b": 0.6},
        "categorical": {},
        "gaussian": {"x": {"a": [0, 2], "b": [1, 2]}},
    }
    with pytest.raises(InputError, match="two rows for 'x' and 'a'"):
        parameters(tables | {"Bell curves": tables["Bell curves"].assign(Class="a")})
    with pytest.raises(InputError, match="empty cell"):
        parameters(tables | {"Bell curves": tables["Bell curves"].assign(Mean=["0", None])})
    with pytest.raises(InputError, match="under Mean: 'one' is not a number"):
        parameters(tables | {"Bell curves": tables["Bell curves"].assign(Mean=["0", "one"])})
