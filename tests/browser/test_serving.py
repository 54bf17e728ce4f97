"""The server as others set it up: under a path, inside another page, and left alone for hours."""

import subprocess
import sys
import time
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.driving import Dashboard, serve

pytestmark = pytest.mark.browser

ROWS = "secret,size,class\n" + "".join(f"{'ab'[n % 2]},{n % 7},{'xy'[n % 2]}\n" for n in range(40))
# A server whose hours pass in seconds. For each line of input, it says whether it holds the upload.
HURRIED = """
import gc, sys, threading
from nbviz.project import caches
caches.HOURS = 2 / 3600
caches._TABLES._TTLCache__ttl = 2
from nbviz.ui.state import expiry
expiry.EVERY_SECONDS = 1

START = "secret,size".encode().hex()

def answer():
    for _ in sys.stdin:
        near = gc.get_referents(*gc.get_objects())
        held = [*near, *gc.get_referents(*(each for each in near if type(each) is dict))]
        files = [each for each in held if type(each) is bytes and each[:11].hex() == START]
        print("held" if files or caches._TABLES._Cache__data else "freed", flush=True)
        del near, held, files

threading.Thread(target=answer, daemon=True).start()
from nbviz.cli import main
main(["--no-browser", "--port", "0"])
"""


def test_an_upload_leaves_the_memory_of_an_idle_server(browser, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "2")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HURRIED], **pipes) as server:

        def state():
            print(file=server.stdin, flush=True)
            return server.stdout.readline().strip()

        try:
            url = next(word for word in server.stdout.readline().split() if "://" in word)
            visitor = Dashboard(browser, url).open().upload("orders.csv", ROWS)
            assert state() == "held"
            visitor.page.context.close()
            deadline = time.monotonic() + 30
            while state() != "freed" and time.monotonic() < deadline:
                time.sleep(1)
            assert state() == "freed"
        finally:
            server.kill()


def test_the_printed_address_has_the_base_path_and_embedding_stays(browser, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_BASE_URL_PATH", "/team/bayes/")
    with serve() as server:
        assert urlsplit(server.url).path == "/team/bayes"
        visitor = Dashboard(browser, server.url)
        visitor.open("/?embed=true&embed_options=dark_theme&embed_options=show_padding")
        for step in (visitor.settle, lambda: visitor.type("Typed λ", "3"), visitor.refresh):
            step()
            query = parse_qs(urlsplit(visitor.page.url).query)
            assert query["embed"] == ["true"]
            assert query["embed_options"] == ["dark_theme", "show_padding"]
        assert query["smoothing"] == ["3.0"]
        visitor.page.context.close()
