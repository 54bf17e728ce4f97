"""Every column's kind and codes: as the user named them, or else as they are guessed."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from nbviz.errors import InputError, Note, remedy
from nbviz.likelihoods import KINDS
from nbviz.table.codes import find_codes
from nbviz.table.date_parts import holds_dates, parts_among
from nbviz.table.features import Features
from nbviz.table.kinds import FAMILIES, IGNORE, Guess, guess_kind, looks_like_label
from nbviz.table.names import Vocabulary, spell
from nbviz.threads import each
from nbviz.wording import joined, listed, suggestion

KIND_NAMES = (*KINDS, IGNORE)
USE_PARTS = remedy("To learn from a date's weekday, month and hour, use its parts", "dates")
USE_PERIODS = remedy("Use its month as a feature, or make it the time", "dates", "time")
USE_AS_LABEL = remedy("If so, make it a category", "kinds")
USE_AS_AMOUNT = remedy("If that is wrong, change the codes", "codes")

CodesByColumn = Mapping[str, tuple[float, ...]]


def guessed_codes(features: Features, columns: Iterable[str]) -> dict[str, tuple[float, ...]]:
    """Of those of these columns that have any. A sparse matrix is taken to have none."""
    names = list(columns) if features.matrix is None else []
    found = each(lambda name: find_codes(features[name]), names, len(features))
    return {name: codes for name, codes in zip(names, found, strict=True) if codes}


def code_note(column: str, codes: Collection[float]) -> Note:
    what = "is taken as a code, and not as an amount"
    if len(codes) > 1:
        what = "are taken as codes, and not as amounts"
    return Note(column, f"{joined([*map(spell, codes)])} {what}.", remedy=USE_AS_AMOUNT)


def decide_kinds(
    features: Features,
    family: str,
    named: Mapping[str, str],
    directed: Collection[str] = (),
    dates: Collection[str] = (),
    codes: CodesByColumn | None = None,
) -> tuple[dict[str, str], tuple[Note, ...]]:
    """Every column's kind, and a note for each that is left out.

    Columns that are `directed` are binned, and the parts of `dates` are categories in any family.
    """
    notes = []
    chosen = dict.fromkeys(parts_among(features.names.names, dates), "categorical") | dict(named)
    for name in (name for name in directed if named.get(name) != IGNORE):
        if holds_words(features, name):
            raise InputError(
                f"{listed([name])} cannot have a direction: it holds words such as "
                f"{listed(features[name].sample[:2])}, which have no order."
            )
        if named.get(name, "binned") != "binned":
            notes.append(overruled(name, named[name]))
        chosen[name] = "binned"

    def decide(name: str) -> tuple[str, Guess]:
        if name in chosen:
            return name, Guess(chosen[name], "it is switched off")
        return name, guess_kind(features, name, family, codes.get(name) if codes else None)

    guesses = dict(each(decide, features.names.names, len(features)))
    for name, kind in chosen.items():
        if kind != IGNORE and KINDS[kind].numeric:
            require_numbers(features, name, kind)
    reasons: dict[str, list[str]] = {}
    for name, guess in guesses.items():
        if guess.kind == IGNORE:
            reasons.setdefault(guess.reason, []).append(name)
    if all(guess.kind == IGNORE for guess in guesses.values()):
        dated = features.matrix is None and any(holds_dates(features[name]) for name in guesses)
        message = _nothing_left(features, family, chosen, reasons)
        raise InputError(message, USE_PARTS if dated and not dates else None)
    for name, guess in guesses.items():
        if name not in dates and (note := _note(features, name, guess, guessed=name not in chosen)):
            notes.append(note)
    return {name: guess.kind for name, guess in guesses.items()}, tuple(notes)


def overruled(column: str, kind: str) -> Note:
    return Note(column, f"binned and not {kind}, because it has a direction.")


def _note(features: Features, name: str, guess: Guess, guessed: bool) -> Note | None:
    """Why a column is left out, or how it might be better used than as it was guessed."""
    left_out = Note(name, f"left out, because {guess.reason}.") if guess.kind == IGNORE else None
    if not guessed or features.matrix is not None:
        return left_out
    column = features[name]
    if left_out:
        advice = USE_PERIODS if column.is_period else USE_PARTS
        return replace(left_out, remedy=advice) if holds_dates(column) else left_out
    if column.is_period:
        message = "its quarters or months are taken as words, so a later one is no evidence."
        return Note(name, message, remedy=USE_PERIODS)
    if guess.kind in ("gaussian", "binned") and looks_like_label(column):
        return Note(name, "is taken as an amount, but looks like a label.", remedy=USE_AS_LABEL)
    return None


def require_family(family: Any) -> None:
    if family not in FAMILIES:
        raise InputError(f"There is no family {listed([family])}. Choose from {listed(FAMILIES)}.")


def require_kind(kind: Any, column: str = "") -> str:
    if kind not in KIND_NAMES:
        whose = f" for {listed([column])}" if column else ""
        choices = listed(KIND_NAMES, len(KIND_NAMES))
        raise InputError(f"There is no kind {listed([kind])}{whose}. Choose from {choices}.")
    return str(kind)


def column_named(columns: Vocabulary | None, key: Any, setting: str) -> str:
    """The column that a user means, as the table spells it. A whole number is also a position."""
    name = spell(key)
    if columns is None or name in columns.position:
        return name
    at = int(columns.match(Vocabulary([name]))[0])
    if at < 0 and isinstance(key, int) and 0 <= key < len(columns):
        at = key
    if at < 0:
        raise InputError(
            f"There is no feature {listed([key])} to set the {setting} of. "
            + suggestion(name, columns.names)
        )
    return columns.names[at]


def holds_words(features: Features, name: str) -> bool:
    """Whether a column has values, and none of them is a number."""
    if features.matrix is not None:
        return False
    column = features[name]
    return bool(column.type == "word" and column.number_notes and np.isnan(column.numbers).all())


def require_numbers(features: Features, name: str, how: str) -> None:
    if holds_words(features, name):
        raise InputError(
            f"{listed([name])} cannot be {how}: it holds words such as "
            f"{listed(features[name].distinct[1][:2])}, not numbers. Use categorical or text."
        )


def _nothing_left(
    features: Features, family: str, chosen: Mapping[str, str], reasons: Mapping[str, list[str]]
) -> str:
    why = "; ".join(f"{listed(names, 3)}, because {reason}" for reason, names in reasons.items())
    free = [name for name in features.names.names if name not in chosen]
    others = [
        other
        for other in FAMILIES
        if other != family and any(guess_kind(features, n, other).kind != IGNORE for n in free)
    ]
    advice = f"Try the family {' or '.join(others)}." if others else "Give a column a kind."
    return f"No column is left to learn from. Left out: {why}. {advice}"
