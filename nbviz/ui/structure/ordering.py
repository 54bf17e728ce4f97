"""Setting the order of the classes, or of a feature's categories, on the Data page."""

import streamlit as st

from nbviz.project.choices import Question
from nbviz.project.workspace import Workspace
from nbviz.ui.controls import blocks
from nbviz.ui.state import history, session
from nbviz.views.structure import orderable
from nbviz.wording import listed, shortened


def ask(work: Workspace) -> None:
    columns, typed = orderable(work), work.pages.question
    column = session.kept(
        st.selectbox, "Column to order", Question.ordering, next(iter(columns)),
        options=list(columns), width=420,
    )  # fmt: skip
    values = columns[column]
    blocks.say(shortened(f"Now: {', '.join(values)}.", 400), "quiet")
    picked = session.kept(
        st.multiselect, "Pick them from first to last", Question.order, options=values,
        width=420, select_all=False, placeholder="Any that you leave out come last",
    )  # fmt: skip

    def take(label: str, order: list[str]) -> None:
        orders = {**work.recipe.orders, column: order}
        history.apply(label, orders={name: order for name, order in orders.items() if order})
        typed.order = []

    def use() -> None:
        first = [value for value in typed.order if value in values]
        take(f"Put {listed([column])} in order", list(dict.fromkeys([*first, *values])))

    with st.container(horizontal=True):
        st.button("Use this order", type="primary", disabled=not picked, on_click=use)
        st.button(
            "Back to the order as read", disabled=column not in work.recipe.orders,
            on_click=take, args=(f"Took back the order of {listed([column])}", []),
        )  # fmt: skip
