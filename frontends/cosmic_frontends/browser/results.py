"""What a crawl gives back."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cosmic_lang.cform.tree import Box, Document, Form

SITE_FILE = "site.cform"
Failure = Literal["blocked", "failed"]
LOST_FORM = "a form could not be read"
LOST_POLICY = "the policy could not be read"
LOST_SEARCH = "the agent's model failed"
LOSSES = (LOST_FORM, LOST_POLICY, LOST_SEARCH)
"""One begins the reason of a visit that lost a part of its site, as when a model refuses it. Stores keep it."""


class Link(NamedTuple):
    """A way to another page."""

    url: str
    text: str = ""
    region: str = "main"
    slot: str = ""
    """Its place in the page's structure. The links of one menu, or of one list of cards, share it."""
    anchor: str = ""


@dataclass(frozen=True, slots=True)
class Picture:
    """A form as a visitor sees it."""

    jpeg: bytes
    width: int
    height: int
    boxes: dict[str, Box]
    """By item name, measured from the picture's corner."""
    forced_open: bool = False
    """The form was closed, and was opened for the picture by changing its style."""


@dataclass(frozen=True, slots=True)
class FormEvidence:
    """How one form looked, and how to come upon it."""

    file: str
    name: str
    url: str
    route: tuple[str, ...]
    """What to do on the page to bring it up."""
    html: str
    picture: Picture | None


@dataclass(frozen=True, slots=True)
class PageRecord:
    """One address that was asked for."""

    url: str
    new_forms: int = 0
    trouble: str | None = None


@dataclass(frozen=True, slots=True)
class CrawlResult:
    """One site as documents, with the evidence for them."""

    url: str
    final_url: str
    site: str
    documents: dict[str, Document]
    """By file name: one for each page with forms, and `SITE_FILE`."""
    forms: list[FormEvidence]
    pages: list[PageRecord]
    pages_left: int
    policy_urls: list[str]
    failure: Failure | None
    """Set if the first page was not read to the end or a part was lost, and no form was found."""
    reason: str | None
    """The cause of the failure, or why the crawl ended early."""
    interrupted: bool = False
    pages_scouted: int = 0
    """How many more pages were read without the browser, and held nothing new."""
    page_pictures: dict[str, Picture] = field(default_factory=dict)
    """By address."""


def is_shown(form: Form) -> bool:
    """Whether any of a form's controls was on show."""
    return any(item.box for item in form.items if item.role not in ("text", "heading", "link"))
