import atexit
import gc
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.driving import CHROMIUM, THRIFTY, Dashboard, free_port, launch_chromium, serve
from tests.firefox import PROGRAMS, FirefoxDashboard
from tests.forking import serve_forked
from tests.programs import require

# The tests run side by side already, and idle BLAS threads spin on the other workers' cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# No test may touch the work that its user keeps. This folder is deleted as Python exits.
_HOME = tempfile.TemporaryDirectory(prefix="nbviz-tests-")
os.environ["NBVIZ_HOME"] = _HOME.name
atexit.register(_HOME.cleanup)

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


NO_BROWSER = "no browser: put chromium on PATH, or name one in CHROMIUM"


def pytest_collection_finish():
    """Or the collector spends a tenth of the time on libraries and tests, which are no garbage."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_terminal_summary(terminalreporter):
    if any(
        NO_BROWSER in str(report.longrepr) for report in terminalreporter.stats.get("skipped", ())
    ):
        terminalreporter.write_line(
            "The arithmetic that the browser does went untested, for lack of Chromium. Install it "
            "(on Debian: apt install chromium), or set CHROMIUM to the path of Chrome.",
            yellow=True,
        )


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """AppTest leaves its script as `__main__`, which a spawned process would then run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def browser():
    require(CHROMIUM, NO_BROWSER)
    with launch_chromium(*THRIFTY) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def offline(browser):
    with browser.new_context(offline=True) as context:
        context.new_page().goto(Path(__file__).with_name("settling.js").as_uri())
        yield context  # That page keeps the process of local files alive.


@pytest.fixture
def page(offline):
    """A blank page with no network, and with no error in its scripts."""
    with offline.new_page() as blank:
        problems = []
        blank.on("pageerror", lambda error: problems.append(str(error)))
        blank.on("console", lambda line: line.type == "error" and problems.append(line.text))
        yield blank
    assert problems == []


@pytest.fixture(scope="session")
def server(browser):
    with serve() as running:
        yield running.url


@pytest.fixture(scope="session")
def own_server():
    """For a test that needs a server to itself. On one port, the browser has its scripts."""
    return partial(serve_forked, port=free_port())


@pytest.fixture(scope="session")
def spare_contexts():
    """Each has loaded the dashboard's scripts, and has no trace of a visitor."""
    return []


@pytest.fixture
def newcomer(browser, server, spare_contexts):
    """A new visitor of any server. No page may crash or contact another host."""
    arrived = []

    def arrive(url, **options):
        if not spare_contexts:
            spare_contexts.append(context := browser.new_context())
            context.new_page().goto(f"{server}/_stcore/health")  # It keeps the process alive.
        arrived.append(Dashboard(spare_contexts.pop(), url, **options))
        return arrived[-1]

    yield arrive
    for context in (dashboard.page.context for dashboard in reversed(arrived)):
        for page in context.pages[1:]:
            page.close()
        context.clear_cookies()
        context.pages[0].evaluate("localStorage.clear()")
        spare_contexts.append(context)
    assert [problem for dashboard in arrived for problem in dashboard.problems] == []


@pytest.fixture
def visit(newcomer, server):
    """Opens the dashboard as a new visitor."""
    return lambda path="/", **options: newcomer(server, **options).open(path)


@pytest.fixture
def visit_in_firefox(request, tmp_path_factory):
    for program in PROGRAMS:
        require(program, f"put {program} on PATH")
    url, opened = request.getfixturevalue("server"), []

    def open_path(path="/"):
        opened.append(FirefoxDashboard(url, tmp_path_factory.mktemp("firefox")))
        return opened[-1].open(path)

    yield open_path
    for dashboard in opened:
        dashboard.driver.quit()
