"""What a page holds besides its forms: its links, and the small print of its footer."""

from __future__ import annotations

import re

from cosmic_frontends.dom.elements import INLINE, Element, attribute, markers, text_of, tidy
from cosmic_frontends.html.locating import Locating
from cosmic_frontends.html.survey import Survey
from cosmic_lang.cform.tree import PageLink, PageText

_BY_TAG = {
    "header": "header",
    "nav": "navigation",
    "main": "main",
    "aside": "aside",
    "footer": "footer",
    "dialog": "dialog",
}
_BY_ROLE = {
    "banner": "header", "navigation": "navigation", "main": "main", "complementary": "aside", "contentinfo": "footer",
    "dialog": "dialog", "alertdialog": "dialog",
}  # fmt: skip
_FOOTER_NAME = re.compile(r"(?<![\w-])(?:(?:site|page|global|main)[-_]?)?footer(?![a-z])|colophon")
_HEADER_NAME = re.compile(r"(?<![\w-])(?:(?:site|page|global|main)[-_]?)?header(?![\w-])|masthead")
_NOT_BLOCKS = INLINE | {"option"}
_IMAGES = ("img", "svg", "picture")
_LONGEST_LINK = 200
_LONGEST_HREF = 2000
_LONGEST_BUTTON = 60
_LONGEST_SMALL_PRINT = 600
_MOST_SMALL_PRINT = 40
_ADDRESS_SIGNS = re.compile(r"[\d©@]")


class PageParts:
    """Collects the links and the small print of one page."""

    def __init__(self, survey: Survey, locating: Locating) -> None:
        self._survey = survey
        self._locating = locating
        self._regions: dict[Element | None, str | None] = {None: None}
        self._footers: list[Element] = []

    def links(self) -> list[PageLink]:
        """Every link, and the buttons outside forms that act as privacy links."""
        links = []
        for element in self._survey.markup.tags.all("a", "button"):
            href = element.get("href")
            text = _shown_text(element)
            if href is None and not self._acts_as_privacy_link(element, text):
                continue
            image = next(element.iter(*_IMAGES), None) if len(element) else None
            if not text:
                alt = None if image is None else image.get("alt")
                text = tidy(element.get("aria-label") or element.get("title") or alt or "")
            link = PageLink(
                text, None if href is None else tidy(href[:_LONGEST_HREF]), self._region(element.getparent())
            )
            link.icon = image is not None or _is_image(element.getnext()) or _is_image(element.getprevious())
            self._locating.place(link, element)
            links.append(link)
        return links

    def _acts_as_privacy_link(self, element: Element, text: str) -> bool:
        """Consent tools hang their dialogs on buttons, and on anchors that lead nowhere."""
        if not 0 < len(text) <= _LONGEST_BUTTON or element.get("type") == "submit":
            return False
        return self._survey.read(text).has("page.privacy_link")

    def small_print(self) -> list[PageText]:
        """The footer's paragraphs that may hold an address or a copyright line. Call it after `links`."""
        for footer in self._survey.markup.tags.all("footer", "address"):
            self._region(footer)
        texts: dict[str, PageText] = {}
        blocks = (block for footer in self._footers for block in footer.iter() if block.tag not in _NOT_BLOCKS)
        for block in blocks:
            text = _own_text(block)
            if text not in texts and _ADDRESS_SIGNS.search(text):
                texts[text] = PageText(text, "footer")
                self._locating.place(texts[text], block)
            if len(texts) == _MOST_SMALL_PRINT:
                break
        return list(texts.values())

    def _region(self, element: Element | None) -> str | None:
        """A footer or a dialog colours all that it holds. Otherwise the nearest landmark decides."""
        regions, unknown = self._regions, []
        while element is not None and element not in regions:
            unknown.append(element)
            element = element.getparent()
        region = regions[element]
        for ancestor in reversed(unknown):
            if region not in ("footer", "dialog") and (own := _landmark(ancestor)):
                if own == "footer" and next(ancestor.iterancestors("article", "blockquote"), None) is not None:
                    own = region or "main"
                if not (region == "header" and own == "navigation") and not (region == "main" and own == "header"):
                    region = own
                if region == "footer":
                    self._footers.append(ancestor)
            regions[ancestor] = region
        return region


def _landmark(element: Element) -> str | None:
    tag = element.tag
    if region := _BY_TAG.get(tag) or _BY_ROLE.get(attribute(element, "role")):
        return region
    if tag not in ("div", "section", "table", "td", "ul", "p"):
        return None
    names = markers(element)
    if ("footer" in names or "colophon" in names) and _FOOTER_NAME.search(names):
        return "footer"
    return "header" if "head" in names and _HEADER_NAME.search(names) else None


def _shown_text(link: Element) -> str:
    """An icon's own title counts only where nothing else is written."""
    text = text_of(link, _LONGEST_LINK)
    for icon in link.iter("svg") if len(link) else ():
        text = tidy(text.replace(text_of(icon), "", 1)) or text
    return text[:_LONGEST_LINK].rstrip()


def _is_image(element: Element | None) -> bool:
    return element is not None and element.tag in _IMAGES


def _own_text(block: Element) -> str:
    """A block's text without that of the blocks in it."""
    pieces = [block.text or ""]
    for child in block:
        pieces += [text_of(child, _LONGEST_SMALL_PRINT) if child.tag in INLINE else "", child.tail or ""]
    return tidy(" ".join(pieces))[:_LONGEST_SMALL_PRINT].rstrip()
