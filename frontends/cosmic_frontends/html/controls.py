"""The controls of a page: native ones and ARIA widgets, with their roles."""

from __future__ import annotations

import re
from dataclasses import dataclass

from cosmic_frontends.dom.elements import Element, attribute, having, offset_of
from cosmic_frontends.dom.parsing import Markup

BOX_ROLES = ("checkbox", "toggle", "radio")
NATIVE = ("input", "select", "textarea", "button")
_INPUT_ROLES = {"checkbox": "checkbox", "radio": "radio", "submit": "button", "button": "button", "image": "button"}
_ARIA_ROLES = {
    "checkbox": "checkbox", "menuitemcheckbox": "checkbox", "switch": "toggle", "radio": "radio",
    "menuitemradio": "radio", "textbox": "textbox", "combobox": "combobox", "listbox": "combobox", "button": "button",
}  # fmt: skip
_OTHER_ARIA_ROLES = frozenset((
    "none", "presentation", "link", "img", "tab", "menuitem", "option", "group", "radiogroup", "listitem", "heading",
))  # fmt: skip
_CUSTOM_ELEMENT = re.compile(r"[a-z]{1,12}-(checkbox|switch|toggle|slide-toggle|input|text-?field|button)")
_CUSTOM_ROLES = {
    "checkbox": "checkbox",
    "input": "textbox",
    "textfield": "textbox",
    "text-field": "textbox",
    "button": "button",
}
_SUBMITS = "input[type=submit i], input[type=image i], button[type=submit i], button:not([type], [aria-pressed])"


@dataclass(eq=False, slots=True)
class Control:
    """One thing to operate."""

    element: Element
    role: str
    type: str
    """An input's type, else the tag."""
    offset: int

    @property
    def is_field(self) -> bool:
        """Whether it takes an answer."""
        return self.role != "button"

    @property
    def is_checked(self) -> bool:
        """Its state on load. As in a browser, `checked="false"` is ticked."""
        element = self.element
        stated = attribute(element, "aria-checked") or attribute(element, "aria-pressed")
        if self.type in ("checkbox", "radio") or not stated:
            return element.get("checked") is not None or ("-" in self.type and element.get("selected") is not None)
        return stated == "true"


def find_controls(markup: Markup) -> list[Control]:
    """The controls of a page, in the order of the text."""
    controls = {element: _native(element) for element in markup.tags.all(*NATIVE)}
    widgets = [(element, _aria_role(element)) for element in having(markup.root, "role")]
    for element in markup.tags.custom():
        if match := _CUSTOM_ELEMENT.fullmatch(element.tag):
            widgets.append((element, _CUSTOM_ROLES.get(match[1], "toggle")))
    for element, role in widgets:
        if role and element not in controls and not _wraps_native(element):
            role = "toggle" if role == "button" and _is_toggle_button(element) else role
            controls[element] = Control(element, role, element.tag, offset_of(element))
    return sorted(controls.values(), key=lambda control: control.offset)


def _aria_role(element: Element) -> str | None:
    """A role is a list, of which browsers take the first that they know."""
    for role in attribute(element, "role").split():
        if role in _ARIA_ROLES or role in _OTHER_ARIA_ROLES:
            return _ARIA_ROLES.get(role)
    return None


def _wraps_native(element: Element) -> bool:
    return any(attribute(inner, "type") != "hidden" for inner in element.iterdescendants(*NATIVE))


def _is_toggle_button(element: Element) -> bool:
    """Site builders put `aria-pressed="false"` on every button, the one that sends the form too."""
    pressed = attribute(element, "aria-pressed")
    if pressed not in ("true", "false", "mixed") or attribute(element, "type") in ("submit", "image"):
        return False
    form = element.node.closest("form")
    return pressed == "true" or (form is not None and form.select_one(_SUBMITS) is not None)


def _native(element: Element) -> Control:
    tag, kind, aria = element.tag, attribute(element, "type"), _aria_role(element)
    if tag == "input":
        role, kind = _INPUT_ROLES.get(kind, "textbox"), kind or "text"
        role = "toggle" if role == "checkbox" and aria == "toggle" else role
    elif tag == "button":
        role = aria if aria in (*BOX_ROLES, "combobox") else "button"
        kind = kind if kind in ("button", "reset") else "submit"
    else:
        role, kind = "combobox" if tag == "select" else "textbox", tag
    return Control(
        element, "toggle" if role == "button" and _is_toggle_button(element) else role, kind, offset_of(element)
    )
