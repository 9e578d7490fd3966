"""What a crawl gives back: plain data that can be stored, sent to another machine, and checked again."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal, get_args

from cformc.model.units import Unit, cform_unit
from cosmic_frontends.browser.results import LOSSES, FormEvidence, PageRecord, Picture
from cosmic_lang.cform.tree import Document
from cosmic_lang.diagnostics import CformcError, Diagnostic

if TYPE_CHECKING:
    from pydantic import TypeAdapter

SCHEMA = 1
EVIDENCE_FILE = "evidence.json"

Outcome = Literal["audited", "no policy", "no form", "blocked", "failed"]
"""`no policy` has forms, which are checked. `blocked` and `failed`: the first page was lost, or the forms were."""

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
"""From the most that can be learnt of a site to the least."""
UNREAD = ("blocked", "failed")

# The checker and the report both need the trees of one site's files.
_parsed = lru_cache(maxsize=64)(cform_unit)


@dataclass
class SiteAudit:
    """One site, past the door. `sources` alone decides the findings; the rest is evidence."""

    __pydantic_config__: ClassVar[Any] = {"val_json_bytes": "base64"}

    url: str
    final_url: str
    site: str
    """The host at which `url` ended up, without `www.` and with any unusual port. Each block carries it."""
    outcome: Outcome
    reason: str | None
    """Why it was blocked or failed, or why the crawl ended early."""
    started: str
    """ISO 8601, in UTC."""
    seconds: float
    versions: dict[str, str] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)
    """.cform source, by file name."""
    policy_urls: list[str] = field(default_factory=list)
    forms: list[FormEvidence] = field(default_factory=list)
    pages: list[PageRecord] = field(default_factory=list)
    pages_left: int = 0
    """How many more pages were linked to or listed in a sitemap, and not read."""
    interrupted: bool = False
    """Ctrl-C ended the crawl."""
    schema: int = SCHEMA
    pages_scouted: int = 0
    """How many pages were read without the browser, and held nothing new."""
    page_pictures: dict[str, Picture] = field(default_factory=dict)
    """By address."""

    @property
    def pages_read(self) -> int:
        """How many pages the browser read."""
        return sum(page.trouble is None for page in self.pages)

    def units(self) -> list[Unit]:
        """The sources, parsed for the checker, in the order in which it would find them in a folder."""
        return [_parsed(text, name) for name, text in sorted(self.sources.items())]

    def to_json(self) -> bytes:
        """All of it, with the pictures in base64."""
        # Not through pydantic, whose import takes longer than reading a page.
        return json.dumps(asdict(self), default=lambda picture: urlsafe_b64encode(picture).decode()).encode()

    @staticmethod
    def from_json(data: bytes | str, name: str = "the stored audit") -> "SiteAudit":
        """The reverse of `to_json`."""
        try:
            if json.loads(data)["schema"] != SCHEMA:
                message = f"`{name}` was written by another version of cformc"
                raise CformcError(Diagnostic("unknown-version", message, name, help="audit the site again"))
            return _adapter().validate_json(data)
        except (ValueError, KeyError, TypeError):
            message = f"`{name}` is damaged, or is not an audit's evidence"
            raise CformcError(Diagnostic("bad-evidence", message, name, help="audit the site again")) from None


def lost_a_part(reason: str | None) -> bool:
    """Whether a visit with this reason lost a form, the policy or the search to its reader. It never passes."""
    return reason is not None and reason.startswith(LOSSES)


def outcome_of(documents: Sequence[Document], policy_urls: Sequence[str], failure: Outcome | None = None) -> Outcome:
    """A site's outcome, from its documents as crawled or as corrected. `failure` is for a first page that was lost."""
    if not any(document.forms for document in documents):
        return failure or "no form"
    # A policy that was found and could not be analysed stands there as an unread page.
    unread = {page.source for document in documents for page in document.pages if not page.whole}
    has_policy = any(document.policies for document in documents) or not unread.isdisjoint(policy_urls)
    return "audited" if has_policy else "no policy"


@cache
def _adapter() -> "TypeAdapter[SiteAudit]":
    from pydantic import TypeAdapter

    return TypeAdapter(SiteAudit)
