"""What has been found on a site so far. Each form is kept once, with all the pages on which it stands."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from cosmic_frontends.browser.crawl.duplicates import Identity, identity, is_better, is_later_state, is_same_elsewhere
from cosmic_frontends.browser.crawl.timeout import PausableTimeout
from cosmic_frontends.browser.errors import Unreadable, understanding
from cosmic_frontends.browser.page.screenshots import take_picture, whole_page
from cosmic_frontends.browser.page.snapshot import snapshot
from cosmic_frontends.browser.page.summary import PageSummary
from cosmic_frontends.browser.page.tab import Tab
from cosmic_frontends.browser.results import LOST_FORM, Picture
from cosmic_frontends.dom.elements import common_ancestor, having
from cosmic_frontends.dom.parsing import parse_markup
from cosmic_frontends.net.urls import page_key
from cosmic_lang.cform.tree import Document, Form, LeftOut, Page, Unread


@dataclass(frozen=True, slots=True)
class PageReader:
    """How rendered pages become documents."""

    extract: Callable[[str, str], Document]
    """Given the HTML and its address."""
    enrich: Callable[[Document, bytes], Document] | None = None
    """Given a document with new forms, and a screenshot of its whole page."""
    pictures: bool = True


@dataclass(slots=True, eq=False)
class FoundForm:
    """A form, and the evidence of it."""

    form: Form
    urls: list[str]
    html: str
    picture: Picture | None
    route: tuple[str, ...]
    """What it took to bring it up, once the page had loaded."""


@dataclass(slots=True)
class FoundPage:
    """A page, and the forms that were best read on it."""

    url: str
    page: Page | None = None
    forms: list[FoundForm] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    left_out: dict[tuple[str | None, str], LeftOut] = field(default_factory=dict)
    """The controls that were in no form, in any of its states."""


class FormCollector:
    """Takes each state of each page, and keeps what is new in it."""

    def __init__(self, reader: PageReader) -> None:
        self.pages: dict[str, FoundPage] = {}
        self.lost: str | None = None
        """The first part of the site that was reached and could not be read, and why."""
        self.timeout = PausableTimeout()
        self._reader = reader
        self._by_identity: dict[Identity, FoundForm] = {}
        self._by_fingerprint: dict[frozenset[str], list[FoundForm]] = {}
        self._unread_reasons: set[str] = set()

    @property
    def forms(self) -> list[FoundForm]:
        """Every form, in the order of finding."""
        return [found for page in self.pages.values() for found in page.forms]

    def page_at(self, url: str) -> FoundPage:
        """The record of a page, begun if need be."""
        return self.pages.setdefault(page_key(url), FoundPage(url))

    def note_once(self, url: str, reason: str) -> None:
        """Record that a part of a page was not read, unless that has been said of another page."""
        if reason not in self._unread_reasons:
            self._unread_reasons.add(reason)
            self.page_at(url).unread.append(Unread(reason))

    def note_loss(self, reason: str) -> None:
        """Record that the visit must not pass. The reason begins with one of `LOSSES`."""
        self.lost = self.lost or reason

    async def record(self, tab: Tab, seen: PageSummary, route: tuple[str, ...]) -> None:
        """Read the forms of the page as it now stands, unless they are known."""
        if seen.fingerprint not in self._by_fingerprint:
            worth_reading = seen.fingerprint or not self.pages
            self._by_fingerprint[seen.fingerprint] = await self._read(tab, seen.url, route) if worth_reading else []
        for found in self._by_fingerprint[seen.fingerprint]:
            if page_key(seen.url) not in map(page_key, found.urls):
                found.urls.append(seen.url)

    async def _read(self, tab: Tab, url: str, route: tuple[str, ...]) -> list[FoundForm]:
        await tab.finish_loading()
        html = await snapshot(tab)
        try:
            document = await self._understand(partial(self._reader.extract, html, url))
        except Unreadable as trouble:
            self.note_loss(f"{LOST_FORM} on `{url}`: {trouble.reason}")
            raise
        identities = {form.name: identity(form) for form in document.forms}
        here = self.page_at(url)
        if self._reader.enrich and any(self._is_news(form, here) for form in document.forms):
            try:
                document = await self._understand(partial(self._reader.enrich, document, await whole_page(tab)))
            except Unreadable as trouble:
                self.note_loss(f"{LOST_FORM} by the vision model on `{url}`: {trouble.reason}")
                here.unread.append(Unread(f"`{url}` was read without the vision model: {trouble.reason}"))
        for page in document.pages:
            self._keep_page(here, page)
        present: list[FoundForm] = []
        for form in document.forms:
            key = identities.get(form.name) or identity(form)
            found = self._by_identity.get(key) or self._same_as(form, here, present)
            if found is None or is_better(form, found.form):
                picture = await take_picture(tab, form) if self._reader.pictures else None
                found = found or FoundForm(form, [url], "", None, ())
                found.form, found.html, found.picture, found.route = form, _markup(html, form), picture, route
                self._file_under(here, found)
            self._by_identity[key] = found
            present.append(found)
        return present

    async def _understand(self, work: Callable[[], Document]) -> Document:
        with understanding():
            return await self.timeout.aside(work)

    def _is_news(self, form: Form, here: FoundPage) -> bool:
        known = self._by_identity.get(identity(form)) or self._same_as(form, here, [])
        return known is None or is_better(form, known.form)

    def _same_as(self, form: Form, here: FoundPage, present: list[FoundForm]) -> FoundForm | None:
        earlier_states = (found for found in here.forms if found not in present and is_later_state(form, found.form))
        elsewhere = (found for found in self.forms if is_same_elsewhere(form, found.form))
        return next(earlier_states, None) or next(elsewhere, None)

    def _file_under(self, here: FoundPage, found: FoundForm) -> None:
        """A form belongs to the page on which it was best read, since its selectors and boxes are that page's."""
        if found not in here.forms:
            for page in self.pages.values():
                page.forms = [other for other in page.forms if other is not found]
            here.forms.append(found)

    def _keep_page(self, here: FoundPage, page: Page) -> None:
        unread = [part for part in page.parts if isinstance(part, Unread)]
        # The same unread widget may stand on every page.
        here.unread += [part for part in unread if part.reason not in self._unread_reasons]
        self._unread_reasons.update(part.reason for part in unread)
        page.parts = [part for part in page.parts if not isinstance(part, Unread)]
        here.left_out |= {(entry.selector, entry.control): entry for entry in page.left_out}
        if here.page is None or len(page.parts) > len(here.page.parts):
            here.page = page


def _markup(html: str, form: Form) -> str:
    """The smallest element of a snapshot that holds all of a form."""
    selectors = {item.selector for item in form.items}
    measured = having(parse_markup(html, "snapshot").root, "data-cformc-selector")
    parts = [element for element in measured if element.get("data-cformc-selector") in selectors]
    return common_ancestor(parts).node.html if parts else ""
