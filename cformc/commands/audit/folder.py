"""The files of an audit's folder, but for the manifest."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Any

from cformc.model.audit import EVIDENCE_FILE, SiteAudit
from cformc.model.manifest import Manifest
from cformc.model.results import Report
from cformc.pipeline.files import changing, read_bytes, read_text, write_atomically
from cformc.reports.json import as_json, dumps
from cformc.reports.text import READERS
from cosmic_lang.diagnostics import CformcError

HTML_FILE = "report.html"
JSON_FILE = "report.json"
PDF_FILE = "report.pdf"
CAPTURE_FILE = "capture.wacz"
DECISIONS_FILE = "decisions.json"
MANIFEST_FILE = "manifest.json"
RECORDING_FILE = ".capture.warc.gz"
"""What becomes the capture when the visit ends."""


def read_evidence(folder: Path) -> SiteAudit:
    """An earlier audit, with its sources as they were read."""
    path = folder / EVIDENCE_FILE
    return SiteAudit.from_json(read_bytes(path), str(path))


def earlier_audit(folder: Path) -> SiteAudit | None:
    """As `read_evidence`, or None if the folder holds no audit that can be read."""
    try:
        return read_evidence(folder)
    except CformcError:
        return None


def read_sources(folder: Path) -> dict[str, str]:
    """The .cform files as they now stand."""
    return {file.name: read_text(file) for file in sorted(folder.glob("*.cform"))}


def read_folder(folder: Path) -> SiteAudit:
    """An earlier audit, with its .cform files as they now stand."""
    return replace(read_evidence(folder), sources=read_sources(folder))


def write_folder(folder: Path, site: SiteAudit, report: Report, as_read: Mapping[str, str] | None = None) -> list[Path]:
    """Write a stored audit, with no manifest. Returns the new names of files that a person had changed.

    `as_read` are its sources before any correction.
    """
    earlier = earlier_audit(folder)
    evidence = replace(site, sources=dict(as_read or site.sources))
    kept = write_sources(folder, evidence, earlier.sources if earlier else {}, site.sources)
    with changing(folder / MANIFEST_FILE) as manifest:
        manifest.unlink(missing_ok=True)
    write_reports(folder, site, report)
    return kept


def write_sources(
    folder: Path, site: SiteAudit, earlier: Mapping[str, str], corrected: Mapping[str, str] | None = None
) -> list[Path]:
    """Write what was read, in place of the `earlier` sources. Returns the new names of files that a person had changed.

    The .cform files get the `corrected` sources, if there are any.
    """
    wanted = site.sources if corrected is None else corrected
    present = {path.name: read_bytes(path) for path in folder.glob("*.cform") if path.name in {*earlier, *wanted}}
    stale = [name for name, data in sorted(present.items()) if name not in wanted or data != wanted[name].encode()]
    kept = [set_aside(folder / name) for name in stale if present[name] != earlier.get(name, "").encode()]
    write_atomically(folder / EVIDENCE_FILE, site.to_json())
    for name, text in wanted.items():
        if present.get(name) != text.encode():
            write_atomically(folder / Path(name).name, text)
    for name in present.keys() - wanted.keys():
        with changing(folder / name) as path:
            path.unlink(missing_ok=True)
    return kept


def write_reports(folder: Path, site: SiteAudit, report: Report, manifest: Manifest | None = None) -> str:
    """Write report.json and report.html. Returns the page. The report is given the name of the site's reader."""
    from cformc.reports.html import as_html

    if (reader := site.versions.get("annotator")) in READERS:
        report.reader = reader
    page = as_html(report, site, manifest)
    write_atomically(folder / JSON_FILE, dumps(audit_json(site, report, manifest)))
    write_atomically(folder / HTML_FILE, page)
    return page


def audit_json(site: SiteAudit, report: Report, manifest: Manifest | None = None) -> dict[str, Any]:
    """The JSON of `check`, with the policy's addresses and the facts of the visit."""
    facts = ("url", "final_url", "outcome", "reason", "started", "seconds", "versions")
    counts = ("pages_read", "pages_scouted", "pages_left")
    names = {"client": manifest and manifest.client, "auditor": manifest and manifest.auditor}
    visit = {name: getattr(site, name) for name in (*facts, *counts)} | names
    data = as_json(report)
    # A live page has no lines. Those that the report knows are in the .cform files.
    for finding in (*data["findings"], *data["suppressed"]):
        finding.update(cform_line=finding["line"], line=None, column=None)
    return data | {"policy_urls": site.policy_urls, "audit": visit, "pages": [asdict(page) for page in site.pages]}


def set_aside(path: Path) -> Path:
    """Keep a person's file under a name that is free, which is returned."""
    names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    with changing(path):
        return path.rename(next(name for name in names if not name.exists()))
