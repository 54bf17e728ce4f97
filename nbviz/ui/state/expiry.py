"""Freeing what nobody has used for too long.

Caches drop an old entry only when they are next used, and an idle server uses none.
"""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from streamlit import runtime
from streamlit.runtime.state import SessionState

EVERY_SECONDS = 600


@asynccontextmanager
async def while_serving(_: object) -> AsyncIterator[None]:
    """The server's lifespan. It runs on the event loop, as Streamlit's own sessions require."""

    async def keep_freeing() -> None:
        while True:
            await asyncio.sleep(EVERY_SECONDS)
            free_expired()

    freeing = asyncio.create_task(keep_freeing())
    yield
    freeing.cancel()


def free_expired() -> None:
    # Imported here, so that the server is listening while the heavy libraries load.
    from nbviz.project import caches
    from nbviz.ui.state import shelf

    shelf.expire()
    caches.expire()
    with suppress(AttributeError):  # Should Streamlit move them, the rest is still freed.
        _free_closed_tabs()
    gc.collect()  # A finished page's globals hold its table in a cycle.


def _free_closed_tabs() -> None:
    """Streamlit keeps them, with their files, in a cache to which it gives no public way."""
    server: Any = runtime.get_instance()
    for _, closed in server._session_mgr._session_storage._cache.expire():
        # Dropping it is not enough: the server's loop still holds the last tab that it served.
        closed.session.shutdown()
        closed.session._session_state = SessionState()
    server.media_file_mgr.remove_orphaned_files()
