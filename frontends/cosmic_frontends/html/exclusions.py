"""Why a control belongs to no form: it is inert, part of a cookie banner, a search box or a trap for robots.

A name or a class only raises a suspicion. Something else must bear it out before a labelled control is left out.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import islice

from cosmic_frontends.dom.elements import Element, attribute, markers, text_of, tidy
from cosmic_frontends.dom.templates import TEMPLATE, UNSLOTTED
from cosmic_frontends.dom.visibility import Visibility, is_named_as_trap
from cosmic_frontends.html.controls import BOX_ROLES, Control
from cosmic_frontends.nlp.sentences import Reading

COOKIES = re.compile(r"cookie|ciastecz|eväste|\bsüti|slapuk|sīkdat|küpsis|piškot|kolačić|бисквит|\bkakor|çerez", re.I)
"""The word for cookies in the languages of Europe."""
IN_TEMPLATE = "it stands in a `<template>`, which is not displayed"
_BANNER_NAME = re.compile(
    r"cookie[-_]?(?:ban|bar|consent|notice|law|modal|popup|pref|setting|dialog|box|polic|categor)|onetrust|cookiebot"
    r"|ot-sdk|didomi|usercentrics|cmplz|borlabs|\bcky-|cli-modal|moove_gdpr|qc-cmp|iubenda-cs|klaro|osano-cm|cc-window"
)
_banner_name_in = lru_cache(maxsize=4096)(_BANNER_NAME.search)
_INERT = {
    TEMPLATE: IN_TEMPLATE,
    "noscript": "it stands in a `<noscript>`, which only visitors without scripts see",
    UNSLOTTED: "no slot of its host's shadow tree displays it",
}
_NO_ANSWERS = {
    "hidden": "it is a hidden input",
    "reset": "it resets the form",
    "range": "it is a slider",
    "color": "it picks a colour",
}
_TYPED = "input:not([type]), input:is([type=text i], [type=email i], [type=tel i], [type=password i]), textarea"
_SEARCH_NAMES = frozenset(("q", "s", "query", "keyword", "keywords", "keys", "term", "k", "kw"))
_SEARCH = re.compile(r"(?<!re)search|suche|recherch|busca|zoek|cerca")
_TRAP_WRAPPERS = 3
"""How many elements up from a field its honeypot wrapper may be."""
_LONGEST_TRAP_TEXT = 160
_LONGEST_BANNER = 5000


def reason_by_type(control: Control) -> str | None:
    """Why a control is none that a visitor answers."""
    element = control.element
    if element.tag != "input":
        return "it opens a drop-down" if element.tag == "button" and element.node.closest("select") else None
    if control.type in ("text", "url") and element.get("readonly") is not None and element.get("value"):
        return "it only displays a value"
    return _NO_ANSWERS.get(control.type)


def reason_of_container(element: Element) -> str | None:
    """Why nothing in an element belongs to a form."""
    if (reason := element.node.attr("data-cformc-left-out")) is not None:
        return tidy(reason) or "the browser left it out"
    if element.node.attr("data-cformc-ignore") is not None:
        return "it stands under `data-cformc-ignore`"
    if element.tag in _INERT:
        return None if element.tag != UNSLOTTED and _holds_whole_form(element) else _INERT[element.tag]
    return "it belongs to a cookie banner" if _is_cookie_banner(element) else None


def _holds_whole_form(element: Element) -> bool:
    """A form that waits in a template, or stands in for a script's, is checked as it is written."""
    node = element.node
    return bool(node.select_one("form") or (node.select_one(_TYPED) and not node.closest("form")))


def _is_cookie_banner(element: Element) -> bool:
    """Consent tools also put their classes on whole pages, and authors borrow them for any consent."""
    if not _banner_name_in(markers(element)) or element.tag in ("html", "body", "input"):
        return False
    node = element.node
    if not all(_says_search(Element(field)) for field in node.select(_TYPED)):
        return False
    form = node.closest("form")
    if form and form.select_one(_TYPED) and not node.select_one("button, a[role=button], input[type=button i]"):
        return False
    has_choices = node.select_one("input, select, [aria-checked], [aria-pressed]")
    return bool(COOKIES.search(text_of(element, _LONGEST_BANNER))) or not has_choices


def _says_search(element: Element) -> bool:
    said = (attribute(element, name) for name in ("name", "id", "class", "placeholder", "aria-label"))
    return attribute(element, "type") not in ("email", "password", "tel") and bool(_SEARCH.search(" ".join(said)))


class Suspects:
    """Judges the fields that may be search boxes or honeypots."""

    def __init__(
        self,
        visibility: Visibility,
        fields_under: Mapping[Element, list[Control]],
        labels_of: Callable[[Element], list[Element]],
        read: Callable[[str], Reading],
    ) -> None:
        self._visibility = visibility
        self._fields_under = fields_under
        self._labels_of = labels_of
        self._read = read
        self.doubted: set[Element] = set()
        """Labelled fields that only a name or a class marks as honeypots."""

    def is_search(self, control: Control) -> bool:
        """Whether a field is a search box, by its type or its words, or by its name where no words say otherwise."""
        if control.role not in ("textbox", "combobox") or control.type in ("email", "password", "tel", "textarea"):
            return False
        element = control.element
        if not (control.type == "search" or attribute(element, "name") in _SEARCH_NAMES or _says_search(element)):
            return False
        label = self._label(control, [])
        if "mail" in f"{label} {attribute(element, 'name')} {markers(element)}".lower():
            return False
        if control.type == "search" or not label or _SEARCH.search(label.lower()):
            return True
        asks_of_person = self._read(label).has("field.email", "field.name", "field.phone", "field.username")
        return control.role == "textbox" and not asks_of_person and self._stands_alone(control)

    def trap_of(self, control: Control) -> list[Element]:
        """If a field is a honeypot, its parts: the field, the wrapper that conceals it, and its labels."""
        element = control.element
        is_reachable = attribute(element, "tabindex") != "-1"
        if not control.is_field or control.is_checked or (element.get("required") is not None and is_reachable):
            return []  # A field that must be filled in, or is, cannot be one that must be left empty.
        wrappers = [
            wrapper
            for wrapper in islice(element.iterancestors(), _TRAP_WRAPPERS)
            if len(self._fields_under[wrapper]) == 1 and wrapper.tag != "form" and not _holds_button(wrapper)
        ]
        parts = self._concealing(control, wrappers, is_reachable=is_reachable)
        if not parts or (control.type == "email" and is_reachable and self._stands_alone(control)):
            return []
        labels = self._labels_of(element)
        return [element, parts[-1], *(labels if len(labels) == 1 else ())]

    def _concealing(self, control: Control, wrappers: list[Element], *, is_reachable: bool) -> list[Element]:
        element, visibility = control.element, self._visibility
        parts = [element, *wrappers]
        named = [part for part in parts if is_named_as_trap(part) and len(text_of(part, 200)) <= _LONGEST_TRAP_TEXT]
        if control.role in (*BOX_ROLES, "combobox") or control.type in ("password", "file"):
            # A styled control hides its input and shows its label.
            label = self._label(control, wrappers) if named else ""
            is_unseen = named and any(self._is_unseen(wrapper) for wrapper in wrappers if text_of(wrapper, 1))
            return named if is_unseen or not label or self._read(label).has("page.honeypot") else []
        # A sign-up form often unfolds around its address field.
        hideable = [element] if control.type == "email" and is_reachable and not named else parts
        unseen = [part for part in hideable if self._is_unseen(part) or (not is_reachable and _is_bypassed(part))]
        guessed = named + [part for part in hideable if visibility.hides(part)]
        if guessed and not unseen and is_reachable:
            label = self._label(control, wrappers)
            if label and not self._read(label).has("page.honeypot"):
                self.doubted.add(element)
                return []
        return [part for part in parts if part in unseen or part in guessed]

    def _is_unseen(self, element: Element) -> bool:
        return self._visibility.surely_hides(element) or self._visibility.is_off_screen(element)

    def _stands_alone(self, control: Control) -> bool:
        form = next(control.element.iterancestors("form"), None)
        fields = [control] if form is None else self._fields_under[form]
        return not any(field.role == "textbox" and field is not control for field in fields)

    def _label(self, control: Control, wrappers: list[Element]) -> str:
        """The words that may name a field: its labels, its hints, and for a box the bare text on either side."""
        element = control.element
        texts = [text_of(part, _LONGEST_TRAP_TEXT) for part in (*self._labels_of(element), *wrappers[-1:])]
        texts += [element.get(name) or "" for name in ("placeholder", "aria-label", "aria-labelledby", "title")]
        if control.role in BOX_ROLES:
            beside = (element, element.getnext(), element.getprevious())
            texts += [element.tail or "", *(text_of(part, _LONGEST_TRAP_TEXT) for part in beside if part is not None)]
        return tidy(" ".join(dict.fromkeys(texts)))


def _is_bypassed(element: Element) -> bool:
    return attribute(element, "aria-hidden") == "true" or attribute(element, "autocomplete") in ("off", "nope")


def _holds_button(element: Element) -> bool:
    inner = element.iterdescendants("button", "input")
    return any(control.tag == "button" or attribute(control, "type") == "submit" for control in inner)
