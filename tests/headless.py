"""Runs a page of the dashboard without a browser."""

import html
import re

from streamlit.testing.v1 import AppTest


def _script(page, visit):
    import runpy

    import streamlit as st

    from nbviz.places import APP
    from nbviz.ui import frame

    st.session_state.setdefault("visit", visit)
    frame.show(lambda: runpy.run_path(str(APP / "pages" / f"{page}.py")))


def run_page(page, source="penguins", **values):
    """`source` is an example's name, a DataFrame, or a file's bytes. `values` are remembered."""
    from nbviz.ui.state import opening, session
    from nbviz.ui.state.uploads import File

    if isinstance(source, str):
        visit = session.of_example(source)
    else:
        content = source if isinstance(source, bytes) else source.to_csv(index=False).encode()
        visit = session.of_upload(opening.upload_of(File("upload", content)))
    visit.values.update(values)
    app = AppTest.from_function(_script, args=(page, visit), default_timeout=300).run()
    assert not app.exception, "\n".join([*app.exception[0].stack_trace, app.exception[0].message])
    return app


def text_of(block):
    """What the HTML in a page or in its sidebar says."""
    markup = " ".join(element.proto.body for element in block.get("html"))
    return " ".join(
        html.unescape(re.sub(r"(?s)<(style|script)>.*?</\1>|<[^>]+>", " ", markup)).split()
    )
