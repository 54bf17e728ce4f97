"""Another file's rows, read as a model would have them. Every surface that scores a file asks here.

What training knew settles what the file leaves open, each time with a note.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Ints, Mask
from nbviz.errors import Count, InputError, Note
from nbviz.likelihoods.tally import Tally
from nbviz.model.conforming import MATCH_BY_HAND, Conformer
from nbviz.model.saved import Reading
from nbviz.model.scorer import Model
from nbviz.model.training import Training
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary
from nbviz.table.reader import ReadOptions, Source, Table, read
from nbviz.table.reading.notation import checksum
from nbviz.table.schema import Schema
from nbviz.table.target import match_labels
from nbviz.wording import listed


@dataclass(frozen=True)
class OtherRows:
    table: Table  # As the file has it.
    features: Features  # Under the model's names, in its spellings and on its scales.
    # How many training rows each is comparable to, unless that is 1: none if it is outside the
    # model's conditions, and else its count.
    cases: Floats | None
    truth: Ints | None  # Each row's class, or -1. None if the file lacks the target.
    notes: tuple[Note, ...]
    usual_notes: tuple[Note, ...]  # Those that are true of the training file too.

    def labelled(self, model: Model) -> Training | None:
        """The rows whose class is known."""
        if self.truth is None or not len(rows := np.flatnonzero(self.truth >= 0)):
            return None
        statistics = model.statistics
        features = self.features if len(rows) == len(self.truth) else self.features.take(rows)
        return Training(features, self.truth[rows], statistics.classes, statistics.target)


class Reader(Conformer):
    """Reads one file for a model: whole, or in chunks that all follow the same decisions."""

    def __init__(
        self,
        model: Model,
        reading: Reading | None = None,
        options: ReadOptions | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(reading, options, columns)
        self._model = model

    @cached_property
    def _columns(self) -> Schema:
        """Without the parts of dates, or a file's own "day_month" would pass for "day (month)"."""
        return {name: self._model.statistics.schema[name] for name in self._model.columns}

    @cached_property
    def _schema(self) -> Schema:
        statistics = self._model.statistics
        if statistics.target is None:
            return self._columns
        numeric = self._reading.cut or statistics.classes.dtype.kind in "iuf"
        return {statistics.target: "number" if numeric else "word", **self._columns}

    def read(self, source: Source) -> OtherRows:
        return self.rows(read(source, *self.how))

    def training_table(self, source: Source) -> Table:
        """A table to count or hold out under a saved model's settings. It is cleaned as any is."""
        options = replace(self._options, known=self.known)
        table = read(source, options, self._columns)
        frame, notes = self.conformed(table)
        names = table.matches.certain
        schema = {names.get(name, name): held for name, held in table.schema.items()}
        raw = table.raw.rename(columns=names)
        notes += table.notes
        return replace(table, written=lambda: raw, frame=frame, schema=schema, notes=tuple(notes))

    def rows(self, table: Table) -> OtherRows:
        model, names = self._model, table.matches.certain
        frame, changes = self.conformed(table)
        written = Features.of(frame)
        try:
            features, absent = model.align(written)
        except InputError as problem:
            raise InputError(problem.message, MATCH_BY_HAND) from problem
        if len(table.frame.columns) > len(names):
            absent = [replace(note, remedy=MATCH_BY_HAND) for note in absent]
        inside = self._reading.framing.covers(features)
        truth, strangers = self._true_classes(features, inside)
        if outside := int(np.count_nonzero(~inside)):
            template = "The model's conditions leave out {count}: predicted, but not in any score."
            strangers.append(Count(template, "row", outside).note(None))
        # An array's model takes the columns by position, whatever their names.
        aligned = dict(zip(frame, model.names_for(written), strict=True)) | names
        needed = {None, model.statistics.target, *model.inputs}
        fresh, usual = list[Note](), list[Note]()
        for note in table.notes:
            column = aligned.get(note.column, note.column) if note.column else note.column
            if column in needed:
                same = checksum(replace(note, column=column)) in self._reading.notation.notes
                (usual if same else fresh).append(note)
        notes = (*absent, *strangers, *changes, *fresh)  # The gravest come first.
        return OtherRows(table, features, self._cases(features, inside), truth, notes, tuple(usual))

    def _cases(self, features: Features, inside: Mask) -> Floats | None:
        count = self._reading.roles.count
        if count and (at := features.names.match(Vocabulary([count]))[0]) >= 0:
            return np.asarray(np.fmax(features[features.names.names[at]].numbers, 0) * inside)
        return None if inside.all() else inside.astype(np.float64)

    @cached_property
    def _values(self) -> dict[str, Sequence[str]]:
        """What training saw in each categorical column, and in the target if it is as it was."""
        statistics, values = self._model.statistics, dict[str, Sequence[str]]()
        for term in self._model.settings.features:
            if not term.likelihood.bag and isinstance(tally := statistics.serving(term), Tally):
                values[term.columns[0]] = tally.vocabulary.names
        if statistics.target and not self._reading.cut and not self._reading.framing.relabels:
            values[statistics.target] = self._model.names
        return values

    @cached_property
    def _ranges(self) -> dict[str, tuple[float, float]]:
        ranges, types = {}, self._schema
        for term in self._model.settings.features:
            for name in term.columns if term.likelihood.numeric else ():
                span = self._model.terms[term].likelihood.span(name)
                ranges[name] = (span.low, span.high)
        for name, values in self._values.items():
            if types.get(name) == "number":
                numbers = pd.to_numeric(pd.Series(values), errors="coerce")
                ranges[name] = (numbers.min(), numbers.max())
        return ranges

    def _true_classes(self, features: Features, inside: Mask) -> tuple[Ints | None, list[Note]]:
        """Each row's position among the classes, or -1, if the table has the target."""
        model, reading, target = self._model, self._reading, self._model.statistics.target
        if target is None or target not in features or target in model.kinds:
            return None, []
        column = features[target]
        if reading.cut_edges is not None:
            ranges = np.searchsorted(reading.cut_edges, column.numbers, side="right")
            # Each class starts with its range's number.
            order = Vocabulary(model.names).locate(Vocabulary.ordered(model.names).names)
            return np.where(np.isnan(column.numbers) | ~inside, -1, order[ranges]), []
        codes = np.where(inside, column.codes.codes, -1)
        spelled = Vocabulary(reading.framing.names(column.codes.vocabulary))
        positions, notes = match_labels(Vocabulary(model.names), spelled, target)
        truth = np.append(positions, -1)[codes]
        if not len(strangers := codes[(truth < 0) & (codes >= 0)]):
            return truth, notes
        unknown = tuple(spelled.names[code] for code in np.unique(strangers))
        template = "not a class of the model, so {count} left out of the scores: {values}."
        template += f" Its classes are {_braces_kept(listed(model.names.shown))}."
        return truth, [Count(template, "row", len(strangers), unknown).note(target), *notes]


def _braces_kept(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
