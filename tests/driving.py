"""Drives the real dashboard in Chromium, for the tests, the screenshots and the benchmark."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, expect, sync_playwright

TIMEOUT = 60_000
# The shell is the same engine with no window around it, so it opens a tab with less work.
CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or "chromium"
SETTLING = Path(__file__).with_name("settling.js").read_text(encoding="utf-8")
# What makes a short visit cheap. Tabs share a process, which compiles a script once and no further,
# and seldom collects garbage. The benchmarks go without it.
THRIFTY = (
    "--process-per-site",
    "--js-flags=--no-maglev --no-turbofan --no-flush-bytecode --single-threaded-gc "
    "--no-script-streaming --min-semi-space-size=64 --initial-old-space-size=512",
)
expect.set_options(timeout=30_000)


@dataclass
class Server:
    link: str  # As it was printed. It opens the owner's space.
    process: subprocess.Popen

    @property
    def url(self):
        """Without the key, so that each new browser gets a space of its own."""
        return self.link.partition("/?")[0]

    @property
    def pid(self):
        return self.process.pid


@contextmanager
def serve(*arguments, python=sys.executable, cwd=None, port=0, home=None, prelude=""):
    """It keeps work in `home`, or else in a folder that is gone afterwards. It ends by a kill.

    `prelude` is Python that the server's process runs first.
    """
    start = ["-c", f"{prelude}\nfrom nbviz.cli import main; main()"] if prelude else ["-m", "nbviz"]
    command = [python, *start, *arguments, "--no-browser", "--port", str(port)]
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"NBVIZ_HOME": str(home or scratch)}
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, encoding="utf-8", cwd=cwd, env=environment
        ) as process:
            try:
                found = (re.search(r"http://\S+", line) for line in process.stdout)
                yield Server(next(filter(None, found)).group(), process)
            finally:
                process.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_port(port, process):
    """Until this process of ours listens there."""
    while True:
        assert process.poll() is None, "the server has stopped"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)


def _has_shared_memory():
    """Playwright assumes a container with too little, and has Chromium use slower files."""
    return Path("/dev/shm").is_dir() and shutil.disk_usage("/dev/shm").free > 2**31


@contextmanager
def launch_chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which(CHROMIUM),
            args=["--disable-quic", *flags],
            ignore_default_args=["--disable-dev-shm-usage"] if _has_shared_memory() else [],
        )
        yield browser
        browser.close()


class Dashboard:
    """One visitor. Each action waits until the page has settled.

    Given a server's `link` in place of its `url`, they are the owner, who gets its FILE.
    """

    def __init__(self, browser, url, size=(1440, 900), scheme="light"):
        self.url, self.problems = url.partition("/?")[0], []
        if isinstance(browser, Browser):  # Or else a context, which has a visitor's cookies.
            browser = browser.new_context()
        if url != self.url:
            browser.request.get(url)
        self.page = browser.new_page()
        self.page.set_viewport_size({"width": size[0], "height": size[1]})
        self.page.emulate_media(color_scheme=scheme)
        self.page.add_init_script(SETTLING)
        self.page.set_default_timeout(TIMEOUT)
        self.page.on("request", self._requested)
        self.page.on("pageerror", lambda error: self.problems.append(f"JavaScript: {error}"))
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def _requested(self, request):
        if not request.url.startswith((self.url, "data:", "blob:")):
            self.problems.append(f"contacted {request.url}")

    def open(self, path="/"):
        self.page.goto(path if path.startswith("http") else self.url + path)
        self.page.locator(".nb-answer, .nb-notice, .nb-problem, .stException").first.wait_for()
        return self.settle()

    def refresh(self):
        return self.open(self.page.url)

    def settle(self):
        self.page.wait_for_function("settled()")
        assert self.page.get_by_test_id("stException").count() == 0, "the page crashed"
        return self

    def answer(self):
        return self.main.locator(".nb-answer").first.inner_text()

    def go(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
        return self.settle()

    def click(self, text):
        """A button, an expander, or one option of a segmented control."""
        label = self.page.get_by_text(text, exact=True)
        self.page.locator("button:visible, summary:visible").filter(has=label).first.click()
        return self.settle()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=re.compile(f"(^|\\. ){re.escape(label)}$"))
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def kept(self, name):
        """Opens "Your work", and gives the line of this name."""
        box = self.page.locator(".st-key-kept-work")
        if not box.is_visible():
            self.sidebar.get_by_role("button", name="Your work").click()
            box.wait_for()
        named = self.settle().page.locator(f'input[value="{name}"]')
        return box.get_by_test_id("stHorizontalBlock").filter(has=named)

    def open_work(self, name):
        self.kept(name).get_by_role("button", name="Open").click()
        return self.settle()

    def shared_link(self):
        """Makes one for the open work."""
        self.sidebar.get_by_role("button", name="Share").click()
        return self.click("Make a link").page.locator(".st-key-shared-link code").inner_text()

    def type(self, label, text):
        box = self.page.get_by_label(label, exact=True).and_(self.page.locator("input, textarea"))
        box.fill(text)
        box.blur()
        return self.settle()

    def download(self, button):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=button).click()
        return started.value.path().read_bytes()

    def upload(self, file, content=None, into=None):
        """A path, or a name and its content. `into` is a locator around another uploader."""
        content = Path(file).read_bytes() if content is None else content
        buffer = content.encode() if isinstance(content, str) else content
        payload = {
            "name": Path(file).name,
            "mimeType": "application/octet-stream",
            "buffer": buffer,
        }
        with self.page.expect_response(lambda response: response.request.method == "PUT"):
            (into or self.sidebar).locator("input[type=file]").first.set_input_files(payload)
        return self.settle()
