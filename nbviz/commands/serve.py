"""`nbviz`: the dashboard."""

import runpy
import socket
import threading
import time
import tomllib
import webbrowser
from argparse import Namespace
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from nbviz.errors import InputError
from nbviz.places import APP

PORTS = range(8501, 8601)
_STARTUP_SECONDS = 60


def run(options: Namespace) -> None:
    port = _free_port(options.host, PORTS if options.port is None else [options.port])
    if options.file:
        import_module("nbviz.commands.launch").open_at_launch(options)
    elif options.target:
        raise InputError("--target needs a file: nbviz FILE --target COL.")
    app = runpy.run_path(str(APP / "app.py"))["app"]
    settings = tomllib.loads((APP / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    everywhere = options.host in ("0.0.0.0", "::")
    local = "127.0.0.1" if everywhere else options.host
    threading.Thread(target=_greet, args=(local, port, options.no_browser), daemon=True).start()
    # Streamlit's own greeting would look up this computer's public address.
    overrides = {
        "server.address": options.host,
        "server.port": port,
        "logger.hideWelcomeMessage": True,
    }
    app.run(config=dict(_flattened(settings)) | overrides)


def _free_port(host: str, ports: range | list[int]) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            with socket.create_server((host, port), family=family) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError) as problem:
            why = str(problem).partition(" (while")[0]
    raise InputError(f"Cannot listen on {host}, port {port}: {why}. Try another --port or --host.")


def _greet(host: str, port: int, no_browser: bool) -> None:
    """Say where the server listens, and load the libraries while the browser loads its own."""
    deadline = time.monotonic() + _STARTUP_SECONDS
    while time.monotonic() < deadline:
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
            continue
        url = _url(host, port)
        print(f"nbviz is running at {url}  (Ctrl+C stops it)", flush=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        import_module("nbviz.ui.frame")
        return


def _url(host: str, port: int) -> str:
    """Call it once the server listens: by then Streamlit has read all of its settings."""
    option = import_module("streamlit").get_option
    scheme = "https" if option("server.sslCertFile") else "http"
    address = f"[{host}]" if ":" in host else host
    return f"{scheme}://{address}:{port}/{option('server.baseUrlPath').strip('/')}".rstrip("/")


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
