"""One row's verdict in HTML: the headline, every class's posterior, and a text's tinted words."""

import math

import numpy as np
from markupsafe import Markup

from nbviz.analysis.explain.odds import Evidence, between
from nbviz.analysis.explain.texts import weighed
from nbviz.model.explanation import Explanation
from nbviz.plots import theme
from nbviz.report.fragments import chip
from nbviz.wording import counted, percent, shortened

MAX_CLASSES = 5
MAX_CHARACTERS = 3000


def headline(why: Explanation) -> Markup:
    target = why.model.statistics.target
    named = target not in why.model.names
    subject = f"{shortened(why.called(target), 40)}: " if target and named else ""
    decided = chip(shortened(why.names[why.decision], 60), why.decision)
    return Markup("{}{}, {}").format(subject, decided, why.chances()[why.decision])


def posteriors(why: Explanation, before: Explanation | None = None) -> Markup:
    """A card for each class, with its posterior before the what-if too. Many share a remainder."""
    both = [before, why] if before else [why]
    shares = np.array([each.verdict.posterior[:, 0] for each in both])
    texts, shown = [each.chances() for each in both], list(range(len(why.names)))
    if len(shown) > MAX_CLASSES:
        rank = np.max([each.verdict.log_posterior[:, 0] for each in both], axis=0)
        shown = np.argsort(-rank, kind="stable")[: MAX_CLASSES - 1].tolist()
    cards = [
        _card(why.names[at], theme.class_colour(at), [t[at] for t in texts], shares[:, at].tolist())
        for at in shown
    ]
    if others := len(why.names) - len(shown):
        rest = np.delete(shares, shown, axis=1).sum(axis=1).tolist()
        written = [percent(max(share, 1e-9)) for share in rest]
        cards.append(_card(counted(others, "other"), theme.MUTED, written, rest))
    return Markup('<div class="nb-posteriors">{}</div>').format(Markup().join(cards))


def _card(name: str, colour: str, texts: list[str], shares: list[float]) -> Markup:
    was = Markup("<small>was {} →</small>").format(texts[0]) if len(texts) > 1 else ""
    bars = Markup().join(Markup('<i style="width:{:.2%}"></i>').format(share) for share in shares)
    template = (
        '<div style="--colour:{0}"><span title="{1}">{1}</span>{2}'
        '<b title="{3}">{4}</b><p>{5}</p></div>'
    )
    return Markup(template).format(colour, name, was, shares[-1], texts[-1], bars)


def tinted(evidence: Evidence, column: str, text: str, mark: str = "") -> Markup:
    """Each word in the colour of the class it speaks for. The second class's are underlined too."""
    log_ratios = {
        factor.value: float(between(factor.log, evidence.contrast)) / factor.times
        for factor in evidence.why.factors
        if factor.is_word and factor.column == column
    }

    def word(written: str, log_ratio: float) -> str:
        if not abs(log_ratio) > 0:
            return written
        colour = theme.class_colour(evidence.contrast[log_ratio < 0])
        shade = theme.tint(colour, 0.08 + 0.5 * math.tanh(abs(log_ratio) / 3))
        template = '<{0} style="background:{1}" title="{2}">{3}</{0}>'
        return Markup(template).format(
            "u" if log_ratio < 0 else "span", shade, evidence.effect(log_ratio), written
        )

    words = Markup().join(
        word(*piece) for piece in weighed(text[:MAX_CHARACTERS], log_ratios, mark)
    )
    first, second = (
        chip(name, at) for name, at in zip(evidence.names, evidence.contrast, strict=True)
    )
    template = (
        '<p class="nb-tinted">{}{}</p><p class="nb-quiet">The deeper its tint, the more a word '
        "speaks for {} or for <u>{}</u>.</p>"
    )
    return Markup(template).format(words, "…" * (len(text) > MAX_CHARACTERS), first, second)
