"""Naive Bayes and its rivals, fitted and scored on the same rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np

from nbviz.analysis.compare.design import Design, Encoding
from nbviz.analysis.compare.names import (
    BAYES,
    BOOSTING,
    FIXED,
    LOGISTIC,
    MAJORITY,
    TREE,
    TUNED_BAYES,
)
from nbviz.analysis.compare.overlap import seen_rows
from nbviz.analysis.compare.rivals import (
    BOOSTED_COLUMNS,
    Logistic,
    Strength,
    checked_strength,
    fit_learner,
    quietly,
)
from nbviz.analysis.compare.scores import Comparison
from nbviz.analysis.heldout.folds import Folds, hold_out, split
from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.heldout.sampling import Progress, affordable_rows, first_look, sample, unwatched
from nbviz.analysis.heldout.validation import validate
from nbviz.analysis.tune.nesting import folds_for, nested, searcher_on
from nbviz.arrays import Ints
from nbviz.errors import InputError, Note, warn
from nbviz.model.estimators import Estimator, prepare
from nbviz.model.posterior import Verdict, decide
from nbviz.model.scorer import Model
from nbviz.model.search import Goal, Search, untuned
from nbviz.model.settings import Settings
from nbviz.model.terms import Encoded
from nbviz.model.training import Training
from nbviz.table.names import Vocabulary, spell
from nbviz.table.target import match_labels
from nbviz.threads import FIT, each
from nbviz.wording import counted, exact, listed

ON_REQUEST = (TUNED_BAYES, BOOSTING)


@dataclass(frozen=True)
class Setup:
    c: Strength = 1.0
    also: tuple[str, ...] = ()
    full: bool = True  # Or else a large table gets a first look, which says what it sampled.
    caveat: str = ""  # What flatters naive Bayes on these rows, if anything does.
    measure: str | None = None  # The one that leads. By default, the usual one for the scored rows.
    search: Search | None = None  # If naive Bayes was auto-tuned.


def compare(
    model: Estimator,
    X: Any,
    y: Any,
    folds: Any = 10,
    seed: int = 0,
    *,
    C: Strength = 1.0,
    test: tuple[Any, Any] | None = None,
    also: Iterable[str] = (),
    groups: Any = None,
    time: Any = None,
) -> Comparison:
    """Score naive Bayes, logistic regression, a decision tree and the majority on the same folds.

    The result has `scores`, `differences` from naive Bayes with their 95% intervals, and a
    `verdict`. `C` is logistic regression's inverse penalty, or "tuned" to choose it within each
    fold. `test` is an `(X, y)` to score instead of the folds. `also` adds "tuned naive Bayes" or
    "gradient boosting". The model's stated priors and costs apply to its rivals too. A model from
    `auto_tune` is tuned anew within each fold. `groups` and `time` are as in `cross_validate`.
    """
    wanted = [also] if isinstance(also, str) else list(also)
    if unknown := [name for name in wanted if name not in ON_REQUEST]:
        raise InputError(f"also takes {listed(ON_REQUEST)}, not {listed(unknown)}.")
    setup = Setup(checked_strength(C), tuple(wanted))
    if test is None:
        split_rows, settings, notes = folds_for(model, X, y, folds, seed, groups, time)
        comparison = compare_folds(split_rows, settings, replace(setup, search=split_rows.search))
    else:
        training, settings, notes = prepare(model, X, y, groups, time)
        setup = replace(setup, search=model.search_for(training.features.names, training.names))
        comparison = compare_on_test(
            split(training, seed=seed), Training.of(*test), settings, setup
        )
    comparison = replace(comparison, notes=tuple(dict.fromkeys([*notes, *comparison.notes])))
    warn(comparison.notes)
    return comparison


@quietly()
def compare_folds(
    folds: Folds, settings: Settings, setup: Setup, progress: Progress = unwatched
) -> Comparison:
    """`compare` without warnings. On the full folds, naive Bayes has its one held-out score."""
    search = folds.search
    plain = untuned(settings, setup.search)
    folds, sampled = (folds, "") if setup.full else first_look(folds, plain)
    if search and sampled:
        folds = nested(folds, search, settings)
    # One split tells its progress by the fit, and several by the fold.
    by_fit, by_fold = (progress, unwatched) if len(folds) == 1 else (unwatched, progress)
    fits = _Fits(folds, settings, setup, by_fit)

    def run(at: int) -> dict[str, Verdict]:
        scored, fold_settings = fits.design[folds.tests[at]], folds.settings_of(at, settings)
        models, verdicts = fits.run(at, folds.train(at), scored, fold_settings)
        rows = folds.test_rows(at)
        return {name: own.verdict(rows) for name, own in models.items() if name != BAYES} | verdicts

    parts = each(run, range(len(folds)), FIT * len(folds.training), by_fold)
    held_out = validate(folds, settings)
    joined = {BAYES: held_out.verdict}
    joined |= {name: folds.joined([part[name] for part in parts]) for name in parts[0]}
    joined[MAJORITY] = replace(joined[MAJORITY], decision=folds.majority())
    if FIXED in joined:
        joined[FIXED] = replace(joined[FIXED], decision=held_out.fixed_decision)
    nesting = "Your naive Bayes is auto-tuned, so it was tuned anew inside each fold."
    notes = [Note(None, nesting)] if search else []
    if setup.caveat:
        notes.append(Note(None, setup.caveat))
    return replace(fits.result(folds, joined, notes), flattered=bool(setup.caveat), sampled=sampled)


@quietly()
def compare_on_test(
    folds: Folds, test: Training, settings: Settings, setup: Setup, progress: Progress = unwatched
) -> Comparison:
    """Fit every model on the folds' rows, and score the rows of a separate table."""
    whole = folds.training
    sized_by = None if setup.full else untuned(settings, setup.search)
    folds, model, sampled = fitted_for_a_test(folds, settings, sized_by)
    test, notes = _among(test, folds.training)
    fits = _Fits(folds, settings, setup, progress)
    all_rows = np.arange(len(folds.training))
    noted = {(note.column, note.message) for note in notes}  # In reading the file.
    notes += [
        new for new in model.score(test.features)[1] if (new.column, new.message) not in noted
    ]
    test = replace(test, features=model.align(test.features)[0])
    models, verdicts = fits.run(0, all_rows, fits.encoding.design(test.features), settings)
    verdicts = {name: bayes.verdict(test.encoded) for name, bayes in models.items()} | verdicts
    trained = "".join(note.message.replace("On", "Trained on", 1) for note in sampled)
    if seen := seen_rows(whole, test, model.used):
        message = (
            f"{seen:,} of the test file's {counted(len(test), 'row')} are in the training table "
            "too, more than chance explains. They flatter every model."
        )
        notes.insert(0, Note(None, message))
    one_fold = hold_out(test, train=np.empty(0, np.intp))
    comparison = fits.result(one_fold, verdicts, notes)
    return replace(comparison, model=model, seen=seen, sampled=trained)


def fitted_for_a_test(
    folds: Folds, settings: Settings, sized_by: Settings | None
) -> tuple[Folds, Model, tuple[Note, ...]]:
    """The rows to train on, their model, and a note if they are only what `sized_by` affords."""
    whole = folds.training
    if whole.units and whole.units.found:  # The test file has units of its own, seen or not.
        folds = split(replace(whole, units=None))
    folds, sampled = sample(folds, affordable_rows(whole, sized_by) if sized_by else None)
    all_rows = np.arange(len(folds.training))
    return folds, hold_out(folds.training, all_rows).model(0, settings), sampled


class _Fits:
    """Fits and times the models, on the training rows of each fold."""

    def __init__(self, folds: Folds, settings: Settings, setup: Setup, progress: Progress) -> None:
        self.folds, self.settings, self.c = folds, settings, checked_strength(setup.c)
        plain = folds.training.for_unseen(untuned(settings, setup.search))
        self.encoding = Encoding(folds.training.features, plain.kinds, settings.codes)
        self.design = self.encoding.design(folds.training.features)
        self._measure = setup.measure
        # One that is tuned already needs no tuned twin.
        twin = TUNED_BAYES in setup.also and folds.search is None
        self._bayes = [BAYES, TUNED_BAYES] if twin else [BAYES]
        self._learners = [LOGISTIC, TREE, BOOSTING] if BOOSTING in setup.also else [LOGISTIC, TREE]
        self._seconds: dict[str, list[float]] = defaultdict(list)
        self._regressions: dict[int, Logistic] = {}  # By fold.
        self._progress, self._done = progress, 0
        self._steps = len(self._bayes) + len(self._learners)

    def _start(self) -> float:
        """Tells the progress before each fit, which is where the work can be cancelled."""
        self._progress(self._done / self._steps)
        self._done += 1
        return perf_counter()

    def run(
        self, at: int, rows: Ints, scored: Design, settings: Settings
    ) -> tuple[dict[str, Model], dict[str, Verdict]]:
        """The naive Bayes models of these rows, and their rivals' verdicts on `scored`."""
        training = self.folds.training
        fitted_rows, design = training.take(rows), self.design[rows]
        counting = hold_out(training, rows)
        models, verdicts = {}, {}
        for name in self._bayes:
            start = self._start()
            if name == TUNED_BAYES and len(training) >= FEW_ROWS:
                goal = Goal().keeping(settings.spec.by_column("pools"))
                settings = searcher_on(self.folds, rows, settings, goal).best()
            models[name] = counting.model(0, settings)
            models[name].verdict(Encoded(training.encoded, rows[:1]))  # It estimates on first use.
            self._seconds[name].append(perf_counter() - start)
        for name in self._learners:
            start = self._start()
            learner = fit_learner(name, design, fitted_rows, self.c)
            self._seconds[name].append(perf_counter() - start)
            verdicts[name] = learner.verdict(scored, self.settings)
            if isinstance(learner, Logistic):
                self._regressions[at] = learner
        start = perf_counter()
        with np.errstate(divide="ignore"):
            counts = np.bincount(fitted_rows.labels, minlength=len(training.classes))
            shares = np.log(counts / len(fitted_rows))
            stated = np.log(self.settings.priors) if self.settings.priors else None
        self._seconds[MAJORITY].append(perf_counter() - start)
        silence = np.zeros((len(shares), len(scored)))
        verdicts[MAJORITY] = decide(shares, silence)
        if self.settings.costs:
            expected = shares if stated is None else stated
            verdicts[FIXED] = decide(expected, silence, self.settings.costs)
            self._seconds[FIXED] = self._seconds[MAJORITY]
        return models, verdicts

    def result(
        self, folds: Folds, verdicts: dict[str, Verdict], notes: Sequence[Note]
    ) -> Comparison:
        fits = [self._regressions[at] for at in sorted(self._regressions)]
        messages = []
        if failed := sum(not fit.converged for fit in fits):
            messages.append(
                f"Logistic regression did not converge in {failed} of {counted(len(fits), 'fit')}, "
                "so its scores may be unfair to it. A smaller C helps."
            )
        if isinstance(self.c, str):
            chosen = ", ".join(map(exact, sorted({fit.c for fit in fits})))
            messages.append(f"C was tuned on the training rows of each fit, which chose {chosen}.")
        if shared := [
            name for name in ("priors", "costs", "threshold") if getattr(self.settings, name)
        ]:
            messages.append(f"The regression and the tree follow your {' and '.join(shared)} too.")
        if BOOSTING in verdicts and (width := len(self.encoding.sources())) > BOOSTED_COLUMNS:
            messages.append(f"Boosting got the {BOOSTED_COLUMNS} best filled of {width:,} columns.")
        seconds = {name: np.array(spent) for name, spent in self._seconds.items()}
        return Comparison(
            folds=folds,
            verdicts=verdicts,
            seconds=seconds,
            encoding=self.encoding,
            regressions=fits,
            settings=self.settings,
            notes=(*notes, *(Note(None, message) for message in messages)),
            wanted=self._measure,
        )


def _among(test: Training, training: Training) -> tuple[Training, list[Note]]:
    """The test rows under the training classes. Rows of any other class are left out."""
    tested, known = (Vocabulary(map(spell, part.classes)) for part in (test, training))
    positions, notes = match_labels(known, tested, test.target or "The target")
    labels = positions[test.labels]
    notes = [*notes, *test.notes]
    kept = np.flatnonzero(labels >= 0)
    if len(kept) < 2:
        raise InputError(
            f"The test file needs at least 2 rows of the classes {listed(known.names)}, but has "
            f"{len(kept)}. Check its target column."
        )
    if lost := len(test) - len(kept):
        strangers = listed(tested.names[at] for at in np.flatnonzero(positions < 0))
        why = f"left out, because training has no class {strangers}."
        why += f" Its classes are {listed(known.names)}."
        notes.insert(0, Note(test.target, f"{counted(lost, 'test row')} {why}"))
    features = test.features.take(kept) if lost else test.features
    units = test.units.take(kept) if test.units else None
    return Training(features, labels[kept], training.classes, training.target, units=units), notes
