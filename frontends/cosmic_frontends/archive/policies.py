"""Finds a site's privacy policy among its captured pages: by links, addresses and titles, confirmed by what it says."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cosmic_frontends.archive.entries import Entry
from cosmic_frontends.archive.formats.reading import load
from cosmic_frontends.archive.scanning import captured
from cosmic_frontends.browser.results import LOST_POLICY
from cosmic_frontends.decoding import decode_html
from cosmic_frontends.net.urls import page_key
from cosmic_lang.cform.tree import Policy
from cosmic_lang.diagnostics import CformcError, FatalError, RetryableError

MAX_PARTS = 3


class PolicyTools(NamedTuple):
    """How a policy is recognised, from its bytes and its name, and read, from the names and bytes of its parts."""

    recognise: Callable[[bytes, str], bool]
    read: Callable[[Sequence[tuple[str, bytes]]], Policy]


class FoundPolicy(NamedTuple):
    """A policy's pages, and either what it says or why that could not be read."""

    parts: list[Entry]
    policy: Policy | None
    trouble: str = ""
    unanswered: bool = False
    """The trouble is that a model gave no usable answer."""

    @property
    def loss(self) -> str | None:
        """The reason why the site must not pass, if there is one."""
        return f"{LOST_POLICY} at `{self.parts[0].source}`: {self.trouble}" if self.unanswered else None


def find_policy(candidates: Sequence[Entry], tools: PolicyTools) -> FoundPolicy | None:
    """The first candidate that is a policy and can be read. One in another language gives way to its translation."""
    unreadable = None
    for entry, data in _policies_among(candidates, tools):
        stem = page_key(entry.url).rpartition(".htm")[0] or page_key(entry.url)
        below = [each for each in candidates if page_key(each.url).startswith(f"{stem}/") and "/" in stem[2:]]
        further = [part for part in _policies_among(below[: MAX_PARTS - 1], tools) if part[1] != data]
        for parts in ([(entry, data), *further], [(entry, data)])[not further :]:
            try:
                policy = tools.read([(each.source, content) for each, content in parts])
            except FatalError:
                raise
            except RetryableError as error:
                # A lesser candidate must not stand in for it.
                return FoundPolicy([entry], None, error.diagnostics[0].message, unanswered=True)
            except CformcError as error:
                unreadable = unreadable or FoundPolicy([entry], None, error.diagnostics[0].message)
            except Exception as error:
                # A fault of ours with one policy must not end a study of millions.
                unreadable = unreadable or FoundPolicy([entry], None, f"cformc itself failed on it: {error!r}")
            else:
                policy.captured = captured(entry)
                return FoundPolicy([each for each, _ in parts], policy)
    return unreadable


def _policies_among(candidates: Sequence[Entry], tools: PolicyTools) -> Iterator[tuple[Entry, bytes]]:
    for entry in candidates:
        if (data := _content(entry)) and tools.recognise(data, entry.source):
            yield entry, data


def _content(entry: Entry) -> bytes | None:
    # The mark says that this is UTF-8 now, whatever the page's own <meta> says.
    if entry.packed_text:
        return entry.text.encode("utf-8-sig")
    try:
        response = next(load([entry.place]), None)
        if response is None or entry.kind != "page":
            return response.body if response else None
        return decode_html(response.body or b"", entry.source, response.charset).encode("utf-8-sig", "replace")
    except CformcError:
        return None
