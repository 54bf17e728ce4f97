"""What a report of a project is about: the row, the scenarios and the grid that were chosen."""

from contextlib import suppress
from dataclasses import replace

from nbviz.analysis.compare.scores import Comparison
from nbviz.analysis.regions.axes import DEFAULT_CELLS, WIDTH, Feature, parse_edges
from nbviz.analysis.regions.grid import Grid, grid_of
from nbviz.analysis.regions.informative import informative_pair
from nbviz.errors import InputError, Note
from nbviz.likelihoods import KINDS
from nbviz.project import deciding, whatif
from nbviz.project.checking import checked
from nbviz.project.comparing import compared
from nbviz.project.slicing import sliced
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
        held_out=None if work.rows is None else work.held_out,
        cells=work.table.raw if work.table else None,
        notes=work.notes,
        framing=work.reading.framing,
        optimistic=work.recipe.optimistic,
        caveat=work.foreign,
        budget="{}. {}".format(*deciding.told(work)) if budgeted else "",
        compared=lambda: _compared(work),
        checked=lambda: checked(work),
        sliced=lambda: sliced(work),
        credit=f"Data: {example.credit}. Licence: {example.licence}." if example else "",
    )


def _compared(work: Workspace) -> Comparison:
    found, refusal = compared(work)
    return replace(found, notes=(Note(None, refusal), *found.notes)) if refusal else found


def chosen_grid(work: Workspace) -> Grid | None:
    """The grid that Regions shows, if it was changed from the usual one."""
    own, kinds = work.pages.regions, work.model.kinds
    axes = (own.across, own.across_word), (own.up, own.up_word)
    if not any((*axes[0], *axes[1], own.cells, own.spacing, own.edges)):
        return None
    key = ("telling pair", tuple(kinds.items()))
    if (usual := work.of_rows(key, lambda: informative_pair(work.training, kinds))) is None:
        return None

    def feature(column: str | None, word: str | None, default: Feature) -> Feature:
        column = column if column and column in work.model.used else default.column
        if not KINDS[kinds[column]].text:
            return Feature(column, KINDS[kinds[column]].numeric)
        word = word or default.word
        return Feature(column, word=word) if word else default

    across = feature(*axes[0], usual[0])
    up = feature(*axes[1], usual[0] if across == usual[1] else usual[1])
    with suppress(InputError):
        first, second = (
            parse_edges(own.edges.get(each.column, ""), each.name) or own.cells or DEFAULT_CELLS
            for each in (across, up)
        )
        layout = (across, up, (first, second), own.spacing or WIDTH)
        return work.of_rows(("report's grid", layout), lambda: grid_of(work.training, *layout))
    return None
