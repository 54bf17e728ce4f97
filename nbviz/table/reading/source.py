"""Getting a file's bytes, unpacked and within the limits, and telling its format from them."""

import gzip
import io
import lzma
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Literal

from nbviz.errors import InputError
from nbviz.table.reading.limits import STREAM, check_size, count_lines

Source = str | Path | bytes | IO[Any]
Format = Literal["text", "workbook", "parquet"]

MAX_UPLOAD = 500 * 2**20  # The server holds uploads to it, and a project its files.
MAX_UNPACKED = 2 * 2**30
# What unpacks to more is measured to its end before the rest is kept.
_KEPT_UNCHECKED = 2**28
GZIP = b"\x1f\x8b"
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}
_FOREIGN = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "an archive other than gzip or zip",
    rb"SQLite format 3": "an SQLite database",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "a web page or XML",
}
SAVE_AS = "Save the table as CSV, Excel, Parquet, ARFF or JSON."


def load(source: Source) -> bytes:
    """The bytes of a path, an upload or a file object, unpacked."""
    with read_errors(source):
        data = _unpacked(contents(source))
    if not data:
        raise InputError("The file is empty. Export the table again.")
    return data


def format_of(start: bytes) -> Format:
    if start.startswith((_ZIP, _OLD_EXCEL)):
        return "workbook"
    if start.startswith((b"PAR1\x15", b"PAR1\x00")):
        return "parquet"
    for signature, what in _FOREIGN.items():
        if re.match(signature, start):
            raise InputError(f"The file is {what}, not a table. {SAVE_AS}")
    return "text"


@contextmanager
def read_errors(source: Source) -> Iterator[None]:
    """Turn failures of the disk or of unpacking into messages."""
    try:
        yield
    except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as problem:
        raise damaged("compressed file or workbook") from problem
    except OSError as problem:
        name = f"'{source}'" if isinstance(source, str | Path) else "the file"
        raise InputError(f"Cannot read {name}: {problem.strerror or problem}.") from problem


def damaged(what: str) -> InputError:
    return InputError(f"The {what} is damaged or cut short. Save or download it again.")


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED:
        raise InputError(
            f"The table unpacks to more than the limit of {MAX_UNPACKED / 2**30:g} GB. {STREAM}"
        )


def _check_file(size: int) -> None:
    if size > MAX_UNPACKED:
        raise InputError(
            f"The file is larger than the limit of {MAX_UNPACKED / 2**30:g} GB. {STREAM}"
        )


def contents(source: Source) -> bytes:
    """The bytes as they are. A file past the limit is refused before it is read."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        with read_errors(source), path.open("rb") as file:
            _check_file(size := path.stat().st_size)
            return file.read() if size else contents(file)  # A pipe tells no size.
    if isinstance(source, bytes | bytearray | memoryview):
        _check_file(len(source))
        return bytes(source)
    if not hasattr(source, "read"):
        raise InputError(f"Give a path, bytes or an open file, not {type(source).__name__}.")
    parts, size = [], 0
    try:
        while part := source.read(2**24):
            parts.append(part.encode() if isinstance(part, str) else part)
            _check_file(size := size + len(parts[-1]))
    except UnicodeError as problem:
        raise InputError("The file was opened in the wrong encoding. Open it as 'rb'.") from problem
    return b"".join(parts)


def _unpacked(data: bytes) -> bytes:
    if data.startswith(GZIP):
        data = _drained(gzip.GzipFile(fileobj=io.BytesIO(data)))
    if not data.startswith(_ZIP):
        return data
    try:
        return _unzipped(data)
    except (RuntimeError, UnicodeError) as problem:
        raise InputError("The zip file is locked or damaged. Unpack it first.") from problem


def _drained(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    """A packed stream's bytes. Its recorded size cannot be trusted: gzip's wraps round at 4 GB."""
    size, lines, kept = 0, -1, io.BytesIO()  # The header is no row.
    with stream:
        while block := stream.read(2**22):
            check_unpacked(size := size + len(block))
            check_size(lines := lines + count_lines(block), 0)
            if size <= _KEPT_UNCHECKED:
                kept.write(block)
        stream.seek(kept.tell())
        shutil.copyfileobj(stream, kept)
    return kept.getvalue()


def _unzipped(data: bytes) -> bytes:
    """A workbook as it is, or the one file in any other archive."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        if _WORKBOOK_PARTS.intersection(names):
            return data
        files = [name for name in names if not name.endswith("/") and "__MACOSX" not in name]
        if len(files) != 1:
            raise InputError(f"The zip file holds {len(files)} files. Unpack it, and choose one.")
        return _drained(archive.open(files[0]))
