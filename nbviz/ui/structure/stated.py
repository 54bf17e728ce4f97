"""The form for a model without data."""

from typing import Any

import pandas as pd
import streamlit as st

from nbviz.errors import InputError
from nbviz.table.examples import examples
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
from nbviz.ui.state.workspace import attempt
from nbviz.wording import listed

EXAMPLE = "own_model"

_TABLES = {
    "Priors": (["Class"], ["Prior"]),
    "Categories": (["Feature", "Class", "Value"], ["Probability"]),
    "Bell curves": (["Feature", "Class"], ["Mean", "Variance"]),
}


def show() -> None:
    stated = session.recall("stated") or examples()[EXAMPLE].settings["stated"]
    edited = {}
    with st.form("stated", border=False):
        places = st.columns([2, 4, 4])
        for place, (title, (words, numbers)), rows in zip(
            places, _TABLES.items(), _rows(stated), strict=True
        ):
            types = dict.fromkeys(words, "str") | dict.fromkeys(numbers, "float64")
            frame = pd.DataFrame(rows, columns=list(types)).astype(types)
            plain = dict.fromkeys(numbers, st.column_config.NumberColumn(format="plain"))
            with place:
                blocks.say(title, "heading")
                edited[title] = st.data_editor(
                    frame, num_rows="dynamic", hide_index=True, column_config=plain
                )
        submitted = st.form_submit_button("Use these parameters", type="primary")
    closes = " It takes the place of your table." if session.visit().example is None else ""
    blocks.say(
        "Edit the cells, or add rows at the bottom. The priors sum to 1, and so do a feature's "
        f"probabilities within each class. Explain then works as usual.{closes}",
        "quiet",
    )
    if submitted:
        own = session.of_example(EXAMPLE).with_values({"stated": parameters(edited)})
        if attempt(own):
            st.rerun()
        raise InputError(" ".join(session.take_told()))


def _rows(stated: Any) -> list[list[list[Any]]]:
    categories = [
        [feature, name, value, probability]
        for feature, classes in stated.get("categorical", {}).items()
        for name, table in classes.items()
        for value, probability in table.items()
    ]
    curves = [
        [feature, name, *curve]
        for feature, classes in stated.get("gaussian", {}).items()
        for name, curve in classes.items()
    ]
    return [[list(pair) for pair in stated["priors"].items()], categories, curves]


def parameters(tables: dict[str, pd.DataFrame]) -> dict[str, Any]:
    """The form's three tables as the arguments of `NaiveBayes.from_parameters`."""
    nested: list[dict[str, Any]] = []
    for title, (words, numbers) in _TABLES.items():
        frame = tables[title].replace("", None).dropna(how="all")
        if frame.isna().any(axis=None):
            raise InputError(f"A row of {title} has an empty cell. Fill it in, or delete the row.")
        nested.append({})
        for row in frame.to_dict("records"):
            *path, last = (row[word].strip() for word in words)
            level = nested[-1]
            for key in path:
                level = level.setdefault(key, {})
            if last in level:
                raise InputError(f"{title} has two rows for {listed([*path, last])}. Delete one.")
            values = [row[name] for name in numbers]
            level[last] = values if len(values) > 1 else values[0]
    return dict(zip(("priors", "categorical", "gaussian"), nested, strict=True))
