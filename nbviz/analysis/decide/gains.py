"""Acting on the rows that are likeliest to be of one class: how many hits, and at what profit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.heldout.metrics import held_out_interval, log_odds
from nbviz.arrays import Floats, Ints, Mask
from nbviz.errors import warn
from nbviz.model.estimators import Estimator
from nbviz.model.posterior import Verdict
from nbviz.table.names import spell
from nbviz.table.target import class_position
from nbviz.wording import counted, listed, number, percent


@dataclass(frozen=True)
class Gains:
    """Scored rows, the likeliest first. Entry i of each is about acting on i + 1 of them."""

    order: Ints  # Their places among the scored rows.
    shares: Floats  # Their probabilities.
    is_hit: Mask
    hits: Floats  # So far. Rows that tie share their hits, since no order of them is better.

    def __len__(self) -> int:
        return len(self.order)

    def frame(self) -> pd.DataFrame:
        rows = np.arange(1, len(self) + 1)
        all_hits = self.hits[-1] or np.nan
        precision = self.hits / rows
        return pd.DataFrame({
            "rows": rows, "threshold": self.shares, "hits": self.hits, "precision": precision,
            "recall": self.hits / all_hits, "lift": precision * len(self) / all_hits,
        })  # fmt: skip

    def profit(self, gain: float, price: float) -> Floats:
        """Entry i is for acting on i rows, from none up. It follows from the hits as shown."""
        return np.append(0, gain * self.hits.round(1) - price * np.arange(1, len(self) + 1))

    def best(self, gain: float, price: float) -> int:
        """The number of rows with the most profit, which no rounding within a tie can pick."""
        return int(np.append(0, gain * self.hits - price * np.arange(1, len(self) + 1)).argmax())

    def hits_among(self, rows: Any, of: int) -> Floats:
        """The hits in the top `rows` of a table of so many, of which these are a sample."""
        scaled_rows = np.linspace(0, of, len(self) + 1)
        return np.asarray(np.interp(rows, scaled_rows, np.append(0, self.hits) * of / len(self)))

    def told(self, rows: int, name: str, groups: Ints | None = None) -> tuple[str, str]:
        """A headline for acting on so many rows, and the sentence that backs it."""
        all_hits, quoted = self.hits[-1], listed([name])
        if not rows:
            return "A budget of 0 acts on no row", f"It finds none of the {all_hits:,.0f} {quoted}."
        hits = self.hits[rows - 1].round(1)
        shared = " Rows tie at the cut, so the hits are an average." if hits % 1 else ""
        blind = all_hits * rows / len(self)
        top_groups = None if groups is None else groups[self.order[:rows]]
        marks = self.is_hit[:rows] if top_groups is not None else np.arange(rows) < round(hits)
        low, high = held_out_interval(marks, top_groups)
        return (
            f"The top {counted(rows, 'row')} {'holds' if rows == 1 else 'hold'} "
            f"{number(hits, 12)} {quoted}, against {number(blind, 2)} by chance",
            f"Precision {percent(hits / rows)} (95% interval {percent(low)} to {percent(high)}), "
            f"lift {number(hits / blind if blind else np.nan)}. That finds "
            f"{percent(hits / max(all_hits, 1))} of all {all_hits:,.0f} {quoted} with "
            f"{percent(rows / len(self))} of the rows.{shared}",
        )


def likeliest_first(verdict: Verdict, positive: int) -> tuple[Ints, Floats]:
    """The rows' order, and their log odds in it. Unlike probabilities, those do not round to 1."""
    odds = log_odds(verdict.log_posterior)[positive]
    order = np.argsort(-odds, kind="stable")
    return order, odds[order]


def ranked(verdict: Verdict, labels: Ints, positive: int) -> Gains:
    order, odds = likeliest_first(verdict, positive)
    is_hit = labels[order] == positive
    ends = np.flatnonzero(np.append(odds[1:] != odds[:-1], True))
    so_far = np.append(0, np.cumsum(is_hit)[ends])
    hits = np.interp(np.arange(1, len(order) + 1), np.append(0, ends + 1), so_far)
    return Gains(order, verdict.posterior[positive, order], is_hit, hits)


def gains(
    model: Estimator,
    X: Any,
    y: Any,
    positive: Any,
    folds: Any = 10,
    seed: int = 0,
    *,
    groups: Any = None,
    time: Any = None,
) -> pd.DataFrame:
    """Held-out results of acting on the `rows` that are likeliest to be `positive`.

    There is a row for each number of rows, with the last one's probability as `threshold`, and the
    `hits`, `precision`, `recall` and `lift`. Rows that tie share their hits evenly. The other
    arguments are as in `cross_validate`.
    """
    from nbviz.analysis.tune.nesting import folds_for  # The first page does not wait for it.

    split, settings, notes = folds_for(model, X, y, folds, seed, groups, time)
    at = class_position(tuple(map(spell, split.training.classes)), positive)
    warn(notes)
    return ranked(split.verdict(settings), split.labels, at).frame()
