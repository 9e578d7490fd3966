"""Reads a declared list of data types, such as an app store's privacy label."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from cformc.pipeline.inputs.tables import Row, TableFile
from cosmic_frontends.policy.reading.grouping import without_bullet
from cosmic_frontends.policy.reading.segments import tidy
from cosmic_lang.diagnostics import CformcError, Diagnostic

_HEADER = re.compile(r"(?i)(?:declared )?(?:data[ _]?)?(?:types?|categor(?:y|ies))|data")


def read_declared(path: Path) -> list[str]:
    """The entries of a JSON array of strings, of a list with one on each line, or of a table's column."""
    suffix = path.suffix.lower()
    # In a plain list, a comma is part of an entry.
    table = TableFile(path, bool, "\t;," if suffix in (".csv", ".tsv") else "\t")
    is_json = suffix == ".json" or table.source.text.lstrip().startswith(("[", "{"))
    try:
        entries = json.loads(table.source.text) if is_json else _column(table.rows)
    except (ValueError, RecursionError):
        entries = None
    if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
        advice = "write one data type on each line, or a JSON array of strings"
        raise CformcError(Diagnostic("bad-declared-list", "this is not a list of data types", str(path), help=advice))
    return list(dict.fromkeys(filter(None, map(tidy, entries))))


def _column(rows: Sequence[Row]) -> list[str]:
    """The cells under the first heading that names data types, or else the first of each row."""
    for place, header in enumerate(rows):
        for column, cell in enumerate(header.cells):
            if _HEADER.fullmatch(cell):
                return [without_bullet(row.cell(column)) for row in rows[place + 1 :]]
    return [without_bullet(next(filter(None, row.cells))) for row in rows]
