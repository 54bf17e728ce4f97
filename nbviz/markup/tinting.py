"""A text in HTML, each word tinted by the class that it speaks for."""

import math

from markupsafe import Markup

from nbviz.analysis.explain.inputs import TextInput
from nbviz.analysis.explain.odds import Evidence, between
from nbviz.analysis.explain.texts import weighed
from nbviz.markup.fragments import chip
from nbviz.plots import theme
from nbviz.plots.colours import class_colour

MAX_CHARACTERS = 3000


def tinted(evidence: Evidence, column: str, text: str) -> Markup:
    """Each word in the colour of the class it speaks for. The second class's are underlined too."""
    log_ratios = {
        factor.value: float(between(factor.log, evidence.contrast))
        for factor in evidence.why.factors
        if factor.is_word and factor.column == column
    }

    def word(written: str, log_ratio: float) -> str:
        if not abs(log_ratio) > 0:
            return written
        speaks_for = evidence.contrast[0 if log_ratio > 0 else 1]
        colour = class_colour(evidence.why.names, speaks_for)
        shade = theme.tint(colour, 0.08 + 0.5 * math.tanh(abs(log_ratio) / 3))
        template = '<{0} style="background:{1}" title="{2}">{3}</{0}>'
        return Markup(template).format(
            "u" if log_ratio < 0 else "span", shade, evidence.effect(log_ratio), written
        )

    words, room = Markup(), MAX_CHARACTERS
    splitter = TextInput(evidence.why.model, column).splitter
    for written, log_ratio in weighed(text, log_ratios, splitter):
        if room > 0:
            words += word(written[:room], log_ratio)
        room -= len(written)
    first, second = (chip(evidence.why.names, at) for at in evidence.contrast)
    template = (
        '<p class="nb-tinted">{}{}</p><p class="nb-quiet">The deeper its tint, the more a word '
        "speaks for {} or for <u>{}</u>.</p>"
    )
    ellipsis = "…" if len(text) > MAX_CHARACTERS else ""
    return Markup(template).format(words, ellipsis, first, second)
