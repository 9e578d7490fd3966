"""Tells an archive's format from its first bytes. It is light to import, since every input is asked."""

import re
from typing import Literal

from cosmic_frontends.archive.formats.unpacking import content_of

Format = Literal["warc", "zip", "har", "json lines"]

OPENING_BYTES = 2000
_BY_ENDING: dict[str, Format] = {
    ".warc": "warc",
    ".wacz": "zip",
    ".har.zip": "zip",
    ".har": "har",
    ".jsonl": "json lines",
    ".ndjson": "json lines",
}
_BY_CONTENT: dict[Format, re.Pattern[bytes]] = {
    "warc": re.compile(rb"\s*WARC/[01]\.\d"),
    "zip": re.compile(rb"PK\x03\x04.{26}(?:archive/|datapackage|indexes/|pages/|har\.har)", re.DOTALL),
    "har": re.compile(rb'\s*\{\s*"log"\s*:'),
    "json lines": re.compile(rb'\s*\{\s*"(?:[^"\\\n]|\\.)*"\s*:'),
}


def format_by_name(name: str) -> Format | None:
    """The format that a path's or an address's ending stands for."""
    path = (name.partition("?")[0] if "://" in name else name).lower().removesuffix(".gz").removesuffix(".open")
    return next((format for ending, format in _BY_ENDING.items() if path.endswith(ending)), None)


def format_of(name: str, opening: bytes) -> Format | None:
    """The format of a file, if it is an archive. The content outranks the name."""
    content = content_of(opening, OPENING_BYTES).removeprefix(b"\xef\xbb\xbf")
    by_content = next((format for format, pattern in _BY_CONTENT.items() if pattern.match(content)), None)
    by_name = format_by_name(name)
    # A HAR may have other keys before `log`.
    return by_name if by_content is None or (by_content, by_name) == ("json lines", "har") else by_content
