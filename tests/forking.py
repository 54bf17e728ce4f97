"""A dashboard's server for one test, forked from a process that has loaded the libraries.

Loading them takes longer than the rest of a launch. `driving.serve` launches as a user does.
"""

import multiprocessing
import os
import re
import runpy
import sys
import tempfile
from contextlib import contextmanager

from tests.driving import Server

_CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
_PROCESSES = multiprocessing.get_context("forkserver" if _CAN_FORK else "spawn")
# None of them holds a setting of the server, so each server still reads its own.
_LOADED = [__name__, "nbviz.views.reporting", "streamlit"]


class _Printed:
    """Stands for standard output."""

    def __init__(self, pipe):
        self.write, self.flush = pipe.send, lambda: None


def _launch(arguments, cwd, environment, prelude, pipe):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:], sys.stdout = arguments, _Printed(pipe)
    exec(prelude, {})
    runpy.run_module("nbviz")


@contextmanager
def serve_forked(*arguments, port=0, cwd=".", home=None, prelude=""):
    """As `driving.serve`."""
    _PROCESSES.set_forkserver_preload(_LOADED)
    printed, pipe = _PROCESSES.Pipe(duplex=False)
    words = [*arguments, "--no-browser", "--port", str(port)]
    with tempfile.TemporaryDirectory() as scratch, printed:
        environment = os.environ | {"NBVIZ_HOME": str(home or scratch)}
        given = (words, cwd, environment, prelude, pipe)
        with pipe:
            (process := _PROCESSES.Process(target=_launch, args=given)).start()
        try:
            yield Server(re.search(r"http://\S+", printed.recv()).group(), process)
        finally:
            process.kill()
            process.join()
