"""Small invented files, each with a fault that other tools have had, and its right answer."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from nbviz.cli import main

CASES = sorted((Path(__file__).parents[1] / "samples" / "cases").iterdir())


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_case(folder, monkeypatch, capsys):
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    expect = case["expect"]
    monkeypatch.chdir(folder)
    assert main(case["args"]) == (2 if "error" in expect else 0)
    out, err = capsys.readouterr()
    assert all(name in err for name in expect.get("error", []) + expect.get("warns", []))
    if "json" in expect:
        for key, wanted in expect["json"].items():
            found = json.loads(out)[key]
            assert wanted.items() <= found.items() if isinstance(wanted, dict) else found == wanted
    elif "error" not in expect:
        scored = pd.read_csv(io.StringIO(out), keep_default_na=False)
        np.testing.assert_allclose(scored.filter(like="P(").sum(axis=1), 1)
        rounding = 10.0 ** -expect.get("decimals", 8)
        for label, posterior in expect.get("posterior", {}).items():
            np.testing.assert_allclose(scored[f"P({label})"], posterior, atol=rounding)
        if "prediction" in expect:
            assert scored["prediction"].tolist() == expect["prediction"]
