"""The plain words with which a report opens."""

from collections.abc import Collection, Iterator

import numpy as np
from markupsafe import Markup

from nbviz.analysis.check import slices
from nbviz.analysis.decide.rules import decision_rule
from nbviz.analysis.explain.odds import cost_sentence, sentence
from nbviz.analysis.heldout.assessment import score_on_the_day
from nbviz.analysis.structure.profiles import by_term, profiles
from nbviz.markup import fragments
from nbviz.model.terms import Term
from nbviz.report.subject import Subject
from nbviz.wording import counted, listed, percent

MOST_NAMED = 3  # Features, or slices.


def conclusion(subject: Subject, sections: Collection[str]) -> Markup:
    """One page for a meeting. A section that is left out adds no line, since some are slow."""
    framed = "; ".join(subject.framing.described())
    parts = {
        "The question": [_question(subject), f"Framed so: {framed}." * bool(framed)],
        "The rule": [decision_rule(subject.model)],
        "What it gains": _gains(subject, sections),
        "What drives it": _drivers(subject, sections),
        "Where it is weak": _weaknesses(subject, sections),
    }
    part = Markup("<dt>{}</dt><dd>{}</dd>")
    listing = Markup().join(
        part.format(title, Markup().join(map(fragments.paragraph, lines)))
        for title, own in parts.items()
        if (lines := list(filter(None, own)))
    )
    return fragments.answer(*_headline(subject)) + Markup('<dl class="nb-brief">{}</dl>').format(
        listing
    )


def _question(subject: Subject) -> str:
    model, statistics = subject.model, subject.model.statistics
    target = listed([statistics.target]) if statistics.target else "class"
    if statistics.stated:
        return f"Which {target} does a row have: {listed(model.names)}?"
    counts = statistics.class_counts
    order = np.argsort(-counts, kind="stable")
    shares = [
        f"{percent(counts[at] / counts.sum())} {listed([model.names[at]])}" for at in order[:4]
    ]
    rest = f", and {counted(len(order) - 4, 'rarer class', 'rarer classes')}" * (len(order) > 4)
    return (
        f"Which {target} does a row have? It learnt from {counted(counts.sum(), 'row')}: "
        f"{', '.join(shares)}{rest}."
    )


def _gains(subject: Subject, sections: Collection[str]) -> Iterator[str]:
    if subject.assessment is None:
        return
    yield from (doubt.sentence for doubt in subject.doubts)
    yield subject.budget
    if "comparison" in sections:
        found = subject.comparison
        where = ", on the test file" * found.tested
        said = f"Against logistic regression{where}: {_lowered(found.verdict)}."
        yield " ".join(filter(None, [said, found.sampled]))


def _drivers(subject: Subject, sections: Collection[str]) -> Iterator[str]:
    counting = {term: bits * subject.model.settings.weight(term) for term, bits in subject.ranked}
    ranked = sorted(filter(counting.get, counting), key=counting.__getitem__, reverse=True)
    if telling := [term.name for term in _beyond_chance(subject, ranked)[:MOST_NAMED]]:
        verb = "features are" if len(telling) > 1 else "feature is"
        yield (
            f"Taken one at a time, the most telling {verb} {listed(telling)}. "
            "That is association, and not cause."
        )
    if "breakdown" in sections:
        why = subject.why
        verdict = f"{why.names[why.decision]} ({why.chances()[why.decision]})"
        yield f"{subject.row_name} is predicted {verdict}. {sentence(why)} {cost_sentence(why)}"


def _beyond_chance(subject: Subject, ranked: list[Term]) -> list[Term]:
    """By its own account a model learns much from an ID, where the rows show nothing."""
    if subject.held_out is None:
        return ranked
    tried = ranked[: 3 * MOST_NAMED]
    kinds = {name: term.kind for term in tried for name in term.columns[:MOST_NAMED]}
    found = by_term(profiles(subject.held_out.folds.training, kinds), subject.model)
    return [term for term in tried if found[term] > 0]


def _weaknesses(subject: Subject, sections: Collection[str]) -> Iterator[str]:
    if subject.held_out is None or "findings" not in sections:
        return
    worst = subject.slices.drop_duplicates("feature").head(MOST_NAMED)
    yield from map(slices.sentence, worst.itertuples())
    if worst.empty:
        yield "No value or range of a column does clearly worse than the rest."
    first = [f" The worst: {found.sentence}" for found in subject.checkup.findings[:1]]
    yield "".join([subject.checkup.summary[0], ".", *first])


def _headline(subject: Subject) -> tuple[str, str]:
    model, assessment = subject.model, subject.assessment
    if assessment is not None:
        return assessment.headline, f"{assessment.gloss} {assessment.origin}"
    target = listed([model.statistics.target]) if model.statistics.target else "the class"
    origin = (
        "Its probabilities were stated, not learnt from data, so it has no accuracy."
        if model.statistics.stated
        else f"It was learnt from {counted(model.statistics.class_counts.sum(), 'row')}, "
        "which were not open, so this report gives no accuracy."
    )
    headline = f"This model predicts {target} from {counted(len(model.used), 'feature')}"
    return headline, f"{origin} {score_on_the_day(model.tuned)}".strip()


def _lowered(text: str) -> str:
    return text[0].lower() + text[1:]
