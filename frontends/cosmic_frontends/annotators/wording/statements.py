"""Finds what a text states, one sentence at a time. statements.toml has the words."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from cosmic_frontends.annotators.wording import lists
from cosmic_frontends.annotators.wording.addresses import contact_detail, postal_address
from cosmic_frontends.nlp.sentences import Reading
from cosmic_lang.cform.tree import Stated
from cosmic_lang.text.phrases import PhraseBook

_PROSE = ("text", "heading", "link", "checkbox", "radio", "toggle", "combobox", "button")
_GIVE_ADDRESSES = ("text", "heading", "link", "checkbox", "radio", "toggle", "small_print")
"""A field's placeholder is only a sample."""
_NAME_AFTER_CLASS = re.compile(r"[ ,:(]+(?:(?:including|such as|like|wie|comme) )?([A-Z][\w&.-]+)")
"""As in `our partners Globex and Initech`. Only a person can tell such a name from another word."""
_KEYS = ("phrases", "doubtful", "with", "unless")


class _Kinds(NamedTuple):
    book: PhraseBook
    places: dict[str, list[str]]
    """The roles on which each kind is looked for."""
    need_company: frozenset[str]


def statements_in(text: str, role: str) -> list[Stated]:
    """What the text of an item, a `passage` or some `small_print` states, each kind once."""
    return [Stated(*found) for found in _found(text, role)]


@lru_cache(maxsize=1 << 14)
def _found(text: str, role: str) -> tuple[tuple[str, str, bool], ...]:
    found = list(_by_phrases(text, role))
    quotes = {kind: quote for kind, quote, _ in found}
    if "recipient_class" in quotes and "recipient_names" not in quotes:
        name = _NAME_AFTER_CLASS.match(text.partition(quotes["recipient_class"])[2])
        found += [("recipient_names", name[1], True)] if name else []
    if role in _GIVE_ADDRESSES:
        if address := postal_address(text):
            found.append(("postal_address", *address))
        if detail := contact_detail(text):
            found.append(("contact_detail", detail, False))
    return tuple(found)


def _by_phrases(text: str, role: str) -> Iterator[tuple[str, str, bool]]:
    book, places, need_company = _kinds()
    reading = Reading(text, [book])
    for kind in sorted({concept.partition(".")[0] for concept in reading.concepts}):
        if role not in places[kind] or (kind in need_company and not reading.has(f"{kind}.with")):
            continue
        quotes = (
            (kind, sentence.cut(hit), key == "doubtful")
            for key in ("phrases", "doubtful")
            for sentence in reading.sentences
            if not sentence.has(f"{kind}.unless")
            for hit in sentence.all(f"{kind}.{key}")
        )
        if first := next(quotes, None):
            yield first


@cache
def _kinds() -> _Kinds:
    tables = lists.load("statements.toml")
    sets = tables.pop("sets")
    listed = {f"{kind}.{key}": table[key] for kind, table in tables.items() for key in _KEYS if key in table}
    places = {
        kind: [*(table["only"].split() if "only" in table else _PROSE), *table.get("also", "").split()]
        for kind, table in tables.items()
    }
    need_company = frozenset(kind for kind in tables if "with" in tables[kind])
    return _Kinds(PhraseBook(lists.phrases_of(listed, sets)), places, need_company)
