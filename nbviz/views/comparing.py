"""The comparison as it was set up, for the page and the report alike. It loads scikit-learn."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from nbviz.analysis.compare.comparison import Setup, compare_folds, compare_on_test
from nbviz.analysis.compare.learning import learn
from nbviz.analysis.compare.names import BOOSTING, FIXED, MAJORITY
from nbviz.analysis.compare.overlap import shared_units
from nbviz.analysis.compare.rivals import STRENGTHS, TUNED, Strength, held_out_logistic
from nbviz.analysis.compare.scores import Comparison
from nbviz.analysis.decide.gains import Gains, ranked
from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import TITLES
from nbviz.analysis.heldout.sampling import Progress, affordable_rows, first_look, sample, unwatched
from nbviz.arrays import Ints
from nbviz.errors import InputError, Note
from nbviz.markup.fragments import bullets, paragraph
from nbviz.markup.scores import FEWER_ROWS, score_table
from nbviz.markup.view import Beside, Block, Chart, Sheet, View
from nbviz.model.conforming import MATCH_BY_HAND
from nbviz.model.posterior import Verdict
from nbviz.model.search import untuned
from nbviz.model.settings import Settings
from nbviz.model.spec import Spec
from nbviz.model.training import Training
from nbviz.plots.compare.models import difference_figure
from nbviz.project.files import File
from nbviz.project.workspace import Workspace, of_model, of_rows
from nbviz.table.columns import Column
from nbviz.table.features import Features
from nbviz.views.new_rows import OtherFile
from nbviz.wording import listed

_MOST_ROWS_TO_DRAW = 10_000


def setup_of(work: Workspace) -> Setup:
    choices = work.pages.compare
    also = (BOOSTING,) if BOOSTING in choices.also else ()
    c = choices.c if choices.c in (*STRENGTHS, TUNED) else 1.0
    return Setup(
        c=c,
        also=also,
        full=choices.full,
        caveat=work.assessment.caveat,
        measure=work.assessment.measure,
        search=work.model.tuned,
    )


def _kinds_alone(work: Workspace) -> Settings:
    """The untuned model's kinds, codes and priors, which are all that a rival takes from it."""
    settings = untuned(work.model.settings, work.model.tuned)
    spec = Spec(priors=settings.spec.priors).with_each("codes", settings.codes)
    return Settings.of(spec, settings.classes, settings.kinds)


@of_rows()
def _first_look(work: Workspace, settings: Settings) -> tuple[Folds, str]:
    return first_look(work.plain_folds, settings)


def compared(work: Workspace, progress: Progress = unwatched) -> tuple[Comparison, str]:
    """On the test file, if there is one that can be used. Of one that cannot, also why not."""
    refusal = ""
    if file := work.project.test:
        choices = work.pages.compare
        try:
            setup = setup_of(work)
            return _on_test(work, setup, file, choices.read, choices.columns, progress=progress), ""
        except InputError as problem:
            refusal = f"{file.name} was not used, so these are the folds. {problem.worded('page')}"
    return compared_in_folds(work, progress), refusal


def verdict_view(work: Workspace) -> View:
    """For readers who cannot see the page's own warnings, or ask for the full answer."""
    comparison, refusal = compared(work)
    view = verdict_of(comparison, timed=False)
    sampled = f"{comparison.sampled} {FEWER_ROWS}" if comparison.sampled else ""
    notices = [paragraph(text, "notice") for text in (refusal, sampled) if text]
    return replace(view, blocks=[*notices, *view.blocks])


def verdict_of(
    comparison: Comparison, *, timed: bool = True, profits: pd.Series | None = None
) -> View:
    """The scores, and last each rival's difference in the two that decide."""
    scores = comparison.scores.drop(columns=[] if timed else "fit_seconds", errors="ignore")
    numbers = scores if profits is None else scores.join(profits)
    blocks: list[Block] = [bullets(comparison.notes)] if comparison.notes else []
    blocks.append(
        Sheet("scores", score_table(comparison, timed=timed, profits=profits), lambda: numbers)
    )
    if no_auc := comparison.assessment.auc_absence:
        blocks.append(paragraph(no_auc, "quiet"))

    def differences(score: str) -> Chart:
        every = comparison.differences.xs(score, level="score")
        gaps = every.drop([MAJORITY, FIXED], errors="ignore")
        title = f"{TITLES[score]}, minus that of {comparison.own}"
        figure = difference_figure(gaps, score, title, comparison.own)
        return Chart(f"difference-{score}", figure, gaps.reset_index())

    if comparison.tested:
        how = f"over {len(comparison.folds.parts)} parts of the test file"
    elif comparison.once:
        how = f"over {len(comparison.folds.parts)} parts of the scored rows"
    else:
        how = f"over the same {comparison.folds}, widened because the folds share training rows"
    reading = (
        "Where a bar crosses 0, the difference could be chance. The bars are 95% paired intervals "
        f"{how}."
    )
    charts = Beside([[differences(score)] for score in (comparison.measure, "log_loss")])
    return View(*comparison.answer, [*blocks, charts, paragraph(reading, "quiet")])


@of_model()
def _on_test(
    work: Workspace,
    setup: Setup,
    file: File,
    read: dict[str, Any],
    columns: dict[str, str],
    *,
    progress: Progress,
) -> Comparison:
    test = _test_rows(OtherFile(work, file, read, columns))
    return compare_on_test(work.folds, test, work.model.settings, setup, progress)


def compared_in_folds(work: Workspace, progress: Progress = unwatched) -> Comparison:
    return _in_folds(work, setup_of(work), progress=progress)


@of_model()
def _in_folds(work: Workspace, setup: Setup, *, progress: Progress) -> Comparison:
    return compare_folds(work.folds, work.model.settings, setup, progress)


def _test_rows(other: OtherFile) -> Training:
    work, rows = other.work, other.rows()
    if rows.truth is None:
        raise InputError(f"It has no column {listed([work.target])} to test on.", MATCH_BY_HAND)
    if (test := rows.labelled(work.model)) is None:
        raise InputError(
            f"It has no row of the classes {listed(work.model.names.shown)}. "
            "Check its target column."
        )
    notes = (*_against_roles(work, test.features), *rows.notes)
    roles = work.recipe.roles  # A test file is not split by time, and may lack the groups.
    group = roles.group if roles.group and roles.group in test.features else None
    roles = replace(roles, time=None, group=group)
    test = replace(test, features=test.features.without([str(work.target)]))
    return replace(roles.applied(test) if roles.given else test, notes=notes)


def _against_roles(work: Workspace, test: Features) -> Iterator[Note]:
    """A test file can undo what a group or a time is there for."""
    assert work.table is not None
    units = work.training.units
    if units is None or units.column is None or units.column not in test:
        return
    name = units.column
    trained = Column(name, work.table.frame[name].loc[work.training.features.index])
    if warning := shared_units(trained, test[name], units.timed):
        yield Note(name, warning)


def regression_gains(work: Workspace, at: int, progress: Progress = unwatched) -> tuple[Gains, str]:
    """Those of logistic regression for one class, and what was sampled for them."""
    c, full = setup_of(work).c, work.pages.decide.full
    verdict, labels, sampled = _regression(work, _kinds_alone(work), c, full, progress=progress)
    return ranked(verdict, labels, at), sampled


@of_rows()
def _regression(
    work: Workspace, settings: Settings, c: Strength, full: bool, *, progress: Progress
) -> tuple[Verdict, Ints, str]:
    folds, sampled = (work.plain_folds, "") if full else _first_look(work, settings)
    return held_out_logistic(folds, settings, c, progress), folds.labels, sampled


def learnt(
    work: Workspace, repeats: int, shapes: bool, progress: Progress = unwatched
) -> tuple[pd.DataFrame, tuple[Note, ...]]:
    """The learning curve, and its notes."""
    return _learning_curve(work, setup_of(work).c, repeats, shapes, progress=progress)


@of_model()
def _learning_curve(
    work: Workspace, c: Strength, repeats: int, shapes: bool, *, progress: Progress
) -> tuple[pd.DataFrame, tuple[Note, ...]]:
    settings = untuned(work.model.settings, work.model.tuned)
    most_rows = min(affordable_rows(work.training, settings), _MOST_ROWS_TO_DRAW)
    folds, sampled = sample(work.plain_folds, most_rows)
    curve, notes = learn(
        folds.training, settings, repeats=repeats, c=c, shapes=shapes, progress=progress
    )
    return curve, (*sampled, *notes)
