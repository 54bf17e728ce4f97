"""Writing a file whole or not at all."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from nbviz.errors import InputError

_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH  # For root, os.access always says yes.


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete. Until then the old one stays."""
    requested = Path(path).expanduser()
    target = requested.resolve()
    try:
        if requested.exists() and not requested.is_file():  # A pipe or a device cannot be replaced.
            with requested.open("wb") as stream:
                yield stream
            return
        # Renaming asks only the folder's permission, so it would replace a read-only file.
        if requested.exists() and not (
            os.access(requested, os.W_OK) and requested.stat().st_mode & _WRITABLE
        ):
            raise PermissionError(errno.EACCES, "the file is read-only")
        # A NamedTemporaryFile is private to its owner: see test_a_new_file_has_the_usual_mode.
        with TemporaryDirectory(prefix=".nbviz-", dir=target.parent) as folder:
            with (draft := Path(folder, target.name)).open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as problem:
        raise InputError(f"Cannot write '{path}': {problem.strerror}.") from problem
