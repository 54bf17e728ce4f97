"""Where naive Bayes and logistic regression part ways, and the evidence that each saw there."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy import sparse

from nbviz.analysis.compare.rivals import BAYES, LOGISTIC
from nbviz.analysis.compare.scores import Comparison
from nbviz.arrays import Ints
from nbviz.model.explanation import explain
from nbviz.table.features import Features
from nbviz.wording import counted

START, TOTAL = "Before any feature", "All together"
MOST_FEATURES = 9

Source = tuple[str, str | None]  # A column, and a word of it.


def disagreements(comparison: Comparison) -> Ints:
    """Positions of the rows that the two decide differently, the sharpest conflict first."""
    bayes, logistic = comparison.verdicts[BAYES], comparison.verdicts[LOGISTIC]
    rows = np.flatnonzero(bayes.decision != logistic.decision)
    gaps = np.abs(bayes.posterior[:, rows] - logistic.posterior[:, rows]).sum(axis=0)
    return rows[np.argsort(-gaps, kind="stable")]


def evidence(comparison: Comparison, row: int) -> pd.DataFrame:
    """Log odds of naive Bayes's class against the regression's, by the models that scored the row.

    A column for each model. The rows, named in `feature`, add up to the last. A coefficient has
    no natural zero, so the regression's evidence is measured from the average training row.
    """
    contrast = [int(comparison.verdicts[name].decision[row]) for name in (BAYES, LOGISTIC)]
    features = comparison.folds.training.features.take(comparison.folds.rows[[row]])
    fold = 0 if comparison.tested else int(comparison.folds.fold_of[row])
    model = comparison.model or comparison.folds.model(fold, comparison.settings)
    bayes: dict[Source, float] = {}
    names: dict[Source, str] = {}
    for factor in explain(model, features).factors:
        source = (factor.column, factor.value if factor.is_word else None)
        first, second = model.settings.tempered(factor.log[contrast]).tolist()
        bayes[source] = bayes.get(source, 0.0) + (0.0 if first == second else first - second)
        shown = f"{factor.column} = {factor.value or 'missing'}"
        names.setdefault(source, f"“{factor.value}”" if factor.is_word else shown)
    logistic = _weighed(comparison, fold, features, contrast)
    lines = [
        (names.get(source, source[0]), bayes.get(source, 0.0), logistic.get(source, 0.0))
        for source in bayes | logistic
    ]
    lines.sort(key=lambda line: -max(abs(line[1]), abs(line[2])))
    if len(lines) > MOST_FEATURES + 1:
        lines, rest = lines[:MOST_FEATURES], lines[MOST_FEATURES:]
        sums = sum(line[1] for line in rest), sum(line[2] for line in rest)
        lines.append((f"{counted(len(rest), 'other')}, together", *sums))
    totals = [
        float(np.subtract(*comparison.verdicts[name].log_posterior[contrast, row]))
        for name in (BAYES, LOGISTIC)
    ]
    start = (
        START,
        float(np.subtract(*model.log_prior[contrast])),
        totals[1] - sum(logistic.values()),
    )
    return pd.DataFrame([start, *lines, (TOTAL, *totals)], columns=["feature", BAYES, LOGISTIC])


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
