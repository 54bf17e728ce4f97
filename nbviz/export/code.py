"""A short Python script that rebuilds a model. Users' text enters it only through `repr`."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

WIDTH = 88


def literal(value: Any, indent: int = 0, room: int = WIDTH) -> str:
    """Plain JSON as Python: on one line if that fits, else an entry a line."""
    line = repr(value)
    if len(line) <= room or not isinstance(value, dict | list):
        return line
    if isinstance(value, list):
        return _block("[", [literal(item, indent + 4) for item in value], "]", indent)
    entries = [
        f"{key!r}: {literal(item, indent + 4, WIDTH - indent - len(repr(key)) - 7)}"
        for key, item in value.items()
    ]
    return _block("{", entries, "}", indent)


def call(start: str, /, *values: Any, **named: Any) -> str:
    """`start` is the line up to the bracket, such as "model = NaiveBayes"."""
    arguments = [("", value) for value in values]
    arguments += [(f"{name}=", value) for name, value in named.items()]
    line = f"{start}({', '.join(name + repr(value) for name, value in arguments)})"
    if len(line) <= WIDTH:
        return line
    entries = [name + literal(value, 4, WIDTH - len(name) - 5) for name, value in arguments]
    return _block(f"{start}(", entries, ")", 0)


def _block(opening: str, entries: list[str], closing: str, indent: int) -> str:
    lines = "".join(f"{' ' * (indent + 4)}{entry},\n" for entry in entries)
    return f"{opening}\n{lines}{' ' * indent}{closing}"


def without_rows(table: str, rows: Sequence[int]) -> str:
    """A line that drops the rows at these rising positions, which the table has already."""
    is_a_run = rows[-1] - rows[0] + 1 == len(rows)
    wrapped = textwrap.fill(repr(list(rows)), WIDTH, subsequent_indent="    ")
    positions = f"range({rows[0]}, {rows[-1] + 1})" if is_a_run else wrapped
    return f"{table} = {table}.drop(index={positions})  # They are there already."


def fitting(
    source: str,
    target: str,
    arguments: Mapping[str, Any],
    cut: tuple[Sequence[float], Sequence[str]] | None = None,
    columns: Mapping[str, str] | None = None,
    tuned: bool = False,
    framing: tuple[Sequence[str], Sequence[str]] = ((), ()),
    roles: Mapping[str, str] | None = None,
    copies: Sequence[str] = (),
    shuffle: bool = False,
) -> list[str]:
    """Lines that fit `model`, and score it unless it is `tuned`. Those of `source` read `table`.

    `cut` gives the target's edges and classes. `columns` are the only ones to use, each with the
    model's name for it. `framing` has the lines that keep rows, and those that rename classes.
    `roles` gives the columns that are the count, the group or the time. Rows that are the same
    in the columns `copies` share a fold. With `shuffle`, no others are looked for.
    """
    roles = roles or {}
    leaving = [name for name in roles.values() if name not in arguments.get("dates", ())]
    dropped = [target, *leaving] if leaving else target
    keeping_rows, renaming_classes = framing
    lines = [source, *keeping_rows]
    if "count" in roles:
        lines.append(f"table = table.loc[table.index.repeat(table[{roles['count']!r}].fillna(0))]")
    if columns is None:
        lines.append(call("X = table.drop", columns=dropped))
    else:
        lines.append(f"X = table[{literal(list(columns), room=WIDTH - 11)}]")
    lines.append(f"y = table[{target!r}]")
    if renamed := {old: new for old, new in (columns or {}).items() if old != new}:
        lines.append(call("X = X.rename", columns=renamed))
    if cut is not None:
        edges, classes = cut
        lines += [
            f"edges = [-math.inf, {', '.join(map(repr, edges))}, math.inf]",
            f"classes = {literal(list(classes), room=WIDTH - 10)}",
            "y = pd.cut(y.astype(float), edges, right=False, labels=classes)",
        ]
    lines += [
        *renaming_classes,
        "",
        call("model = nbviz.NaiveBayes", **arguments),
        "model.fit(X, y)",
    ]
    if tuned:
        return [*lines, "# It was tuned on these rows. To score it fairly, use nbviz.auto_tune."]
    argument_for = {"group": "groups", "time": "time"}
    folds = "".join(
        f", {argument_for[role]}=table[{name!r}]" for role, name in roles.items() if role != "count"
    )
    if copies:
        lines.append(call("copies = X.groupby", list(copies), dropna=False, sort=False))
        folds += ", groups=copies.ngroup()"
    elif shuffle and not folds:
        folds = ", groups=False"
    return [*lines, f"print(nbviz.cross_validate(model, X, y{folds}))"]


def program(lines: Sequence[str], row: Mapping[str, Any], cuts: bool = False) -> str:
    """The whole script, ending with the explanation of one row."""
    imports = ["import math", ""] if cuts else []
    if any("pd." in line for line in lines):
        imports += ["import pandas as pd", ""]
    ending = [
        f"row = {literal(dict(row), room=WIDTH - 6)}",
        "why = model.explain(row)",
        "print(why)",
    ]
    return "\n".join([*imports, "import nbviz", "", *lines, "", *ending, ""])
