"""`<template>` elements: declarative shadow trees take their hosts' place, and other content is set apart."""

import re
from collections import defaultdict

from turbohtml import Element, Node

TEMPLATE, UNSLOTTED = "inert", "unslotted"
"""The tags that are put around content which is in the text and not on the screen."""
_DIRECTIVE = re.compile(r"[vx]-|[#*]|is$|slot|ng-?(?:if|for)")
"""With one of these attributes, a framework displays the content where the template stands."""


def is_shadow_root(template: Element) -> bool:
    """Chromium's MHTML has its own name for the attribute."""
    mode = template.attr("shadowrootmode") or template.attr("shadowmode") or template.attr("shadowroot") or ""
    return mode.lower() in ("open", "closed")


def expand_templates(templates: list[Element]) -> None:
    """Move the content of a page's templates into its tree."""
    # Inner ones go first, so that the slots which a shadow tree still holds are its own.
    for template in reversed(templates):
        content = [node for fragment in template.children for node in fragment.children]
        host = template.parent
        if is_shadow_root(template) and isinstance(host, Element):
            _fill_slots(template, host)
            template.insert_before(*[node for fragment in template.children for node in fragment.children])
            template.extract()
        elif any(map(_DIRECTIVE.match, template.attrs)):
            template.insert_before(*content)
            template.extract()
        else:
            template.wrap(Element(TEMPLATE)).extend(content)


def _fill_slots(template: Element, host: Element) -> None:
    assigned: dict[str, list[Node]] = defaultdict(list)
    for child in list(host.children):
        if child != template:
            assigned[(child.attr("slot") or "") if isinstance(child, Element) else ""].append(child)
    for slot in template.select("slot"):
        if nodes := assigned.pop(slot.attr("name") or "", None):
            slot.clear()
            slot.extend(nodes)
        slot.tag = "span"
    if rest := [node for nodes in assigned.values() for node in nodes]:
        rest[0].wrap(Element(UNSLOTTED)).extend(rest[1:])
