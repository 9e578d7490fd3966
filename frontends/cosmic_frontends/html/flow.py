"""A block of a page as a visitor reads it: runs of text and controls, in order."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cosmic_frontends.dom.elements import HEADINGS, INLINE, Element, attribute, text_of, tidy
from cosmic_frontends.dom.templates import TEMPLATE, UNSLOTTED
from cosmic_frontends.html.controls import BOX_ROLES, Control
from cosmic_frontends.html.survey import Survey

_UNREAD_TAGS = frozenset((
    "head", "title", "svg", "noscript", "nav", "datalist", "select", "textarea", "iframe", "video", "audio", "canvas",
    "object", TEMPLATE, UNSLOTTED, "map", "button", "option",
))  # fmt: skip
_WITHIN_WORDS = frozenset(("b", "i", "em", "strong", "u", "sup", "sub", "mark", "font"))
_ICON_FONT = re.compile(r"material-(?:icons|symbols)")
_LONGEST_MESSAGE = 500


class Loose(NamedTuple):
    """A text node that stands beside the form, with no element of its own."""

    text: str
    parent: Element


Part = Element | Loose


class Place(NamedTuple):
    """What the elements around a piece of text make of it."""

    element: Element
    owner: Control | None = None
    """The control that it labels."""
    link: Element | None = None
    heading: bool = False
    hidden: bool = False


@dataclass(eq=False, slots=True)
class Run:
    """A paragraph, a heading or a label."""

    place: Place
    pieces: list[str] = field(default_factory=list)
    links: dict[Element, list[str]] = field(default_factory=dict)
    elements: list[Element] = field(default_factory=list)
    """The elements that its pieces stand in."""

    @property
    def text(self) -> str:
        """Its text as displayed."""
        return tidy("".join(self.pieces))


class Placed(NamedTuple):
    """A control, and whether it is folded away while the form is shown."""

    control: Control
    hidden: bool


class FlowReader:
    """Walks a form's block, without recursion, since pages nest deeply."""

    def __init__(self, survey: Survey, controls: Sequence[Control], claims: Mapping[Element, Control]) -> None:
        self._survey = survey
        self._controls = {control.element: control for control in controls}
        self._claims = claims
        self._claimed = set(claims.values())
        typed = [control for control in controls if control.role == "textbox"] or controls
        self._holders = {up for control in controls for up in control.element.iterancestors()}
        # What hides the form's first field hides the form: it is a closed dialog, and nothing in it is folded away.
        self._shown = set(typed[0].element.iterancestors())
        self._flow: list[Run | Placed] = []
        self._run: Run | None = None
        self._at_edge = False

    def read(self, parts: Sequence[Part]) -> list[Run | Placed]:
        """The runs and controls of the parts."""
        for part in parts:
            if isinstance(part, Loose):
                self._add_text(part.text, Place(part.parent))
            else:
                self._walk(part)
        return [entry for entry in self._flow if isinstance(entry, Placed) or entry.text]

    def _walk(self, top: Element) -> None:
        pending: list[tuple[Element, Place, bool]] = [(top, Place(top), True)]
        while pending:
            element, outer, entering = pending.pop()
            if not entering:
                self._edge(element)
                if element.tail and element is not top:
                    self._add_text(element.tail, outer)
                continue
            pending.append((element, outer, False))
            self._edge(element)
            if place := self._enter(element, outer):
                if element.text:
                    self._add_text(element.text, place)
                pending += [(child, place, True) for child in element.iterchildren(reversed=True)]

    def _edge(self, element: Element) -> None:
        tag = element.tag
        if tag not in INLINE or (tag == "br" and self._line_ends_run()):
            self._run = None
        elif tag == "br" and self._run:
            self._run.pieces.append(" ")
        elif tag not in _WITHIN_WORDS:
            self._at_edge = True

    def _line_ends_run(self) -> bool:
        """A line break ends a sentence's run, and the bare label of a box. Elsewhere it only wraps a line."""
        if self._run is None or self._run.place.owner:
            return False
        before = self._flow[-2] if len(self._flow) > 1 else None
        follows_box = isinstance(before, Placed) and before.control.role in BOX_ROLES
        return follows_box or self._run.pieces[-1].rstrip().endswith((".", "!", "?", ":"))

    def _enter(self, element: Element, outer: Place) -> Place | None:
        """The place inside an element, or None if what it holds is not read."""
        survey, tag = self._survey, element.tag
        if element in survey.skipped or element.node.attr("data-cformc-ignore") is not None:
            return None
        hides = element not in self._shown and survey.visibility.hides(element)
        owner = self._claims.get(element, outer.owner)
        if control := self._controls.get(element):
            self._run = None
            self._flow.append(Placed(control, outer.hidden or (hides and control.role == "button")))
            if tag in ("input", "select", "textarea") or control.role in ("textbox", "combobox"):
                return None
            return Place(element, control, hidden=outer.hidden)
        if element not in self._holders:
            if _is_icon(element):
                return None
            if (tag in _UNREAD_TAGS and not (tag == "button" and owner)) or element in survey.fields_under:
                return None
            if hides and not owner and next(element.iter("input"), None) is not None:
                return None  # The label of a `type=hidden` input.
            if element not in self._claims and self._is_message(element, hides, owner):
                return None
        if tag == "img" and (alt := element.get("alt")) and not hides:
            self._add_text(f" {alt} ", outer._replace(owner=owner))
        folded = tag == "details" and element.get("open") is None and element not in self._shown
        return Place(
            element,
            owner,
            element if tag == "a" else outer.link,
            outer.heading or tag in HEADINGS or tag == "legend" or attribute(element, "role") == "heading",
            (outer.hidden and tag != "summary") or hides or folded,
        )

    def _is_message(self, element: Element, hides: bool, owner: Control | None) -> bool:
        named = self._survey.visibility.looks_like_message(element)
        if not (named or hides or attribute(element, "role") in ("alert", "status")):
            return False
        text = text_of(element, _LONGEST_MESSAGE)
        if not text:
            return named
        reading = self._survey.read(text)
        asks = reading.has("by_acting", "agree") or (reading.has("sign_up") and not hides)
        if reading.has("page.message"):
            return True
        # A class alone does not take away the only words of a box, nor a purpose that is displayed.
        is_displayed = not self._survey.visibility.surely_hides(element)
        is_needed = self._lacks_label(owner) or reading.has("marketing", "sharing", "profiling", "research")
        return named and not asks and not (is_displayed and is_needed)

    def _lacks_label(self, owner: Control | None) -> bool:
        """Whether the next words belong to a box."""
        last = self._flow[-1] if self._flow else None
        if isinstance(last, Placed) and last.control.role in BOX_ROLES and owner is None:
            return last.control not in self._claimed
        return owner is not None and owner.role in BOX_ROLES

    def _add_text(self, text: str, place: Place) -> None:
        run = self._run
        if text.isspace():
            if run:
                run.pieces.append(" ")
                if place.link in run.links:
                    run.links[place.link].append(" ")
            return
        if run is None or (run.place.owner, run.place.hidden) != (place.owner, place.hidden):
            run = self._run = Run(place)
            self._flow.append(run)
        elif self._at_edge and text[0].isalnum() and _ends_word(run.pieces):
            text = " " + text  # Minifiers drop the space between two elements.
        self._at_edge = False
        run.pieces.append(text)
        run.elements.append(place.element)
        if place.link is not None:
            run.links.setdefault(place.link, []).append(text)


def _is_icon(element: Element) -> bool:
    """An icon font draws a word, such as `check`, as a picture."""
    is_named = element.tag == "mat-icon" or _ICON_FONT.search(element.node.attr("class") or "")
    return bool(is_named) and " " not in text_of(element, _LONGEST_MESSAGE)


def _ends_word(pieces: list[str]) -> bool:
    """A single capital at the start is a drop cap, and no word."""
    last = pieces[-1]
    return (last[-1].isalnum() or last[-1] in ".,!?:*") and not (len(pieces) == 1 and len(last.strip()) == 1)
