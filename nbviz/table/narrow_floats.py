"""Floats of 32 bits or fewer, widened to the decimals that they stand for.

In 32 bits, 0.7 is 0.699999988. Widened as it is, it would fall below an edge at 0.7.
"""

from typing import Any

import numpy as np
import pandas as pd

_BLOCK = 2**14  # Its steps then stay in the cache.
_POWERS = np.array([float(10**places) for places in range(64)])


def widened(values: Any) -> Any:
    """An array or a Series of narrow floats as float64. Anything else stays as it is."""
    dtype = values.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        dtype = dtype.categories.dtype
    dtype = getattr(dtype, "numpy_dtype", getattr(dtype, "subtype", dtype))
    if dtype not in (np.float32, np.float16):
        return values
    narrow = values if isinstance(values, np.ndarray) else values.to_numpy(dtype, na_value=np.nan)
    wide = np.empty(len(narrow))
    for start in range(0, len(narrow), _BLOCK):
        wide[start : start + _BLOCK] = _decimals(narrow[start : start + _BLOCK])
    return wide


def widened_among(objects: Any) -> Any:
    """An array of objects, with each narrow float among them widened."""
    wide = np.array(objects, object)
    for at, value in enumerate(wide):
        if isinstance(value, np.float32 | np.float16):
            wide[at] = widened(np.array([value]))[0]
    return wide


def _decimals(narrow: Any) -> Any:
    """Each rounded to the digits that its type is sure to hold, if it comes back from those."""
    bits = np.finfo(narrow.dtype).nmant + 1
    _, exponents = np.frexp(narrow)
    places = np.floor((bits - exponents) * np.log10(2)).astype(np.intp)
    up, down = _POWERS[np.maximum(places, 0)], _POWERS[np.maximum(-places, 0)]
    with np.errstate(over="ignore", invalid="ignore"):
        rounded = np.rint(narrow * up / down) * down / up
        return np.where(rounded.astype(narrow.dtype) == narrow, rounded, narrow)
