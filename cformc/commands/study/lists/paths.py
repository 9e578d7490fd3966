"""A list of archives, as Common Crawl publishes it in `warc.paths.gz`: a path a line, from the root of its store."""

import os
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from cformc.pipeline.inputs.formats import is_url
from cformc.pipeline.inputs.tables import SPACES, Row, TableFile
from cosmic_frontends.archive.formats.recognition import format_by_name
from cosmic_lang.diagnostics import CformcError, Diagnostic

_SAMPLED_ROWS = 300
_EXPECTED = "a row needs the path or the URL of a `.warc`, `.warc.gz`, `.wacz`, `.har` or `.jsonl` file"


class PathList(NamedTuple):
    """The archives of a list, and the rows that gave none."""

    paths: list[str]
    problems: list[Diagnostic]


def read_paths(name: str, base: str | None) -> PathList | None:
    """Read a list, on disk or by HTTP. None if it names no archive. Relative paths count from `base`."""
    table = TableFile(name, _is_archive)
    if not any(_path_in(table, row) for row in table.rows[:_SAMPLED_ROWS]):
        return None
    paths, problems = list[str](), []
    for row in table.rows:
        if path := _path_in(table, row):
            paths.append(path)
        elif paths or "/" in row.cell(0):
            problems.append(table.problem(row, "bad-row", "this row names no archive", _EXPECTED))
    relative = [path for path in paths if not (is_url(path) or os.path.isabs(path))]
    if relative and base is None:
        base = _base_by_http(name, relative[0]) if is_url(name) else _base_on_disk(name, relative)
    return PathList([_joined(base or "", path) for path in paths], problems)


def _is_archive(cell: str) -> bool:
    return format_by_name(cell.strip("\"' ")) is not None


def _path_in(table: TableFile, row: Row) -> str | None:
    # A file's name may hold spaces.
    cells = [" ".join(row.cells)] if table.separator == SPACES else row.cells
    return next((cell.strip("\"' ").replace("\\", "/") for cell in cells if _is_archive(cell)), None)


def _joined(base: str, path: str) -> str:
    if is_url(path) or (os.path.isabs(path) and not is_url(base)):
        return path
    return urljoin(base.rstrip("/") + "/", quote(path)) if is_url(base) else os.path.join(base, path)


def _base_by_http(url: str, first: str) -> str:
    """The list stands among its archives, so its own address shows where their paths begin."""
    root, found, _ = urlsplit(url).path.partition(f"/{first.partition('/')[0]}/")
    return urljoin(url, f"{root}/" if found else ".")


def _base_on_disk(name: str, paths: list[str]) -> str:
    for folder in (Path(name).absolute().parent, Path.cwd(), *Path(name).absolute().parents):
        if any(os.path.exists(folder / path) for path in paths):
            return str(folder)
    help = "say where its paths begin, with `--base FOLDER` or, say, `--base https://data.commoncrawl.org`"
    raise CformcError(
        Diagnostic("missing-file", f"none of the archives that `{name}` lists is on disk", name, help=help)
    )
