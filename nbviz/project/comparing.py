"""The comparison as it was set up, for the page and the report alike. It loads scikit-learn."""

from dataclasses import replace

from nbviz.analysis.compare.comparison import ON_REQUEST, Setup, compare_folds, compare_on_test
from nbviz.analysis.compare.rivals import STRENGTHS, TUNED, Strength
from nbviz.analysis.compare.scores import Comparison
from nbviz.errors import InputError, Note
from nbviz.model.training import Training
from nbviz.project.files import File
from nbviz.project.workspace import Workspace
from nbviz.table.features import Features
from nbviz.table.reader import ReadOptions, read
from nbviz.table.target import cut_into_classes, find_column
from nbviz.wording import counted


def setup_of(work: Workspace, c: Strength | None = None) -> Setup:
    own = work.pages.compare
    chosen = c or (own.c if own.c in (*STRENGTHS, TUNED) else 1.0)
    also = tuple(name for name in ON_REQUEST if name in own.also)
    return Setup(chosen, also, work.affordable, work.model.tuned)


def on_test_file(work: Workspace, setup: Setup) -> Comparison | None:
    """None without a test file. One that cannot be used raises."""
    if (file := work.project.test) is None:
        return None
    try:
        return work.of_model(
            ("comparison", setup, file.digest),
            lambda: compare_on_test(work.folds, _rows(work, file), work.model.settings, setup),
            "Scoring the test file",
        )
    except InputError as problem:
        raise InputError(
            f"{file.name} was not used, so these are the folds. {problem}"
        ) from problem


def compared(work: Workspace) -> Comparison:
    """What Compare shows."""
    setup, refusal = setup_of(work), []
    try:
        if tested := on_test_file(work, setup):
            return tested
    except InputError as problem:
        refusal.append(Note(None, str(problem)))
    found = work.of_model(
        ("comparison", setup), lambda: compare_folds(work.folds, work.model.settings, setup)
    )
    return replace(found, notes=(*refusal, *found.notes))


def _rows(work: Workspace, file: File) -> Training:
    assert work.table is not None
    assert work.target is not None
    table = read(
        file.content,
        ReadOptions(missing_in=work.table.options.missing_in),
        schema=work.table.schema,
    )
    target = find_column(table.frame, work.target)
    framing, cut, frame = work.recipe.framing, work.recipe.cut, table.frame
    inside, like = (
        framing.covers(Features.of(frame)),
        framing.narrowed(work.table.frame)[work.target],
    )
    y = (
        cut_into_classes(frame[target], cut, like=like)
        if cut
        else framing.relabelled(frame[target])
    )
    rows = Training.of(frame[inside].drop(columns=target), y[inside])
    roles = work.recipe.roles  # A test file is not split by time, and may lack the groups.
    roles = replace(roles, time=None, group=roles.group if roles.group in frame else None)
    rows = roles.applied(rows) if roles.count or roles.group else rows
    if not inside.all():
        left = Note(None, f"Your conditions leave out {counted((~inside).sum(), 'test row')}.")
        rows = replace(rows, notes=(left, *rows.notes))
    return replace(rows, notes=(*table.notes, *rows.notes))
