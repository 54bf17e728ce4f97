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
from urllib.parse import urlsplit

import streamlit as st

from nbviz.errors import InputError
from nbviz.places import APP
from nbviz.storage.folder import new_key
from nbviz.storage.home import Home
from nbviz.ui.hosting import HOSTING, base_path, is_loopback

PORTS = range(8501, 8601)
_STARTUP_SECONDS = 60
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # For the hosts that mean every address.


def run(options: Namespace) -> None:
    port = _free_port(options.host, PORTS if options.port is None else [options.port])
    if options.file:
        import_module("nbviz.commands.launch").open_at_launch(options)
    elif options.target:
        raise InputError("--target needs a file: nbviz FILE --target COL.")
    if options.no_keep:
        HOSTING.home = Home(None)
    HOSTING.names = [_host_name(name) for name in options.allow_host or ()]
    HOSTING.needs_key = not is_loopback(options.host)
    app = runpy.run_path(str(APP / "app.py"))["app"]
    settings = tomllib.loads((APP / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    threading.Thread(target=_greet, args=(options, port), daemon=True).start()
    # Streamlit's own greeting would look up this computer's public address.
    overrides = {
        "server.address": options.host,
        "server.port": port,
        "logger.hideWelcomeMessage": True,
    }
    app.run(config=dict(_flattened(settings)) | overrides)


def _host_name(given: str) -> str:
    """A whole address will do too."""
    try:
        name = urlsplit(given if "//" in given else f"//{given}").hostname
    except ValueError:
        name = None
    if not name or "*" in name:
        raise InputError(f"--allow-host takes one name, such as bayes.example.org, not '{given}'.")
    return name.rstrip(".")


def _free_port(host: str, ports: range | list[int]) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            with socket.create_server((host, port), family=family) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError) as problem:
            why = str(problem).partition(" (while")[0]
    raise InputError(f"Cannot listen on {host}, port {port}: {why}. Try another --port or --host.")


def _greet(options: Namespace, port: int) -> None:
    """Say where the server listens, and load the libraries while the browser loads its own."""
    host = _LOOPBACK.get(options.host, options.host)
    deadline = time.monotonic() + _STARTUP_SECONDS
    while time.monotonic() < deadline:
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
            continue
        print(_greeting(options.host, port), flush=True)
        if not options.no_browser:
            # Other users can read a browser's command line, so it gets a key that works once.
            HOSTING.tickets.add(ticket := new_key())
            link = _link(host, port, ticket)
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        import_module("nbviz.ui.frame")
        return


def _greeting(host: str, port: int) -> str:
    home = HOSTING.home
    link = _link(_LOOPBACK.get(host, host), port, home.owner_key)
    lines = [f"nbviz is running at {link}  (Ctrl+C stops it)"]
    if home.path:
        lines.append(
            f"Keep that link to yourself: it opens your work, which is kept in {home.path}"
        )
    else:
        lines.append("Keep that link to yourself: it opens your work, which ends when nbviz stops")
    if HOSTING.needs_key:
        known_as = [*HOSTING.names, socket.gethostname()][0] if host in _LOOPBACK else host
        guests = _link(known_as, port, home.guest_key)
        lines.append(f"The guest's link gives others a space of their own: {guests}")
    return "\n".join(lines)


def _link(host: str, port: int, key: str) -> str:
    """Call it once the server listens: by then Streamlit has read all of its settings."""
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    address = f"[{host}]" if ":" in host else host
    return f"{scheme}://{address}:{port}{base_path()}/?key={key}"


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
