"""Joins the snapshots of a page's frames into one HTML text. It needs no browser."""

import re
from html import escape
from typing import Any

from cosmic_frontends.browser.errors import Unreadable

Taken = dict[str, Any]
"""One frame, as the scripts give it. Whoever took it adds to each gap its `frame`, or the `reason` that it has none."""

MAX_SNAPSHOT_LENGTH = 20_000_000
NOT_LOADED = "it did not load"
_GAP = re.compile(r"\0(\d+)\0")
_SHOWN_ADDRESS_LENGTH = 120
# Players, maps and counters hold no form of the site's, so nothing is missed if they are not read.
_FORMLESS = re.compile(
    r"https?://(?:[\w-]{1,63}\.){0,3}(?:youtube(?:-nocookie)?\.com|vimeo\.com|wistia\.(?:com|net)|spotify\.com"
    r"|soundcloud\.com|openstreetmap\.org|google\.com/(?:maps|recaptcha)|googletagmanager\.com|doubleclick\.net)\b"
)


def as_one_page(taken: Taken, *, for_forms: bool = True) -> str:
    """The markup of a top frame and all that it holds. Raises Unreadable if that is too long."""
    html = "<!doctype html>" + _fill_gaps(taken, for_forms)
    if len(html) > MAX_SNAPSHOT_LENGTH:
        raise Unreadable(f"its rendered markup is longer than {MAX_SNAPSHOT_LENGTH:,} characters")
    return html


def is_formless(address: str) -> bool:
    """Whether an address is that of a player, a map or a counter."""
    return _FORMLESS.match(address) is not None


def _fill_gaps(taken: Taken, for_forms: bool) -> str:
    fillings = [_embed(gap, for_forms) for gap in taken["gaps"]]
    return _GAP.sub(lambda match: fillings[int(match[1])], taken["html"])


def _embed(gap: dict[str, Any], for_forms: bool) -> str:
    if gap.get("frame"):
        return _inlined(gap, gap["frame"], for_forms)
    if gap["tiny"] or not gap["source"].startswith(("http", "data:", "blob:")) or is_formless(gap["source"]):
        return f"<iframe{gap['attributes']}></iframe>"
    address = gap["source"].partition("?")[0][:_SHOWN_ADDRESS_LENGTH]
    return _unread(gap, f"the frame `{address}` was not read: {gap.get('reason') or NOT_LOADED}")


def _unread(gap: dict[str, Any], reason: str) -> str:
    return f'<iframe{gap["attributes"]} data-cformc-unread="{escape(reason)}"></iframe>'


def _inlined(gap: dict[str, Any], taken: Taken, for_forms: bool) -> str:
    if taken["blank"] and gap["heldBack"] and not is_formless(gap["heldBack"]):
        return _unread(gap, f"the page holds back the frame `{gap['heldBack'][:_SHOWN_ADDRESS_LENGTH]}`")
    wanted = taken["hasFields"] or taken["gaps"] or not for_forms
    # A parser reads whatever stands inside <iframe> as text, so the frame becomes a <div>.
    return f"<div{gap['attributes']}>{_fill_gaps(taken, for_forms) if wanted else taken['fieldless']}</div>"
