"""The groups that the user compared in Slices, as a small table for the first page."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from markupsafe import Markup

from nbviz.analysis.check import slices
from nbviz.markup import fragments
from nbviz.model.trimming import FEWEST_ROWS
from nbviz.report.discretion import without_rare_names
from nbviz.report.subject import Subject
from nbviz.wording import apart, counted, number, percent, shortened

MOST_GROUPS = 6


@dataclass(frozen=True)
class Groups:
    column: str
    table: Markup
    verdict: str


def compared_groups(subject: Subject) -> Groups | None:
    """In the order of Slices. The group that was clicked there is among them, unless it is rare."""
    if subject.groups is None:
        return None
    groups = [group for group in subject.groups.itertuples() if group.rows >= FEWEST_ROWS]
    if not groups:
        return None
    shown = groups[:MOST_GROUPS]
    if clicked := [group for group in groups[MOST_GROUPS:] if group.value == subject.group]:
        shown[-1:] = clicked
    lines = [_figures(group) for group in shown]
    names = [
        Markup("<b>{}</b>").format(name) if group.value == subject.group else name
        for group, name in zip(shown, apart([group.value for group in shown], 24), strict=True)
    ]
    rows = ([name, *line.values()] for name, line in zip(names, lines, strict=True))
    verdict = _verdict(without_rare_names(slices.clear(subject.groups)))
    if others := len(subject.groups) - len(shown):
        verdict += f" The table leaves out {counted(others, 'group')}."
    return Groups(
        shortened(groups[0].feature, 40), fragments.table(["Group", *lines[0]], rows), verdict
    )


def _verdict(clear: pd.DataFrame) -> str:
    """The first fault, and the clearest gap in one kind of mistake."""
    if clear.empty:
        return "No group does clearly worse than the others, in any kind of mistake."
    uneven = clear[clear["uneven"]].nsmallest(1, "uneven_p_value")
    sentences = [
        slices.sentence(next(clear.itertuples())),
        *map(slices.unevenness, uneven.itertuples()),
    ]
    return " ".join(dict.fromkeys(sentences))


def _figures(group: Any) -> dict[str, str]:
    figures = {"Rows": f"{group.rows:,}"}
    if hasattr(group, "cost"):
        figures["Cost a row"] = number(group.cost)
    else:
        figures["Right"] = percent(group.accuracy)
    if hasattr(group, "flagged"):
        figures["Flagged"] = percent(group.flagged)
        figures["Missed"] = "–"
        if group.positives:
            figures["Missed"] = f"{group.missed * group.positives:,.0f} of {group.positives:,}"
    return figures
