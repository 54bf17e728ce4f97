"""The scores of several models on the same rows, and a verdict that invents no winner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from nbviz.analysis.compare.design import Encoding
from nbviz.analysis.compare.rivals import (
    BAYES,
    BOOSTING,
    FIXED,
    LOGISTIC,
    MAJORITY,
    TREE,
    TUNED_BAYES,
    Logistic,
)
from nbviz.analysis.heldout import metrics
from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import FEW_ROWS, describe_rate
from nbviz.arrays import Floats
from nbviz.errors import Note
from nbviz.model.posterior import Verdict
from nbviz.model.scorer import Model
from nbviz.model.settings import Costs, Settings
from nbviz.wording import counted, number

_CALLED = {TREE: "the decision tree", MAJORITY: "guessing the majority", FIXED: f"the {FIXED}"}
FEWEST_OTHERS = 10  # Rows outside the commonest class. Fewer cannot tell two models apart.


@dataclass(frozen=True, repr=False)
class Comparison:
    """`scores` has a row for each model. `differences` has one for each rival and score: the
    rival's minus naive Bayes's, with `low` and `high` for its 95% interval. With costs, the
    cost per row is one of the scores.
    """

    folds: Folds  # The rows that were scored.
    verdicts: Mapping[str, Verdict]
    seconds: Mapping[str, Floats]  # Of each fit.
    encoding: Encoding
    regressions: Sequence[Logistic]  # One for each fold, or one for a whole test file.
    costs: Costs | None
    chosen: Sequence[Settings]  # Of naive Bayes in each fold. They differ if it is tuned there.
    notes: tuple[Note, ...] = ()
    flattered: bool = False  # Naive Bayes was tuned on these very rows, and not anew in each fold.
    model: Model | None = None  # The naive Bayes that scored a test file.
    seen: int = 0  # The test file's rows that training had too, if that is beyond chance.
    sampled: str = ""  # What a first look at a large table rests on. Empty for the full answer.

    @property
    def tested(self) -> bool:
        """Whether a separate file was scored in place of folds."""
        return self.model is not None

    @property
    def once(self) -> bool:
        """Whether each model was fitted just once: for a test file, or on a single split."""
        return len(self.regressions) == 1

    @property
    def rivals(self) -> list[str]:
        return [name for name in self.verdicts if name != BAYES]

    @cached_property
    def by_fold(self) -> dict[str, pd.DataFrame]:
        """For each model, its scores within each fold, or each part of the scored rows."""
        folds = self.folds
        return {
            name: pd.DataFrame(
                metrics.measure_all(verdict.take(rows), folds.labels[rows], self.costs)
                for rows in folds.parts
            ).assign(fit_seconds=pd.Series(self.seconds[name]))
            for name, verdict in self.verdicts.items()
        }

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Over all rows, but AUC within folds, whose models rank on different scales."""
        scores = {}
        for name, verdict in self.verdicts.items():
            own = metrics.measure_all(verdict, self.folds.labels, self.costs)
            if not self.once:
                own["auc"] = metrics.defined_mean(self.by_fold[name]["auc"].to_numpy())
            scores[name] = own | {"fit_seconds": self.seconds[name].mean()}
        order = [score for score in metrics.TITLES if score in scores[BAYES]]
        return pd.DataFrame(scores).T[order].rename_axis("model")

    @cached_property
    def differences(self) -> pd.DataFrame:
        found = {}
        for name in self.rivals:
            for score, gaps in (self.by_fold[name] - self.by_fold[BAYES]).items():
                gap = self.scores.at[name, score] - self.scores.at[BAYES, score]
                margin = metrics.margin(gaps.to_numpy(), overlapping=not self.once)
                found[name, score] = {"difference": gap, "low": gap - margin, "high": gap + margin}
        return pd.DataFrame(found).T.rename_axis(["model", "score"])

    def auc(self, model: str, positive: int) -> float:
        """Of one class against the rest, found as in `scores`."""
        odds, hits = (
            metrics.log_odds(self.verdicts[model].log_posterior),
            self.folds.labels == positive,
        )
        parts = [np.arange(len(hits))] if self.once else self.folds.places
        return metrics.defined_mean(
            np.array([metrics.auc(odds[positive, p], hits[p]) for p in parts])
        )

    @cached_property
    def undecidable(self) -> str:
        """Why these rows can name no winner, if they cannot."""
        rows = len(self.folds.rows)
        others = rows - int(np.bincount(self.folds.labels).max())
        if rows < FEW_ROWS:
            return f"With only {counted(rows, 'row')} to score"
        if self.seen:
            return "Since the test file repeats training rows"
        if others < FEWEST_OTHERS:
            return f"With only {counted(others, 'row')} outside the commonest class"
        return ""

    def winner(self, score: str, rival: str = LOGISTIC) -> str | None:
        """The rival or naive Bayes, if the interval of their difference leaves out 0."""
        _, low, high = self.differences.loc[(rival, score)]
        if self.undecidable or not (low > 0 or high < 0):
            return None
        if (low > 0) != (score in metrics.LOWER_IS_BETTER):
            return rival
        return None if self.flattered else BAYES

    @cached_property
    def verdict(self) -> str:
        """Naive Bayes against logistic regression, then any other rival that clearly beats it.

        With costs, they are all that counts.
        """
        if self.undecidable:
            return f"{self.undecidable}, no model can be called better"
        if self.costs:
            return self._by_cost
        others = [name for name in self.rivals if name != LOGISTIC]
        accurate = [name for name in others if self.winner("accuracy", name) == name]
        # The majority's probabilities are only the prior, which is no rival to recommend.
        sounder = [
            n for n in others if n not in (*accurate, MAJORITY) and self.winner("log_loss", n) == n
        ]
        said = [self._against_regression]
        for names, how in ((accurate, "in accuracy"), (sounder, "in its probabilities")):
            called = " and ".join(_CALLED.get(name, name) for name in names)
            said += [f"Naive Bayes is clearly behind {called} {how}"] * bool(names)
        return ". ".join(said)

    @cached_property
    def _by_cost(self) -> str:
        cheaper = self.winner("cost")
        lead = f"{cheaper[0].upper()}{cheaper[1:]} is" if cheaper else "Neither model is clearly"
        others = (n for n in self.rivals if n not in (LOGISTIC, MAJORITY))
        also = " and ".join(_CALLED.get(n, n) for n in others if self.winner("cost", n) == n)
        return f"{lead} cheaper at your costs" + f". Naive Bayes costs more than {also}" * bool(
            also
        )

    @cached_property
    def _against_regression(self) -> str:
        """By accuracy and log loss alone."""
        accurate, calibrated = self.winner("accuracy"), self.winner("log_loss")
        if accurate is None:
            if calibrated is None:
                return "No clear difference in accuracy or in the probabilities"
            return f"No clear difference in accuracy; {calibrated}'s probabilities are better"
        lead = f"{accurate[0].upper()}{accurate[1:]} is more accurate"
        if calibrated is None:
            return f"{lead}; no clear difference in the probabilities"
        if calibrated == accurate:
            return f"{lead}, and its probabilities are better"
        return f"{lead}, but {calibrated}'s probabilities are better"

    @cached_property
    def backing(self) -> str:
        """The figures behind the verdict, in a sentence or two."""
        labels = self.folds.labels
        own, other = (
            describe_rate(self.verdicts[n].decision == labels)[0] for n in (BAYES, LOGISTIC)
        )
        losses = [number(self.scores.at[name, "log_loss"]) for name in (BAYES, LOGISTIC)]
        rows = counted(len(labels), "row")
        where = f"the test file's {rows}" if self.tested else f"{rows} held out"
        if self.folds.training.units and not self.tested:
            where += f" in {self.folds}"
        said = (
            f"On {where}, naive Bayes gets {own} and logistic regression {other}; "
            f"their log losses are {losses[0]} and {losses[1]}."
        )
        for name in (name for name in (TUNED_BAYES, BOOSTING) if name in self.verdicts):
            right, loss = self.verdicts[name].decision == labels, self.scores.at[name, "log_loss"]
            said += f" {name[0].upper()}{name[1:]}: {describe_rate(right)[0]} and {number(loss)}."
        if (
            not (self.undecidable or self.costs)
            and not self.flattered
            and self.winner("accuracy", MAJORITY) != BAYES
        ):
            said += " Naive Bayes is not clearly more accurate than guessing the majority."
        return f"{self.priced} {said}".lstrip()

    @cached_property
    def priced(self) -> str:
        """With costs, the more accurate model may be the dearer one. Without, this is empty."""
        if not self.costs:
            return ""
        own, other, fixed = (number(self.scores.at[n, "cost"]) for n in (BAYES, LOGISTIC, FIXED))
        return (
            f"A row costs {own} with {BAYES}, {other} with {LOGISTIC} and {fixed} with the {FIXED}."
        )

    def __repr__(self) -> str:
        return f"{self.verdict}.\n{self.scores.round(4)}"
