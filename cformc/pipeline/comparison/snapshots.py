"""Reads a report, an audit's folder or a study into one shape."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import TypeAdapter

from cformc.model.results import SCHEMA, CheckedForm, Correction, Report, location_of
from cformc.model.study import SiteResult
from cformc.pipeline.checking.corrections import corrections_of
from cformc.pipeline.files import opening_of, require_version, stored_json
from cformc.pipeline.store import STORE_FILE, Store
from cosmic_frontends.net.urls import Site, page_key
from cosmic_lang.diagnostics import CformcError, Diagnostic
from cosmic_lang.packs import Provision

_SQLITE_START = b"SQLite format 3\0"
_EXPECTED = "give two audit folders, two studies, or two reports of `cformc check --format json`"
_RESULTS = ("forms", "findings", "suppressed", "not_checked")
_REPORT = TypeAdapter(list[Report], config={"arbitrary_types_allowed": True})


@dataclass(slots=True)
class Snapshot:
    """One site, or the inputs of one check, at one time."""

    check: SiteResult
    rules: list[str]
    is_crawl: bool
    read: set[str] = field(default_factory=set)
    """The places that were read: a crawl's pages, or else files."""
    troubles: dict[str, str] = field(default_factory=dict)
    """Why other places were not."""
    corrections: list[Correction] = field(default_factory=list)

    def places_of(self, form: CheckedForm) -> set[str]:
        """Everywhere that a form stands."""
        if self.is_crawl:
            return {_page(url) for url in (form.source or form.file, *form.seen)}
        return {location_of(form.file)}

    def note_pages(self, pages: Iterable[tuple[str, str | None]]) -> None:
        """Record the addresses that a crawl asked for, each with its trouble. Forms show where redirects led."""
        for url, trouble in pages:
            if trouble:
                self.troubles[_page(url)] = trouble
            else:
                self.read.add(_page(url))
        for form in self.check.report.forms:
            self.read |= self.places_of(form).difference(self.troubles)


class StoredRun(NamedTuple):
    """One side of a comparison."""

    kind: Literal["check", "audit", "study"]
    sites: dict[str, list[str]]
    """Each site's name, with the addresses that led to it."""
    snapshot: Callable[[str], Snapshot]
    """Reads the site of that name."""
    visited: str | None = None
    """When, if it is one audit."""


@contextmanager
def open_run(path: Path) -> Iterator[StoredRun]:
    """Whatever a path holds."""
    if path.is_dir():
        candidates = [path / name for name in (STORE_FILE, "report.json") if (path / name).is_file()]
        if not candidates:
            raise CformcError(Diagnostic("not-a-report", f"`{path}` holds no audit or study", help=_EXPECTED))
        path = candidates[0]
    if opening_of(path).startswith(_SQLITE_START):
        with Store.open(path) as store:
            yield _study_run(store)
    else:
        yield _report_run(path)


def _study_run(store: Store) -> StoredRun:
    rules = [rule.id for rule in store.rules()]
    sites = {site.name: site for site in store.sites()}

    def read(name: str) -> Snapshot:
        site = sites[name]
        snapshot = Snapshot(store.check(site.address), rules, is_crawl=True)
        if site.corrected:
            found = corrections_of(store.sources(site.address, corrected=False), store.sources(site.address))
            snapshot.corrections = [replace(each, file=f"{name}/{each.file}") for each in found]
        snapshot.note_pages((page.url, page.trouble) for page in store.pages(site.address))
        return snapshot

    return StoredRun("study", {name: site.addresses for name, site in sites.items()}, read)


def _report_run(path: Path) -> StoredRun:
    with stored_json(path, "a report", "not-a-report", _EXPECTED) as data:
        require_version(path, data["schema"], SCHEMA)
        if "study" in data:
            message = f"`{path}` holds a study's figures, not its findings"
            raise CformcError(Diagnostic("not-a-report", message, help=f"give the study's folder, or its {STORE_FILE}"))
        results = {key: data[key] for key in _RESULTS} | {"corrections": data.get("corrections", [])}
        for entry in (*results["findings"], *results["suppressed"]):
            entry.pop("evidence", None)  # The JSON has only a part of each request, and none is compared.
        (report,) = _REPORT.validate_python([results])
        cited = {each["citation"]: Provision(**each) for each in data.get("provisions", ())}
        for finding in (*report.findings, *report.suppressed):
            finding.provisions = tuple(cited[citation] for citation in finding.citations if citation in cited)
        visit = data.get("audit")
        check = SiteResult(visit["outcome"], visit["reason"], report) if visit else SiteResult("audited", None, report)
        snapshot = Snapshot(check, list(data["rules"]), is_crawl=bool(visit), corrections=report.corrections)
        if not visit:
            snapshot.troubles = {location_of(error["file"] or ""): str(error["message"]) for error in data["errors"]}
            files = {location_of(entry["file"]) for key in _RESULTS for entry in data[key]}
            snapshot.read = files - snapshot.troubles.keys()
            return StoredRun("check", {"": []}, lambda _: snapshot)
        if data["errors"]:
            check.outcome, check.reason = "failed", "some of its .cform files have errors"
        else:
            snapshot.note_pages((page["url"], page["trouble"]) for page in data["pages"])
        return StoredRun("audit", {str(Site.of(visit["final_url"])): []}, lambda _: snapshot, visit["started"])


def _page(url: str) -> str:
    return page_key(location_of(url))
