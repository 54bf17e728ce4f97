"""The project file: a zip of JSON and the files as they were given. docs/formats.md has more."""

import io
import json
import re
import zipfile
import zlib
from typing import Any

import msgspec

from nbviz.errors import InputError
from nbviz.project.choices import Pages
from nbviz.project.files import File, shipped
from nbviz.project.history import MAX_STEPS
from nbviz.project.project import Project
from nbviz.project.searches import in_use
from nbviz.project.upgrading import add_searches, carry_over_interest
from nbviz.table.examples import examples
from nbviz.table.reading.source import MAX_UPLOAD

FORMAT, VERSION, SUFFIX = "nbviz-project", 2, ".nbviz"
INDEX = "nbviz.json"
MAX_INDEX, MAX_UNPACKED = 64 * 2**20, 1000 * 2**20

_MARK = re.compile(rb"PK\x03\x04.{26}" + re.escape(INDEX.encode()), re.DOTALL)
# Other methods cannot be unpacked a part at a time, so a false size would go unnoticed too long.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError, ValueError)


def is_project(name: str, start: bytes) -> bool:
    """Whether a file is meant to be a project, by its name or by its first bytes."""
    return name.lower().endswith(SUFFIX) or _MARK.match(start) is not None


def dumps(project: Project) -> bytes:
    """An example's table is saved too, as a later release may ship another."""
    whole = msgspec.structs.replace(
        project, table=project.source, searches=in_use(project), tuning=None
    )
    members = {
        id(file): (f"{role}/{re.sub(r'[^-.0-9A-Za-z]+', '_', file.name)[-100:]}", file)
        for role, file in whole.files.items()
    }
    index = {"format": FORMAT, "version": VERSION} | whole.plain(lambda f: members[id(f)][0])
    # Half of a surrogate pair has no UTF-8, but its backslash form is a JSON escape.
    text = json.dumps(index, ensure_ascii=False, indent=1).encode(errors="backslashreplace")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(INDEX, text)
        for member, file in members.values():
            archive.writestr(member, file.content)
    return buffer.getvalue()


def loads(content: bytes) -> Project:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            project = _unpacked(archive)
    except InputError:
        raise
    except _UNREADABLE as problem:
        raise _damaged("it is cut short or altered, or is not a zip file") from problem
    example = examples().get(project.example or "")
    shipped_table = shipped(example.path) if example and example.path else None
    if example and project.table == shipped_table:
        project.table = None
    else:
        project.example = None
    if not (project.source or project.model or project.recipe.stated):
        raise _damaged("it holds no table and no model")
    return project


def _unpacked(archive: zipfile.ZipFile) -> Project:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
        raise _oversized("It", MAX_UNPACKED)
    index = _index(_member(archive, INDEX, MAX_INDEX))
    contents: dict[str, bytes] = {}
    try:
        # The types are checked first, so that nothing large is unpacked in vain.
        project = Project.from_plain(index, lambda member: contents.setdefault(member, b""))
    except msgspec.ValidationError as problem:
        raise _damaged(f"its choices are not valid ({str(problem)[:200]})") from problem
    if len(project.history.steps) > MAX_STEPS:
        raise _damaged(f"it has more than the limit of {MAX_STEPS} steps")
    contents = {member: _member(archive, member, MAX_UPLOAD) for member in contents}
    project = Project.from_plain(index, contents.__getitem__)
    if index["version"] == 1:
        _migrate_version_1(project, index)
    return project


def _migrate_version_1(project: Project, index: dict[str, Any]) -> None:
    """Its table is counted anew, and must give the model that it gave when it was saved."""
    for target, pages in project.targets.items():
        saved = index["targets"][target]
        values = {
            f"{page}.{name}": value
            for page in Pages.__struct_fields__
            for name, value in saved.get(page, {}).items()
        }
        carry_over_interest(pages, values)
    for step in project.history.steps:
        step.recipe = msgspec.structs.replace(step.recipe, earlier_rules=True)
        step.score = None  # It may have been flattered, and is worked out again when it is needed.
    add_searches(project)


def _member(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    try:
        member = archive.getinfo(name)
    except KeyError as problem:
        raise _damaged(f"it lacks {name[:100]}") from problem
    if member.file_size > most:
        raise _oversized(f"Its {name[:100]}", most)
    if member.compress_type not in _METHODS:
        raise _damaged("it was packed again with a method other than deflate")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _index(text: bytes) -> dict[str, Any]:
    try:
        index = json.loads(text)
    except (ValueError, RecursionError) as problem:
        raise _damaged(f"its {INDEX} is not valid JSON") from problem
    if not isinstance(index, dict) or index.get("format") != FORMAT:
        raise _damaged(f'its {INDEX} lacks "format": "{FORMAT}"')
    version = index.get("version")
    if type(version) is not int or version < 1:
        raise _damaged("it has no version")
    if version > VERSION:
        raise InputError(
            f"This project was saved by a newer nbviz, in format version {version}. This one reads "
            f"up to version {VERSION}: upgrade nbviz to open it."
        )
    return index


def _damaged(why: str) -> InputError:
    return InputError(f"This project is damaged: {why}. Use another copy, or save it again.")


def _oversized(what: str, most: int) -> InputError:
    return InputError(
        f"This project is too large. {what} unpacks to more than the limit of "
        f"{most / 2**20:,g} MB. Use fewer rows."
    )


def opened(file: File) -> Project:
    """What a file holds, whether it is a project, a saved model or a table."""
    return loads(file.content) if is_project(file.name, file.content[:64]) else Project.of(file)
