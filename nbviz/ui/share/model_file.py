"""The saved model's download, and what it and the other downloads tell of single rows."""

from functools import partial

import streamlit as st

from nbviz.model.trimming import revealed
from nbviz.project.workspace import Workspace
from nbviz.storage import saved_model
from nbviz.ui.controls import blocks
from nbviz.views import exporting

_EVERYTHING = (
    "Also keeps every value of a binned column and every phrase, so that the bins can change and "
    "more rows can be counted without the table."
)


def show(work: Workspace) -> None:
    saved, statistics = work.saved, work.model.statistics
    blocks.say("One JSON file", "heading")
    blocks.say(
        "It holds the settings, and the counts that its predictions need. Open it in the sidebar, "
        "or give it to the command nbviz predict."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        download = st.container(width="content")
        # It is not kept with the project, so that nobody hands over everything unawares.
        everything = not (statistics.stated or statistics.trimmed) and st.checkbox(
            "Keep everything", key=f"share.everything.{work.title}", help=_EVERYTHING
        )
    download.download_button(
        "Download the model", partial(saved_model.dumps, saved, everything),
        f"{work.project.stem}-model.json", "application/json", type="primary", on_click="ignore",
    )  # fmt: skip
    tell(*revealed(saved, everything, exporting.rare_values(work)))


def tell(*sentences: str) -> None:
    """Beside a download. Any sentence may be empty."""
    if any(sentences):
        blocks.say(" ".join(filter(None, sentences)), "quiet")
