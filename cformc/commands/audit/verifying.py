"""Holds an audit's folder against its manifest."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cformc.commands.audit import folder as files
from cformc.commands.audit.manifest import SIGNATURES, hashes_in, is_as_written, read_manifest
from cformc.model.audit import EVIDENCE_FILE
from cformc.model.manifest import Manifest
from cformc.pipeline.files import ATTEMPT_FOLDER
from cformc.reports.shell.filters import date
from cformc.reports.terminal_text import counted, painted, printable
from cosmic_lang.diagnostics import CformcError, Diagnostic

_NO_ORIGIN = (
    "hashes show change, and prove no origin: whoever can edit the files can write a new manifest, unless it is signed"
)


class FileChange(NamedTuple):
    """A file that is not as the audit wrote it."""

    state: str
    """`changed`, `missing`, `added`, or `corrected` for a change that the reports show."""
    name: str


class Verification(NamedTuple):
    """What `verify` found."""

    manifest: Manifest
    changes: list[FileChange]
    remarks: list[str]


def verify(folder: Path) -> Verification:
    """Raises `CformcError` if the folder has no hashes to compare with."""
    manifest = read_manifest(folder)
    if manifest is None and not (folder / EVIDENCE_FILE).exists():
        message = f"`{folder}` holds no audit: it has no `{files.MANIFEST_FILE}`"
        raise CformcError(Diagnostic("no-manifest", message, help="give the folder that `cformc audit --out` wrote"))
    if manifest is None or manifest.hashed is None:
        cause = "is of an audit that has not finished" if manifest else "is missing, or this audit never had one"
        help = f"`cformc audit --recheck --out {folder}` takes hashes, which show changes from then on"
        raise CformcError(Diagnostic("no-manifest", f"`{folder / files.MANIFEST_FILE}` {cause}", help=help))
    changes = [] if is_as_written(folder) else [FileChange("changed", files.MANIFEST_FILE)]
    return Verification(manifest, [*changes, *_changes(manifest, hashes_in(folder))], list(_remarks(folder, manifest)))


def verification_text(found: Verification, *, colour: bool = False) -> str:
    """A line for each file that has changed, then what the result does and does not prove."""
    lines = []
    for state, name in found.changes:
        shown = " (the reports show the difference)" if state == "corrected" else ""
        lines.append(f"{painted(f'{state:<9}', 'error', colour)}  {printable(name)}{shown}")
    audit = printable(f"the audit of {found.manifest.url} on {date(found.manifest.visited)}")
    if found.changes:
        lines.append(f"{counted(len(found.changes), 'file differs', 'files differ')} from {audit}")
    else:
        lines.append(f"{painted('unchanged', 'good', colour)}: all {len(found.manifest.files):,} files of {audit}")
    return "".join(f"{line}\n" for line in (*lines, *(f"note: {printable(remark)}" for remark in found.remarks)))


def _changes(manifest: Manifest, present: dict[str, str]) -> Iterator[FileChange]:
    for name in sorted({*manifest.files, *manifest.corrected, *present}):
        found = present.get(name)
        # The reports rest on a correction, so to undo one is a change too.
        if name in manifest.corrected and found == manifest.corrected[name]:
            yield FileChange("corrected", name)
        elif name in manifest.corrected or found != manifest.files.get(name):
            was_there = name in manifest.files or name in manifest.corrected
            yield FileChange("missing" if found is None else "changed" if was_there else "added", name)


def _remarks(folder: Path, manifest: Manifest) -> Iterator[str]:
    if manifest.hashed_late and manifest.hashed:
        yield f"the hashes were first taken on {date(manifest.hashed)}, and say nothing of changes before that"
    if manifest.reread:
        yield f"the forms were read again from the capture on {date(manifest.reread)}"
    if manifest.rechecked:
        decided = ", with a reviewer's decisions" * (files.DECISIONS_FILE in manifest.files)
        yield f"the reports were written again on {date(manifest.rechecked)}{decided}"
    if (folder / ATTEMPT_FOLDER).exists():
        yield f"{ATTEMPT_FOLDER} holds a later audit that did not succeed, and is no part of this one"
    yield from (f"{name} is left for your signing tool to check" for name in SIGNATURES if (folder / name).exists())
    yield _NO_ORIGIN
