"""A framing as lines of plain pandas. Users' text enters them only through `repr`."""

import pandas as pd

from nbviz.export.code import literal
from nbviz.table.columns import Column
from nbviz.table.conditions import GAPS, ORDERS, Condition
from nbviz.table.features import Features
from nbviz.table.framing import Framing, now_numbers


def keeping(framing: Framing, frame: pd.DataFrame) -> list[str]:
    """Lines that leave in `table` the rows that count."""
    features = Features.of(frame)
    tests = (_test(Condition.parse(text, frame.columns), frame, features) for text in framing.where)
    kept = frame[framing.covers(features)]
    numbers = now_numbers(frame, kept) if framing.where else []
    return [
        *(f"table = table[{test}]" for test in tests),
        *(f"table[{name!r}] = pd.to_numeric(table[{name!r}])" for name in numbers),
    ]


def relabelling(framing: Framing, y: pd.Series) -> list[str]:
    """Lines that give `y` its new classes."""
    old = y.dropna().drop_duplicates()
    names = dict(zip(old.tolist(), framing.relabelled(old).tolist(), strict=True))
    return [f"y = y.map({literal(names, room=78)})"] if framing.relabels else []


def _test(condition: Condition, frame: pd.DataFrame, features: Features) -> str:
    name, sign = condition.column, condition.operator
    column, cells = features[name], f"table[{name!r}]"
    if sign in GAPS:
        return cells + (".isna()" if sign == GAPS[0] else ".notna()")
    if sign in ORDERS and column.written and not _is_iso(column):
        values = sorted(set(frame[name][condition.holds(features)]))
    elif condition.is_numeric(column):
        numbers = condition.numbers(column).tolist()
        if frame[name].dtype.kind in "mM":  # Durations and dates count in days.
            since = " - pd.Timestamp(0)" if column.type == "date" else ""
            cells = f"(({cells}{since}) / pd.Timedelta(days=1))"
        elif column.written:
            moments = f"pd.to_datetime({cells}, errors='coerce', utc=True, format='ISO8601')"
            cells = f"(({moments} - pd.Timestamp(0, tz='UTC')) / pd.Timedelta(days=1))"
        elif column.type == "word":
            cells = f"pd.to_numeric({cells}, errors='coerce')"
        if sign in ORDERS:
            return f"{cells} {sign} {numbers[0]!r}"
        values = numbers
    else:
        words = column.codes.vocabulary
        values = [words.names[at] for at in condition.matches(words)]
        if frame[name].dtype.kind != "O":
            cells += ".astype(str)"
    is_listed = f"{cells}.isin({literal(values, room=50)})"
    return f"~{is_listed}" if sign in ("!=", "not in") else is_listed


def _is_iso(dates: Column) -> bool:
    """Whether pandas reads its words as the model does. If not, the script lists them."""
    words = pd.Series(dates.values)[~dates.missing]
    moments = pd.to_datetime(words, errors="coerce", utc=True, format="ISO8601")
    return not dates.is_period and bool(moments.notna().all())
