"""The server as others set it up: under a path, behind a proxy, and by Streamlit's own command."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from nbviz.places import APP
from nbviz.storage import archive
from tests.driving import Dashboard, free_port, wait_for_port
from tests.forking import serve_forked
from tests.programs import nginx

pytestmark = pytest.mark.browser

ROWS = "kind,size,class\n" + "".join(f"{'ab'[n % 2]},{n % 7},{'xy'[n % 2]}\n" for n in range(40))


def test_the_manuals_recipe_works_behind_nginx(browser, monkeypatch, tmp_path):
    """Chromium itself takes every name under localhost to be this computer."""
    monkeypatch.setenv("STREAMLIT_SERVER_BASE_URL_PATH", "nbviz")
    manual = (Path(__file__).parents[2] / "docs" / "serving.md").read_text(encoding="utf-8")
    recipe = manual.partition("```nginx")[2].partition("```")[0]
    (tmp_path / "logins").write_text("ada:{PLAIN}lovelace\n")
    with serve_forked("--allow-host", "bayes.localhost") as server:
        recipe = recipe.replace("127.0.0.1:8501", urlsplit(server.url).netloc)
        recipe = recipe.replace("/etc/nginx/nbviz.htpasswd", str(tmp_path / "logins"))
        with nginx(recipe, tmp_path) as port:
            url = f"https://bayes.localhost:{port}/nbviz"

            def colleague():
                login = {"username": "ada", "password": "lovelace"}
                context = browser.new_context(ignore_https_errors=True, http_credentials=login)
                return Dashboard(context, url)

            first, second = colleague(), colleague()
            first.open("/data").upload("orders.csv", ROWS).type("Typed λ", "3").refresh()
            assert archive.loads(first.download("Save project")).table.content == ROWS.encode()
            cookies = [each for each in first.page.context.cookies() if "nbviz" in each["name"]]
            assert [(each["secure"], each["path"]) for each in cookies] == [(True, "/nbviz")]
            expect(second.open(first.page.url).main).to_contain_text("no work at this address")

            link = first.shared_link()
            assert link.startswith(f"{url}/?shared=")
            expect(second.open(link).page.get_by_label("Typed λ")).to_have_value("3")
            assert first.problems == second.problems == []

            second.open(f"/?{urlsplit(server.link).query}")
            assert second.page.url.startswith(f"{url}/?table=")
            assert second.page.goto(url.replace("bayes", "other") + "/").status == 403
            for visitor in (first, second):
                visitor.page.context.close()


def test_streamlits_own_command_gives_each_browser_a_space_and_asks_for_no_key(newcomer, tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port", str(port)]
    environment = os.environ | {"NBVIZ_HOME": str(tmp_path)}
    with subprocess.Popen(command, cwd=APP, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for_port(port, server)
            first, second = (newcomer(f"http://localhost:{port}") for _ in range(2))
            first.open("/data").upload("orders.csv", ROWS).refresh()
            assert "40 rows" in first.answer()
            assert archive.loads(first.download("Save project")).table.content == ROWS.encode()
            expect(second.open(first.page.url).main).to_contain_text("no work at this address")
            for visitor in (first, second):
                visitor.page.close()
        finally:
            server.kill()
    assert [path.read_text() for path in tmp_path.rglob("*.file")] == [ROWS]


def test_the_printed_address_has_the_base_path_and_embedding_stays(
    newcomer, own_server, monkeypatch
):
    monkeypatch.setenv("STREAMLIT_SERVER_BASE_URL_PATH", "/team/bayes/")
    with own_server() as server:
        assert urlsplit(server.url).path == "/team/bayes"
        visitor = newcomer(server.url)
        visitor.open("/?embed=true&embed_options=dark_theme&embed_options=show_padding")
        for step in (visitor.settle, lambda: visitor.type("Typed λ", "3"), visitor.refresh):
            step()
            query = parse_qs(urlsplit(visitor.page.url).query)
            assert query["embed"] == ["true"]
            assert query["embed_options"] == ["dark_theme", "show_padding"]
        assert query["smoothing"] == ["3.0"]
        visitor.page.close()
