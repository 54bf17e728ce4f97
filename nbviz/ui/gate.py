"""The middleware that every request passes: is it meant for us, and whose is it?

A browser has two cookies. One is a random secret, which names a space of its own. The other is the
key of a link that it followed, if it did. The owner's key opens the owner's space instead.
"""

import secrets
import socket
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from urllib.parse import quote, urlencode, urlsplit

import streamlit as st
from cachetools import LRUCache
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from nbviz.errors import InputError, remedy
from nbviz.storage.folder import new_key
from nbviz.storage.home import OWNER, digest_of
from nbviz.ui.hosting import HOSTING, base_path, is_loopback

KEY = "key"  # In a link's query.
# config.toml makes it `st.user.space`, and Streamlit then lets no other space resume the session.
_SPACE_HEADER = "x-nbviz-space"
_COOKIE_SECONDS = 400 * 24 * 3600  # The most that browsers allow. Each page renews it.
_MAX_DOWNLOADS = 100_000

_UNKNOWN_HOST = InputError(
    "nbviz does not answer under this host name.",
    remedy("If it should, allow the name when you start it", "allow_host"),
).worded("command")
_FOREIGN_PAGE = "nbviz answers only its own pages. A proxy must pass the Host header on."
_ASK_FOR_LINK = (
    "To use this nbviz, open the link that it printed when it started. If someone else runs it, "
    "ask them for the guest's link. After that, this address will work in this browser."
)
_WRONG_KEY = "The key in this link is not valid here. Use the link that nbviz printed last."


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        # Pairs of a browser's secret and a file that its page offered to download.
        self._offered: LRUCache[tuple[str, str], bool] = LRUCache(_MAX_DOWNLOADS)
        # Or an upload over 1 MB would pass through a temporary file. Streamlit holds it in memory.
        MultiPartParser.spool_max_size = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = _Request(scope)
        if answer := self._own_answer(request):
            refusal = answer if scope["type"] == "http" else WebSocketClose(1008)
            return await refusal(scope, receive, send)
        if request.is_page and request.is_owners and request.secret:
            await run_in_threadpool(HOSTING.home.give_to_owner, digest_of(request.secret))
        MutableHeaders(scope=scope)[_SPACE_HEADER] = request.space

        async def watching(message: Message) -> None:
            if message["type"] == "websocket.send":
                if file := _offered_in(message.get("bytes") or b""):
                    self._offered[request.secret, file] = True
            elif message["type"] == "http.response.start":
                MutableHeaders(scope=message).raw.extend(request.headers_to_add())
            await send(message)

        return await self._app(scope, receive, watching)

    def _own_answer(self, request: "_Request") -> Response | None:
        """What the request gets in place of Streamlit's answer, if anything."""
        if not _is_our_host(request.headers.get("host", "")):
            return PlainTextResponse(_UNKNOWN_HOST, 403)
        if not _is_our_origin(request):
            return PlainTextResponse(_FOREIGN_PAGE, 403)
        if KEY in request.query_params:
            return _exchange(request)
        if HOSTING.needs_key and not (request.is_owners or _is_guests(request.key)):
            # A tab asks this to learn that the server is back, and so does a service manager.
            is_probe = request.scope["path"] == f"{base_path()}/_stcore/health"
            return None if is_probe else PlainTextResponse(_ASK_FOR_LINK, 403)
        if request.download and (request.secret, request.download) not in self._offered:
            return PlainTextResponse("File not found", 404)
        return None


class _Request(HTTPConnection):
    @property
    def secret(self) -> str:
        return self.cookies.get(_space_cookie(), "")

    @property
    def key(self) -> str:
        return self.cookies.get(_key_cookie(), "")

    @property
    def is_owners(self) -> bool:
        return bool(self.key) and _same(self.key, HOSTING.home.owner_key)

    @property
    def space(self) -> str:
        """Empty for a browser that takes no cookies. Nothing can be kept for it."""
        return OWNER if self.is_owners else self.secret and digest_of(self.secret)

    @property
    def is_page(self) -> bool:
        return "text/html" in self.headers.get("accept", "") and not self.download

    @property
    def download(self) -> str:
        """The name of the file that is asked for, if it is one of Streamlit's downloads."""
        path, media = str(self.scope["path"]), f"{base_path()}/media/"
        return path.removeprefix(media) if path.startswith(media) else ""

    def set_cookies(self, response: Response, key: str) -> None:
        set_cookie = partial(
            response.set_cookie, path=base_path() or "/", secure=self.scope["scheme"] == "https",
            httponly=True, samesite="lax",
        )  # fmt: skip
        set_cookie(_space_cookie(), self.secret or new_key(), _COOKIE_SECONDS)
        if key:
            set_cookie(_key_cookie(), key, _COOKIE_SECONDS if HOSTING.home.path else None)

    def headers_to_add(self) -> list[tuple[bytes, bytes]]:
        """No cache between us and the browser may hand its cookies or its files to another."""
        if not (self.is_page or self.download):
            return []
        extra = Response(headers={"cache-control": "private, no-store"})
        del extra.headers["content-length"]
        if self.is_page:
            self.set_cookies(extra, self.key)
        return extra.raw_headers


def _exchange(request: _Request) -> Response:
    """A link's key becomes a cookie, and leaves the address bar."""
    key, owners = request.query_params[KEY], HOSTING.home.owner_key
    if key in HOSTING.tickets or _same(key, owners) or request.is_owners:
        HOSTING.tickets.discard(key)
        key = owners
    elif not _is_guests(key):
        return PlainTextResponse(_WRONG_KEY, 403)
    rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != KEY])
    path = "/" + quote(request.scope["path"].lstrip("/"))  # Two slashes would name another host.
    response = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
    request.set_cookies(response, key)
    return response


def _is_guests(key: str) -> bool:
    return _same(key, HOSTING.home.guest_key)


def _same(given: str, key: str) -> bool:
    return secrets.compare_digest(digest_of(given), digest_of(key))


def _is_our_host(header: str) -> bool:
    """Another site can point a name of its own at this computer, and then read our answers."""
    try:
        host = (urlsplit(f"//{header}").hostname or "").rstrip(".")
    except ValueError:
        return False
    address = st.get_option("server.address") or "0.0.0.0"
    names = [*HOSTING.names, *st.get_option("server.allowedHosts"), address]
    if not is_loopback(address):
        names.append(socket.gethostname())
        with suppress(ValueError):
            return bool(ip_address(host))  # A number cannot be pointed anywhere else.
    return is_loopback(host) or host in map(str.lower, names)


def _is_our_origin(request: _Request) -> bool:
    """Given any other, Streamlit would ask a service on the internet for our public address."""
    host = request.headers.get("host")
    ours = [None, f"http://{host}", f"https://{host}", *st.get_option("server.corsAllowedOrigins")]
    return request.headers.get("origin") in ours


def _offered_in(sent: bytes) -> str:
    """The name of the file that a message to the browser gives it to download, if there is one."""
    if b"/media/" not in sent:
        return ""
    message = ForwardMsg.FromString(sent)
    made_on_a_click = message.backend_operation_response.deferred_file.url
    url: str = made_on_a_click or message.delta.new_element.download_button.url
    return url.rpartition("/")[2]


def _space_cookie() -> str:
    return f"nbviz-space-{digest_of(base_path())[:8]}"


def _key_cookie() -> str:
    """A browser sends its cookies to every port, and each folder has a key of its own."""
    place = HOSTING.home.path or st.get_option("server.port")
    return f"nbviz-key-{digest_of(f'{place}{base_path()}')[:8]}"
