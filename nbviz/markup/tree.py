"""Words and tables as a tree of data, which can hold no script, no link and no address.

A tree may come from someone else's file. msgspec refuses any that the types do not allow.
"""

import re
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from typing import Annotated, Literal, get_args

from markupsafe import Markup, escape
from msgspec import Meta, Struct

Tag = Literal[
    "b", "br", "details", "div", "h2", "h3", "i", "li", "mark", "p", "section", "small", "span",
    "sub", "summary", "sup", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "u", "ul", "var",
]  # fmt: skip
MAX_DEPTH = 20

_ROLE = r"\Anb-[a-z0-9-]+\Z"
_PROPERTY = r"\A(?:background|background-color|border-color|color|left|right|width|--[a-z-]+)\Z"
_VALUE = r"\A(?:[#\w .%-]+|rgba?\([\d .,]+\))\Z"  # A colour or a length.
_EMPTY = ("br", "hr", "img", "input", "wbr")


class Element(Struct, omit_defaults=True, forbid_unknown_fields=True):
    tag: Tag
    children: "list[Element | str]" = []
    roles: list[Annotated[str, Meta(pattern=_ROLE)]] = []  # Classes of our own stylesheets.
    look: dict[Annotated[str, Meta(pattern=_PROPERTY)], Annotated[str, Meta(pattern=_VALUE)]] = {}
    tip: str = ""
    columns: Annotated[int, Meta(ge=1, le=1000)] = 1  # That a cell spans.

    def __post_init__(self) -> None:
        level = [self]
        for _ in range(MAX_DEPTH):
            level = [child for own in level for child in own.children if isinstance(child, Element)]
            if not level:
                return
        raise ValueError("Its parts are nested too deeply")


Tree = list[Element | str]


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("div")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        rules = (rule.partition(":") for rule in given.get("style", "").split(";"))
        look = ((name.strip(), value.strip()) for name, _, value in rules)
        element = Element(
            next((known for known in get_args(Tag) if known == tag), "span"),
            roles=[role for role in given.get("class", "").split() if re.match(_ROLE, role)],
            look={k: v for k, v in look if re.match(_PROPERTY, k) and re.match(_VALUE, v)},
            tip=given.get("title", ""),
            columns=int(given.get("colspan", 1)),
        )
        self.open[-1].children.append(element)
        if tag not in _EMPTY:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        if tag not in _EMPTY:
            self.open.pop()

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)


def tree_of(html: str) -> Tree:
    """Of HTML that nbviz wrote. What a tree cannot hold is left out."""
    parser = _Parser()
    parser.feed(str(html))  # The pieces of a `Markup` would be `Markup` too.
    parser.close()
    return parser.open[0].children


def html_of(tree: Sequence[Element | str]) -> Markup:
    return Markup().join(escape(node) if isinstance(node, str) else _html(node) for node in tree)


def _html(element: Element) -> Markup:
    attributes = {
        "class": " ".join(element.roles),
        "style": ";".join(f"{name}:{value}" for name, value in element.look.items()),
        "title": element.tip,
        "colspan": element.columns > 1 and element.columns,
    }
    given = Markup().join(
        Markup(' {}="{}"').format(*pair) for pair in attributes.items() if pair[1]
    )
    template = Markup("<{0}{1}>" if element.tag in _EMPTY else "<{0}{1}>{2}</{0}>")
    return template.format(element.tag, given, html_of(element.children))


def text_of(tree: Sequence[Element | str]) -> str:
    pieces = (node if isinstance(node, str) else text_of(node.children) for node in tree)
    return " ".join(" ".join(pieces).split())


def rows_of(tree: Sequence[Element | str]) -> Iterator[list[str]]:
    """The cells of every table in it, as they are written."""
    for node in tree:
        if isinstance(node, Element) and node.tag == "tr":
            cells = (cell for cell in node.children if isinstance(cell, Element))
            yield [text_of(cell.children) for cell in cells for _ in range(cell.columns)]
        elif isinstance(node, Element):
            yield from rows_of(node.children)
