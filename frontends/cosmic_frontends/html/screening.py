"""A quick look at a page's bytes, which spares parsing the many pages of a crawl that can hold no form.

It may say yes wrongly, and must not say no wrongly: whatever `controls` and `unread` find has a sign here.
"""

import re
from collections.abc import Iterable, Iterator

from cosmic_frontends.html.providers import holds_no_form, provider_called_by, provider_in
from cosmic_frontends.html.unread import CONSENT_TAG, FORM_WORDS, FRAGMENT_SIGNS, speaks_of_form

_FIELD = re.compile(
    r"<(?:input\b(?:\"[^\"]*\"|'[^']*'|[^>])*+|select|textarea|[a-z]{1,12}-(?:checkbox|switch|toggle|slide|input|text))"
)
_NO_ANSWER = re.compile(r"""\s(?:type=["']?(?:hidden|search|reset)|name=["']?[qs])["'\s/>]""")
_BUTTON = re.compile(r"""\stype=["']?(?:submit|button|image)\b""")
_OTHER_FIELDS = (
    re.compile(r"""role\s*=\s*["']?[\w ]{0,40}(?:checkbox|switch|radio|textbox|combobox|listbox)"""),
    re.compile(r"""aria-pressed=["']?true"""),
    *(re.compile(f"{bracket}(?:input|form)") for bracket in ("&lt;", "%3c", r"\\(?:x3c|u003c|074)")),
)
"""Widgets, and tags whose bracket is escaped. Patterns that begin with plain text are many times faster apart."""
_EMBEDDING_TAG = re.compile(r"<(?:i?frame|object|embed|script|form)\s[^<>]*+|<div\s[^<>]*+(?=>[^<]*+</div)")
_CUSTOM_TAG = re.compile(r"<([a-z]++-[\w-]++)")
_WIDE_SAMPLE = 100
_LONGEST_TAG = 1000


def may_hold_form(data: bytes) -> bool:
    """Whether a page has a field other than a search box, may embed a form, or may be written by a script."""
    if b"\0" in data[:_WIDE_SAMPLE]:
        return True  # UTF-16, in which no pattern here would match.
    text = data.lower().decode("latin-1")
    fields = (f"{match[0]}>" for match in _FIELD.finditer(text))
    if any("mail" in tag or not (_NO_ANSWER.search(tag) or _BUTTON.search(tag)) for tag in fields):
        return True
    return any(sign.search(text) for sign in _OTHER_FIELDS) or _may_embed_form(text)


def _may_embed_form(text: str) -> bool:
    if "<script" in text and not ("</p>" in text and "</a>" in text):
        return True
    if provider_called_by(text) or "data-tf-widget" in text or any(map(CONSENT_TAG.search, _CUSTOM_TAG.findall(text))):
        return True
    if any(map(speaks_of_form, _tags_with(text, FRAGMENT_SIGNS))):
        return True
    for tag in _EMBEDDING_TAG.findall(text):
        is_candidate = not tag.startswith(("<div", "<form")) or "form" in tag or "embed" in tag
        if is_candidate and provider_in(tag.replace('"', " ")):
            return True
        is_frame = tag.startswith(("<iframe", "<frame")) or (tag.startswith(("<object", "<embed")) and "html" in tag)
        if is_frame and (FORM_WORDS.search(tag) or not holds_no_form(tag.partition("?")[0])):
            return True
    return False


def _tags_with(text: str, signs: Iterable[str]) -> Iterator[str]:
    """The tags in which one of the signs stands."""
    for match in (match for sign in signs if sign in text for match in re.finditer(sign, text)):
        before = text[max(0, match.start() - _LONGEST_TAG) : match.start()].rpartition("<")[2]
        if ">" not in before:
            yield before + text[match.start() : match.end() + _LONGEST_TAG].partition(">")[0]
