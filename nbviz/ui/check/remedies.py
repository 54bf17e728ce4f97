"""The button that applies a finding's remedy, on Check and beside the score."""

import zlib

import streamlit as st

from nbviz.analysis.check.findings import Finding, Fix
from nbviz.project.remedies import remedied
from nbviz.ui.controls import blocks
from nbviz.ui.state import history, session
from nbviz.wording import shortened


def offer_remedy(finding: Finding, place: str) -> None:
    if remedy := finding.remedy:
        label = blocks.literal(shortened(remedy.action, 60))
        st.button(label, f"{place}.{name_of(finding)}", on_click=_apply, args=(remedy,))


def name_of(finding: Finding) -> int:
    """Not the rank: a remedy reorders the list, and a click must not pass to another finding."""
    return zlib.crc32(finding.sentence.encode())


def _apply(remedy: Fix) -> None:
    history.take(remedy.done, remedied(session.current(), remedy))
