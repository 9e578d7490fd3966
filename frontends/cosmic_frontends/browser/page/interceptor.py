"""Holds each of a tab's requests until it has been judged, and keeps the tab on the page that it is reading."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Any

from playwright import async_api as playwright

from cosmic_frontends.browser.errors import Blocked, LeavesSite, NotHtml, Unreadable, http_error
from cosmic_frontends.browser.page.requests import Restraint, carries_form, may_send
from cosmic_frontends.browser.page.session import FIRST_ERROR_STATUS, PAGE_TYPES, Session, redirect_target
from cosmic_frontends.net.client import media_type
from cosmic_frontends.net.exchange import REDIRECT_STATUSES
from cosmic_frontends.net.urls import normalise, origin

_ABLE_TO_SEND = ("Document", "XHR", "Fetch", "Ping", "Media", "Other")
_WITH_QUERY = {"urlPattern": r"*\?*"}
_DRAWS_THE_PAGE = ("Script", "Stylesheet", "Font", "Image")
_WOULD_SEND = "it might have sent a form, and was held back"


class RequestInterceptor:
    """Judges requests by `may_send`, and each hop of a navigation by the site's bounds and robots.txt."""

    def __init__(self, session: Session, devtools: playwright.CDPSession, main_frame: str) -> None:
        self.restraint = Restraint.WATCHING
        self.trouble: Unreadable | None = None
        """Why the navigation under way was stopped."""
        self.last_hop = ""
        self.diverted: list[str] = []
        """Where the page has tried to go of its own accord."""
        self.tried_to_leave = asyncio.Event()
        self.refusals = 0
        self.refused: dict[str, str] = {}
        """By address, why a request of the open page was not let out."""
        self.forms: list[list[str]] = []
        """The names of the fields of each form that the page may not send, even in a query."""
        self._session = session
        self._devtools = devtools
        self._main_frame = main_frame
        self._navigating = False
        self._may_leave_site = False
        self._held: list[dict[str, str]] = []
        devtools.on("Fetch.requestPaused", self._on_paused)

    async def expect_navigation(self, url: str, *, may_leave_site: bool) -> None:
        """Let one navigation through, with its redirects. The old page stays under restraint until it is replaced."""
        self._navigating, self._may_leave_site = True, may_leave_site
        self.trouble, self.last_hop = None, url
        if self.restraint >= Restraint.STEPPED:
            self.restraint = Restraint.PRESSED
        await self.restrain(self.restraint)

    async def restrain(self, restraint: Restraint) -> None:
        """Tighten what the page may send, until the next navigation."""
        self.restraint = max(self.restraint, restraint)
        # Holding a request costs a round trip, so pictures and style sheets pass unseen while they can do no harm.
        everything = self.restraint >= Restraint.STEPPED or bool(self._session.options.headers)
        patterns = [{"urlPattern": "*"}] if everything else [{"resourceType": kind} for kind in _ABLE_TO_SEND]
        patterns += [_WITH_QUERY] * bool(self.forms and not everything)
        if patterns != self._held:
            self._held = patterns
            answers = {"resourceType": "Document", "requestStage": "Response"}
            await self._devtools.send("Fetch.enable", {"patterns": [*patterns, answers]})

    @contextlib.asynccontextmanager
    async def sealed(self) -> AsyncIterator[None]:
        """Let the page send nothing during a press that enters only choices. Afterwards it may read again."""
        afterwards = max(self.restraint, Restraint.STEPPED)
        await self.restrain(Restraint.SEALED)
        yield
        self.restraint = afterwards

    async def _on_paused(self, event: dict[str, Any]) -> None:
        is_navigation = event["resourceType"] == "Document" and event["frameId"] == self._main_frame
        is_answer = "responseStatusCode" in event or "responseErrorReason" in event
        try:
            if is_answer:
                if is_navigation:
                    self._judge_answer(event)
                allowed = True
            else:
                allowed = await self._judge_request(event["request"], event["resourceType"], is_navigation)
        except Unreadable as trouble:
            allowed = False
            if is_navigation:
                self.trouble = trouble
            else:
                self.refused[event["request"]["url"]] = trouble.reason
        verdict: dict[str, Any] = {"requestId": event["requestId"]}
        if not allowed:
            self.refusals += 1
            self.refused.setdefault(event["request"]["url"], _WOULD_SEND)
            # "Aborted" leaves the current page in place, where any other error would replace it.
            verdict["errorReason"] = "Aborted"
        elif not is_answer and (extra := self._session.headers_for(normalise(event["request"]["url"]) or "")):
            headers = {name.lower(): value for name, value in (*event["request"]["headers"].items(), *extra.items())}
            verdict["headers"] = [{"name": name, "value": value} for name, value in headers.items()]
        with contextlib.suppress(playwright.Error):
            await self._devtools.send("Fetch.continueRequest" if allowed else "Fetch.failRequest", verdict)

    async def _judge_request(self, request: dict[str, Any], kind: str, is_navigation: bool) -> bool:
        if not may_send(self.restraint, request["method"], kind, request["url"]):
            return False
        if not (is_navigation and self._navigating) and carries_form(request["url"], self.forms):
            return False
        if not is_navigation:
            await self._check_robots(normalise(request["url"]), kind)
            return True
        url = normalise(request["url"] + request.get("urlFragment", ""))
        if url is None:
            return False
        if not self._navigating:
            self.diverted.append(url)
            self.tried_to_leave.set()
            return False
        self.last_hop = url
        if not self._may_leave_site and url not in self._session.site:
            raise LeavesSite(url)
        await self._session.robots.check_allowed(url)
        return True

    async def _check_robots(self, url: str | None, kind: str) -> None:
        """robots.txt holds for the site's frames, prefetches and data, but not for what a page is drawn with."""
        if url is None or kind in _DRAWS_THE_PAGE or url not in self._session.site:
            return
        # The robots.txt of a host that only serves data is about crawling that host, not about pages that use it.
        if kind not in ("XHR", "Fetch") or origin(url) == origin(self.last_hop):
            await self._session.robots.check_allowed(url)

    def _judge_answer(self, event: dict[str, Any]) -> None:
        status = event.get("responseStatusCode")
        if status is None:
            return
        headers = {header["name"].lower(): header["value"] for header in event.get("responseHeaders", ())}
        if status in REDIRECT_STATUSES and "location" in headers:
            redirect_target(event["request"]["url"], headers["location"])
            return
        self._navigating = False
        if headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in headers:
            raise Blocked(f"a bot wall stands in front of it (HTTP {status})", status=status)
        if status >= FIRST_ERROR_STATUS:
            raise http_error(status, headers)
        kind = media_type(headers.get("content-type", ""))
        if kind not in PAGE_TYPES or headers.get("content-disposition", "").lower().startswith("attachment"):
            raise NotHtml(f"it is a file of type `{kind}`, not a page")
        self.restraint, self.diverted, self.forms = Restraint.WATCHING, [], []
        self.refused.clear()
        self.tried_to_leave.clear()
