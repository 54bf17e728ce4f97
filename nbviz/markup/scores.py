"""A comparison's scores as tables."""

from collections.abc import Sequence

import pandas as pd
from markupsafe import Markup

from nbviz.analysis.compare.names import BAYES, FIXED, MAJORITY
from nbviz.analysis.compare.scores import Comparison
from nbviz.analysis.heldout.assessment import written
from nbviz.analysis.heldout.classes import by_class
from nbviz.analysis.heldout.metrics import RATES, TITLES
from nbviz.markup import fragments
from nbviz.table.classes import Classes
from nbviz.wording import number, percent

MAX_CLASSES = 20
FEWER_ROWS = "With more rows, the rivals often gain on naive Bayes."
RECALL_AND_PRECISION = (
    "Recall is how much of a class a model finds. Precision is how often it is right when it "
    "predicts that class."
)


def share_text(value: float) -> str:
    """A score from 0 to 1, which reads 1 only when it is perfect."""
    return ">0.999" if 0.999 < value < 1 else number(value)


def score_table(
    comparison: Comparison, *, timed: bool = True, profits: pd.Series | None = None
) -> Markup:
    """Among versions, the two scores that decide have their 95% intervals."""
    rows, scores = len(comparison.folds.rows), comparison.scores
    scores = scores if timed else scores.drop(columns="fit_seconds", errors="ignore")
    titles = [TITLES[score] for score in scores]
    deciding = (comparison.measure, "log_loss") if comparison.versions else ()

    def cell(name: str, score: str) -> str:
        value = scores.at[name, score]
        shown = _duration(value) if score == "fit_seconds" else written(score, value, rows)
        if score not in deciding or name in (MAJORITY, FIXED) or comparison.undecidable:
            return shown
        margin = _signed(score, comparison.margin(name, score)).removeprefix("+")
        return Markup('{} <span class="nb-faint">± {}</span>').format(shown, margin)

    def line(name: str) -> list[str]:
        earned = [] if profits is None else [number(profits[name], 6)]
        return [comparison.title(name), *(cell(name, score) for score in scores), *earned]

    titles += [] if profits is None else [profits.name]
    return fragments.table(["Model", *titles], map(line, scores.index))


def difference_table(comparison: Comparison) -> Markup:
    """Each rival minus naive Bayes. A clear difference is in bold, and names the better model."""
    own = comparison.own

    def cell(name: str, score: str) -> Markup:
        gap, low, high = (
            _signed(score, value) for value in comparison.differences.loc[(name, score)]
        )
        winner = comparison.winner(score, name)
        shown = Markup("<b>{}</b>").format(gap) if winner else gap
        better = f"; {own if winner == BAYES else winner} is better" if winner else ""
        return Markup("{}<br><small>{} to {}{}</small>").format(shown, low, high, better)

    units = dict.fromkeys(RATES, ", points") | {"fit_seconds": ", ms"}
    lines = (
        [TITLES[score] + units.get(score, ""), *(cell(name, score) for name in comparison.rivals)]
        for score in comparison.scores
    )
    return fragments.table([f"Minus {own}", *comparison.rivals], lines)


def _signed(score: str, difference: float) -> str:
    """Rates differ by points, and times by milliseconds."""
    if score in RATES:
        difference *= 100
    elif score == "fit_seconds":
        difference *= 1000
    text = number(round(difference, 9), 2)
    return f"+{text}" if difference > 0 else text


def _duration(seconds: float) -> str:
    return f"{number(seconds, 2)} s" if seconds >= 1 else f"{number(1000 * seconds, 2)} ms"


def class_table(comparison: Comparison, names: Classes, models: Sequence[str]) -> Markup:
    """Recall and precision with their counts. Of many classes, the most missed."""
    scores = [
        by_class(comparison.folds.labels, comparison.verdicts[model].decision, names)
        for model in models
    ]
    missed = (1 - scores[0].recall).fillna(-1)  # A class with no rows comes last.
    shown = names.largest(missed.to_numpy(), MAX_CLASSES)

    def cell(hits: float, rows: float) -> Markup:
        share = percent(hits / rows) if rows else "–"
        return Markup('{} <span class="nb-faint">{:,.0f} of {:,.0f}</span>').format(
            share, hits, rows
        )

    def line(at: int) -> list[Markup]:
        cells = [fragments.chip(names, at)]
        for table in scores:
            counts = table.iloc[at]
            cells += [cell(counts.hits, counts.rows), cell(counts.hits, counts.called)]
        return cells

    titles = (
        f"{score}, {comparison.title(model)}"
        for model in models
        for score in ("Recall", "Precision")
    )
    corner = (
        f"The {len(shown)} most missed of {len(names):,}" if len(shown) < len(names) else "Class"
    )
    return fragments.table([corner, *titles], map(line, shown))
