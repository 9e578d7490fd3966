"""Where a link leads, by its words and its address, and whether a notice there is the site's own."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from cosmic_frontends.annotators.wording import lists
from cosmic_frontends.nlp.sentences import Sentence
from cosmic_lang.cform import tree
from cosmic_lang.text.patterns import lazy_pattern
from cosmic_lang.text.phrases import Phrase, PhraseBook
from cosmic_lang.text.words import name_parts, spaced, words_of

_ADDRESS = lazy_pattern(r"(?:(\w+):)?(?://(?:[^/?#@]*@)?([^/?#:]*)[^/?#]*)?([^?#]*)(?:\?([^#]*))?(?:#(.*))?", re.DOTALL)
_HOME_PATH = lazy_pattern(r"/?(?:[a-z]{2}(?:[-_][a-z]{2})?/?)?(?:(?:index|home|default)(?:\.\w+)?/?)?", re.IGNORECASE)
_HOME_FILE = lazy_pattern(r"(?:^|(.*[/\\]))(?:index|home|homepage|default)\.\w+$", re.IGNORECASE)
_LONGEST_TITLE = 20
"""In words. A longer link is a teaser."""
_MOST_OTHER_WORDS = 3
"""What a notice's title may hold besides: a brand's name, or `opens in a new tab`."""
_FEWEST_OWN_LINKS = 4
_HAVE_OWNERS = ("privacy_notice", "terms")

_Leads = dict[str, bool]
"""Destinations, and whether each is in doubt."""


class _Address(NamedTuple):
    scheme: str
    host: str
    path: str
    query: str
    fragment: str


class LinkReader:
    """Reads the links of one page and of its forms, or those of a bare form."""

    def __init__(self, block: tree.Page | tree.Form, names: Sequence[str], address: str | None) -> None:
        self._block = block
        self._names = names
        self._addresses = [each for each in (address, block.source) if each]
        self._owners: dict[str | None, tree.Tag | None] = {}

    def read_item(self, item: tree.Item, form: tree.Form) -> None:
        """Annotate a link or a button of a form."""
        item.leads = self._leads(item.text, item.href, in_form=True)
        if item.href and any(tag.name in _HAVE_OWNERS for tag in item.leads) and not item.owner:
            around = next((each.text for each in form.items if each.name == item.within), item.text)
            named = [node.name for each in form.items for node in each.metadata if isinstance(node, tree.Controller)]
            item.owner = self._owners[item.href] = self._owner(item.href, around, named, standing=False)

    def read_page_link(self, link: tree.PageLink) -> None:
        """Annotate a link of the page."""
        if not _may_lead(link.text, link.href or ""):
            return
        link.leads = self._leads(link.text, link.href, in_form=False)
        if link.href and any(tag.name in _HAVE_OWNERS for tag in link.leads) and not link.owner:
            standing = link.region in ("header", "navigation", "footer")
            known = link.href in self._owners and not standing
            link.owner = self._owners[link.href] if known else self._owner(link.href, link.text, (), standing=standing)

    def _leads(self, text: str, href: str | None, *, in_form: bool) -> list[tree.Tag]:
        found = _destinations(text, href or "", in_form)
        if "opt_out" in found and href in self._notice_addresses:
            found = found | {"privacy_notice": False}
        return [tree.Tag(name, doubt) for name, doubt in found.items()]

    def _owner(self, href: str, text: str, controllers: Sequence[str], *, standing: bool) -> tree.Tag | None:
        """A `standing` link is part of the site's frame, where a notice on another host is that of a parent company."""
        address = _split(href)
        if not address.host or (owner := _owner_name(address.host)) in self._own_names:
            return None
        words = _read(text)
        is_named = owner in "".join(words.words)
        if _read(f"{address.host} {address.path}").has("provider"):
            return tree.Tag("third")
        if words.has("service") and not standing:
            return tree.Tag("third", not is_named)
        if standing or not is_named or any(owner in "".join(words_of(name)) for name in controllers):
            return None
        return tree.Tag("third", words.has("title"))

    @cached_property
    def _links(self) -> list[tree.PageLink]:
        parts = self._block.parts if isinstance(self._block, tree.Page) else []
        return [part for part in parts if isinstance(part, tree.PageLink)]

    @cached_property
    def _notice_addresses(self) -> set[str | None]:
        """Those of the page's links to the top of a privacy notice."""
        titled = (link.href for link in self._links if link.href and _read(link.text).has("title"))
        return {
            href
            for href in titled
            if (parts := _split(href)).path.strip("/") and not parts.fragment and parts.scheme != "javascript"
        }

    @cached_property
    def _own_names(self) -> set[str]:
        """From the page's own address, the names that it goes by, and the host that most of its links lead to."""
        hosts = [_split(address).host for address in self._addresses]
        linked = Counter(_split(link.href).host for link in self._links if link.href)
        hosts += [host for host, count in linked.most_common(1) if count >= _FEWEST_OWN_LINKS]
        return {*map(_owner_name, filter(None, hosts)), *("".join(words_of(name)) for name in self._names)}


def is_home(source: str | None, address: str | None) -> tree.Truth:
    """Whether a page is its site's first. A file's name can tell only in the folder that was checked."""
    for each in (source, address):
        if each and (parts := _split(each)).host:
            return not parts.query and _HOME_PATH.fullmatch(parts.path) is not None
    if address == "/":
        return True
    found = _HOME_FILE.search(source or "")
    return bool(found) and ("maybe" if found and found[1] else True)


def _may_lead(text: str, href: str) -> bool:
    """A quick look, which spares most of a page's links the close one."""
    named, addressed = _telling_books()
    return bool(named.candidates(words_of(text)) or addressed.candidates(name_parts(unquote(href))))


@lru_cache(maxsize=1 << 13)
def _destinations(text: str, href: str, in_form: bool) -> _Leads:
    address = _split(href)
    words = _read(text)
    if len(words.words) > _LONGEST_TITLE:
        return {}
    where = _read(spaced(unquote(f"{address.path} {address.fragment}")))
    is_article = _read(spaced(address.path.rstrip("/").rpartition("/")[0])).has("section")
    found = {name[5:]: False for name in words.hits if name.startswith("text.")}
    if "opt_out" in found or "limit_use" in found:
        return {} if is_article and not words.has("choice") else found | _detours(address, where)
    if is_article:
        found = {}
    else:
        found |= {name[8:]: False for name in where.hits if name.startswith("address.")}
    doubt = _notice_doubt(words, address, is_article=is_article, in_form=in_form)
    if "collection_notice" in found or "health_notice" in found:
        doubt = False
    if doubt is None:
        return found
    if words.has("california") or where.has("california"):
        found["california_notice"] = False
    return {"privacy_notice": doubt} | found


def _notice_doubt(words: Sentence, address: _Address, *, is_article: bool, in_form: bool) -> bool | None:
    """Whether it is doubtful that a link leads to a privacy notice, or None if it does not."""
    others = _other_words(words)
    if words.has("title") and others <= (0 if is_article else _MOST_OTHER_WORDS):
        return False
    if is_article or words.has("settings"):
        return None
    segments = [_read(spaced(unquote(each))) for each in (*address.path.split("/"), address.query, address.fragment)]
    if any(each.has("title", "topic") and _other_words(each) <= each.has("title") * 2 for each in segments):
        return False
    if words.has("topic", "data") and (not others or (in_form and address.scheme != "mailto")):
        return False
    hinted = any(each.has("title", "topic") and _other_words(each) <= 1 for each in (words, *segments))
    return True if hinted or words.has("title", "data") or _read(address.host).has("topic") else None


def _detours(address: _Address, where: Sentence) -> _Leads:
    """What the address of a link for making choices shows that it opens instead."""
    found = ["email"] if address.scheme == "mailto" else []
    found += ["ad_industry"] if _read(address.host).has("industry") else []
    found += ["login"] if where.has("login") else []
    if not (where.has("request") or (address.fragment and address.fragment[0] not in "/!") or address.query):
        found += ["cookie_notice"] if where.has("cookies") else ["privacy_notice"] if where.has("title") else []
    return dict.fromkeys(found, False)


def _other_words(sentence: Sentence) -> int:
    known = {index for hit in sentence.all("title", "topic", "data", "filler", "california") for index in range(*hit)}
    return sum(index not in known and not word.isdigit() for index, word in enumerate(sentence.words))


def _split(href: str) -> _Address:
    found = _ADDRESS.fullmatch(href.strip())
    scheme, host, *rest = found.groups("") if found else ("",) * 5
    return _Address(scheme.lower(), host.lower(), *rest)


def _owner_name(host: str) -> str:
    from cosmic_frontends.net.hosts import owner_name

    return "".join(words_of(owner_name(host) or host))


@lru_cache(maxsize=1 << 13)
def _read(text: str) -> Sentence:
    return Sentence(text, [_book()])


@cache
def _book() -> PhraseBook:
    return PhraseBook(_phrases())


@cache
def _telling_books() -> tuple[PhraseBook, PhraseBook]:
    """The phrases without one of which a link leads nowhere: for its words, and for its address."""
    named = [phrase for phrase in _phrases() if phrase.concept.startswith(("title", "topic", "data", "text."))]
    addressed = [phrase for phrase in _phrases() if phrase.concept.startswith(("title", "topic", "address."))]
    return PhraseBook(named), PhraseBook(addressed)


@cache
def _phrases() -> list[Phrase]:
    tables = lists.load("links.toml")
    listed = {f"{table}.{name}": each for table in ("text", "address") for name, each in tables[table].items()}
    return lists.phrases_of(tables["words"] | listed, tables["sets"])
