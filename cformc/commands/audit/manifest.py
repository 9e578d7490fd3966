"""manifest.json: reading it, writing it, and hashing the files that it lists."""

import hashlib
import json
import os
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from cformc.commands.audit.folder import MANIFEST_FILE
from cformc.model.manifest import SCHEMA, Manifest
from cformc.pipeline.files import (
    ATTEMPT_FOLDER,
    cause_of,
    read_bytes,
    require_version,
    stored_json,
    write_atomically,
)
from cformc.pipeline.lock import lock_file
from cosmic_lang.diagnostics import CformcError, Diagnostic

SIGNATURES = tuple(f"{MANIFEST_FILE}.{ending}" for ending in ("sig", "asc", "minisig", "p7s"))
NOT_A_FILE = "not a file"
"""Stands for the hash of a folder, which an audit never writes."""
_OF_FILE_MANAGERS = (".DS_Store", "Thumbs.db", "desktop.ini")


def now() -> str:
    """The time, as a manifest writes it."""
    return datetime.now(UTC).isoformat(timespec="seconds")


def read_manifest(folder: Path) -> Manifest | None:
    """The folder's manifest, if it has one."""
    path = folder / MANIFEST_FILE
    if not path.exists():
        return None
    with stored_json(path, "a manifest", "bad-manifest", "restore it from a copy, or audit the site again") as data:
        require_version(path, data["schema"], SCHEMA)
        return TypeAdapter(Manifest).validate_python(data)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Write the manifest, with a hash of its own content."""
    write_atomically(folder / MANIFEST_FILE, _sealed(asdict(manifest)))


def is_as_written(folder: Path) -> bool:
    """Whether a readable manifest still fits its own hash. That shows an edit, and cannot stop a forger."""
    written = read_bytes(folder / MANIFEST_FILE)
    with stored_json(folder / MANIFEST_FILE, "a manifest", "bad-manifest") as data:
        return written == _sealed({key: value for key, value in data.items() if key != "sha256"})


def hashes_in(folder: Path) -> dict[str, str]:
    """The hash of each file that the manifest should list."""
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise CformcError(Diagnostic("unreadable-file", f"cannot read `{folder}`: {cause_of(error)}")) from None
    return {name: hash_of(folder / name) for name in names if _is_listed(folder / name)}


def hash_of(path: Path) -> str:
    """A file's SHA-256."""
    if not path.is_file():
        return NOT_A_FILE
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise CformcError(Diagnostic("unreadable-file", f"cannot read `{path}`: {cause_of(error)}")) from None


def _is_listed(path: Path) -> bool:
    if path.name == lock_file("audit"):
        # To open the lock would free it.
        return path.stat().st_size > 0
    return path.name not in (MANIFEST_FILE, ATTEMPT_FOLDER, *SIGNATURES, *_OF_FILE_MANAGERS)


def _sealed(data: dict[str, Any]) -> bytes:
    digest = hashlib.sha256(json.dumps(data).encode()).hexdigest()
    return json.dumps(data | {"sha256": digest}, indent=1).encode() + b"\n"
