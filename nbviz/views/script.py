"""The Python script that rebuilds a project's model."""

from typing import Any

import numpy as np

from nbviz.export import code
from nbviz.export.framing_code import keeping, relabelling
from nbviz.model.keywords import DEFAULTS, keywords_of
from nbviz.model.trimming import trimmed_spec
from nbviz.project import whatif
from nbviz.project.workspace import Workspace
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary

_FOR_EVERY_FILE = ("missing", "missing_in", "keep_case")


def script_of(work: Workspace) -> str:
    model, saved, file = work.model, work.parsed.saved, work.project.model
    row = {
        name: value
        for name, value in whatif.current_row(work).items()
        if value is not None and name in model.used
    }
    row = dict.fromkeys(model.settings.gaps) | row
    arguments = keywords_of(trimmed_spec(model.spec))
    if saved and file and work.keeps_saved_statistics:
        lines = [code.call("model = nbviz.NaiveBayes.load", file.name)]
        start = keywords_of(saved.model.spec)
    elif work.rows is None:
        lines = [code.call("model = nbviz.NaiveBayes.from_parameters", **_stated(work))]
        start = dict(DEFAULTS)
    else:
        edges = work.reading.cut_edges
        return code.program(_fitting(work, edges), row, cuts=edges is not None)
    if changed := {name: value for name, value in arguments.items() if value != start[name]}:
        lines.append(code.call("model = model.with_settings", **changed))
    return code.program(lines, row)


def _stated(work: Workspace) -> dict[str, Any]:
    return {
        part: parameters
        for part, parameters in dict(work.recipe.stated or {}).items()
        if parameters
    }


def _fitting(work: Workspace, edges: tuple[float, ...] | None) -> list[str]:
    assert work.table is not None
    assert work.target is not None
    model = work.model
    arguments = keywords_of(trimmed_spec(model.spec))
    columns = None
    if work.parsed.saved:  # The table was matched to the saved model's columns, and its kinds.
        frame = work.table.frame.drop(columns=work.target)
        in_file = {meant: written for written, meant in work.table.matches.certain.items()}
        names = zip(frame.columns, model.names_for(Features.of(frame)), strict=True)
        columns = {in_file.get(name, name): meant for name, meant in names if meant in model.kinds}
        arguments["kinds"] = {
            name: kind
            for name, kind in model.kinds.items()
            if model.source(name) in columns.values()
        }
    elif (unit := work.training.unit) and model.kinds[unit] == "categorical":
        arguments["kinds"] = model.spec.kinds | {unit: "categorical"}  # Python would not guess it.
    changed = {name: value for name, value in arguments.items() if value != DEFAULTS[name]}
    # Each class starts with its range's number.
    cut = None if edges is None else (edges, Vocabulary.ordered(model.names).names)
    framing, whole = work.recipe.framing, work.table.frame
    framed = keeping(framing, whole), relabelling(framing, framing.narrowed(whole)[work.target])
    lines = code.fitting(
        "\n".join(_reading(work)),
        work.target,
        changed,
        cut=cut,
        columns=columns,
        tuned=model.tuned is not None,
        framing=framed,
        roles=work.recipe.roles.columns(whole.columns),
        copies=_copies(work),
        shuffle=work.recipe.shuffle or bool(work.recipe.count),
    )
    if work.recipe.tokeniser == "simple" and any(term.likelihood.text for term in model.terms):
        lines.append(
            "# The project splits text with the simple tokeniser, so its model may differ."
        )
        lines.append("# nbviz.NaiveBayes.load gives that model, from the project's file.")
    return lines


def _reading(work: Workspace) -> list[str]:
    """The lines that give `table`."""
    project, lines = work.project, []
    options = {name: value for name, value in work.recipe.read.items() if value is not False}
    if work.example and not options:
        lines = [code.call("table = nbviz.load_example", work.example.name)]
    elif project.source:
        name = project.table.name if project.table else str(work.example and work.example.path)
        lines = [code.call("table = nbviz.read_table", name, **options)]
    shared = {name: value for name, value in options.items() if name in _FOR_EVERY_FILE}
    for entry, later in zip(work.recipe.added, work.parsed.later, strict=True):
        file = project.added_file(entry)
        assert file is not None
        steps = [code.call("later = nbviz.read_table", file.name, **shared | entry.read)]
        if project.source or lines:  # A saved model's columns are renamed further on.
            steps.append(f"later = later[{code.literal(list(later.names), room=code.WIDTH - 15)}]")
            if renamed := {old: new for old, new in later.names.items() if old != new}:
                steps.append(code.call("later = later.rename", columns=renamed))
        if entry.instead:
            lines = [*steps, "table = later"]
            continue
        if later.repeated.any():
            steps.append(code.without_rows("later", np.flatnonzero(later.repeated).tolist()))
        lines += [*steps, "table = pd.concat([table, later], ignore_index=True)"]
    return lines


def _copies(work: Workspace) -> list[str]:
    """The table's columns by which repeated rows are kept in one fold, if they are."""
    units, features = work.training.units, work.training.features
    if units is None or not units.copies or units.found:
        return []
    names = (work.model.source(name) for name in work.recipe.copies or () if name in features)
    return list(dict.fromkeys(names))
