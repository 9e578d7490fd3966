"""Why a page was not read."""

import contextlib
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from cosmic_lang.diagnostics import CformcError, FatalError, RetryableError


class Unreadable(Exception):
    """A page or a file could not be read. The reason is a lowercase line for the report."""

    def __init__(self, reason: str, *, status: int | None = None, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.status = status
        self.retry_after = retry_after
        """The seconds for which the server asked to be left alone."""


class Unreachable(Unreadable):
    """No connection to the server was made."""


class Unanswered(Unreadable):
    """It was fetched, and a model gave no usable answer about it."""


class Blocked(Unreadable):
    """The site turned the visitor away: by robots.txt, a CAPTCHA, a bot wall or its HTTP status."""


class Disallowed(Blocked):
    """robots.txt forbids the address, so it was not asked for."""


class Deferred(Blocked):
    """The server asked for a longer pause than anyone would wait for, so the address was not asked for."""


class OutOfScope(Unreadable):
    """The address leads to something that is no page of this site, so nothing is missing from the audit."""


class LeavesSite(OutOfScope):
    """The address redirects to another site."""

    def __init__(self, target: str) -> None:
        super().__init__("it leads to another site")
        self.target = target


class NotHtml(OutOfScope):
    """The address leads to a file or a download."""


TOO_MANY_REQUESTS = 429
_BUSY = (TOO_MANY_REQUESTS, 503)
_REFUSALS = {401: "it asks for a login", 403: "access is forbidden", 429: "too many requests", 451: "it is withheld"}


def http_error(status: int, headers: Mapping[str, str] | None = None) -> Unreadable:
    """What an HTTP error status means for the audit. The headers' names are in lower case."""
    wait = _seconds((headers or {}).get("retry-after", "")) if status in _BUSY else None
    if status in _REFUSALS:
        return Blocked(f"the server answered HTTP {status}: {_REFUSALS[status]}", status=status, retry_after=wait)
    return Unreadable(f"the server answered HTTP {status}", status=status, retry_after=wait)


def _seconds(retry_after: str) -> float | None:
    """`Retry-After` holds a number of seconds, or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        date = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


@contextlib.contextmanager
def understanding() -> Iterator[None]:
    """Around the reading of a stranger's text: whatever goes wrong in it costs that text only, and is reported."""
    try:
        yield
    except FatalError:
        raise
    except RetryableError as error:
        raise Unanswered(error.diagnostics[0].message) from error
    except CformcError as error:
        raise Unreadable(error.diagnostics[0].message) from error
    except Exception as error:
        raise Unreadable(f"a fault in cformc stopped its reading, please report it: {error!r}") from error
