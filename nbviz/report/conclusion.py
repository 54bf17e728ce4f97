"""The report's first page, which stands alone on one sheet. templates/sheet.html lays it out."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from nbviz.analysis.check import slices
from nbviz.analysis.check.findings import NOTABLE, SERIOUS
from nbviz.analysis.compare.baseline import beats_baseline, too_few_to_tell
from nbviz.analysis.compare.names import BAYES, FIXED, LOGISTIC, MAJORITY
from nbviz.analysis.compare.scores import Comparison
from nbviz.analysis.decide.rules import costs_in_words, cut_off, decision_rule
from nbviz.analysis.heldout.assessment import score_on_the_day
from nbviz.analysis.heldout.classes import mostly_missed
from nbviz.analysis.structure.points import why_no_points
from nbviz.arrays import Floats, Ints
from nbviz.model.trimming import FEWEST_ROWS
from nbviz.report import outcomes
from nbviz.report.drivers import drivers
from nbviz.report.groups import compared_groups
from nbviz.report.subject import Subject
from nbviz.report.templating import template
from nbviz.wording import capitalised, chances, counted, joined, number, percent, shortened

MOST_NAMED = 4  # Classes or costs, in a sentence.
MOST_DOUBTS = 2
MOST_NOTE_LINES = 8  # More of them run on, or the sheet would not hold them.


@dataclass(frozen=True)
class Statement:
    headline: str
    details: list[str]


def conclusion(subject: Subject, sections: Collection[str]) -> Markup:
    """The comparison and the checks are slow, so they add a line only if the report has them."""
    gain_is_clear = _gain_is_clear(subject, sections)
    lines = subject.note.splitlines()
    return Markup(
        template("sheet.html").render(
            subject=subject,
            note=("\n" if len(lines) <= MOST_NOTE_LINES else " ").join(lines),
            rule=_rule(subject, sections),
            score=_score(subject, sections, gain_is_clear),
            cautions=list(_cautions(subject, gain_is_clear)),
            chart=outcomes.chart(subject),
            drivers=drivers(subject),
            fewest_rows=FEWEST_ROWS,
            beats_chance=_beats_chance(subject),
            weaknesses=list(_weaknesses(subject, sections)),
            groups=compared_groups(subject),
            assumptions=_assumptions(subject),
        )
    )


def _rule(subject: Subject, sections: Collection[str]) -> Statement:
    cut = cut_off(subject.model, subject.positive)
    budget = subject.budget.rule if subject.budget else ""
    if cut is None:
        return Statement(decision_rule(subject.model).removesuffix("."), [_calls(subject), budget])
    name = subject.quoted(cut.position)
    sentences = []
    has_points = "points" in sections and not why_no_points(subject.model)
    if has_points and (card := subject.scorecard()).cut_off is not None:
        points = number(card.cut_off)
        score = f"of {points} or more" if card.scale.positive == cut.position else f"under {points}"
        sentences.append(f"On the points table, that is a score {score}.")
    if subject.held_out is not None:
        flagged, rows = subject.mistakes()[:, cut.position].sum(), subject.mistakes().sum()
        sentences.append(
            f"It flags {flagged:,} of {counted(rows, 'row')} ({percent(flagged / rows)})."
        )
    sentences.append(f"Every other row is called {subject.quoted(1 - cut.position)}.")
    return Statement(
        f"Flag a row when its chance of {name} is {cut}", [" ".join(sentences), budget]
    )


def _calls(subject: Subject) -> str:
    if subject.held_out is None:
        return ""
    called = subject.mistakes().sum(axis=0)
    counts = _by_class(subject, [f"{count:,}" for count in called], called)
    return f"Of {counted(called.sum(), 'row')}, that makes {counts}."


def _score(subject: Subject, sections: Collection[str], gain_is_clear: bool) -> Statement:
    model, assessment = subject.model, subject.assessment
    if assessment is None:
        why = (
            "Its probabilities were typed in, and not learnt from rows."
            if model.statistics.stated
            else "The model was opened without its table, so there were no rows to test it on."
        )
        return Statement("This report has no score", [why, score_on_the_day(model.tuned)])
    details = [f"{assessment.gloss} {_fixed_decision(subject)}".strip()]
    if subject.budget:
        doubt = "" if gain_is_clear else " That may not hold for new rows."
        details.append(subject.budget.result + doubt)
    if "comparison" in sections:
        details.append(_against_regression(subject.comparison, gain_is_clear))
    return Statement(assessment.headline, details)


def _fixed_decision(subject: Subject) -> str:
    """What a baseline in costs stands for. With folds by time, it may differ between folds."""
    assert subject.assessment is not None
    if subject.assessment.measure != "cost":
        return ""
    decisions = np.unique(subject.validation.fixed_decision).tolist()
    if len(decisions) > 1:
        return ""
    return f"Without a model, it is cheapest to call every row {subject.quoted(decisions[0])}."


def _against_regression(comparison: Comparison, gain_is_clear: bool) -> str:
    """To beat a rival is no gain, for a model that does not clearly beat guessing."""
    winner = comparison.winner(comparison.measure)
    if winner != LOGISTIC and (comparison.undecidable or not gain_is_clear):
        return ""
    outcomes = {LOGISTIC: "does clearly better", BAYES: "does clearly worse"}
    outcome = outcomes[winner] if winner else "does not do clearly better"
    where = " on the test file" if comparison.tested else ""
    if comparison.sampled:
        where += " in a quick trial"
    return f"Logistic regression, the usual alternative, {outcome}{where}."


def _gain_is_clear(subject: Subject, sections: Collection[str]) -> bool:
    """The comparison may rest on a sample or on a test file, so it has a say of its own."""
    assessment = subject.assessment
    if assessment is None or not beats_baseline(assessment.held_out, assessment.measure):
        return False
    if "comparison" not in sections or subject.comparison.flattered:
        return True
    comparison = subject.comparison
    rival = FIXED if comparison.measure == "cost" else MAJORITY
    return comparison.winner(comparison.measure, rival) == BAYES


def _beats_chance(subject: Subject) -> bool:
    """Whatever its rule makes of it."""
    if (held_out := subject.held_out) is None:
        return True
    return beats_baseline(held_out, "balanced_accuracy" if held_out.why_no_auc else "auc")


def _cautions(subject: Subject, gain_is_clear: bool) -> Iterator[str]:
    """Every reason not to take the headline as it stands."""
    if (assessment := subject.assessment) is None:
        return
    if subject.worse_than_guessing:
        yield subject.worse_than_guessing.sentence
    if too_few_to_tell(assessment.held_out):
        yield "There are too few rows to tell whether this is better than using no model."
    elif not gain_is_clear and not subject.worse_than_guessing:
        yield "This is not clearly better than using no model. Do not count on a gain."
    yield from (doubt.sentence for doubt in subject.doubts[:MOST_DOUBTS])
    yield from filter(None, [assessment.caveat, assessment.other_table])


def _weaknesses(subject: Subject, sections: Collection[str]) -> Iterator[str]:
    if subject.held_out is None:
        yield "That is not known without rows to test it on."
        return
    if len(subject.model.names) > 2:
        missed = mostly_missed(subject.held_out, subject.model.names)
        yield missed or outcomes.commonest_mistake(subject)
    else:
        yield outcomes.both_mistakes(subject)
    if "findings" not in sections:
        return
    compared = None if subject.groups is None else subject.groups["feature"].iloc[0]
    elsewhere = subject.slices[subject.slices["feature"] != compared]
    yield from map(slices.sentence, elsewhere.head(1).itertuples())
    cautions = [subject.worse_than_guessing, *subject.doubts[:MOST_DOUBTS]]
    shown = [caution.sentence for caution in cautions if caution]
    others = [finding for finding in subject.checkup.findings if finding.sentence not in shown]
    if others and others[0].severity >= SERIOUS:
        yield others[0].sentence
    elif notable := sum(finding.severity >= NOTABLE for finding in others):
        yield f"The full report gives {counted(notable, 'more notable reason')} for caution."


def _assumptions(subject: Subject) -> dict[str, str]:
    model = subject.model
    testing = "The model was not tested for this report."
    if subject.assessment is not None:
        testing = f"No row was scored by a model that had seen it. {subject.assessment.testing}"
    if subject.found_together:
        testing += f" {subject.found_together.message}"
    return {
        "Costs": costs_in_words(model, MOST_NAMED),
        "Priors": _priors(subject),
        "Rows": _rows(subject),
        "Testing": testing,
    }


def _priors(subject: Subject) -> str:
    model = subject.model
    shares = _by_class(subject, chances(model.log_prior), model.log_prior)
    stated = model.statistics.stated or model.settings.priors is not None
    source = "as stated" if stated else "as in the table"
    return f"New rows are taken to be {shares}, {source}."


def _rows(subject: Subject) -> str:
    statistics = subject.model.statistics
    if statistics.stated:
        return "The model was typed in, and saw no rows."
    framing = [f"{capitalised(shortened(part, 120))}." for part in subject.framing.described()]
    if not subject.framing.where:
        framing.insert(0, "No filter.")
    if len(framing) > MOST_NAMED:
        framing[MOST_NAMED - 1 :] = [f"And {len(framing) - MOST_NAMED + 1} more such choices."]
    return " ".join([f"Learnt from {counted(statistics.class_counts.sum(), 'row')}.", *framing])


def _by_class(subject: Subject, amounts: list[str], sizes: Floats | Ints) -> str:
    """The largest first: 70% 'good' and 30% 'bad'."""
    order = subject.model.names.largest_first(sizes)
    named = order if len(order) <= MOST_NAMED else order[: MOST_NAMED - 1]
    phrases = [f"{amounts[at]} {subject.quoted(at)}" for at in named]
    if len(named) < len(order):
        phrases.append(f"the rest spread over {len(order) - len(named):,} more classes")
    return joined(phrases)
