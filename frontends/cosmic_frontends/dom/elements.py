"""Small questions about elements."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain

from turbohtml.etree import ElementView

Element = ElementView

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
INLINE = frozenset((
    "a", "abbr", "b", "bdi", "bdo", "big", "br", "cite", "code", "data", "del", "dfn", "em", "font", "i", "img", "ins",
    "kbd", "mark", "nobr", "picture", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "svg",
    "time", "tt", "u", "var",
))  # fmt: skip
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe\uffff\ue000-\uf8ff]"
    "|(?<=[a-zA-Z])[\u200c\u200d]"  # Emoji and some scripts need their joiners.
)


def tidy(text: str) -> str:
    """Text as it is displayed: single spaces, composed accents, no soft hyphens, icon glyphs or control characters."""
    text = " ".join((text if text.isascii() else unicodedata.normalize("NFC", text)).split())
    return text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())


def texts_in(element: Element) -> Iterator[str]:
    """The text nodes inside an element."""
    return element.node.strings


def text_of(element: Element, most: int = 2000) -> str:
    """An element's text, cut off soon after `most` characters, so that asking of a large one is cheap."""
    pieces = []
    for piece in element.node.stripped_strings:
        pieces.append(piece)
        most -= len(piece)
        if most < 0:
            break
    return tidy(" ".join(pieces))


def attribute(element: Element, name: str) -> str:
    """A keyword attribute's value, trimmed and in lower case."""
    value = element.node.attr(name)  # Twice as fast as `element.get`.
    return value.strip().lower() if value else ""


def markers(element: Element) -> str:
    """An element's id and classes, in lower case."""
    node = element.node
    return f"{node.attr('id') or ''} {node.attr('class') or ''}".lower()


def lineage(element: Element) -> Iterator[Element]:
    """An element, and then its ancestors."""
    return chain((element,), element.iterancestors())


def offset_of(element: Element) -> int:
    """Where an element's start tag stands in the text. One that the parser implied stands at 0."""
    location = element.node.source_location
    return location.start_tag.start_offset if location else 0


def select(element: Element, selector: str) -> list[Element]:
    """The descendants that a CSS selector finds, in document order."""
    return list(map(Element, element.node.select(selector)))


def texts_with(root: Element, signs: str) -> list[str]:
    """The text nodes that hold one of some characters, outside code samples."""
    has_sign = re.compile(f"[{re.escape(signs)}]").search
    found = list(filter(has_sign, root.node.strings))
    samples = {text for sample in root.node.select("pre, code, textarea") for text in sample.strings} if found else ()
    return [text for text in found if text not in samples]


def common_ancestor(elements: Iterable[Element]) -> Element:
    """The lowest element that holds, or is, each of the elements."""
    first, *others = elements
    line = list(lineage(first))
    heights = {ancestor: height for height, ancestor in enumerate(line)}
    highest = 0
    for element in others:
        highest = max(highest, next((heights[up] for up in lineage(element) if up in heights), len(line) - 1))
    return line[highest]


def is_dialog(element: Element) -> bool:
    """Whether an element is a dialog by its tag or role."""
    return element.tag == "dialog" or attribute(element, "role") in ("dialog", "alertdialog")


def having(root: Element, name: str) -> list[Element]:
    """The elements of a page that have an attribute, in document order."""
    return select(root, f"[{name}]")
