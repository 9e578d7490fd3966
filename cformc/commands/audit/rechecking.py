"""Writes an audit's reports again with no visit. It never vouches for evidence that has changed."""

from dataclasses import dataclass, replace
from pathlib import Path

from cformc.commands.audit import folder as files
from cformc.commands.audit.decisions import Decisions, apply_decisions, read_decisions, write_decisions
from cformc.commands.audit.manifest import hash_of, is_as_written, now, read_manifest, write_manifest
from cformc.commands.audit.options import for_recheck, for_replay
from cformc.commands.audit.output import show_kept, show_page, show_report
from cformc.commands.audit.publishing import Deliverable, hash_evidence, note_reading, pack_capture, publish
from cformc.commands.audit.visiting import audit_status, shortfall
from cformc.model.audit import EVIDENCE_FILE, SiteAudit
from cformc.model.manifest import Manifest
from cformc.model.settings import Settings
from cformc.pipeline.checking.checker import Checker
from cformc.pipeline.checking.corrections import corrections_of, mark_corrections
from cformc.pipeline.files import read_bytes
from cformc.pipeline.inputs.recorded_audits import audit_capture
from cformc.pipeline.lock import sole_writer
from cosmic_lang.diagnostics import CformcError, Diagnostic


@dataclass(frozen=True, slots=True)
class RecheckChoices:
    """What a recheck is to do besides checking."""

    new_packs: bool = False
    """The settings' packs were asked for, in place of the audit's own."""
    from_capture: bool = False
    decisions: Path | None = None


def run_recheck(folder: Path, settings: Settings, choices: RecheckChoices, wanted: Deliverable) -> int:
    """Check the folder's .cform files as they now stand, and write its reports. Gives the exit status."""
    if not folder.is_dir():
        read_bytes(folder / EVIDENCE_FILE)
    with sole_writer(folder, "audit"):
        as_read = files.read_evidence(folder)
        stored = read_manifest(folder)
        settings = for_recheck(settings, folder, stored, new_packs=choices.new_packs)
        checker = Checker(settings)
        manifest = _vouching_for(folder, as_read, stored or Manifest())
        decisions = _decisions(folder, as_read, choices.decisions)
        if choices.from_capture:
            as_read = _read_capture(folder, as_read, manifest, settings)
        site = replace(as_read, sources=files.read_sources(folder))
        report = checker.check(site.units())
        mark_corrections(report, corrections_of(as_read.sources, site.sources))
        apply_decisions(report, decisions, checker.packs.compiled)
        if choices.decisions:
            write_decisions(folder / files.DECISIONS_FILE, as_read, decisions)
        manifest.files.pop(files.DECISIONS_FILE, None)
        manifest.corrected = {
            name: hash_of(folder / name) if name in site.sources else None
            for name in sorted({each.file for each in report.corrections})
        }
        manifest.rechecked = now()
        wanted.note_names(manifest)
        renewed = [files.DECISIONS_FILE] * (folder / files.DECISIONS_FILE).exists()
        publish(folder, site, report, manifest, settings, pdf=wanted.pdf, renewed=renewed)
    show_report(report, folder, site.pages_left)
    return audit_status(site, report, settings)


def _vouching_for(folder: Path, as_read: SiteAudit, manifest: Manifest) -> Manifest:
    """The manifest, if the evidence fits it. A folder of release 1, or of a killed audit, is hashed now."""
    if manifest.url and not is_as_written(folder):
        raise _changed(folder, files.MANIFEST_FILE)
    if manifest.hashed is None:
        if (folder / files.RECORDING_FILE).exists():
            pack_capture(folder, as_read)
        hash_evidence(folder, manifest, as_read)
        manifest.hashed_late = True
    _require_unchanged(folder, EVIDENCE_FILE, manifest)
    return manifest


def _decisions(folder: Path, site: SiteAudit, given: Path | None) -> Decisions:
    """Those that the folder has, and over them those of a further file."""
    kept = folder / files.DECISIONS_FILE
    return (read_decisions(kept, site) if kept.exists() else {}) | (read_decisions(given, site) if given else {})


def _read_capture(folder: Path, earlier: SiteAudit, manifest: Manifest, settings: Settings) -> SiteAudit:
    """Read the visit again from its capture. A correction stays if its file reads as it did before."""
    capture = folder / files.CAPTURE_FILE
    if not capture.is_file():
        help = "audit the site again, or leave out `--from-capture`"
        raise CformcError(Diagnostic("missing-file", f"`{folder}` has no `{files.CAPTURE_FILE}`", help=help))
    _require_unchanged(folder, files.CAPTURE_FILE, manifest)
    was_steered = bool(manifest.visit_options.get("agent"))
    site = audit_capture(earlier, capture, for_replay(settings, manifest), was_steered=was_steered, progress=show_page)
    if fault := shortfall(site, earlier):
        raise CformcError(Diagnostic("audit-kept", f"`{capture}` did not give the site back: {fault}", str(capture)))
    current = files.read_sources(folder)
    sources = {name: text for name, text in site.sources.items() if text != earlier.sources.get(name)}
    sources |= {name: current[name] for name in site.sources.keys() - sources.keys() if name in current}
    kept = files.write_sources(folder, site, earlier.sources, sources)
    show_kept(kept)
    manifest.files = {name: digest for name, digest in manifest.files.items() if name not in earlier.sources}
    manifest.files |= {path.name: hash_of(path) for path in (folder / EVIDENCE_FILE, *kept)}
    note_reading(manifest, site)
    manifest.reread = now()
    write_manifest(folder, manifest)
    return site


def _require_unchanged(folder: Path, name: str, manifest: Manifest) -> None:
    if hash_of(folder / name) != manifest.files.get(name):
        raise _changed(folder, name)


def _changed(folder: Path, name: str) -> CformcError:
    message = f"`{folder / name}` has changed since it was written, so no report can rest on it"
    help = "restore it from a copy, or audit the site again; `cformc check` still reads the .cform files"
    return CformcError(Diagnostic("changed-evidence", message, str(folder / name), help=help))
