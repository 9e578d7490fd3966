"""A file's bytes, gzipped or not, as a stream that knows where it is and can go on after a broken gzip member."""

import io
import zlib
from collections import deque
from typing import IO, Any

GZIP_MAGIC = b"\x1f\x8b\x08"
GZIP_WINDOW = 16 + zlib.MAX_WBITS
CHUNK_BYTES = 2**16
_PACKED_CHUNK_BYTES = 2**14
_TRIAL_BYTES = 2**12


class BrokenMember(Exception):
    """The gzip member at an offset cannot be unpacked to its end."""

    def __init__(self, offset: int, reason: str) -> None:
        super().__init__(reason)
        self.offset = offset


class Unpacked:
    """Reads lines and blocks from an offset, which in a gzipped file must be that of a member."""

    def __init__(self, file: IO[bytes], *, gzipped: bool, offset: int = 0) -> None:
        self._file = file
        self.gzipped = gzipped
        self.go_to(offset)

    def go_to(self, offset: int, skip: int = 0) -> None:
        """Continue at a position that `position` gave."""
        self._file.seek(offset)
        self._members = _Members(self._file, offset) if self.gzipped else None
        self._stream: IO[bytes] = io.BufferedReader(self._members, CHUNK_BYTES) if self._members else self._file
        self.discard(skip)

    def position(self, back: int) -> tuple[int, int]:
        """Where the last `back` bytes began: an offset in the file, and the unpacked bytes to skip from there."""
        here = self._stream.tell() - back
        if self._members is None:
            return here, 0
        starts = self._members.starts
        unpacked, offset = next((start for start in reversed(starts) if start[0] <= here), starts[0])
        return offset, max(0, here - unpacked)

    def read(self, size: int) -> bytes:
        """So many bytes, or fewer at the end."""
        return self._stream.read(size)

    def readline(self, size: int = CHUNK_BYTES) -> bytes:
        """A line, or its first `size` bytes."""
        return self._stream.readline(size)

    def discard(self, size: int) -> int:
        """Pass over some bytes. Returns how many of them the file lacks."""
        while size and (chunk := self._stream.read(min(size, CHUNK_BYTES))):
            size -= len(chunk)
        return size

    def go_to_member(self, earliest: int, opening: bytes, end: int | None = None) -> bool:
        """Continue at the first gzip member from an offset on whose content has this opening, if there is one."""
        while end is None or earliest < end:
            self._file.seek(earliest)
            window = self._file.read(CHUNK_BYTES + _TRIAL_BYTES)
            found = -1
            while 0 <= (found := window.find(GZIP_MAGIC, found + 1)) < CHUNK_BYTES:
                if unpacked_opening(window[found : found + _TRIAL_BYTES], len(opening)) == opening:
                    self.go_to(earliest + found)
                    return True
            if len(window) <= CHUNK_BYTES:
                break
            earliest += CHUNK_BYTES
        return False


def unpacked_opening(packed: bytes, size: int) -> bytes:
    """The first bytes of what gzipped data holds. Empty if it is broken there."""
    try:
        return zlib.decompressobj(GZIP_WINDOW).decompress(packed, size)
    except zlib.error:
        return b""


def content_of(opening: bytes, size: int) -> bytes:
    """A file's first bytes as they are, or if it is gzipped, up to so many of what it holds."""
    return unpacked_opening(opening, size) if opening.startswith(GZIP_MAGIC) else opening


class _Members(io.RawIOBase):
    """The content of one gzip member after another. Python's `gzip` does not tell where they begin."""

    def __init__(self, file: IO[bytes], offset: int) -> None:
        self.starts = deque([(0, offset)], maxlen=2)
        """Of the latest members: the unpacked bytes before each, and its offset."""
        self._file = file
        self._read_to = offset
        self._unpacked = 0
        self._packed = b""
        self._inflater: Any = None

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._unpacked

    def readinto(self, buffer: Any) -> int:
        while self._inflater or self._begin_member():
            has_input = self._fill()
            try:
                data = self._inflater.decompress(self._packed, len(buffer))
            except zlib.error:
                raise BrokenMember(self.starts[-1][1], "its gzip data is corrupt") from None
            if self._inflater.eof:
                self._packed, self._inflater = self._inflater.unused_data, None
            elif data or has_input:
                self._packed = self._inflater.unconsumed_tail
            else:
                raise BrokenMember(self.starts[-1][1], "its gzip data is cut short")
            if data:
                buffer[: len(data)] = data
                self._unpacked += len(data)
                return len(data)
        return 0

    def _begin_member(self) -> bool:
        while self._fill():
            # Some writers pad with zeros.
            self._packed = self._packed.lstrip(b"\0")
            if self._packed:
                self.starts.append((self._unpacked, self._read_to - len(self._packed)))
                self._inflater = zlib.decompressobj(GZIP_WINDOW)
                return True
        return False

    def _fill(self) -> bool:
        if not self._packed:
            self._packed = self._file.read(_PACKED_CHUNK_BYTES)
            self._read_to += len(self._packed)
        return bool(self._packed)
