"""Freeing what nobody has used for too long.

Caches drop an old entry only when they are next used, and an idle server uses none.
"""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from streamlit import runtime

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
    # Streamlit keeps closed tabs, with their files, in such a cache, and has no public way to it.
    with suppress(AttributeError):
        sessions: Any = runtime.get_instance()._session_mgr
        sessions._session_storage._cache.expire()
    gc.collect()  # A finished page's globals hold its table in a cycle.
