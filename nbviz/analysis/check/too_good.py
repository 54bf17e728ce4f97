"""Is the score too good to be true? These checks are quick enough to stand beside it."""

from nbviz.analysis.check.copies import repeated_rows
from nbviz.analysis.check.findings import Case, Finding, Suspects
from nbviz.analysis.check.leaking_folds import grouping_findings, ids_that_share_a_class
from nbviz.analysis.check.leaks import towering_column
from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.sampling import MOST_ROWS, sample
from nbviz.likelihoods import KINDS
from nbviz.model.settings import Settings
from nbviz.model.spec import Spec
from nbviz.table.kinds import IGNORE


def plain_kinds(settings: Settings) -> dict[str, str]:
    """The kinds that the suspects depend on. Tuning seldom changes them."""

    def plain(kind: str) -> str:
        measured = kind != IGNORE and KINDS[kind].numeric and not KINDS[kind].pooled
        return "binned" if measured else kind

    return {name: plain(kind) for name, kind in settings.kinds.items()}


def suspects_in(folds: Folds, kinds: dict[str, str], counted_cases: bool = False) -> Suspects:
    """What the rows alone give reason to doubt. Cases of a count repeat by design."""
    training, settings = folds.training, Settings.of(Spec(), (), kinds)
    shuffled = training.units is None
    sampled, _ = sample(folds.following(None), MOST_ROWS)
    return Suspects(
        repeats=repeated_rows(training, settings) if shuffled and not counted_cases else None,
        towering=towering_column(sampled, settings),
        ids=tuple(ids_that_share_a_class(sampled.training)),
    )


def too_good(case: Case) -> list[Finding]:
    """Worst first."""
    suspects = case.suspects
    findings = [suspects.towering, suspects.repeats, *grouping_findings(case, suspects.ids)]
    return sorted(filter(None, findings), key=lambda finding: -finding.severity)
