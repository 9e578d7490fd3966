"""What an archive holds, whatever its format."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from cosmic_lang.diagnostics import Diagnostic

MAX_BODY_BYTES = 50 * 2**20
TOO_LARGE = f"it is larger than {MAX_BODY_BYTES >> 20} MiB when unpacked"
DAMAGED = "damaged-record"
WHOLE_FILE = "."

Wanted = Callable[[int, str], bool]
"""Given a status and a media type, whether the body is worth unpacking."""


class Place(NamedTuple):
    """Where a record is."""

    archive: str
    member: str = ""
    """The file inside a WACZ, or `WHOLE_FILE` for a saved file, which is its own only record."""
    offset: int = 0
    """The byte at which reading can start."""
    skip: int = 0
    """What lies between there and the record: unpacked bytes in a file that is gzipped whole, or a HAR's entries."""

    @property
    def file(self) -> str:
        """The archive, with the member if there is one."""
        return f"{self.archive}#{self.member}" if self.member not in ("", WHOLE_FILE) else self.archive


class Part(NamedTuple):
    """The records of an archive that begin from one offset up to another."""

    archive: str
    start: int = 0
    end: int | None = None
    url: str = ""
    """For a saved file, which is its own only record: its address."""
    site: str = ""
    """For a saved file whose address is made up: the name of its site."""


class Revisit(NamedTuple):
    """How a record without a body names the earlier one that has it. It may also just share its digest."""

    record_id: str = ""
    url: str = ""


@dataclass(slots=True)
class Response:
    """One captured answer."""

    url: str
    place: Place
    time: str = ""
    """ISO 8601, or empty if the format has none."""
    status: int = 200
    headers: list[tuple[str, str]] = field(default_factory=list)
    """With their names in lower case."""
    body: bytes | None = None
    """Without transfer and content encodings. None if it was not wanted, and in a revisit."""
    record_id: str = ""
    digest: str = ""
    revisit: Revisit | None = None

    def header(self, name: str) -> str:
        """A header's values, joined."""
        return ", ".join([value for key, value in self.headers if key == name])

    @property
    def media_type(self) -> str:
        """Its content type without parameters."""
        return self.header("content-type").partition(";")[0].partition(",")[0].strip().lower()

    @property
    def charset(self) -> str | None:
        """The encoding that its content type names."""
        named = self.header("content-type").lower().partition("charset=")[2]
        return named.partition(";")[0].partition(",")[0].strip("\"' ") or None


class Damage(NamedTuple):
    """A record that is lost."""

    place: Place
    reason: str
    url: str = ""

    def diagnostic(self) -> Diagnostic:
        """As an error of its archive."""
        archive, member, offset, skip = self.place
        if member == WHOLE_FILE:
            return Diagnostic(DAMAGED, f"this file was not read: {self.reason}", archive)
        where = f"offset {offset}" + (f", skip {skip}" if skip else "") + (f" of `{member}`" if member else "")
        subject = f"the record of `{self.url}`" if self.url else "a record"
        return Diagnostic(DAMAGED, f"{subject} at {where} was not read: {self.reason}", archive)


class DamageError(Exception):
    """Something in a record cannot be read. The message says why."""


def everything(status: int, media_type: str) -> bool:
    """Want every body."""
    return True
