"""A request and its answer, as a capture keeps them."""

from typing import NamedTuple

REDIRECT_STATUSES = (301, 302, 303, 307, 308)
HTML_TYPES = ("text/html", "application/xhtml+xml")


class Exchange(NamedTuple):
    """Of the request only the method and the address are kept, since the rest may hold a login."""

    method: str
    url: str
    status: int
    headers: list[tuple[str, str]]
    body: bytes = b""
    """As it was sent, but without transfer and content encodings."""
    is_whole: bool = True
    """False if the body was not read to its end."""
