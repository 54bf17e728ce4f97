"""Where naive Bayes parts ways with the regression or a version, and what each saw there."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy import sparse

from nbviz.analysis.compare.names import BAYES, LOGISTIC
from nbviz.analysis.compare.scores import Comparison
from nbviz.arrays import Ints
from nbviz.model.explanation import explain
from nbviz.model.scorer import Model
from nbviz.table.features import Features
from nbviz.wording import counted

START, TOTAL = "Before any feature", "All together"
MOST_FEATURES = 9

Source = tuple[str, str | None]  # A column, and a word of it.


def disagreements(comparison: Comparison, rival: str = LOGISTIC) -> Ints:
    """Positions of the rows that the two decide differently, the sharpest conflict first."""
    bayes, other = comparison.verdicts[BAYES], comparison.verdicts[rival]
    rows = np.flatnonzero(bayes.decision != other.decision)
    gaps = np.abs(bayes.posterior[:, rows] - other.posterior[:, rows]).sum(axis=0)
    return rows[np.argsort(-gaps, kind="stable")]


def evidence(comparison: Comparison, row: int, rival: str = LOGISTIC) -> pd.DataFrame:
    """Log odds of naive Bayes's class against the rival's, by the models that scored the row.

    A column for each model. The rows, named in `feature`, add up to the last. A coefficient has
    no natural zero, so the regression's evidence is measured from the average training row.
    """
    contrast = [int(comparison.verdicts[name].decision[row]) for name in (BAYES, rival)]
    totals = [
        float(np.subtract(*comparison.verdicts[name].log_posterior[contrast, row]))
        for name in (BAYES, rival)
    ]
    features = comparison.folds.training.features.take(comparison.folds.rows[[row]])
    fold = 0 if comparison.tested else int(comparison.folds.fold_of[row])
    model = comparison.model or comparison.folds.model(fold, comparison.settings)
    prior, bayes, names = _factors(model, features, contrast)
    if rival == LOGISTIC:
        other = _weighed(comparison, fold, features, contrast)
        start = totals[1] - sum(other.values())
    else:
        start, other, more_names = _factors(*comparison.versions[rival].row(row), contrast)
        names = more_names | names
    lines = [
        (names.get(source, source[0]), bayes.get(source, 0.0), other.get(source, 0.0))
        for source in bayes | other
    ]
    lines.sort(key=lambda line: -max(abs(line[1]), abs(line[2])))
    if len(lines) > MOST_FEATURES + 1:
        lines, rest = lines[:MOST_FEATURES], lines[MOST_FEATURES:]
        sums = sum(line[1] for line in rest), sum(line[2] for line in rest)
        lines.append((f"{counted(len(rest), 'other')}, together", *sums))
    every = [(START, prior, start), *lines, (TOTAL, *totals)]
    return pd.DataFrame(every, columns=["feature", BAYES, rival])


def _factors(
    model: Model, features: Features, contrast: list[int]
) -> tuple[float, dict[Source, float], dict[Source, str]]:
    """A naive Bayes's log odds: its prior's, and each source's with the name to show."""
    logs: dict[Source, float] = {}
    names: dict[Source, str] = {}
    for factor in explain(model, features).factors:
        source = (factor.column, factor.value if factor.is_word else None)
        first, second = model.settings.tempered(factor.log[contrast]).tolist()
        logs[source] = logs.get(source, 0.0) + (0.0 if first == second else first - second)
        shown = f"{factor.column} = {factor.value or 'missing'}"
        names.setdefault(source, f"“{factor.value}”" if factor.is_word else shown)
    return float(np.subtract(*model.log_prior[contrast])), logs, names


def _weighed(
    comparison: Comparison, fold: int, features: Features, contrast: list[int]
) -> dict[Source, float]:
    regression, sources = comparison.regressions[fold], comparison.encoding.sources()
    cells = regression.matrix(comparison.encoding.design(features))
    values = (cells.toarray() if sparse.issparse(cells) else cells)[0]
    is_word = np.array([word is not None for _, word in sources])
    first, second = regression.coefficients[np.searchsorted(regression.known, contrast), :-1]
    pushes = (first - second) * np.where(is_word, values, values - regression.centre)
    weighed: dict[Source, float] = defaultdict(float)
    for at in np.flatnonzero(pushes):
        weighed[sources[at]] += float(pushes[at])
    return dict(weighed)
