"""A scorecard in HTML: what it says, and a small table for each feature."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from nbviz.analysis.structure.points import START, Scorecard
from nbviz.likelihoods.pooling import OTHER
from nbviz.markup import fragments
from nbviz.plots.colours import class_colour, is_on_the_left
from nbviz.wording import counted, exact, listed, number, percent, shortened, whole

MAX_FEATURES, MAX_LINES = 100, 60


def headline(card: Scorecard) -> tuple[str, str]:
    """The rule, and the sentences that back it."""
    positive = listed([card.classes[card.scale.positive]])
    start = f"Start at {_whole(card.start)} and add one line from each feature."
    if card.cut_off is None:
        return f"A higher score speaks for {positive}", f"{start} These costs give no cut-off."
    rule = f"Predict {positive} at {_whole(card.cut_off)} points or more"
    if not card.rows:
        return rule, start
    changed = f"{card.changed:,}" if card.changed else "none"
    decisions = counted(card.rows, "decision")
    return rule, f"{start} Rounding to whole points changes {changed} of {decisions}."


def scale_note(card: Scorecard) -> str:
    scale = card.scale
    counted_in = "" if card.stated else " Rates are of the training rows."
    has_other = (card.lines["value"] == OTHER).any()
    unless = f", unless its feature has a line {OTHER}" if has_other else ""
    return (
        f"A score of {exact(scale.base)} means odds of {exact(scale.odds)} to 1 on "
        f"{listed([card.classes[scale.positive]])}, and every {exact(scale.double)} points double "
        f"them. A value with no line adds nothing{unless}.{counted_in}"
    )


def tables(card: Scorecard) -> Markup:
    """The feature whose points span the widest range comes first."""
    features = [lines for _, lines in _with_members(card).groupby("feature", sort=False)]
    features.sort(key=lambda lines: lines["points"].min() - lines["points"].max())
    sizes = card.lines["points"].abs()
    reach = float(sizes[np.isfinite(sizes)].to_numpy().max(initial=1))
    shown = Markup().join(_feature(card, lines, reach) for lines in features[:MAX_FEATURES])
    html = Markup('<div class="nb-points">{}</div>').format(shown)
    if len(features) > MAX_FEATURES:
        html += _left_out(counted(len(features) - MAX_FEATURES, "weaker feature"))
    return html


def as_frame(card: Scorecard) -> pd.DataFrame:
    """For a download: every line, after all else that it takes to decide a row."""
    lines = _with_members(card)
    other = 1 - card.scale.positive
    table = lines[["feature", "value", "rows"]].assign(**{
        f"rate of {card.classes[other]}": 1 - lines["positives"] / lines["rows"],
        "points": lines["points"].round() + 0.0,  # Never −0.
    })  # fmt: skip
    rules = pd.DataFrame(_rules(card), columns=["feature", "value", "points"])
    return pd.concat([rules, table], ignore_index=True)[table.columns]


def _rules(card: Scorecard) -> list[tuple[str, str, float]]:
    scale = card.scale
    high, low = (listed([card.classes[at]]) for at in (scale.positive, 1 - scale.positive))
    if card.cut_off is None:
        cut_off = "none, since these costs make one decision best at any score", np.nan
    else:
        cut_off = f"predict {high} at this score or more, and {low} below it", card.cut_off
    return [
        (START, "add one line from each feature", np.round(card.start)),
        ("(cut-off)", *cut_off),
        ("(base score)", f"means odds of {exact(scale.odds)} to 1 on {high}", scale.base),
        ("(to double)", f"this many more points double the odds on {high}", scale.double),
    ]


def _with_members(card: Scorecard) -> pd.DataFrame:
    """The lines, with each pool's values after its name: whoever looks a row up has only those."""

    def spelt_out(feature: str, value: str) -> str:
        members = card.pools.get(feature, {}).get(value)
        if not members or set(value.split(" or ")) == set(members):
            return value
        return f"{value}: {', '.join(members)}"

    return card.lines.assign(value=[*map(spelt_out, card.lines["feature"], card.lines["value"])])


def _feature(card: Scorecard, lines: pd.DataFrame, reach: float) -> Markup:
    other = 1 - card.scale.positive
    sizes = lines["rows"].mask(lines["value"] == OTHER, np.inf)  # Without it, no card is whole.
    shown = lines.loc[sizes.nlargest(MAX_LINES).index].sort_index()
    rows = []
    for value, size, positives, points in zip(
        shown["value"], shown["rows"], shown["positives"], shown["points"], strict=True
    ):
        rate = percent(1 - positives / size) if size else "–"
        counts = [] if card.stated else [whole(size), rate]
        rows.append([shortened(value, 200), *counts, _bar(card, points, reach)])
    rate_title = fragments.chip(card.classes, other, f"% {shortened(card.classes[other], 16)}")
    titles = [] if card.stated else ["Rows", rate_title]
    html = fragments.table([shortened(lines["feature"].iloc[0], 60), *titles, "Points"], rows)
    if len(lines) > len(shown):
        html += _left_out(counted(len(lines) - len(shown), "rarer value"))
    return Markup("<section>{}</section>").format(html)


def _bar(card: Scorecard, points: float, reach: float) -> Markup:
    """Whole points, beside a bar with the colour and side of the class that they speak for."""
    speaks_for = card.scale.positive if points > 0 else 1 - card.scale.positive
    width = 50 * min(abs(np.nan_to_num(np.round(points))) / reach, 1)
    template = (
        '<span class="nb-points-bar"><i style="left:{:.1f}%;width:{:.1f}%;background:{}"></i>'
        "</span><b>{}</b>"
    )
    signed = f"+{_whole(points)}" if np.round(points) > 0 else _whole(points)
    left = 50 - width if is_on_the_left(card.classes, speaks_for, 1 - speaks_for) else 50
    return Markup(template).format(left, width, class_colour(card.classes, speaks_for), signed)


def _whole(points: float) -> str:
    return number(float(np.round(points)))


def _left_out(what: str) -> Markup:
    return fragments.paragraph(f"And {what}. The Model page downloads every line.", "quiet")
