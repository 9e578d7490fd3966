"""The parts of a page that may hold a form and cannot be read from its text."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from cosmic_frontends.dom.elements import Element, attribute, having, lineage, markers, select, text_of, tidy
from cosmic_frontends.dom.parsing import Script
from cosmic_frontends.dom.templates import TEMPLATE
from cosmic_frontends.html.exclusions import IN_TEMPLATE
from cosmic_frontends.html.forms import Draft
from cosmic_frontends.html.frames import Frame
from cosmic_frontends.html.providers import holds_no_form, provider_called_by, provider_in
from cosmic_frontends.html.survey import Survey
from cosmic_frontends.html.templates.bindings import MODEL_BINDING, STATE_NAMES
from cosmic_lang.cform.tree import Purpose, Unread

_CHECK_LIVE = "check the live URL"
EMPTY_SHELL = f"the page is an empty shell that a script fills; {_CHECK_LIVE}"
FORM_WORDS = re.compile(r"(?<![a-z])(?:forms?|formular|newsletter|subscribe|sign-?up|register|contact)(?![a-z])")
CONSENT_TAG = re.compile(r"consent|opt-?in|newsletter|sign-?up|(?<![a-z])form$")
_FIELD = re.compile(r"<(?:input|INPUT)\b[^<>]{0,300}?(?i:(e-?mail|password)|(checkbox))|<(?:form|FORM)[\s>]")
_WRITES = re.compile(r"document\.write")
_INSERTS = re.compile(r"(?:inner|outer|insertAdjacent)HTML|\.(?:html|append|prepend|after|before)\(")
_ESCAPED_BRACKET = re.compile(r"\\x3c|\\u003c|%3c|\\074", re.IGNORECASE)
_FRAGMENT_ATTRIBUTES = ("hx-get", "data-hx-get", "data-include", "w3-include-html", "ng-include")
_FRAGMENT_TAGS = ("turbo-frame", "include-fragment", "esi:include")
"""These have the address in `src`."""
FRAGMENT_SIGNS = ("hx-get", "include", "turbo-frame")
_BOX_CLASS = re.compile(r"(?:^| |-|_)(?:check-?box|tick-?box)(?: |$)")
_SMALLEST_FRAME = 20
"""In pixels."""
_SHELL_TEXT = 200
_SHELL_MOUNT = re.compile(r"(?<![\w-])(?:root|app|__next|__nuxt|___gatsby|svelte|main-app)(?![\w-])")

_Found = Iterator[tuple[Element, str]]


def unread_parts(frame: Frame, entered: Container[Element], drafts: list[Draft]) -> Iterator[Unread]:
    """What a document brings in from elsewhere, or leaves to its scripts. The `entered` frames were read."""
    survey = frame.survey
    if survey.markup.is_rendered:
        found = [*_marked_by_browser(survey), *_placeholders(survey)]
    else:
        found = [*_frames(survey, entered), *_placeholders(survey), *_templates(survey), *_bound_boxes(drafts)]
        found += [*_empty_components(survey), *_fragments(survey), *_drawn_boxes(survey, drafts)]
        for offset, reason in _scripts(survey, " ".join(reason for _, reason in found)):
            yield Unread(reason, at=frame.locating.at(offset))
    for element, reason in found:
        unread = Unread(reason)
        frame.locating.place(unread, element)
        yield unread


def is_shell(survey: Survey) -> bool:
    """Whether a script is yet to write the whole page."""
    markup, body = survey.markup, survey.root.find("body")
    if body is None or markup.is_rendered or not markup.scripts or len(text_of(body, _SHELL_TEXT)) > _SHELL_TEXT:
        return False
    return not text_of(body) or any("-" in part.tag or _SHELL_MOUNT.search(markers(part)) for part in body.iter())


def _inserted_by(provider: str) -> str:
    return f"a script inserts a {provider} form here; {_CHECK_LIVE}"


def _marked_by_browser(survey: Survey) -> _Found:
    for element in having(survey.root, "data-cformc-unread"):
        yield element, tidy(element.get("data-cformc-unread") or "") or "a frame could not be read"


def _frames(survey: Survey, entered: Container[Element]) -> _Found:
    """Any frame may hold a form, unless it is known to hold something else or cannot be seen."""
    for frame in survey.markup.tags.all("iframe", "frame", "object", "embed"):
        if frame.tag in ("object", "embed") and "html" not in attribute(frame, "type"):
            continue
        sources = (attribute(frame, name) for name in ("data-src", "data-lazy-src", "src", "data", "srcdoc"))
        address = next((each for each in sources if each and not each.startswith(("about:", "javascript:"))), "")
        if frame in entered or not address or survey.exclusion_of(frame):
            continue
        said = f"{address.partition('?')[0][:300]} {attribute(frame, 'title')} {markers(frame)}"
        if provider := provider_in(address):
            yield frame, f"a frame loads a {provider} form; {_CHECK_LIVE}"
        elif FORM_WORDS.search(said):
            yield frame, f"a frame loads what seems to be a form; {_CHECK_LIVE}"
        elif not (holds_no_form(said) or _is_out_of_sight(survey, frame)):
            yield frame, f"a frame loads a page that may hold a form; {_CHECK_LIVE}"


def _is_out_of_sight(survey: Survey, frame: Element) -> bool:
    """A hidden element around a frame may be a dialog, so only the frame's own size and style count."""
    sizes = (attribute(frame, side).removesuffix("px") for side in ("width", "height"))
    is_tiny = any(size.isdecimal() and len(size) < 3 and int(size) < _SMALLEST_FRAME for size in sizes)
    return is_tiny or survey.visibility.surely_hides(frame) or survey.visibility.is_off_screen(frame)


def _placeholders(survey: Survey) -> _Found:
    """The empty elements that a provider's script fills."""
    named = "[class*=form i], [id*=form i], [class*=embed i], [id*=embed i], [data-tf-widget]"
    for element in select(survey.root, f":is(div:not(:has(> *)), form):is({named})"):
        provider = "Typeform" if element.get("data-tf-widget") else provider_in(markers(element) + " ")
        if provider and element not in survey.fields_under and not survey.exclusion_of(element):
            yield element, _inserted_by(provider)


def _templates(survey: Survey) -> _Found:
    """The `<template>` elements that hold boxes for a form."""
    for content in survey.markup.tags.all(TEMPLATE):
        boxes = select(content, "input:is([type=checkbox i], [type=email i])")
        if content.node.closest("form") and any(survey.left_out.get(box) == IN_TEMPLATE for box in boxes):
            yield content[0], f"a script may add the fields of this template to the form; {_CHECK_LIVE}"


def _empty_components(survey: Survey) -> _Found:
    """Custom elements that are named for a form or a consent, and have yet to draw themselves."""
    for element in survey.markup.tags.custom():
        is_empty = CONSENT_TAG.search(element.tag) and not text_of(element, 1) and element not in survey.fields_under
        if is_empty and not any("cookie" in up.tag for up in lineage(element)) and not survey.exclusion_of(element):
            yield element, f"a script fills the element `<{tidy(element.tag)}>`; {_CHECK_LIVE}"


def _fragments(survey: Survey) -> _Found:
    """Elements that are filled from an address which speaks of a form, as with htmx or Turbo."""
    if not any(sign in survey.markup.text for sign in FRAGMENT_SIGNS):
        return
    loaders = select(survey.root, ", ".join(f"[{name}]:not(a, input, select)" for name in _FRAGMENT_ATTRIBUTES))
    for element in (*loaders, *survey.markup.tags.all(*_FRAGMENT_TAGS)):
        address = "".join(attribute(element, name) for name in (*_FRAGMENT_ATTRIBUTES, "src")).partition("?")[0]
        is_empty = element not in survey.fields_under and not survey.exclusion_of(element)
        if is_empty and ("/" in address or "." in address) and speaks_of_form(f"{address} {attribute(element, 'id')}"):
            yield element, f"what seems to be a form is loaded into this element; {_CHECK_LIVE}"


def speaks_of_form(address: str) -> bool:
    """Whether an address in lower case is named for a form or a consent, other than to cookies."""
    return bool(FORM_WORDS.search(address) or CONSENT_TAG.search(address)) and "cookie" not in address


def _bound_boxes(drafts: list[Draft]) -> _Found:
    """The first box of each form that has a purpose, and takes its tick from a script's data."""
    for draft in drafts:
        for item in draft.form.items:
            if item.role == "checkbox" and not item.checked and any(type(note) is Purpose for note in item.metadata):
                element = draft.elements[item.name][0]
                if any(
                    MODEL_BINDING.fullmatch(name) or STATE_NAMES["checked"].fullmatch(name) for name in element.attrib
                ):
                    yield element, f"a script decides whether this box is ticked; {_CHECK_LIVE}"
                    break


def _drawn_boxes(survey: Survey, drafts: list[Draft]) -> _Found:
    """The first box of each form that is only a picture beside some words. Its tick shows when it is rendered."""
    for draft in drafts:
        for element in select(draft.root, ":is(span, div, i)[class*=box i]"):
            if _BOX_CLASS.search(attribute(element, "class")) and not text_of(element, 1):
                row = next((up for up in lineage(element) if text_of(up, 1)), draft.root)
                has_input = any(up in survey.fields_under for up in (row, *element.iterancestors("label")))
                if not (has_input or element.node.closest("label[for], a, button") or survey.exclusion_of(element)):
                    yield element, f"this checkbox is only drawn, so its tick cannot be read; {_CHECK_LIVE}"
                    break


def _scripts(survey: Survey, already_named: str) -> Iterator[tuple[int, str]]:
    filled = " ".join(markers(form) for form in survey.markup.tags.all("form") if form in survey.fields_under)
    skipped = {"HubSpot": "hs-form" in filled, "Marketo": "mktoform" in filled}
    for script in survey.markup.scripts:
        provider = provider_called_by(script.code) or provider_in(script.source)
        if provider and provider not in already_named and not skipped.get(provider):
            yield script.offset, _inserted_by(provider)
        elif how := _builds_form(script):
            yield script.offset, f"{how}; {_CHECK_LIVE}"


def _builds_form(script: Script) -> str | None:
    """Data for a page that is already rendered often repeats its markup, so JSON does not count."""
    if "json" in script.type:
        return None
    is_program = not script.type or "script" in script.type or script.type == "module"
    writes = is_program and _WRITES.search(script.code)
    fields = _FIELD.findall(_ESCAPED_BRACKET.sub("<", script.code) if writes else script.code)
    if not fields:
        return None
    if writes:
        return "`document.write` may write a form here"
    if not is_program:
        return (
            "a script may build a form from this template" if any(map(any, fields)) or "mail" in script.code else None
        )
    has_form = ("", "") in fields
    is_asking = any(personal or (box and has_form) for personal, box in fields)
    return "a script may insert a form that it holds" if is_asking and _INSERTS.search(script.code) else None
