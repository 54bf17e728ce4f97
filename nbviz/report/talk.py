"""A talk as one HTML file that works offline. The dashboard plays the same page in a frame.

Slides may come from someone else's file. All their HTML is written here, and the page runs only
the scripts that it names by their digests.
"""

import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from typing import Any

from plotly.offline import get_plotlyjs

from nbviz.markup.charting import chart_config, script
from nbviz.markup.fragments import stylesheet
from nbviz.markup.panel import panel_script
from nbviz.markup.slides import KeptChart, KeptDrawing, KeptPart, KeptSheet, Slide, for_a_browser
from nbviz.markup.tree import html_of
from nbviz.report.templating import template

_TRACES = ("bar", "contour", "heatmap", "scatter")
# Plotly would fetch from these, or run their commands.
_UNSAFE_FIELDS = ("images", "source", "template", "updatemenus", "sliders")
# It makes links of text, so only the tags that nbviz writes stay tags.
_OTHER_TAG = re.compile(
    r'<(?!/?(?:b|i|br|sub|sup|extra|span)>|span style="(?:color|font-size):[#\w.]+">)'
)


def render(slides: Sequence[Slide]) -> bytes:
    parts = (part for slide in slides for row in slide.rows for column in row for part in column)
    has_charts = any(isinstance(part, KeptChart) for part in parts)
    return _page(slides, has_charts).encode(errors="replace")


@cache
def empty_stage() -> str:
    """The page without slides. It is sent those that `slide_html` gives, as a message."""
    return _page([], has_charts=True)


def slide_html(slide: Slide) -> str:
    rows = [[[_drawn(part) for part in column] for column in row] for row in slide.rows]
    return template("slide.html").render(slide=slide, rows=rows)


def _page(slides: Sequence[Slide], has_charts: bool) -> str:
    plotly, own = get_plotlyjs() if has_charts else "", _script()
    digests = (b64encode(sha256(code.encode()).digest()).decode() for code in (plotly, own))
    return template("talk.html").render(
        title=slides[0].title if slides else "",
        slides=map(slide_html, slides),
        styles=stylesheet(),
        allowed=" ".join(f"'sha256-{digest}'" for digest in digests),
        plotly=plotly,
        code=own,
    )


def _script() -> str:
    """The dashboard mounts the cards and the editor as modules. Here each is a function."""
    modules = (
        f"{name}: (() => {{\n{script(name).replace('export default', 'return')}\n}})(),"
        for name in ("profiles", "editor")
    )
    parts = [script("downloads"), panel_script(), "const COMPONENTS = {", *modules, "};"]
    return "\n".join([*parts, script("talk")])


def _drawn(part: KeptPart) -> dict[str, Any]:
    if isinstance(part, KeptChart):
        traces = [trace for trace in part.traces if trace.get("type") in _TRACES]
        chart = for_a_browser({"data": _safe(traces), "layout": _safe(part.layout)})
        return {"kind": "chart", "data": chart | {"config": chart_config(part.name)}}
    if isinstance(part, KeptDrawing):
        tints = {column: str(html_of(tree)) for column, tree in part.tints.items()}
        return {"kind": part.script, "data": for_a_browser(part.data) | {"tints": tints}}
    return {"kind": "sheet" if isinstance(part, KeptSheet) else "words", "html": html_of(part.tree)}


def _safe(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _safe(part) for name, part in value.items() if name not in _UNSAFE_FIELDS}
    if isinstance(value, list):
        return [*map(_safe, value)]
    return _OTHER_TAG.sub("&lt;", value) if isinstance(value, str) else value
