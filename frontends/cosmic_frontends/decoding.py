"""From bytes to text, for files that people type (`decode_text`) and for pages and policies (`decode_html`)."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from cosmic_lang.diagnostics import CformcError, Diagnostic, Source, problem

_BOM = "\ufeff"
_MHTML = re.compile(
    rb"(?is)(?:\xef\xbb\xbf)?\s{0,99}(?=[a-z][\w-]{0,60}:)(?=(?:.*?\n)?content-type:\s*multipart/related)"
)
_BINARY_SIGNATURES = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"PK\x03\x04", b"\x1f\x8b", b"bplist")
_CONTROL_CHARACTER = re.compile("[\x00-\x07\x0e-\x1a\x1c-\x1f]")
_ISO_2022_JP_ESCAPE = "\x1b$"
_NO_BREAK_SPACES = ("\u00a0", "\u202f")
_SAMPLE = 4096
_BINARY_SHARE = 0.02
_STRAY_BYTES_SHARE = 0.2


class TextFormat(NamedTuple):
    """How a text file is stored, so that it can be written back in the same way."""

    mark: bytes
    encoding: str
    newline: str

    def encode(self, text: str) -> bytes:
        """The bytes of text whose lines end with LF."""
        return self.mark + text.replace("\n", self.newline).encode(self.encoding)


def unicode_encoding(data: bytes) -> str:
    """`utf-8`, or the kind of UTF-16 or UTF-32 that the first bytes show. The codec leaves a byte order mark in."""
    encoding = json.detect_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-le" if data.startswith(codecs.BOM_LE) else f"{encoding}-be"
    return encoding


def decode_text(data: bytes, name: str, *, spreadsheet: bool = False) -> str:
    """The text of a Unicode file, with its lines ended by LF. A spreadsheet's rows may also be in Windows-1252."""
    if spreadsheet and unicode_encoding(data) == "utf-8":
        data = data.decode("utf-8", "cformc.windows-1252").encode()
    return decode_with_format(data, name)[0]


def decode_with_format(data: bytes, name: str) -> tuple[str, TextFormat]:
    """The text of a Unicode file, with its lines ended by LF, and how it was stored."""
    encoding = unicode_encoding(data)
    mark = _BOM.encode(encoding) if data.startswith(_BOM.encode(encoding)) else b""
    body = data[len(mark) :]
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        if b"\0" in data and not mark:
            raise _binary(name) from None
        source, place = Source(name, body.decode(encoding, "replace")), len(body[: error.start].decode(encoding))
        message = f"this byte is not valid {encoding.upper()}"
        fault = problem("bad-encoding", message, source, (place, place + 1), help="save the file as UTF-8")
        raise CformcError(fault) from None
    if "\0" in text:
        raise _binary(name)
    newline = "\r\n" if "\r\n" in text else "\n"
    return text.replace("\r\n", "\n").replace("\r", "\n"), TextFormat(mark, encoding, newline)


def parse_toml(source: Source, code: str) -> dict[str, Any]:
    """The tables of a user's TOML file. An error has this code, and marks the place."""
    import tomllib

    try:
        return tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        numbers = [int(number) for number in re.findall(r"\d+", place)]
        start = source.offset(*numbers) if numbers else len(source.text)
        line, help = source.line(source.position(start)[0]), None
        if source.text.startswith(_NO_BREAK_SPACES, start):
            help = "this is a no-break space: type a plain one in its place"
        elif curly := re.search("[“”„‘’]", line):
            help = f'`{curly[0]}` is a curly quote: write strings between straight quotes, `"like this"`'
        message = f"this is not valid TOML: {cause[:1].lower()}{cause[1:]}"
        raise CformcError(problem(code, message, source, (start, start + 1), help=help)) from None


def decode_html(data: bytes, name: str, charset: str | None = None) -> str:
    """The text of a page in any encoding, or of the page in an MHTML archive. `charset` is its HTTP header's."""
    if header := _MHTML.match(data, 0, _SAMPLE):
        data, charset = _page_of_archive(data[header.end() :], name)
    encoding = unicode_encoding(data)
    is_marked = data.startswith(_BOM.encode(encoding))
    if not is_marked and "<".encode(encoding) not in data[:_SAMPLE]:
        encoding = "utf-8"
    text = data.decode(encoding, "replace").removeprefix(_BOM)
    sample = text[:_SAMPLE]
    controls = len(_CONTROL_CHARACTER.findall(sample))
    if data.startswith(_BINARY_SIGNATURES) or controls > max(1, _BINARY_SHARE * len(sample)):
        raise _not_a_page(name)
    if is_marked:
        return text
    # Valid UTF-8 outranks a declaration, because editors convert a file and leave its `<meta>` as it was.
    faults = text.count("\ufffd") - data.count("\ufffd".encode())
    is_valid = not faults or faults < _STRAY_BYTES_SHARE * (len(text) - len(text.encode("ascii", "ignore")))
    return text if is_valid and _ISO_2022_JP_ESCAPE not in text else _decode_legacy(data, name, charset)


def _decode_legacy(data: bytes, name: str, charset: str | None) -> str:
    import chardet
    from w3lib.encoding import html_body_declared_encoding, resolve_encoding, to_unicode

    encoding = resolve_encoding(charset or "") or html_body_declared_encoding(data)
    if encoding is None or encoding.startswith("utf"):
        eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
        encoding = chardet.detect(data, encoding_era=eras, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise _not_a_page(name)
    return to_unicode(data, encoding)


def saved_parts(data: bytes) -> dict[str, str]:
    """The frames and style sheets of an MHTML archive, under each address by which its page may name them."""
    header = _MHTML.match(data, 0, _SAMPLE)
    parts = list(_text_parts(data[header.end() :])) if header else []
    base = next((part.location for part in parts if part.is_page), "")
    found: dict[str, str] = {}
    for part in parts:
        text = part.content.decode("utf-8", "replace")
        with suppress(CformcError):
            text = decode_html(part.content, part.location, part.charset) if part.is_page else text
        site, folder = "/".join(base.split("/")[:3]), base.rpartition("/")[0] + "/"
        relative = () if part.location == base else (part.location.removeprefix(each) for each in ("", site, folder))
        found |= dict.fromkeys(filter(None, (part.id, *relative)), text)
    return found


class _Part(NamedTuple):
    content: bytes
    charset: str | None
    is_page: bool
    location: str
    id: str


def _text_parts(archive: bytes) -> Iterator[_Part]:
    from email import message_from_bytes

    with suppress(RecursionError):
        for part in message_from_bytes(archive).walk():
            kind = part.get_content_type()
            if kind in ("text/html", "text/css") and isinstance(content := part.get_payload(decode=True), bytes):
                location, id = (str(part.get(name, "")).strip("<> ") for name in ("Content-Location", "Content-ID"))
                yield _Part(content, part.get_content_charset(), kind == "text/html", location, id and f"cid:{id}")


def _page_of_archive(data: bytes, name: str) -> tuple[bytes, str | None]:
    page = next((part for part in _text_parts(data) if part.is_page), None)
    if page is None:
        raise CformcError(Diagnostic("empty-archive", "this MHTML archive holds no HTML page", name))
    return page.content, page.charset


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("cformc.windows-1252", _as_windows_1252)


def _binary(name: str) -> CformcError:
    return CformcError(Diagnostic("binary-file", f"`{name}` is a binary file, not text", name))


def _not_a_page(name: str) -> CformcError:
    advice = "save the page as HTML or MHTML"
    return CformcError(Diagnostic("binary-file", "this is a binary file, and not an HTML page", name, help=advice))
