"""How this server was started. `streamlit run app.py` leaves it as it is here."""

from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import TYPE_CHECKING

import streamlit as st

from nbviz.storage.home import Home, usual_path

if TYPE_CHECKING:
    from nbviz.project.project import Project


@dataclass
class Hosting:
    home: Home = field(default_factory=lambda: Home(usual_path()))
    names: list[str] = field(default_factory=list)  # Host names that were allowed.
    needs_key: bool = False  # Whether a browser must have followed the owner's or a guest's link.
    # Stand-ins for the owner's key, each good for one visit.
    tickets: set[str] = field(default_factory=set)
    launch: "Project | None" = None  # The file that was named on the command line.


HOSTING = Hosting()


def base_path() -> str:
    """The path that the dashboard is served under, such as "/nbviz". It is usually empty."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
