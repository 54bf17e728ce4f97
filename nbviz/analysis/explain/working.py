"""A factor as it is worked on a blackboard: its fraction with the letter λ, and its value."""

from typing import NamedTuple

from nbviz.arrays import Floats
from nbviz.likelihoods.base import Factor
from nbviz.model.explanation import Explanation
from nbviz.model.tabulation import lettered
from nbviz.model.terms import Term
from nbviz.wording import from_log, number


class Working(NamedTuple):
    how: str  # Such as (3 + λ) / (8 + 3λ).
    value: str
    counted: str = ""  # What the cap and the weight then make of it.


def term_of(why: Explanation, factor: Factor) -> tuple[Term, int]:
    """The term behind one of the row's factors, and the factor's place among that term's."""
    at = next(at for at, other in enumerate(why.factors) if other is factor)
    return why.terms[at], at - why.terms.index(why.terms[at])


def fractions(why: Explanation, factor: Factor) -> tuple[str, ...]:
    """For each class. A factor that is silent has none."""
    term, at = term_of(why, factor)
    return lettered(why.model.terms[term]).factors(why.row[term])[at].arithmetic


def worked(hows: tuple[str, ...], raw: Floats, logs: Floats, weight: float) -> tuple[Working, ...]:
    """For each class, from the factor's logs before and after its cap and its weight."""
    workings = []
    for how, raw_log, log in zip(hows, raw.tolist(), logs.tolist(), strict=True):
        adjustments = []
        if log / weight > raw_log + 1e-9:
            adjustments.append(f"capped to {from_log(log / weight)}")
        if weight != 1:
            adjustments.append(f"to the power {number(weight)} = {from_log(log)}")
        workings.append(Working(how, from_log(raw_log), ", ".join(adjustments)))
    return tuple(workings)
