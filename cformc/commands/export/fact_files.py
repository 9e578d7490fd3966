"""Writes base facts to a folder."""

import json
import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from cformc.commands.export.base_facts import ORIGIN, SCHEMA_VERSION, BaseFacts
from cformc.pipeline.files import ATTEMPT_FOLDER, changing, write_atomically
from cosmic_backends.souffle.fact_files import read_rows, write_rows
from cosmic_lang.datalog.ir import Row

SCHEMA_FILE, JSON_FILE = "schema.json", "facts.json"
Format = Literal["facts", "json"]


def write_facts(facts: BaseFacts, folder: Path, format: Format) -> Path:
    """Write an export, and say where: it stays beside an earlier one if a failed input has cost it any facts."""
    if not (folder / SCHEMA_FILE).exists():
        _write(facts, folder, format)
        return folder
    # Ids mean nothing between two exports, so all files are written before any is replaced.
    attempt = folder / ATTEMPT_FOLDER
    shutil.rmtree(attempt, ignore_errors=True)
    _write(facts, attempt, format)
    if facts.errors and _subjects(_origins_in(folder, format)) - _subjects(facts.relations[ORIGIN.name]):
        return attempt
    with changing(folder):
        for file in list(attempt.iterdir()):
            file.replace(folder / file.name)
        attempt.rmdir()
    return folder


def _origins_in(folder: Path, format: Format) -> list[Row]:
    """An export that cannot be read has nothing to lose."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if format == "facts":
            return read_rows((folder / f"{ORIGIN.name}.facts").read_bytes(), ORIGIN)
        return list(map(tuple, json.loads((folder / JSON_FILE).read_bytes())["relations"][ORIGIN.name]))
    return []


def _subjects(origins: list[Row]) -> Counter[Row]:
    """How many ids each file and form has."""
    return Counter(row[1:3] for row in origins)


def _write(facts: BaseFacts, folder: Path, format: Format) -> None:
    """A `.facts` file for every relation, empty ones too, or one JSON file; and the schema."""
    if format == "facts":
        for name, rows in facts.relations.items():
            write_atomically(folder / f"{name}.facts", write_rows(rows))
    else:
        tables = (f"{json.dumps(name)}: {_listed(rows)}" for name, rows in facts.relations.items())
        relations = ",\n".join(tables)
        write_atomically(folder / JSON_FILE, f'{{"schema": {SCHEMA_VERSION}, "relations": {{\n{relations}\n}}}}\n')
    write_atomically(folder / SCHEMA_FILE, json.dumps(facts.schema, indent=1) + "\n")


def _listed(rows: list[Any]) -> str:
    """One row to a line, which greps and diffs well."""
    return "[\n " + ",\n ".join(map(json.dumps, rows)) + "\n]" if rows else "[]"
