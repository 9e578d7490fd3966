"""A site from archives in the shape of a crawl's result, so that one store and one set of reports serve both."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from cformc.model.audit import Outcome, SiteAudit, lost_a_part, outcome_of
from cosmic_frontends.archive.entries import Entry
from cosmic_frontends.archive.sites import ArchivedSite, why_lost
from cosmic_frontends.browser.crawl.file_names import slug_of, unused
from cosmic_frontends.browser.results import SITE_FILE, FormEvidence, PageRecord
from cosmic_lang.cform.printer import print_document
from cosmic_lang.cform.tree import VERSION, Document, Page, Policy, Unread

_REFUSALS = (401, 403, 429, 451)


def as_audit(site: ArchivedSite, versions: dict[str, str], seconds: float) -> SiteAudit:
    """With a file for each page that has forms, and one for the rest."""
    documents: dict[str, Document] = {}
    evidence: list[FormEvidence] = []
    slugs: set[str] = set()
    for entry, page, forms, markup in site.pages:
        if forms:
            slugs.add(slug := unused(slug_of(entry.url), slugs, "-"))
            documents[f"{slug}.cform"] = Document([page, *forms], VERSION)
            shown = zip(forms, markup, strict=True)
            evidence += [FormEvidence(f"{slug}.cform", form.name, entry.source, (), html, None) for form, html in shown]
    documents[SITE_FILE] = Document(list(_site_blocks(site)), VERSION)
    first, policy_urls = site.entries.first, [each.source for each in site.policy.parts] if site.policy else []
    pages = [PageRecord(each.entry.source, len(each.forms)) for each in site.pages]
    failure, reason = _failure(site)
    return SiteAudit(
        url=first.source,
        final_url=first.source,
        site=site.entries.site,
        outcome=outcome_of(list(documents.values()), policy_urls, failure),
        reason=reason,
        started=in_utc(first.time),
        seconds=round(seconds, 3),
        versions=versions,
        sources={file: print_document(document) for file, document in documents.items()},
        policy_urls=policy_urls,
        forms=evidence,
        pages=[*pages, *(PageRecord(entry.source, 0, why_lost(entry)) for entry in site.lost)],
        pages_scouted=max(0, site.entries.pages - len(pages)),
    )


def in_utc(time: str) -> str:
    """A capture's time as the store keeps times. Empty if it has none that can be read."""
    try:
        moment = datetime.fromisoformat(time)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat(timespec="seconds")
    except (ValueError, OverflowError):
        return ""


def loss_of(lost: Sequence[Entry]) -> str | None:
    """A damaged record may have held a fault, so its site has a reason, as a crawl that broke off has."""
    if refused := next((entry.trouble for entry in lost if lost_a_part(entry.trouble)), None):
        return refused
    damaged = sum(entry.kind != "error" for entry in lost)
    return f"{damaged:,} of its captured pages could not be read" if damaged else None


def _site_blocks(site: ArchivedSite) -> Iterator[Page | Policy]:
    for number, each in enumerate((each for each in site.pages if not each.forms), 1):
        yield replace(each.page, name=f"page_{number}")
    gaps = [page for _, page in site.gaps(damage=True)]
    if site.policy is None and site.entries.pages:
        reason, source = "no privacy policy was found among the captured pages", site.entries.first.source
        gaps.append(Page("unread", [Unread(reason)], source=source, site=site.entries.site))
    for number, page in enumerate(gaps, 1):
        yield replace(page, name=f"unread_{number}")
    if site.policy and site.policy.policy:
        yield site.policy.policy


def _failure(site: ArchivedSite) -> tuple[Outcome | None, str | None]:
    if not site.entries.pages and site.lost:
        return "blocked" if site.lost[0].status in _REFUSALS else "failed", why_lost(site.lost[0])
    reason = loss_of(site.lost)
    if site.policy and not lost_a_part(reason):
        reason = site.policy.loss or reason
    return "failed" if lost_a_part(reason) else None, reason
