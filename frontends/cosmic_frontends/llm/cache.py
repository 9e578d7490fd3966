"""Valid replies, kept on disk so that a question is paid for once and answered alike ever after."""

import contextlib
import hashlib
import json
from pathlib import Path

from cosmic_frontends.writing import write_atomically
from cosmic_lang.diagnostics import CformcError

VERSION = 1


def cache_key(*parts: object) -> str:
    """A name for everything that a reply depends on."""
    return _digest(json.dumps([VERSION, *parts], sort_keys=True))


def read_reply(directory: Path, key: str) -> str:
    """The reply kept under a key. It is empty if the file is missing or damaged, and the model is then asked again."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
        entry = json.loads((directory / f"{key}.json").read_bytes())
        if entry["version"] == VERSION and entry["digest"] == _digest(key + entry["reply"]):
            return str(entry["reply"])
    return ""


def write_reply(directory: Path, key: str, reply: str) -> None:
    """Keep a reply as one JSON file, unless the folder is read-only. Other processes see all of it or none."""
    entry = {"version": VERSION, "digest": _digest(key + reply), "reply": reply}
    with contextlib.suppress(OSError, CformcError):
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)  # Replies may quote pages behind a login.
        write_atomically(directory / f"{key}.json", json.dumps(entry))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
