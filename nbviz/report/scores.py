"""A comparison's scores as tables."""

import numpy as np
from markupsafe import Markup

from nbviz.analysis.comparison import MODELS, Comparison
from nbviz.analysis.costs import Costs
from nbviz.analysis.metrics import RATES, TITLES
from nbviz.analysis.rivals import BAYES, LOGISTIC
from nbviz.analysis.validation import FEW_ROWS
from nbviz.report import fragments
from nbviz.wording import number, percent


def share_text(value: float) -> str:
    """A score from 0 to 1, which reads 1 only when it is perfect."""
    return ">0.999" if 0.999 < value < 1 else number(value)


def mean_costs(found: Comparison, costs: Costs) -> dict[str, float]:
    """What each model's decisions cost, per row."""
    prices, labels = np.array(costs), found.folds.training.labels
    return {name: prices[labels, own.decision].mean() for name, own in found.verdicts.items()}


def priced(found: Comparison, costs: Costs | None) -> str:
    """A sentence to follow the verdict: with costs, the more accurate model may be the dearer."""
    if costs is None:
        return ""
    each = mean_costs(found, costs)
    return (
        f" At the costs that are set, {BAYES} costs {number(each[BAYES])} a row and {LOGISTIC} "
        f"{number(each[LOGISTIC])}."
    )


def score_table(found: Comparison, costs: Costs | None, *, timed: bool = True) -> Markup:
    rows = len(found.folds.training)
    scores = found.scores if timed else found.scores.drop(columns="fit_seconds")
    titles = [TITLES[score] for score in scores]
    if costs:
        scores = scores.assign(cost=scores.index.map(mean_costs(found, costs)))
        titles.append("Cost per row")

    def cell(score: str, value: float) -> str:
        if score == "accuracy" and rows < FEW_ROWS:
            return f"{round(value * rows)} of {rows}"
        if score == "fit_seconds":
            return _duration(value)
        if score in ("f1", "auc"):
            return share_text(value)
        return percent(value) if score in RATES else number(value)

    lines = ([name, *(cell(*pair) for pair in own.items())] for name, own in scores.iterrows())
    return fragments.table(["Model", *titles], lines)


def difference_table(found: Comparison) -> Markup:
    """Each rival minus naive Bayes. A clear difference is in bold, and names the better model."""

    def cell(name: str, score: str) -> Markup:
        scale = 100 if score in RATES else 1000 if score == "fit_seconds" else 1
        gap, low, high = (
            "+" * bool(value > 0) + number(round(scale * value, 9), 2)
            for value in found.differences.loc[(name, score)]
        )
        winner = found.winner(score, name)
        shown = Markup("<b>{}</b>").format(gap) if winner else gap
        better = f"; {winner} is better" if winner else ""
        return Markup("{}<br><small>{} to {}{}</small>").format(shown, low, high, better)

    units = dict.fromkeys(RATES, ", points") | {"fit_seconds": ", ms"}
    lines = (
        [title + units.get(score, ""), *(cell(name, score) for name in MODELS[1:])]
        for score, title in TITLES.items()
    )
    return fragments.table(["Minus naive Bayes", *MODELS[1:]], lines)


def _duration(seconds: float) -> str:
    return f"{number(seconds, 2)} s" if seconds >= 1 else f"{number(1000 * seconds, 2)} ms"
