"""How good is this model? Every page, command and report takes its answer from here.

An assessment is the held-out probabilities and how they were come by. It alone words the headline,
its baseline and the caveat.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nbviz.analysis.heldout.metrics import FEW_ROWS, LOWER_IS_BETTER, RATES, TITLES, describe_rate
from nbviz.analysis.heldout.validation import Validation
from nbviz.model.search import Score, Search
from nbviz.table.names import spell
from nbviz.wording import counted, joined, listed, number, percent

_NAMES = {"auc": "AUC"}
_BASELINES = {
    "accuracy": "for guessing the majority",
    "balanced_accuracy": "for guessing",
    "auc": "for guessing",
    "log_loss": "for the class shares alone",
    "cost": "for the cheapest fixed decision",
}


def name_of(measure: str) -> str:
    """A measure's name within a sentence."""
    return _NAMES.get(measure, TITLES[measure].lower())


def written(measure: str, value: float, rows: int) -> str:
    """A score as it is shown. With few rows, an accuracy is a count."""
    if measure == "accuracy" and rows < FEW_ROWS:
        return f"{round(value * rows)} of {rows}"
    if measure in ("auc", "f1") and 0.999 < value < 1:
        return ">0.999"
    return percent(value) if measure in RATES else number(value)


@dataclass(frozen=True)
class Assessment:
    held_out: Validation
    wanted: str | None = None  # The measure that the user picked to lead.
    picked: tuple[str, ...] = ()  # Edits that were picked on these rows: "the temperature".
    other_table: str = ""  # A caveat, if a saved model was fitted on other rows.
    counted_cases: bool = False  # A row of the table stands for several.
    interest: int | None = None  # The class of interest. By default, the rarest.

    @property
    def nested(self) -> bool:
        return self.held_out.folds.search is not None

    @property
    def optimistic(self) -> bool:
        return bool(self.picked)

    @property
    def measure(self) -> str:
        """The one that leads."""
        measures = self.held_out.measures
        return self.wanted if self.wanted in measures else measures[0]

    @property
    def by_cost(self) -> "Assessment":
        """The same, led by the cost if there are costs, whatever the user picked."""
        return replace(self, wanted=None)

    @property
    def title(self) -> str:
        return TITLES[self.measure]

    @cached_property
    def value(self) -> str:
        return self.written(self.held_out.value(self.measure))

    @cached_property
    def against(self) -> str:
        """The baseline: "against 70% for guessing the majority"."""
        baseline = self.written(self.held_out.baseline(self.measure))
        return f"against {baseline} {_BASELINES[self.measure]}"

    def written(self, value: float) -> str:
        """Any value of the measure that leads."""
        return written(self.measure, value, len(self.held_out.folds.rows))

    @property
    def headline(self) -> str:
        """A sentence, without its full stop."""
        if self.measure == "accuracy":
            return f"The model gets {self.value} right, {self.against}"
        if self.measure == "cost":
            row = "At your priors a row" if self.held_out.priors else "A row"
            return f"{row} costs {self.value}, {self.against}"
        return f"The model's {name_of(self.measure)} is {self.value}, {self.against}"

    @cached_property
    def gloss(self) -> str:
        """What the headline means, or what it rests on."""
        held_out = self.held_out
        if self.measure == "auc":
            return self._auc_gloss
        if self.measure == "balanced_accuracy":
            return "That is the share of each class that it finds, on average."
        if self.measure == "log_loss":
            return "That is the penalty for wrong probabilities, so lower is better."
        rate, backing = describe_rate(held_out.right, held_out.folds.groups)
        if self.measure == "accuracy" and len(held_out.right) < FEW_ROWS:
            return f"So few rows say little: {backing}."
        if self.measure == "accuracy":
            return f"That is {backing}."
        rate = rate.removesuffix(" right")
        if self.measure == "cost" and held_out.priors:
            return f"The cost is for the shares you stated. In this table it gets {rate} right."
        return f"It gets {rate} right."

    @property
    def _auc_gloss(self) -> str:
        held_out = self.held_out
        classes, often = held_out.folds.training.classes, percent(held_out.auc)
        if len(classes) > 2:
            return f"A row of a class is ranked above a row of another {often} of the time."
        at = held_out.class_rows.argmin() if self.interest is None else self.interest
        name = listed([spell(classes[at])])
        return f"Given one {name} row and one other, it picks the {name} one {often} of the time."

    @property
    def auc_absence(self) -> str:
        return self.held_out.why_no_auc

    @property
    def method(self) -> str:
        nesting = ", auto-tuned anew in each" if self.nested else ""
        return f"Held out in {self.held_out.folds}{nesting}."

    @property
    def caveat(self) -> str:
        """Why the score may be better than new rows will give. Empty if nothing flatters it."""
        if not self.picked:
            return ""
        picks = list(self.picked[:3])
        if len(self.picked) > len(picks):
            picks.append(counted(len(self.picked) - len(picks), "more setting"))
        return f"This score is optimistic, because you picked {joined(picks)} on these rows."

    @property
    def testing(self) -> str:
        """The method, and what it takes for granted."""
        folds, sentences = self.held_out.folds, [self.method]
        if unscored := len(folds.training) - len(folds.rows):
            sentences.append(f"The earliest {counted(unscored, 'row')} only serve for training.")
        if self.counted_cases:
            sentences.append(
                "A row's cases are taken to be independent, and fall into different folds."
            )
        if self.held_out.priors:
            sentences.append(
                "Counts, hits and profits are those of this table, whatever priors you stated."
            )
        return " ".join(sentences)

    @property
    def origin(self) -> str:
        """How the score was come by, and all that flatters it."""
        return " ".join(filter(None, [self.testing, self.other_table, self.caveat]))

    def is_worse_than(self, other: "Assessment") -> bool:
        """By the measure that leads, as far as its shown digits go."""
        gain = self.held_out.value(self.measure) - other.held_out.value(self.measure)
        return self.value != other.value and (gain > 0) == (self.measure in LOWER_IS_BETTER)

    def score(self, *measures: str) -> Score:
        """Its figures, to keep. They include these `measures`, where they apply."""
        held_out = self.held_out
        values = {name: held_out.value(name) for name in (held_out.measures[0], *measures)}
        return Score(
            hits=int(np.count_nonzero(held_out.right)),
            rows=len(held_out.right),
            log_loss=held_out.log_loss,
            cost=held_out.value("cost") if held_out.costs else None,
            figures={name: None if math.isnan(value) else value for name, value in values.items()},
            nested=self.nested,
            optimistic=self.optimistic,
        )


def score_on_the_day(tuned: Search | None) -> str:
    """The score that a saved model carries. It is history, and says so."""
    if tuned is None or tuned.nested is None:
        return ""
    accuracy = written("accuracy", tuned.nested.hits / tuned.nested.rows, tuned.nested.rows)
    then = tuned.headline or f"accuracy {accuracy}"
    return f"When it was auto-tuned, its score on {counted(tuned.nested.rows, 'row')} was: {then}."
