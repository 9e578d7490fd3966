"""One guarded tab: it loads a page, and knows when the page has come to rest."""

import asyncio
import time
from urllib.parse import urldefrag

from playwright import async_api as playwright

from cosmic_frontends.browser.errors import NotHtml, Unreadable
from cosmic_frontends.browser.page.dead_assets import DeadAssets
from cosmic_frontends.browser.page.frames import Frames
from cosmic_frontends.browser.page.interceptor import RequestInterceptor
from cosmic_frontends.browser.page.launch import quietly
from cosmic_frontends.browser.page.requests import Restraint
from cosmic_frontends.browser.page.session import Session
from cosmic_frontends.browser.page.traffic import Traffic

_MAX_SCRIPT_REDIRECTS = 4
_PATIENCE_SECONDS = 3.0
"""How long a slow picture, script or frame is waited for. A request that takes longer may be one that never ends."""
_POLL_SECONDS = 0.02
_TRANSITION_MILLISECONDS = 1000
_NETWORK_ERRORS = {
    "ERR_TOO_MANY_REDIRECTS": "it redirects in a loop",
    "ERR_EMPTY_RESPONSE": "the server closed the connection without an answer",
    "ERR_CERT_AUTHORITY_INVALID": "its certificate is not trusted",
    "ERR_CERT_DATE_INVALID": "its certificate has expired",
    "ERR_CERT_COMMON_NAME_INVALID": "its certificate is for another name",
    "ERR_UNSAFE_PORT": "browsers refuse to use that port",
}


class Tab:
    """A page of the browser, with the guard on its requests."""

    def __init__(self, session: Session, page: playwright.Page, devtools: playwright.CDPSession, frame: str) -> None:
        self.session = session
        self.devtools = devtools
        self.interceptor = RequestInterceptor(session, devtools, frame)
        self.frames = Frames(devtools)
        self.traffic = Traffic(page, session, self.interceptor)
        self.may_change = False
        """The page has scripts, or frames that are yet to come, so it is worth waiting for."""
        self.loaded: str | None = None
        """The address from which the open page was loaded."""
        self.crashed = False
        self._page = page
        self._dead_assets = DeadAssets(page, devtools, session)
        page.on("crash", self._on_crash)
        page.on("popup", lambda popup: quietly(popup.close()))

    @classmethod
    async def new(cls, session: Session) -> "Tab":
        """Open a tab in a session."""
        context = await session.context()
        page = await context.new_page()
        devtools = await context.new_cdp_session(page)
        if session.recorder:
            # After a cut or a failure, it is the guard proxy that answers.
            await session.recorder.watch(devtools, lambda url: not (session.is_cut or session.failure(url)))
        tree = await devtools.send("Page.getFrameTree")
        return cls(session, page, devtools, tree["frameTree"]["frame"]["id"])

    @property
    def is_closed(self) -> bool:
        """Whether the tab, or the browser, has gone."""
        return self._page.is_closed()

    async def load(self, url: str, *, may_leave_site: bool = False) -> None:
        """Load a page, following redirects of any kind. Raises Unreadable."""
        asked_for = url
        for _ in range(_MAX_SCRIPT_REDIRECTS):
            await self._navigate(url, may_leave_site)
            self.loaded = asked_for
            await self._wait_until_ready()
            if not self.interceptor.diverted:
                return
            url = self.interceptor.diverted[0]
        raise Unreadable("it redirects in a loop")

    async def show_route(self, url: str) -> None:
        """Have the router of the open page show an address."""
        self.interceptor.diverted = []
        await self.frames.main.call("showRoute", url)
        await self.settle()
        await self.frames.main.call("skipTime", _TRANSITION_MILLISECONDS)
        await self.settle()

    async def settle(self) -> None:
        """Wait until the page has stopped loading and changing."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        await self.frames.main.call("settle")
        while self._is_loading() and time.monotonic() < deadline:
            while self._is_loading() and time.monotonic() < deadline:
                await asyncio.sleep(_POLL_SECONDS)
            await self.frames.main.call("settle")
        await self.frames.refresh()

    async def protect_forms(self) -> None:
        """If the page has forms, let it only read from now on, and not with their fields in an address."""
        forms = [names for found in await self.frames.call_each("protectForms") for names in found]
        if forms:
            self.interceptor.forms = [names for names in forms if names]
            await self.interceptor.restrain(Restraint.PRESSED)

    async def finish_loading(self) -> None:
        """Wait for the pictures and fonts that a page without scripts was not kept waiting for."""
        if not self.may_change:
            await self.frames.main.call("loaded", _PATIENCE_SECONDS * 1000)

    async def close(self) -> None:
        """Close it, hung or not."""
        if self.session.recorder:
            await self.session.recorder.finish(self.devtools)
        await quietly(self._page.close())

    async def _navigate(self, url: str, may_leave_site: bool) -> None:
        # The old page must be gone before the guard relaxes, and a new route alone would not load a page afresh.
        if self.interceptor.restraint >= Restraint.STEPPED or urldefrag(url).url == urldefrag(self._page.url).url:
            self.loaded = None
            await self._page.goto("about:blank")
        await self.interceptor.expect_navigation(url, may_leave_site=may_leave_site)
        await self._dead_assets.block()
        self.traffic.clear()
        answer = await self.devtools.send("Page.navigate", {"url": url})
        if self.interceptor.trouble is not None:
            raise self.interceptor.trouble
        if answer.get("isDownload"):
            raise NotHtml("it is a download, not a page")
        if error := answer.get("errorText", "").removeprefix("net::"):
            known = self.session.failure(self.interceptor.last_hop) or _NETWORK_ERRORS.get(error)
            raise Unreadable(known or f"the browser could not load it ({error})")

    async def _wait_until_ready(self) -> None:
        await self.frames.refresh()
        ready = asyncio.ensure_future(self.frames.main.call("ready", _PATIENCE_SECONDS * 1000))
        # A script that sends the visitor elsewhere stops the page from ever becoming ready.
        leaving = asyncio.ensure_future(self.interceptor.tried_to_leave.wait())
        try:
            await asyncio.wait((ready, leaving), return_when=asyncio.FIRST_COMPLETED)
            has_waited = ready.done() and ready.result()
        finally:
            ready.cancel()
            leaving.cancel()
        self.may_change = has_waited and await self._is_unsettled()
        if self.may_change:
            await self.settle()

    async def _is_unsettled(self) -> bool:
        """Frames that have arrived, and have no scripts, leave a page as still as one without frames."""
        if self.traffic.pending:
            return True
        await self.frames.refresh()
        # A frame that gives no answer may be on its way to another document.
        answers = await self.frames.call_each("mayChange")
        return any(answers) or len(answers) < len(self.frames.readable)

    def _is_loading(self) -> bool:
        return self.traffic.is_busy(_PATIENCE_SECONDS)

    async def _on_crash(self, _: playwright.Page) -> None:
        # Closing fails the calls that would otherwise wait for a dead tab.
        self.crashed = True
        await self.close()
