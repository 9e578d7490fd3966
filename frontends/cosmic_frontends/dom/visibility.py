"""What a visitor does not see: hidden elements, traps for robots, and messages that wait for a submission."""

import re
from functools import lru_cache

from cosmic_frontends.dom.elements import Element, attribute, markers
from cosmic_frontends.dom.parsing import Markup
from cosmic_frontends.dom.styles import conceals, declared, length

_OFFSETS = ("left", "top", "right", "margin-left", "margin-top", "margin-right", "text-indent")
_NO_ROOM = ((0, ""), (0, "px"), (1, ""), (1, "px"))
_HIDING_CLASSES = frozenset(("hidden", "hide", "d-none", "is-hidden", "u-hidden", "ng-hide", "invisible", "js-hidden"))
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid)")
_TRAP = re.compile(
    r"honey[-_ ]?(?:pot|field|trap)|(?<![a-z\d])(?:honey|hp)(?![a-z\d])|hpot|bot[-_]?(?:field|trap|check)|gotcha"
    r"|antispam|no[-_]?spam|spam[-_]?trap|validation[-_]container|(?:g-re|h-)captcha-response|\bb_[0-9a-f]{12}"
)
_MESSAGE = re.compile(
    r"success|(?<!no-)error|thank|invalid|(?:form|w)[-_]+(?:done|fail)|fail(?:ed|ure)|response-output|mce-responses"
    r"|confirmation[-_]?(?:m|wrap)|validation[-_]?(?:m|advice|summary)|submitted|(?<![a-z])subscribed"
)
_NOT_A_MESSAGE = re.compile(r"(?:btn|button|text|bg|has|border)-(?:outline-)?(?:success|error)|ng-\S+|hide-on-\S+")


class Visibility:
    """Tells hidden from shown. On a rendered page the browser's word is taken; elsewhere the markup is judged."""

    def __init__(self, markup: Markup) -> None:
        self.rendered = markup.is_rendered
        self._concealed = markup.concealed

    def hides(self, element: Element) -> bool:
        """Whether an element is not displayed on load, its ancestors aside."""
        return self.surely_hides(element) or (not self.rendered and _has_hiding_class(element))

    def surely_hides(self, element: Element) -> bool:
        """The same, without guessing what a class means whose style sheet is not at hand."""
        stated = element.node.attr
        if self.rendered:
            return stated("data-cformc-hidden") is not None
        if stated("hidden") is not None or stated("popover") is not None:
            return True
        if element.tag == "dialog" and stated("open") is None:
            return True
        if not stated("style"):
            return (element, "display") in self._concealed or (element, "visibility") in self._concealed
        return self._is_styled_away(element, "display") or self._is_styled_away(element, "visibility")

    def is_off_screen(self, element: Element) -> bool:
        """Whether a style moves an element out of sight, or leaves it no room."""
        if not element.get("style"):
            return (element, "left") in self._concealed
        is_moved = any(self._is_styled_away(element, name) for name in _OFFSETS)
        return is_moved or length(element, "width") in _NO_ROOM or length(element, "height") in _NO_ROOM

    def _is_styled_away(self, element: Element, name: str) -> bool:
        inline, important = declared(element, name), self._concealed.get((element, name))
        if inline is None or (important and not inline.important):
            return important is not None
        return conceals(name, inline.value)

    def looks_like_message(self, element: Element) -> bool:
        """Whether an element is named as a message of success or failure. A displayed one is none."""
        if self.rendered and not self.hides(element):
            return False
        return _names_message(f"{markers(element)} {element.tag if '-' in element.tag else ''}")


@lru_cache(maxsize=4096)
def _names_message(names: str) -> bool:
    return bool(_MESSAGE.search(names) and _MESSAGE.search(_NOT_A_MESSAGE.sub("", names)))


def _has_hiding_class(element: Element) -> bool:
    classes = attribute(element, "class")
    return not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_WHEN_WIDE.search(classes)


def is_named_as_trap(element: Element) -> bool:
    """Whether an element's name, id or class marks it as a honeypot."""
    return bool(_TRAP.search(f"{markers(element)} {attribute(element, 'name')}"))
