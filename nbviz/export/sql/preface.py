"""The comment above the SQL: how to follow it, and what it assumes."""

from collections.abc import Iterator
from textwrap import wrap

import numpy as np

from nbviz.export.sql.dialects import Dialect
from nbviz.likelihoods.pooling import OTHER
from nbviz.likelihoods.shapes import Rate
from nbviz.model.formulas import Curve, Formulas, Pieces
from nbviz.model.parabolas import ERROR
from nbviz.model.sides import Values
from nbviz.wording import listed, number

_WIDTH = 94


def preface(formulas: Formulas, dialect: Dialect) -> list[str]:
    """A comment for each paragraph. sqlglot keeps a name from ending one early."""
    paragraphs = [*_overview(formulas, dialect), _cells(formulas), *_curves(formulas)]
    return ["\n   ".join(wrap(paragraph, _WIDTH)) for paragraph in paragraphs]


def _overview(formulas: Formulas, dialect: Dialect) -> Iterator[str]:
    target = formulas.model.statistics.target
    purpose = f" that predicts {listed([target])}" if target else ""
    doubt = "" if dialect.tested else " It follows the documentation, and was not tested there."
    yield f"A naive Bayes model{purpose}, written by nbviz for {dialect.title}.{doubt}"
    yield (
        'The steps up to "inputs" read each cell as the model does, and number the categories. '
        '"terms" has a column for each term and class: the natural log of its likelihood, after '
        'any cap and weight. NULL there rules the class out. "scores" adds them to the log of the '
        "prior, and the steps after it turn scores into probabilities. A row that rules out every "
        "class gets the priors."
    )


def _cells(formulas: Formulas) -> str:
    sentences = [
        "A cell that it cannot be sure to read as the model does stops the query with an error.",
        "An unseen or missing value adds nothing"
        + (", except in a term for its gap." if formulas.model.settings.gaps else "."),
    ]
    if any(isinstance(side, Values) and side.other is not None for side in formulas.sides):
        sentences.append(f"But where rare categories count as {OTHER}, so do unseen ones.")
    if formulas.amounts:
        sentences.append('"amounts" leaves out the codes, which count in terms of their own.')
    if any(model_input.is_date for model_input in formulas.inputs):
        sentences.append("Dates count as days since 1970, in UTC.")
    for name, day_first in formulas.reading.notation.day_first:
        if name in formulas.columns:
            first = "day" if day_first else "month"
            sentences.append(f"Training read {listed([name])} with the {first} first: load it so.")
    if any(model_input.held == "duration" for model_input in formulas.inputs):
        sentences.append("Durations count as days.")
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
