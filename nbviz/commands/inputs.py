"""What the commands share: their options as arguments, a table as rows, and notes on stderr."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from nbviz.errors import InputError, Note, added_up
from nbviz.model.keywords import checked_codes, columns_listed, with_keywords
from nbviz.model.kinds import column_named
from nbviz.model.roles import Roles
from nbviz.model.scorer import Model
from nbviz.model.spec import Spec
from nbviz.project import caches, changes
from nbviz.project.estimating import rows_of
from nbviz.project.files import File
from nbviz.project.project import Project
from nbviz.project.recipe import Recipe
from nbviz.project.workspace import Workspace, build, settle, take_step
from nbviz.storage import archive
from nbviz.storage.saved_model import is_saved_model
from nbviz.table.conditions import split_list, typed_condition
from nbviz.table.framing import Framing
from nbviz.table.names import Vocabulary, loosely
from nbviz.table.reader import ReadOptions, Table, read_chunks
from nbviz.table.reading.overview import Overview
from nbviz.table.schema import Schema
from nbviz.table.target import find_column
from nbviz.table.typed import typed_number
from nbviz.wording import listed, suggestion

_ONE_WAY_TO_SPLIT = "Folds can follow --copies, --shuffle, --group or --time, but only one of them."


def keywords(options: Namespace) -> dict[str, Any]:
    """The estimator's keywords for the flags that were given."""
    kinds = dict(options.kind) if options.kind else None
    arguments = {
        "family": options.family,
        "kinds": kinds,
        "smoothing": options.smoothing,
        "dates": options.dates,
    }
    return {name: value for name, value in arguments.items() if value is not None}


def with_codes(spec: Spec, options: Namespace, columns: Vocabulary | None) -> Spec:
    """A column that the flag does not name keeps its own, or has them guessed."""
    for column, text in options.codes or ():
        name = column_named(columns, column, "codes")
        parts = [] if text.strip().lower() == "none" else split_list(text)
        spec = spec.with_column(name, codes=checked_codes(name, map(typed_number, parts)))
    return spec


def framing_of(options: Namespace, earlier: Framing | None = None) -> Framing:
    """The flags, added to any framing that a file holds."""
    earlier = earlier or Framing()
    merge: dict[str, tuple[str, ...]] = {}
    for new, _, old in (text.partition("=") for text in options.merge or ()):
        merge[new.strip()] = merge.get(new.strip(), ()) + split_list(old)
    where = dict.fromkeys([*earlier.where, *(options.where or ())])
    return Framing.of(where, dict(earlier.merge) | merge, options.positive or earlier.positive)


def with_numbers_read(options: Namespace, table: Table) -> Namespace:
    """The numbers in `--where` are read as this table's are."""
    decimal = table.options.decimal or "."
    where = [typed_condition(text, table.frame, decimal) for text in options.where or ()]
    return Namespace(**vars(options) | {"where": where})


def roles(options: Namespace) -> Roles:
    if options.group and options.time:
        raise InputError("Folds can follow --group or --time, but not both. Choose one.")
    if sum(map(bool, (options.copies, options.shuffle, options.group, options.time))) > 1:
        raise InputError(_ONE_WAY_TO_SPLIT)
    return Roles(options.count, options.group, options.time)


def read_options(options: Namespace) -> ReadOptions:
    return ReadOptions(
        sheet=options.sheet,
        header_row=options.header_row,
        separator=options.separator,
        encoding=options.encoding,
        decimal=options.decimal,
        missing=None if options.missing is None else tuple(options.missing),
        keep_case=options.keep_case,
        missing_in=tuple(options.missing_in or ()),
    )


def matched_by_hand(model: Model, pairs: Iterable[str]) -> dict[str, str]:
    names = Vocabulary([*model.columns, *filter(None, [model.statistics.target])])
    matched: dict[str, str] = {}
    for pair in pairs:
        # Either name may hold a "=" of its own.
        splits = [(pair[:at], pair[at + 1 :]) for at, mark in enumerate(pair) if mark == "="]
        if not splits:
            raise InputError(f"--column takes MODEL_NAME=FILE_NAME, and not {listed([pair])}.")
        places = names.match(Vocabulary(name for name, _ in splits))
        if places.max() < 0:
            name = splits[0][0]
            raise InputError(
                f"The model has no column {listed([name])}. Its own name comes before the =. "
                + suggestion(name, names.names)
            )
        name, in_file = names.names[places.max()], splits[int(places.argmax())][1]
        if name in matched or loosely(in_file) in map(loosely, matched.values()):
            raise InputError(f"{listed([pair])} matches a column a second time. Give it once.")
        matched[name] = in_file
    return matched


def laid_over(kept: dict[str, str], asked: dict[str, str]) -> dict[str, str]:
    """A project's matches of columns, where they do not clash with those that were asked for."""
    taken = set(map(loosely, asked.values()))
    return {name: there for name, there in kept.items() if loosely(there) not in taken} | asked


def file_start(path: str, size: int = 4096) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(size)
    except OSError as problem:
        raise InputError(f"Cannot read '{path}': {problem.strerror}.") from problem


def is_project(path: str) -> bool:
    return archive.is_project(path, file_start(path))


def given_read_options(options: Namespace) -> dict[str, Any]:
    """The fields that a flag has set."""
    flags, guessed = asdict(read_options(options)), asdict(ReadOptions())
    return {name: value for name, value in flags.items() if value != guessed[name]}


def opened(options: Namespace) -> Workspace:
    """The file as the dashboard opens it, with the options laid over what it holds."""
    project = archive.opened(File.read(options.file))
    read = project.recipe.read | given_read_options(options)
    if options.where and (table := caches.parsed(project, project.recipe.but(read=read)).table):
        options = with_numbers_read(options, table)
    if not is_project(options.file):
        question = roles(options).given | framing_of(options, project.recipe.framing).to_json()
        recipe = project.recipe.but(target=options.target, read=read, **question)
        project.start_with(_with_arguments(project, recipe, options))
        project.start_with(_with_folds(settle(project), options))
        return build(project)
    step = partial(take_step, settle(project).project, "Options on the command line")
    step(changes.for_reading(project, read))
    if options.target and (table := build(project).table):
        step(changes.for_target(project, find_column(table.frame, options.target)))
    if framing_of(options):
        step(changes.for_framing(project, framing_of(options, project.recipe.framing)))
    named = roles(options)
    if table := build(project).table:
        for role, name in named.columns(table.frame.columns).items():
            step(changes.for_role(project, role, name))
    recipe = changes.for_family(project, options.family) if options.family else project.recipe
    step(_with_arguments(project, recipe, options))
    step(_with_folds(build(project), options))
    return build(project)


def _with_folds(work: Workspace, options: Namespace) -> Recipe:
    if not (options.copies or options.shuffle):
        return work.recipe
    if work.recipe.group or work.recipe.time:
        raise InputError(_ONE_WAY_TO_SPLIT)
    return work.recipe.but(
        copies=work.model.used if options.copies else None, shuffle=options.shuffle
    )


def _with_arguments(project: Project, recipe: Recipe, options: Namespace) -> Recipe:
    """Dates and kinds are added to any that the file holds, as its table spells them.

    Their columns are checked here, since a recipe passes over those that it does not find.
    """
    given, parsed = keywords(options), caches.parsed(project, recipe)
    dates, kinds = given.pop("dates", ()), given.pop("kinds", {})
    if parsed.table is not None:
        dates = columns_listed(dates, Vocabulary(parsed.table.frame.columns), "dates")
    recipe = recipe.but(**given, dates=[*recipe.dates, *dates])
    if (rows := rows_of(parsed, recipe)) is not None:  # The target is not among its features.
        kinds = with_keywords(Spec(), {"kinds": kinds, "dates": dates}, rows.features.names).kinds
    spec = with_codes(recipe.spec, options, None if rows is None else rows.features.names)
    return recipe.but(spec=spec, kinds=spec.kinds | kinds)


def tunes(options: Namespace) -> bool:
    return bool(options.tune or options.scorecard)


def work_of(options: Namespace, nested: bool = True) -> Workspace:
    """A table or a project as the dashboard has it, auto-tuned if that was asked for."""
    if options.target is None and not is_project(options.file):
        raise InputError("Name the column to predict with --target.")
    work = opened(options)
    require_columns(work.table, options)
    if tunes(options):
        from nbviz.project.tuning import tune_now

        with progress_bar("Auto-tuning") as progress:
            tell(tune_now(work, options.scorecard, progress, nested))
    return build(work.project)


def project_of(options: Namespace, nested: bool = True) -> Workspace | None:
    """`work_of`, or None for a table, which may be too large to read whole."""
    return work_of(options, nested) if is_project(options.file) else None


def work_with_rows(options: Namespace) -> Workspace:
    work = work_of(options)
    if work.table is None:
        raise InputError(f"'{options.file}' holds a model without rows, and this needs a table.")
    return work


def require_columns(table: Table | None, options: Namespace) -> None:
    """The reader passes over a column that it does not find, since a file to score may lack it."""
    if table is not None:
        for column, _ in options.missing_in or ():
            find_column(table.frame, column)


def require_table(path: str, advice: str) -> None:
    if is_saved_model(file_start(path)):
        raise InputError(f"'{path}' is a saved model, and this command needs a table. {advice}")


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], object]]:
    """Takes the share done. It shows on a terminal, once the work has taken a second."""
    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    with tqdm(total=1.0, desc=title, bar_format=layout, delay=1, disable=None, leave=False) as bar:
        yield lambda done: bar.update(min(done, 1.0) - bar.n)


def chunks(
    path: str, options: ReadOptions, schema: Schema | None, overview: Overview | None = None
) -> Iterator[tuple[Table, float]]:
    with progress_bar(path) as progress:
        for table, done in read_chunks(path, options, schema, overview):
            yield table, done
            progress(done)


def tell(notes: Iterable[Note]) -> None:
    for note in added_up(notes):
        print(f"note: {note.worded('command')}", file=sys.stderr)


def require_new_output(output: str | None, *inputs: str) -> None:
    """The file system says which names are one file: on macOS, Data.csv is data.csv."""
    if not output:
        return
    for path in inputs:
        with suppress(OSError):  # One of the two does not exist.
            if Path(path).expanduser().samefile(Path(output).expanduser()):
                raise InputError(
                    f"Writing to '{output}' would replace the input. Choose another name."
                )
