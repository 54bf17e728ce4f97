"""What needs no attention takes one line."""

import numpy as np
import pandas as pd

from nbviz.errors import Note, said_once
from tests.headless import run_page, text_of

SMOOTHING = {"tune.view": "λ and variance"}


def test_a_note_that_columns_share_is_said_once():
    notes = [Note("a", "Left out."), Note(None, "Short."), Note("b", "Left out.")]
    assert [*map(str, said_once(notes * 2))] == ["a and b: Left out.", "Short."]
    (many,) = said_once(Note(f"x{at}", "Left out.") for at in range(15))
    assert str(many).endswith("x11 and 3 more columns: Left out.")


def test_a_flat_smoothing_curve_is_one_line():
    # Every count is 200 or more, so adding 10 moves no probability by much.
    table = pd.DataFrame({"plan": [*"aaabbbba"] * 250, "class": np.tile([*"xxxxyyyy"], 250)})
    flat = run_page("tune", table, **SMOOTHING).main
    assert "λ hardly matters here" in text_of(flat)
    assert not flat.get("plotly_chart")
    assert run_page("tune", "weather_nominal", **SMOOTHING).main.get("plotly_chart")
