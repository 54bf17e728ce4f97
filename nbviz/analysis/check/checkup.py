"""Where a model cannot be trusted: findings, worst first, each one sentence and most a remedy."""

from collections import Counter
from dataclasses import dataclass

from nbviz.analysis.check import (
    columns,
    coverage,
    guessing,
    independence,
    leaking_folds,
    leaks,
    sample_size,
    values,
)
from nbviz.analysis.check.dependence import MOST_ROWS, Dependence
from nbviz.analysis.check.findings import Case, Finding, Outcome
from nbviz.analysis.heldout.sampling import Progress, unwatched
from nbviz.analysis.heldout.validation import Validation
from nbviz.errors import Note
from nbviz.model.scorer import Model
from nbviz.wording import counted

ALL_CLEAR = "All clear: these checks found no fault in the model as a whole"
_GROUPS = "Whether it does worse for some group of rows is a question for Slices."

_CHECKS = (
    guessing.against_guessing,
    coverage.thin_counts,
    coverage.combinations,
    coverage.unseen_values,
    independence.exact_copies,
    independence.dependent_pairs,
    independence.interaction,
    sample_size.small_classes,
    sample_size.more_rows,
    leaking_folds.repeated_ids,
    leaking_folds.decay,
    columns.bell_curves,
    columns.no_variance,
    values.lone_values,
    values.telling_gaps,
)


@dataclass(frozen=True)
class Checkup:
    outcomes: tuple[Outcome, ...]  # One for each check, whether or not it found anything.
    dependence: Dependence
    sampled: str = ""  # What was measured on a sample that the full checks would not take.

    @property
    def findings(self) -> list[Finding]:
        """Worst first."""
        findings = (finding for outcome in self.outcomes for finding in outcome.findings)
        return sorted(findings, key=lambda finding: -finding.severity)

    @property
    def summary(self) -> tuple[str, str]:
        """A headline, and a sentence that backs it."""
        findings, checks = self.findings, len(self.outcomes)
        if not findings:
            what = (
                "the score, coverage, independence, sample size, leaks, odd values and the curves"
            )
            return ALL_CLEAR, f"{checks} checks of {what} found nothing. {_GROUPS}"
        grades = Counter(finding.grade.lower() for finding in findings)
        tally = ", ".join(f"{count} {grade}" for grade, count in grades.items())
        passed = sum(not outcome.findings for outcome in self.outcomes)
        headline = f"{counted(len(findings), 'reason')} for caution: {tally}"
        if len(grades) == 1:
            headline = (
                f"{counted(len(findings), f'{findings[0].grade.lower()} reason')} for caution"
            )
        return headline, f"{passed} of the {checks} checks found nothing."

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.dependence.notes


def checkup(
    model: Model,
    held_out: Validation,
    full: bool = False,
    progress: Progress = unwatched,
    leaking: Outcome | None = None,
) -> Checkup:
    """Run every check. `held_out` is this model's own cross-validation.

    Unless it is to be `full`, the checks that sort a long column read a sample of it. `leaking`
    is the outcome of the check for leaks, if that is known.
    """
    rows = len(held_out.folds.training)
    case = Case(model, held_out, most_rows=rows if full else MOST_ROWS)
    if leaking is None:
        leaking = leaks.leaks_in(held_out.folds, leaks.plain_kinds(model.settings))
        leaking = leaks.with_the_score_without(leaking, held_out, model.settings)
    outcomes = [leaking]
    for at, check in enumerate(_CHECKS):
        progress(at / len(_CHECKS))
        outcomes.append(check(case))
    sampled = (
        f"Dependence and the fit of bell curves were measured on a stratified random sample of "
        f"{MOST_ROWS:,} of the {rows:,} rows."
    )
    return Checkup(tuple(outcomes), case.dependence, sampled if case.most_rows < rows else "")
