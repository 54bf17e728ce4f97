"""Small pieces of HTML. Plain strings are always escaped; only `Markup` passes as it is."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from markupsafe import Markup

from nbviz.plots.colours import class_colour
from nbviz.table.classes import Classes

ASSETS = Path(__file__).parent / "assets"


def stylesheet(folder: Path = ASSETS) -> str:
    sheets = sorted(folder.glob("*.css"))
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def chip(classes: Classes, position: int, name: str = "") -> Markup:
    """A class's name, or another for it, beside its colour."""
    template = '<span class="nb-chip"><i style="background:{}"></i>{}</span>'
    return Markup(template).format(class_colour(classes, position), name or classes[position])


def answer(headline: str, detail: str = "") -> Markup:
    """A page's computed answer, and a sentence that backs it."""
    template = '<div class="nb-answer"><h2>{}</h2><p>{}</p></div>'
    return Markup(template).format(headline, detail)


def paragraph(text: str, style: str = "plain") -> Markup:
    """`style` is plain, quiet, heading, notice or problem."""
    role = "alert" if style == "problem" else "paragraph"
    return Markup('<p class="nb-{}" role="{}">{}</p>').format(style, role, text)


def bullets(lines: Iterable[object]) -> Markup:
    items = Markup().join(Markup("<li>{}</li>").format(line) for line in lines)
    return Markup('<ul class="nb-list">{}</ul>').format(items)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Markup:
    """A table whose first column names the rows and whose others hold numbers."""

    def line(cells: Sequence[object], tag: str) -> Markup:
        inner = Markup().join(Markup("<{0}>{1}</{0}>").format(tag, cell) for cell in cells)
        return Markup("<tr>{}</tr>").format(inner)

    body = Markup().join(line(row, "td") for row in rows)
    template = '<div class="nb-table"><table><thead>{}</thead><tbody>{}</tbody></table></div>'
    return Markup(template).format(line(header, "th"), body)
