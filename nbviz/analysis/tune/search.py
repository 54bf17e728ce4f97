"""The search behind auto-tune: a kind and a weight for each feature, and then gaps and pairs.

Terms add, so each is scored on held-out rows once, and every model that is tried is a weighted sum
of those scores. docs/reference/accuracy.md says what it achieves.

Terms are scored on 5 folds, with λ = 1, CAP and FLOOR. With text or counts, λ is the best of
BAG_SMOOTHINGS. A text is tried as words and as phrases, each at its best λ.

1. Kinds. A number is tried as Gaussian, lognormal, Parzen, 6 bins and supervised bins, all weighed
   at once. It leaves its automatic kind only if another has a score statistic over 2, and 1.5 times
   its weight × spread.
2. Weights. L-BFGS-B minimises the summed log loss + 3 Σ(w − w₀)² over w ≥ 0, where w₀ is the best
   common weight. If the features cannot be told from noise, every weight is 0, leaving the prior.
3. Gaps. They enter by the same rule as pairs, with a penalty of 3.
4. Pairs. Every two of the strongest features are scored on grids of equal frequency, with 4 and 8
   cells a side (4 and 6 on a small table). The best enters while Rao's score statistic is over both
   PROMISING and √(2 ln candidates). Its penalty is 6, and all weights are then refitted.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import pairwise
from math import isqrt
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.tune.pairs import scored_pairs
from nbviz.analysis.tune.scorecard import in_steps, merged_steps
from nbviz.analysis.tune.steps import FEWEST_ROWS
from nbviz.analysis.tune.weights import Weigher, Weighted, spread
from nbviz.arrays import Floats
from nbviz.likelihoods import KINDS
from nbviz.likelihoods.base import DEFAULT_BINS
from nbviz.likelihoods.edges import SUPERVISED
from nbviz.model.search import Goal
from nbviz.model.settings import Settings
from nbviz.model.spec import RULE, WEIGHTING, Bins, Spec
from nbviz.model.terms import Term
from nbviz.model.training import Training
from nbviz.table.kinds import guess_kind
from nbviz.threads import one_blas_thread

CAP, FLOOR = 100.0, 0.01  # Without them, one far value would decide a feature's weight.
BAG_SMOOTHINGS = (1.0, 0.3, 0.1, 0.03)  # Beside thousands of words, λ = 1 can drown the counts.
OWN_WEIGHTS = 80  # Weaker features than so many keep their kind, and share one weight.
PAIRED = 25  # Pairs are sought among this many features.
PROMISING = 2.5  # The least score statistic with which a gap or a pair enters,
BEYOND_DOUBT = 5.5  # or where nothing else tells the class, which luck alone seldom reaches.
_SOMETHING = 2.0
FEWEST_GAPS = 5  # Missing values, for their absence to be tried as evidence.
_PENALTY, _PAIR_PENALTY, _COMMON_PENALTY = 3.0, 6.0, 0.5
_PLAINER = 1.5  # How much more another kind must earn than the one that the column starts with.
_OTHER_TEXT_KIND = 3.0  # What it must gain in summed log loss.
_OVERLAP = 0.6  # The least correlation of two features' evidence, within the classes.
_CELLS = 40_000_000  # Scores held at once, of the features' options or of the pairs.


@dataclass(frozen=True)
class Option:
    """One way to model a term's columns."""

    term: Term
    bins: Bins | None = None


class Searcher:
    """It keeps the rule, the variance, gaps, pools and directions, and what is switched off.

    It starts afresh from the rest. A kind must suit the values of the `whole` table, of which these
    folds may be a part.
    """

    def __init__(self, folds: Folds, start: Settings, whole: Training, goal: Goal) -> None:
        self.folds, self.start, self.whole, self.goal = folds, start, whole, goal
        plain = start.spec.without([*WEIGHTING, "priors", "costs", "threshold", "temperature"])
        self.settings = start.with_spec(plain.but(smoothing=1.0, variance_floor=FLOOR, cap=CAP))
        if len(start.features) > 1:
            self.settings = self.settings.without_units([goal.unit, folds.training.unit])
        off = (name for name, kind in self.settings.kinds.items() if kind != start.kinds[name])
        self._units = {name: plain.columns[name] for name in off}
        self.weigher = Weigher(folds, self.settings)
        self.room = _CELLS // (len(folds.rows) * len(folds.training.classes))
        # The features with a weight of their own, and their held-out logs before it: (K − 1, n).
        self._scores: dict[Term, Floats] = {}

    def best(self) -> Settings:
        with one_blas_thread():
            return self.start.with_spec(
                self._run().with_columns(self._units).taking(RULE, self.start.spec)
            )

    def overlapping(self, best: Settings) -> list[list[Term]]:
        """Groups of features whose evidence moves together and is discounted, strongest first."""
        features, labels = list(self._scores), self.folds.labels
        left = np.array(list(self._scores.values()))
        for label in np.unique(labels):
            left[:, :, labels == label] -= left[:, :, labels == label].mean(axis=2, keepdims=True)
        left = left.reshape(len(left), -1)
        weights = np.array([best.weight(term) for term in features])
        lengths = np.maximum(np.linalg.norm(left, axis=1), 1e-9)
        alike = (left @ left.T / np.outer(lengths, lengths) >= _OVERLAP) & (weights < 0.85)
        owner = connected_components(alike & alike.T)[1]
        strength = np.bincount(owner, weights * lengths)
        groups = (np.flatnonzero(owner == at) for at in np.argsort(-strength) if strength[at] > 0)
        return [[features[at] for at in group] for group in groups if len(group) > 1]

    def _run(self) -> Spec:
        stepped: list[str] = []
        if self.goal.scorecard:
            self.settings, stepped = in_steps(self.weigher, self.settings, self.goal.keep)
            if self.goal.pools_rare:
                self.settings = self.settings.but(min_rows=self.start.spec.min_rows or FEWEST_ROWS)
        if self.goal.tries_phrases:
            self._choose_text_kinds()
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
        gaps, fit = self._add(
            fit, self._gaps(columns) if self.goal.tries_gaps else {}, len(columns), _PENALTY
        )
        pairs, fit = self._add(fit, self._pairs(columns), self.goal.most_pairs, _PAIR_PENALTY)
        self._scores = {option.term: logs for option, logs in zip(options, scores, strict=True)}
        rounded = iter(float(f"{w:.2g}") if w >= 0.005 else 0.0 for w in fit.weights)
        rows, spec = self.folds.training, self.settings.spec
        spec = spec.with_each("bins", {n: merged_steps(rows, self.settings, n) for n in stepped})
        for option in options:
            spec = spec.with_weight(option.term, next(rounded))
        if weak:
            spec = _with_one_weight(spec, [option.term for option in weak], next(rounded))
        for extra, weight in zip((*gaps, *pairs), rounded, strict=True):
            if weight:
                added = (
                    spec.with_pair(extra)
                    if extra.is_pair
                    else spec.with_gap(extra.columns[0], True)
                )
                spec = added.with_weight(extra, weight)
        return spec

    def _fit(self, terms: Floats) -> Weighted:
        """Weights lean towards the best common one, which is 1 where naive Bayes is right."""
        (centre,) = self.weigher.fit(terms.sum(axis=0)[None], 0, _COMMON_PENALTY, 0).weights
        return self.weigher.fit(terms, centre, _PENALTY, centre)

    def _score(self, option: Option, **changes: Any) -> Floats:
        settings = self.settings.but(**changes) if changes else self.settings
        if option.bins:
            settings = settings.with_column(option.term.name, bins=option.bins)
        terms = option.term.leaving_out(settings.codes).with_its_codes  # They share one weight.
        return self.weigher.relative(self.folds.log_likelihood(settings, terms))

    def _choose_text_kinds(self) -> None:
        """Words, or phrases. Each is judged at its best λ, and the given kind wins a near tie."""

        def loss(given: Term, kind: str) -> float:
            option = Option(Term(kind, given.columns))
            scores = (self._score(option, smoothing=smoothing) for smoothing in BAG_SMOOTHINGS)
            best = min(self.weigher.fit(logs[None], 0, _COMMON_PENALTY, 0).loss for logs in scores)
            return best if kind == given.kind else best + _OTHER_TEXT_KIND

        kinds = [kind for kind, likelihood in KINDS.items() if likelihood.text]
        for term in self.settings.features:
            if term.likelihood.text and term.name not in self.goal.keep:
                best = min(kinds, key=partial(loss, term))
                self.settings = self.settings.with_kinds({term.name: best})

    def _choose_smoothing(self) -> None:
        if bags := [Option(term) for term in self.settings.terms if term.likelihood.bag]:

            def loss(smoothing: float) -> float:
                terms = np.array([self._score(bag, smoothing=smoothing) for bag in bags])
                return self.weigher.fit(terms, 0, _COMMON_PENALTY, 0).loss + (smoothing != 1)

            self.settings = self.settings.but(smoothing=min(BAG_SMOOTHINGS, key=loss))

    def _shortlist(self) -> tuple[list[Option], list[Option]]:
        """The terms that get a weight of their own, in the table's order, and the others."""
        options = [Option(term) for term in self.settings.terms if not term.is_code]
        most = max(min(OWN_WEIGHTS, self.room // 5), 2)
        if len(options) <= most:
            return options, []
        promise = [self.weigher.promise_alone(self._score(option)[None])[0] for option in options]
        order = np.argsort(np.negative(promise), kind="stable")
        return [options[at] for at in sorted(order[:most])], [options[at] for at in order[most:]]

    def _menu(self, term: Term) -> list[Option]:
        """The kind that the automatic family would pick comes first."""
        features, name = self.folds.training.features, term.name
        if term.likelihood.bag or term.is_gap:
            return [Option(term)]
        if self.goal.scorecard or name in self.goal.keep:
            bins = self.settings.estimation(term).bins if "bins" in term.likelihood.uses else None
            return [Option(term, bins)]
        if not term.likelihood.numeric and features[name].type != "number":
            return [Option(term)]
        curves = (
            kind
            for kind, likelihood in KINDS.items()
            if likelihood.density or "bins" in likelihood.uses
        )
        codes = self.settings.codes.get(name, ())
        kinds = dict.fromkeys([guess_kind(features, name, "auto", codes).kind, term.kind, *curves])
        if self.settings.direction_of(name):
            kinds = {term.kind: None}
        cuts = dict.fromkeys([DEFAULT_BINS, SUPERVISED, self.settings.estimation(term).bins])
        # Two values have only one shape to take.
        few = len(np.unique(features[name].without(codes).numbers)) <= 2
        terms = (self.settings.term(kind, name) for kind in kinds if kind in KINDS)
        menu = [
            Option(other, bins)
            for other in terms
            if not other.likelihood.refusal(self.whole.encoded[other])
            for bins in (cuts if "bins" in other.likelihood.uses else [None])
        ]
        return menu[:1] if few else menu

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
        news = self.weigher.promise(scores, self._fit(scores[starts[:-1]]))
        chosen = []
        for start, stop in pairwise(starts.tolist()):
            says[start] *= _PLAINER
            gains = (news[start + 1 : stop] > _SOMETHING).any()
            chosen.append(start + int(says[start:stop].argmax()) if gains else start)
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
        bins = {name: cuts for name, cuts in bins.items() if cuts != DEFAULT_BINS}
        spec = self.settings.with_kinds(kinds).spec.without(["bins"]).with_each("bins", bins)
        self.settings = self.settings.with_spec(spec)
        together, *alone = self.weigher.promise_alone(
            np.concatenate([[scores.sum(axis=0)], scores])
        )
        return kept, scores[chosen], bool(together > _SOMETHING or max(alone) > BEYOND_DOUBT)

    def _gaps(self, columns: list[str]) -> dict[Term, Floats]:
        """The gaps of those columns that have enough, each with its held-out logs."""
        features = self.folds.training.features
        fewest = FEWEST_ROWS if self.goal.scorecard else FEWEST_GAPS
        gaps = (
            Term("gap", (name,))
            for name in columns
            if name not in self.settings.gaps and features[name].missing.sum() >= fewest
        )
        return {gap: self._score(Option(gap)) for gap in gaps}

    def _pairs(self, columns: list[str]) -> dict[Term, Floats]:
        """The pairs among the strongest columns, each with its held-out logs."""
        if self.goal.scorecard or not self.goal.most_pairs:
            return {}
        free = [name for name in columns if not self.settings.direction_of(name)]
        position = self.folds.training.features.names.position
        paired = sorted(free[: min(PAIRED, isqrt(self.room))], key=position.__getitem__)
        scored = scored_pairs(self.folds, self.settings, paired)
        return {pair: self.weigher.relative(logs) for pair, logs in scored}

    def _add(
        self, fit: Weighted, menu: Mapping[Term, Floats], most: int, penalty: float
    ) -> tuple[list[Term], Weighted]:
        """One at a time, the most promising first, with all weights refitted after each."""
        terms, scores = list(menu), np.array(list(menu.values()))
        added: list[Term] = []
        while terms and len(added) < most:
            taken = {term.columns for term in added}
            promise = self.weigher.promise(scores, fit) * [t.columns not in taken for t in terms]
            luck = np.sqrt(2 * np.log(len(terms) + 1))  # About the greatest of so many normals.
            needed = max(PROMISING, luck) if fit.weights.any() else BEYOND_DOUBT
            if promise[best := int(promise.argmax())] <= needed:
                break
            added.append(terms[best])
            fit = self.weigher.fit(
                np.concatenate([fit.terms, scores[[best]]]),
                centres=fit.centres[0],
                penalties=np.append(fit.penalties, penalty),
                start=np.append(fit.weights, 0),
            )
        return added, fit


def _with_one_weight(spec: Spec, terms: list[Term], weight: float) -> Spec:
    gaps = [term.columns[0] for term in terms if term.is_gap]
    columns = [name for term in terms if not term.is_gap for name in term.columns]
    spec = spec.with_each("gap_weight", dict.fromkeys(gaps, weight))
    return spec.with_each("weight", dict.fromkeys(columns, weight))
