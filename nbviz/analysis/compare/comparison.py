"""Naive Bayes against its rivals on the same rows, and a verdict that invents no winner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.compare.design import Design, Encoding
from nbviz.analysis.compare.rivals import (
    BAYES,
    LOGISTIC,
    MAJORITY,
    TREE,
    Learner,
    Logistic,
    Strength,
    checked_strength,
    fit_learner,
)
from nbviz.analysis.heldout import metrics
from nbviz.analysis.heldout.folds import Folds, hold_out, split
from nbviz.analysis.heldout.metrics import FEW_ROWS, describe_rate
from nbviz.analysis.heldout.sampling import Progress, sample, unwatched
from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError, Note, warn
from nbviz.model.fitting import prepare
from nbviz.model.posterior import Verdict, decide
from nbviz.model.scorer import Model
from nbviz.model.settings import Arguments, Costs, Settings
from nbviz.model.statistics import Statistics
from nbviz.model.terms import Encoded
from nbviz.model.training import Training
from nbviz.table.names import Vocabulary, spell
from nbviz.wording import counted, exact, listed, number

MODELS = (BAYES, LOGISTIC, TREE, MAJORITY)
_TEST_PARTS = 20  # A test file is dealt into parts, whose scores give the intervals.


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
    notes: tuple[Note, ...] = ()
    model: Model | None = None  # The naive Bayes that scored a test file.

    @property
    def tested(self) -> bool:
        """Whether a separate file was scored in place of folds."""
        return self.model is not None

    @cached_property
    def by_fold(self) -> dict[str, pd.DataFrame]:
        """For each model, its scores within each fold."""
        folds = self.folds
        return {
            name: pd.DataFrame(
                metrics.measure_all(verdict.take(rows), folds.labels[rows], self.costs)
                for rows in folds.places
            ).assign(fit_seconds=pd.Series(self.seconds[name]))
            for name, verdict in self.verdicts.items()
        }

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Over all rows, but AUC within folds, whose models rank on different scales."""
        scores = {}
        for name, verdict in self.verdicts.items():
            own = metrics.measure_all(verdict, self.folds.labels, self.costs)
            if not self.tested:
                own["auc"] = metrics.defined_mean(self.by_fold[name]["auc"].to_numpy())
            scores[name] = own | {"fit_seconds": self.seconds[name].mean()}
        order = [score for score in metrics.TITLES if score in scores[BAYES]]
        return pd.DataFrame(scores).T[order].rename_axis("model")

    @cached_property
    def differences(self) -> pd.DataFrame:
        found = {}
        for name in MODELS[1:]:
            for score, gaps in (self.by_fold[name] - self.by_fold[BAYES]).items():
                gap = self.scores.at[name, score] - self.scores.at[BAYES, score]
                margin = metrics.margin(gaps.to_numpy(), overlapping=not self.tested)
                found[name, score] = {"difference": gap, "low": gap - margin, "high": gap + margin}
        return pd.DataFrame(found).T.rename_axis(["model", "score"])

    def winner(self, score: str, rival: str = LOGISTIC) -> str | None:
        """The rival or naive Bayes, if the interval of their difference leaves out 0."""
        _, low, high = self.differences.loc[(rival, score)]
        if len(self.folds.rows) < FEW_ROWS or not (low > 0 or high < 0):
            return None
        return rival if (low > 0) != (score in metrics.LOWER_IS_BETTER) else BAYES

    @cached_property
    def verdict(self) -> str:
        """Naive Bayes against logistic regression, by accuracy and log loss alone."""
        if (rows := len(self.folds.rows)) < FEW_ROWS:
            return f"With only {counted(rows, 'row')} to score, no model can be called better"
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
        own, other = (describe_rate(self.verdicts[n].decision == labels)[0] for n in MODELS[:2])
        losses = [number(self.scores.at[name, "log_loss"]) for name in MODELS[:2]]
        rows = counted(len(labels), "row")
        where = f"the test file's {rows}" if self.tested else f"{rows} held out"
        said = (
            f"On {where}, naive Bayes gets {own} and logistic regression {other}; "
            f"their log losses are {losses[0]} and {losses[1]}."
        )
        if len(labels) >= FEW_ROWS and self.winner("accuracy", MAJORITY) != BAYES:
            said += " Naive Bayes is not clearly more accurate than guessing the majority."
        return f"{said} {self.priced}".rstrip()

    @cached_property
    def priced(self) -> str:
        """With costs, the more accurate model may be the dearer one. Without, this is empty."""
        if not self.costs:
            return ""
        own, other = (number(self.scores.at[name, "cost"]) for name in MODELS[:2])
        cheaper = self.winner("cost")
        lead = f"{cheaper} is cheaper" if cheaper else "neither is clearly cheaper"
        return f"At your costs, {lead}: {own} a row for {BAYES} and {other} for {LOGISTIC}."

    def __repr__(self) -> str:
        return f"{self.verdict}.\n{self.scores.round(4)}"


def compare(
    model: Arguments,
    X: Any,
    y: Any,
    folds: Any = 10,
    seed: int = 0,
    *,
    C: Strength = 1.0,
    test: tuple[Any, Any] | None = None,
) -> Comparison:
    """Score naive Bayes, logistic regression, a decision tree and the majority on the same folds.

    The result has `scores`, `differences` from naive Bayes with their 95% intervals, and a
    `verdict`. `C` is logistic regression's inverse penalty, or "tuned" to choose it within each
    fold. `test` is an `(X, y)` to score instead of the folds. The model's stated priors and costs
    apply to logistic regression and the tree too.
    """
    training, settings, notes = prepare(model, X, y)
    if test is None:
        found = compare_folds(split(training, folds, seed), settings, C)
    else:
        found = compare_on_test(split(training), Training.of(*test), settings, C)
    found = replace(found, notes=(*notes, *found.notes))
    warn(found.notes)
    return found


def compare_folds(
    folds: Folds,
    settings: Settings,
    c: Strength = 1.0,
    *,
    most_rows: int | None = None,
    progress: Progress = unwatched,
) -> Comparison:
    """`compare` without warnings. Above `most_rows` it samples, and a note says so."""
    folds, notes = sample(folds, most_rows)
    fits, parts = _Fits(folds.training, settings, c), []
    for at, test in enumerate(folds.tests):
        progress(at / len(folds))
        parts.append(fits.run(folds.train(at), fits.design[test]))
    verdicts = {BAYES: folds.verdict(settings)}
    verdicts |= {name: folds.joined([part[name] for part in parts]) for name in MODELS[1:]}
    return fits.result(folds, verdicts, notes)


def compare_on_test(
    folds: Folds,
    test: Training,
    settings: Settings,
    c: Strength = 1.0,
    *,
    most_rows: int | None = None,
) -> Comparison:
    """Fit every model on the training rows, and score the rows of a separate table."""
    folds, sampled = sample(folds, most_rows)
    training = folds.training
    model = Model.of(Statistics.count(training, settings), settings)
    test, notes = _among(test, training)
    own, mismatches = model.score(test.features)
    test = replace(test, features=model.align(test.features)[0])
    fits = _Fits(training, settings, c)
    rivals = fits.run(np.arange(len(training)), fits.encoding.design(test.features))
    trained = [Note(None, note.message.replace("On", "Trained on", 1)) for note in sampled]
    parts, every = split(test, _TEST_PARTS), (*trained, *notes, *mismatches)
    return replace(fits.result(parts, {BAYES: own} | rivals, every), model=model)


class _Fits:
    """Fits and times the models, on one set of training rows after another."""

    def __init__(self, training: Training, settings: Settings, c: Strength) -> None:
        self.training, self.settings, self.c = training, settings, checked_strength(c)
        self.encoding = Encoding(training.features, settings.kinds)
        self.design = self.encoding.design(training.features)
        self._seconds: dict[str, list[float]] = {name: [] for name in MODELS}
        self._regressions: list[Logistic] = []

    def run(self, rows: Ints, scored: Design) -> dict[str, Verdict]:
        """The rivals' verdicts. Naive Bayes is only timed: its folds are counted already."""
        own, first = self.training.take(rows), Encoded(self.training.encoded, rows[:1])
        labels, classes, counting = own.labels, len(own.classes), hold_out(self.training, rows)
        design, learners, clock = self.design[rows], dict[str, Learner](), [perf_counter()]
        counting.model(0, self.settings).verdict(first)  # Estimates are made on first use.
        clock.append(perf_counter())
        for name in (LOGISTIC, TREE):
            learners[name] = fit_learner(name, design, own, self.c)
            clock.append(perf_counter())
        with np.errstate(divide="ignore"):
            shares = np.log(np.bincount(labels, minlength=classes) / len(labels))
        clock.append(perf_counter())
        for name, spent in zip(MODELS, np.diff(clock), strict=True):
            self._seconds[name].append(spent)
        self._regressions += [each for each in learners.values() if isinstance(each, Logistic)]
        verdicts = {name: each.verdict(scored, self.settings) for name, each in learners.items()}
        return verdicts | {MAJORITY: decide(shares, np.zeros((classes, len(scored))))}

    def result(
        self, folds: Folds, verdicts: Mapping[str, Verdict], notes: Sequence[Note]
    ) -> Comparison:
        fits, said = self._regressions, []
        if failed := sum(not fit.converged for fit in fits):
            said.append(
                f"Logistic regression did not converge in {failed} of {counted(len(fits), 'fit')}, "
                "so its scores may be unfair to it. A smaller C helps."
            )
        if isinstance(self.c, str):
            chosen = ", ".join(map(exact, sorted({fit.c for fit in fits})))
            said.append(f"C was tuned on the training rows of each fit, which chose {chosen}.")
        if shared := [name for name in ("priors", "costs") if getattr(self.settings, name)]:
            said.append(f"The regression and the tree follow your {' and '.join(shared)} too.")
        seconds = {name: np.array(spent) for name, spent in self._seconds.items()}
        every = (*notes, *(Note(None, message) for message in said))
        return Comparison(folds, verdicts, seconds, self.encoding, fits, self.settings.costs, every)


def _among(test: Training, training: Training) -> tuple[Training, list[Note]]:
    """The test rows under the training classes. Rows of any other class are left out."""
    own, known = (Vocabulary(map(spell, part.classes)) for part in (test, training))
    positions = known.match(own)
    labels, notes = positions[test.labels], list(test.notes)
    kept = np.flatnonzero(labels >= 0)
    if len(kept) < 2:
        raise InputError(
            f"The test file needs at least 2 rows of the classes {listed(known.names)}, but has "
            f"{len(kept)}. Check its target column."
        )
    if lost := len(test) - len(kept):
        strangers = listed(own.names[at] for at in np.flatnonzero(positions < 0))
        why = f"left out, because training has no class {strangers}."
        notes.append(Note(test.target, f"{counted(lost, 'test row')} {why}"))
    features = test.features.take(kept) if lost else test.features
    return Training(features, labels[kept], training.classes, training.target), notes
