"""The report: one HTML file that holds its own styles, scripts and data."""

import json
from base64 import b64encode
from collections.abc import Collection
from importlib import metadata
from typing import Any

from plotly.offline import get_plotlyjs

from nbviz.errors import InputError
from nbviz.markup.charting import chart_config, numbers_csv, script
from nbviz.markup.fragments import paragraph, stylesheet
from nbviz.markup.panel import panel_script
from nbviz.markup.view import Beside, Block, Chart, Drawing, Sheet
from nbviz.report.conclusion import conclusion
from nbviz.report.sections import SECTIONS
from nbviz.report.subject import Subject
from nbviz.report.templating import template


def render(subject: Subject, sections: Collection[str]) -> bytes:
    """The conclusion, then the sections named. One that cannot apply says why."""
    parts = {name: _blocks(subject, name) for name in SECTIONS if name in sections}
    has_charts = any(_has_chart(block) for blocks in parts.values() for block in blocks)
    page = template("report.html").render(
        subject=subject,
        conclusion=conclusion(subject, sections),
        parts=[(name, SECTIONS[name].title, blocks) for name, blocks in parts.items()],
        version=metadata.version("nbviz"),
        styles=stylesheet(),
        plotly=get_plotlyjs() if has_charts else "",
        script=script,
        panel_script=panel_script(),
    )
    return page.encode(errors="replace")


def _blocks(subject: Subject, name: str) -> list[dict[str, Any]]:
    try:
        return [_plain(block) for block in SECTIONS[name].blocks(subject)]
    except InputError as problem:
        return [_plain(paragraph(problem.worded("plain"), "notice"))]


def _plain(block: Block) -> dict[str, Any]:
    if isinstance(block, Beside):
        return {"columns": [[*map(_plain, column)] for column in block.columns]}
    if isinstance(block, Drawing):
        return {"panel": block.data()}
    if isinstance(block, Chart):
        chart = json.loads(block.figure.to_json()) | {"config": chart_config(block.name)}
        numbers = b64encode(numbers_csv(block.numbers)).decode()
        return {"chart": chart, "name": block.name, "numbers": numbers}
    return {"html": block.html if isinstance(block, Sheet) else block}


def _has_chart(block: dict[str, Any]) -> bool:
    return "chart" in block or any(
        "chart" in own for side in block.get("columns", ()) for own in side
    )
