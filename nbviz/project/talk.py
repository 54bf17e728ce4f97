"""A talk: slides in order, each with the way back to the view that it was kept from."""

from copy import copy, deepcopy
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from nbviz.markup.slides import Slide
from nbviz.project.choices import Pages
from nbviz.project.recipe import Recipe

Page = Literal["explain", "data", "model", "tune", "regions", "compare", "check", "decide"]


class Origin(Struct, frozen=True, omit_defaults=True):
    """What a page showed a view from."""

    page: Page
    recipe: Recipe
    choices: Pages  # Only that page's, and those that hold on every page.
    view: str | None = None

    @classmethod
    def of(cls, page: Page, recipe: Recipe, pages: Pages, view: str | None) -> "Origin":
        own = {name: deepcopy(getattr(pages, name)) for name in _chosen_on(page)}
        return cls(page, recipe, Pages(**own), view)

    def laid_over(self, pages: Pages) -> None:
        """Set the page's choices back. What was typed since, and is not in their way, stays."""
        then, now = deepcopy(self.choices), copy(pages)
        for name in _chosen_on(self.page):
            setattr(pages, name, getattr(then, name))
        pages.explain.scenarios |= now.explain.scenarios
        pages.explain.removed, pages.model.parameters = now.explain.removed, now.model.parameters
        has_levers = self.page in ("explain", "decide")
        levers = (then.overall.levers if has_levers else {}) | now.overall.levers
        pages.overall = replace(now.overall, interest=then.overall.interest, levers=levers)
        if pages.decide.gain is None and pages.decide.price is None:
            pages.decide.gain, pages.decide.price = now.decide.gain, now.decide.price


class Item(Struct, frozen=True, omit_defaults=True):
    id: Annotated[str, Meta(pattern=r"\A[0-9a-z_]{1,80}\Z")]
    slide: Slide
    origin: Origin | None = None
    works: list[str] = []  # The keys, within a space, of the work that it belongs to.


def _chosen_on(page: Page) -> list[str]:
    return [name for name in (page, "overall") if name in Pages.__struct_fields__]
