"""What can be asked of a stored study."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cformc.model.audit import OUTCOMES, SiteAudit
from cformc.model.results import CheckedForm, Finding, NotChecked, Report
from cformc.model.study import (
    FINDING_COLUMNS,
    FlowRow,
    FormDetails,
    Sample,
    SiteResult,
    StudiedSite,
    StudyRule,
    Summary,
)
from cformc.model.units import cform_unit
from cformc.pipeline.store.database import Database
from cformc.pipeline.store.summaries import summary_of
from cosmic_frontends.browser.results import FormEvidence, PageRecord, Picture
from cosmic_lang.cform.tree import Box
from cosmic_lang.diagnostics import CformcError, Diagnostic

IS_CORRECTED = "EXISTS (SELECT 1 FROM sources WHERE sources.address = listed.address AND corrected IS NOT NULL)"
_PAGES_READ = """coalesce(scouted.pages, 0)
  + (SELECT count(*) FROM json_each(visits.pages) WHERE json_extract(value, '$.trouble') IS NULL)"""


class Store(Database):
    """A study, to read."""

    def setting(self, key: str) -> Any:
        """A value that the study keeps about itself, or None."""
        rows = self.query("SELECT value FROM study WHERE key = ?", key)
        return json.loads(rows[0][0]) if rows else None

    def rules(self) -> list[StudyRule]:
        """The rules that every stored finding comes from."""
        return [StudyRule(**rule) for rule in self.setting("rules") or ()]

    @contextmanager
    def under_one_set_of_rules(self) -> Iterator[None]:
        """A reader holds no lock, so it must notice a recheck that ends between two of its queries."""
        digest = self.setting("digest")
        try:
            yield
        finally:
            if self.setting("digest") != digest:
                message = f"`{self.path}` was rechecked while it was being read"
                raise CformcError(Diagnostic("study-in-use", message, help="run the command again")) from None

    def count_listed(self) -> int:
        """How many addresses the list has."""
        return int(self.query("SELECT count(*) FROM listed")[0][0])

    def visited(self) -> list[str]:
        """Every address that has a visit, whether or not it is still on the list."""
        return [address for (address,) in self.query("SELECT address FROM visits ORDER BY address")]

    def corrected(self) -> set[str]:
        """The addresses whose source a person has corrected."""
        return {address for (address,) in self.query("SELECT address FROM sources WHERE corrected IS NOT NULL")}

    def unvisited(self) -> list[str]:
        """The addresses that have no visit, in the order of the list."""
        return [address for address, site, _ in self.progress() if site is None]

    def worth_retrying(self) -> list[str]:
        """The addresses that failed, were blocked or were cut short, except those that a person has corrected."""
        if self.is_of_archives():
            return []
        rows = self.query(
            f"""SELECT address FROM listed JOIN visits USING (address)
            WHERE (outcome IN ('failed', 'blocked') OR reason IS NOT NULL) AND NOT {IS_CORRECTED} ORDER BY position"""
        )
        return [address for (address,) in rows]

    def is_of_archives(self) -> bool:
        """Whether its sites are from archives, and not from a crawl of its own."""
        return self.setting("records") is not None

    def sample(self) -> Sample:
        """Which sites are counted."""
        return Sample(*self.setting("sample") or ())

    def progress(self) -> list[tuple[str, str | None, str | None]]:
        """Each address in the order of the list, and if it has been visited, its site and its outcome."""
        return self.query(
            """SELECT address, site, checks.outcome
            FROM listed LEFT JOIN visits USING (address) LEFT JOIN checks USING (address) ORDER BY position"""
        )

    def sites(self) -> list[StudiedSite]:
        """Each visited site once, in the order of the list."""
        rows = self.query(
            f"""SELECT site, address, categories, checks.outcome, checks.reason, started, seconds, {IS_CORRECTED},
              rank, {_PAGES_READ}, pages_left, language, policy_urls != '[]' OR checks.outcome = 'audited'
            FROM listed JOIN visits USING (address) JOIN checks USING (address) LEFT JOIN ranks USING (address)
              LEFT JOIN scouted USING (address) LEFT JOIN summaries USING (address) ORDER BY position"""
        )
        by_name: dict[str, list[StudiedSite]] = {}
        for name, address, categories, *facts in rows:
            visit = StudiedSite(name, address, [address], json.loads(categories), *facts)
            visit.corrected, visit.has_policy = bool(visit.corrected), bool(visit.has_policy)
            by_name.setdefault(name, []).append(visit)
        return [_merged(visits) for visits in by_name.values()]

    def summary(self, address: str) -> Summary:
        """What the tables need of a site's sources. A store of version 1 has none, and they are read for it."""
        for language, forms, flows in self.query(
            "SELECT language, forms, flows FROM summaries WHERE address = ?", address
        ):
            return Summary(
                language, [*map(FormDetails._make, json.loads(forms))], [*map(FlowRow._make, json.loads(flows))]
            )
        return summary_of([cform_unit(text, file) for file, text in self.sources(address).items()])

    def versions(self) -> dict[str, list[str]]:
        """Every version of each tool that took part in the crawl."""
        used: dict[str, set[str]] = {}
        for (versions,) in self.query("SELECT DISTINCT versions FROM visits JOIN listed USING (address)"):
            for tool, version in json.loads(versions).items():
                used.setdefault(tool, set()).add(version)
        return {tool: sorted(used[tool]) for tool in sorted(used)}

    def sources(self, address: str, *, corrected: bool = True) -> dict[str, str]:
        """A site's .cform source by file name: as it now stands, or as it was extracted."""
        column = "coalesce(corrected, extracted)" if corrected else "extracted"
        rows = self.query(f"SELECT file, {column} FROM sources WHERE address = ? ORDER BY file", address)
        return {file: text for file, text in rows if text}

    def check(self, address: str) -> SiteResult:
        """What the rules made of a site."""

        def rows(table: str) -> list[Any]:
            return [row[1:] for row in self.query(f"SELECT * FROM {table} WHERE address = ? ORDER BY rowid", address)]

        ((outcome, reason),) = rows("checks")
        report = Report(not_checked=[NotChecked(*row) for row in rows("not_checked")])
        for file, name, consent_form, text, source, *lists in rows("forms"):
            seen, collects = (tuple(json.loads(each)) for each in lists)
            report.forms.append(CheckedForm(file, name, bool(consent_form), text, source, seen, collects))
        for *row, cause in rows("findings"):
            stored = dict(zip(FINDING_COLUMNS, row, strict=True))
            finding = Finding(**stored, column=None, principle=None, citations=(), suppressed_by=cause)
            (report.suppressed if cause else report.findings).append(finding)
        return SiteResult(outcome, reason, report)

    def extracted_forms(self, address: str) -> list[tuple[str, str]]:
        """The file and the name of each form that the crawl found on a site."""
        return self.query("SELECT file, form FROM evidence WHERE address = ? ORDER BY file, form", address)

    def pages(self, address: str) -> list[PageRecord]:
        """The pages of a site that were asked for."""

        ((pages,),) = self.query("SELECT pages FROM visits WHERE address = ?", address)
        return [PageRecord(**page) for page in json.loads(pages)]

    def audit(self, address: str, *, evidence: bool = True) -> SiteAudit:
        """A site's visit, with its source as corrected."""

        (row,) = self.query("SELECT * FROM visits WHERE address = ?", address)
        _, url, final_url, site, outcome, reason, started, seconds, versions, policy_urls, _, pages_left = row
        return SiteAudit(
            url=url,
            final_url=final_url,
            site=site,
            outcome=outcome,
            reason=reason,
            started=started,
            seconds=seconds,
            versions=json.loads(versions),
            sources=self.sources(address),
            policy_urls=json.loads(policy_urls),
            forms=self._evidence(address) if evidence else [],
            pages=self.pages(address),
            pages_left=pages_left,
            pages_scouted=sum(pages for (pages,) in self.query("SELECT pages FROM scouted WHERE address = ?", address)),
        )

    def _evidence(self, address: str) -> list[FormEvidence]:

        def picture(jpeg: bytes, layout: dict[str, Any]) -> Picture:
            boxes = {item: Box(*box) for item, box in layout["boxes"].items()}
            return Picture(jpeg, layout["width"], layout["height"], boxes, layout["forced_open"])

        rows = self.query("SELECT * FROM evidence WHERE address = ? ORDER BY rowid", address)
        return [
            FormEvidence(file, form, url, tuple(json.loads(route)), html, layout and picture(jpeg, json.loads(layout)))
            for _, file, form, url, route, html, layout, jpeg in rows
        ]


def _merged(visits: list[StudiedSite]) -> StudiedSite:
    """The visit that says most about a site, or the first of equals, with the addresses and categories of all."""
    best = min(visits, key=lambda visit: (not visit.corrected, OUTCOMES.index(visit.outcome), bool(visit.reason)))
    best.categories = sorted({category for visit in visits for category in visit.categories})
    best.rank = min((visit.rank for visit in visits if visit.rank is not None), default=None)
    best.addresses = [visit.address for visit in visits]
    return best
