"""The blocks that stand beside a form, and which of them are plainly something else."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from cosmic_frontends.dom.elements import HEADINGS, INLINE, Element, attribute, is_dialog, markers, text_of, tidy
from cosmic_frontends.html.flow import Loose, Part
from cosmic_frontends.html.survey import Survey

TITLE, SHORT_TEXT, _LONGEST_NEIGHBOUR, _LONGEST_SMALL_PRINT = 60, 220, 700, 2500
"""Lengths, in characters."""
MOST_NEIGHBOURS = 12
LEADS_IN = ("kind.newsletter", "subscribe", "sign_up", "kind.registration", "kind.download")
SMALL_PRINT = ("by_acting", "withdrawal", "data_consent", "page.small_print")
_LONGEST_LABEL = 20
_MOST_HEADINGS, _MOST_PARAGRAPHS = 3, 6
_MENU_LINKS, _MOST_LINKS = 3, 9
_MENU_LINK_SHARE = 0.6
_LEGAL = re.compile(
    r"priva|gdpr|rgpd|rodo|consent|legal|disclaimer|terms|polit[iy]|prywat|osobn|adat(?:ved|kez)|integritet|tietosuoj"
    r"|persondata|personuppg|confidential"
)
"""In classes and addresses, which programmers write without accents and often in English."""
_OTHER_CONTENT = re.compile(r"comment-?list|comments-list|breadcrumb|copyright|(?<![a-z])(?:menu|navbar|social)")


@dataclass
class Neighbour:
    """A block beside the form, or a stretch of inline content."""

    survey: Survey
    parts: list[Part]

    @cached_property
    def elements(self) -> list[Element]:
        """Its parts that are elements."""
        return [part for part in self.parts if not isinstance(part, Loose)]

    @cached_property
    def text(self) -> str:
        """Its text, cut off if it is very long."""
        texts = (part.text if isinstance(part, Loose) else text_of(part, _LONGEST_SMALL_PRINT) for part in self.parts)
        return tidy(" ".join(texts))

    @cached_property
    def has_heading(self) -> bool:
        """Whether it is or holds a heading, other than one that merely labels a field."""
        if all(next(element.iter(*HEADINGS), None) is None for element in self.elements):
            return False
        return len(self.text) > _LONGEST_LABEL or not self.says("field.email") or self.says(*LEADS_IN, "receive")

    @property
    def is_title(self) -> bool:
        """Whether it is short enough to be a title or a slogan, rather than a sentence of an article."""
        return len(self.text) <= (2 * TITLE if self.text.endswith(".") else SHORT_TEXT)

    @property
    def is_message(self) -> bool:
        """Whether it is named as a message of success or failure."""
        visibility = self.survey.visibility
        return len(self.parts) == 1 and any(map(visibility.looks_like_message, self.elements))

    @cached_property
    def is_unknown(self) -> bool:
        """Whether it is in a language without phrase lists, so that only its place and its markup can speak for it."""
        return not self.survey.has_lists_for(self.text)

    @cached_property
    def looks_like_small_print(self) -> bool:
        """Whether, in such a language, it is prose that links to a legal page or is marked up as a notice."""
        if len(self.text) <= TITLE or not self.is_unknown or self.has_heading:
            return False
        inner = (part for element in self.elements for part in element.iter())
        return any(part.tag == "small" or _LEGAL.search(f"{markers(part)} {attribute(part, 'href')}") for part in inner)

    def says(self, *concepts: str) -> bool:
        """Whether any of the concepts occurs in its text."""
        return self.survey.read(self.text).has(*concepts)

    def holds_other_fields(self, own: set[Element]) -> bool:
        """Whether it holds a field of another form."""
        fields = (field for element in self.elements for field in self.survey.fields_under.get(element, ()))
        return any(field.element not in own for field in fields)

    def _count(self, *tags: str) -> int:
        return sum(1 for element in self.elements for _ in element.iter(*tags))

    def is_foreign(self) -> bool:
        """Whether it is a menu, an article or the like."""
        if len(self.text) > _LONGEST_SMALL_PRINT:
            return True
        for element in self.elements:
            if element.tag == "nav" or attribute(element, "role") == "navigation" or is_dialog(element):
                return True
            is_other_content = element.tag in ("article", "main") or _OTHER_CONTENT.search(markers(element))
            if is_other_content and not self.says(*LEADS_IN, *SMALL_PRINT):
                return True
        links = [text_of(link) for element in self.elements for link in element.iter("a")]
        if len(links) > _MOST_LINKS:
            return True
        if len(links) >= _MENU_LINKS and sum(map(len, links)) > _MENU_LINK_SHARE * len(self.text):
            return not self.says("by_acting")
        if self._count(*HEADINGS) > _MOST_HEADINGS or self._count("p") > _MOST_PARAGRAPHS:
            return True
        if len(self.text) > _LONGEST_NEIGHBOUR:
            return not (self.says("by_acting", "withdrawal", "data_consent") or self.looks_like_small_print)
        return self.says("page.copyright", "page.aside") and not self.says("agree", "withdrawal")


class Side:
    """An element's neighbours on one side, nearest first, up to one that is foreign."""

    def __init__(self, neighbours: Iterator[Neighbour], own: set[Element], room: int) -> None:
        self.is_open = False
        """Whether none is foreign, and all their text fits into the room."""
        self.near: list[Neighbour] = []
        """Those up to the first that does not fit. The others are read only if they are asked for."""
        self.length = 0
        self._further = _usable(neighbours, own)
        for neighbour in self._further:
            if neighbour is None:
                self.is_open = True
                break
            self.near.append(neighbour)
            self.length += len(neighbour.text)
            if self.length > room:
                break

    def __iter__(self) -> Iterator[Neighbour]:
        return chain(self.near, filter(None, self._further))


def _usable(neighbours: Iterator[Neighbour], own: set[Element]) -> Iterator[Neighbour | None]:
    """The neighbours up to the first that is something else, and then None if there was none such."""
    usable = 0
    for count, neighbour in enumerate(neighbours):
        if count >= 2 * MOST_NEIGHBOURS or usable >= MOST_NEIGHBOURS or neighbour.holds_other_fields(own):
            return
        if not neighbour.text or neighbour.is_message or any(e.tag == "head" for e in neighbour.elements):
            continue
        if neighbour.is_foreign():
            return
        usable += 1
        yield neighbour
    yield None


def sides_of(survey: Survey, node: Element, parent: Element, own: set[Element], room: int) -> tuple[Side, Side]:
    """What stands before and after an element. `room` is in characters."""
    before, after = (_neighbours(survey, node, parent, backwards=backwards) for backwards in (True, False))
    return Side(before, own, room), Side(after, own, room)


def _neighbours(survey: Survey, node: Element, parent: Element, *, backwards: bool) -> Iterator[Neighbour]:
    inline: list[Part] = []
    for part in _siblings(node, parent, backwards=backwards):
        if isinstance(part, Loose) or (part.tag in INLINE and part not in survey.fields_under):
            inline.append(part)
            if len(inline) < _LONGEST_NEIGHBOUR:
                continue
            return
        if inline:
            yield Neighbour(survey, inline[::-1] if backwards else inline)
            inline = []
        yield Neighbour(survey, [part])
    if inline:
        yield Neighbour(survey, inline[::-1] if backwards else inline)


def _siblings(node: Element, parent: Element, *, backwards: bool) -> Iterator[Part]:
    if backwards:
        for sibling in node.itersiblings(preceding=True):
            yield from _loose(sibling.tail, parent)
            yield sibling
        yield from _loose(parent.text, parent)
    else:
        yield from _loose(node.tail, parent)
        for sibling in node.itersiblings():
            yield sibling
            yield from _loose(sibling.tail, parent)


def _loose(text: str | None, parent: Element) -> list[Part]:
    return [Loose(text, parent)] if text and not text.isspace() else []
