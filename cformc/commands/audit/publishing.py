"""The end of an audit or a recheck: the capture is packed, the reports are written, and the files are hashed."""

from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from cformc.commands.audit import folder as files
from cformc.commands.audit.manifest import hash_of, hashes_in, now, write_manifest
from cformc.commands.audit.options import note_check
from cformc.model.audit import SiteAudit
from cformc.model.manifest import Manifest
from cformc.model.results import Report
from cformc.model.settings import Settings
from cformc.pipeline.files import changing, write_atomically
from cformc.pipeline.inputs.auditor import open_browser


@dataclass(frozen=True, slots=True)
class Deliverable:
    """What was asked of the reports. What is not given stays as the folder has it."""

    client: str | None = None
    auditor: str | None = None
    pdf: bool = False

    def note_names(self, manifest: Manifest) -> None:
        """Put the names into the manifest. An empty one takes a name away."""
        if self.client is not None:
            manifest.client = self.client.strip() or None
        if self.auditor is not None:
            manifest.auditor = self.auditor.strip() or None


def pack_capture(folder: Path, site: SiteAudit) -> None:
    """Turn what a visit recorded into the folder's capture."""
    from cosmic_frontends.archive.packaging import write_wacz

    recording, packed = folder / files.RECORDING_FILE, folder / f".{files.CAPTURE_FILE}"
    pages = dict.fromkeys([site.final_url, *(page.url for page in site.pages if not page.trouble), *site.policy_urls])
    with changing(folder / files.CAPTURE_FILE) as capture:
        write_wacz(recording, packed, title=f"Consent audit of {site.site}", created=site.started, pages=list(pages))
        packed.replace(capture)
        recording.unlink()


def hash_evidence(folder: Path, manifest: Manifest, as_read: SiteAudit) -> None:
    """Take the hashes that no recheck renews. Those of the sources are of their text as it was read."""
    manifest.files = {name: digest for name, digest in hashes_in(folder).items() if name not in as_read.sources}
    note_reading(manifest, as_read)
    manifest.hashed = now()


def note_reading(manifest: Manifest, as_read: SiteAudit) -> None:
    """Record what the visit, or a new reading of its capture, gave."""
    manifest.url, manifest.visited, manifest.versions = as_read.url, as_read.started, as_read.versions
    manifest.files |= {name: sha256(text.encode()).hexdigest() for name, text in as_read.sources.items()}


def publish(
    folder: Path,
    site: SiteAudit,
    report: Report,
    manifest: Manifest,
    settings: Settings,
    *,
    pdf: bool,
    renewed: Collection[str] = (),
) -> None:
    """Write the reports and the manifest, which takes new hashes only for them and for the `renewed` files."""
    note_check(manifest, folder, settings)
    manifest.files |= {name: hash_of(folder / name) for name in renewed}
    page = files.write_reports(folder, site, report, manifest)
    manifest.files |= {name: hash_of(folder / name) for name in (files.HTML_FILE, files.JSON_FILE)}
    # A PDF of earlier findings must not stay beside these, even if no new one can be printed.
    with changing(folder / files.PDF_FILE) as printed:
        pdf = pdf or printed.exists()
        printed.unlink(missing_ok=True)
    manifest.files.pop(files.PDF_FILE, None)
    try:
        if pdf:
            with open_browser(settings) as browser:
                from cformc.commands.audit.pdf import as_pdf

                write_atomically(printed, as_pdf(page, browser))
            manifest.files[files.PDF_FILE] = hash_of(printed)
    finally:
        manifest.files = dict(sorted(manifest.files.items()))
        write_manifest(folder, manifest)
