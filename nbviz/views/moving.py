"""What to do for a list: which of its rows are meant, and what each lever would do for them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256

import numpy as np
import pandas as pd
from cachetools import LRUCache

from nbviz.analysis.decide.action_list import ActionList
from nbviz.analysis.decide.advice import BEST, CAVEAT, TOGETHER, Tally, advise
from nbviz.arrays import Floats, Ints, Mask
from nbviz.errors import InputError, Note
from nbviz.project.caches import Memo, key_of
from nbviz.project.typed import decimal_mark
from nbviz.project.workspace import Workspace, of_model
from nbviz.table.conditions import ORDERS, rows_where, typed_condition
from nbviz.table.features import Features
from nbviz.table.typed import typed_number
from nbviz.views import deciding, levers
from nbviz.views.new_rows import OtherFile, list_of
from nbviz.wording import counted, listed, number, percent, shortened, unsure_percent

ALL = "all"
MOST_LINES = 6
_TIE = 1e-6  # Expected rows.
_KEPT = 16  # Rankings, for one model.
_TOP = re.compile(r"(?:the\s+)?top\s+(.+?)(?:\s+rows?)?", re.IGNORECASE)
_CHANCE = re.compile(r"chance\s*(above|over|below|under|[<>]=?)\s*(.+)", re.IGNORECASE)
_OPERATORS = {"above": ">", "over": ">", "below": "<", "under": "<"}


@dataclass(frozen=True)
class Source:
    """The table's held-out rows, or those of the scored file."""

    name: str
    listing: ActionList
    cells: pd.DataFrame  # As they are written.
    columns: Callable[[], Features]  # All that a condition can name.
    row: Callable[[int], int | dict[str, object]]  # What Explain opens, for a place among them.
    key: tuple[object, ...] = ()  # With the model, it tells these rows from others.


def on_the_file(work: Workspace) -> bool:
    return work.project.new is not None and (work.rows is None or not work.pages.decide.on_table)


def source_of(work: Workspace) -> Source:
    if on_the_file(work):
        return _the_file(work)
    listing = deciding.action_list(work, work.interest, deciding.budget(work))
    table, rows = work.table, work.held_out.folds.rows
    assert table is not None

    def columns() -> Features:
        own = Features.of(table.frame.loc[work.held_out.index])
        return _with_parts(work, own, work.training.features.take(rows))

    cells = deciding.scored_cells(work)
    return Source("the table", listing, cells, columns, lambda at: int(listing.numbers[at]))


def _the_file(work: Workspace) -> Source:
    file, choices = work.project.new, work.pages.new
    assert file is not None
    try:
        scoring = OtherFile.of(work, file, choices).scored().scoring
    except InputError as problem:
        raise InputError(f"{file.name} was not scored. “Score a file” says why.") from problem

    def columns() -> Features:
        return _with_parts(work, Features.of(scoring.rows.table.frame), scoring.rows.features)

    key = (file, choices.read, choices.columns)
    return Source(file.name, list_of(work, scoring), scoring.cells(), columns, scoring.row, key)


def _with_parts(work: Workspace, own: Features, features: Features) -> Features:
    """A file's own columns, with the dates' parts and any feature that it names otherwise."""
    more = (name for name in work.model.used if name in features and name not in own)
    return own.replacing({name: features[name].values for name in more})


def ranks_meant(work: Workspace, source: Source, where: str) -> Ints:
    """From 0. Conditions stand between semicolons, and "top 200" is of the rows that meet the rest.

    Without any, they are the rows that the list acts on.
    """
    listing, decimal = source.listing, decimal_mark(work)
    texts = [text.strip() for text in where.split(";") if text.strip()]
    if not texts:
        if not listing.acts.any():
            raise InputError(f"The list acts on no row. Say which rows, such as top 20 or {ALL}.")
        return np.flatnonzero(listing.acts)
    tops = [found[1] for text in texts if (found := _TOP.fullmatch(text))]
    met, columns = np.ones(len(listing.order), bool), source.columns()
    for text in texts:
        if text.lower() != ALL and not _TOP.fullmatch(text):
            met &= _meeting(text, columns, listing.verdict.posterior[listing.wanted], decimal)
    ranks = np.flatnonzero(met[listing.order])
    for top in tops:
        wanted = typed_number(top, decimal, percent=len(ranks) / 100)
        ranks = ranks[: max(round(wanted), 1) if wanted > 0 else 0]
    if not len(ranks):
        raise InputError("No row meets the condition, so there is nothing to change.")
    return ranks


def _meeting(text: str, columns: Features, chances: Floats, decimal: str) -> Mask:
    found = _CHANCE.fullmatch(text)
    if not found or (found[1] in ORDERS and "chance" in columns):
        return rows_where([typed_condition(text, columns, decimal)], columns)
    if not 0 <= (share := typed_number(found[2], decimal, percent=0.01)) <= 1:
        raise InputError(f"A chance lies between 0 and 100%, and {listed([found[2]])} does not.")
    return np.asarray(ORDERS[_OPERATORS.get(found[1].lower(), found[1])](chances, share))


@dataclass(frozen=True)
class Ranking:
    """The levers' options, those that turn most rows first."""

    rows: int
    now: Floats  # (K,): the rows expected in each class.
    tried: int  # How many options there are, with those that are left out.
    best: Tally
    options: dict[str, Tally]
    together: Tally | None
    notes: tuple[Note, ...]


def ranking(work: Workspace, source: Source, ranks: Ints) -> Ranking:
    places, aim = source.listing.order[ranks], levers.towards(work, work.interest)
    options, meetings = levers.options(work), levers.meetings_of(work)

    def rank() -> Ranking:
        with work.waiting("Trying every move"):
            advice = advise(source.listing.scorers(places), options, aim, meetings, tallies=True)
        now, tallies = advice.before.posterior.sum(axis=1), dict(advice.tallies)
        together = tallies.pop(TOGETHER, None)
        for option in options:  # No one asked about a category that helps no row.
            tally = tallies[option.label]
            if not (option.is_named or tally.turned or tally.expected[aim] > now[aim] + _TIE):
                del tallies[option.label]
        order = sorted(tallies, key=lambda at: (-tallies[at].turned, -tallies[at].expected[aim]))
        return Ranking(
            len(places), now, len(options),
            Tally.of(advice.before, advice.after, aim), {label: tallies[label] for label in order},
            together, tuple(advice.notes),
        )  # fmt: skip

    key = key_of([source.key, sha256(places.tobytes()).digest(), options, aim])
    return _rankings(work).get(key, rank)


@of_model()
def _rankings(work: Workspace) -> Memo:
    return Memo(LRUCache(_KEPT))


def answer(work: Workspace, source: Source, ranked: Ranking) -> tuple[str, str]:
    """Which move turns most rows, and what the best move of each row does."""
    names, wanted = work.model.names, work.interest
    name, aim = listed([names[wanted]]), listed([names[levers.towards(work, wanted)]])
    rows, now = counted(ranked.rows, "row"), number(ranked.now[wanted])
    picked_by = shortened(work.pages.decide.where, 80) or "those to act on"
    which = f"Rows of {shortened(source.name, 40)}: {picked_by}."
    if not ranked.tried:
        return (
            f"Of {rows}, the model expects {now} to be {name}",
            f"{which} Name your levers, to see which would turn most of them to {aim}.",
        )
    if not ranked.best.moved:
        return f"No move brings any of {rows} nearer to {aim}", f"{which} {CAVEAT}"
    label, first = next(iter(ranked.options.items()), ("", None))
    headline = f"No single move turns any of {rows} to {aim}"
    if first and first.turned:
        headline = f"{shortened(label, 60)} turns {first.turned:,} of {rows} to {aim}"
    turns = f" turns {ranked.best.turned:,}, and" if ranked.best.turned else ""
    after = number(ranked.best.expected[wanted])
    best = f"Each row's best move{turns} takes the expected {name} from {now} to {after}."
    return headline, f"{which} {best} {CAVEAT}"


def doubt(source: Source, ranks: Ints) -> str:
    """Empty, unless the chances of most of these rows clearly mislead."""
    listing = source.listing
    verdict = listing.verdict.take(listing.order[ranks])
    if listing.observed is None or listing.observed.differs(verdict).mean() < 0.5:
        return ""
    chance, rate = verdict.posterior[listing.wanted].mean(), listing.observed.rates(verdict).mean()
    return (
        f"These chances mislead. They average {unsure_percent(chance)}, but of held-out "
        f"rows that scored alike, {percent(rate)} were {listed([listing.observed.name])}."
    )


def table(work: Workspace, ranked: Ranking) -> tuple[list[str], list[list[str]]]:
    """A header and lines: the best options, and then what they do between them."""
    names, wanted = work.model.names, work.interest
    shown = list(ranked.options.items())[:MOST_LINES]
    totals = [(BEST, ranked.best)] if ranked.tried > 1 else []
    totals += [(TOGETHER, ranked.together)] if ranked.together else []
    any_lost = any(tally.lost for _, tally in [*shown, *totals])

    def line(label: str, tally: Tally) -> list[str]:
        lost = [f"{tally.lost:,}"] if any_lost else []
        expected = f"{number(ranked.now[wanted])} → {number(tally.expected[wanted])}"
        return [shortened(label, 60), f"{tally.moved:,}", f"{tally.turned:,}", *lost, expected]

    aim = listed([shortened(names[levers.towards(work, wanted)], 16)])
    header = ["Move", "Rows moved", f"Turn to {aim}", *["Turn away"] * any_lost]
    header.append(f"Expected {listed([shortened(names[wanted], 16)])}")
    lines = [line(*option) for option in shown]
    if rest := ranked.tried - len(shown):
        most = max((tally.turned for tally in [*ranked.options.values()][MOST_LINES:]), default=0)
        turned = f"up to {most:,}" if most else "0"
        lines.append([counted(rest, "other move"), "", turned, *[""] * (len(header) - 3)])
    return header, lines + [line(*total) for total in totals]


def with_moves(source: Source, ranks: Ints, columns: int | None = None) -> pd.DataFrame:
    """The list of these rows, with so many of their own columns."""
    return source.listing.with_cells(source.cells.iloc[:, :columns], ranks)[0].drop(columns="act")
