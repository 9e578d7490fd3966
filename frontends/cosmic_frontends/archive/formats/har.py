"""HAR, as browsers' developer tools and Playwright write it."""

import base64
import codecs
from collections.abc import Callable, Iterator
from typing import Any

import ijson

from cosmic_frontends.archive.formats.bodies import gunzipped
from cosmic_frontends.archive.formats.unpacking import BrokenMember, Unpacked
from cosmic_frontends.archive.records import (
    MAX_BODY_BYTES,
    TOO_LARGE,
    Damage,
    DamageError,
    Place,
    Response,
    Revisit,
    Wanted,
)
from cosmic_frontends.net.exchange import HTML_TYPES

Attached = Callable[[str], bytes]
"""Reads a body that Playwright has put in a file beside the HAR. Raises `DamageError`."""

_NOT_MODIFIED = 304


def read_har(stream: Unpacked, start: Place, wanted: Wanted, attached: Attached) -> Iterator[Response | Damage]:
    """The entries that were answered, one in memory at a time."""
    count = 0
    try:
        if stream.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            stream.go_to(0)
        for entry in ijson.items(stream, "log.entries.item"):
            place, url = start._replace(skip=count), ""
            count += 1
            try:
                url = str(entry["request"]["url"])
                if response := _response(entry, url, place, wanted, attached):
                    yield response
            except DamageError as error:
                yield Damage(place, str(error), url)
            except (KeyError, TypeError, ValueError, AttributeError):
                yield Damage(place, "it is not a well-formed HAR entry", url)
    except (ijson.JSONError, BrokenMember, UnicodeError):
        yield Damage(start._replace(skip=count), "the JSON is cut short or malformed, and what follows is lost too")


def _response(entry: Any, url: str, place: Place, wanted: Wanted, attached: Attached) -> Response | None:
    answer = entry["response"]
    status, content = int(answer["status"]), answer.get("content") or {}
    is_bodiless = entry["request"].get("method") in ("HEAD", "OPTIONS")
    if status <= 0 or is_bodiless or not url.lower().startswith(("http://", "https://")):
        return None
    headers = [(str(each["name"]).lower(), str(each["value"])) for each in answer.get("headers") or ()]
    response = Response(url, place, str(entry.get("startedDateTime") or ""), status, headers)
    for name, value in (("content-type", content.get("mimeType")), ("location", answer.get("redirectURL"))):
        if value and value != "x-unknown" and not response.header(name):
            headers.append((name, str(value)))
    has_body = bool(content.get("text") or content.get("_file"))
    if status == _NOT_MODIFIED:
        response.status, response.revisit = 200, None if has_body else Revisit(url=url)
    if response.revisit or not wanted(response.status, response.media_type):
        return response
    if not has_body and content.get("size") and response.status == 200 and response.media_type in HTML_TYPES:
        raise DamageError("the HAR was saved without its content")
    if content.get("_file"):
        response.body = attached(content["_file"])
    elif content.get("encoding") == "base64":
        response.body = base64.b64decode(content.get("text") or "")
    else:
        # The text has been decoded, so the charset that it was sent in holds no more.
        response.body = (content.get("text") or "").encode(errors="replace")
        response.headers = [each for each in headers if each[0] != "content-type"] + [
            ("content-type", f"{response.media_type}; charset=utf-8")
        ]
    if len(response.body) > MAX_BODY_BYTES:
        raise DamageError(TOO_LARGE)
    if response.media_type in HTML_TYPES:
        response.body = gunzipped(response.body)
    return response
