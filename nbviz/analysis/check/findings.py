"""What a check is given, and what it gives back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import bdtrc

from nbviz.analysis.check.dependence import MOST_ROWS, Dependence, copied_columns, dependence_of
from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import grouped_p
from nbviz.analysis.heldout.validation import Validation
from nbviz.analysis.regions.axes import Feature
from nbviz.analysis.regions.cell_models import CellBayes, Ladder
from nbviz.analysis.regions.grid import Grid
from nbviz.analysis.regions.informative import informative_grid
from nbviz.analysis.structure.information import information
from nbviz.analysis.structure.profiles import Profile, profiles
from nbviz.arrays import Floats, Ints, Mask
from nbviz.model.scorer import Model
from nbviz.model.terms import Term
from nbviz.model.training import Training
from nbviz.table.kinds import IGNORE
from nbviz.wording import listed

LEVEL = 0.01  # For each check as a whole, however many columns or pairs it tries.
MOST_OF_A_KIND = 3  # Findings from one check.
DEPENDENCE_FEATURES = 40
COPY = 0.95  # From this strength both ways, two features are all but the same.
SERIOUS, NOTABLE, MINOR = 3.0, 2.0, 1.0  # A finding adds up to 1 for its size.


@dataclass(frozen=True)
class Fix:
    """A change of the recipe that mends a finding, in one click."""

    action: str  # "Switch off 'age'"
    done: str  # "Switched off 'age'"
    kinds: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    optimistic: bool = False  # It was picked by the held-out score that will judge it.
    missing: tuple[str, str] | None = None  # A column, and a value to be read as missing there.
    role: tuple[str, str] | None = None  # A role, and the column to give it to.


@dataclass(frozen=True)
class Bars:
    title: str
    labels: Sequence[str]
    values: Sequence[float]
    texts: Sequence[str]
    classes: Sequence[int] | None = None  # Each bar's class, if it has one.


@dataclass(frozen=True)
class Fit:
    """One class's values in one column, beside the curve that the model takes for them."""

    column: str
    name: str
    position: int
    edges: Floats
    heights: Floats
    places: Floats
    curve: Floats


@dataclass(frozen=True)
class WithinClasses:
    """Two features' rows, class by class."""

    grid: Grid


Picture = Bars | Fit | WithinClasses | Grid


@dataclass(frozen=True)
class Finding:
    topic: str
    severity: float
    sentence: str
    columns: tuple[str, ...]
    picture: Picture
    remedy: Fix | None = None
    advice: str = ""  # What to do, where no setting can help.
    discreet: str = ""  # For a report, if the sentence, picture or remedy gives a row's value.

    @property
    def grade(self) -> str:
        if self.severity >= SERIOUS:
            return "Serious"
        return "Notable" if self.severity >= NOTABLE else "Minor"


@dataclass(frozen=True)
class Outcome:
    check: str
    measured: str  # What the check saw, in a few words.
    findings: Sequence[Finding] = ()


@dataclass(frozen=True)
class Case:
    model: Model
    held_out: Validation
    most_rows: int = MOST_ROWS  # For the checks that take a sample.

    @property
    def folds(self) -> Folds:
        return self.held_out.folds

    @property
    def training(self) -> Training:
        return self.folds.training

    @property
    def scored_features(self) -> list[Term]:
        """The model's, less the column of a unit that is held out whole."""
        return self.training.for_unseen(self.model.settings).features

    @cached_property
    def information(self) -> dict[Term, float]:
        return information(self.model)

    @cached_property
    def profiles(self) -> list[Profile]:
        return profiles(self.training, self.model.kinds, self.model.settings.codes)

    def amounts(self, name: str) -> Floats:
        """A column's numbers, with its codes missing."""
        return self.training.features[name].without(self.model.settings.codes_of(name)).numbers

    @cached_property
    def dependence(self) -> Dependence:
        return dependence_of(self.training, self.model.kinds, DEPENDENCE_FEATURES, self.most_rows)

    @cached_property
    def copies(self) -> list[list[str]]:
        return copied_columns(self.training, self.model.kinds)

    @cached_property
    def cell_bayes(self) -> CellBayes | None:
        """Naive Bayes on the grid of the most telling pair."""
        grid = informative_grid(self.training, self.model)
        return CellBayes(grid, self.model.settings) if grid else None

    @cached_property
    def ladder(self) -> Ladder | None:
        return self.cell_bayes.nested_ladder(self.folds, self.model) if self.cell_bayes else None

    def bag_of(self, first: Feature, second: Feature) -> Term | None:
        """The multinomial that holds both features, if one does."""
        bags = (term for term in self.model.terms if term.likelihood.bag)
        return next(
            (bag for bag in bags if {first.column, second.column} <= set(bag.columns)), None
        )

    def has_pair(self, columns: Iterable[str]) -> bool:
        """Whether the model counts them as a pair. One that is switched off does not."""
        return any({*pair.columns} == {*columns} for pair in self.model.pairs)

    def switch_off(self, column: str) -> Fix | None:
        """None for the last column in use."""
        return switching_off(column) if len(self.model.used) > 1 else None

    def beats(self, better: Mask, worse: Mask, rows: Ints | None = None) -> float:
        """`beats` on the scored rows, or on these training rows. A group counts as one."""
        units = self.training.units
        if units is None or units.timed:
            return beats(better, worse)
        groups = units.codes[self.folds.rows if rows is None else rows]
        return max(beats(better, worse), grouped_p(better * 1.0 - worse, groups))


def switching_off(*columns: str) -> Fix:
    names = listed(columns, 3)
    return Fix(f"Switch off {names}", f"Switched off {names}", dict.fromkeys(columns, IGNORE))


def severity(grade: float, size: float) -> float:
    return grade + float(np.clip(size, 0, 0.99))


def beats(better: Mask, worse: Mask) -> float:
    """The one-sided p-value of McNemar's exact test, for two classifiers on the same rows."""
    wins, losses = int((better & ~worse).sum()), int((worse & ~better).sum())
    return float(bdtrc(wins - 1, wins + losses, 0.5))
