"""What a browser needs to redraw a row's arithmetic as values and λ move: every term, beforehand.

The payload is plain JSON, in which a log of −∞ is null. It needs no training rows. A table of logs
has a layer for each of the L values of λ, or just one if λ does not change it.

    classes, target, smoothings (L), temperature, costs, coefficient
    shown:    the classes' positions, in the order in which to show them
    threshold: {at, share, text}, or null
    prior:    {logs (L × K), how (K)}
    before:   the starting row's log posterior (L × K)
    controls: [a `Control`]
    texts:    [{column, label, text, edited}]
    factors:  [{name, column, control, reads, logs (L × states × K), raw, weight, says, say}]
    rest:     {label, logs (L × K), moving: [{reads, logs}]}, all that has no line. What is
              `moving` is pairs of words, which go when a slider takes one of their words out.

Each of a factor's `reads` is {control, steps}, with a step for each stop and a last for unknown.
Its state is the sum of the steps, so a pair is a two-way table. `say` (L × states) gives each
state's place in `says`: {value, within, how (K), silent, density}, or null for a count of 0.
`control` is the one on its line, if any. `raw` is like `logs`, before the cap and the weight, if
the model has those.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.explain.controls import (
    Control,
    Handle,
    chosen,
    column_control,
    ranked,
    word_control,
)
from nbviz.analysis.explain.inputs import TextInput, inputs_of
from nbviz.analysis.explain.sensitivity import against_smoothing
from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Factor
from nbviz.likelihoods.pair import side
from nbviz.model.explanation import Explanation, as_coded
from nbviz.model.scorer import Model
from nbviz.model.tabulation import Tabulator, words
from nbviz.model.terms import FittedTerm
from nbviz.model.worksheet import prior_arithmetic
from nbviz.table.features import Features
from nbviz.wording import counted, threshold_percent

Payload = dict[str, Any]


def smoothings_of(model: Model) -> tuple[float, ...]:
    """The stops of λ. A stated model has just one, since it has no counts to smooth."""
    return (model.settings.smoothing,) if model.statistics.stated else model.settings.smoothings


def panel(
    why: Explanation,
    before: Explanation | None = None,
    handles: Sequence[Handle] | None = None,
    whole: Collection[str] = (),
) -> Payload:
    """`before` is the row that a what-if started from. By default the strongest get a line.

    The sliders of the `whole` columns stop at whole numbers.
    """
    before, model = before or why, why.model
    smoothings, stated = smoothings_of(model), model.statistics.stated
    sheet = _Sheet(why, Tabulator(model, smoothings))
    handles = chosen(ranked(why, before)) if handles is None else handles
    sheet.lay_out(handles, before, whole)
    for part in model.terms.values():
        sheet.add(part, before)
    place = {handle: at for at, handle in enumerate(handles)}
    was = before.verdict if stated else against_smoothing(before, smoothings)
    target = model.statistics.target
    rest = sheet.rest + np.zeros((len(smoothings), len(why.names)))
    costs = model.settings.costs
    threshold = None
    if model.settings.threshold:
        position, share = model.settings.threshold
        threshold = {"at": position, "share": share, "text": threshold_percent(share)}
    factors = sorted(sheet.factors, key=lambda line: place.get(line[0], len(place)))
    return {
        "classes": list(why.names),
        "shown": list(why.names.order),
        "target": why.called(target) if target and target not in model.names else "",
        "smoothings": list(smoothings),
        "temperature": model.settings.temperature,
        "costs": [list(row) for row in costs] if costs else None,
        "threshold": threshold,
        "coefficient": why.log_coefficient,
        "prior": {
            "logs": _json(sheet.tabulator.priors),
            "how": prior_arithmetic(model, symbolic=True),
        },
        "before": _json(was.log_posterior.T),
        "controls": [vars(control) for control in sheet.controls],
        "texts": sheet.texts,
        "factors": [factor for _, factor in factors],
        "rest": {
            "label": counted(sheet.hidden, "other") if sheet.hidden else "",
            "logs": _json(rest),
            "moving": sheet.moving,
        },
    }


@dataclass
class _Sheet:
    why: Explanation
    tabulator: Tabulator
    shown: set[Handle] = field(default_factory=set)
    controls: list[Control] = field(default_factory=list)
    places: dict[Handle, int] = field(default_factory=dict)
    texts: list[Payload] = field(default_factory=list)
    factors: list[tuple[Handle, Payload]] = field(default_factory=list)
    moving: list[Payload] = field(default_factory=list)
    rest: Any = 0.0
    hidden: int = 0

    def lay_out(
        self, handles: Sequence[Handle], before: Explanation, whole: Collection[str]
    ) -> None:
        why = self.why
        inputs = inputs_of(why.model, whole)
        self.shown = set(handles)
        for column, word in handles:
            feature, start, control = inputs[column], before.cells[column], None
            if not isinstance(feature, TextInput):
                control = column_control(why, feature, start)
            elif word:
                control = word_control(why, feature, word, start)
            else:
                text = feature.read(why.cells[column])
                box = {"column": column, "label": why.called(column), "text": text or ""}
                self.texts.append(box | {"edited": text != feature.read(start)})
            if control:
                self.places[column, word] = len(self.controls)
                self.controls.append(control)

    def add(self, part: FittedTerm, before: Explanation) -> None:
        term, row = part.term, self.why.row
        shown = [name for name in term.columns if (name, "") in self.shown]
        if part.likelihood.phrases:
            self._phrases(part, before)
        elif part.likelihood.text:
            self._words(part)
        elif part.likelihood.pooled:
            for name in shown:
                self._single(part, name)
            if others := [name for name in term.columns if name not in shown]:
                self._hide(part, term.encode(self.why.features, others), len(others))
        elif not shown:
            self._hide(part, row[term], 1)
        elif term.is_pair:
            self._pair(part)
        else:
            self._single(part, shown[0])

    def _hide(self, part: FittedTerm, data: Any, factors: int) -> None:
        self.rest = self.rest + self.tabulator.logs(part, data)[:, 0]
        self.hidden += factors

    def _values(self, column: str) -> list[Any]:
        """Each stop and then unknown, or the row's own value if the column has no slider."""
        at = self.places.get((column, ""))
        return [self.why.cells[column]] if at is None else [*self.controls[at].values, None]

    def _stops(self, columns: Sequence[str], picks: Sequence[Ints] = ()) -> Features:
        """Rows of these columns' values: all of them, or those at some positions."""
        cells = [np.fromiter(self._values(name), object) for name in columns]
        if picks:
            cells = [values[at] for values, at in zip(cells, picks, strict=True)]
        rows = Features(list(columns), pd.RangeIndex(len(cells[0])), cells.__getitem__)
        return rows.typed(self.why.model.statistics.schema)

    def _reads(self, handle: Handle, steps: Ints) -> list[Payload]:
        at = self.places.get(handle)
        return [] if at is None else [{"control": at, "steps": steps.tolist()}]

    def _single(self, part: FittedTerm, column: str) -> None:
        handle, rows = (column, ""), self._stops([column])
        data, steps = part.term.encode(rows, [column]), np.arange(len(rows))
        if (cells := self.tabulator.cells(part, data)) is not None:
            keys = 2 * cells.astype(np.intp) + (steps == steps[-1])  # Unknown is not unseen.
            _, first, steps = np.unique(keys, return_index=True, return_inverse=True)
            data, rows = data[first], rows.take(first)
        is_main = part is self.why.model.touching[column][0]
        name = self.why.called(column if is_main else part.term.name)
        self._tabulate(part, data, handle, name, self._reads(handle, steps), is_main, rows)

    def _pair(self, part: FittedTerm) -> None:
        """Its two-way table, from one value in each cell that the sliders can reach."""
        term, firsts, steps = part.term, [], []
        for name, edges in zip(term.columns, term.edges, strict=True):
            stops = self._stops([name])
            places = side(stops.without_codes(dict(term.codes)), name, edges).codes
            keys = 2 * places.astype(np.intp) + stops[name].missing  # A code is not unknown.
            _, first, cells = np.unique(keys, return_index=True, return_inverse=True)
            firsts.append(first)
            steps.append(cells)
        across, up = ((name, "") for name in term.columns)
        reads = self._reads(across, steps[0] * len(firsts[1])) + self._reads(up, steps[1])
        picks = [mesh.ravel() for mesh in np.meshgrid(*firsts, indexing="ij")]
        name = " × ".join(map(self.why.called, term.columns))
        rows = self._stops(term.columns, picks)
        self._tabulate(part, term.encode(rows), ("", ""), name, reads, features=rows)

    def _words(self, part: FittedTerm) -> None:
        (column,) = part.term.columns
        times = {
            factor.value: factor.times
            for factor in self.why.factors
            if factor.is_word and factor.column == column
        }
        for word in [word for name, word in self.shown if name == column and word]:
            handle = (column, word)
            at = self.places.get(handle)
            now = times.pop(word, 0)
            counts = [now] if at is None else self.controls[at].values
            if any(counts):
                reads = self._reads(handle, np.append(np.arange(len(counts)), 0))
                data = words([{word: count} for count in counts])
                self._tabulate(part, data, handle, f"“{word}”", reads, has_control=True)
        if times:
            self._hide(part, words([times]), len(times))

    def _phrases(self, part: FittedTerm, before: Explanation) -> None:
        """A word or a pair counts while the sliders of all its words say that they are present."""
        (column,) = part.term.columns
        feature = TextInput(self.why.model, column)
        text, start = (feature.read(row.cells[column]) for row in (self.why, before))
        sliding = {word for name, word in self.places if name == column}
        whole = feature.unblanked(text, start)
        gone = feature.pieces(whole).keys() - feature.pieces(text).keys() - sliding
        fixed = {}
        for term in dict.fromkeys([*feature.term_names(whole), *sorted(sliding)]):
            handle, needed = (column, term), dict.fromkeys(feature.words_in(term))
            if gone & needed.keys():
                continue
            steps = np.array([0, 1, 0])
            reads = [read for word in needed for read in self._reads((column, word), steps)]
            if not reads and handle not in self.shown:
                fixed[term] = 1
                continue
            data = words([*({term: 0} for _ in reads), {term: 1}])
            if handle in self.shown:
                self._tabulate(part, data, handle, f"“{term}”", reads, has_control=True)
                continue
            self.hidden += 1
            if (logs := self.tabulator.logs(part, data)).any():
                self.moving.append({"reads": reads, "logs": _json(logs)})
        if fixed:
            self._hide(part, words([fixed]), len(fixed))

    def _tabulate(
        self,
        part: FittedTerm,
        data: Any,
        handle: Handle,
        name: str,
        reads: list[Payload],
        has_control: bool = False,
        features: Features | None = None,
    ) -> None:
        """`features` are the rows that `data` encodes, if they may hold codes."""
        logs, weight = self.tabulator.logs(part, data), part.weight(handle[0])
        say = np.arange(logs.shape[1])
        if not part.likelihood.bag and self.tabulator.cells(part, data) is None:
            heard = logs[-1].any(axis=1)  # A curve has the same arithmetic wherever it counts.
            say[heard] = heard.argmax()
        rows, say = np.unique(say, return_inverse=True)
        layers = self.tabulator.factors(part, data, rows.tolist())
        if features is not None and part.term.codes:
            for layer in layers:
                for at, (one, row) in enumerate(zip(layer, rows, strict=True)):
                    layer[at] = one and as_coded(one, part.term, features, row)
        says, places = _each_once(layers)
        changed = weight != 1 or part.cap is not None
        factor = {
            "name": name,
            "column": handle[0],
            "word": handle[1],
            "control": self.places.get(handle) if has_control else None,
            "reads": reads,
            "logs": _json(logs),
            "raw": _json(self.tabulator.raw(part, data)) if changed else None,
            "weight": weight,
            "says": says,
            "say": places[:, say].tolist(),
        }
        self.factors.append((handle, factor))


def _each_once(layers: Sequence[Sequence[Factor | None]]) -> tuple[list[Any], Ints]:
    """What these factors say, without repeats, and where each one's stands in that list."""
    captions = [[_caption(factor) for factor in layer] for layer in layers]
    distinct = {repr(caption): caption for layer in captions for caption in layer}
    place = {text: at for at, text in enumerate(distinct)}
    places = [[place[repr(caption)] for caption in layer] for layer in captions]
    return list(distinct.values()), np.array(places)


def _caption(factor: Factor | None) -> Mapping[str, Any] | None:
    if factor is None:
        return None
    return {
        "value": factor.value,
        "within": factor.within,
        "how": factor.arithmetic,
        "silent": factor.silent,
        "density": factor.density,
        "times": factor.times,
    }


def _json(logs: Floats) -> Any:
    finite = np.isfinite(logs)
    if finite.all():
        return logs.tolist()
    return np.where(finite, logs.astype(object), np.array(None)).tolist()
