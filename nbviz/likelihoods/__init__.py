"""One file a kind. To add a kind, write its file and list it here."""

from typing import Any

from nbviz.likelihoods import (
    binned,
    categorical,
    counts,
    gaussian,
    lognormal,
    parzen,
    phrases,
    poisson,
    text,
)
from nbviz.likelihoods.base import Likelihood

_LISTED: tuple[type[Likelihood[Any, Any]], ...] = (
    categorical.Categorical,
    gaussian.Gaussian,
    parzen.Parzen,
    binned.Binned,
    lognormal.Lognormal,
    poisson.Poisson,
    counts.Counts,
    text.Text,
    phrases.Phrases,
)

KINDS = {likelihood.kind: likelihood for likelihood in _LISTED}
