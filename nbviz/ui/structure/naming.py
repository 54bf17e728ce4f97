"""Names as the Model page shows them."""

from collections.abc import Callable

from nbviz.project.workspace import Workspace


def naming(work: Workspace) -> Callable[[str], str]:
    """What puts an example's English beside a class, a column or a value."""
    english = work.example.english if work.example else {}
    return lambda name: f"{name} {english[name]}" if name in english else name
