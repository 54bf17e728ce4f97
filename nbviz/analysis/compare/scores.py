"""The scores of several models on the same rows, and a verdict that invents no winner."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from nbviz.analysis.compare.design import Encoding
from nbviz.analysis.compare.names import (
    BAYES,
    BOOSTING,
    FIXED,
    LOGISTIC,
    MAJORITY,
    TREE,
    TUNED_BAYES,
)
from nbviz.analysis.compare.rivals import Logistic
from nbviz.analysis.compare.versions import Version
from nbviz.analysis.heldout import metrics
from nbviz.analysis.heldout.assessment import Assessment, name_of, written
from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.heldout.validation import Validation
from nbviz.arrays import Floats, Ints
from nbviz.errors import Note
from nbviz.model.posterior import Verdict
from nbviz.model.scorer import Model
from nbviz.model.settings import Costs, Settings
from nbviz.wording import capitalised, counted, exact, number

_CALLED = {TREE: "the decision tree", MAJORITY: "guessing the majority", FIXED: f"the {FIXED}"}
# By the measure that leads: what its winner does, and in what there is no clear difference.
_LEADS = {
    "accuracy": ("is more accurate", "accuracy"),
    "auc": ("ranks the rows better", "how they rank the rows"),
    "balanced_accuracy": ("has the better balanced accuracy", "balanced accuracy"),
}
_WINS = {measure: wins for measure, (wins, _) in _LEADS.items()} | {
    "balanced_accuracy": "has a better balanced accuracy",
    "log_loss": "has better probabilities",
    "cost": "is cheaper",
}
FEWEST_OTHERS = 10  # Rows outside the commonest class. Fewer cannot tell two models apart.


def too_few(labels: Ints) -> str:
    """Why rows of these classes can tell no two models apart, if they cannot."""
    others = len(labels) - int(np.bincount(labels).max())
    if len(labels) < FEW_ROWS:
        return f"With only {counted(len(labels), 'row')} to score"
    if others < FEWEST_OTHERS:
        return f"With only {counted(others, 'row')} outside the commonest class"
    return ""


@dataclass(frozen=True, repr=False, eq=False)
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
    settings: Settings  # Of naive Bayes.
    notes: tuple[Note, ...] = ()
    wanted: str | None = None  # The measure that the user picked to lead.
    flattered: bool = False  # Some setting of naive Bayes was picked on these very rows.
    model: Model | None = None  # The naive Bayes that scored a test file.
    seen: int = 0  # The test file's rows that training had too, if that is beyond chance.
    sampled: str = ""  # What a first look at a large table rests on. Empty for the full answer.
    versions: Mapping[str, Version] = field(default_factory=dict)  # Those among the rivals.
    remarks: Mapping[str, str] = field(default_factory=dict)  # How each differs, or why it is out.
    own_name: str = ""  # That of naive Bayes among its versions, if it has one.

    def with_versions(
        self, versions: Mapping[str, Version], remarks: Mapping[str, str], own_name: str
    ) -> "Comparison":
        verdicts = {name: version.verdict for name, version in versions.items()}
        verdicts = {BAYES: self.verdicts[BAYES], **verdicts, **self.verdicts}
        return replace(
            self, verdicts=verdicts, versions=versions, remarks=remarks, own_name=own_name
        )

    @property
    def own(self) -> str:
        """What a sentence calls naive Bayes."""
        return self.own_name or "the model in use" if self.versions else BAYES

    def title(self, model: str) -> str:
        """A model's name in a table or a legend."""
        return f"{self.own_name or BAYES}, in use" if model == BAYES and self.versions else model

    @property
    def costs(self) -> Costs | None:
        return self.settings.costs

    @cached_property
    def assessment(self) -> Assessment:
        """Of naive Bayes, on the rows that were compared."""
        held_out = Validation(
            self.folds, self.verdicts[BAYES], (), self.costs, self.settings.priors
        )
        return Assessment(held_out, self.wanted)

    @property
    def measure(self) -> str:
        """The one that leads the verdict, beside log loss."""
        leading = (self.assessment.measure, *self.assessment.held_out.measures)
        return next(measure for measure in leading if measure != "log_loss")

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
        by_fold = {}
        for name in self.verdicts:
            by_fold[name] = pd.DataFrame(self._measured(name, rows) for rows in self.folds.parts)
            if self.timed:
                by_fold[name]["fit_seconds"] = pd.Series(self.seconds[name])
        return by_fold

    @property
    def timed(self) -> bool:
        """Versions share their counts, so they have no fit of their own to time."""
        return not self.versions

    def _measured(self, name: str, rows: Ints) -> dict[str, float]:
        verdict, labels = self.verdicts[name].take(rows), self.folds.labels[rows]
        return metrics.measure_all(verdict, labels, self.costs, self.assessment.held_out.worth)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Over all rows, but AUC within folds, whose models rank on different scales."""
        scores, all_rows = {}, np.arange(len(self.folds.labels))
        held_out = self.assessment.held_out
        for name in self.verdicts:
            figures = self._measured(name, all_rows)
            figures["auc"] = replace(held_out, verdict=self.verdicts[name]).auc
            if self.timed:
                figures["fit_seconds"] = self.seconds[name].mean()
            scores[name] = figures
        order = [score for score in metrics.TITLES if score in scores[BAYES]]
        return pd.DataFrame(scores).T[order].rename_axis("model")

    @cached_property
    def differences(self) -> pd.DataFrame:
        intervals = {}
        for name in self.rivals:
            for score, gaps in (self.by_fold[name] - self.by_fold[BAYES]).items():
                gap = self.scores.at[name, score] - self.scores.at[BAYES, score]
                margin = self._margin(gaps)
                intervals[name, score] = {
                    "difference": gap,
                    "low": gap - margin,
                    "high": gap + margin,
                }
        return pd.DataFrame(intervals).T.rename_axis(["model", "score"])

    def margin(self, model: str, score: str) -> float:
        """Half the width of the 95% interval for one model's own score."""
        return self._margin(self.by_fold[model][score])

    def _margin(self, by_fold: pd.Series) -> float:
        return metrics.margin(by_fold.to_numpy(), 0.0 if self.once else self.folds.test_to_training)

    @cached_property
    def undecidable(self) -> str:
        """Why these rows can name no winner, if they cannot."""
        repeats = "Since the test file repeats training rows" if self.seen else ""
        return too_few(self.folds.labels) or repeats

    def winner(self, score: str, rival: str = LOGISTIC) -> str | None:
        """The rival or naive Bayes, if the interval of their difference leaves out 0."""
        _, low, high = self.differences.loc[(rival, score)]
        if self.undecidable or not (low > 0 or high < 0):
            return None
        if (low > 0) != (score in metrics.LOWER_IS_BETTER):
            return None if rival in self.versions and self.versions[rival].flattered else rival
        return None if self.flattered else BAYES

    @cached_property
    def verdict(self) -> str:
        """Naive Bayes against logistic regression, then any other rival that clearly beats it.

        It goes by the measure that leads and by log loss, or by cost alone.
        """
        return ". ".join(self._sentences)

    @cached_property
    def _sentences(self) -> list[str]:
        if self.undecidable:
            return [f"{self.undecidable}, no model can be called better"]
        if self.measure not in _LEADS:
            return self._by_cost
        others = [name for name in self.rivals if name not in (LOGISTIC, FIXED, *self.versions)]
        ahead = [name for name in others if self.winner(self.measure, name) == name]
        # The majority's probabilities are only the prior, which is no rival to recommend.
        sounder = [
            name
            for name in others
            if name not in (*ahead, MAJORITY) and self.winner("log_loss", name) == name
        ]
        sentences = [self._against_regression]
        for names, how in ((ahead, name_of(self.measure)), (sounder, "its probabilities")):
            if names:
                sentences.append(f"Naive Bayes is clearly behind {_called(names)} in {how}")
        return sentences

    @property
    def answer(self) -> tuple[str, str]:
        """A headline, and what backs it. Any versions come before the other rivals."""
        if self.versions:
            verdict = self.verdict
            if self.winner(self.measure) != LOGISTIC:  # Or else it names the rival itself.
                verdict = f"Against logistic regression: {verdict[0].lower()}{verdict[1:]}"
            rivals = "" if self.undecidable else f" {verdict}."
            return self.verdict_on_versions, f"{self._backing_on_versions}{rivals}"
        headline, *others = self._sentences
        return headline, ". ".join([*others, self.backing])

    @cached_property
    def _better_version(self) -> tuple[str, str] | None:
        """The best of those that clearly beat the one in use, and the score by which it does."""
        no_worse = [name for name in self.versions if self.winner(self.measure, name) != BAYES]
        for score in (self.measure, "log_loss") if self.measure in _LEADS else (self.measure,):
            if ahead := [name for name in no_worse if self.winner(score, name) == name]:
                return self._best(ahead, score), score
        return None

    def _best(self, models: Iterable[str], score: str) -> str:
        scores = self.scores[score][list(models)]
        return str(scores.idxmin() if score in metrics.LOWER_IS_BETTER else scores.idxmax())

    @cached_property
    def verdict_on_versions(self) -> str:
        if self.undecidable:
            return f"{self.undecidable}, no version can be called better"
        if self._better_version:
            name, score = self._better_version
            return f"{name} {_WINS[score]} than {self.own}"
        if all(self.winner(self.measure, name) == BAYES for name in self.versions):
            others = "every other version" if len(self.versions) > 1 else next(iter(self.versions))
            return f"{capitalised(self.own)} {_WINS[self.measure]} than {others}"
        return f"No version is clearly better than {self.own}"

    @cached_property
    def _backing_on_versions(self) -> str:
        """The figures of the one in use, and of the winner or else the best other."""
        name, score = self._better_version or (
            self._best(self.versions, self.measure),
            self.measure,
        )
        own, other = (
            written(score, self.scores.at[model, score], len(self.folds.rows))
            for model in (BAYES, name)
        )
        best = ", the best of the others" if self.versions.keys() - {name} else ""
        return (
            f"On {self._where}, the {name_of(score)} is {own} for {self.own} and {other} for "
            f"{name}{'' if self._better_version else best}."
        )

    @cached_property
    def _by_cost(self) -> list[str]:
        cheaper = self.winner(self.measure)
        lead = f"{capitalised(cheaper)} is" if cheaper else "Neither model is clearly"
        others = (name for name in self.rivals if name not in (LOGISTIC, MAJORITY, *self.versions))
        sentence = f"{lead} cheaper at your costs"
        if also := [name for name in others if self.winner(self.measure, name) == name]:
            return [sentence, f"Naive Bayes costs more than {_called(also)}"]
        return [sentence]

    @cached_property
    def _against_regression(self) -> str:
        ahead, calibrated = self.winner(self.measure), self.winner("log_loss")
        wins, what = _LEADS[self.measure]
        if ahead is None:
            if calibrated is None:
                return f"No clear difference in {what} or in the probabilities"
            return f"No clear difference in {what}; {calibrated}'s probabilities are better"
        lead = f"{capitalised(ahead)} {wins}"
        if calibrated is None:
            return f"{lead}; no clear difference in the probabilities"
        if calibrated == ahead:
            return f"{lead}, and its probabilities are better"
        return f"{lead}, but {calibrated}'s probabilities are better"

    def _written(self, model: str) -> str:
        return written(self.measure, self.scores.at[model, self.measure], len(self.folds.rows))

    @property
    def _where(self) -> str:
        rows = counted(len(self.folds.rows), "row")
        where = f"the test file's {rows}" if self.tested else f"{rows} held out"
        if self.folds.training.units and not self.tested:
            where += f" in {self.folds}"
        return where

    @cached_property
    def backing(self) -> str:
        """The figures behind the verdict, in a few sentences."""
        where, bayes, logistic = self._where, self._written(BAYES), self._written(LOGISTIC)
        if self.measure == "accuracy":
            sentences = [
                f"On {where}, naive Bayes gets {bayes} right and logistic regression {logistic}."
            ]
        else:
            sentences = [
                f"On {where}, the {name_of(self.measure)} is {bayes} for naive Bayes and "
                f"{logistic} for logistic regression."
            ]
        if self.measure in _LEADS:
            losses = [number(self.scores.at[name, "log_loss"]) for name in (BAYES, LOGISTIC)]
            sentences.append(
                "Their log losses are {} and {}, where lower is better.".format(*losses)
            )
        else:
            sentences.append(f"The {FIXED} costs {self._written(FIXED)}.")
        extras = (name for name in (TUNED_BAYES, BOOSTING) if name in self.verdicts)
        sentences += [f"{capitalised(name)} has {self._written(name)}." for name in extras]
        judged = self.measure in _LEADS and not self.undecidable and not self.flattered
        if judged and self.winner(self.measure, MAJORITY) != BAYES:
            sentences.append("Naive Bayes is not clearly better than guessing the majority.")
        if (strengths := sorted({fit.c for fit in self.regressions})) != [1]:
            used = " or ".join(map(exact, strengths))
            sentences.append(f"The regression has C = {used}, where the usual value is 1.")
        return " ".join(sentences)

    def __repr__(self) -> str:
        return f"{self.verdict}.\n{self.scores.round(4)}"


def _called(names: Sequence[str]) -> str:
    return " and ".join(_CALLED.get(name, name) for name in names)
