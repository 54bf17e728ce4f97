"""What tells most about the class: each feature on its own, and what it adds to the others."""

from collections.abc import Sequence

import pandas as pd

from nbviz.analysis.structure.information import entropy
from nbviz.analysis.tune.importance import added_bits
from nbviz.model.terms import Term
from nbviz.project.workspace import Workspace, of_model, of_rows
from nbviz.table.target import likely_targets
from nbviz.views.sampled import affordable_folds
from nbviz.views.structure import feature_profiles, ranking
from nbviz.wording import counted, joined, percent, shortened

LITTLE = 0.005  # Bits.
MOST_BARS = 10
_GREETED_CELLS = 2_000_000  # With more, the first page does not wait for every feature's profile.


def answer(work: Workspace) -> tuple[str, str]:
    """A headline, and the sentences that back it."""
    term, most = next(iter(ranking(work).items()))
    target = _short(work, work.target or "class")
    if most < LITTLE:
        return f"No feature tells much about {target} on its own", ""
    how, best, gaps = "Going by the model, knowing it", _short(work, term.name), ""
    if work.rows is not None:
        first = feature_profiles(work)[0]
        how, best, most = "Knowing it", _short(work, first.column), first.bits.counted
        if first.mostly_gaps:
            used = "counts" if first.column in work.model.settings.gaps else "ignores"
            gaps = f" Its values tell little: {percent(first.in_gaps / most)} of that is in its"
            gaps += f" blanks, which the model {used}."
            best = f"Whether {best} is blank"
    whole = entropy(work.model, work.rows)
    return (
        f"{best} tells most about {target}",
        f"{how} removes {percent(most / whole)} of the uncertainty about the class. "
        f"That is an information gain of {most:.2f} bits, out of {whole:.2f}.{gaps}",
    )


def greeting(work: Workspace) -> str:
    names = work.model.names
    *first, last = (shortened(name, 24) for name in names.shown)
    classes = f"{', '.join(first)} or {last}"
    if len(names) > 3:
        classes = counted(len(names), "class", "classes")
    predicting = f"Predicting {_short(work, str(work.target))} ({classes})."
    if len(work.training) * len(work.model.used) > _GREETED_CELLS:
        return predicting
    strongest = [
        shortened(profile.column, 28) + (" (its blanks)" if profile.mostly_gaps else "")
        for profile in feature_profiles(work)[:3]
        if float(profile.bits) >= LITTLE
    ]
    if not strongest:
        return f"{predicting} No feature tells much about it on its own."
    return f"{predicting} What tells most about it: {joined(strongest)}."


@of_rows()
def other_targets(work: Workspace) -> list[str]:
    assert work.table is not None
    return likely_targets(work.table.frame.drop(columns=work.target), 2)


def alone_and_added(work: Workspace) -> pd.DataFrame:
    """In bits a row, for the most telling features. Blanks that the model counts have a line."""
    model, lines = work.model, dict[Term, tuple[float, float]]()
    gaps = {term.columns[0]: term for term in model.terms if term.is_gap}
    for profile in feature_profiles(work):
        alone = float(profile.bits)
        blanks = min(profile.in_gaps, alone) if profile.gaps_tell else 0.0
        if gap := gaps.get(profile.column):
            lines[gap], alone, blanks = (blanks, 0.0), alone - blanks, 0.0
        lines.setdefault(model.touching[profile.column][0].term, (alone - blanks, blanks))
    terms = sorted(lines, key=lambda term: -sum(lines[term]))[:MOST_BARS]
    added = _added(work, terms)
    return pd.DataFrame(
        [(term.name, *lines[term], added[term]) for term in terms],
        columns=["feature", "alone", "in ignored blanks", "added"],
    )


@of_model("Weighing")
def _added(work: Workspace, terms: Sequence[Term]) -> dict[Term, float]:
    bits = added_bits(affordable_folds(work)[0], work.model.settings, terms)
    return dict(zip(terms, bits, strict=True))


def _short(work: Workspace, name: str) -> str:
    return shortened(work.called(name), 40)
