"""The comment above the SQL: how to follow it, and what it assumes."""

from collections.abc import Iterator
from textwrap import wrap

import numpy as np

from nbviz.export.sql import dialects
from nbviz.likelihoods.shapes import Rate
from nbviz.model.formulas import Curve, Formulas, Pieces
from nbviz.model.parabolas import ERROR
from nbviz.wording import listed, number

_WIDTH = 94


def preface(formulas: Formulas, dialect: str) -> list[str]:
    """A comment for each paragraph. sqlglot keeps a name from ending one early."""
    paragraphs = [*_reading(formulas, dialect), _assumptions(formulas, dialect), *_curves(formulas)]
    return ["\n   ".join(wrap(paragraph, _WIDTH)) for paragraph in paragraphs]


def _reading(formulas: Formulas, dialect: str) -> Iterator[str]:
    target = formulas.model.statistics.target
    purpose = f" that predicts {listed([target])}" if target else ""
    title = dialects.TITLES.get(dialect, dialect)
    doubt = "" if dialect in dialects.TESTED else " It is translated, and was not tested there."
    yield f"A naive Bayes model{purpose}, written by nbviz for {title}.{doubt}"
    yield (
        'Read it from the innermost subquery outwards. "terms" has a column for each term and '
        "class: the natural log of its likelihood, after any cap and weight. NULL there rules the "
        'class out. "scores" adds them to the log of the prior, and the steps after it turn scores '
        "into probabilities. A row that rules out every class gets the priors."
    )


def _assumptions(formulas: Formulas, dialect: str) -> str:
    sentences = [
        "It assumes clean columns: numbers stored as numbers, NULL where a value is missing, and "
        "categories spelled exactly as in training. An unseen or missing value adds nothing"
        + (", except in a term for its gap." if formulas.model.settings.gaps else ".")
    ]
    held = {model_input.held for model_input in formulas.inputs}
    if "date" in held:
        sentences.append(
            f"Dates must be {'ISO 8601 text' if dialect == 'sqlite' else 'stored as such'}."
        )
    if "written date" in held:
        sentences.append(
            "Dates that were text in training must be ISO 8601 text, with no time zone."
        )
    if any(model_input.is_date for model_input in formulas.inputs):
        sentences.append("Dates count as days since 1970, in UTC.")
    if "duration" in held:
        stored = "intervals or times" if dialect in dialects.DURATION_SECONDS else "numbers"
        sentences.append(f"Durations must be {stored}. They count as days.")
    return " ".join(sentences)


def _curves(formulas: Formulas) -> Iterator[str]:
    curves = [term for term in formulas.terms if isinstance(term, Curve)]
    if any(isinstance(curve.shape, Rate) for curve in curves):
        yield "A Poisson term leaves out the log of x!, which is the same for every class."
    weight = 0.0
    for curve in curves:
        if isinstance(curve.shape, Pieces):
            weight += curve.weight
            yield (
                f"The Parzen curve of {listed([curve.name])} is tabulated as parabolas. Its logs "
                f"are within {ERROR:g} of the model's from {number(curve.shape.low, 5)} to "
                f"{number(curve.shape.high, 5)}. Beyond that they are extrapolated."
            )
    if weight:
        # Two scores can each be off, and a probability moves by at most a quarter of its log odds.
        (most,) = formulas.model.settings.tempered(np.array([ERROR * weight / 2]))
        yield f"So in that range no probability is off by more than {most:.3g}."
