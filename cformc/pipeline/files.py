"""Reading and writing the user's files."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from cosmic_frontends.decoding import decode_text
from cosmic_frontends.writing import cause_of as cause_of
from cosmic_frontends.writing import write_atomically as write_atomically
from cosmic_lang.diagnostics import CformcError, Diagnostic

MAX_FILE_BYTES = 100 * 2**20
OPENING_BYTES = 2000
STDIN = "-"
ATTEMPT_FOLDER = ".attempt"
"""Where a new audit or export is made while its folder holds an earlier one."""


def read_bytes(path: str | Path) -> bytes:
    """A file's content, or that of standard input for `-`."""
    name = str(path)
    try:
        if name == STDIN:
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with open(path, "rb") as file:
                # Reading up to the limit at once would allocate that much for every small file.
                size = os.fstat(file.fileno()).st_size
                data = file.read(min(size or MAX_FILE_BYTES, MAX_FILE_BYTES) + 1)
    except FileNotFoundError:
        raise CformcError(Diagnostic("missing-file", f"there is no file or folder `{name}`", name)) from None
    except (OSError, ValueError) as error:
        raise CformcError(Diagnostic("unreadable-file", f"cannot read `{name}`: {cause_of(error)}", name)) from None
    if len(data) > MAX_FILE_BYTES:
        raise CformcError(Diagnostic("too-large", f"`{name}` is larger than {MAX_FILE_BYTES >> 20} MiB", name))
    return data


def read_text(path: str | Path) -> str:
    """The text of a typed file, with its lines ended by LF."""
    return decode_text(read_bytes(path), str(path))


def opening_of(path: Path) -> bytes:
    """The first bytes of a file, or none if it cannot be read. A pipe gives none, since it can be read only once."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(OPENING_BYTES)
    return b""


@contextmanager
def changing(path: Path) -> Iterator[Path]:
    """Give the system's errors about a file in our words."""
    try:
        yield path
    except OSError as error:
        raise CformcError(Diagnostic("unwritable-file", f"cannot write `{path}`: {cause_of(error)}")) from None


def relative_path(path: str | Path, start: str | Path = os.curdir) -> str:
    """A path from `start`, or its absolute form where there is none, as between the drives of Windows."""
    try:
        return os.path.relpath(path, start)
    except ValueError:
        return os.path.abspath(path)


def unknown_version(name: str, version: object, known: int) -> CformcError:
    """The error for a file that a later release has written, or whose version is no number."""
    if type(version) is not int or version < 1:
        written = json.dumps(version, default=str)
        message = f"the format version of `{name}` is `{written}`, and must be a number such as `{known}`"
        return CformcError(Diagnostic("unknown-version", message, name))
    message = f"`{name}` has format version {version}, and this cformc reads up to {known}"
    return CformcError(Diagnostic("unknown-version", message, name, help="upgrade cformc"))


def require_version(path: Path, version: object, known: int) -> None:
    """Stop unless a file's format is this release's or an earlier one's."""
    if version not in range(1, known + 1):
        raise unknown_version(str(path), version, known)


@contextmanager
def stored_json(path: Path, kind: str, code: str, help: str | None = None) -> Iterator[Any]:
    """A JSON file's data. If it is not of the shape that the block expects, that is the file's fault."""
    try:
        yield json.loads(read_text(path))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError):
            cause = f"line {error.lineno} is not valid JSON"
        elif isinstance(error, KeyError):
            cause = f"the key `{error.args[0]}` is missing"
        else:
            cause = "a value in it is of the wrong kind"
        raise CformcError(Diagnostic(code, f"`{path}` is not {kind}: {cause}", str(path), help=help)) from None
