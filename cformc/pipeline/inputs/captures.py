"""Picks out the inputs that the archive frontend reads. It is light to import, since every input is asked."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from cformc.pipeline.files import OPENING_BYTES, opening_of
from cformc.pipeline.inputs.formats import CFORM, PAGES, STORE, TEMPLATES, is_url
from cosmic_frontends.archive.formats.recognition import format_by_name, format_of
from cosmic_frontends.archive.formats.unpacking import GZIP_MAGIC, content_of
from cosmic_frontends.archive.records import DamageError, Part
from cosmic_lang.diagnostics import CformcError, Diagnostic

PACKED_PAGES = (".html.gz", ".htm.gz")
_NEVER_ARCHIVES = (CFORM, *PAGES, *TEMPLATES)
_PACKED = (b"\x28\xb5\x2f\xfd", b"BZh91AY", b"\xfd7zXZ")
"""Zstandard, bzip2 and xz."""
_READ_ALONE = (CFORM, STORE, *TEMPLATES)


def is_archive(name: str) -> bool:
    """Whether an input that the user named is one. A page's name is believed here, and doubted when it is read."""
    if is_url(name):
        return format_by_name(name) is not None
    return not name.lower().endswith(_NEVER_ARCHIVES) and format_of(name, opening_of(Path(name))) is not None


def is_capture(path: Path) -> bool:
    """Whether a folder's walk takes a file for the archive frontend."""
    name = path.name.lower()
    if name.endswith(PACKED_PAGES):
        # A build packs each page a second time.
        return not path.with_suffix("").exists()
    if name == "capture.wacz" and path.with_name("evidence.json").exists():
        # An audit's folder has the same forms as source.
        return False
    if format_by_name(name) == "json lines":
        return _has_pages_as_json(path)
    # A saved site's policy may be a PDF file.
    return name.endswith(".pdf") or format_by_name(name) is not None


def is_own_report(data: bytes) -> bool:
    """Whether a page is one that cformc wrote."""
    return re.search(rb'<meta name="generator" content="cformc', data[:OPENING_BYTES]) is not None


def _has_pages_as_json(path: Path) -> bool:
    """Whether a file of JSON Lines begins with a page."""
    return re.search(rb'"html"\s*:', content_of(opening_of(path), OPENING_BYTES), re.IGNORECASE) is not None


def sorted_out(folder: str, files: Sequence[str], *, unnamed_sites: bool) -> Iterator[Part | str]:
    """A folder's files: archives and the pages of saved sites as parts, and what is read alone as it was."""
    from cosmic_frontends.archive.folders import SavedSites

    sites = SavedSites(folder, unnamed=unnamed_sites)
    for file in files:
        name = file.lower()
        if format_by_name(name) and is_capture(Path(file)):
            yield Part(file)
        elif not name.endswith(_READ_ALONE) and (part := sites.part(file)) and Path(file).is_file():
            yield part
        elif not name.endswith(".pdf"):
            yield file


def _advice_on_archive(opening: bytes) -> str | None:
    """How to have an archive read, if this is one."""
    if format_of("", opening) in ("warc", "zip", "har"):
        return "give it by a path that ends in `.warc`, `.wacz`, `.har` or `.jsonl`"
    content = content_of(opening, OPENING_BYTES)
    if content.startswith(b"filedesc://"):
        return "convert it from ARC to WARC with `warcio recompress`"
    return "unpack it first" if content.startswith(_PACKED) or content[257:262] == b"ustar" else None


def page_content(data: bytes, name: str) -> bytes:
    """A file that is read alone, unpacked if it is gzipped. An archive must not be taken for one page."""
    if help := _advice_on_archive(data[:OPENING_BYTES]):
        raise CformcError(Diagnostic("not-a-form", f"`{name}` is an archive, not a page", name, help=help))
    if not data.startswith(GZIP_MAGIC):
        return data
    from cosmic_frontends.archive.formats.bodies import gunzipped

    try:
        return gunzipped(data)
    except DamageError as error:
        raise CformcError(Diagnostic("unreadable-file", f"cannot unpack `{name}`: {error}", name)) from None
