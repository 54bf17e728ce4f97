"""Sums of Gaussian kernels, exact to rounding, without pairing every row with every kernel."""

import numpy as np
import pandas as pd

from nbviz.arrays import Floats

_DIRECT_POINTS = 512  # Up to this many points are cheaper to sum one by one.
_FEWEST_NODES, _BLOCK_CELLS = 32, 16_384  # A block has more nodes where the kernels are few.
_CACHED_POINTS = 16_384  # So many stay in the processor's cache through every term of the series.
_REACH = 11.0  # In bandwidths: a kernel this much further than the nearest weighs under e⁻⁶⁰.
_SPACING = 0.5  # Between the nodes of the series, in bandwidths.
_NEAR = 8.0  # The series is used within this many bandwidths of a kernel,
_TERMS = 24  # where this many terms reach the precision of a float.
_FARTHEST = 1e150


def log_kernel_sum(points: Floats, centres: Floats, weights: Floats, bandwidth: float) -> Floats:
    """log Σ weight × exp(−(point − centre)² / 2 bandwidth²) at each point. Centres ascend.

    Many points share a grid of nodes. With u = centre − node and d = point − node, in bandwidths,
    a kernel is exp(−u²/2) exp(−d²/2) exp(ud), and the Taylor series of exp(ud) separates u from d.
    """
    origin = centres[len(centres) // 2]
    with np.errstate(over="ignore"):
        scaled = np.clip((points - origin) / bandwidth, -_FARTHEST, _FARTHEST)
        centres = np.clip((centres - origin) / bandwidth, -_FARTHEST, _FARTHEST)
    sums = np.empty(len(points))
    direct = np.ones(len(points), dtype=bool)
    if len(points) > _DIRECT_POINTS:
        owner, nodes = pd.factorize(np.round(scaled / _SPACING) * _SPACING + 0.0, sort=True)
        log_scale, coefficients = _series(nodes, centres, weights, _TERMS)
        offset, total = scaled - nodes[owner], np.zeros(len(points))
        for start in range(0, len(points), _CACHED_POINTS):
            block = slice(start, start + _CACHED_POINTS)
            for row in coefficients[::-1]:
                total[block] *= offset[block]
                total[block] += row.take(owner[block])
        direct = (log_scale < -(_NEAR**2) / 2)[owner]
        sums = np.log(np.where(direct, 1, total)) + log_scale[owner] - offset**2 / 2
    order = np.flatnonzero(direct)[np.argsort(scaled[direct])]
    log_scale, coefficients = _series(scaled[order], centres, weights, 1)
    sums[order] = log_scale + np.log(coefficients[0])
    return sums


def _series(nodes: Floats, centres: Floats, weights: Floats, terms: int) -> tuple[Floats, Floats]:
    """At ascending nodes: the nearest kernel's log, and relative to it Σ kernel × uᵖ / p!."""
    log_scale, coefficients = np.empty(len(nodes)), np.empty((terms, len(nodes)))
    size = max(_BLOCK_CELLS // len(centres), _FEWEST_NODES)
    for start in range(0, len(nodes), size):
        block = slice(start, start + size)
        first, last = np.searchsorted(centres, nodes[block][[0, -1]])
        reach = centres[[max(first - 1, 0), min(last, len(centres) - 1)]] + [-_REACH, _REACH]
        near = slice(
            np.searchsorted(centres, reach[0]), np.searchsorted(centres, reach[1], "right")
        )
        gaps = centres[near] - nodes[block, None]
        exponents = -0.5 * gaps**2
        log_scale[block] = exponents.max(axis=1)
        kernels = np.exp(exponents - log_scale[block, None])
        # Clipping only touches kernels that weigh nothing, and nodes where the series is not used.
        np.clip(gaps, -4 * _REACH, 4 * _REACH, out=gaps)
        for power in range(terms):
            coefficients[power, block] = kernels @ weights[near]
            kernels *= gaps
    return log_scale, coefficients / np.cumprod([1.0, *range(1, terms)])[:, None]
