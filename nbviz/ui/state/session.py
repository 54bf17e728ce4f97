"""What one visitor has open and has chosen. It outlives a page switch and a refresh.

Choices are plain JSON values under names. The model's settings have its arguments' names, and a
page's own have a dot, such as "explain.row". With an example they ride in the URL; with an upload
they stay on the shelf, and the URL holds only a token.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from nbviz.table.examples import Example, examples
from nbviz.ui.state.uploads import HOURS, SHELF, File, Upload, new_token
from nbviz.wording import listed

_EXAMPLE, _TOKEN = "example", "table"


@dataclass
class Visit:
    example: Example | None = None
    token: str | None = None
    upload: Upload = field(default_factory=Upload)

    @property
    def values(self) -> dict[str, Any]:
        return self.upload.values

    def with_values(self, values: dict[str, Any]) -> "Visit":
        return replace(self, upload=replace(self.upload, values=values))


@dataclass
class Launch:
    """The file named on the command line. Each new visitor gets it in place of an example."""

    upload: Upload | None = None


LAUNCH = Launch()


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = _from_url()
    current: Visit = st.session_state["visit"]
    return current


def begin(new: Visit) -> None:
    st.session_state["visit"] = new


def of_example(name: str | None = None) -> Visit:
    example = examples()[name or next(iter(examples()))]
    return Visit(example, upload=Upload(values=dict(example.settings)))


def of_upload(upload: Upload) -> Visit:
    own = replace(upload, values=dict(upload.values), extras=dict(upload.extras))
    return Visit(token=new_token(), upload=own)


def recall(name: str, default: Any = None) -> Any:
    """A choice. It may have come from a link, so check it before relying on it."""
    return visit().values.get(name, default)


def remember(name: str, value: Any) -> None:
    """Keep a choice, or with None forget it. Never change a recalled value in place."""
    if value is None:
        visit().values.pop(name, None)
    else:
        visit().values[name] = value


def extra_file(name: str) -> File | None:
    """A second file that a page was given, such as rows to score."""
    return visit().upload.extras.get(name)


def keep_extra_file(name: str, file: File | None) -> None:
    """An example with a visitor's own file gets a token too, so that a refresh keeps the file."""
    current = visit()
    if file is None:
        current.upload.extras.pop(name, None)
    else:
        current.upload.extras[name] = file
    if current.example:
        current.token = new_token() if current.upload.extras else None


def control(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    on_change: Callable[[Any], object],
    /,
    **options: Any,
) -> Any:
    """A widget that shows `value`, and hands a new one to `on_change` before the next run."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return widget(label, key=key, on_change=lambda: on_change(st.session_state[key]), **options)


def kept(widget: Callable[..., Any], label: str, name: str, default: Any, /, **options: Any) -> Any:
    """A widget whose value is remembered under `name`. One that no longer fits is the default."""
    value = recall(name, default)
    if not _fits(value, default, options):
        value = default
    return control(widget, label, name, value, lambda new: remember(name, new), **options)


def view(page: str, views: Iterable[str], label: str = "View", **moved: str) -> str:
    """The switch between a page's views. The first is the default. Links may name `moved` ones."""
    if (old := str(recall(f"{page}.view"))) in moved:
        remember(f"{page}.view", moved[old])
    names, look = list(views), {"required": True, "label_visibility": "collapsed"}
    return str(kept(st.segmented_control, label, f"{page}.view", names[0], options=names, **look))


def _fits(value: Any, default: Any, options: dict[str, Any]) -> bool:
    choices: Sequence[Any] | None = options.get("options")
    if choices is not None:
        if isinstance(default, list):
            return isinstance(value, list) and all(each in choices for each in value)
        return value in choices
    if default is not None and type(value) is not type(default):
        return False
    if not isinstance(value, int | float):
        return True
    return bool(options.get("min_value", value) <= value <= options.get("max_value", value))


def tell(message: str) -> None:
    """Have a problem shown at the top of the page, once."""
    st.session_state.setdefault("told", []).append(message)


def take_told() -> list[str]:
    return list(st.session_state.pop("told", []))


def publish() -> None:
    """Bring the shelf and the URL up to date."""
    current, wanted = visit(), {}
    if current.example:
        start = current.example.settings
        names = [name for name in {**start, **current.values} if recall(name) != start.get(name)]
        wanted = {_EXAMPLE: current.example.name} | {n: _written(recall(n)) for n in names}
    if current.token:
        SHELF.put(current.token, current.upload)
        wanted = {key: wanted[key] for key in wanted.keys() & {_EXAMPLE}} | {_TOKEN: current.token}
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)


def _from_url() -> Visit:
    given = st.query_params.to_dict()
    name, token = given.pop(_EXAMPLE, None), given.pop(_TOKEN, None)
    if token:
        upload = SHELF.get(token)
        if upload and (upload.table or upload.model or name in examples()):
            example = None if upload.table or upload.model else examples()[str(name)]
            return replace(of_upload(upload), example=example, token=token)
        tell(
            f"The upload behind this link has expired: uploads are kept in memory for {HOURS} "
            "hours after their last use, or until the server stops or needs the room. "
            "Upload the file again."
        )
    if name is None and LAUNCH.upload:
        return of_upload(LAUNCH.upload)
    if name is not None and name not in examples():
        tell(f"There is no example {listed([name])}, so the first one is open.")
        return of_example()
    opened = of_example(name)
    values = opened.values | {key: _parsed(text) for key, text in given.items()}
    return opened.with_values({key: value for key, value in values.items() if value is not None})


def _written(value: Any) -> str:
    plain = isinstance(value, str) and _parsed(value) == value
    return value if plain else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
