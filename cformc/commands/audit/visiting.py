"""A new audit. It is saved after each page, and takes the place of an earlier one only if it has succeeded."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cformc.commands.audit import folder as files
from cformc.commands.audit.manifest import read_manifest, write_manifest
from cformc.commands.audit.options import note_check, visit_options
from cformc.commands.audit.output import show_kept, show_page, show_report
from cformc.commands.audit.publishing import Deliverable, hash_evidence, pack_capture, publish
from cformc.model.audit import UNREAD, SiteAudit, lost_a_part
from cformc.model.exit_status import INTERRUPTED, TROUBLE, exit_status
from cformc.model.manifest import Manifest
from cformc.model.results import Report
from cformc.model.settings import Settings
from cformc.pipeline.checking.checker import Checker
from cformc.pipeline.files import ATTEMPT_FOLDER, changing
from cformc.pipeline.inputs.auditor import AuditChoices
from cformc.pipeline.inputs.recorded_audits import audit_and_record
from cformc.pipeline.lock import sole_writer
from cformc.reports.terminal import progress
from cosmic_lang.diagnostics import CformcError, Diagnostic

_WORK_PER_SAVE = 30
"""A page without a new form is saved once the crawl has gone on for this many times as long as saving takes."""


def run_audit(url: str, out: Path, settings: Settings, choices: AuditChoices, wanted: Deliverable) -> int:
    """Crawl a site, check it and write its folder. Gives the exit status."""
    checker = Checker(settings)
    manifest = Manifest(visit_options=visit_options(settings, choices, url))
    wanted.note_names(manifest)
    with sole_writer(out, "audit"):
        earlier = files.earlier_audit(out)
        if earlier and earlier.outcome in UNREAD:
            earlier = None
        folder = _new_attempt(out) if earlier else out
        note_check(manifest, folder, settings)
        draft = _Draft(folder, manifest)
        with changing(folder / files.RECORDING_FILE) as recording:
            site = audit_and_record(url, settings, choices, recording, progress=show_page, checkpoint=draft.offer)
        draft.save(site)
        pack_capture(folder, site)
        fault = earlier and shortfall(site, earlier)
        if earlier and not fault:
            folder = _promote(folder, out, site, earlier, manifest)
        report = checker.check(site.units())
        hash_evidence(folder, manifest, site)
        publish(folder, site, report, manifest, settings, pdf=wanted.pdf and not fault)
    show_report(report, folder, site.pages_left)
    if fault and not site.interrupted:
        message = f"the earlier audit in `{out}` is kept, since {fault}"
        raise CformcError(Diagnostic("audit-kept", message, help="try again, or give `--out` another folder"))
    if fault:
        progress(f"the earlier audit in {out} is kept, since {fault}")
    if site.interrupted:
        return INTERRUPTED
    return audit_status(site, report, settings)


def audit_status(site: SiteAudit, report: Report, settings: Settings) -> int:
    """The exit status. A visit that failed, or lost a part of its site, never passes."""
    return TROUBLE if site.outcome in UNREAD or lost_a_part(site.reason) else exit_status(report, settings)


def shortfall(site: SiteAudit, earlier: SiteAudit) -> str | None:
    """Why a visit must not take the place of an earlier one, if there is a reason."""
    read, read_earlier = site.pages_read, earlier.pages_read
    if site.outcome in UNREAD:
        return f"the site could not be read: {site.reason}"
    if lost_a_part(site.reason) and not lost_a_part(earlier.reason):
        return site.reason
    if site.reason and (read < read_earlier or (site.interrupted and not earlier.reason)):
        return f"this one ended early: {site.reason}"
    if read < min(read_earlier, len(site.pages) - read):
        return f"only {read:,} of {len(site.pages):,} pages could be read"
    if (earlier.forms or earlier.policy_urls) and not (site.forms or site.policy_urls):
        return "this one found no form and no policy"
    return None


class _Draft:
    """The folder of an audit that is under way. `--recheck` can finish it if the audit is killed."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self._manifest = folder, manifest
        earlier = files.earlier_audit(folder)
        self._sources = earlier.sources if earlier else {}
        self._is_begun = False
        self._due = 0.0

    def offer(self, so_far: Callable[[], SiteAudit], has_news: bool) -> None:
        if has_news or time.monotonic() >= self._due:
            started = time.monotonic()
            self.save(so_far())
            self._due = time.monotonic() + (time.monotonic() - started) * _WORK_PER_SAVE

    def save(self, site: SiteAudit) -> None:
        if not self._is_begun:
            self._manifest.url, self._manifest.visited = site.url, site.started
            write_manifest(self._folder, self._manifest)
            _clear_reports(self._folder)
            self._is_begun = True
        show_kept(files.write_sources(self._folder, site, self._sources))
        self._sources = site.sources


def _new_attempt(out: Path) -> Path:
    with changing(out / ATTEMPT_FOLDER) as attempt:
        shutil.rmtree(attempt, ignore_errors=True)
        attempt.mkdir()
    return attempt


def _promote(attempt: Path, out: Path, site: SiteAudit, earlier: SiteAudit, manifest: Manifest) -> Path:
    """Until the last step the attempt's folder still holds all that was read."""
    with suppress(CformcError):
        if earlier.site == site.site and (names := read_manifest(out)):
            manifest.client, manifest.auditor = manifest.client or names.client, manifest.auditor or names.auditor
    write_manifest(out, manifest)
    _clear_reports(out)
    show_kept(files.write_sources(out, site, earlier.sources))
    with changing(out / files.CAPTURE_FILE) as capture:
        (out / files.RECORDING_FILE).unlink(missing_ok=True)
        (attempt / files.CAPTURE_FILE).replace(capture)
        shutil.rmtree(attempt)
    return out


def _clear_reports(folder: Path) -> None:
    """What was said of an earlier visit must not stand beside the evidence of this one."""
    if (folder / files.DECISIONS_FILE).exists():
        show_kept([files.set_aside(folder / files.DECISIONS_FILE)])
    for name in (files.HTML_FILE, files.JSON_FILE, files.CAPTURE_FILE):
        with changing(folder / name) as path:
            path.unlink(missing_ok=True)
