"""What one browser tab has open, and how a link leads to it and is made from it."""

import json
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy

from nbviz.errors import InputError
from nbviz.project import links
from nbviz.project.project import Project
from nbviz.project.talk import Item
from nbviz.project.workspace import settle, take_step
from nbviz.storage import archive
from nbviz.storage.folder import Folder, new_key
from nbviz.storage.home import OWNER, digest_of
from nbviz.storage.keeping import Kept
from nbviz.storage.space import Space, is_key
from nbviz.table.examples import examples
from nbviz.ui.hosting import HOSTING
from nbviz.wording import listed

EXAMPLE, TABLE, SHARED = "example", "table", "shared"  # What a link's query can name.

_NOT_HERE = (
    "This browser has no work at this address. If the work is yours, open the link that nbviz "
    "printed, or use the browser that you made it in. If it is not, ask its owner to share it."
)
_NOT_KEPT = (
    "This browser has no work at this address. This nbviz keeps work only until it stops, so "
    "upload the file or its saved project again."
)
_FORGOTTEN = "This work was forgotten in another tab, or moved to the owner's work."
_WITHDRAWN = "This link has been withdrawn, or is cut short. Ask for a new one."


class Visit:
    """It holds only the open project. All other work is in its space."""

    def __init__(self, space_name: str = "") -> None:
        """Without a name, it has a space in memory that ends with it."""
        self.space_name = space_name
        self.space = Space(HOSTING.home.folder(space_name) if space_name else Folder(None))
        self.told: list[str] = []  # Problems that are yet to be shown.
        self.notice = ""  # About the open work. It stays until it is dismissed.
        self.lost = ""  # Why the address leads to nothing, if it does.
        self._lost_link: dict[str, str] = {}
        self._kept: Kept | None = None

    @property
    def kept(self) -> Kept:
        """If nothing else could be opened, the first example."""
        if self._kept is None:
            name = _first_example()
            self._kept = Kept(self.space, name, _example(name, {}))
        return self._kept

    @property
    def project(self) -> Project:
        return self.kept.project

    @property
    def key(self) -> str:
        """An example's name, or the random name of a piece of work."""
        return self.kept.key

    @property
    def name(self) -> str:
        entry = self.space.entry(self.key)
        return entry.name if entry else self.project.title

    def keep(self) -> None:
        """Call it before a change is shown."""
        if self._kept and (key := self._kept.key) and self._kept.keep():
            with suppress(InputError):  # The talk's own view says what is wrong with it.
                self.space.talk.take_in(self.key, self.slides_of(key))
            self.notice = (
                "Another tab has changed this work too. Its version stays as it is, and this one "
                f"goes on as {listed([self.name])}. Both are under “Your work”."
            )

    def catch_up(self) -> None:
        """With what other tabs have done. An example stays as this tab's address describes it."""
        self.keep()
        if self.lost or self.kept.is_example:
            return
        if self.kept.is_forgotten:
            self._lose({TABLE: self.key}, _FORGOTTEN)
        elif self.kept.is_behind:
            self.switch(self.key)
            if not self.kept.is_behind:
                self.notice = "This work was changed in another tab, and is up to date here."

    def show(self, kept: Kept) -> None:
        self.notice = ""
        self.keep()
        self._kept, self.lost = kept, ""

    def find(self, key: str) -> Kept:
        """Work that is kept, or else an example as it comes."""
        if key in examples() and self.space.entry(key) is None:
            return Kept(self.space, key, _example(key, {}))
        return Kept.opened(self.space, key)

    def switch(self, key: str) -> None:
        self.keep()  # It may be the very work that is about to be read.
        try:
            self.show(self.find(key))
        except InputError as problem:
            entry = self.space.entry(key)
            name = listed([entry.name]) if entry else "That work"
            self.told.append(f"{name} was not opened. {problem.worded('page')}")

    def add(self, project: Project, key: str = "", name: str = "") -> None:
        """Keep it and open it, unless it gives no model."""
        settle(project)
        key, carried, project.talk = key or new_key(), project.talk, []
        self.show(Kept.added(self.space, key, project, name or project.title))
        try:
            if carried:
                self.space.talk.take_in(key, carried)
        except InputError as problem:
            self.told.append(f"Its slides were not added to your talk. {problem.worded('page')}")

    def slides_of(self, key: str) -> list[Item]:
        """A talk that cannot be read has none. Its own view says why."""
        try:
            return self.space.talk.of_work(key)
        except InputError:
            return []

    def forget(self, key: str) -> None:
        """An example's slides stay, since its table does."""
        if key not in examples() and self.slides_of(key):
            self.space.talk.forget(key)
        self.space.forget(key)
        if key == self.key:
            if self.project.tuning:
                from nbviz.project import tuning  # The first page does not wait for its libraries.

                tuning.cancel(self.project)
            self._kept = None
            self.switch(key if key in examples() else _first_example())

    def share(self) -> None:
        self.keep()
        self.space.share(self.key)

    def withdraw(self) -> None:
        self.space.withdraw(self.key)

    def link(self) -> dict[str, str]:
        """The query of the tab's address. For one's own work, it means nothing in another space."""
        if self.lost:
            return self._lost_link
        if self.kept.is_example:
            return {EXAMPLE: self.key} | links.written(self.project)
        return {TABLE: self.key}

    def shared_link(self) -> dict[str, str] | None:
        """The query that gives anyone a copy of the open work, if it has been shared."""
        entry = self.space.sharing(self.key)
        return {SHARED: f"{self.space_name}.{self.key}.{entry.secret}"} if entry else None

    def go_back(self, query: Mapping[str, str]) -> None:
        """Back goes to a page and a table. It is Undo that goes to earlier settings."""
        self.keep()
        name = query.get(EXAMPLE)
        if name and self.space.entry(name):
            self.switch(name)
        else:
            self.follow(query)

    def follow(self, query: Mapping[str, str]) -> None:
        """Open what a link leads to. Whatever it holds, something is open afterwards."""
        settings = dict(query)
        name, key, shared = (settings.pop(each, None) for each in (EXAMPLE, TABLE, SHARED))
        if shared:
            self._follow_shared(shared)
        elif key and self.space.entry(key):
            self.switch(key)
        elif key:
            self._lose({TABLE: key}, _NOT_HERE if self.space.folder.path else _NOT_KEPT)
        elif name is not None and name not in examples():
            self.told.append(f"There is no example {listed([name])}, so the first one is open.")
            self.switch(_first_example())
        elif name is None and self.space_name == OWNER and HOSTING.launch:
            self._open_launch(HOSTING.launch)
        elif name or settings:
            self._follow_to(name or _first_example(), settings)
        else:
            self.switch(next(iter(self.space.entries()), _first_example()))

    def _follow_to(self, name: str, settings: Mapping[str, str]) -> None:
        try:
            linked = _example(name, settings)
        except InputError as problem:
            self.told.append(f"The settings in this link were not used. {problem.worded('page')}")
            return self.switch(name)
        if self.space.entry(name) is None:
            return self.show(Kept(self.space, name, linked))
        self.switch(name)
        is_open = self.key == name and self.kept.is_example
        if is_open and links.written(self.project) != links.written(linked):
            _lay_link_over(self.project, linked)
        return None

    def _follow_shared(self, link: str) -> None:
        """The first visit makes a copy, and later ones open that."""
        copy = digest_of(link)
        if self.space.entry(copy):
            return self.switch(copy)
        try:
            name, project = _shared(link)
            self.space.require_room(project.files.values(), new_project=True)
            self.add(project, copy, name)
        except InputError as problem:
            return self._lose({SHARED: link}, problem.worded("page"))
        self.notice = "This is your own copy. Nobody else sees what you change in it."
        return None

    def _open_launch(self, launch: Project) -> None:
        """The same file with the same options leads to the same work."""
        key = digest_of(json.dumps(archive.index_of(launch, lambda file: file.digest)))
        if self.space.entry(key) is None:
            return self.add(deepcopy(launch), key)
        self.switch(key)
        if self.key == key and self.project.recipe != launch.recipe:
            self.notice = "This file is open as you left it. History has the earlier steps."
        return None

    def _lose(self, link: dict[str, str], why: str) -> None:
        self.lost, self._lost_link = why, link


def _first_example() -> str:
    return next(iter(examples()))


def _example(name: str, query: Mapping[str, str]) -> Project:
    return settle(links.of_example(name, links.parsed(query))).project


def _lay_link_over(project: Project, linked: Project) -> None:
    """The work that was here stays, a step back, and so do its scenarios."""
    take_step(project, "Followed a link", linked.recipe.but(added=project.recipe.added))
    explain = project.pages.explain
    pinned = explain.scenarios
    project.views, explain.row, explain.edits = {}, 0, {}
    links.choose(project, links.values_of(linked))
    project.pages.explain.scenarios = pinned | project.pages.explain.scenarios


def _shared(link: str) -> tuple[str, Project]:
    """The name and the project that a shared link gives."""
    parts = link.split(".")
    if len(parts) == 3 and all(map(is_key, parts)):
        space, key, secret = parts
        if found := Space(HOSTING.home.folder(space)).shared(key, secret):
            return found[0].name, found[1]
    raise InputError(_WITHDRAWN)
