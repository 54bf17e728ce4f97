"""Versions: steps with a name, which are kept, and which Compare takes as rivals."""

from nbviz.errors import InputError
from nbviz.project.changes import for_family
from nbviz.project.history import Step
from nbviz.project.project import Project
from nbviz.project.recipe import Recipe
from nbviz.project.untuning import untuned
from nbviz.project.workspace import Workspace, build, of_rows, take_step
from nbviz.table.kinds import FAMILIES, IGNORE, guess_kind
from nbviz.wording import listed

_THREE = tuple(family for family in FAMILIES if family != "auto")


def recipe_of(project: Project, version: Step) -> Recipe:
    """As it is compared and taken up: in today's folds, and at today's costs unless it has its own.

    Those belong to the question, and not to one way of answering it.
    """
    now, recipe = project.recipe, version.recipe.but(orders=project.recipe.orders)
    framed = (recipe.target, recipe.cut, recipe.merge, recipe.positive)
    if framed != (now.target, now.cut, now.merge, now.positive):
        return recipe
    if recipe.roles == now.roles:
        recipe = recipe.but(shuffle=now.shuffle, copies=now.copies)
    has_a_rule = recipe.spec.costs or recipe.spec.threshold
    return recipe if has_a_rule else recipe.but(spec=recipe.spec.but(costs=now.spec.costs))


def is_in_use(project: Project, version: Step) -> bool:
    return recipe_of(project, version) == project.recipe


def use(project: Project, version: Step) -> None:
    take_step(project, f"Took up {listed([version.name])}", recipe_of(project, version))


def lacking_families(work: Workspace) -> list[str]:
    """Those of the three that no untuned version of these rows has, and that have any column."""
    project, now = work.project, work.recipe
    alike = (
        recipe
        for recipe in (recipe_of(project, version) for version in project.history.versions)
        if (recipe.question, recipe.added, recipe.tuned) == (now.question, now.added, None)
    )
    present = {recipe.family for recipe in alike}
    return [family for family in _THREE if family not in present and _can_use(work, family)]


@of_rows()
def _can_use(work: Workspace, family: str) -> bool:
    features = work.training.features
    return any(guess_kind(features, name, family).kind != IGNORE for name in features.names.names)


def add_families(project: Project) -> list[str]:
    """Each as a version, beside the model in use, which gets a name too.

    It gives a sentence for each family that has no model under these settings.
    """
    history, recipes, refusals = project.history, {}, []
    for family in lacking_families(build(project)):
        try:
            recipes[family] = untuned(build(project, for_family(project, family)))
        except InputError as problem:
            refusals.append(f"There is no {family} version. {problem.message}")
    if not any(is_in_use(project, version) for version in history.versions):
        now = project.recipe
        history.name(history.now, history.unused_name("Tuned" if now.tuned else now.family.title()))
    for family, recipe in recipes.items():
        if recipe != project.recipe:
            name = history.unused_name(family.title())
            history.set_aside(f"Chose the {family} family", recipe, name)
    return refusals
