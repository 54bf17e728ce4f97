"""All that one browser tab has opened, and how a link leads to it and is made from it."""

import hashlib
import json
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field

import msgspec

from nbviz.errors import InputError
from nbviz.project import links
from nbviz.project.caches import HOURS
from nbviz.project.choices import Pages
from nbviz.project.project import Project
from nbviz.project.workspace import settle, take_step
from nbviz.table.examples import examples
from nbviz.ui.state.shelf import (
    LINKS,
    MAX_BYTES,
    MAX_UPLOADS,
    TABS,
    new_token,
    shelved,
    unshelved,
)
from nbviz.wording import listed

EXAMPLE, TOKEN = "example", "table"
_EXPIRED = (
    f"The upload behind this link has expired: uploads are kept in memory for {HOURS} hours after "
    "their last use, or until the server stops or needs the room. Upload the file or its saved "
    "project again."
)


@dataclass
class Launch:
    """The file named on the command line. Each new visitor gets it in place of an example."""

    project: Project | None = None


LAUNCH = Launch()


@dataclass(frozen=True)
class Lost:
    """An upload that the address leads to, and that the server no longer has."""

    token: str
    message: str


@dataclass
class Visit:
    # By an example's name or an upload's token, in the order that they were opened.
    projects: dict[str, Project] = field(default_factory=dict)
    key: str = ""  # Of the open one.
    told: list[str] = field(default_factory=list)  # Problems that are yet to be shown.
    saved: dict[str, str] = field(default_factory=dict)  # By token: a digest of the saved work.
    lost: Lost | None = None

    @property
    def project(self) -> Project:
        return self.projects[self.key]

    @property
    def uploads(self) -> dict[str, Project]:
        return {key: project for key, project in self.projects.items() if key not in examples()}

    @property
    def unsaved(self) -> bool:
        """Whether an upload is open, and has changed since it was opened or last saved."""
        return self.key in self.saved and self.saved[self.key] != _digest_of_work(self.project)

    def mark_saved(self) -> None:
        if self.key in self.uploads:
            self.saved[self.key] = _digest_of_work(self.project)

    def switch(self, key: str) -> None:
        """To a project that was opened before, or to an example."""
        if key not in self.projects:
            self.projects[key] = _example(key, {})
        self.key, self.lost = key, None

    def add(self, project: Project) -> None:
        """Open it under a new token, unless it gives no model."""
        settle(project)
        self.key, self.lost = new_token(), None
        self.projects[self.key] = project
        self.mark_saved()
        while len(held := self.uploads) > 1 and (
            len(held) > MAX_UPLOADS or _size(held) > MAX_BYTES
        ):
            oldest = self.projects.pop(next(iter(held)))
            self.told.append(
                f"{oldest.title} was closed: the list holds "
                f"{MAX_UPLOADS} uploads or {MAX_BYTES / 1e9:g} GB."
            )

    def link(self) -> dict[str, str]:
        """It leads to the open project, and to no other."""
        if self.lost:
            return {TOKEN: self.lost.token}
        if self.key in examples():
            return {EXAMPLE: self.key} | links.written(self.project)
        return {TOKEN: self.key}

    def follow(self, query: Mapping[str, str]) -> None:
        """Open what a link leads to. Whatever it holds, something is open afterwards."""
        settings = dict(query)
        name, token = settings.pop(EXAMPLE, None), settings.pop(TOKEN, None)
        if token in self.uploads:
            return self.switch(token)
        if token and (shared := unshelved(LINKS.get(token))):
            return self.add(shared)  # A copy, so that two tabs never write to one.
        if token:
            self.follow({})
            self.lost = Lost(token, _EXPIRED)
            return None
        if name is not None and name not in examples():
            self.told.append(f"There is no example {listed([name])}, so the first one is open.")
            return self.switch(next(iter(examples())))
        if name is None and self.projects and not settings:
            return None
        if name is None and LAUNCH.project:
            return self.add(deepcopy(LAUNCH.project))
        return self._follow_to(name or next(iter(examples())), settings)

    def _follow_to(self, name: str, settings: Mapping[str, str]) -> None:
        try:
            linked = _example(name, settings)
        except InputError as problem:
            self.told.append(f"The settings in this link were not used. {problem.worded('page')}")
            return self.switch(name)
        project = self.projects.setdefault(name, linked)
        if project is not linked:  # The work that was here stays, a step back.
            take_step(project, "Followed a link", linked.recipe)
            pinned = project.pages.explain.scenarios
            project.views = {}
            links.choose(project, links.values_of(linked))
            project.pages.explain.scenarios = pinned | project.pages.explain.scenarios
        return self.switch(name)

    def keep(self, tab: str) -> None:
        """Bring the shelf up to date."""
        # The open one goes on the shelf last, so that its files are the last to leave.
        others = {
            key: shelved(project) for key, project in self.projects.items() if key != self.key
        }
        copies = dict.fromkeys(self.projects, shelved(self.project)) | others
        TABS.put(tab, (self.key, copies, dict(self.saved)))
        for token in self.uploads:
            LINKS.put(token, copies[token])

    @classmethod
    def kept(cls, tab: str) -> "Visit":
        """What a tab had open, as far as it is still on the shelf."""
        opened, copies, saved = TABS.get(tab) or ("", {}, {})
        projects = {key: project for key, plain in copies.items() if (project := unshelved(plain))}
        key = opened if opened in projects else next(reversed(projects), "")
        return cls(projects, key, saved=dict(saved))


def _example(name: str, query: Mapping[str, str]) -> Project:
    return settle(links.of_example(name, links.parsed(query))).project


def _digest_of_work(project: Project) -> str:
    """Of all that was chosen. Looking at another view, or at a step's score, changes nothing."""
    recipes = [step.recipe for step in project.history.steps]
    choices = {target: pages for target, pages in project.targets.items() if pages != Pages()}
    files = {role: file.digest for role, file in project.files.items()}
    work = msgspec.to_builtins([recipes, project.history.at, choices, files])
    return hashlib.sha256(json.dumps(work, sort_keys=True).encode()).hexdigest()


def _size(projects: Mapping[str, Project]) -> int:
    files = [file for project in projects.values() for file in project.files.values()]
    return sum({file.digest: len(file.content) for file in files}.values())
