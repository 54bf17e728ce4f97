"""How a posterior becomes a prediction, in words, and the threshold that flags so many rows."""

from dataclasses import dataclass
from decimal import ROUND_FLOOR, Decimal

import numpy as np

from nbviz.analysis.heldout.costs import ratio_of, threshold_of
from nbviz.arrays import Floats
from nbviz.model.scorer import Model
from nbviz.wording import apart, counted, exact, listed, threshold_percent


@dataclass(frozen=True)
class CutOff:
    """The probability from which one of two classes is predicted."""

    position: int
    share: float
    included: bool  # A threshold is met by equalling it. A tie in cost may go either way.

    def __str__(self) -> str:
        share = threshold_percent(self.share)
        return f"{share} or more" if self.included else f"over {share}"


def cut_off(model: Model, positive: int) -> CutOff | None:
    """That of the threshold or of the costs. None for more classes, or if the costs give none."""
    settings = model.settings
    if settings.threshold:
        position, share = settings.threshold
        return CutOff(position, share, included=True)
    if len(model.names) > 2 or (ratio := ratio_of(settings.costs, positive)) is None:
        return None
    return CutOff(positive, threshold_of(ratio), included=False)


def decision_rule(model: Model) -> str:
    settings = model.settings
    if settings.threshold:
        at, share = settings.threshold
        return (
            f"{listed([model.names[at]])} is predicted when its probability is at least "
            f"{threshold_percent(share)}."
        )
    if settings.costs:
        return "Each row gets the class that is expected to cost least."
    return "Each row gets its most probable class."


def costs_in_words(model: Model, most: int) -> str:
    """So many of the costs that are not the usual ones, the dearest first."""
    costs = model.settings.costs
    names = [f"'{name}'" for name in apart(model.names, 30)]
    outcomes = [
        (cost, true, called)
        for true, row in enumerate(costs or ())
        for called, cost in enumerate(row)
        if cost != (true != called) or (len(names) == 2 and true != called)
    ]
    if not outcomes:
        return "Every mistake counts the same."
    outcomes.sort(key=lambda outcome: -outcome[0])
    sentences = [
        f"Taking {names[true]} for {names[called]} costs {exact(cost)}."
        if true != called
        else f"Getting {names[true]} right costs {exact(cost)}."
        for cost, true, called in outcomes[:most]
    ]
    if len(outcomes) > most:
        sentences.append(f"{counted(len(outcomes) - most, 'more cost is', 'more costs are')} set.")
    if sum(true != called for _, true, called in outcomes) < len(names) * (len(names) - 1):
        sentences.append("Any other mistake costs 1.")
    return " ".join(sentences)


def threshold_for(shares: Floats, rows: int) -> float:
    """The shortest threshold that flags the top so many of these probabilities, and their ties."""
    last = float(np.sort(shares)[-max(rows, 1)])
    below = float(shares.max(where=shares < last, initial=-1))
    for decimals in range(2, 18):
        short = float(Decimal(last).quantize(Decimal(10) ** -decimals, ROUND_FLOOR))
        if below < short <= last:
            return short
    return last
