"""Writing a file whole or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from boltons.fileutils import atomic_save

from nbviz.errors import InputError

_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH  # For root, os.access always says yes.


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete. Until then the old one stays."""
    requested = Path(path).expanduser()
    target = requested.resolve()
    # Made in the target's own folder, it has the rights that any new file there has.
    draft = target.parent / f".nbviz-{token_hex(8)}"
    try:
        if _is_read_only(requested):  # Renaming asks only the folder's permission.
            raise InputError(f"Cannot write '{path}': the file is read-only.")
        is_stream = requested.exists() and not requested.is_file()  # A pipe cannot be replaced.
        opened = requested.open("wb") if is_stream else atomic_save(target, part_file=draft.name)
        with ExitStack() as at_last, opened as file:
            at_last.callback(file.close)
            yield file
    except OSError as problem:
        raise InputError(f"Cannot write '{path}': {problem.strerror}.") from problem
    finally:
        if os.path.lexists(draft):  # boltons leaves it open, and behind, when the disk is full.
            draft.unlink()


def _is_read_only(path: Path) -> bool:
    return path.is_file() and not (os.access(path, os.W_OK) and path.stat().st_mode & _WRITABLE)
