"""What auto-tune chose within each fold. A project keeps that once, for all its steps."""

from nbviz.analysis.heldout.folds import Folds
from nbviz.model.search import Search
from nbviz.model.settings import Settings
from nbviz.model.spec import Spec
from nbviz.project.project import Project


def keep_choices(project: Project, search: Search) -> None:
    if search.by_fold:
        project.searches.setdefault(f"{search.name} {search.rows}", search.by_fold)


def followed(project: Project, folds: Folds, search: Search, settings: Settings) -> Folds:
    """If the project lacks the choices for these rows and folds, it searches again."""
    from nbviz.analysis.tune.nesting import nested  # The first page does not wait for it.

    rows = folds.digest(search.columns)
    by_fold = project.searches.get(f"{search.name} {rows}", ())
    return nested(folds, search.but(rows=rows, by_fold=by_fold), settings)


def in_use(project: Project) -> dict[str, tuple[Spec, ...]]:
    """The choices that some step still needs."""
    searches = [search for step in project.history.steps if (search := step.recipe.tuned)]
    names = {one.name for search in searches for one in (search, search.best) if one}
    return {key: specs for key, specs in project.searches.items() if key.split(" ")[0] in names}
