"""A model as it is handed over: with what its predictions need, and no more of the rows."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import msgspec
import numpy as np

from nbviz.errors import Note
from nbviz.likelihoods.base import Likelihood, Statistic
from nbviz.likelihoods.binned import Binned
from nbviz.likelihoods.counts import Totals
from nbviz.likelihoods.gaussian import Moments
from nbviz.likelihoods.histogram import Histogram
from nbviz.likelihoods.phrases import Phrases
from nbviz.likelihoods.tally import Tally
from nbviz.likelihoods.trimmed import BinCounts, rounded_outwards, with_rare_as_one
from nbviz.model.saved import Reading, Saved
from nbviz.model.scorer import Model
from nbviz.model.search import Search
from nbviz.model.spec import ColumnSpec, PairSpec, Spec
from nbviz.model.spread import Spread
from nbviz.model.terms import Term
from nbviz.table.kinds import IGNORE
from nbviz.table.names import Vocabulary
from nbviz.wording import counted, joined, listed

FEWEST_ROWS = 20  # A value in fewer is rare: it may point to a person.
_EVERYTHING = "It holds every value that was counted, with its classes. Treat it like the table."
ALREADY_TRIMMED = (
    "This model was opened from a file that held only what its predictions need. To save "
    "everything, fit it again on its table."
)


def trimmed(saved: Saved) -> Saved:
    model = saved.model
    scenarios = in_used_columns(saved.scenarios, model)
    return Saved(trimmed_model(model), scenarios, _reading(saved.reading, model))


def in_used_columns(
    scenarios: Mapping[str, Mapping[str, Any]], model: Model
) -> dict[str, dict[str, Any]]:
    """A pinned row's ID or name is not given away with the model."""
    used = {*model.used, *model.inputs}
    return {
        name: {column: value for column, value in row.items() if column in used}
        for name, row in scenarios.items()
    }


def trimmed_model(model: Model) -> Model:
    """It predicts exactly as the whole one does."""
    whole = model.statistics
    if whole.stated:
        return model
    in_use = {id(whole.serving(term)): part.likelihood for term, part in model.terms.items()}
    terms: dict[Term, Statistic] = {}
    for term, statistic in whole.terms.items():
        if likelihood := in_use.get(id(statistic)):
            codes = tuple(coded for coded in term.codes if coded[0] in likelihood.columns)
            terms[replace(term, columns=likelihood.columns, codes=codes)] = _needed(likelihood)
    statistics = replace(whole, terms=terms, spreads=_spreads(model), trimmed=True)
    settings = model.settings.with_spec(trimmed_spec(model.settings.spec))
    search = _search(model.tuned, settings.spec) if model.tuned else None
    return replace(Model.of(statistics, settings), tuned=search, named=model.named)


def _spreads(model: Model) -> dict[str, Spread]:
    """Of the numbers in use. A model that has no cells for one gets them before its values go."""
    spreads = {}
    for name, (own, *_) in model.touching.items():
        statistic = own.likelihood.statistic
        if name in model.statistics.spreads:
            spreads[name] = model.statistics.spreads[name]
        elif isinstance(statistic, Histogram):
            spreads[name] = Spread(statistic.values, statistic.counts.sum(axis=0))
    return spreads


def _needed(likelihood: Likelihood[Any, Any]) -> Statistic:
    """The part of its statistic that a likelihood is estimated from."""
    statistic: Statistic = likelihood.statistic
    if isinstance(likelihood, Binned):
        bins = BinCounts.cut(likelihood.statistic, likelihood.edges, likelihood.estimation.bins)
        return bins.in_range(*rounded_outwards(bins.low, bins.high))
    if isinstance(statistic, Moments | Histogram):
        low, high = rounded_outwards(statistic.low, statistic.high)
        return replace(statistic, low=low, high=high)
    if isinstance(statistic, Totals):
        kept = statistic.vocabulary.locate(likelihood.columns)
        ranges = np.array([*map(rounded_outwards, statistic.low[kept], statistic.high[kept])])
        columns = Vocabulary(likelihood.columns)
        return Totals(columns, statistic.counts[:, kept], low=ranges[:, 0], high=ranges[:, 1])
    if (members := likelihood.members) and members.other is not None:
        assert isinstance(statistic, Tally)
        common = compress(members.values, members.cells != members.other)
        rare = Vocabulary(common).locate(statistic.vocabulary.names) < 0
        return with_rare_as_one(statistic, rare, likelihood.estimation)
    if isinstance(likelihood, Phrases):
        return likelihood.statistic.only(likelihood.seen).without_prints()
    return statistic.without_prints() if isinstance(statistic, Tally) else statistic


def trimmed_spec(spec: Spec, off: Collection[str] | None = None) -> Spec:
    """Without the edges and pools of the columns that are `off`: by default, its own."""
    its_own = {name for name, kind in spec.kinds.items() if kind == IGNORE}
    columns = {name: _bare(spec.column(name)) for name in off or its_own if name in spec.columns}
    pairs = tuple(pair for pair in spec.pairs if its_own.isdisjoint(pair.columns))
    return spec.with_columns(columns).but(pairs=pairs)


def _bare(column: ColumnSpec) -> ColumnSpec:
    """With only the settings that can hold none of its values."""
    kept = ("kind", "direction", "any_shape", "weight", "gap", "gap_weight", "date_parts")
    return ColumnSpec(**{name: getattr(column, name) for name in kept})


def _search(search: Search, now: Spec) -> Search:
    """It still tells which columns and pairs were taken out since, but not where it cut them."""
    off = [name for name, kind in now.kinds.items() if kind == IGNORE]

    def pair_without_edges(pair: PairSpec) -> PairSpec:
        if now.pair_of(pair.columns):
            return pair
        return msgspec.structs.replace(pair, edges=tuple(side and (0.0,) for side in pair.edges))

    def bare(spec: Spec) -> Spec:
        spec = trimmed_spec(spec, off)
        return spec.but(pairs=tuple(map(pair_without_edges, spec.pairs)))

    return search.but(start=bare(search.start), result=bare(search.result))


def notes_needed(notes: Iterable[Note], model: Model) -> list[Note]:
    """Of the notes on reading its table, those that a file to score could bring again."""
    needed = {None, model.statistics.target, *model.inputs}
    return [note for note in notes if note.column in needed]


def _reading(reading: Reading, model: Model) -> Reading:
    """A column that is off may still pick the rows, or have a role."""
    conditions = " ".join(reading.framing.where)
    off = set(model.columns) - set(model.inputs) - set(vars(reading.roles).values())
    missing_in = tuple(
        (name, word) for name, word in reading.missing_in if name not in off or name in conditions
    )
    notation = reading.notation
    # A checksum does not say which column its note is on.
    if any(name in off for term in model.statistics.terms for name in term.columns):
        notation = notation.with_notes(())
    return replace(reading, missing_in=missing_in, notation=notation)


@dataclass(frozen=True)
class Rare:
    """How many values of each column a model needs, though under `FEWEST_ROWS` rows have them."""

    names: Mapping[str, int]  # Categories, words and phrases.
    numbers: Mapping[str, int]  # The centres of Parzen windows.

    @classmethod
    def of(cls, model: Model) -> "Rare":
        names, numbers = dict[str, int](), dict[str, int]()
        for term in () if model.statistics.stated else model.settings.features:
            likelihood = model.terms[term].likelihood
            if isinstance(likelihood, Binned) or likelihood.pooled:
                continue
            statistic = _needed(likelihood)
            if isinstance(statistic, Tally | Histogram):
                rows = statistic.counts.sum(axis=0)
                if isinstance(statistic, Tally) and statistic.joined_under:
                    rows = rows[:-1]  # The last has no name.
                if rare := int(np.count_nonzero((rows > 0) & (rows < FEWEST_ROWS))):
                    (numbers if likelihood.numeric else names)[term.name] = rare
        return cls(names, numbers)


def rare_in_words(rare: Mapping[str, int]) -> str:
    """Empty if there are none."""
    if not rare:
        return ""
    most = sorted(rare, key=rare.__getitem__, reverse=True)
    where = [f"{rare[name]:,} in {listed([name])}" for name in most[:3]]
    if others := most[3:]:
        where.append(f"{sum(map(rare.__getitem__, others)):,} in other columns")
    values = counted(sum(rare.values()), "value")
    place = f": {joined(where)}" if len(most) > 1 else f", in {listed(most)}"
    return f"Its predictions need {values} seen under {FEWEST_ROWS} times{place}."


def revealed(saved: Saved, everything: bool, rare: Rare) -> list[str]:
    """What its file tells of single rows, in sentences."""
    sentences = []
    if everything:
        sentences.append(ALREADY_TRIMMED if saved.model.statistics.trimmed else _EVERYTHING)
    sentences.append(rare_in_words({**rare.names, **rare.numbers}))
    if pinned := list(saved.scenarios):
        sentences.append(f"It holds {counted(len(pinned), 'pinned row')}: {listed(pinned)}.")
    return list(filter(None, sentences))
