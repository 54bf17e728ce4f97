"""Scores of held-out predictions. Shapes: K classes and n rows."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import betaincinv, stdtr, stdtrit

from nbviz.arrays import Floats, Ints, Mask
from nbviz.model.posterior import Verdict
from nbviz.model.settings import Costs
from nbviz.threads import each
from nbviz.wording import percent

LOG_CLIP = float(np.log(1e-15))
FEW_ROWS = 50  # Below this many rows a score is mostly noise, so it is shown as a count.
AUC_ROWS = 20  # In a fold, on average. Fewer make too few pairs to say how rows are ranked.
TITLES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "f1": "F1, mean of classes",
    "auc": "AUC",
    "log_loss": "Log loss",
    "brier": "Brier score",
    "fit_seconds": "Fit time",
    "cost": "Cost per row",
}
RATES = ("accuracy", "balanced_accuracy")  # Shown as percentages.
LOWER_IS_BETTER = ("log_loss", "brier", "fit_seconds", "cost")


def confusion(labels: Ints, decision: Ints, classes: int) -> Ints:
    """(K, K): rows by true class, then by predicted class."""
    cells = labels.astype(np.intp) * classes + decision
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def brier_losses(posterior: Floats, labels: Ints) -> Floats:
    """(n,): the squared error summed over the classes; halved for two, as scikit-learn does."""
    of_true_class = posterior[labels, np.arange(len(labels))]
    errors = np.einsum("kn,kn->n", posterior, posterior) - 2 * of_true_class + 1
    return np.asarray(np.maximum(errors, 0) / (2 if len(posterior) == 2 else 1))


def log_odds(log_posterior: Floats) -> Floats:
    """(K, n): each class against the rest. Unlike probabilities, these do not round to a tie."""
    if len(log_posterior) == 2:
        return np.asarray(log_posterior - log_posterior[::-1])
    top = (log_posterior.argmax(axis=0), np.arange(log_posterior.shape[1]))
    others = log_posterior.copy()
    others[top] = -np.inf
    rest = np.log1p(-np.exp(others))
    rest[top] = np.logaddexp.reduce(others, axis=0)
    return np.asarray(log_posterior - rest)


def auc(scores: Floats, positive: Mask) -> float:
    """The chance that a positive row outranks a negative one. A tie counts half."""
    # The hits are sorted only because searching for them is then much quicker.
    hits, others = np.sort(scores[positive]), np.sort(scores[~positive])
    if not len(hits) or not len(others):
        return np.nan
    below = np.searchsorted(others, hits, "left") + np.searchsorted(others, hits, "right")
    return float(below.mean() / 2 / len(others))


def defined_mean(values: Floats) -> float:
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if len(defined) else np.nan


def why_no_auc(labels: Ints, folds: Sequence[Ints]) -> str:
    """Why rows that were scored in these folds have neither an AUC nor its curve. Or else empty."""
    if len(labels) < AUC_ROWS * len(folds):
        held = "a fold holds" if len(folds) > 1 else "there are"
        return f"There is no AUC or ROC curve, because {held} under {AUC_ROWS} rows to rank."
    if not any(np.ptp(labels[rows]) for rows in folds):
        cause = "no fold holds rows of two classes" if folds[1:] else "the rows are of one class"
        return f"There is no AUC or ROC curve, because {cause}."
    return ""


def mean_auc(log_posterior: Floats, labels: Ints, parts: Iterable[Ints | slice]) -> float:
    """The mean over the parts, whose models rank on different scales, and over their classes.

    Only a part with rows on both sides counts. NaN if none has them.
    """

    def of_part(part: Ints | slice) -> float:
        odds, truth = log_odds(log_posterior[:, part]), labels[part]
        present = np.flatnonzero(np.bincount(truth))
        if len(odds) == 2:  # The second class's is the same.
            present = present[:1]
        return defined_mean(np.array([auc(odds[at], truth == at) for at in present]))

    return defined_mean(np.array(each(of_part, parts, len(labels))))


def worth_of_a_row(labels: Ints, shares: Iterable[float]) -> Floats:
    """(K,): how much a row of each class counts, for the classes to come in these shares."""
    wanted = np.array([*shares])
    return np.asarray(wanted / np.maximum(np.bincount(labels, minlength=len(wanted)), 1))


def mean_cost(costs: Costs, labels: Ints, decision: Ints, worth: Floats | None = None) -> float:
    by_row = np.array(costs)[labels, decision]
    if worth is None:
        return float(by_row.mean())
    total = worth[labels].sum()
    return float(by_row @ worth[labels] / total) if total else np.nan


def measure(verdict: Verdict, labels: Ints, weights: Floats | None = None) -> dict[str, float]:
    """Accuracy, log loss and the Brier score, which are means over the rows."""
    by_row = {
        "accuracy": verdict.decision == labels,
        "log_loss": log_losses(verdict.log_posterior, labels),
        "brier": brier_losses(verdict.posterior, labels),
    }
    return {name: float(np.average(rows, weights=weights)) for name, rows in by_row.items()}


def measure_by_class(labels: Ints, decision: Ints, classes: int) -> dict[str, float]:
    """Balanced accuracy and F1: each a mean over the classes that the rows have."""
    table = confusion(labels, decision, classes)
    present = np.flatnonzero(table.sum(axis=1))
    hits, actual, called = (
        part[present] for part in (table.diagonal(), table.sum(1), table.sum(0))
    )
    return {
        "balanced_accuracy": float(np.mean(hits / actual)),
        "f1": float(np.mean(2 * hits / (actual + called))),
    }


def measure_all(
    verdict: Verdict, labels: Ints, costs: Costs | None = None, worth: Floats | None = None
) -> dict[str, float]:
    """Every score of one set of rows. `worth` is that of `worth_of_a_row`, for stated priors."""
    scores = measure(verdict, labels)
    scores |= measure_by_class(labels, verdict.decision, len(verdict.posterior))
    scores["auc"] = mean_auc(verdict.log_posterior, labels, [slice(None)])
    if costs:
        scores["cost"] = mean_cost(costs, labels, verdict.decision, worth)
    return scores


def margin(differences: Floats, test_to_training: float = 0.0) -> float:
    """Half the width of the 95% interval for the mean of paired differences, one for each fold.

    Training parts overlap, so the variance is scaled by 1/k + the ratio of test to training rows,
    and not by 1/k (Nadeau and Bengio 2003). Parts of a separate test file need no such correction.
    """
    defined = differences[~np.isnan(differences)]
    if (folds := len(defined)) < 2:
        return np.nan
    scale = 1 / folds + test_to_training
    return float(stdtrit(folds - 1, 0.975) * np.sqrt(scale * defined.var(ddof=1)))


def log_losses(log_posterior: Floats, labels: Ints) -> Floats:
    """−log P(true class) for each row, with the probability clipped at 1e-15."""
    cells = np.multiply(labels, len(labels), dtype=np.intp)
    cells += np.arange(len(labels))
    logs = log_posterior.take(cells)
    return np.asarray(np.negative(np.maximum(logs, LOG_CLIP, out=logs), out=logs))


def rate_interval(hits: float, rows: float) -> tuple[float, float]:
    """The exact interval of Clopper and Pearson (1934)."""
    tail = 0.025
    low = betaincinv(hits, rows - hits + 1, tail) if hits else 0.0
    high = betaincinv(hits + 1, rows - hits, 1 - tail) if hits < rows else 1.0
    return float(low), float(high)


def grouped_p(gains: Floats, groups: Ints) -> float:
    """The one-sided p-value that gains in the rows are above 0, with a group as the unit."""
    sums = np.bincount(groups, gains)[np.bincount(groups) > 0]
    if len(sums) < 2 or sums.mean() <= 0:
        return 1.0
    error = sums.std(ddof=1) / np.sqrt(len(sums))
    tail = stdtr(len(sums) - 1, -sums.mean() / error) if error else 0.0
    least_of_a_sign_test = 0.5 ** min(int(np.count_nonzero(sums)), 1000)
    return float(max(tail, least_of_a_sign_test))


def held_out_interval(right: Mask, groups: Ints | None = None) -> tuple[float, float]:
    """`rate_interval`, on as many rows as the groups are worth (Korn and Graubard 1998)."""
    share, rows = float(right.mean()), float(len(right))
    if groups is not None:
        codes = np.unique(groups, return_inverse=True)[1]
        if (units := int(codes.max()) + 1) < 2:
            return 0.0, 1.0
        variance = (
            np.square(np.bincount(codes, right - share)).sum() / rows**2 * units / (units - 1)
        )
        worth = share * (1 - share) / variance if variance > 1e-18 else units
        rows = min(rows, worth) * (stdtrit(rows - 1, 0.975) / stdtrit(units - 1, 0.975)) ** 2
    return rate_interval(share * rows, rows)


def describe_rate(right: Mask, groups: Ints | None = None) -> tuple[str, str]:
    """An accuracy as a headline and its backing. With few rows, the count is the headline."""
    hits, rows = int(np.count_nonzero(right)), len(right)
    if rows >= FEW_ROWS:
        return percent(hits / rows), f"{hits:,} of {rows:,} right"
    low, high = held_out_interval(right, groups)
    return f"{hits} of {rows} right", f"95% interval {percent(low)} to {percent(high)}"


def rate(right: Mask) -> str:
    """An accuracy within a sentence. With few rows, a count."""
    return percent(right.mean()) if len(right) >= FEW_ROWS else f"{right.sum()} of {len(right)}"
