"""A view as a value: its answer, a sentence, and what shows it. It has no controls."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd
from markupsafe import Markup

if TYPE_CHECKING:
    import plotly.graph_objects as go

Script = Literal["panel", "profiles", "editor"]


@dataclass(frozen=True)
class Chart:
    name: str  # Unique in its view. It names the downloads.
    figure: "go.Figure"
    numbers: pd.DataFrame


@dataclass(frozen=True)
class Sheet:
    """A figure in HTML, such as a table. Without `numbers`, they are its cells as written."""

    name: str
    html: Markup
    numbers: Callable[[], pd.DataFrame] | None = None


@dataclass(frozen=True)
class Drawing:
    """A figure that one of the scripts in assets/ draws. Without `numbers` it has no downloads."""

    name: str
    script: Script
    data: Callable[[], dict[str, Any]]  # As it may be handed over.
    numbers: Callable[[], pd.DataFrame] | None = None


Figure = Chart | Sheet | Drawing
Part = Markup | Figure  # Bare HTML is words.


@dataclass(frozen=True)
class Beside:
    columns: Sequence[Sequence[Part]]


Block = Part | Beside


@dataclass(frozen=True)
class View:
    headline: str
    detail: str = ""
    blocks: Sequence[Block] = ()

    def parts(self) -> Iterator[Part]:
        """In reading order."""
        for block in self.blocks:
            if isinstance(block, Beside):
                yield from (part for column in block.columns for part in column)
            else:
                yield block
