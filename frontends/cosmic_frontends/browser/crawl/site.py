"""The whole visit to a site: its first page, its policy, and then the search for forms that the policy guides."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field

from cosmic_frontends.browser import words
from cosmic_frontends.browser.crawl.best_first import best_first
from cosmic_frontends.browser.crawl.collector import FormCollector, FoundForm
from cosmic_frontends.browser.crawl.explorer import Explorer, Visit
from cosmic_frontends.browser.crawl.frontier import is_worth_a_visit, leads_to_checkout
from cosmic_frontends.browser.crawl.policies import PolicyFinder, PolicyPart
from cosmic_frontends.browser.crawl.probing import probe_found
from cosmic_frontends.browser.crawl.scout import Scout
from cosmic_frontends.browser.crawl.sitemap import sitemap_links
from cosmic_frontends.browser.errors import Disallowed, Unanswered, Unreachable, Unreadable, understanding
from cosmic_frontends.browser.options import VisitOptions
from cosmic_frontends.browser.page.launch import Browser
from cosmic_frontends.browser.page.session import open_session
from cosmic_frontends.browser.page.summary import Link
from cosmic_frontends.browser.results import LOST_POLICY
from cosmic_frontends.net.urls import Site, page_key
from cosmic_lang.cform.tree import Consent, Policy, Unread

Navigator = Callable[[Explorer, Collection[str], Sequence[Link]], Awaitable[str | None]]
"""Visits more pages, given the policy's consent purposes and the sitemap. Returns a reason if it stopped early."""


@dataclass(frozen=True, slots=True)
class PolicyHandler:
    """How a policy is recognised and read."""

    recognise: Callable[[bytes, str], bool]
    read: Callable[[Sequence[PolicyPart]], Policy]


@dataclass(slots=True)
class Crawl:
    """One visit. What it has found stands in its fields at any moment, so a cancelled crawl loses nothing."""

    start: str
    options: VisitOptions
    found: FormCollector
    progress: Callable[[Visit], object]
    intranet: bool = True
    visits: list[Visit] = field(default_factory=list)
    sitemap: list[Link] = field(default_factory=list)
    scout: Scout | None = None
    policy: Policy | None = None
    policy_urls: list[str] = field(default_factory=list)
    policy_troubles: dict[str, Unreadable] = field(default_factory=dict)
    stopped: str | None = None
    """Why it ended early."""

    @property
    def final_url(self) -> str:
        """Where the first address ended up."""
        return self.visits[0].seen.url if self.visits and self.visits[0].seen else self.start

    @property
    def was_unreachable(self) -> bool:
        """Whether no server answered at the first address."""
        trouble = self.visits[0].trouble if self.visits and self.visits[0].seen is None else None
        return trouble is not None and type(trouble) in (Unreadable, Unreachable) and trouble.status is None

    @property
    def pages_left(self) -> int:
        """How many of the pages that links or sitemaps name were not read, by the browser or by the scout."""
        site = Site.of(self.final_url)
        links = {link for visit in self.visits for link in visit.links}
        links.update(self.sitemap, self.scout.links if self.scout else ())
        done = self._visited() | (self.scout.cleared | self.scout.dead if self.scout else set())
        return len({key for link in links if (key := page_key(link.url)) not in done and is_worth_a_visit(link, site)})

    @property
    def pages_scouted(self) -> int:
        """How many pages were read without the browser, and held nothing new."""
        return len(self.scout.cleared - self._visited()) if self.scout else 0

    def _visited(self) -> set[str]:
        asked_for = {page_key(visit.url) for visit in self.visits}
        return asked_for | {page_key(visit.seen.url) for visit in self.visits if visit.seen}

    async def read_one_page(self, browser: Browser) -> None:
        """Read the first page alone."""
        async with open_session(browser, self.start, self.options, intranet=self.intranet) as session:
            explorer = Explorer(session, self.found, self.progress)
            await self._begin(explorer)
            await probe_found(explorer)

    async def read_site(self, browser: Browser, policies: PolicyHandler, navigate: Navigator | None) -> None:
        """Read the site, as far as the budgets go. Without a navigator, links are ranked and the rest is scouted."""
        async with open_session(browser, self.start, self.options, intranet=self.intranet) as session:
            explorer = Explorer(session, self.found, self.progress)
            home = await self._begin(explorer)
            if home.seen is None:
                return
            try:
                session.robots.check_crawl_delay(home.seen.url)
            except Disallowed as refusal:
                self.stopped = refusal.reason
                return
            finder = PolicyFinder(explorer, policies.recognise)
            self.policy_troubles = finder.troubles
            self.sitemap = sitemap = await sitemap_links(session, home.seen.url)
            await self._read_policy(policies, await finder.follow([*home.links, *sitemap]) or await finder.shown())
            self.stopped = await (navigate or best_first)(explorer, self._purposes(), sitemap)
            if not self.policy_urls and not self.stopped:
                parts = await finder.follow([link for visit in self.visits for link in visit.links])
                await self._read_policy(policies, parts or await finder.shown() or await finder.guess(home.seen.url))
            self._note_unreached_checkout(explorer.history.shop)
            if navigate is None and not self.stopped and self.options.scout_budget:
                await session.discard_if_cut()
                self.scout = Scout(explorer)
                self.stopped = await self.scout.run(self._purposes(), sitemap)
            await probe_found(explorer)

    def _note_unreached_checkout(self, shop: str | None) -> None:
        if shop and not any(map(_is_at_checkout, self.found.forms)):
            reason = f"`{shop}` offers a basket, and no checkout form was reached without sending anything"
            self.found.page_at(shop).unread.append(Unread(reason))

    async def _begin(self, explorer: Explorer) -> Visit:
        self.visits = explorer.visits
        return await explorer.visit(Visit(self.start, may_leave_site=True))

    async def _read_policy(self, policies: PolicyHandler, parts: list[PolicyPart]) -> None:
        if not parts:
            return
        self.policy_urls = [part.url for part in parts]
        self.policy_troubles.clear()
        try:
            with understanding():
                self.policy = await asyncio.to_thread(policies.read, parts)
        except Unreadable as trouble:
            self.policy_troubles[parts[0].url] = trouble
            if isinstance(trouble, Unanswered):
                self.found.note_loss(f"{LOST_POLICY} at `{parts[0].url}`: {trouble.reason}")

    def _purposes(self) -> list[str]:
        claims = (claim for passage in (self.policy.passages if self.policy else ()) for claim in passage.claims)
        return sorted({claim.category for claim in claims if isinstance(claim, Consent)})


def _is_at_checkout(found: FoundForm) -> bool:
    """A form in the footer stands on the checkout's page too, but was first seen elsewhere."""
    return leads_to_checkout(Link(found.urls[0])) or words.mentions("checkout", words.fold(" ".join(found.route[-1:])))
