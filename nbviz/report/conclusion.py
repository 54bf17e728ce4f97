"""The plain words with which a report opens."""

from collections.abc import Collection

from markupsafe import Markup

from nbviz.analysis.explain.odds import cost_sentence, sentence
from nbviz.analysis.heldout.metrics import FEW_ROWS, describe_rate
from nbviz.analysis.heldout.validation import optimism
from nbviz.model.scorer import Model
from nbviz.report import fragments
from nbviz.report.subject import Subject
from nbviz.wording import counted, exact, listed


def conclusion(subject: Subject, sections: Collection[str]) -> Markup:
    """How good the model is, then a line for each of these sections that has an answer."""
    lines = [f"The question: {'; '.join(subject.framing.described())}."] * bool(subject.framing)
    if subject.model.settings.costs:
        lines.append(f"It aims at low cost, not at accuracy. {decision_rule(subject.model)}")
    ranked = subject.ranked if "data" in sections else []
    telling = [term.name for term, bits in ranked[:3] if bits > 0]
    if len(ranked) > len(telling) > 0:
        lines.append(f"Taken one at a time, the most telling features are {listed(telling)}.")
    if "breakdown" in sections:
        why = subject.why
        verdict = f"{why.names[why.decision]} ({why.chances()[why.decision]})"
        lines.append(
            f"{subject.row_name} is predicted {verdict}. {sentence(why)} {cost_sentence(why)}"
        )
    if subject.held_out and "comparison" in sections:
        found = subject.comparison
        lines.append(f"Against logistic regression: {_lowered(found.verdict)}. {found.priced}")
    if subject.held_out and "findings" in sections:
        worst = [f" The worst: {found.sentence}" for found in subject.checkup.findings[:1]]
        lines.append("".join([subject.checkup.summary[0], ".", *worst]))
    return fragments.answer(*_headline(subject)) + fragments.bullets(lines)


def decision_rule(model: Model, most: int = 3) -> str:
    """How a posterior becomes a prediction, with at most so many of the costs."""
    if model.settings.costs is None:
        return "The most probable class is predicted."
    unusual = [
        f"{model.names[true]} predicted as {model.names[guess]} costs {exact(cost)}"
        for true, row in enumerate(model.settings.costs)
        for guess, cost in enumerate(row)
        if cost != (true != guess)
    ]
    more = [f"{counted(len(unusual) - most, 'more cost is', 'more costs are')} set"]
    costs = [*unusual[:most], *more * (len(unusual) > most), "any other mistake costs 1"]
    return f"The class of least expected cost is predicted: {'; '.join(costs)}."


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
    score = model.nested or held_out.score
    (accuracy, backing), (majority, _) = map(describe_rate, (score.right, held_out.majority_right))
    enough, how = score.rows >= FEW_ROWS, "never saw it"
    gets = f"is right about {target} for {accuracy} of rows" if enough else f"gets {accuracy}"
    doubt = "" if enough else " With so few rows, these scores are mostly noise."
    if model.nested:
        how = "was auto-tuned and fitted without it"
    elif model.tuned or subject.optimistic:
        how, doubt = "was fitted without it", f" {optimism(model)}{doubt}"
    return (
        f"The model {gets}",
        f"It uses {features}, and each row was scored by a model that {how} ({backing}, in "
        f"{len(held_out.folds)} folds). Always guessing the majority gets {majority}.{doubt}",
    )


def _lowered(text: str) -> str:
    return text[0].lower() + text[1:]
