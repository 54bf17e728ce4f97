"""One feature as its editor shows it: its steps, and for a number, where they can be cut."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from nbviz.analysis.structure.ruler import Ruler
from nbviz.analysis.structure.steps import Steps, code_steps, gap_logs, is_table, steps_of
from nbviz.arrays import Floats
from nbviz.likelihoods.code import CODE
from nbviz.likelihoods.edges import inner_edges
from nbviz.model.scorer import Model
from nbviz.model.terms import Term
from nbviz.table.ranges import range_names

CURVE_STEPS = 6


@dataclass(frozen=True)
class Ranges:
    """Shapes: K classes, S steps and M stops."""

    ruler: Ruler
    edges: Floats  # (S − 1,)
    is_curve: bool  # The steps are then only a suggestion, and their logs are at their medians.
    # The class shares that the model estimates from this feature alone, before cap and weight:
    shares: Floats  # (K, S) in each step,
    curve: Floats  # (K, M + 1) and between the stops.


@dataclass(frozen=True)
class Shape:
    steps: Steps
    ranges: Ranges | None = None  # Categories have none.
    codes: Steps | None = None  # Of numbers. They lie in none of the ranges.

    @property
    def with_codes(self) -> Steps:
        """The steps, and then those of the codes."""
        steps, codes = self.steps, self.codes
        if codes is None:
            return steps
        return replace(
            steps,
            labels=[*steps.labels, *(label + CODE for label in codes.labels)],
            counts=np.hstack([steps.counts, codes.counts]),
            logs=np.hstack([steps.logs, codes.logs]),
        )


def shape_of_categories(model: Model, term: Term) -> Shape:
    return Shape(steps_of(model, term))


def shape_of_numbers(model: Model, term: Term, ruler: Ruler) -> Shape:
    """Unlike `steps_of`, it has the steps that hold no rows too, since they can be edited."""
    part, totals = model.terms[term], model.statistics.class_counts
    edges: Floats
    if is_table(part):
        edges = np.array(part.likelihood.span(term.columns[0]).edges, dtype=np.float64)
    elif isinstance(typed := model.settings.estimation(term).bins, tuple):
        edges = np.array(typed)
    else:
        edges = ruler.snapped(inner_edges(ruler.histogram, CURVE_STEPS))
    counts, medians = ruler.between(edges), ruler.medians(edges)
    missing_logs, present_logs = gap_logs(model, term)
    codes, amount_logs = code_steps(model, term)
    logs = model.settings.tempered(part.contribution(medians))
    logs = logs + (present_logs + amount_logs)[:, None]
    missing = np.maximum(totals - counts.sum(axis=1) - codes.counts.sum(axis=1), 0).round(9)
    labels = range_names(edges, ruler.duration)

    def shares(values: Floats) -> Floats:
        unweighted = replace(part, weights={}, cap=None).contribution(values)
        with np.errstate(divide="ignore", invalid="ignore"):
            joint = np.log(counts.sum(axis=1, keepdims=True)) + unweighted
            return np.asarray(np.nan_to_num(softmax(joint, axis=0)))

    steps = Steps(term, labels, counts, logs, missing, missing_logs, unseen_logs=present_logs)
    curve = shares(ruler.medians(ruler.stops))
    ranges = Ranges(ruler, edges, is_curve=not is_table(part), shares=shares(medians), curve=curve)
    return Shape(steps, ranges, codes)
