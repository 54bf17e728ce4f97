"""What a report of a project is about: the row, the scenarios and the grid that were chosen."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from nbviz.errors import said_once
from nbviz.model.trimming import notes_needed
from nbviz.project import whatif
from nbviz.project.workspace import Workspace
from nbviz.report.sections import MAX_ROWS, ONLY_IF_ASKED
from nbviz.report.subject import Budget, Subject
from nbviz.views import deciding
from nbviz.views.assessing import doubts, found_together, observed_rates
from nbviz.views.checking import checked
from nbviz.views.comparing import compared, verdict_view
from nbviz.views.exporting import handed_over
from nbviz.views.regions import grid_view
from nbviz.views.scenarios import scenarios_view
from nbviz.views.slicing import compared_slices, sliced
from nbviz.views.structure import feature_profiles, points_table, points_view, ranking
from nbviz.wording import counted, exact, joined, listed, number, shortened


def is_ticked(work: Workspace, section: str) -> bool:
    return work.pages.share.sections.get(section, section not in ONLY_IF_ASKED)


def subject_of(work: Workspace) -> Subject:
    row, example, share = whatif.current_row(work), work.example, work.pages.share
    pinned = whatif.scenarios(work)
    # The live panel has a model inside it, which is handed over with the report.
    in_the_panel = replace(work, model=handed_over(work))
    reading_notes = notes_needed(work.table.notes, work.model) if work.table else []
    subject = Subject(
        source=work.title,
        title=share.title.strip(),
        note=share.note.strip(),
        model=work.model,
        row_name=whatif.described(work),
        why=whatif.explained(in_the_panel, row),
        positive=_looked_for(work),
        ranking=ranking(work),
        scenarios=list(pinned),
        table=work.table,
        notes=said_once([*reading_notes, *work.model.notes]),
        framing=work.reading.framing,
        compared=lambda: compared(work)[0],
        checked=lambda: checked(work),
        sliced=lambda: sliced(work),
        mistakes=lambda: deciding.mistakes(work),
        scorecard=lambda: points_table(work),
        views={
            "scenarios": lambda: scenarios_view(work, [*pinned.items()], reasons=True),
            "points": lambda: points_view(work),
            "regions": lambda: grid_view(work),
            "comparison": lambda: verdict_view(work),
        },
        credit=f"Data: {example.credit}. Licence: {example.licence}." if example else "",
    )
    if work.rows is None:
        return subject
    groups, group = compared_slices(work)
    has_budget = work.pages.decide.budget is not None or work.pages.decide.gain
    return replace(
        subject,
        assessment=work.assessment,
        doubts=doubts(work),
        observed=partial(observed_rates, work),
        found_together=found_together(work),
        profiles=feature_profiles(work),
        groups=groups,
        group=group,
        budget=_budget(work) if has_budget else None,
    )


def rows_held(subject: Subject, sections: Collection[str]) -> str:
    """Which rows a report with these sections holds, in a sentence. Empty if there are none."""
    held = []
    if "breakdown" in sections and any(factor.value for factor in subject.why.factors):
        held.append(f"the explained row ({subject.row_name})")
    if "scenarios" in sections and subject.scenarios:
        held.append(f"{counted(len(subject.scenarios), 'scenario')} ({listed(subject.scenarios)})")
    if "rows" in sections and subject.table:
        held.append(f"the table's first {counted(min(len(subject.table.frame), MAX_ROWS), 'row')}")
    return f"It holds {joined(held)}." if held else ""


def _budget(work: Workspace) -> Budget:
    rows, name = deciding.budget(work), shortened(work.model.names[work.interest], 30)
    result = f"{deciding.gains_of(work).told(rows, name)[0]}."
    if (profit := deciding.profit(work)) is not None:
        gain, price = exact(work.pages.decide.gain or 0), exact(work.pages.decide.price or 0)
        result += f" Each of those gains {gain}, and acting on a row costs {price}."
        result += f" The profit is {number(profit[rows], 6)}."
    rule = f"With a budget of {counted(rows, 'row')}, act on the likeliest to be {listed([name])}."
    return Budget(rule, result)


def _looked_for(work: Workspace) -> int:
    threshold = work.model.settings.threshold
    return threshold[0] if threshold else work.interest
