"""What came of the rule on held-out rows: the first page's chart, and the mistakes in words."""

from dataclasses import dataclass

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.plots.colours import class_colour
from nbviz.plots.theme import MUTED
from nbviz.report.subject import Subject
from nbviz.table.classes import Classes
from nbviz.wording import chances, counted, percent

MOST_BARS = 7


@dataclass(frozen=True)
class Bar:
    label: str
    share: float
    figure: str  # The share, written out.
    backing: str  # Its counts.
    colour: str


@dataclass(frozen=True)
class BarChart:
    """Drawn in HTML, so that it prints sharp and needs no script."""

    title: str
    bars: list[Bar]


def chart(subject: Subject) -> BarChart:
    if subject.held_out is None:
        return _priors(subject)
    return _by_decision(subject) if len(subject.model.names) == 2 else _by_class(subject)


def _counted_bar(label: str, hits: int, rows: int, colour: str) -> Bar:
    if not rows:
        return Bar(label, 0, "–", "no rows", colour)
    return Bar(label, hits / rows, percent(hits / rows), f"{hits:,} of {rows:,}", colour)


def _by_decision(subject: Subject) -> BarChart:
    table, wanted = subject.mistakes(), subject.positive
    colour = class_colour(subject.model.names, wanted)
    bars = [
        _counted_bar(label, table[wanted, at], table[:, at].sum(), colour)
        for label, at in (("Flagged rows", wanted), ("The other rows", 1 - wanted))
    ]
    overall = _counted_bar("All rows", table[wanted].sum(), table.sum(), MUTED)
    return BarChart(f"How many really are {subject.quoted(wanted)}", [*bars, overall])


def _by_class(subject: Subject) -> BarChart:
    table, names = subject.mistakes(), subject.model.names
    rows, hits = table.sum(axis=1), table.diagonal()
    shown, rest = _largest(names, rows)
    bars = [
        _counted_bar(subject.short_names[at], hits[at], rows[at], class_colour(names, at))
        for at in shown
    ]
    if rest:
        label = f"{len(rest):,} other classes"
        bars.append(_counted_bar(label, hits[rest].sum(), rows[rest].sum(), MUTED))
    return BarChart("How much of each class it finds", bars)


def _priors(subject: Subject) -> BarChart:
    model = subject.model
    shares, written = np.exp(model.log_prior), chances(model.log_prior)
    shown, rest = _largest(model.names, shares)
    bars = [
        Bar(subject.short_names[at], shares[at], written[at], "", class_colour(model.names, at))
        for at in shown
    ]
    if rest:
        share = shares[rest].sum()
        bars.append(Bar(f"{len(rest):,} other classes", share, percent(share), "", MUTED))
    return BarChart("How common it takes each class to be", bars)


def _largest(classes: Classes, sizes: Floats | Ints) -> tuple[list[int], list[int]]:
    """The classes that get a bar of their own, and those that share one."""
    order = classes.largest_first(sizes)
    apart = len(order) if len(order) <= MOST_BARS else MOST_BARS - 1
    return order[:apart], order[apart:]


def both_mistakes(subject: Subject) -> str:
    """Of two classes: the misses and the false alarms."""
    table, wanted, other = subject.mistakes(), subject.positive, 1 - subject.positive

    def mistaken(true: int) -> str:
        wrong, rows = table[true, 1 - true], table[true].sum()
        share = f" ({percent(wrong / rows)})" if wrong else ""
        amount = f"{wrong:,}" if wrong else "none"
        return f"{amount} of the {counted(rows, f'{subject.quoted(true)} row')}{share}"

    mostly = 2 * table[wanted, other] > table[wanted].sum()
    opening = f"{subject.quoted(wanted)} is mostly missed. " if mostly else ""
    return f"{opening}It misses {mistaken(wanted)}, and wrongly flags {mistaken(other)}."


def commonest_mistake(subject: Subject) -> str:
    table = subject.mistakes()
    wrong = table - np.diag(table.diagonal())
    if not wrong.any():
        return "It made no mistake on these rows."
    true, called = (int(at) for at in np.unravel_index(wrong.argmax(), wrong.shape))
    return (
        f"Its commonest mistake is to take {subject.quoted(true)} for {subject.quoted(called)}: "
        f"{wrong.max():,} of the {counted(table[true].sum(), f'{subject.quoted(true)} row')}."
    )
