"""The form for a model without data."""

from typing import Any

import pandas as pd
import streamlit as st

from nbviz.errors import InputError
from nbviz.project.choices import Row
from nbviz.project.typed import decimal_mark
from nbviz.project.workspace import Workspace, take_step
from nbviz.table.examples import examples
from nbviz.table.typed import as_typed, typed_number
from nbviz.ui.controls import blocks
from nbviz.ui.state import session
from nbviz.views import telling
from nbviz.wording import listed

EXAMPLE = "own_model"

_TABLES = {
    "Priors": (["Class"], ["Prior"]),
    "Categories": (["Feature", "Class", "Value"], ["Probability"]),
    "Bell curves": (["Feature", "Class"], ["Mean", "Variance"]),
}
# In pixels. They are fixed, so that a long name cannot push the numbers out of sight.
_WIDTHS = {
    "Feature": 90, "Class": 70, "Value": 70, "Prior": 65, "Probability": 100, "Mean": 68,
    "Variance": 88,
}  # fmt: skip
_MARGIN = 46


def show(work: Workspace) -> None:
    """Not an `st.form`, which would keep the typing from the server until it is submitted."""
    if work.model.statistics.stated:
        blocks.answer(*telling.answer(work))
    else:
        blocks.answer(
            "Write down a model of your own, with no data",
            "State how common each class is, and what its features look like.",
        )
    stated = work.recipe.stated or examples()[EXAMPLE].settings["stated"]
    typed = work.pages.model.parameters
    tables = {}
    side_by_side = st.container(horizontal=True)  # A table that does not fit goes below.
    for (title, (words, numbers)), rows in zip(_TABLES.items(), _rows(stated), strict=True):
        tables[title] = [dict(zip([*words, *numbers], row, strict=True)) for row in rows]
        with side_by_side.container(width=_width(title)):
            blocks.say(title, "heading")
            _edit(work, title, typed.get(title, tables[title]))
    if st.button("Use these parameters", type="primary"):
        _use(work, tables | typed)
    stays = "" if work.recipe.stated else " What is open now stays in the sidebar's list."
    blocks.hint(
        "Edit the cells, or add rows at the bottom. The priors sum to 1, and so do a feature's "
        f"probabilities within each class. Explain then works as usual.{stays}"
    )


def _width(title: str) -> int:
    words, numbers = _TABLES[title]
    return _MARGIN + sum(_WIDTHS[name] for name in [*words, *numbers])


def _edit(work: Workspace, title: str, rows: list[Row]) -> None:
    # The editor reports changes to the rows that it began with. New rows would take its focus.
    key = f"stated.{title}.{session.visit().key}.{work.project.history.at}"
    if key not in st.session_state:
        st.session_state[f"stated {title}"] = rows
    began = st.session_state[f"stated {title}"]

    def keep() -> None:
        changes = st.session_state[key]
        edited = {int(at): cells for at, cells in changes["edited_rows"].items()}
        left = (at for at in range(len(began)) if at not in changes["deleted_rows"])
        now = [began[at] | edited.get(at, {}) for at in left]
        work.pages.model.parameters[title] = [*now, *map(dict, changes["added_rows"])]

    words, numbers = _TABLES[title]
    columns = {name: st.column_config.TextColumn(width=_WIDTHS[name]) for name in words}
    for name in numbers:
        columns[name] = st.column_config.TextColumn(alignment="right", width=_WIDTHS[name])
    blocks.grid_shown(_frame(title, rows, decimal_mark(work)), title.lower().replace(" ", "-"))
    st.data_editor(
        _frame(title, began, decimal_mark(work)), key=key, on_change=keep,
        num_rows="dynamic", hide_index=True, column_config=columns,
    )  # fmt: skip


def _frame(title: str, rows: list[Row], decimal: str) -> pd.DataFrame:
    """Numbers are text too, since a column of numbers would drop what it cannot read."""
    words, numbers = _TABLES[title]

    def as_text(cell: object) -> object:
        return as_typed(cell, decimal) if isinstance(cell, int | float) else cell

    texts = [{name: as_text(cell) for name, cell in row.items()} for row in rows]
    return pd.DataFrame(texts, columns=[*words, *numbers], dtype="str")


def _number(title: str, column: str, text: str, decimal: str) -> float:
    percent = 0.01 if column in ("Prior", "Probability") else None
    try:
        return typed_number(text, decimal, percent)
    except InputError as problem:
        raise InputError(f"{title}, under {column}: {problem.message}") from problem


def _use(work: Workspace, tables: dict[str, list[Row]]) -> None:
    """As a step of the open model if that is a stated one, and else of the visitor's own."""
    visit = session.visit()
    decimal = decimal_mark(work)
    stated = parameters(
        {title: _frame(title, tables[title], decimal) for title in _TABLES}, decimal
    )
    own = visit.kept if work.recipe.stated else visit.find(EXAMPLE)
    project = own.project
    take_step(project, "Stated the parameters", project.recipe.but(stated=stated))
    work.pages.model.parameters.clear()
    project.views["model"] = work.project.views["model"]
    visit.show(own)
    st.rerun()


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


def parameters(tables: dict[str, pd.DataFrame], decimal: str = ".") -> dict[str, Any]:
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
            values = [_number(title, name, row[name], decimal) for name in numbers]
            level[last] = values if len(values) > 1 else values[0]
    return dict(zip(("priors", "categorical", "gaussian"), nested, strict=True))
