"""A view as it was at one moment, as plain data that a file can hold."""

import json
from typing import Any

import msgspec
import pandas as pd
from markupsafe import Markup
from msgspec import Struct

from nbviz.markup.tree import Tree, rows_of, text_of, tree_of
from nbviz.markup.view import Beside, Chart, Drawing, Figure, Part, Script, Sheet, View


class _Kept(Struct, tag_field="is", omit_defaults=True):
    """A part of a slide."""


class KeptWords(_Kept, tag="words"):
    tree: Tree


class KeptSheet(_Kept, tag="sheet"):
    tree: Tree


class KeptChart(_Kept, tag="chart"):
    """Only what is drawn. The table behind it may list every word or category, so it stays out."""

    name: str
    traces: list[dict[str, Any]]  # These two are plotly's.
    layout: dict[str, Any]


class KeptDrawing(_Kept, tag="drawing"):
    script: Script
    data: dict[str, Any]
    tints: dict[str, Tree] = {}  # The panel's texts by column, which its script takes as HTML.


KeptPart = KeptWords | KeptSheet | KeptChart | KeptDrawing


class Slide(Struct, frozen=True, omit_defaults=True):
    """Without rows it is a slide of plain text."""

    title: str = ""
    sentence: str = ""
    note: str = ""  # The speaker's own words.
    source: str = ""  # The table that it is about.
    rows: list[list[list[KeptPart]]] = []  # Each row has columns, and each column has parts.

    @classmethod
    def of(cls, view: View, source: str) -> "Slide":
        blocks = (each.columns if isinstance(each, Beside) else [[each]] for each in view.blocks)
        rows = [[[_kept(part) for part in column] for column in row] for row in blocks]
        return cls(_plain(view.headline), _plain(view.detail), source=source, rows=rows)


def numbers_of(figure: Figure) -> pd.DataFrame:
    """The table behind a figure."""
    if isinstance(figure, Chart):
        return figure.numbers
    if figure.numbers:
        return figure.numbers()
    rows = [*rows_of(tree_of(figure.html))] if isinstance(figure, Sheet) else []
    header, *cells = pd.DataFrame(rows or [[""]]).fillna("").to_numpy().tolist()
    return pd.DataFrame(cells, columns=header)


def for_a_browser(data: dict[str, Any]) -> dict[str, Any]:
    """As plain JSON, with null for NaN and ∞, which the json module writes and no browser reads."""
    encoded = msgspec.json.encode(data, enc_hook=lambda number: number.item())
    return msgspec.json.decode(encoded, type=dict[str, Any])


def _plain(text: str) -> str:
    return text_of(tree_of(text)) if isinstance(text, Markup) else text


def _kept(part: Part) -> KeptPart:
    if isinstance(part, Chart):
        figure = json.loads(part.figure.to_json())
        return KeptChart(part.name, figure["data"], figure["layout"])
    if isinstance(part, Drawing):
        data = for_a_browser(part.data())
        tints = {column: tree_of(html) for column, html in data.pop("tints", {}).items()}
        return KeptDrawing(part.script, data, tints)
    return KeptSheet(tree_of(part.html)) if isinstance(part, Sheet) else KeptWords(tree_of(part))
