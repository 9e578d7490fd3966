"""Runs the browser frontend with the user's settings."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from cformc.model.audit import SiteAudit, outcome_of
from cformc.model.settings import Settings
from cformc.model.units import Unit
from cformc.pipeline import tools
from cosmic_frontends.browser.results import CrawlResult, PageRecord
from cosmic_lang import __version__
from cosmic_lang.cform.printer import print_document

if TYPE_CHECKING:
    from cformc.pipeline.inputs.policies import PolicyReader
    from cosmic_frontends.annotators.protocol import Annotator
    from cosmic_frontends.browser.crawl.collector import PageReader
    from cosmic_frontends.browser.crawl.site import Navigator
    from cosmic_frontends.browser.page.launch import Browser
    from cosmic_frontends.llm import ModelClient

Progress = Callable[[PageRecord], None]
Checkpoint = Callable[[Callable[[], SiteAudit], bool], None]
"""After each page it gets a way to the audit so far, and whether the page had a new form."""


@dataclass(frozen=True, slots=True)
class AuditChoices:
    """What is chosen for one run, and is no setting."""

    agent: bool = False
    """A model steers, in place of the ranked crawl."""
    vision: bool = False
    intranet: bool = True
    """A site's own name may lead to a private address. Turn it off for names that someone else chose."""


def open_browser(settings: Settings) -> Browser:
    """A browser that any number of audits may use, one after another. It starts on first use; close it."""
    tools.require_extra("browser")
    from cosmic_frontends.browser.page.launch import Browser

    return Browser(settings.browser.executable)


class Auditor:
    """Audits any number of sites with one annotator, policy reader and model client."""

    def __init__(
        self, settings: Settings, choices: AuditChoices | None = None, annotator: Annotator | None = None
    ) -> None:
        self.settings = settings
        self.choices = choices or AuditChoices()
        self._annotator = annotator or tools.annotator(settings)
        self.client: ModelClient | None = None
        if self.choices.vision:
            tools.require_extra("vision")
        if self.choices.agent or self.choices.vision:
            self.client = tools.model_client(settings)

    def audit(
        self,
        url: str,
        browser: Browser,
        *,
        time_limit: float | None = None,
        progress: Progress | None = None,
        navigate: Navigator | None = None,
        checkpoint: Checkpoint | None = None,
    ) -> SiteAudit:
        """Crawl a site. At `time_limit` seconds, or on Ctrl-C, what was found so far is returned."""
        from cosmic_frontends.browser.crawl.site import PolicyHandler
        from cosmic_frontends.browser.frontend import crawl_site
        from cosmic_frontends.policy import looks_like_policy

        started, clock = datetime.now(UTC), time.monotonic()

        def offer(so_far: Callable[[], CrawlResult], has_news: bool) -> None:
            if checkpoint:
                checkpoint(lambda: self._as_audit(so_far(), browser, started, clock), has_news)

        found = crawl_site(
            browser,
            url,
            self.settings.browser,
            self._reader(pictures=True),
            PolicyHandler(looks_like_policy, self._policies.read),
            navigate=navigate or self._agent(),
            intranet=self.choices.intranet,
            time_limit=time_limit,
            progress=progress,
            checkpoint=offer,
        )
        return self._as_audit(found, browser, started, clock)

    def _as_audit(self, found: CrawlResult, browser: Browser, started: datetime, clock: float) -> SiteAudit:
        return SiteAudit(
            url=found.url,
            final_url=found.final_url,
            site=found.site,
            outcome=outcome_of(list(found.documents.values()), found.policy_urls, found.failure),
            reason=found.reason,
            started=started.isoformat(timespec="seconds"),
            seconds=round(time.monotonic() - clock, 1),
            versions=self._versions(browser),
            sources={file: print_document(document) for file, document in found.documents.items()},
            policy_urls=found.policy_urls,
            forms=found.forms,
            pages=found.pages,
            pages_left=found.pages_left,
            pages_scouted=found.pages_scouted,
            page_pictures=found.page_pictures,
            interrupted=found.interrupted,
        )

    def read_page(self, url: str, browser: Browser) -> Unit:
        """One live page. Raises `CformcError` if it cannot be read."""
        from cosmic_frontends.browser.frontend import read_page

        return Unit(*read_page(browser, url, self.settings.browser, self._reader(pictures=False)))

    @cached_property
    def _policies(self) -> PolicyReader:
        from cformc.pipeline.inputs.policies import PolicyReader

        return PolicyReader(self.settings)

    def _reader(self, *, pictures: bool) -> PageReader:
        from cosmic_frontends.browser.crawl.collector import PageReader
        from cosmic_frontends.html import extract_html

        extract = partial(extract_html, annotator=self._annotator, controllers=self.settings.controllers)
        if not (self.choices.vision and self.client):
            return PageReader(extract, pictures=pictures)
        from cosmic_frontends.vision import enrich

        return PageReader(extract, partial(enrich, client=self.client, annotator=self._annotator), pictures)

    def _agent(self) -> Navigator | None:
        if not (self.choices.agent and self.client):
            return None
        from cosmic_frontends.browser.agent import Agent

        return Agent(self.client)

    def _versions(self, browser: Browser) -> dict[str, str]:
        return {
            "cformc": __version__,
            "chromium": browser.version or "not started",
            "playwright": version("playwright"),
            "annotator": self._annotator.name,
            "navigation": "llm agent" if self.choices.agent else "ranked crawl",
        }
