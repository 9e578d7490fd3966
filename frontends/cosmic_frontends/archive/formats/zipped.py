"""The members of a WACZ, or of a HAR that Playwright has zipped with its bodies."""

import io
import lzma
import zipfile
import zlib
from typing import IO, Any

from cosmic_frontends.archive.formats.recognition import format_by_name
from cosmic_frontends.archive.records import MAX_BODY_BYTES, TOO_LARGE, DamageError

BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, NotImplementedError, RuntimeError)
"""The last three are for a garbled name or offset, an unknown compression, and a password."""


class Package:
    """An open zip file. Raises any of `BROKEN_ZIP`."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._zip = zipfile.ZipFile(file)

    def archives(self) -> list[str]:
        """The names of the WARC and HAR files in it."""
        names = (name for name in self._zip.namelist() if not name.startswith("__MACOSX/"))
        return sorted(name for name in names if format_by_name(name) in ("warc", "har"))

    def open(self, name: str) -> IO[bytes]:
        """A member's content."""
        info = self._zip.getinfo(name)
        member = self._zip.open(info)
        if info.compress_type != zipfile.ZIP_STORED:
            return member
        # Opening leaves the file at the member's data. zipfile's own seeking would read all that it passes.
        return io.BufferedReader(_Window(self._file, self._file.tell(), info.file_size))

    def attached(self, name: str) -> bytes:
        """A body that a HAR names."""
        try:
            with self._zip.open(name) as member:
                return member.read(MAX_BODY_BYTES + 1)
        except (KeyError, *BROKEN_ZIP):
            raise DamageError(f"its body, `{name}`, is missing or corrupt") from None


def sole_member(data: bytes) -> bytes:
    """The content of a zip file's only member, or the file as it is if it has several. Raises `DamageError`."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            names = [name for name in package.namelist() if not name.startswith("__MACOSX/") and name[-1:] != "/"]
            content = package.open(names[0]).read(MAX_BODY_BYTES + 1) if len(names) == 1 else data
    except BROKEN_ZIP:
        raise DamageError("the zip file is cut short or corrupt") from None
    if len(content) > MAX_BODY_BYTES:
        raise DamageError(TOO_LARGE)
    return content


class _Window(io.RawIOBase):
    """A stretch of a file, as a file."""

    def __init__(self, file: IO[bytes], start: int, size: int) -> None:
        self._file, self._start, self._size = file, start, size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._start + self._position)
        data = self._file.read(max(0, min(len(buffer), self._size - self._position)))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
