"""Who is let in. Every request goes to our own server on loopback, whatever host it names."""

import socket
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlsplit

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from nbviz.cli import main
from nbviz.ui.gate import _offered_in
from tests.driving import serve

pytestmark = pytest.mark.slow

# Streamlit's look-ups of this computer's addresses only leave a note.
NO_LOOK_UPS = """
from pathlib import Path
from streamlit import net_util
net_util.get_external_ip = net_util.get_internal_ip = Path("looked up").touch
"""
PAGE = {"Accept": "text/html"}
SOCKET = {
    "Connection": "Upgrade", "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "==",
}  # fmt: skip


class Browser:
    def __init__(self, server):
        self.port, self.cookies = urlsplit(server.url).port, SimpleCookie()

    def get(self, path="/", headers=PAGE, **more):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        cookies = "; ".join(f"{name}={each.value}" for name, each in self.cookies.items())
        connection.request("GET", path, headers=headers | more | {"Cookie": cookies})
        with connection.getresponse() as response:
            response.text = response.read().decode()
        connection.close()
        for line in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(line)
        return response

    def statuses(self, **headers):
        """Of a page and of the WebSocket."""
        page, stream = self.get(**headers), self.get("/_stcore/stream", SOCKET, **headers)
        return page.status, stream.status


LET_IN, REFUSED = (200, 101), (403, 403)


def query_of(link):
    return f"/?{urlsplit(link.strip()).query}"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def local(folder):
    with serve("--allow-host", "Bayes.example", cwd=folder, prelude=NO_LOOK_UPS) as server:
        yield server


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1:1", "[::1]:1", "bayes.example:8443"])
def test_our_own_names_need_no_login(local, host):
    assert Browser(local).statuses(Host=host, Origin=f"http://{host}") == LET_IN


@pytest.mark.parametrize("host", ["other.example", "localhost.example", "192.0.2.1", "[", ""])
def test_any_other_name_is_refused(local, host):
    assert Browser(local).statuses(Host=host, Origin=f"http://{host}") == REFUSED
    assert Browser(local).get("/_stcore/health", Host=host).status in (400, 403)


@pytest.mark.parametrize("origin", ["http://other.example", "http://127.0.0.1:1", "null"])
def test_another_sites_page_is_refused_and_starts_no_look_up(local, folder, origin):
    assert Browser(local).statuses(Origin=origin) == REFUSED
    assert list(folder.iterdir()) == []


def test_the_key_becomes_a_cookie_and_leaves_the_address(local):
    browser = Browser(local)
    answer = browser.get(f"/tune{query_of(local.link)[1:]}&example=wine")
    assert (answer.status, answer.headers["Location"]) == (303, "/tune?example=wine")
    flags = [(each["httponly"], each["samesite"]) for each in browser.cookies.values()]
    assert flags == [(True, "lax")] * 2
    assert browser.get(f"//other.example{query_of(local.link)}").headers["Location"][:2] == "/o"
    assert "not valid here" in Browser(local).get("/?key=%C3%A9").text


def test_the_opened_browser_gets_a_key_that_works_once():
    opening = "import sys, webbrowser; webbrowser.open = lambda link: print(link, flush=True)"
    with serve(prelude=f"{opening}; sys.argv.remove('--no-browser')") as server:
        link = next(line for line in server.process.stdout if line.startswith("http"))
        first = Browser(server)
        assert first.get(query_of(link)).status == 303
        assert server.link.partition("key=")[2] in {each.value for each in first.cookies.values()}
        assert Browser(server).get(query_of(link)).status == 403


def test_beyond_this_computer_a_browser_needs_a_link_which_outlives_a_restart(tmp_path):
    def running():
        return serve("--host", "0.0.0.0", home=tmp_path, cwd=tmp_path, prelude=NO_LOOK_UPS)

    with running() as server:
        guests = next(line for line in server.process.stdout if "guest" in line).split()[-1]
        owner, guest, stranger = (Browser(server) for _ in range(3))
        assert "open the link that it printed" in stranger.get().text
        assert stranger.statuses() == REFUSED
        assert not stranger.cookies
        owner.get(query_of(server.link))
        guest.get(query_of(guests))
        for host in ("192.0.2.1:8501", socket.gethostname()):
            assert owner.statuses(Host=host) == guest.statuses(Host=host) == LET_IN
        assert owner.statuses(Host="other.example") == REFUSED
    with running() as again:
        assert query_of(again.link) == query_of(server.link)
        guest.port = urlsplit(again.url).port
        assert guest.statuses() == LET_IN
    (tmp_path / "keys" / "owner.key").unlink()
    with running() as again:
        guest.port = urlsplit(again.url).port
        assert guest.statuses() == REFUSED


def test_an_address_that_a_page_only_quotes_is_no_download_of_its_own():
    button, quoted = ForwardMsg(), ForwardMsg()
    button.delta.new_element.download_button.url = "/media/abc.zip"
    quoted.delta.new_element.text_input.value = "/media/abc.zip"
    assert [_offered_in(each.SerializeToString()) for each in (button, quoted)] == ["abc.zip", ""]


def test_a_host_that_is_no_name_is_refused_at_the_start(capsys):
    assert main(["--port", "0", "--allow-host", "*"]) == 2
    assert "takes one name" in capsys.readouterr().err
