"""The features that tell most, in the Model page's order, each with what it tells."""

from dataclasses import dataclass, replace

import numpy as np

from nbviz.analysis.structure.profiles import Profile
from nbviz.model.trimming import FEWEST_ROWS
from nbviz.report.subject import Subject
from nbviz.wording import apart, joined, percent, shortened

MOST_DRIVERS = 5


@dataclass(frozen=True)
class Extreme:
    """A value or a range, and how many of its rows are of one class."""

    value: str
    rate: str
    rows: str


@dataclass(frozen=True)
class Driver:
    name: str
    strength: float  # As a share of the first one's.
    about: str = ""  # The class whose rate it moves most,
    extremes: tuple[Extreme, ...] = ()  # and where that rate is highest and lowest.
    words: str = ""  # What a text has in their place.
    passes_over: bool = False  # Some value has too few rows to be quoted.


def drivers(subject: Subject) -> list[Driver]:
    """One that tells no more than chance would, or that has no weight, drives nothing."""
    ranking, weight = subject.ranking, subject.model.settings.weight
    terms = [term for term, bits in ranking.items() if bits > 0 and weight(term)][:MOST_DRIVERS]
    listed = []
    for term, name in zip(terms, apart([term.name for term in terms], 36), strict=True):
        driver = Driver(name, ranking[term] / ranking[terms[0]])
        profiles = [profile for profile in subject.profiles if profile.column in term.columns]
        if profiles and term.likelihood.text:
            driver = _with_words(driver, subject, profiles[0])
        elif len(profiles) > 1:
            columns = [shortened(profile.column, 30) for profile in profiles[:MOST_DRIVERS]]
            driver = replace(driver, words=f"Above all {joined(columns)}.")
        elif profiles:
            driver = _with_extremes(driver, subject, profiles[0])
        listed.append(driver)
    return listed


def _with_words(driver: Driver, subject: Subject, profile: Profile) -> Driver:
    favoured = (profile.counts / np.maximum(subject.validation.class_rows, 1)[:, None]).argmax(0)
    words: dict[int, list[str]] = {}
    common = profile.counts.sum(axis=0) >= FEWEST_ROWS
    for place in np.flatnonzero(common).tolist():
        words.setdefault(int(favoured[place]), []).append(shortened(profile.labels[place], 24))
    sentences = " ".join(
        f"{joined(telling)} {'points' if len(telling) == 1 else 'point'} to {subject.quoted(at)}."
        for at, telling in words.items()
    )
    return replace(driver, words=sentences, passes_over=not common.all())


def _with_extremes(driver: Driver, subject: Subject, profile: Profile) -> Driver:
    labels, counts = profile.categories or (profile.labels, profile.counts)
    labels, counts = [*labels, "(missing)"], np.column_stack([counts, profile.gaps])
    sizes = counts.sum(axis=0)
    steps = np.flatnonzero(sizes >= FEWEST_ROWS)
    passes_over = len(steps) < int(np.count_nonzero(sizes))
    if len(steps) < 2:
        return replace(driver, passes_over=passes_over)
    rates = counts[:, steps] / sizes[steps]
    moved_most = subject.model.names.largest_first(np.ptp(rates, axis=1))[0]
    at = subject.positive if len(rates) == 2 else moved_most
    ends = steps[[rates[at].argmax(), rates[at].argmin()]]
    extremes = tuple(
        Extreme(name, percent(counts[at, end] / sizes[end]), f"{sizes[end]:,.0f}")
        for end, name in zip(ends, apart([labels[end] for end in ends], 24), strict=True)
    )
    return replace(driver, about=subject.quoted(at), extremes=extremes, passes_over=passes_over)
