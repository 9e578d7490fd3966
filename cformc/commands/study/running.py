"""The two long tasks of a study: visiting sites, and checking stored ones again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cformc.commands.study.progress import progress_bar, tell
from cformc.commands.study.site_checker import SiteChecker
from cformc.model.audit import UNREAD, lost_a_part
from cformc.model.settings import Settings
from cformc.model.study import SiteResult
from cformc.pipeline import tools
from cformc.pipeline.statistics.sampling import head_of_list, unvisited
from cformc.pipeline.store import WritableStore
from cformc.reports.terminal_text import counted
from cosmic_frontends.net.urls import system_proxy


@dataclass(frozen=True, slots=True)
class CrawlChoices:
    """Where and how sites are visited."""

    scheduler: str | None
    workers: int | None
    time_limit: float
    render: bool = False
    """Captured sites are replayed in a browser."""


def browser_method(settings: Settings, choices: CrawlChoices) -> dict[str, str]:
    """What decides how a site looks to the browser, for the reports. It holds no secret."""
    browser = settings.browser
    proxy = None if choices.render else browser.proxy or system_proxy("https://example.com/")
    return {
        "pages_from": "a crawl",
        "locale": browser.locale,
        "viewport": "{}×{}".format(*browser.viewport),
        "proxy": re.sub(r"[^/]*@", "", proxy) if proxy else "none",
        "page_budget": f"{browser.max_pages} in a browser, {0 if choices.render else browser.scout_budget} without",
        "time_limit": f"{choices.time_limit:g} s",
        "same_origin": "yes" if browser.same_origin else "no",
        "probe": "yes" if browser.probe else "no",
    }


def visit_sites(
    store: WritableStore, site_checker: SiteChecker, addresses: Sequence[str], choices: CrawlChoices
) -> bool:
    """Visit addresses on a cluster. Each is checked here, and stored as soon as it is finished.

    Where a sample's sites cannot be reached, it goes on down the list. Returns whether a visit failed that was
    to improve on a stored one: the store then keeps the earlier, and shows nothing of it.
    """
    tools.require_extra("study")
    from cformc.commands.study.crawling.cluster import connected, default_workers
    from cformc.commands.study.crawling.dispatch import Dispatcher
    from cformc.commands.study.crawling.job import Job

    job = Job.packed(site_checker.settings, site_checker.checker.packs.frontend_data, choices.time_limit)
    # A bad setting is the user's to fix, and no reason to start a cluster.
    job.settings.browser.for_site(addresses[0])
    workers = min(choices.workers or default_workers(), len(addresses))
    store.note_method(browser_method(job.settings, choices))
    stored, has_failed = set(store.visited()), False
    total = len(head_of_list(store, store.sample().first))
    with progress_bar(total, max(0, total - len(addresses))) as bar, connected(choices.scheduler, workers) as client:
        if job.settings.browser != site_checker.settings.browser:
            tell("the settings' login and private headers are not sent: a study visits other people's sites")
        while addresses:
            for address, audit in Dispatcher(client, job, addresses, tell).results():
                check = site_checker.check(audit)
                store.save(address, audit, check)
                has_failed |= address in stored and (check.outcome in UNREAD or lost_a_part(check.reason))
                bar.update()
                tell(f"{address}  {_news(check)}", bar)
            addresses = unvisited(store, store.sample().first)
            bar.total = total = total + len(addresses)
    return has_failed


def recheck(store: WritableStore, site_checker: SiteChecker) -> None:
    """Check every stored site with these rules. It is one transaction, so a study never mixes two sets of rules."""
    addresses = store.visited()
    with progress_bar(len(addresses)) as bar, store.transaction():
        site_checker.adopt(store)
        for address in addresses:
            store.save_check(address, site_checker.check(store.audit(address, evidence=False)))
            bar.update()


def _news(check: SiteResult) -> str:
    if check.outcome in UNREAD:
        return f"{check.outcome}: {check.reason}"
    forms, findings = len(check.report.forms), len(check.report.findings)
    counts = [counted(forms, "form"), counted(findings, "finding")] if forms else []
    return ", ".join(filter(None, [check.outcome, *counts, check.reason]))
