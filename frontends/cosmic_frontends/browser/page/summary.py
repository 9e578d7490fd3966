"""A quick look at a page, across its frames: enough to steer by, and to tell whether its forms have changed."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from cosmic_frontends.browser import words
from cosmic_frontends.browser.page.frames import Frame, embedded_trouble
from cosmic_frontends.browser.page.inlining import is_formless
from cosmic_frontends.browser.page.tab import Tab
from cosmic_frontends.browser.results import Link as Link
from cosmic_frontends.net.urls import normalise

_MAX_WALL_LENGTH = 1000
_MAX_WALL_LINKS = 6
_SIGNS_OF_A_WALL = 2
_PAGE_TRAITS = ("title", "opening", "length", "shape", "challenge", "covered", "gated", "router")

ButtonIdentity = tuple[int, int, str]


@dataclass(frozen=True, slots=True)
class Button:
    """Something that can be pressed without sending a form. scripts/controls.js tells the kinds apart."""

    frame: Frame
    number: int
    kind: str
    text: str
    hints: str
    slot: str
    floating: bool

    @property
    def identity(self) -> ButtonIdentity:
        """What stays the same while the page is open."""
        return self.frame.context, self.number, self.text


@dataclass(slots=True)
class PageSummary:
    """What scripts/survey.js saw."""

    url: str
    title: str
    opening: str
    length: int
    shape: str
    challenge: bool
    covered: bool
    gated: bool
    """An age gate, or a cookie wall that was answered, stands in front of it."""
    router: bool
    """Its scripts can show other addresses without loading them."""
    banner: bool = False
    asks_for_data: bool = False
    fields: list[str] = field(default_factory=list)
    embeds: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)

    @property
    def fingerprint(self) -> frozenset[str]:
        """Pages with the same fingerprint have the same forms."""
        return frozenset([*self.fields, *self.embeds])

    @property
    def is_wall(self) -> bool:
        """Whether this is a CAPTCHA or a bot wall in place of a page. A form with a CAPTCHA of its own is not."""
        if self.length > _MAX_WALL_LENGTH or self.asks_for_data:
            return False
        signs = self.challenge + words.mentions("wall", words.fold(f"{self.title} {self.opening}"))
        return signs + (len(self.links) <= _MAX_WALL_LINKS) >= _SIGNS_OF_A_WALL

    @property
    def is_blank(self) -> bool:
        """Whether there is nothing to read, as when an application's script has failed."""
        return not (self.length or self.fields)


async def summarise(tab: Tab) -> PageSummary:
    """Look at the page that is open."""
    main, *embedded = tab.frames.readable.values()
    seen = await _look(main)
    traits = {name: seen[name] for name in _PAGE_TRAITS}
    result = PageSummary(url=normalise(seen["url"]) or tab.interceptor.last_hop, **traits)
    _add(result, main, seen)
    for frame in embedded:
        with embedded_trouble():
            _add(result, frame, await _look(frame))
    result.links += [Link(url) for url in tab.interceptor.diverted]
    return result


def links_of(anchors: list[dict[str, str]]) -> list[Link]:
    """The links that the scripts found, as far as they lead to the web."""
    return [
        Link(url, anchor["text"], anchor["region"], anchor["slot"], unquote(anchor["url"].partition("#")[2]))
        for anchor in anchors
        if (url := normalise(anchor["url"]))
    ]


async def _look(frame: Frame) -> dict[str, Any]:
    answer: Any = await frame.call("survey", False) if frame.last_survey else "roots"
    if answer == "roots":
        await frame.adopt_closed_roots()
        answer = await frame.call("survey", True)
    seen: dict[str, Any] = frame.last_survey if frame.last_survey and answer == "same" else answer
    frame.last_survey = seen
    return seen


def _add(result: PageSummary, frame: Frame, seen: dict[str, Any]) -> None:
    result.banner |= seen["banner"]
    result.asks_for_data |= seen["asksForData"]
    result.fields += seen["fields"]
    result.embeds += [address for address in seen["embeds"] if not is_formless(address)]
    result.links += links_of(seen["links"])
    # The buttons of advertisements and players lead to no form of this site.
    if seen["fields"] or seen["top"]:
        result.buttons += [Button(frame, **button) for button in seen["buttons"]]
