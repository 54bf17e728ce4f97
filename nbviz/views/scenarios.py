"""Named rows side by side, for Explain and the report."""

from collections.abc import Sequence

import numpy as np

from nbviz.analysis.explain.odds import cost_sentence, sentence
from nbviz.markup import fragments
from nbviz.markup.view import Block, Sheet, View
from nbviz.project import whatif
from nbviz.project.workspace import Workspace
from nbviz.table.names import spell
from nbviz.wording import counted, shortened

MAX_FEATURES, MAX_CLASSES = 20, 8


def scenarios_view(
    work: Workspace, rows: Sequence[tuple[str, whatif.Row]], *, reasons: bool = False
) -> View:
    """A column for each row, and a line for each feature in which they differ.

    `reasons` are for a reader who cannot open a row to see them.
    """
    unknown, called = dict.fromkeys(work.model.kinds), work.called
    whys = [whatif.explained(work, unknown | row) for _, row in rows]
    names = whys[0].names
    best = np.max([why.verdict.log_posterior[:, 0] for why in whys], axis=0)
    classes = names.largest(best, MAX_CLASSES)
    cells = {
        name: ["unknown" if row.get(name) is None else called(spell(row[name])) for _, row in rows]
        for name in work.model.used
    }
    differing = [name for name, values in cells.items() if len(set(values)) > 1 or len(rows) == 1]
    table = fragments.table(
        ["", *(name for name, _ in rows)],
        [
            ["Decision", *(fragments.chip(names, why.decision) for why in whys)],
            *([f"P({names[at]})", *(why.chances()[at] for why in whys)] for at in classes),
            *(
                [called(name), *(shortened(value, 80) for value in cells[name])]
                for name in differing[:MAX_FEATURES]
            ),
        ],
    )
    same = [name for name in cells if name not in differing]
    unlisted = {
        ("more feature is the same", "more features are the same"): len(same) - MAX_FEATURES,
        ("more feature differs", "more features differ"): len(differing) - MAX_FEATURES,
        ("class is less probable", "classes are less probable"): len(names) - MAX_CLASSES,
    }
    blocks: list[Block] = [Sheet("table", table)]
    if same:
        values = (f"{called(n)} = {shortened(cells[n][0], 80)}" for n in same[:MAX_FEATURES])
        blocks.append(fragments.paragraph(f"The same in all: {'; '.join(values)}.", "quiet"))
    if summary := "; ".join(counted(size, *words) for words, size in unlisted.items() if size > 0):
        blocks.append(fragments.paragraph(f"Not listed: {summary}.", "quiet"))
    if reasons:
        said = (f"{sentence(why)} {cost_sentence(why)}".strip() for why in whys)
        blocks.append(fragments.bullets(f"{n}: {s}" for (n, _), s in zip(rows, said, strict=True)))
    return View(counted(len(rows), "scenario"), blocks=blocks)
