"""Opens an archive, on disk or by HTTP, and takes it to the reader of its format."""

import codecs
import io
import mimetypes
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

from cosmic_frontends.archive.formats.bodies import gunzipped
from cosmic_frontends.archive.formats.har import Attached, read_har
from cosmic_frontends.archive.formats.json_lines import read_json_lines
from cosmic_frontends.archive.formats.recognition import OPENING_BYTES, format_of
from cosmic_frontends.archive.formats.unpacking import CHUNK_BYTES, GZIP_MAGIC, Unpacked
from cosmic_frontends.archive.formats.warc import read_warc
from cosmic_frontends.archive.formats.zipped import BROKEN_ZIP, Package
from cosmic_frontends.archive.records import (
    MAX_BODY_BYTES,
    TOO_LARGE,
    WHOLE_FILE,
    Damage,
    DamageError,
    Part,
    Place,
    Response,
    Wanted,
    everything,
)
from cosmic_lang.diagnostics import CformcError, Diagnostic

PART_BYTES = 8 * 2**20
_SERVED_AS_NAMED = ("text/css", "text/javascript", "application/javascript", "application/json", "application/pdf")


def read_archive(path: str | os.PathLike[str], wanted: Wanted = everything) -> Iterator[Response | Damage]:
    """Every response in an archive. Raises `CformcError` if the file itself cannot be read."""
    return read_part(Part(os.fspath(path)), wanted)


def read_part(part: Part, wanted: Wanted) -> Iterator[Response | Damage]:
    """The same, for a part."""
    with opened(part.archive) as file:
        if part.url:
            yield _saved_file(file, part, wanted)
        else:
            yield from _records(file, Place(part.archive, "", part.start), part.end, wanted)


def divide(part: Part) -> list[Part]:
    """Parts of an archive that can be read at the same time. It stays whole if it must be read from its start."""
    if part.url or "://" in part.archive:
        return [part]
    with opened(part.archive) as file:
        opening, size = file.read(OPENING_BYTES), file.seek(0, io.SEEK_END)
    format = format_of(part.archive, opening)
    if format != "warc" and (format != "json lines" or opening.startswith(GZIP_MAGIC)):
        return [part]
    starts = range(0, size or 1, PART_BYTES)
    return [Part(part.archive, start, end) for start, end in zip(starts, [*starts[1:], None], strict=True)]


def load(places: Iterable[Place]) -> Iterator[Response]:
    """The responses at some places, with their bodies. Damaged ones are left out. Raises `CformcError`."""
    skips: dict[Place, set[int]] = defaultdict(set)
    for place in places:
        skips[place._replace(skip=0)].add(place.skip)
    for start, left in skips.items():
        with opened(start.archive) as file:
            if start.member == WHOLE_FILE:
                records: Iterable[Response | Damage] = [_saved_file(file, Part(start.archive), everything)]
            else:
                records = _records(file, start._replace(skip=min(left)), None, everything)
            for record in records:
                if record.place.offset != start.offset:
                    break
                if record.place.skip in left and isinstance(record, Response):
                    yield record
                left.discard(record.place.skip)
                if not left:
                    break


@contextmanager
def opened(name: str) -> Iterator[IO[bytes]]:
    """A file on disk or by HTTP. What goes wrong with it, also while it is read, is raised as `CformcError`."""
    try:
        if "://" in name:
            from cosmic_frontends.net.remote_file import RemoteFile

            with io.BufferedReader(RemoteFile(name), CHUNK_BYTES) as remote:
                yield remote
        else:
            with open(name, "rb", CHUNK_BYTES) as file:
                yield file
    except FileNotFoundError:
        raise CformcError(Diagnostic("missing-file", f"there is no file or folder `{name}`", name)) from None
    except OSError as error:
        cause = (error.strerror or "").lower() or error
        raise CformcError(Diagnostic("unreadable-file", f"cannot read `{name}`: {cause}", name)) from None


def _records(
    file: IO[bytes], start: Place, end: int | None, wanted: Wanted, attached: Attached | None = None
) -> Iterator[Response | Damage]:
    """`attached` is given inside a zip file."""
    file.seek(0)
    opening = file.read(OPENING_BYTES)
    format = format_of(start.member if attached else start.archive, opening)
    if format == "zip" and not attached:
        yield from _members(file, start, end, wanted)
        return
    if format in ("har", "json lines") and opening.startswith((codecs.BOM_LE, codecs.BOM_BE)):
        message = f"`{start.file}` is in UTF-16, as Windows PowerShell writes it"
        raise CformcError(Diagnostic("bad-encoding", message, start.archive, help="save the file as UTF-8"))
    stream = Unpacked(file, gzipped=opening.startswith(GZIP_MAGIC), offset=start.offset)
    if format == "warc":
        yield from read_warc(stream, start, end, wanted)
    elif format == "har":
        yield from read_har(stream, start, wanted, attached or partial(_beside, start.archive))
    elif format == "json lines" and (stream.gzipped or opening.partition(b"\n")[0].strip() not in (b"{", b"[")):
        yield from read_json_lines(stream, start, end)
    elif not start.offset:
        message = f"`{start.file}` is not a WARC, WACZ or HAR file, nor JSON Lines of `url` and `html`"
        raise CformcError(Diagnostic("not-an-archive", message, start.archive))


def _members(file: IO[bytes], start: Place, end: int | None, wanted: Wanted) -> Iterator[Response | Damage]:
    try:
        package = Package(file)
    except BROKEN_ZIP:
        # A WACZ stores its WARC files as they are, so their records can be found without its directory.
        if not start.offset:
            yield Damage(start, "the zip file is cut short or corrupt, so whole records were searched for")
        yield from read_warc(Unpacked(file, gzipped=True), start._replace(offset=start.offset or 1), end, wanted)
        return
    for name in [start.member] if start.member else package.archives():
        place = start._replace(member=name)
        try:
            yield from _records(package.open(name), place, end, wanted, package.attached)
        except BROKEN_ZIP as error:
            yield Damage(place, f"its zip member cannot be unpacked, and what follows in it is lost too ({error})")


def _beside(archive: str, name: str) -> bytes:
    try:
        with open(os.path.join(os.path.dirname(archive), os.path.basename(name)), "rb") as file:
            return file.read(MAX_BODY_BYTES + 1)
    except (OSError, ValueError):
        raise DamageError(f"its body, `{name}`, is not beside the HAR") from None


def _media_type(path: str) -> str:
    """Empty where only the content can tell, as for `about` and `index.php?p=2`."""
    name = os.path.basename(path)
    if name.lower().endswith((".mhtml", ".mht", ".xhtml")):
        return "text/html"
    named = mimetypes.guess_type(name.replace("?", "_"))[0] or mimetypes.guess_type(name.partition("?")[0])[0] or ""
    return named if named in _SERVED_AS_NAMED or named.startswith(("text/html", "image/", "font/", "video/")) else ""


def _saved_file(file: IO[bytes], part: Part, wanted: Wanted) -> Response | Damage:
    media_type = _media_type(part.archive)
    headers = [("content-type", media_type)] if media_type else []
    response = Response(part.url, Place(part.archive, WHOLE_FILE), headers=headers)
    if not wanted(response.status, media_type):
        return response
    if (size := file.seek(0, io.SEEK_END)) > MAX_BODY_BYTES:
        return Damage(response.place, TOO_LARGE, part.url)
    file.seek(0)
    try:
        response.body = gunzipped(file.read(size))
    except DamageError as error:
        return Damage(response.place, str(error), part.url)
    return response
