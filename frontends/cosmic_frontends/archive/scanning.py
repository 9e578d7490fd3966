"""The first pass: reads the forms of each page as it streams by, and notes every other response."""

import hashlib
import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from cosmic_frontends.archive.entries import Entry, Kind, Reading, packed
from cosmic_frontends.archive.formats.reading import read_part
from cosmic_frontends.archive.records import WHOLE_FILE, Damage, Part, Response
from cosmic_frontends.browser.crawl.duplicates import identity
from cosmic_frontends.browser.crawl.policy_links import PRIVACY_ADDRESS, names_policy_elsewhere, rank
from cosmic_frontends.browser.results import LOST_FORM, Link
from cosmic_frontends.decoding import decode_html
from cosmic_frontends.html.excerpts import form_markup
from cosmic_frontends.html.screening import may_hold_form
from cosmic_frontends.net.exchange import HTML_TYPES, REDIRECT_STATUSES
from cosmic_frontends.net.urls import Site, normalise, page_key, resolve
from cosmic_lang.cform.printer import print_document
from cosmic_lang.cform.tree import Captured, Document, Form, PageLink, Unread
from cosmic_lang.diagnostics import CformcError, FatalError, RetryableError

Extract = Callable[[str, Entry], Document]
"""Given a page's HTML and its entry."""

_PAGE_STATUSES = (200, 203)
_UNTYPED = ("", "application/octet-stream", "text/plain", "unknown", "unk")
_HEAD_BYTES = 2**15
_MOST_POLICY_LINKS = 8
_MARKUP = re.compile(
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff|[\s\0]|<!--.*?-->|<\?xml[^>]*>)*+"
    rb"<\0?(?:!\0?d|h\0?t\0?m|(?:head|body|title|meta|form|div|script|link|section|main|p|h1)\b)",
    re.IGNORECASE | re.DOTALL,
)
_LANGUAGE = re.compile(rb"<html\b[^>]{0,500}?\slang=[\"']?([a-z]{2,3})\b", re.IGNORECASE)
_TITLE = re.compile(rb"<title\b[^>]*>([^<]{1,300})", re.IGNORECASE)
_TITLE_JOINT = re.compile(r"\s[-–—·•»]\s|[|:]")


class Scanner:
    """Reads any number of parts with one annotator."""

    def __init__(self, extract: Extract) -> None:
        self._extract = extract

    def scan(self, part: Part) -> Iterator[Entry]:
        """An entry for each response. Raises `CformcError` if the file itself cannot be read."""
        known: dict[str, set[str]] = defaultdict(set)
        for record in read_part(part, _may_be_page):
            url = normalise(record.url)
            site = part.site or (str(Site.of(url)) if url else "")
            if isinstance(record, Damage):
                yield Entry(site, url or record.url, "damaged", record.place, trouble=record.reason)
            elif url:
                entry = _noted(record, site, url)
                yield self._with_content(entry, record, known[site]) if entry.kind == "page" else entry
            elif _kind_of(record) == "page":
                trouble = "its address is not an http or https one of at most 2,000 characters"
                yield Entry("", record.url[:200], "damaged", record.place, trouble=trouble)

    def reread(self, entry: Entry, response: Response) -> Entry:
        """A revisit as a page, given the response that it repeats."""
        return self._with_content(entry._replace(kind="page"), response, set())

    def _with_content(self, entry: Entry, response: Response, known: set[str]) -> Entry:
        body, charset = response.body or b"", response.charset
        declared = _LANGUAGE.search(body, 0, _HEAD_BYTES)
        entry = entry._replace(
            language=declared[1].decode().lower() if declared else "", policy_rank=_policy_rank(entry.url, body)
        )
        # The first page is read in any case, for its links and for the rules about whole pages.
        is_worth_reading = is_home(entry.url) or may_hold_form(body)
        if not is_worth_reading and entry.policy_rank < PRIVACY_ADDRESS:
            return entry
        try:
            text = decode_html(body, entry.source, charset)
            reading = self._read(entry, text, known) if is_worth_reading else None
        except FatalError:
            raise
        except RetryableError as error:
            return entry._replace(kind="damaged", trouble=f"{LOST_FORM}: {error.diagnostics[0].message}")
        except CformcError as error:
            # Servers call all sorts of files HTML.
            if error.diagnostics[0].code == "binary-file" and entry.place.member != WHOLE_FILE:
                return entry._replace(kind="file")
            return entry._replace(kind="damaged", trouble=error.diagnostics[0].message)
        except Exception as error:
            # Among a billion pages one will find a fault of ours, and it must not cost the others.
            return entry._replace(kind="damaged", trouble=f"cformc itself failed on it: {error!r}")
        return entry._replace(
            reading=reading, packed_text=packed(text) if entry.policy_rank >= PRIVACY_ADDRESS else b""
        )

    def _read(self, entry: Entry, text: str, known: set[str]) -> Reading | None:
        document = self._extract(text, entry)
        (page,), forms = document.pages, document.forms
        identities = [*map(identity_of, forms), *(part.reason for part in page.parts if isinstance(part, Unread))]
        if known.issuperset(identities) and not is_home(entry.url):
            return Reading(identities, "", [], []) if identities else None
        known.update(identities)
        page.site = entry.site
        for block in (page, *forms):
            block.captured = captured(entry)
        links = _policy_links(entry.url, [part for part in page.parts if isinstance(part, PageLink)])
        return Reading(identities, print_document(document), [form_markup(text, form) for form in forms], links)


def notes_of(part: Part) -> Iterator[Entry]:
    """An entry for each whole response, with no page read."""
    for record in read_part(part, _may_be_page):
        if isinstance(record, Response) and (url := normalise(record.url)):
            yield _noted(record, part.site or str(Site.of(url)), url)


def is_home(url: str) -> bool:
    """Whether an address is that of a site's first page."""
    return not re.search("[/?]", page_key(url)[2:])


def identity_of(form: Form) -> str:
    """The same for forms with the same words and controls."""
    traits = "\n".join(sorted(map(repr, identity(form))))
    hidden = sorted((each.category, each.field) for each in form.hidden)
    return hashlib.sha256(f"{traits}{hidden}".encode(errors="replace")).hexdigest()[:16]


def captured(entry: Entry) -> Captured | None:
    """When and where an entry was captured. A saved file is its own source, and needs no such line."""
    place = entry.place
    return None if place.member == WHOLE_FILE else Captured(entry.time, place.file, place.offset, place.skip)


def _may_be_page(status: int, media_type: str) -> bool:
    return status in _PAGE_STATUSES and (media_type in HTML_TYPES or media_type in _UNTYPED)


def _kind_of(response: Response) -> Kind:
    if response.status in REDIRECT_STATUSES and response.header("location"):
        return "redirect"
    if response.revisit:
        return "revisit"
    if response.status not in _PAGE_STATUSES:
        return "error"
    if not response.body:
        return "file"
    return "page" if response.media_type in HTML_TYPES or _MARKUP.match(response.body) else "file"


def _noted(response: Response, site: str, url: str) -> Entry:
    kind, record_id, target = _kind_of(response), response.record_id, None
    if kind == "redirect":
        target = resolve(url, response.header("location"))
    elif response.revisit:
        record_id, target = response.revisit.record_id, normalise(response.revisit.url) or url
    facts = (response.time, response.status, response.media_type, record_id, response.digest, target or "")
    is_document = kind == "file" and response.media_type in ("application/pdf", "text/plain")
    return Entry(site, url, kind, response.place, *facts, policy_rank=rank(Link(url)) if is_document else 0)


def _policy_rank(url: str, body: bytes) -> int:
    found = _TITLE.search(body, 0, _HEAD_BYTES)
    title = html.unescape(found[1].decode(errors="replace")) if found else ""
    return max(rank(Link(url, piece)) for piece in _TITLE_JOINT.split(title))


def _policy_links(url: str, links: list[PageLink]) -> list[tuple[int, str]]:
    site, ranks = Site.of(url), dict[str, int]()
    for each in links:
        # Few links come this far, and resolving an address costs more than ranking it.
        if each.href and _sounds_legal(each) and (target := resolve(url, each.href)):
            link = Link(target, each.text, each.region or "main")
            # A link to `#` opens a dialog, and does not make the form's own page the policy.
            if page_key(target) != page_key(url) and (target in site or names_policy_elsewhere(link)):
                ranks[target] = max(rank(link), ranks.get(target, 0))
    return sorted(((score, target) for target, score in ranks.items() if score), reverse=True)[:_MOST_POLICY_LINKS]


def _sounds_legal(link: PageLink) -> bool:
    try:
        return rank(Link(link.href or "", link.text)) > 0
    except ValueError:
        return False
