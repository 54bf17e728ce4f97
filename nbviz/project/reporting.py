"""What a report of a project is about: the row, the scenarios and the grid that were chosen."""

from dataclasses import replace

from nbviz.analysis.compare.scores import Comparison
from nbviz.errors import Note
from nbviz.project import deciding, whatif
from nbviz.project.assessing import doubts
from nbviz.project.checking import checked
from nbviz.project.comparing import compared
from nbviz.project.regions import first_classes
from nbviz.project.slicing import sliced
from nbviz.project.structure import points_scale
from nbviz.project.workspace import Workspace
from nbviz.report.sections import ONLY_IF_ASKED
from nbviz.report.subject import Subject


def is_ticked(work: Workspace, section: str) -> bool:
    return work.pages.share.sections.get(section, section not in ONLY_IF_ASKED)


def subject_of(work: Workspace) -> Subject:
    row, at, example = whatif.current_row(work), whatif.position(work), work.example
    name = "The row" if at is None else f"Row {work.training.features.index[at] + 1:,}"
    own = work.pages.decide
    budgeted = work.rows is not None and (own.budget is not None or own.gain)
    return Subject(
        title=work.title,
        model=work.model,
        row=row,
        row_name=f"{name} with changes" if at is not None and whatif.edits(work) else name,
        why=whatif.explained(work, row),
        scenarios={n: whatif.explained(work, own) for n, own in whatif.scenarios(work).items()},
        assessment=None if work.rows is None else work.assessment,
        cells=work.table.raw if work.table else None,
        first=first_classes(work),
        scale=points_scale(work),
        notes=work.notes,
        framing=work.reading.framing,
        doubts=() if work.rows is None else doubts(work),
        budget="{}. {}".format(*deciding.told(work)) if budgeted else "",
        compared=lambda: _compared(work),
        checked=lambda: checked(work),
        sliced=lambda: sliced(work),
        credit=f"Data: {example.credit}. Licence: {example.licence}." if example else "",
    )


def _compared(work: Workspace) -> Comparison:
    found, refusal = compared(work)
    return replace(found, notes=(Note(None, refusal), *found.notes)) if refusal else found
