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
    at = next(at for at, own in enumerate(why.factors) if own is factor)
    return why.terms[at], at - why.terms.index(why.terms[at])


def fractions(why: Explanation, factor: Factor) -> tuple[str, ...]:
    """For each class. A factor that is silent has none."""
    term, at = term_of(why, factor)
    return lettered(why.model.terms[term]).factors(why.row[term])[at].arithmetic


def worked(hows: tuple[str, ...], raw: Floats, logs: Floats, weight: float) -> tuple[Working, ...]:
    """For each class, from the factor's logs before and after its cap and its weight."""
    every = []
    for how, own, log in zip(hows, raw.tolist(), logs.tolist(), strict=True):
        said = [f"capped to {from_log(log / weight)}"] * (log / weight > own + 1e-9)
        said += [f"to the power {number(weight)} = {from_log(log)}"] * (weight != 1)
        every.append(Working(how, from_log(own), ", ".join(said)))
    return tuple(every)
