"""The live panel as a notebook's output. It holds all that it needs, and so works offline."""

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from nbviz.analysis.explain.panel import panel
from nbviz.markup.charting import script
from nbviz.markup.fragments import stylesheet
from nbviz.markup.panel import dressed, panel_script
from nbviz.model.explanation import Explanation

# A frame keeps the notebook's styles, keys and typesetting of $maths$ away from the panel.
_PAGE = Markup("""<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<style>{styles} body {{ margin: 0; padding: 0.5em; font: 14px/1.5 system-ui, sans-serif; }}</style>
<div></div><script type="application/json">{payload}</script><script type="module">{code}</script>
""")
# A notebook that is not trusted, or a site that shows one, drops the frame. Then the table shows.
_OUTPUT = Markup("""<style>.nb-live-panel + div {{ display: none; }}</style>
<iframe class="nb-live-panel" title="Why this class?" srcdoc="{page}"
 style="width: 100%; height: 720px; border: 0"></iframe><div>{fallback}</div>""")


def framed_panel(why: Explanation, fallback: str) -> str:
    """`fallback` is HTML, for where no script may run."""
    page = _PAGE.format(
        styles=Markup(stylesheet()),
        payload=htmlsafe_json_dumps(dressed(panel(why), why), ensure_ascii=False),
        code=Markup(f"{panel_script()}\n{script('notebook')}"),
    )
    return str(_OUTPUT.format(page=str(page), fallback=Markup(fallback)))
