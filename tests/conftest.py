import atexit
import os
import sys
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from tests.driving import Dashboard, launch_chromium, serve
from tests.firefox import PROGRAMS, FirefoxDashboard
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
    require(os.environ.get("CHROMIUM", "chromium"), NO_BROWSER)
    with launch_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def server(browser):
    with serve() as running:
        yield running.url


@pytest.fixture
def visit(browser, server):
    """Opens the dashboard as a new visitor. No page may crash or contact another host."""
    opened = []

    def open_path(path="/", **options):
        opened.append(Dashboard(browser, server, **options))
        return opened[-1].open(path)

    yield open_path
    for dashboard in opened:
        dashboard.page.context.close()
    assert [problem for dashboard in opened for problem in dashboard.problems] == []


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
