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


def disagreements(found: Comparison) -> Ints:
    """Positions of the rows that the two decide differently, the sharpest conflict first."""
    own, other = found.verdicts[BAYES], found.verdicts[LOGISTIC]
    rows = np.flatnonzero(own.decision != other.decision)
    gaps = np.abs(own.posterior[:, rows] - other.posterior[:, rows]).sum(axis=0)
    return rows[np.argsort(-gaps, kind="stable")]


def evidence(found: Comparison, row: int) -> pd.DataFrame:
    """Log odds of naive Bayes's class against the regression's, by the models that scored the row.

    A column for each model. The rows, named in `feature`, add up to the last. A coefficient has
    no natural zero, so the regression's evidence is measured from the average training row.
    """
    contrast = [int(found.verdicts[name].decision[row]) for name in (BAYES, LOGISTIC)]
    features = found.folds.training.features.take(found.folds.rows[[row]])
    fold = 0 if found.tested else int(found.folds.fold_of[row])
    model = found.model or found.folds.model(fold, found.settings)
    own: dict[Source, float] = {}
    names: dict[Source, str] = {}
    for factor in explain(model, features).factors:
        source = (factor.column, factor.value if factor.is_word else None)
        first, second = model.settings.tempered(factor.log[contrast]).tolist()
        own[source] = own.get(source, 0.0) + (0.0 if first == second else first - second)
        shown = f"{factor.column} = {factor.value or 'missing'}"
        names.setdefault(source, f"“{factor.value}”" if factor.is_word else shown)
    other = _weighed(found, fold, features, contrast)
    sources = sorted({**own, **other}, key=lambda s: -max(abs(own.get(s, 0)), abs(other.get(s, 0))))
    lines = [(names.get(s, s[0]), own.get(s, 0.0), other.get(s, 0.0)) for s in sources]
    if len(lines) > MOST_FEATURES + 1:
        lines, rest = lines[:MOST_FEATURES], lines[MOST_FEATURES:]
        sums = sum(line[1] for line in rest), sum(line[2] for line in rest)
        lines.append((f"{counted(len(rest), 'other')}, together", *sums))
    totals = [
        float(np.subtract(*found.verdicts[name].log_posterior[contrast, row]))
        for name in (BAYES, LOGISTIC)
    ]
    start = (START, float(np.subtract(*model.log_prior[contrast])), totals[1] - sum(other.values()))
    return pd.DataFrame([start, *lines, (TOTAL, *totals)], columns=["feature", BAYES, LOGISTIC])


def _weighed(
    found: Comparison, fold: int, features: Features, contrast: list[int]
) -> dict[Source, float]:
    regression, sources = found.regressions[fold], found.encoding.sources()
    cells = regression.matrix(found.encoding.design(features))
    values = (cells.toarray() if sparse.issparse(cells) else cells)[0]
    is_word = np.array([word is not None for _, word in sources])
    first, second = regression.coefficients[np.searchsorted(regression.known, contrast), :-1]
    pushes = (first - second) * np.where(is_word, values, values - regression.centre)
    weighed: dict[Source, float] = defaultdict(float)
    for at in np.flatnonzero(pushes):
        weighed[sources[at]] += float(pushes[at])
    return dict(weighed)
