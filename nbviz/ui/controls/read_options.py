"""The controls that override the reader's guesses."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from nbviz.table.reader import ReadOptions, Table
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
from nbviz.wording import listed

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
DECIMALS = {".": "point: 1.5", ",": "comma: 1,5"}
ENCODINGS = ("utf-8", "utf-16", "gb18030", "cp1252", "cp1250", "cp1251", "shift_jis", "big5")


def ask_read_options(
    key: str, table: Table | None, overrides: Mapping[str, Any], apply: Callable[[Any], object]
) -> None:
    """Each control is empty while the reader guesses, and shows the guess as its placeholder."""
    guessed = table.options if table else ReadOptions()
    inherited = guessed.missing if guessed.known else None

    def ask(widget: Any, label: str, name: str, shown: Any, parse: Any = None, **more: Any) -> None:
        def changed(new: Any) -> None:
            chosen = {**overrides, name: parse(new) if parse else new}
            if name == "sheet":  # A header row belongs to one sheet.
                chosen.pop("header_row", None)
            apply({option: value for option, value in chosen.items() if value is not None})

        session.control(widget, label, f"{key}.{name}", shown, changed, **more)

    def choose(label: str, name: str, names: Mapping[str, str], *, typed: bool = False) -> None:
        guess, chosen = getattr(guessed, name), overrides.get(name)
        ask(
            st.selectbox, label, name, chosen, index=None, accept_new_options=typed,
            options=list(dict.fromkeys([*names, *([chosen] if chosen else [])])),
            format_func=lambda option: names.get(option, option),
            placeholder=f"guessed: {names.get(guess, guess)}" if guess else "guess", width=210,
        )  # fmt: skip

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if table and len(table.sheets) > 1:
            choose("Sheet", "sheet", {sheet: sheet for sheet in table.sheets})
        ask(
            st.number_input, "Header row (0 for none)", "header_row", overrides.get("header_row"),
            value=None, min_value=0, step=1, width=210,
            placeholder="guess" if guessed.header_row is None else f"guessed: {guessed.header_row}",
        )  # fmt: skip
        if table is None or guessed.separator:
            choose("Separator", "separator", SEPARATORS, typed=True)
        if table is None or guessed.encoding:
            choose("Encoding", "encoding", {name: name for name in ENCODINGS}, typed=True)
        choose("Decimal mark", "decimal", DECIMALS)
        ask(
            st.text_input, "Words for missing", "missing", ", ".join(overrides.get("missing", ())),
            lambda text: [word.strip() for word in text.split(",")] if text.strip() else None,
            placeholder=", ".join(inherited or ()) or "such as NA, -999", width=210,
        )  # fmt: skip
        if guessed.known is None:  # A model matches the cases of another file itself.
            keep_case = bool(overrides.get("keep_case"))
            ask(st.toggle, "Keep upper and lower case apart", "keep_case", keep_case)
    if overrides.get("missing_in"):
        pairs = ReadOptions(missing_in=overrides["missing_in"]).missing_in
        made_missing = listed(f"{column} = {word}" for column, word in pairs)
        if st.button(
            blocks.literal(f"Stop reading {made_missing} as missing"), f"{key}.missing_in"
        ):
            apply({**overrides, "missing_in": []})
            st.rerun()
