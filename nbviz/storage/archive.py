"""The project file: a zip of JSON and the files as they were given.

See docs/developing/formats.md.
"""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import Any

import msgspec

from nbviz.errors import InputError
from nbviz.model.saved import Saved
from nbviz.project.files import File, ModelFile, shipped
from nbviz.project.history import MAX_STEPS
from nbviz.project.project import MAX_BYTES, Project
from nbviz.project.searches import in_use
from nbviz.project.workspace import settle
from nbviz.storage import saved_model
from nbviz.storage.door import Format, Json
from nbviz.storage.migrations.projects import STEPS
from nbviz.table.examples import examples
from nbviz.table.reading.source import MAX_UPLOAD

FORMAT, SUFFIX = Format("nbviz-project", "project", STEPS), ".nbviz"
INDEX = "nbviz.json"
MAX_INDEX = 64 * 2**20

_MARK = re.compile(rb"PK\x03\x04.{26}" + re.escape(INDEX.encode()), re.DOTALL)
# Other methods cannot be unpacked a part at a time, so a false size would go unnoticed too long.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError, ValueError)


class _Kept(msgspec.Struct):
    """A file of the project: its name, and where its content is kept."""

    name: str
    content: str


def index_of(project: Project, place: Callable[[File], str]) -> Json:
    """A project as plain JSON. `place` says where the content of each file is kept."""
    fields: Json = msgspec.to_builtins(project, enc_hook=lambda file: _Kept(file.name, place(file)))
    return FORMAT.heading | fields


def project_from(index: Json, fetch: Callable[[str], bytes]) -> Project:
    """The project in plain JSON of any version. `fetch` gives what is kept in a place."""

    def file(kind: type, entry: Any) -> File:
        kept = msgspec.convert(entry, _Kept)
        if kind is ModelFile:
            return ModelFile(kept.name, fetch(kept.content), saved_model.loads)
        return File(kept.name, fetch(kept.content))

    try:
        project = msgspec.convert(FORMAT.upgraded(index), Project, dec_hook=file)
    except msgspec.ValidationError as problem:
        raise FORMAT.damaged(f"its choices are not valid ({str(problem)[:200]})") from problem
    example = examples().get(project.example or "")
    shipped_table = shipped(example.path) if example and example.path else None
    if example and project.table == shipped_table:
        project.table = None
    else:
        project.example = None
    if not (project.source or project.model or project.recipe.stated):
        raise FORMAT.damaged("it holds no table and no model")
    return project


def is_project(name: str, start: bytes) -> bool:
    """Whether a file is meant to be a project, by its name or by its first bytes."""
    return name.lower().endswith(SUFFIX) or _MARK.match(start) is not None


def dumps(project: Project) -> bytes:
    """An example's table is saved too, as a later release may ship another."""
    whole = msgspec.structs.replace(
        project, table=project.source, searches=in_use(project), tuning=None
    )
    whole.drop_unused_files()
    members = {
        id(file): (f"{role}/{re.sub(r'[^-.0-9A-Za-z]+', '_', file.name)[-100:]}", file)
        for role, file in whole.files.items()
    }
    index = index_of(whole, lambda file: members[id(file)][0])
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
            return _unpacked(archive)
    except InputError:
        raise
    except _UNREADABLE as problem:
        raise FORMAT.damaged("it is cut short or altered, or is not a zip file") from problem


def _unpacked(archive: zipfile.ZipFile) -> Project:
    if (
        sum(member.file_size for member in archive.infolist() if member.filename != INDEX)
        > MAX_BYTES
    ):
        raise _oversized("It", MAX_BYTES)
    index = FORMAT.upgraded(_index(_member(archive, INDEX, MAX_INDEX)))
    contents: dict[str, bytes] = {}
    # The types are checked first, so that nothing large is unpacked in vain.
    project = project_from(index, lambda member: contents.setdefault(member, b""))
    if len(project.history.steps) > MAX_STEPS:
        raise FORMAT.damaged(f"it has more than the limit of {MAX_STEPS} steps")
    contents = {member: _member(archive, member, MAX_UPLOAD) for member in contents}
    return project_from(index, contents.__getitem__)


def _member(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    try:
        member = archive.getinfo(name)
    except KeyError as problem:
        raise FORMAT.damaged(f"it lacks {name[:100]}") from problem
    if member.file_size > most:
        raise _oversized(f"Its {name[:100]}", most)
    if member.compress_type not in _METHODS:
        raise FORMAT.damaged("it was packed again with a method other than deflate")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _index(text: bytes) -> dict[str, Any]:
    try:
        index = json.loads(text)
    except (ValueError, RecursionError) as problem:
        raise FORMAT.damaged(f"its {INDEX} is not valid JSON") from problem
    if not FORMAT.states_itself(index):
        raise FORMAT.damaged(f'its {INDEX} lacks "format": "{FORMAT.name}"')
    return dict(index)


def _oversized(what: str, most: int) -> InputError:
    return InputError(
        f"This project is too large. {what} unpacks to more than the limit of "
        f"{most / 2**20:,g} MB. Use fewer rows."
    )


def opened(file: File) -> Project:
    """What a file holds, whether it is a project, a saved model or a table."""
    if is_project(file.name, file.content[:64]):
        return loads(file.content)
    if saved_model.is_saved_model(file.content[:4096]):
        return Project.of_model(ModelFile(file.name, file.content, saved_model.loads))
    return Project.of_table(file)


def model_in(file: File) -> Saved:
    """The model in a file, whether that is a saved model or a project."""
    if not is_project(file.name, file.content):
        return saved_model.loads(file.content)
    return settle(loads(file.content)).saved
