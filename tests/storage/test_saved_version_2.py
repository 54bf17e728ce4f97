"""A sample with all that version 2 adds but the poisson kind and a shared variance.

Promised for good: never write the file again. Its auto-tune record is made up, as are its rows:

           leave                               not leave
    plan   basic  basic  plus  plus  plus      basic  basic  basic  plus  plus
    spend  16     64     4     -     -         1      4      -      16    64
    wait   40     60     50    30    70        10     20     30     20    20
"""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from nbviz import NaiveBayes
from nbviz.cli import main
from nbviz.model.search import Score

SAMPLE = Path(__file__).parents[1] / "samples" / "model-version-2-tuned.json"


def leaves(spends):
    """P(leave) for a basic plan, a wait of 25 minutes, and the topics "price" and "late bill"."""
    logs = [np.log([16, 64, 4]), np.log([1, 4, 16, 64])]
    factors = [  # Each is (leave, not leave), with its weight.
        ([3 / 7, 4 / 7], 1),
        (stats.norm.pdf(25, [50, 20], np.sqrt([200, 40])), 1),
        ([6 / 11, 3 / 11], 0.8),  # "price", among 8 answers of 3 sorts
        ([2 / 11, 5 / 11], 0.8),
        ([4 / 7, 5 / 7] if spends else [3 / 7, 2 / 7], 2),
    ]
    if spends:  # It spends 1, and the cap lifts the curve of those who leave.
        curves = [stats.lognorm.pdf(1, own.std(), scale=np.exp(own.mean())) for own in logs]
        assert curves[1] > 5 * curves[0]
        factors += [(curves, 0.5), ([1 / (2 * 1 / 3 + 1), (2 + 1) / (2 * 2 / 4 + 1)], 0.7)]
    joint = np.prod([np.maximum(own, max(own) / 5) ** weight for own, weight in factors], axis=0)
    return joint[0] / joint.sum()


def test_it_opens_whole(tmp_path):
    model = NaiveBayes.load(SAMPLE)
    assert model.fitted_model().tuned.nested == Score(rows=10, hits=8, log_loss=0.5)
    model.save(tmp_path / "again.json", everything=True)
    again, sample = (json.loads(path.read_bytes()) for path in (tmp_path / "again.json", SAMPLE))
    for field in ("target", "classes", "class_counts", "scenarios", "statistics"):
        assert again[field] == sample[field]
    assert again["tuned"]["summary"] == sample["tuned"]["summary"]
    loaded = NaiveBayes.load(tmp_path / "again.json")
    assert loaded.weights == {"spend": 0.5, "topics": 0.8, "spend (gap)": 2, ("plan", "spend"): 0.7}
    assert (loaded.cap, loaded.threshold) == (5, {"leave": 0.2})


def test_it_reads_and_predicts_as_arithmetic_says(tmp_path, capsys):
    (new := tmp_path / "new.csv").write_text(
        "plan,spend,wait,topics,outcome\n"
        "basic,1,0:25:00,Price; late bill,keep\n"
        "basic,-1,0:25:00,late bill;price,paused\n"
        "staff,1,0:25:00,speed,keep\n"
    )
    assert main(["predict", str(SAMPLE), str(new)]) == 0
    out, err = capsys.readouterr()
    scored = pd.read_csv(io.StringIO(out))[:2]
    assert scored["P(leave)"].tolist() == pytest.approx([leaves(True), leaves(False)])
    assert leaves(True) < 0.2 < leaves(False) < 0.5
    assert scored["prediction"].tolist() == ["not leave", "leave"]
    assert "2 of 2 right" in err  # The labels are mapped, and the last row does not count.
