"""The visit to one site: its own cookies, guard proxy and robots policy."""

import contextlib
import copy
import json
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from playwright import async_api as playwright

from cosmic_frontends.browser.errors import LeavesSite, NotHtml, Unreachable, Unreadable, http_error
from cosmic_frontends.browser.network.egress import EgressPolicy
from cosmic_frontends.browser.network.guard_proxy import GuardProxy
from cosmic_frontends.browser.network.robots import RobotsPolicy
from cosmic_frontends.browser.network.uplink import Attempt, Uplink
from cosmic_frontends.browser.options import ROBOT_NAME, VisitOptions
from cosmic_frontends.browser.page.launch import Browser, quietly
from cosmic_frontends.browser.page.scripting import page_script
from cosmic_frontends.net import client
from cosmic_frontends.net.connections import Proxy, tls_context_with
from cosmic_frontends.net.exchange import HTML_TYPES, Exchange
from cosmic_frontends.net.hosts import is_public
from cosmic_frontends.net.urls import Site, endpoint, normalise, resolve
from cosmic_lang import __version__
from cosmic_lang.diagnostics import CformcError, Diagnostic

MAX_DOWNLOAD_BYTES = 30 * 1024 * 1024
MAX_PAGE_BYTES = 5 * 1024 * 1024
PAGE_TYPES = (*HTML_TYPES, "")
"""An answer without a type may be a page too."""
FIRST_ERROR_STATUS = 400


class Session:
    """What all the pages of one visit share."""

    def __init__(self, browser: Browser, guard_proxy: GuardProxy, options: VisitOptions) -> None:
        self.guard_proxy = guard_proxy
        self.options = options
        self.site = Site.of(guard_proxy.egress.start)
        self.robots = RobotsPolicy(options, lambda url: self.download(url, politely=False))
        self.recorder = browser.recorder
        self._given_site = self.site
        self._browser = browser
        self._context: playwright.BrowserContext | None = None
        self._uplink: Uplink | None = None
        self._state: Any = None
        """The cookies and storage with which the next context begins, if not those of the saved login."""
        self._script = page_script()

    @property
    def user_agent(self) -> str:
        """A browser's usual words, since sites choose their markup by them, and then this program's name."""
        engine = f"AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{self._browser.version} Safari/537.36"
        return f"Mozilla/5.0 (X11; Linux x86_64) {engine} {ROBOT_NAME}/{__version__}"

    @property
    def _verifies(self) -> bool:
        """Whether the certificates that reach the browser are the servers' own."""
        return not (self._browser.network.is_replay or self.guard_proxy.trusted)

    def move_to(self, url: str) -> None:
        """Take the site at which the first address ended up as the one to crawl."""
        if url not in self.site:
            self.site = Site.of(url)

    def headers_for(self, url: str) -> dict[str, str]:
        """The user's headers, if the address is on the site that the user named."""
        downgraded = self.guard_proxy.egress.start.startswith("https:") and not url.startswith("https:")
        return dict(self.options.headers) if url in self._given_site and not downgraded else {}

    def failure(self, url: str) -> str | None:
        """Why the guard proxy made no connection for an address."""
        address = normalise(url)
        if address is None:
            return None
        place = endpoint(address)
        return self.guard_proxy.egress.refuses_endpoint(*place) or self.guard_proxy.failures.get(place)

    async def context(self) -> playwright.BrowserContext:
        """The browser profile of this visit. It is made anew if the browser has died."""
        chromium = await self._browser.chromium()
        if self._context is None or self._context.browser is not chromium:
            await self.close()
            self._uplink = await self.guard_proxy.new_uplink()
            self._context = await self._new_context(chromium, self._uplink)
        return self._context

    @property
    def is_cut(self) -> bool:
        """Whether the profile has been cut off from the network."""
        return self._uplink is not None and self._uplink.is_cut

    async def remember(self) -> None:
        """Have later profiles begin with the cookies and storage of this one, unless something was typed in it."""
        if self._context is not None and not self.is_cut:
            with contextlib.suppress(playwright.Error):
                self._state = await self._context.storage_state(indexed_db=self.options.storage_state is not None)

    async def cut(self, witness: Callable[[Attempt], object] | None = None) -> None:
        """Cut the profile off from the network for good. This comes before anything is typed into a form."""
        if self._uplink is not None and not self.is_cut:
            await self._uplink.cut(witness)

    async def discard_if_cut(self) -> None:
        """Throw away a profile that was cut off, and with it all that was typed there."""
        if self.is_cut:
            await self.close()

    def fork(self, script: str, headers: dict[str, str], *, inherit: bool) -> "Session":
        """The same visit in a profile of its own, with another page script and further headers. Close it.

        With `inherit`, it begins with the cookies and storage that were last remembered.
        """
        other = copy.copy(self)
        other.options = replace(self.options, headers=self.options.headers | headers)
        other._context, other._uplink, other._script = None, None, script
        other.recorder = None
        other._state = self._state if inherit else None
        return other

    async def download(self, url: str, *, politely: bool = True) -> bytes:
        """Fetch a file. Raises Unreadable."""
        if not politely:
            return (await self._fetch(url, politely=False)).body
        return (await self.robots.retrying(url, lambda: self._fetch(url))).body

    async def download_page(self, url: str) -> client.Download:
        """Fetch the markup of one of the site's pages, without the browser. Raises Unreadable."""
        return await self.robots.retrying(url, lambda: self._fetch(url, as_page=True))

    async def _fetch(self, url: str, *, politely: bool = True, as_page: bool = False) -> client.Download:
        async def before(hop: str) -> dict[str, str]:
            if as_page and hop not in self.site:
                raise LeavesSite(hop)
            if politely:
                await self.robots.check_allowed(hop)
                await self.robots.wait_turn(hop)
            headers = {"User-Agent": self.user_agent, "Accept-Language": self.options.locale, **self.headers_for(hop)}
            # A page may have put what was typed into a cookie.
            if cookies := [] if self.is_cut else await (await self.context()).cookies(hop):
                headers.setdefault("Cookie", "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in cookies))
            return headers

        try:
            return await client.download(
                url,
                before,
                proxy=self.guard_proxy.url,
                verify=self._verifies,
                timeout=self.options.timeout,
                max_bytes=MAX_PAGE_BYTES if as_page else MAX_DOWNLOAD_BYTES,
                media_types=PAGE_TYPES if as_page else (),
                record=self._record,
            )
        except client.UnwantedType as error:
            raise NotHtml(error.reason) from error
        except client.FetchError as error:
            if error.status:
                raise http_error(error.status, error.headers) from error
            failure = self.failure(error.url)
            is_unreachable = error.url == url and (failure or isinstance(error, client.NotConnected))
            raise (Unreachable if is_unreachable else Unreadable)(failure or error.reason) from error

    def _record(self, exchange: Exchange) -> None:
        if self.recorder and not self.failure(exchange.url):
            self.recorder.add(exchange)

    async def close(self) -> None:
        """Throw the profile away."""
        if self.recorder:
            await self.recorder.finish()
        context, uplink, self._context, self._uplink = self._context, self._uplink, None, None
        if context is not None:
            await quietly(context.close())
        if uplink is not None:
            await uplink.close()

    async def _new_context(self, chromium: playwright.Browser, uplink: Uplink) -> playwright.BrowserContext:
        width, height = self.options.viewport
        try:
            context = await chromium.new_context(
                proxy={"server": uplink.url, "bypass": "<-loopback>"},
                user_agent=self.user_agent,
                locale=self.options.locale,
                viewport={"width": width, "height": height},
                storage_state=self._state or _login_state(self.options.storage_state),
                ignore_https_errors=not self._verifies,
                service_workers="block",
                accept_downloads=False,
                reduced_motion="reduce",
            )
        except playwright.Error as error:
            if self.options.storage_state is None or not chromium.is_connected():
                raise
            raise _bad_login_state(self.options.storage_state, "the browser refuses its contents") from error
        await context.add_init_script(self._script)
        return context


@contextlib.asynccontextmanager
async def open_session(
    browser: Browser, start: str, options: VisitOptions, *, intranet: bool
) -> AsyncIterator[Session]:
    """Begin a visit at a normalised address. With `intranet`, its name may lead to a private address."""
    proxy = Proxy.parse(options.proxy) if options.proxy and not browser.network.is_replay else None
    certificate = None if browser.network.is_replay else options.trust_certificate
    trusted = tls_context_with(certificate) if certificate else None
    addresses = await browser.network.resolve(endpoint(start)[0])
    private_site = intranet and bool(addresses) and not any(map(is_public, addresses))
    async with GuardProxy(
        EgressPolicy(start, options.same_origin, private_site), browser.network, proxy, trusted
    ) as guard_proxy:
        session = Session(browser, guard_proxy, options)
        try:
            await session.context()
            yield session
        finally:
            await session.close()


def redirect_target(url: str, location: str) -> str:
    """Where a `Location` header leads. Raises Unreadable unless that is on the web."""
    if target := resolve(url, location):
        return target
    raise Unreadable(client.NOT_HTTP)


def _login_state(path: Path | None) -> Any:
    if path is None:
        return None
    try:
        state = json.loads(path.read_bytes())
    except OSError as error:
        raise _bad_login_state(path, (error.strerror or "it cannot be opened").lower()) from error
    except ValueError as error:
        raise _bad_login_state(path, "it is not JSON") from error
    if not isinstance(state, dict) or not state.keys() & {"cookies", "origins"}:
        raise _bad_login_state(path, "it holds neither `cookies` nor `origins`")
    return state


def _bad_login_state(path: Path, cause: str) -> CformcError:
    advice = "save one with `python -m playwright open --save-storage=FILE URL`"
    return CformcError(Diagnostic("bad-login-state", f"cannot use the saved login: {cause}", str(path), help=advice))
