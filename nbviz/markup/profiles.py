"""Features' profiles as the data that profiles.js draws: a card each, with a bar for each value."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from nbviz.analysis.structure.profiles import Bits, Profile
from nbviz.arrays import Floats
from nbviz.model.scorer import Model
from nbviz.plots import theme
from nbviz.plots.colours import class_colour
from nbviz.table.classes import Classes
from nbviz.table.ranges import written
from nbviz.wording import apart, counted, percent

MAX_COLOURS = 8  # Rarer classes than so many share a grey.
LOGS, GAPS, BETTER_USE = "logs", "gaps", "better use"


def cards(
    profiles: Sequence[Profile],
    totals: Floats,
    model: Model,
    focus: int,
    called: Callable[[str], str],
    better_uses: Mapping[str, str],
) -> dict[str, Any]:
    """`totals` are the rows of each class. That at `focus` has its rate written.

    `better_uses` has a button's words by column. Such a column has a card even if it is left out.
    """
    others = [at for at in model.names.largest_first(totals) if at != focus]
    shown = sorted([focus, *others[: MAX_COLOURS - 1]], key=model.names.place)
    rest = len(totals) - len(shown)
    names = apart([called(model.names[at]) for at in shown], 28)
    colours = [class_colour(model.names, at) for at in shown]
    if rest:
        names = [*names, f"{rest:,} more"]
        colours = [*colours, theme.MUTED]

    def bar(label: str, counts: Floats) -> list[Any]:
        rows = float(counts.sum())
        parts = counts[shown].tolist()
        if rest:
            parts.append(rows - sum(parts))
        return [label, [*map(int, parts)], percent(counts[focus] / rows), f"{rows:,.0f}"]

    def card(profile: Profile) -> dict[str, Any]:
        name = profile.column
        missing = profile.gaps.sum() / totals.sum()
        cells = [
            *zip(map(called, profile.labels), profile.counts.T, strict=True),
            ("missing", profile.gaps),
        ]
        offers = {BETTER_USE: better_uses[name]} if name in better_uses else {}
        if profile.wants_logs and model.kinds[name] == "gaussian":
            offers[LOGS] = "Use a log scale"
        if profile.gaps_tell and name not in model.settings.gaps:
            offers[GAPS] = "Use its gaps as evidence"
        facts = [profile.about, f"{percent(missing)} missing" if missing else "no gaps"]
        marks = {
            "skewed": profile.skewed,
            "log scale": model.kinds[name] == "lognormal",
            "gaps count": name in model.settings.gaps,
        }
        if codes := model.settings.codes_of(name):
            facts.insert(1, counted(len(codes), "code"))
        facts += [mark for mark, holds in marks.items() if holds]
        warning = ""
        if profile.mostly_gaps and name not in model.settings.gaps:
            warning = "Most of what it tells is in its blanks, which the model ignores."
        elif profile.lone is not None:
            lone = written(profile.lone, model.is_duration(name))
            warning = f"One row has {lone}, far from all the others. See Check."
        return {
            "column": name,
            "name": called(name),
            "bits": _bits(profile.bits),
            "facts": " · ".join(facts),
            "bars": [bar(label, counts) for label, counts in cells if counts.any()],
            "warning": warning,
            "offers": offers,
        }

    left_out = [
        {"column": name, "name": called(name), "unused": True, "facts": "Not in the model yet"}
        | {"bars": [], "offers": {BETTER_USE: action}}
        for name, action in better_uses.items()
        if name not in model.touching
    ]
    return {
        "classes": names,
        "colours": colours,
        "focus": shown.index(focus),
        "overall": bar("All rows", totals),
        "cards": [*left_out, *map(card, profiles)],
    }


def counts_of(profiles: Sequence[Profile], classes: Classes) -> pd.DataFrame:
    """The numbers behind the cards: a row for each bar."""
    lines = [
        [profile.column, profile.bits.counted, label, *counts[list(classes.order)]]
        for profile in profiles
        for label, counts in (
            *zip(profile.labels, profile.counts.T, strict=True),
            ("missing", profile.gaps),
        )
        if counts.any()
    ]
    rows = (f"rows({name})" for name in classes.shown)
    return pd.DataFrame(lines, columns=["feature", "bits", "value", *rows])


def _bits(bits: Bits) -> str:
    chance = f" ({bits.by_chance:.2f} by chance)" if bits.by_chance >= 0.005 else ""
    return f"{bits.counted:.2f} bits{chance}"
