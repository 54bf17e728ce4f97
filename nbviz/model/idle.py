"""Notes on settings that change nothing in a model, so that none is ignored in silence."""

from collections.abc import Iterator

from nbviz.errors import Note, remedy
from nbviz.likelihoods.base import DEFAULT_BINS
from nbviz.model.scorer import Model
from nbviz.model.settings import Settings
from nbviz.table.kinds import IGNORE
from nbviz.table.names import Vocabulary
from nbviz.wording import listed


def idle_settings(settings: Settings) -> Iterator[Note]:
    """A column that is left out has a note of its own, which covers its settings."""
    kinds, spec = settings.kinds, settings.spec
    for what, needed in (("bins", "binned"), ("pools", "categorical")):
        for name in (name for name in spec.by_column(what) if kinds[name] not in (needed, IGNORE)):
            message = f"its {what} have no effect, because its kind is {kinds[name]}."
            yield Note(name, message, remedy=remedy(f"To use them, make it {needed}", "kinds"))
    if spec.bins != DEFAULT_BINS and not settings.using("bins"):
        message = "The setting for bins has no effect, because no column is binned."
        yield Note(None, message, remedy=remedy("To use it, make a number binned", "kinds"))
    if spec.variance != "mle" and not settings.using("variance"):
        yield Note(None, "The setting for the variance has no effect: no column is a bell curve.")
    for term in settings.extras:
        if why := settings.why_off(term):
            yield Note(term.name, f"left out, because {why}.")


def unseen_pool_values(model: Model) -> Iterator[Note]:
    """They would count if new rows had them, but more often they are mistyped."""
    for name, pools in model.settings.spec.by_column("pools").items():
        if model.kinds[name] == "categorical" and (members := model.members(name)):
            typed = Vocabulary(v for pool, values in pools.items() for v in values if v != pool)
            places = Vocabulary(members.values).match(typed, members.counts.sum(axis=0) > 0)
            if unseen := [value for value, at in zip(typed.names, places, strict=True) if at < 0]:
                yield Note(name, f"a pool lists {listed(unseen)}, which no training row has.")
