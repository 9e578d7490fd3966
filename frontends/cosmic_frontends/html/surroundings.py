"""The heading, lead-in and small print that belong to a form although they stand outside it.

The form's block grows outwards one ancestor at a time. At each level the neighbours are taken in, nearest first,
until one is plainly something else: a menu, an article, another form.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import islice

from cosmic_frontends.dom.elements import HEADINGS, Element, is_dialog, lineage, markers, offset_of, tidy
from cosmic_frontends.dom.templates import TEMPLATE
from cosmic_frontends.html.flow import Loose, Part
from cosmic_frontends.html.groups import Group
from cosmic_frontends.html.neighbours import (
    LEADS_IN,
    MOST_NEIGHBOURS,
    SHORT_TEXT,
    SMALL_PRINT,
    TITLE,
    Neighbour,
    Side,
    sides_of,
)
from cosmic_frontends.html.survey import Survey

_MOST_TEXT_ADDED = 900
"""In characters. Beyond it, only text that speaks of the form is taken."""
_MOST_SKIPPED = 3
_NEAR_LEVELS, _MOST_LEVELS = 4, 12
_LANDMARKS = ("nav", "article", "main", "aside", "footer")
_OUTER_LIMITS = ("body", "html", "main", "footer", "aside", TEMPLATE)
_OUTER_NAMES = re.compile(r"(?<![a-z])(?:footer|sidebar)(?![\w-])")
_PROMISES = ("marketing", "content", "vague")
_ABOVE_A_TITLE = ("kind.newsletter", "kind.registration", "kind.download")


@dataclass
class _Top:
    """What the block has above its first field so far."""

    heading: bool = False
    lead_in: bool = False
    """Words that say what the form is for."""


def block_of(survey: Survey, group: Group) -> list[Part]:
    """The parts of the page that make up a form's visual block, in reading order."""
    own = {control.element for control in group.controls}
    before: list[Part] = []
    after: list[Part] = []
    node = group.root
    top = _own_top(survey, group)
    room = _MOST_TEXT_ADDED
    for level, parent in enumerate(islice(group.root.iterancestors(), _MOST_LEVELS)):
        is_limit = node.tag in _OUTER_LIMITS or (node.tag == "article" and (top.heading or top.lead_in or level > 1))
        if is_limit or is_dialog(node) or node.get("data-cformc-form") is not None:
            break
        above, below = sides_of(survey, node, parent, own, room)
        room -= above.length + below.length
        is_closed = not (above.is_open and below.is_open) or room < 0
        is_own_block = not is_closed and not _is_outer(parent)
        is_far = node.tag == "section" or (level >= _NEAR_LEVELS and not is_own_block)
        earlier = [] if is_far and (top.heading or top.lead_in) else _lead_in(above, top, in_own_block=is_own_block)
        later = _small_print(below, titled=top.heading or top.lead_in or bool(earlier), in_own_block=is_own_block)
        before = [part for neighbour in reversed(earlier) for part in neighbour.parts] + before
        after += [part for neighbour in later for part in neighbour.parts]
        if is_closed:
            break
        node = parent
    return _with_extras([*before, group.root, *after], group)


def _is_outer(element: Element) -> bool:
    """Whether an element is a part of the page's frame, which holds many blocks."""
    return element.tag in _LANDMARKS or bool(_OUTER_NAMES.search(markers(element)))


def _own_top(survey: Survey, group: Group) -> _Top:
    first = next((control for control in group.controls if control.role == "textbox"), group.controls[0])
    top = _Top()
    for element in group.root.iter():
        if offset_of(element) >= first.offset or top.heading:
            break
        top.heading = element.tag in HEADINGS
        text = tidy(element.text or "")
        if len(text) > TITLE:
            top.lead_in = top.lead_in or survey.read(text).has(*LEADS_IN, "marketing")
        elif text and element.tag != "label":
            top.lead_in = top.lead_in or survey.read(text).has(*LEADS_IN)
    return top


def _lead_in(side: Side, top: _Top, *, in_own_block: bool) -> list[Neighbour]:
    """Of what stands above a form: up to its heading, and beyond that as far as it speaks of the form."""
    under_heading = in_own_block and not (top.heading or top.lead_in) and any(one.has_heading for one in side.near)
    earlier, reach = [], 0
    for count, neighbour in enumerate(side, 1):
        earlier.append(neighbour)
        if count > reach + (MOST_NEIGHBOURS if under_heading else _MOST_SKIPPED):
            break
        is_short = len(neighbour.text) <= SHORT_TEXT
        cues: tuple[str, ...]
        if top.heading:
            is_logo = in_own_block and len(neighbour.text) <= TITLE and len(side.near) == count
            belongs = is_logo or (is_short and neighbour.says(*_ABOVE_A_TITLE)) or neighbour.says("by_acting")
        elif top.lead_in and not under_heading:
            is_line = neighbour.has_heading or (in_own_block and not neighbour.text.endswith("."))
            cues = (*LEADS_IN, "marketing") if is_short else ("kind.newsletter",)
            is_title = is_line and count == reach + 1 and len(neighbour.text) <= 2 * TITLE
            belongs = is_title or neighbour.says("by_acting", *cues)
        else:
            is_title = (is_short and neighbour.has_heading) or (neighbour.is_title and (in_own_block or count == 1))
            cues = (*LEADS_IN, *SMALL_PRINT, *(_PROMISES if is_short else ()))
            is_next = count == reach + 1 and (in_own_block or count == 1)
            belongs = (
                under_heading or is_title or neighbour.says(*cues) or (is_next and is_short and neighbour.is_unknown)
            )
        if belongs:
            reach = count
            top.heading = top.heading or neighbour.has_heading
            top.lead_in = top.lead_in or neighbour.says(*LEADS_IN, "marketing")
        elif top.heading or neighbour.has_heading or not is_short:
            break
    return earlier[:reach]


def _small_print(side: Side, *, titled: bool, in_own_block: bool) -> list[Neighbour]:
    """Of what stands below a form: as far as it is small print, or a few words that close its block."""
    later, reach = [], 0
    for count, neighbour in enumerate(side, 1):
        later.append(neighbour)
        starts_another = neighbour.has_heading and (titled or not neighbour.says(*LEADS_IN))
        if count > reach + _MOST_SKIPPED or (starts_another and not neighbour.says("by_acting")):
            break
        closes_block = in_own_block and len(side.near) <= _MOST_SKIPPED and len(neighbour.text) <= SHORT_TEXT
        is_unknown_print = neighbour.looks_like_small_print or (in_own_block and count == 1 and neighbour.is_unknown)
        if closes_block or is_unknown_print or neighbour.says(*SMALL_PRINT, "agree", "kind.newsletter"):
            reach = count
    return later[:reach]


def _with_extras(parts: list[Part], group: Group) -> list[Part]:
    for extra in group.extras:
        elements = {part for part in parts if not isinstance(part, Loose)}
        if elements.isdisjoint(lineage(extra)):
            if extra in lineage(group.root):
                parts = [extra]
            elif offset_of(extra) < offset_of(group.root):
                parts.insert(0, extra)
            else:
                parts.append(extra)
    return parts
