"""Numbers such as -999, which stand for something other than an amount."""

import re

import numpy as np

from nbviz.arrays import Floats, Mask
from nbviz.table.columns import Column
from nbviz.table.names import spell

_CODE = re.compile(r"-[789]|-10*|-?(9+[6-9]|77+|88+)|-?9+\.9+")
_STEP = re.compile(r"-10*")  # Beside a few values from 0, these are one more step of a scale.
_FAR = 2  # In ranges of the other values.
_MANY_VALUES = 10
_SAMPLE = 2000


def find_codes(column: Column) -> tuple[float, ...]:
    """Repeated values that are written like codes, and lie far outside the column's other
    numbers, or below 0 where none of those does.
    """
    if column.type != "number" or column.is_duration:
        return ()
    if not any(_CODE.fullmatch(spell(end)) for end in column.extremes):
        return ()
    distinct, counts = np.unique(_telling(column.numbers), return_counts=True)
    suspect = _suspect(distinct)
    others = distinct[~suspect]
    if len(others) < 2:
        return ()
    return tuple(
        value for value in distinct[suspect & (counts > 1)].tolist() if _lies_apart(value, others)
    )


def _lies_apart(value: float, others: Floats) -> bool:
    low, high = others[0], others[-1]
    if max(low - value, value - high) > _FAR * (high - low):
        return True
    is_scale = len(others) <= (_MANY_VALUES if low == 0 else 2)
    return bool(value < 0 <= low) and not (is_scale and _STEP.fullmatch(spell(value)))


def _telling(numbers: Floats) -> Floats:
    """A sample of the numbers and all that lie outside it. No other can be a code, or hide one."""
    sample = np.unique(numbers[:: len(numbers) // _SAMPLE + 1])
    sample = sample[~np.isnan(sample)]
    usual = sample[~_suspect(sample)]
    if len(usual) <= _MANY_VALUES:
        return numbers[~np.isnan(numbers)]
    return np.concatenate([usual, numbers[(numbers < usual[0]) | (numbers > usual[-1])]])


def _suspect(distinct: Floats) -> Mask:
    """Of values in order, those near either end that are written like codes."""
    suspect = np.zeros(len(distinct), dtype=bool)
    places = range(len(distinct))
    for at in {*places[:_MANY_VALUES], *places[-_MANY_VALUES:]}:
        suspect[at] = bool(_CODE.fullmatch(spell(distinct[at])))
    return suspect
