"""The next useful step with a table of one's own, worked out from what has been done so far."""

from collections.abc import Iterator
from dataclasses import dataclass

from nbviz.analysis.check.findings import NOTABLE, Finding
from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.heldout.sampling import Progress, unwatched
from nbviz.project.offers import Offer, unused_dates
from nbviz.project.workspace import Workspace, build, of_model
from nbviz.wording import listed, shortened

CHECK, TUNE, COSTS, LIST = "check", "tune", "costs", "list"
MOST_CELLS = 200_000  # With more, the checks are too slow to run unasked.
_NAME = 24  # Letters of a name that the line has room for.


@dataclass(frozen=True)
class NextStep:
    name: str  # Under which it is kept, once it is taken or skipped.
    reason: str
    action: str  # On its button.
    page: str  # Where it is done. That page offers it already.
    view: str = ""
    offer: Offer | None = None


def next_step(work: Workspace, progress: Progress = unwatched) -> NextStep | None:
    """None for an example, which has its own lesson. `progress` is told before any slow work."""
    project = work.project
    if project.tuning or work.example or work.rows is None:
        return None
    return next(_open_steps(work, progress), None)


def pass_step(work: Workspace, step: NextStep) -> None:
    if step.name not in work.pages.overall.passed:
        work.pages.overall.passed.append(step.name)


def _open_steps(work: Workspace, progress: Progress) -> Iterator[NextStep]:
    """In the order of the work. Each is worked out only if those before it are done."""
    passed, settings, decide = work.pages.overall.passed, work.model.settings, work.pages.decide
    for offer in unused_dates(work):
        if (name := f"date {offer.column}") not in passed:
            reason = f"The model does not use the date {_named(offer.column)} yet."
            yield NextStep(name, reason, "Use its parts", "data", offer=offer)
    if CHECK not in passed and (reason := _reason_to_check(work, progress)):
        yield NextStep(CHECK, reason, "Open Check", "check", "Findings")
    if TUNE not in passed and work.model.tuned is None and len(work.training) >= FEW_ROWS:
        reason = "Auto-tune can look for a better model, and you can undo it."
        yield NextStep(TUNE, reason, "Run auto-tune", "tune", "Auto-tune")
    has_budget = decide.budget is not None
    if COSTS not in passed and not (settings.costs or settings.threshold or has_budget):
        reason = "So far every mistake counts the same. Is one kind worse?"
        yield NextStep(COSTS, reason, "Set the costs", "decide", "Costs and priors")
    if LIST not in passed:
        reason = (
            f"You can list the rows most likely to be {_named(work.model.names[work.interest])}."
        )
        yield NextStep(LIST, reason, "Get the list", "decide", "Budget")


def _reason_to_check(work: Workspace, progress: Progress) -> str:
    if _cells(work) > MOST_CELLS:
        return "Before you rely on the model, look for its weak spots."
    for finding in _findings(work, progress):
        if finding.severity >= NOTABLE and finding.topic != "Leak":  # That stands beside the score.
            columns = listed(dict.fromkeys(shortened(name, _NAME) for name in finding.columns), 2)
            about = f" with {columns}" if columns else ""
            return f"Check found a {finding.grade.lower()} problem{about}."
    return ""


def _cells(work: Workspace) -> int:
    """A text counts as many columns."""
    width = sum(20 if term.likelihood.text else len(term.columns) for term in work.model.terms)
    return len(work.training) * width


def _findings(work: Workspace, progress: Progress) -> list[Finding]:
    """Worst first. They are kept while λ moves, except to or from 0, so a drag never waits."""
    usual = work.search.result.smoothing if work.search else 1.0
    smoothing = usual if work.model.settings.smoothing > 0 else 0.0
    return _checked(build(work.project, work.recipe.but(smoothing=smoothing)), progress=progress)


@of_model()
def _checked(work: Workspace, *, progress: Progress) -> list[Finding]:
    progress(0)
    from nbviz.views.checking import checked  # The first page does not wait for it.

    return checked(work, progress).findings


def _named(name: str) -> str:
    return listed([shortened(name, _NAME)])
