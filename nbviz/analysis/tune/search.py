"""The search behind auto-tune. Terms add, so each candidate is scored on held-out rows once, and
every model that is tried is a sum of those scores. Models are ranked by their Brier score.
"""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import brier_losses
from nbviz.arrays import Floats, Ints
from nbviz.likelihoods import KINDS
from nbviz.likelihoods.base import DEFAULT_BINS, Bins
from nbviz.likelihoods.edges import SUPERVISED
from nbviz.model.settings import Settings
from nbviz.model.terms import Term
from nbviz.table.encoded import Selection
from nbviz.table.kinds import IGNORE

SMOOTHINGS = (0.001, 0.01, 0.1, 0.3, 1.0, 3.0)
CLEAR = 2.5  # Standard errors by which a model must beat a plainer one.
BEYOND_DOUBT = 7.0  # A smaller lead must also hold up when the search is cross-validated.
STEP = 1.0  # Standard errors by which a single edit of the starting model must gain.
SHORTLIST = 40  # The terms, best alone, that may change kind and enter forward selection.
_PASSES = 3
_SMALLEST_GAIN = 1e-5
_RULED_OUT = -1e6  # Stands in for −∞, so that a term can be taken out of a sum again.


@dataclass(frozen=True)
class Option:
    """One way to model a term's columns."""

    term: Term
    bins: Bins | None = None  # Only where the kind cuts numbers into bins.


@dataclass(frozen=True)
class Plan:
    smoothing: float
    options: Mapping[tuple[str, ...], Option]  # By columns. What is left out is switched off.

    @classmethod
    def of(cls, settings: Settings) -> "Plan":
        options = {
            term.columns: Option(term, settings.estimation(term).bins if _cuts(term) else None)
            for term in settings.terms
        }
        return cls(settings.smoothing, options)

    def having(self, columns: tuple[str, ...], option: Option | None) -> "Plan":
        options = {own: kept for own, kept in self.options.items() if own != columns}
        return Plan(self.smoothing, options | ({columns: option} if option else {}))

    def settings(self, before: Settings) -> Settings:
        used = {name: own.term.kind for names, own in self.options.items() for name in names}
        kinds = {name: used.get(name, IGNORE) for name in before.kinds}
        own = {names[0]: option.bins for names, option in self.options.items() if option.bins}
        bins = {**before.column_bins, **own}
        return replace(before, kinds=kinds, smoothing=self.smoothing, column_bins=bins)


def search(folds: Folds, settings: Settings) -> Plan:
    """Ever bolder plans, each taken only if it clearly beats the last one that was."""
    sums, start = _Sums(folds, settings), Plan.of(settings)
    smoothed = sums.resmoothed(start)
    menu = sums.menu(smoothed)
    shortlist = dict(list(menu.items())[:SHORTLIST])
    best = smoothed if sums.lead(smoothed, start) > CLEAR else start
    strategies: list[_Strategy] = [
        lambda some: some.edited(smoothed, menu),
        lambda some: some.selected(smoothed.smoothing, shortlist),
    ]
    for strategy in strategies:
        plan = sums.resmoothed(strategy(sums))
        lead = sums.lead(plan, best)
        if lead > BEYOND_DOUBT or (lead > CLEAR and sums.holds_up(strategy, best)):
            best = plan
    return best


_Menu = Mapping[tuple[str, ...], list[Option]]
_Strategy = Callable[["_Sums"], Plan]


class _Sums:
    """Models as sums of held-out scores, judged on all the rows or on some."""

    def __init__(self, folds: Folds, settings: Settings) -> None:
        self.folds, self.settings, self.labels = folds, settings, folds.labels
        self._rows: Selection = slice(None)
        self._scores: dict[tuple[Option, float | None], Floats] = {}

    def on(self, rows: Ints) -> "_Sums":
        some = copy(self)
        some._rows, some.labels = rows, self.folds.labels[rows]
        return some

    def scores(self, option: Option, smoothing: float) -> Floats:
        """(K, n), held out and tempered, with each row's best class at 0."""
        key = (option, smoothing if "smoothing" in option.term.likelihood.uses else None)
        if key not in self._scores:
            settings = Plan(smoothing, {option.term.columns: option}).settings(self.settings)
            own = np.maximum(self.folds.log_likelihood(settings, [option.term]), -1e300)
            own = np.maximum(own - own.max(axis=0), _RULED_OUT)
            self._scores[key] = settings.tempered(own)
        return self._scores[key][:, self._rows]

    def joint(self, plan: Plan) -> Floats:
        total = self.folds.log_prior(replace(self.settings, smoothing=plan.smoothing))[
            :, self._rows
        ]
        for option in plan.options.values():
            total += self.scores(option, plan.smoothing)
        return total

    def losses(self, joint: Floats) -> Floats:
        posterior = np.exp(joint - joint.max(axis=0))
        posterior /= posterior.sum(axis=0)
        return brier_losses(posterior, self.labels)

    def lead(self, plan: Plan, other: Plan) -> float:
        """The gain in Brier score, in standard errors. It is 0 if accuracy is lost."""
        joints = self.joint(plan), self.joint(other)
        right = [np.count_nonzero(joint.argmax(axis=0) == self.labels) for joint in joints]
        return (
            _lead(self.losses(joints[0]), self.losses(joints[1])) if right[0] >= right[1] else 0.0
        )

    def holds_up(self, strategy: _Strategy, other: Plan) -> bool:
        """Whether the strategy still gains on rows that had no say in its choices.

        The best of many plans leads by luck too, the more so the more features there are.
        """
        losses = np.empty(len(self.labels))
        for at, rows in enumerate(self.folds.places):
            plan, held = strategy(self.on(np.flatnonzero(self.folds.fold_of != at))), self.on(rows)
            losses[rows] = held.losses(held.joint(plan))
        return _lead(losses, self.losses(self.joint(other))) > STEP

    def resmoothed(self, plan: Plan) -> Plan:
        """With the best λ, if that gains. All values are scored in one sweep."""
        values, settings = [plan.smoothing, *SMOOTHINGS], plan.settings(self.settings)
        if not settings.using("smoothing"):
            return plan
        losses = np.empty((len(values), len(self.labels)))
        for at, rows in enumerate(self.folds.places):
            verdicts = self.folds.model(at, settings).along_smoothing(
                self.folds.test_rows(at), values
            )
            losses[:, rows] = [brier_losses(each.posterior, self.labels[rows]) for each in verdicts]
        best = int(losses.mean(axis=1).argmin())
        return Plan(values[best], plan.options) if _lead(losses[best], losses[0]) > STEP else plan

    def menu(self, plan: Plan) -> _Menu:
        """Every term's options, with the term that does best alone first."""
        prior, features = self.joint(Plan(plan.smoothing, {})), self.folds.training.features

        def alone(option: Option) -> float:
            return float(self.losses(prior + self.scores(option, plan.smoothing)).mean())

        menu = {}
        for rank, option in enumerate(sorted(plan.options.values(), key=alone)):
            term, others = option.term, []
            if rank < SHORTLIST and not term.likelihood.pooled:
                numeric = term.likelihood.numeric or features[term.columns[0]].type == "number"
                others = _numeric_options(term.columns) if numeric else []
            menu[term.columns] = list(dict.fromkeys([option, *others]))
        return menu

    def edited(self, plan: Plan, menu: _Menu) -> Plan:
        """Term by term, weakest first: another kind, or off, wherever that gains."""
        joint, smoothing = self.joint(plan), plan.smoothing
        now = self.losses(joint)
        for _ in range(_PASSES):
            before = plan
            for columns in reversed(list(menu)):
                own = plan.options.get(columns)
                rest = joint - self.scores(own, smoothing) if own else joint
                tried: dict[Option | None, Floats] = {
                    other: rest + self.scores(other, smoothing)
                    for other in menu[columns]
                    if other != own
                }
                if own and len(plan.options) > 1:
                    tried[None] = rest
                losses = {option: self.losses(total) for option, total in tried.items()}
                best = min(losses, key=lambda option: losses[option].mean(), default=None)
                if losses and _lead(losses[best], now) > STEP:
                    plan, joint, now = plan.having(columns, best), tried[best], losses[best]
            if plan is before:
                break
        return plan

    def selected(self, smoothing: float, menu: _Menu) -> Plan:
        """Greedy forward selection: from no term, add the best option while any gains."""
        plan, now = Plan(smoothing, {}), np.inf
        joint = self.joint(plan)
        while left := [o for names, own in menu.items() if names not in plan.options for o in own]:
            losses = [self.losses(joint + self.scores(option, smoothing)).mean() for option in left]
            if min(losses) > now - _SMALLEST_GAIN:
                break
            best, now = left[int(np.argmin(losses))], min(losses)
            plan, joint = plan.having(best.term.columns, best), joint + self.scores(best, smoothing)
        return plan


def _lead(losses: Floats, before: Floats) -> float:
    """By how many standard errors of the paired rows the mean loss fell."""
    gains = before - losses
    if gains.mean() < _SMALLEST_GAIN:
        return 0.0
    return float(gains.mean() * len(gains) ** 0.5 / max(gains.std(ddof=1), _SMALLEST_GAIN))


def _cuts(term: Term) -> bool:
    return "bins" in term.likelihood.uses


def _numeric_options(columns: tuple[str, ...]) -> list[Option]:
    terms = [
        Term(kind, columns) for kind, own in KINDS.items() if own.density or "bins" in own.uses
    ]
    cuts: tuple[Bins, ...] = (DEFAULT_BINS, SUPERVISED)
    return [Option(term, bins) for term in terms for bins in (cuts if _cuts(term) else (None,))]
