"""Scores class by class, since one accuracy hides a rare class."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from nbviz.analysis.heldout.metrics import confusion
from nbviz.analysis.heldout.validation import Validation
from nbviz.arrays import Ints
from nbviz.wording import apart, counted, listed


def by_class(labels: Ints, decision: Ints, names: Sequence[str]) -> pd.DataFrame:
    """Each class's `rows`, how many were `called` so, the `hits`, `recall` and `precision`."""
    table = confusion(labels, decision, len(names))
    counts = {"rows": table.sum(axis=1), "called": table.sum(axis=0), "hits": table.diagonal()}
    scores = pd.DataFrame(counts, names)
    return scores.assign(recall=scores.hits / scores.rows, precision=scores.hits / scores.called)


def mostly_missed(held_out: Validation, names: Sequence[str]) -> str:
    """A sentence on the largest class of which most rows are missed, if there is one."""
    table = confusion(held_out.folds.labels, held_out.verdict.decision, len(names))
    rows, missed = table.sum(axis=1), table.sum(axis=1) - table.diagonal()
    if not (poor := np.flatnonzero(2 * missed > rows)).size:
        return ""
    worst = poor[missed[poor].argmax()]
    taken = int(np.where(np.arange(len(names)) == worst, -1, table[worst]).argmax())
    actual, called = (listed([apart(names, 30)[at]]) for at in (worst, taken))
    more = ""
    if len(poor) > 1:
        more = (
            f" {counted(len(poor) - 1, 'other class is', 'other classes are')} mostly missed too."
        )
    return (
        f"{actual} is mostly missed: {table[worst, taken]:,} of its {counted(rows[worst], 'row')} "
        f"{'is' if table[worst, taken] == 1 else 'are'} called {called}.{more}"
    )
