"""A comparison's scores as tables."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from nbviz.analysis.compare.scores import Comparison
from nbviz.analysis.heldout.assessment import written
from nbviz.analysis.heldout.classes import by_class
from nbviz.analysis.heldout.metrics import RATES, TITLES
from nbviz.markup import fragments
from nbviz.wording import number, percent

MAX_CLASSES = 20
FEWER_ROWS = "With more rows, the rivals often gain on naive Bayes."


def share_text(value: float) -> str:
    """A score from 0 to 1, which reads 1 only when it is perfect."""
    return ">0.999" if 0.999 < value < 1 else number(value)


def score_table(found: Comparison, *, timed: bool = True) -> Markup:
    rows = len(found.folds.rows)
    scores = found.scores if timed else found.scores.drop(columns="fit_seconds")
    titles = [TITLES[score] for score in scores]

    def cell(score: str, value: float) -> str:
        return _duration(value) if score == "fit_seconds" else written(score, value, rows)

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
        [TITLES[score] + units.get(score, ""), *(cell(name, score) for name in found.rivals)]
        for score in found.scores
    )
    return fragments.table(["Minus naive Bayes", *found.rivals], lines)


def _duration(seconds: float) -> str:
    return f"{number(seconds, 2)} s" if seconds >= 1 else f"{number(1000 * seconds, 2)} ms"


def class_table(found: Comparison, names: Sequence[str], models: Sequence[str]) -> Markup:
    """Recall and precision with their counts. Of many classes, the most missed."""
    scores = [by_class(found.folds.labels, found.verdicts[m].decision, names) for m in models]
    shown = np.sort(np.argsort(scores[0].recall.to_numpy(), kind="stable")[:MAX_CLASSES]).tolist()

    def cell(hits: float, rows: float) -> Markup:
        share = percent(hits / rows) if rows else "–"
        return Markup('{} <span class="nb-faint">{:,.0f} of {:,.0f}</span>').format(
            share, hits, rows
        )

    def line(at: int) -> list[Markup]:
        own = (table.iloc[at] for table in scores)
        return [
            fragments.chip(names, at),
            *(cell(s.hits, n) for s in own for n in (s.rows, s.called)),
        ]

    titles = (f"{score}, {model}" for model in models for score in ("Recall", "Precision"))
    some = f"The {len(shown)} most missed of {len(names):,}" if len(shown) < len(names) else "Class"
    return fragments.table([some, *titles], map(line, shown))
