"""Where a model cannot be trusted: findings, worst first, each one sentence and most a remedy."""

from dataclasses import dataclass

from nbviz.analysis.association import Dependence
from nbviz.analysis.findings import columns, coverage, independence, size
from nbviz.analysis.findings.base import Case, Finding, Outcome
from nbviz.analysis.validation import Validation
from nbviz.errors import Note
from nbviz.model.fitted import Fitted

ALL_CLEAR = "All clear: no check found a reason to distrust this model"

_CHECKS = (
    coverage.thin_counts,
    coverage.combinations,
    coverage.unseen_values,
    independence.dependent_pairs,
    independence.interaction,
    size.small_classes,
    size.more_rows,
    columns.leaks,
    columns.bell_curves,
    columns.no_variance,
)


@dataclass(frozen=True)
class Checkup:
    outcomes: tuple[Outcome, ...]  # One for each check, whether or not it found anything.
    dependence: Dependence

    @property
    def findings(self) -> list[Finding]:
        """Worst first."""
        every = (finding for outcome in self.outcomes for finding in outcome.findings)
        return sorted(every, key=lambda finding: -finding.severity)

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.dependence.notes


def checkup(fitted: Fitted, held_out: Validation) -> Checkup:
    """Run every check. `held_out` is this model's own cross-validation."""
    case = Case(fitted, held_out)
    return Checkup(tuple(check(case) for check in _CHECKS), case.dependence)
