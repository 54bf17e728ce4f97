"""How a posterior becomes a prediction, in words, and the threshold that flags so many rows."""

from decimal import ROUND_FLOOR, Decimal

import numpy as np

from nbviz.arrays import Floats
from nbviz.model.scorer import Model
from nbviz.wording import counted, exact, listed, threshold_percent


def decision_rule(model: Model, most: int = 3) -> str:
    """With at most so many of the costs."""
    settings, costs = model.settings, _costs(model, most)
    if settings.threshold:
        at, share = settings.threshold
        rule = (
            f"{listed([model.names[at]])} is predicted when its probability is at least "
            f"{threshold_percent(share)}."
        )
        return f"{rule} The outcomes are priced so: {costs}." if costs and most else rule
    if costs:
        return f"The class of least expected cost is predicted: {costs}."
    return "The most probable class is predicted."


def _costs(model: Model, most: int) -> str:
    if model.settings.costs is None:
        return ""
    unusual = [
        f"{model.names[true]} predicted as {model.names[guess]} costs {exact(cost)}"
        for true, row in enumerate(model.settings.costs)
        for guess, cost in enumerate(row)
        if cost != (true != guess)
    ]
    more = [f"{counted(len(unusual) - most, 'more cost is', 'more costs are')} set"]
    return "; ".join([*unusual[:most], *more * (len(unusual) > most), "any other mistake costs 1"])


def threshold_for(shares: Floats, rows: int) -> float:
    """The shortest threshold that flags the top so many of these probabilities, and their ties."""
    last = float(np.sort(shares)[-max(rows, 1)])
    below = float(shares.max(where=shares < last, initial=-1))
    for decimals in range(2, 18):
        short = float(Decimal(last).quantize(Decimal(10) ** -decimals, ROUND_FLOOR))
        if below < short <= last:
            return short
    return last
