"""Waits for the requests that may bring a form, and says which of them failed or never came."""

from asyncio import sleep
from collections import Counter
from dataclasses import dataclass, field
from time import monotonic

from cosmic_frontends.browser.crawl.timeout import PausableTimeout
from cosmic_frontends.browser.page.tab import Tab
from cosmic_frontends.browser.page.traffic import Load

_POLL_SECONDS = 0.05
_MOST_WAITS = 3
"""For one address. An app may ask the same endpoint a few things in turn, and one that goes on asking is polling."""


@dataclass(slots=True)
class Losses:
    """What has not arrived on any page of a site. The same request may stand on every page."""

    endless: set[str] = field(default_factory=set)
    """Addresses that outlasted the time-out, such as a long poll's. They are not waited for again."""
    reported: set[str] = field(default_factory=set)


class Arrivals:
    """The late parts of one page."""

    def __init__(self, tab: Tab, timeout: PausableTimeout, losses: Losses) -> None:
        self._tab = tab
        self._timeout = timeout
        self._losses = losses
        self._patience = tab.session.options.timeout
        self._awaited: Counter[str] = Counter()

    async def wait(self) -> bool:
        """Wait, for up to the time-out in all, until what may bring a form has come. Returns whether it waited."""
        has_waited = False
        while self._patience > 0 and (loads := await self._worth_waiting_for()):
            has_waited = True
            self._awaited.update({load.address for load in loads})
            deadline = monotonic() + self._patience
            with self._timeout.paused():
                while loads and monotonic() < deadline:
                    await sleep(_POLL_SECONDS)
                    loads = [load for load in self._tab.traffic.pending if load in loads]
            self._losses.endless.update(load.address for load in loads)
            await self._tab.settle()
            self._patience = deadline - monotonic()
        return has_waited

    async def missing(self) -> str | None:
        """Why a form may be missing from the page as it now stands, unless that cause has been given before."""
        traffic, reported = self._tab.traffic, self._losses.reported
        loads = [*traffic.failed, *(load for load in traffic.pending if load.address in self._losses.endless)]
        # The snapshot speaks for frames, and a style sheet brings no form.
        loads = [load for load in loads if load.kind in ("script", "request") and load.address not in reported]
        errors = [error for error in traffic.errors if error not in reported]
        if not loads and not errors:
            return None
        vacancy = await self._vacancy()
        causes = {load.address: load for load in loads if await self._may_have_brought_form(load, vacancy)}
        reported.update(causes)
        if causes:
            first = next(iter(causes.values()))
            fault = f"failed: {first.failure}" if first.failure else "had not arrived at the time-out"
            more = f" (and {len(causes) - 1} more)" if len(causes) > 1 else ""
            return f"the {first.kind} `{first.address}`{more} {fault}"
        if errors and vacancy == "promised":
            reported.update(errors)
            return f"a script stopped with “{errors[0]}”"
        return None

    async def _worth_waiting_for(self) -> list[Load]:
        loads = [load for load in self._tab.traffic.pending if load.address not in self._losses.endless]
        if not loads or await self._vacancy() == "promised":
            return loads
        loads = [load for load in loads if self._awaited[load.address] < _MOST_WAITS]
        # A request whose answer the page never reads may not end.
        loads = [load for load in loads if not (load.answered and load.kind == "request")]
        return [load for load in loads if load.kind == "frame" or self._is_own(load) or await self._names_form(load)]

    async def _may_have_brought_form(self, load: Load, vacancy: str | None) -> bool:
        if load.is_routine:
            return vacancy == "promised" and (self._is_own(load) or await self._names_form(load))
        if vacancy == "promised":
            return True
        return (vacancy is not None and self._is_own(load)) or await self._names_form(load)

    def _is_own(self, load: Load) -> bool:
        return load.url in self._tab.session.site

    async def _names_form(self, load: Load) -> bool:
        # The site's own name says nothing of one of its files.
        words = load.address.split("/", 3)[-1] if self._is_own(load) else load.address
        return bool(await self._tab.frames.main.call("namesForm", words))

    async def _vacancy(self) -> str | None:
        found = await self._tab.frames.call_each("vacancy")
        # An advertisement's frame has empty places of its own.
        return "promised" if "promised" in found else found[0]
