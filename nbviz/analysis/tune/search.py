"""The search behind auto-tune: a kind and a weight for each feature, and then pairs.

Terms add, so each is scored on held-out rows once, and every model that is tried is a weighted sum
of those scores. docs/performance.md gives the method and what it achieves.
"""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from math import isqrt
from typing import Any

import numpy as np

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.tune.pairs import scored_pairs
from nbviz.analysis.tune.weights import Weigher, Weighted, spread
from nbviz.arrays import Floats
from nbviz.likelihoods import KINDS
from nbviz.likelihoods.base import DEFAULT_BINS, Bins
from nbviz.likelihoods.edges import SUPERVISED
from nbviz.model.settings import Settings
from nbviz.model.terms import Term
from nbviz.model.training import Training
from nbviz.table.kinds import guess_kind
from nbviz.threads import one_blas_thread

MOST_PAIRS = 12
CAP, FLOOR = 100.0, 0.01  # Without them, one far value would decide a feature's weight.
BAG_SMOOTHINGS = (1.0, 0.3, 0.1, 0.03)  # Beside thousands of words, λ = 1 can drown the counts.
OWN_WEIGHTS = 80  # Weaker features than so many keep their kind, and share one weight.
PAIRED = 25  # Pairs are sought among this many features.
PROMISING = 2.5  # The least score statistic with which a pair enters,
BEYOND_DOUBT = 5.5  # or where nothing else tells the class, which luck alone seldom reaches.
_SOMETHING = 2.0
_PENALTY, _PAIR_PENALTY, _COMMON_PENALTY = 3.0, 6.0, 0.5
_PLAINER = 1.5  # How much more another kind must earn than the one that the column starts with.
_CELLS = 40_000_000  # Scores held at once, of the features' options or of the pairs.


@dataclass(frozen=True)
class Option:
    """One way to model a term's columns."""

    term: Term
    bins: Bins | None = None


@dataclass(frozen=True)
class Found:
    settings: Settings
    features: list[Term]  # Those with a weight of their own,
    scores: Floats  # and their held-out logs before it: (T, K − 1, n).


def search(folds: Folds, given: Settings, whole: Training, most_pairs: int = MOST_PAIRS) -> Found:
    """It keeps the given priors, costs, variance and gaps, and what is switched off.

    It starts afresh from the rest, so that tuning a tuned model inside a fold leaks nothing. A kind
    must suit the values of the `whole` table, of which these folds may be a part.
    """
    start = replace(
        given.plain(given.kinds), smoothing=1.0, variance_floor=FLOOR, cap=CAP, gaps=given.gaps
    )
    with one_blas_thread():
        found = _Search(folds, start, whole).run(most_pairs)
    kept = replace(
        found.settings, priors=given.priors, costs=given.costs, threshold=given.threshold
    )
    return replace(found, settings=kept)


class _Search:
    def __init__(self, folds: Folds, settings: Settings, whole: Training) -> None:
        self.whole = whole
        self.folds, self.settings, self.weigher = folds, settings, Weigher(folds, settings)
        self.room = _CELLS // (len(folds.rows) * len(folds.training.classes))

    def run(self, most_pairs: int) -> Found:
        self._choose_smoothing()
        strong, weak = self._shortlist()
        options, scores, informative = self._choose_kinds(strong)
        terms = scores
        if weak:
            terms = np.concatenate([scores, [reduce(np.add, map(self._score, weak))]])
        fit = self._fit(terms)
        if not informative:
            fit = replace(fit, weights=0 * fit.weights, centres=0 * fit.centres)
        # A feature that is worthless alone may be half of a pair, so none is ruled out.
        strength = (fit.weights[: len(options)] + 1e-3) * spread(scores)
        ranked = (options[at].term for at in np.argsort(-strength, kind="stable"))
        columns = [term.name for term in ranked if not term.likelihood.bag and not term.is_gap]
        pairs, fit = self._add_pairs(fit, columns[: min(PAIRED, isqrt(self.room))], most_pairs)
        groups = [_keys(option.term) for option in options]
        groups += [[name for option in weak for name in _keys(option.term)]] * bool(weak)
        keys: list[list[Any]] = [*groups, *([pair.columns] for pair in pairs)]
        rounded = [float(f"{weight:.2g}") if weight >= 0.005 else 0.0 for weight in fit.weights]
        weights = {key: w for own, w in zip(keys, rounded, strict=True) for key in own}
        useless = {pair.columns for pair in pairs if not weights[pair.columns]}
        settings = replace(
            self.settings,
            weights={key: w for key, w in weights.items() if w != 1 and key not in useless},
            pairs=tuple(pair for pair in pairs if pair.columns not in useless),
        )
        return Found(settings, [option.term for option in options], scores)

    def _fit(self, terms: Floats) -> Weighted:
        """Weights lean towards the best common one, which is 1 where naive Bayes is right."""
        (centre,) = self.weigher.fit(terms.sum(axis=0)[None], 0, _COMMON_PENALTY, 0).weights
        return self.weigher.fit(terms, centre, _PENALTY, centre)

    def _score(self, option: Option, **changes: Any) -> Floats:
        if option.bins:
            changes["column_bins"] = {option.term.name: option.bins}
        settings = replace(self.settings, **changes)
        return self.weigher.relative(self.folds.log_likelihood(settings, [option.term]))

    def _choose_smoothing(self) -> None:
        if bags := [Option(term) for term in self.settings.terms if term.likelihood.bag]:

            def loss(smoothing: float) -> float:
                terms = np.array([self._score(bag, smoothing=smoothing) for bag in bags])
                return self.weigher.fit(terms, 0, _COMMON_PENALTY, 0).loss + (smoothing != 1)

            self.settings = replace(self.settings, smoothing=min(BAG_SMOOTHINGS, key=loss))

    def _shortlist(self) -> tuple[list[Option], list[Option]]:
        """The terms that get a weight of their own, in the table's order, and the others."""
        every = [Option(term) for term in self.settings.terms]
        most = max(min(OWN_WEIGHTS, self.room // 5), 2)
        if len(every) <= most:
            return every, []
        promise = [self.weigher.promise_alone(self._score(each)[None])[0] for each in every]
        order = np.argsort(np.negative(promise), kind="stable")
        return [every[at] for at in sorted(order[:most])], [every[at] for at in order[most:]]

    def _menu(self, term: Term) -> list[Option]:
        """The kind that the automatic family would pick comes first."""
        features, name = self.folds.training.features, term.name
        if term.likelihood.bag or term.is_gap:
            return [Option(term)]
        if not term.likelihood.numeric and features[name].type != "number":
            return [Option(term)]
        curves = (kind for kind, own in KINDS.items() if own.density or "bins" in own.uses)
        kinds = dict.fromkeys([guess_kind(features, name, "auto").kind, term.kind, *curves])
        cuts = dict.fromkeys([DEFAULT_BINS, SUPERVISED, self.settings.estimation(term).bins])
        few = len(np.unique(features[name].numbers)) <= 2  # Then there is one shape to take.
        return [
            Option(Term(kind, term.columns), bins)
            for kind in kinds
            if kind in KINDS and not KINDS[kind].refusal(self.whole.encoded[Term(kind, (name,))])
            for bins in (cuts if "bins" in KINDS[kind].uses else [None])
        ][: 1 if few else None]

    def _choose_kinds(self, features: list[Option]) -> tuple[list[Option], Floats, bool]:
        """All options are weighed at once, and a feature keeps the one that then says most.

        The best of many options looks good by luck too. So a feature leaves its first option only
        if another adds something to a model of first options. And whether the features say
        anything at all is judged on the options together, or by one that is beyond doubt.
        """
        menus = [self._menu(feature.term) for feature in features]
        options = [option for menu in menus for option in menu]
        scores = np.array([self._score(option) for option in options])
        says = self.weigher.fit(scores, 0, _PENALTY, 0).weights * spread(scores)
        starts = np.cumsum([0, *map(len, menus)])
        news, chosen = self.weigher.promise(scores, self._fit(scores[starts[:-1]])), []
        for start, stop in pairwise(starts.tolist()):
            says[start] *= _PLAINER
            gains = (news[start + 1 : stop] > _SOMETHING).any()
            chosen.append(start + int(says[start:stop].argmax()) * bool(gains))
        kept = [options[at] for at in chosen]
        kinds = {
            name: option.term.kind
            for option in kept
            if not option.term.is_gap
            for name in option.term.columns
        }
        bins = {
            term.name: self.settings.estimation(term).bins for term in self.settings.using("bins")
        }
        bins |= {option.term.name: option.bins or DEFAULT_BINS for option in kept}
        bins = {name: own for name, own in bins.items() if own != DEFAULT_BINS}
        self.settings = replace(
            self.settings.with_kinds(kinds), bins=DEFAULT_BINS, column_bins=bins
        )
        together, *alone = self.weigher.promise_alone(
            np.concatenate([[scores.sum(axis=0)], scores])
        )
        return kept, scores[chosen], bool(together > _SOMETHING or max(alone) > BEYOND_DOUBT)

    def _add_pairs(
        self, fit: Weighted, columns: list[str], most: int
    ) -> tuple[list[Term], Weighted]:
        """One at a time, the most promising first, with all weights refitted after each."""
        columns = sorted(columns, key=self.folds.training.features.names.position.__getitem__)
        scored = scored_pairs(self.folds, self.settings, columns) if most else ()
        menu = {pair: self.weigher.relative(logs) for pair, logs in scored}
        terms, scores, pairs = list(menu), np.array(list(menu.values())), list[Term]()
        while terms and len(pairs) < most:
            taken = {pair.columns for pair in pairs}
            promise = self.weigher.promise(scores, fit) * [t.columns not in taken for t in terms]
            luck = np.sqrt(2 * np.log(len(terms) + 1))  # About the greatest of so many normals.
            needed = max(PROMISING, luck) if fit.weights.any() else BEYOND_DOUBT
            if promise[best := int(promise.argmax())] <= needed:
                break
            pairs.append(terms[best])
            fit = self.weigher.fit(
                np.concatenate([fit.terms, scores[[best]]]),
                fit.centres[0],
                np.append(fit.penalties, _PAIR_PENALTY),
                np.append(fit.weights, 0),
            )
        return pairs, fit


def _keys(term: Term) -> list[Any]:
    """Those in `weights` that make up a term's weight."""
    return list(term.columns) if term.likelihood.pooled else [term.key]
