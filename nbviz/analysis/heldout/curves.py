"""ROC and precision-recall curves of held-out predictions, thinned for drawing."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.metrics import auc, average_precision_score, precision_recall_curve, roc_curve

from nbviz.analysis.heldout.metrics import log_odds
from nbviz.arrays import Floats, Ints
from nbviz.model.posterior import Verdict

MOST_POINTS = 300
_HAIR = 1e-15


def roc(
    verdict: Verdict, labels: Ints, positive: int, folds: Sequence[Ints]
) -> tuple[pd.DataFrame, float]:
    """One class against the rest, and the area under the curve.

    Each fold's model ranks on its own scale. So this is the folds' mean recall at each rate of
    false alarms, and its area is their mean AUC. A fold counts if it has rows on both sides.
    """
    truth, ranks = labels == positive, _ranks(verdict, positive)
    mixed = [rows for rows in folds if truth[rows].any() and not truth[rows].all()]
    if not mixed:
        return pd.DataFrame(columns=["false_alarm_rate", "recall"]), np.nan
    curves = [roc_curve(truth[rows], ranks[rows])[:2] for rows in mixed]
    corners = np.unique(np.concatenate([alarms for alarms, _ in curves]))
    # A curve may rise straight up at a corner, so it is read on either side of each.
    sides = np.column_stack([corners - _HAIR, corners + _HAIR]).ravel()
    recall = np.mean([np.interp(sides, *curve) for curve in curves], axis=0)
    alarms = corners.repeat(2)
    return _thinned(false_alarm_rate=alarms, recall=recall), float(auc(alarms, recall))


def precision_recall(verdict: Verdict, labels: Ints, positive: int) -> tuple[pd.DataFrame, float]:
    """One class against the rest, and the average precision."""
    truth, ranks = labels == positive, _ranks(verdict, positive)
    precision, recall, _ = precision_recall_curve(truth, ranks)
    curve = _thinned(recall=recall[-2::-1], precision=precision[-2::-1])
    return curve, float(average_precision_score(truth, ranks))


def _ranks(verdict: Verdict, positive: int) -> Floats:
    return np.asarray(np.clip(log_odds(verdict.log_posterior)[positive], -1e300, 1e300))


def _thinned(**axes: Floats) -> pd.DataFrame:
    """Points evenly spaced along the curve, so that its steep ends keep their shape."""
    curve = pd.DataFrame(axes)
    if len(curve) <= MOST_POINTS:
        return curve
    along = curve.diff().abs().sum(axis=1).cumsum().to_numpy()
    kept = np.searchsorted(along, np.linspace(0, along[-1], MOST_POINTS - 1))
    return curve.iloc[np.unique([*kept, len(curve) - 1])].reset_index(drop=True)
