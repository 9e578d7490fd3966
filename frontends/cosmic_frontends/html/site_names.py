"""The names that a site goes by, from its title, metadata, address, logo and copyright line."""

import re

from cosmic_frontends.dom.elements import attribute, select, text_of, texts_with, tidy
from cosmic_frontends.dom.index import TagIndex
from cosmic_frontends.dom.parsing import Markup
from cosmic_frontends.html.survey import Survey
from cosmic_frontends.net.hosts import owner_name

_NAME_METADATA = ("og:site_name", "application-name", "apple-mobile-web-app-title", "twitter:site", "publisher")
_TITLE_BREAK = re.compile(r" [-–—·•»:]{1,2} |\||: ")
_HOST = re.compile(r"(?:https?:)?//([\w.-]{1,200})")
_COPYRIGHT = re.compile(r"©[\s\d,–-]{0,20}(?:by )?([^\W\d][^.,|©\d]{1,40})")
_LOGO = re.compile(r"\b(?:logo|home|homepage)\b", re.IGNORECASE)
_PUBLISHER = re.compile(
    r'"(?:Organization|WebSite|NewsMediaOrganization)"[^{}]{0,300}?"name"\s{0,3}:\s{0,3}"([^"\\]{2,60})"'
)
_NO_NAME = ("sign_up", "terms", "name.foreign")
_LONGEST_NAME = 40
_MOST_WORDS = 3
_MOST_OF_A_KIND = 3


def site_names(survey: Survey, source: str) -> tuple[str, ...]:
    """Candidates for the site's name. They count only where the form's own text has them."""
    tags = survey.markup.tags
    names = []
    for meta in tags.all("meta"):
        key = attribute(meta, "property") or attribute(meta, "name")
        if key in _NAME_METADATA:
            names += _TITLE_BREAK.split(meta.get("content") or "")[:1]
    names += filter(None, map(_host_name, [source, *own_addresses(tags)]))
    names += _published_by(survey.markup)
    guesses = []
    for title in tags.all("title")[:1]:
        guesses += _names_in_title(survey, text_of(title))
    guesses += [_LOGO.sub("", logo.get("alt") or "") for logo in select(survey.root, "img[alt*=logo i]")[:1]]
    notices = texts_with(survey.root, "©")[-_MOST_OF_A_KIND:]
    guesses += [match[1] for notice in notices if (match := _COPYRIGHT.search(tidy(notice)))]
    names += [guess for guess in guesses if len(guess) <= _LONGEST_NAME and not _is_generic(survey, guess)]
    return tuple(dict.fromkeys(name for name in map(tidy, names) if 1 < len(name) <= _LONGEST_NAME))


def own_addresses(tags: TagIndex) -> list[str]:
    """The addresses that a page gives for itself."""
    addresses = [link.get("href") for link in tags.all("link") if attribute(link, "rel") == "canonical"]
    metadata = (
        meta for meta in tags.all("meta") if (attribute(meta, "property") or attribute(meta, "name")) == "og:url"
    )
    return list(filter(None, [*addresses, *(meta.get("content") for meta in metadata)]))


def _names_in_title(survey: Survey, title: str) -> list[str]:
    """Its first and last part, unless the first is the page's own heading and the last could be the site."""
    first, *others = map(tidy, _TITLE_BREAK.split(title))
    if not others:
        return []
    last = others[-1]
    is_heading = any(text_of(heading) == first for heading in survey.markup.tags.all("h1")[:_MOST_OF_A_KIND])
    is_a_name = len(last.split()) <= _MOST_WORDS and not _is_generic(survey, last)
    return [last] if is_heading and is_a_name else [first, last]


def _host_name(address: str) -> str | None:
    host = _HOST.match(address.strip())
    name = owner_name(host[1]) if host else None
    return name if name and not name.isdigit() else None


def _published_by(markup: Markup) -> list[str]:
    described = [script.code for script in markup.scripts if "ld+json" in script.type]
    return [name for code in described[:_MOST_OF_A_KIND] for name in _PUBLISHER.findall(code)[:_MOST_OF_A_KIND]]


def _is_generic(survey: Survey, guess: str) -> bool:
    """`Newsletter` or `Create an account` in a title names the page, and not the site."""
    concepts = survey.read(tidy(guess)).concepts
    return any(concept.startswith(("kind.", "field.")) or concept in _NO_NAME for concept in concepts)
