"""Does the model do worse than no model? Nothing else about it matters as much.

It goes by the usual headline. AUC says nothing of the decisions, so at equal costs those are held
against the majority too. A threshold or stated priors say that the costs are not equal.
"""

import numpy as np

from nbviz.analysis.check.findings import SERIOUS, Bars, Case, Finding, Outcome
from nbviz.analysis.heldout.assessment import Assessment, name_of
from nbviz.analysis.heldout.metrics import LOWER_IS_BETTER, confusion
from nbviz.analysis.heldout.validation import Validation
from nbviz.model.scorer import Model
from nbviz.wording import counted, listed

_FIRST = SERIOUS + 3  # Above any leak.
_WEAK = "Do not use it as it is. Try auto-tune, or add columns that tell the classes apart."
_BAD_RULE = "Use it to rank the rows, say what each mistake costs, or try auto-tune."


def against_guessing(case: Case) -> Outcome:
    finding = worse_than_guessing(case.model, case.held_out)
    measured = f"{Assessment(case.held_out).headline}."
    return Outcome("Worse than guessing", measured, [finding] if finding else [])


def worse_than_guessing(model: Model, held_out: Validation) -> Finding | None:
    headline, accuracy = Assessment(held_out), Assessment(held_out, "accuracy")
    if _is_behind(headline):
        return _finding(headline, _behind(headline), _WEAK)
    settings = model.settings
    has_equal_costs = not (settings.costs or settings.threshold or settings.priors)
    if has_equal_costs and _is_behind(accuracy):
        sentence = _mostly_wrong(model, held_out) or _behind(accuracy)
        return _finding(accuracy, sentence, _BAD_RULE)
    return None


def _figures(assessment: Assessment) -> tuple[float, float]:
    held_out, measure = assessment.held_out, assessment.measure
    return held_out.value(measure), held_out.baseline(measure)


def _is_behind(assessment: Assessment) -> bool:
    """As far as the shown digits go."""
    value, baseline = _figures(assessment)
    if assessment.written(value) == assessment.written(baseline):
        return False
    return value > baseline if assessment.measure in LOWER_IS_BETTER else value < baseline


def _behind(assessment: Assessment) -> str:
    score = f"its {name_of(assessment.measure)} is {assessment.value}, {assessment.against}"
    return f"The model does worse than guessing: {score}."


def _mostly_wrong(model: Model, held_out: Validation) -> str:
    """Of two classes, if most rows that are given the rarer one do not have it."""
    if len(model.names) != 2:
        return ""
    rarer = int(np.argmin(held_out.class_rows))
    called = confusion(held_out.folds.labels, held_out.verdict.decision, 2)[:, rarer]
    if called[rarer] >= called[1 - rarer]:
        return ""
    return (
        f"The rule does worse than guessing: it calls {counted(called.sum(), 'row')} "
        f"{listed([model.names[rarer]])}, and is wrong about {called[1 - rarer]:,} of them. At "
        f"equal costs, it is better to call every row {listed([model.names[1 - rarer]])}."
    )


def _finding(assessment: Assessment, sentence: str, advice: str) -> Finding:
    figures = _figures(assessment)
    texts = [assessment.written(figure) for figure in figures]
    title = f"Held-out {name_of(assessment.measure)}"
    picture = Bars(title, ["the model", "no model"], figures, texts)
    return Finding("Score", _FIRST, sentence, (), picture, advice=advice)
