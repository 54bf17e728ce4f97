"""The line on rows that were found to belong together: what was done, and the score both ways."""

from dataclasses import replace

from nbviz.analysis.heldout.assessment import Assessment, name_of
from nbviz.analysis.heldout.validation import Validation
from nbviz.errors import Note
from nbviz.model.together import what_was_done, what_was_found
from nbviz.wording import listed


def both_scores(leading: Assessment, other: Validation) -> Note:
    """One of the two has folds that keep what was found together, and the other is shuffled."""
    rows = leading.held_out.folds.training
    assert rows.found is not None
    measure = leading.measure if leading.measure in other.measures else "accuracy"
    now, then = (
        replace(leading, held_out=side, wanted=measure).value for side in (leading.held_out, other)
    )
    name, new_one = name_of(measure), f"for a new {listed([rows.found.column])}"
    if rows.units is None:
        cautious = "with copies held out together" if rows.found.copies else new_one
        scores = f"Shuffled folds part them, and the {name} is {now}. It is {then} {cautious}."
        return Note(None, f"{what_was_found(rows.found)}. {scores}")
    if rows.found.copies:
        scores = f"The {name} is then {now}, and in shuffled folds {then}."
    else:
        scores = f"The {name} is {now} {new_one}, and {then} for one that the model has seen."
    done = what_was_done(rows.found)
    return replace(done, message=f"{done.message} {scores}")
