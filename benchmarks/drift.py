"""What watching for drift adds to `nbviz predict`, in one process and so without its start-up."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stderr
from pathlib import Path
from unittest.mock import patch

from benchmarks.measure import ROWS, Ratio, documents, labels, mixed, timed
from nbviz.cli import main

_ROWS = ROWS // 4


def run() -> Iterator[Ratio]:
    table, y = mixed(_ROWS), labels(_ROWS // 4)
    binned = ["--kind", *(f"{name}=binned" for name in table.select_dtypes("number"))]
    for what, rows, flags in (
        ("curves and categories", table, []),
        ("bins and categories", table, binned),
        ("text", documents(y).assign(label=y), []),
    ):
        with tempfile.TemporaryDirectory() as folder:
            new, model, out = (str(Path(folder, name)) for name in ("new.csv", "model", "out.csv"))
            rows.to_csv(new, index=False)
            _quietly("fit", new, "--target", "label", "-o", model, *flags)
            watching, not_watching = _times("predict", model, new, "-o", out)
        yield Ratio(f"predict with / without drift, {what}", watching, not_watching, at_most=1.25)


def _times(*command: str) -> tuple[float, float]:
    watching = timed(lambda: _quietly(*command))[0]
    with patch("nbviz.commands.predict.Watch", return_value=_Idle()):
        return watching, timed(lambda: _quietly(*command))[0]


class _Idle:
    def add(self, *_: object) -> None:
        pass

    def changes(self) -> list[object]:
        return []


def _quietly(*command: str) -> None:
    with redirect_stderr(io.StringIO()) as said:
        assert main(command) == 0, said.getvalue()
