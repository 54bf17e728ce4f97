"""What every part of the page is about: the row, before and after the what-if."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import streamlit as st

from nbviz.analysis.explain.candidates import MAX_WORDS
from nbviz.analysis.explain.inputs import Input, NumberInput, TextInput, inputs_of
from nbviz.analysis.explain.odds import (
    Contrast,
    Evidence,
    weigh,
)
from nbviz.analysis.explain.texts import unspaced
from nbviz.model.explanation import Explanation
from nbviz.plots.explain.waterfall import waterfall
from nbviz.project import whatif
from nbviz.project.workspace import Workspace
from nbviz.table.words import BLANK
from nbviz.ui.controls import blocks
from nbviz.ui.controls.charts import chart
from nbviz.ui.state import session
from nbviz.wording import listed, shortened


@dataclass(frozen=True)
class Scene:
    work: Workspace
    start: whatif.Row
    edits: whatif.Row

    @classmethod
    def of(cls, work: Workspace) -> "Scene":
        return cls(work, whatif.starting_row(work), whatif.edits(work))

    @cached_property
    def row(self) -> whatif.Row:
        return self.start | self.edits

    @cached_property
    def why(self) -> Explanation:
        return whatif.explained(self.work, self.row)

    @cached_property
    def before(self) -> Explanation:
        return whatif.explained(self.work, self.start) if self.edits else self.why

    @cached_property
    def chosen_contrast(self) -> Contrast | None:
        chosen, names = self.work.pages.explain.contrast, self.work.model.names
        if chosen is None:
            return None
        one, other = chosen
        if one == other or one not in names or other not in names:
            return None
        return names.index(one), names.index(other)

    @cached_property
    def evidence(self) -> Evidence:
        return weigh(self.why, self.chosen_contrast or self.why.contrast)

    @cached_property
    def inputs(self) -> dict[str, Input]:
        return inputs_of(self.work.model)

    def worded(self, name: str, old: Any, new: Any) -> str:
        """One change of a value. That of a text is told by its words."""
        feature, called = self.inputs[name], self.why.called
        both = feature.read(old), feature.read(new)
        if not isinstance(feature, TextInput):
            shown = feature.written if isinstance(feature, NumberInput) else called
            before, after = ("unknown" if value is None else shown(value) for value in both)
            return f"{called(name)} from {before} to {after}"
        had, has = map(feature.pieces, both)
        changes = {"without": had - has, "with": has - had}
        phrases = [f"{how} {listed(words, MAX_WORDS)}" for how, words in changes.items() if words]
        return f"{called(name)} {', '.join(phrases) or 'with the same words'}"


def list_changes(scene: Scene) -> None:
    if edited := [name for name in scene.edits if name in scene.inputs]:
        changes = (scene.worded(name, scene.start[name], scene.row[name]) for name in edited)
        blocks.say(f"What if: {shortened('; '.join(changes), 600)}.", "notice")


def lesson(scene: Scene) -> None:
    """What a worked example is meant to show, or else how to read the bars."""
    if (example := scene.work.example) and example.notice:
        blocks.say(" ".join(example.notice), "notice")
        return
    guide = (
        "Down each class's column, the prior is multiplied by how likely each value is in that "
        "class. Each bar shows what that does to the odds: it multiplies (×) or divides (÷) them. "
        "Click a number to see how it came about."
    )
    if any(factor.is_word and unspaced(factor.value) for factor in scene.why.factors):
        guide += " Text without spaces is read as single characters and pairs of neighbours."
    if any(isinstance(feature, TextInput) and feature.paired for feature in scene.inputs.values()):
        guide += f" Pairs of neighbouring words count too. A word you take out leaves a {BLANK}."
    blocks.say(guide, "quiet")


def offer_chart(scene: Scene) -> None:
    box = st.expander("The bars as a chart, to download", key="as chart", on_change="rerun")
    if box.open:
        with box:
            chart(waterfall(scene.evidence), "breakdown", scene.evidence.numbers())


def ask_contrast(scene: Scene) -> None:
    """Two classes need no choosing."""
    names = scene.work.model.names
    if len(names) == 2:
        return

    choices = scene.work.pages.explain

    def follow() -> None:
        choices.contrast = None

    def choose(side: int, name: str) -> None:
        new = [names[at] for at in scene.evidence.contrast]
        if name == new[1 - side]:  # Picking the other side's class swaps the two.
            new[1 - side] = new[side]
        new[side] = name
        choices.contrast = new[0], new[1]

    box = st.popover("Contrast", key="contrast", on_change="rerun")
    if box.open:
        with box:
            for side, label in enumerate(("Odds for", "Against")):
                session.control(
                    st.selectbox, label, f"contrast.{side}", names[scene.evidence.contrast[side]],
                    partial(choose, side), options=names.shown,
                )  # fmt: skip
            st.button(
                "Follow the verdict", on_click=follow,
                disabled=scene.chosen_contrast is None,
            )  # fmt: skip
