"""The list of a study: one address a line, Tranco's `rank,domain`, or a spreadsheet with a category column."""

import html
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cformc.model.study import Listed
from cformc.pipeline.inputs.tables import SPACES, Row, TableFile, heading_words
from cosmic_frontends.net.hosts import is_loopback, literal
from cosmic_frontends.net.urls import endpoint, has_scheme, page_key, start_address
from cosmic_lang.diagnostics import CformcError, Diagnostic

_ADDRESS_HEADINGS = re.compile(
    r"(?:url|uri|domain|domaine|dominio|domein|web|website|webseite|site|sitio|sito|host|hostname|homepage|origin"
    r"|link|page|address|adresse)s?"
)
_CATEGORY_HEADINGS = (
    re.compile(r"[ck]ategor\w*"),
    re.compile(r"(?:sector|secteur|settore|sektor|industry|industries|branche|vertical|topic|genre|type|group)s?"),
)
_RANK_HEADINGS = re.compile(r"rank|ranking|rang|rango|position|platz|tranco")
_RANK = re.compile(r"[#']?([0-9]{1,3}(?:[,.' ][0-9]{3}){1,3}|[0-9]{1,12})(?:[.,]0{1,2}|\.)?")
_SCIENTIFIC = re.compile(r"[0-9](?:[.,][0-9]+)?[eE]\+?0?[0-9]")
"""R and spreadsheets write 100,000 as `1e+05`."""
_DOMAIN = re.compile(r"(?:[a-z0-9_-]+\.)+(?:[a-z]{2,}|xn--[a-z0-9-]+)\.?")
_NUMBER = re.compile(r"[-+#]?[\d.,'/: -]*(?:[eE][-+]?\d+|%)?")
_ENTITY = re.compile(r"&#?\w{2,8};")
_NO_CATEGORY = ("", "-", "–", "—", "n/a", "#n/a", "na", "null", "none", "nan", "\\n")
_WRAPPING = "\"'<>“”‘’,; "
_SAMPLED_ROWS = 300
_LONGEST_HEADING_WORDS = 4
_EXPECTED = "a row needs a URL, or a domain such as `example.com`"


@dataclass(slots=True)
class SiteList:
    """The addresses of a list, each once and by rank if all have one, and the rows that gave none."""

    entries: list[Listed] = field(default_factory=list)
    problems: list[Diagnostic] = field(default_factory=list)
    repeated: int = 0


class _Columns(NamedTuple):
    header: Row | None
    address: int
    category: int | None


def read_sites(path: Path | str) -> SiteList:
    """Read a list. A bad row is among its problems; a list with no address at all raises `CformcError`."""
    table = TableFile(path, _is_address)
    columns = _columns(table)
    rank_column = _rank_column(table, columns)
    found = SiteList()
    ranks: dict[str, int] = {}
    addresses: dict[str, str] = {}
    categories: dict[str, set[str]] = {}
    spellings: dict[str, str] = {}
    for row in table.rows:
        in_row = _addresses(row, columns, table.separator)
        if not in_row and (trouble := _bad_row(table, row, columns, is_leading=not addresses)):
            found.problems.append(trouble)
        for address in in_row:
            key = page_key(start_address(address))
            found.repeated += key in addresses
            addresses.setdefault(key, address)
            if (rank := _rank(row.cell(rank_column))) is not None:
                ranks[key] = min(rank, ranks.get(key, rank))
            elif row.cell(rank_column).casefold() not in _NO_CATEGORY and not _is_address(row.cell(rank_column)):
                message, help = f"`{row.cell(rank_column)}` is not a rank", "a rank is a whole number"
                found.problems.append(table.problem(row, "bad-rank", message, help, "warning"))
            named = _categories(row, columns, table.separator)
            categories.setdefault(key, set()).update(spellings.setdefault(name.casefold(), name) for name in named)
    if not addresses:
        raise CformcError(Diagnostic("no-sites", f"`{path}` lists no site", str(path), help=_EXPECTED))
    found.entries = [Listed(each, tuple(sorted(categories[key])), ranks.get(key)) for key, each in addresses.items()]
    if len(ranks) == len(addresses):
        found.entries.sort(key=lambda entry: entry.rank or 0)
    return found


def address_in(cell: str) -> str | None:
    """The address that a cell holds, in its plain form. A bare domain stays bare, so that HTTP may be tried too."""
    typed = cell.strip(_WRAPPING)
    # A login would be a secret in the store, and without a scheme this is an email address.
    if " " in typed or "@" in typed.split("//", 1)[-1].partition("/")[0]:
        return None
    try:
        url = start_address(typed)
    except CformcError:
        return None
    host = endpoint(url)[0]
    if not (_DOMAIN.fullmatch(host) or literal(host) or is_loopback(host)):
        return None
    url = url.replace(host, host.removesuffix("."), 1)
    return url if has_scheme(typed) else url.partition("://")[2].removesuffix("/")


def _is_address(cell: str) -> bool:
    return address_in(cell) is not None


def _columns(table: TableFile) -> _Columns:
    rows = table.rows[:_SAMPLED_ROWS]
    holding = [[column for column, cell in enumerate(row.cells) if _is_address(cell)] for row in rows]
    in_table = [columns for row, columns in zip(rows, holding, strict=True) if columns and len(row.cells) > 1]
    counts = Counter(column for columns in in_table or holding for column in columns)
    if not counts:
        return _Columns(None, 0, None)
    # A column of names holds some addresses too: Booking.com is both.
    likely = sorted(column for column, count in counts.items() if 2 * count >= max(counts.values()))
    first = next(index for index, columns in enumerate(holding) if set(columns) & set(likely))
    for header in reversed(rows[:first]):
        named = [column for column in likely if _is_headed(header.cell(column), _ADDRESS_HEADINGS)]
        fullest_first = sorted(named or likely, key=counts.__getitem__, reverse=True)
        address = _plainest(header, fullest_first) if named else fullest_first[0]
        category = _category_column(header, address)
        if named or category is not None:
            return _Columns(header, address, category)
    address = max(likely, key=counts.__getitem__)
    return _Columns(None, address, _unheaded_category_column(rows[first:], address))


def _rank_column(table: TableFile, columns: _Columns) -> int | None:
    """The one headed so, or without a header, a first column of whole numbers, as in Tranco's list."""
    if columns.header:
        headings = enumerate(columns.header.cells)
        headed = [column for column, cell in headings if cell == "#" or _is_headed(cell, _RANK_HEADINGS)]
        return _plainest(columns.header, headed) if headed else None
    cells = [row.cell(0) for row in table.rows[:_SAMPLED_ROWS] if _is_address(row.cell(columns.address))]
    return 0 if columns.address and 2 * sum(_rank(cell) is not None for cell in cells) > len(cells) else None


def _rank(cell: str) -> int | None:
    """A rank is whole, so a point or a comma before three digits can only group thousands."""
    if _SCIENTIFIC.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer():
        return int(number)
    match = _RANK.fullmatch(unicodedata.normalize("NFKC", cell))
    return int(re.sub(r"\D", "", match[1])) if match else None


def _is_headed(cell: str, pattern: re.Pattern[str]) -> bool:
    words = heading_words(cell)
    return len(words) <= _LONGEST_HEADING_WORDS and any(map(pattern.fullmatch, words))


def _category_column(header: Row, address: int) -> int | None:
    for pattern in _CATEGORY_HEADINGS:
        headed = [column for column, cell in enumerate(header.cells) if column != address and _is_headed(cell, pattern)]
        if headed:
            return _plainest(header, headed)
    return None


def _plainest(header: Row, columns: list[int]) -> int:
    """`url` rather than `policy url`, and `category` rather than `category id`."""
    return min(columns, key=lambda column: len(heading_words(header.cells[column])))


def _unheaded_category_column(rows: list[Row], address: int) -> int | None:
    """The first column of words after the addresses, or failing that before them."""
    width = max(len(row.cells) for row in rows)
    candidates: list[int] = [*range(address + 1, width), *range(address)]
    for column in candidates:
        cells = [cell for row in rows if _is_address(row.cell(address)) and (cell := row.cell(column))]
        wordy = [cell for cell in cells if heading_words(cell) and not (_NUMBER.fullmatch(cell) or _is_address(cell))]
        if 2 * len(wordy) > len(cells):
            return column
    return None


def _addresses(row: Row, columns: _Columns, separator: str) -> list[str]:
    """A row's address, or several where a list with no header runs on along its lines."""
    if columns.header is None and len(row.cells) > 1 and all(_is_address(cell) for cell in row.cells if cell):
        cells = row.cells
    else:
        cells = [_address_cell(row, columns, separator)]
    return list(filter(None, map(address_in, cells)))


def _address_cell(row: Row, columns: _Columns, separator: str) -> str:
    is_plain_list = columns == (None, 0, None) and separator in ",;|"
    if is_plain_list and "?" in row.cell(0):
        return separator.join(row.cells)
    # A line that was added to a table by hand.
    cell = row.cells[0] if len(row.cells) == 1 else row.cell(columns.address)
    return cell.partition(" #")[0]


def _categories(row: Row, columns: _Columns, separator: str) -> list[str]:
    cell = row.cell(columns.category)
    if separator == SPACES and columns.category is not None and columns.category > columns.address:
        cell = " ".join(row.cells[columns.category :])
    cell = _ENTITY.sub(lambda match: html.unescape(match[0]), cell)
    names = (name.strip() for name in re.split("[;|]", cell))
    return [name for name in names if name.casefold() not in _NO_CATEGORY]


def _bad_row(table: TableFile, row: Row, columns: _Columns, *, is_leading: bool) -> Diagnostic | None:
    if columns.header and (row.line <= columns.header.line or row.cells == columns.header.cells):
        return None
    cell = _address_cell(row, columns, table.separator)
    if is_leading and not columns.header and not re.search(r"\w[.@]\w|:/", cell):
        return table.problem(row, "title-row", "this row has no address, and is taken for a title", None, "warning")
    message = f"`{cell}` is not the address of a site" if cell else "this row has no address"
    help = "a study sends no login: take it out" if "…@" in cell else _EXPECTED
    return table.problem(row, "bad-row", message, help)
