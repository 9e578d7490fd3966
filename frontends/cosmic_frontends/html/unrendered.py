"""What is left open in a form that is yet to be rendered."""

from __future__ import annotations

import re
from collections import defaultdict

from cosmic_frontends.dom.elements import attribute, select, text_of
from cosmic_frontends.html.controls import BOX_ROLES
from cosmic_frontends.html.forms import Draft
from cosmic_frontends.html.frames import Frame
from cosmic_frontends.html.templates.bindings import COMPUTED
from cosmic_frontends.html.templates.code import HOLE
from cosmic_lang.cform.tree import Item, Unknown

_PLACEHOLDER = re.compile(rf"\{{\{{|\$\{{|{re.escape(HOLE)}")
_TRANSLATED = (
    ":is(p, span, div, label, small):is([data-i18n], [data-i18n-key], [data-translate], [data-l10n-id], [v-t])"
)


def mark_unrendered(draft: Draft, frame: Frame) -> None:
    """Open a form to what code may add. One in a whole page that has no code in or beside it stays as it is."""
    if frame.locating.rendered:
        return
    if frame.unrendered:
        _doubt_computed_states(draft)
    if frame.is_part or _shows_placeholder(draft) or (frame.unrendered and _stands_near_code(draft)):
        _leave_open(draft)


def _doubt_computed_states(draft: Draft) -> None:
    """Code may tick a box or demand it. It may also choose between two copies of a box, only one of them ticked."""
    items = draft.form.items
    computed = {item.name: attribute(draft.elements[item.name][0], COMPUTED) for item in items}
    open_groups = {item.group for item in items if item.group and "checked" in computed[item.name]}
    copies: dict[object, list[Item]] = defaultdict(list)
    for item in items:
        if "required" in computed[item.name]:
            item.required = "maybe"
        if item.role not in (*BOX_ROLES, "option"):
            continue
        if "checked" in computed[item.name] + computed.get(item.group or "", "") or item.group in open_groups:
            item.checked = "maybe"
        element = draft.elements[item.name][0]
        if name := element.get("name"):
            copies[name, element.get("value")].append(item)
    for boxes in copies.values():
        for box in boxes if len({box.checked for box in boxes}) > 1 else ():
            box.checked = "maybe"


def _shows_placeholder(draft: Draft) -> bool:
    """Whether code is yet to fill in some of the text that a form displays."""
    spoken = (item for item in draft.form.items if item.role in ("text", "heading", *BOX_ROLES))
    keyed = select(draft.root, _TRANSLATED)
    is_untranslated = bool(keyed) and not any(text_of(element, 1) for element in keyed)
    return is_untranslated or any(_PLACEHOLDER.search(item.text) for item in spoken if not item.collapsed)


def _stands_near_code(draft: Draft) -> bool:
    """Whether a template has a hole in a form, or beside it."""
    if any(attribute(control.element, COMPUTED) for control in draft.controls):
        return True
    parent = draft.root.getparent()
    is_alone = parent is None or parent.tag == "body"
    beside = [draft.root.getprevious(), draft.root, draft.root.getnext()] if is_alone else [parent]
    return any(HOLE in part.node.text + (part.tail or "") for part in beside if part is not None)


def _leave_open(draft: Draft) -> None:
    """Code may add any words, and the very box that seems to be missing."""
    form = draft.form
    form.unrendered = True
    form.unread.clear()
    known = {unknown.relation for unknown in form.unknown}
    form.unknown += [Unknown(relation) for relation in ("purpose", "controller", "withdrawal") if relation not in known]
