"""The folds for trials of settings: all of them, or on a large table a sample."""

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.sampling import sample
from nbviz.errors import Note
from nbviz.model.search import Search
from nbviz.project.workspace import Workspace, of_rows

_ROOM = 4  # These refit nothing, so they afford more rows than a comparison does.


def affordable_folds(work: Workspace, plain: bool = False) -> tuple[Folds, tuple[Note, ...]]:
    """They follow any search, unless they are `plain`."""
    return _sampled(work, _ROOM * work.affordable, None if plain else work.search)


@of_rows()
def _sampled(work: Workspace, most: int, search: Search | None) -> tuple[Folds, tuple[Note, ...]]:
    return sample(work.following(search), most)
