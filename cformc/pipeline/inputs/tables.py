"""Reads rows from a file that was typed, or saved by a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from cformc.pipeline.files import MAX_FILE_BYTES, read_bytes
from cformc.pipeline.inputs.formats import is_url
from cosmic_frontends.archive.formats.bodies import gunzipped
from cosmic_frontends.archive.formats.zipped import sole_member
from cosmic_frontends.archive.records import DamageError
from cosmic_frontends.decoding import decode_text
from cosmic_lang.diagnostics import CformcError, Diagnostic, Severity, Source, problem

SPACES = " "
_SEPARATORS = ("\t", ";", ",", "|", SPACES)
_RULING = "-=:"
"""What a line under a heading is drawn with."""
_SNIFFED_ROWS = 300
_LONGEST_ROW_LINES = 50
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_INVISIBLE = re.compile("[\x1a\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_LOGIN = re.compile(r"(?<=://)[^/\s@,;|]++@")
_HASHED_VALUE = re.compile(r"#\d+|#N/?[AV]|#[A-Z/0]+[!?]")
"""A rank, or what a spreadsheet shows in place of a value."""
_EXCEL_TEXT = re.compile(r'="(.*)"')


class Row(NamedTuple):
    """The cells of one record, and the line at which it starts."""

    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """A cell, or nothing if the row is too short for it."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class TableFile:
    """A file's rows, less blank ones and comments. Its separator is the one that best sets apart the cells sought."""

    def __init__(
        self, path: Path | str, is_sought: Callable[[str], bool], separators: Sequence[str] = _SEPARATORS
    ) -> None:
        # Diagnostics quote their line, and a login has no place in a log.
        self.source = Source(str(path), _LOGIN.sub("…@", _text_of(path)))
        self._lines = self.source.text.split("\n")
        self._starts = [0]
        for line in self._lines:
            self._starts.append(self._starts[-1] + len(line) + 1)

        def merit(separator: str) -> int:
            rows = islice(_rows(self._lines, separator), _SNIFFED_ROWS)
            return sum(len(row.cells) > 1 and any(map(is_sought, row.cells)) for row in rows)

        self.separator = max(separators, key=merit)
        self.rows = list(_rows(self._lines, self.separator))

    def problem(self, row: Row, code: str, message: str, help: str | None, severity: Severity = "error") -> Diagnostic:
        """A diagnostic that marks a row."""
        span = (self._starts[row.line - 1], self._starts[row.line] - 1)
        return problem(code, message, self.source, span, help=help, severity=severity)


def heading_words(cell: str) -> list[str]:
    """A heading's words, without case or accents."""
    letters = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).casefold())
    return re.findall(r"[^\W_]+", "".join(each for each in letters if not unicodedata.combining(each)))


def _text_of(path: Path | str) -> str:
    name = str(path)
    data = _unpacked(_downloaded(name) if is_url(name) else read_bytes(path), name)
    if data.startswith(_WORKBOOK_STARTS):
        help = "save the sheet as CSV; a zip file must hold one list and nothing else"
        raise CformcError(Diagnostic("binary-file", f"`{name}` is a workbook or an archive, not text", name, help=help))
    return decode_text(data, name, spreadsheet=True)


def _downloaded(url: str) -> bytes:
    from cosmic_frontends.archive.formats.reading import opened

    with opened(url) as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise CformcError(Diagnostic("too-large", f"`{url}` is larger than {MAX_FILE_BYTES >> 20} MiB", url))
    return data


def _unpacked(data: bytes, name: str) -> bytes:
    """Tranco's list comes zipped, and Common Crawl's gzipped."""
    try:
        return sole_member(data) if data.startswith(_WORKBOOK_STARTS[0]) else gunzipped(data)
    except DamageError as error:
        raise CformcError(Diagnostic("binary-file", f"cannot unpack `{name}`: {error}", name)) from None


def _rows(lines: Sequence[str], separator: str) -> Iterator[Row]:
    index = 0
    while index < len(lines):
        cells, length = _record(lines, index, separator)
        row = Row(index + 1, [_tidy(cell) for cell in cells])
        index += length
        first = row.cell(0)
        # A column of row numbers is often headed `#`.
        is_comment = _opens_comment(first) and (first.strip("#") != "" or len(row.cells) == 1)
        is_blank = not any(cell.strip(_RULING) for cell in row.cells)
        if not is_blank and not is_comment and not first.lower().startswith("sep="):
            yield row


def _opens_comment(text: str) -> bool:
    return text.startswith(("#", "//", "```")) and not _HASHED_VALUE.fullmatch(text)


def _record(lines: Sequence[str], index: int, separator: str) -> tuple[list[str], int]:
    """The cells that start at a line, and how many lines they take. A stray quote costs no more than its line."""
    line = lines[index]
    if separator == SPACES:
        return list(takewhile(lambda word: not _opens_comment(word), line.split())), 1
    if '"' not in line:
        return line.split(separator), 1
    reader = csv.reader(
        (f"{each}\n" for each in lines[index : index + _LONGEST_ROW_LINES]),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return [cell.strip().strip('"') for cell in line.split(separator)], 1


def _tidy(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())
    return match[1] if (match := _EXCEL_TEXT.fullmatch(text)) else text
