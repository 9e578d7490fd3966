"""Where a CI service is to show something: it knows only the files of the repository."""

import os
from urllib.parse import urlsplit

from cformc.model.results import Finding, NotChecked, SourcePlace
from cformc.pipeline.files import STDIN
from cformc.pipeline.repository import path_from_root
from cosmic_lang.diagnostics import Diagnostic


def place_in_files(entry: Finding | NotChecked | Diagnostic) -> SourcePlace | None:
    """Its place, or likely place, with a path from the top of the repository if it is inside. Line 0 is the file."""
    place = entry.likely_source if isinstance(entry, Finding) else None
    if place is None:
        if not entry.file or not is_file(entry.file):
            return None
        line, column = entry.line or 0, entry.column or 1
        label = entry.label if isinstance(entry, Finding) else None
        end = label.source.position(label.span[1]) if label else (line, column)
        place = SourcePlace(entry.file, line, column, *end)
    return place._replace(file=path_from_root(place.file) or os.path.abspath(place.file))


def seen_at(entry: Finding | NotChecked | Diagnostic) -> str | None:
    """A line with the address of a live or captured page, which its place in the files does not tell."""
    finding = entry if isinstance(entry, Finding) else None
    if entry.file and not is_file(entry.file):
        return f"seen at {entry.file}" + ("; this is its likely source" if finding and finding.likely_source else "")
    return f"seen at {finding.page}" if finding and finding.page and finding.page != finding.file else None


def is_file(name: str) -> bool:
    """Whether an input is neither a live page nor standard input."""
    return name != STDIN and "://" not in name and not name.startswith(("about:", "data:"))


def as_relative_path(name: str) -> str:
    """What stands for an input that is no file. It leaves out the port, which changes from run to run."""
    if "://" not in name:
        return "standard-input" if name == STDIN else "page"
    address = urlsplit(name)
    steps = [(address.hostname or "").replace(":", "-"), *address.path.split("/")]
    return "/".join(step for step in steps if step.strip(".")) or "page"
