"""Where naive Bayes and logistic regression part ways, and the evidence that each saw there."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from nbviz.analysis.compare.comparison import Comparison
from nbviz.analysis.compare.rivals import BAYES, LOGISTIC
from nbviz.arrays import Ints
from nbviz.model.posterior import log_prior
from nbviz.model.settings import Settings
from nbviz.model.terms import terms_of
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


def evidence(
    found: Comparison, row: int, kinds: Mapping[str, str], settings: Settings
) -> pd.DataFrame:
    """Log odds of naive Bayes's class against the regression's, by the models that scored the row.

    A column for each model. The rows, named in `feature`, add up to the last. A weight has no
    natural zero, so the regression's evidence is measured from the average training row.
    """
    pair = [int(found.verdicts[name].decision[row]) for name in (BAYES, LOGISTIC)]
    features = found.folds.training.features.take(np.array([row]))
    fold = 0 if found.tested else int(found.folds.fold_of[row])
    if found.fitted:
        likelihoods, prior = dict(found.fitted.likelihoods), found.fitted.log_prior
    else:
        terms = terms_of(kinds)
        parts = (part for part, _ in found.folds.scored(fold, terms, settings))
        likelihoods = dict(zip(terms, parts, strict=True))
        prior = log_prior(found.folds.class_counts[fold], settings)
    own: dict[Source, float] = {}
    names: dict[Source, str] = {}
    for term, likelihood in likelihoods.items():
        for factor in likelihood.describe(term.encode(features)):
            source = (factor.column, factor.value if factor.is_word else None)
            first, second = factor.log[pair].tolist()
            own[source] = 0.0 if first == second else (first - second) / settings.temperature
            shown = f"{factor.column} = {factor.value or 'missing'}"
            names[source] = f"“{factor.value}”" if factor.is_word else shown
    other = _weighed(found, fold, features, pair)
    sources = sorted({**own, **other}, key=lambda s: -max(abs(own.get(s, 0)), abs(other.get(s, 0))))
    lines = [(names.get(s, s[0]), own.get(s, 0.0), other.get(s, 0.0)) for s in sources]
    if len(lines) > MOST_FEATURES + 1:
        lines, rest = lines[:MOST_FEATURES], lines[MOST_FEATURES:]
        sums = sum(line[1] for line in rest), sum(line[2] for line in rest)
        lines.append((f"{counted(len(rest), 'other')}, together", *sums))
    totals = [
        float(np.subtract(*found.verdicts[name].log_posterior[pair, row]))
        for name in (BAYES, LOGISTIC)
    ]
    start = (START, float(np.subtract(*prior[pair])), totals[1] - sum(other.values()))
    return pd.DataFrame([start, *lines, (TOTAL, *totals)], columns=["feature", BAYES, LOGISTIC])


def _weighed(
    found: Comparison, fold: int, features: Features, pair: list[int]
) -> dict[Source, float]:
    regression, sources = found.regressions[fold], found.encoding.sources()
    cells = regression.matrix(found.encoding.design(features))
    values = (cells.toarray() if sparse.issparse(cells) else cells)[0]
    is_word = np.array([word is not None for _, word in sources])
    first, second = regression.weights.values[np.searchsorted(regression.known, pair), :-1]
    pushes = (first - second) * np.where(is_word, values, values - regression.centre)
    weighed: dict[Source, float] = defaultdict(float)
    for at in np.flatnonzero(pushes):
        weighed[sources[at]] += float(pushes[at])
    return dict(weighed)
