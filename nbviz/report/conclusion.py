"""The plain words with which a report opens."""

from collections.abc import Collection, Iterator

import numpy as np
from markupsafe import Markup

from nbviz.analysis.check import slices
from nbviz.analysis.decide.rules import decision_rule
from nbviz.analysis.explain.odds import cost_sentence, sentence
from nbviz.analysis.heldout.metrics import FEW_ROWS, describe_rate
from nbviz.analysis.heldout.validation import optimism
from nbviz.analysis.structure.profiles import by_term, profiles
from nbviz.markup import fragments
from nbviz.model.terms import Term
from nbviz.report.subject import Subject
from nbviz.wording import counted, listed, number, percent, points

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
    if (held_out := subject.held_out) is None:
        return
    model, folds, costs = subject.model, held_out.folds, subject.model.settings.costs
    fixed = listed([model.names[np.bincount(folds.majority(costs)).argmax()]])
    score = model.nested or held_out.score(costs)
    if costs:
        own, other = score.cost or 0.0, held_out.priced(costs)[1]
        how = f"{number(abs(other - own))} a row {'less' if own <= other else 'more'}"
        total = (
            f"{number(abs(other - own) * len(folds.rows))} over {counted(len(folds.rows), 'row')}"
        )
        yield f"It costs {how} than always deciding {fixed}, the cheapest fixed decision: {total}."
    else:
        lead = points(score.hits / score.rows - held_out.majority_right.mean())
        yield f"Against always deciding {fixed}, the best fixed decision: {lead} of accuracy."
    yield subject.budget
    if "comparison" in sections:
        found = subject.comparison
        where = ", on the test file" * found.tested
        said = f"Against logistic regression{where}: {_lowered(found.verdict)}."
        yield " ".join(filter(None, [said, found.priced, found.sampled]))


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
    model, held_out = subject.model, subject.held_out
    target = listed([model.statistics.target]) if model.statistics.target else "the class"
    features = counted(len(model.used), "feature")
    if held_out is None:
        origin = (
            "Its probabilities were stated, not learnt from data, so it has no accuracy."
            if model.statistics.stated
            else f"It was learnt from {counted(model.statistics.class_counts.sum(), 'row')}, "
            "which were not open, so this report gives no accuracy."
        )
        if model.nested:
            nested = "{} ({})".format(*describe_rate(model.nested.right))
            origin = f"It was auto-tuned, and its nested accuracy then was {nested}."
        return f"This model predicts {target} from {features}", origin
    score = model.nested or held_out.score(model.settings.costs)
    (accuracy, backing), (majority, _) = map(describe_rate, (score.right, held_out.majority_right))
    enough, how = score.rows >= FEW_ROWS, "never saw it"
    gets = f"is right about {target} for {accuracy} of rows" if enough else f"gets {accuracy}"
    doubt = "" if enough else " With so few rows, these scores are mostly noise."
    if model.nested:
        how = "was auto-tuned and fitted without it"
    elif model.tuned or subject.optimistic:
        how, doubt = "was fitted without it", f" {optimism(model)}{doubt}"
    doubt += f" {subject.caveat}".rstrip()
    if costs := model.settings.costs:
        own, fixed = map(number, (score.cost or 0.0, held_out.priced(costs)[1]))
        return (
            f"The model costs {own} a row, against {fixed} for the cheapest fixed decision",
            f"It aims at low cost, and {gets}. Each row was scored by a model that {how}, in "
            f"{held_out.folds}.{doubt}",
        )
    return (
        f"The model {gets}",
        f"It uses {features}, and each row was scored by a model that {how} ({backing}, in "
        f"{held_out.folds}). Always guessing the majority gets {majority}.{doubt}",
    )


def _lowered(text: str) -> str:
    return text[0].lower() + text[1:]
