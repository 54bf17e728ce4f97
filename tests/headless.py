"""Runs a page of the dashboard without a browser."""

import html
import json
import re

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest, local_script_runner

# Each AppTest would search all installed packages for components. Ours are in none, and that
# search takes longer than most pages do.
BidiComponentManager.discover_and_register_components = lambda *_, **__: None
# It would also look a thousand times a second whether its page has ended, which slows the page.
local_script_runner.require_widgets_deltas = lambda runner, _: runner.join()


def _script(page, visit):
    import runpy

    import streamlit as st

    from nbviz.places import APP
    from nbviz.ui import frame

    if visit:
        st.session_state.setdefault("visit", visit)
    frame.show(lambda: runpy.run_path(str(APP / "pages" / f"{page}.py")), page.capitalize())


def run_page(page, source="penguins", **values):
    """`source` is an example's name, a DataFrame or a file's bytes. `values` are as in a link."""
    from nbviz.project import links
    from nbviz.project.files import File
    from nbviz.storage import archive
    from nbviz.ui.state.visits import Visit

    visit, query = None, {}
    if isinstance(source, str):
        query = {"example": source} | {name: json.dumps(value) for name, value in values.items()}
    else:
        content = source if isinstance(source, bytes) else source.to_csv(index=False).encode()
        links.lay_over(project := archive.opened(File("upload", content)), values)
        (visit := Visit()).add(project)
    return run_in(visit, page, query)


def run_in(visit, page, query=()):
    app = AppTest.from_function(_script, args=(page, visit), default_timeout=300)
    app.query_params.update(query)
    app.run()
    assert not app.exception, "\n".join([*app.exception[0].stack_trace, app.exception[0].message])
    return app


def project_of(app):
    return app.session_state["visit"].project


def panel_of(app):
    """The payload of the page's live panel, or None. Its words are written in the browser."""
    sent = (json.loads(each.proto.json or "{}") for each in app.main.get("bidi_component"))
    return next((json.loads(data["json"]) for data in sent if "json" in data), None)


def text_of(block):
    """What the HTML in a page or in its sidebar says."""
    markup = " ".join(element.proto.body for element in block.get("html"))
    return " ".join(
        html.unescape(re.sub(r"(?s)<(style|script)>.*?</\1>|<[^>]+>", " ", markup)).split()
    )


def talk_of(app):
    return app.session_state["visit"].space.talk.items()


def opened(app, popover):
    """Runs the page again with this popover open, which holds for one run."""
    app.session_state[popover] = True
    return app.run()
