"""The dashboard's entry point: `streamlit run app.py`, or `nbviz`."""

import streamlit as st
from starlette.middleware import Middleware

from nbviz.places import APP
from nbviz.ui.gate import Gate

PAGES = ("explain", "data", "model", "tune", "regions", "compare", "check", "decide", "share")


def main() -> None:
    # Imported here, so that the server is listening while the heavy libraries load.
    from nbviz.ui import frame

    st.set_page_config(page_title="nbviz", layout="wide", initial_sidebar_state="expanded")
    pages = [
        st.Page(APP / "pages" / f"{name}.py", title=name.capitalize(), default=name == PAGES[0])
        for name in PAGES
    ]
    page = st.navigation(pages, position="top")
    frame.show(page.run, page.title)


app = st.App(main, middleware=[Middleware(Gate)])
