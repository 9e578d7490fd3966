"""The stages of reading a bare screenshot, in order."""

import re
from collections.abc import Sequence

from cosmic_frontends.annotators.protocol import Annotator, Context
from cosmic_frontends.annotators.wording import read_wording
from cosmic_frontends.llm import ModelClient
from cosmic_frontends.naming import Namer
from cosmic_frontends.vision.elements import Element, extent_of
from cosmic_frontends.vision.grounding import ground
from cosmic_frontends.vision.grouping import group_forms
from cosmic_frontends.vision.image import decode_image, segments
from cosmic_frontends.vision.items import items_of
from cosmic_frontends.vision.scene import BODY_FONT, Scene, read_scene
from cosmic_frontends.vision.vlm import look
from cosmic_lang.cform.tree import VERSION, Document, Form, Page, Unknown, Unread, Waiver

SMALLEST_LEGIBLE = 7.5  # pixels of font size
MARGIN_BELOW = 0.75  # in ems
LONG_TEXT = 5  # in heights; anything shorter that cannot be read is an icon
COPYRIGHT_HOLDER = re.compile(r"©[\s\d,–-]{0,20}([^\W\d][^.,|©\d]{1,40})")


def extract_screenshot(
    data: bytes,
    source: str,
    *,
    annotator: Annotator,
    client: ModelClient | None = None,
    controllers: Sequence[str] = (),
) -> Document:
    """One page block and the annotated forms in an image. Boxes are in the image's own pixels.

    With a client, a vision model looks too. An image without a form gives a page that says why it was not checked.
    """
    image = decode_image(data, source)
    scene = read_scene(image, source)
    found = group_forms(scene)
    namer = Namer()
    page = Page(namer.name("page"), source=source)
    if client is not None:
        scale = max(1, round(scene.em / BODY_FONT))
        found = ground(look(image, segments(image, scale), client, scale), found, scene)
    if not found:
        lack = "no field, box or button of a form was recognised" if scene.lines else "no text was found"
        page.parts.append(Unread(f"{lack} in this image"))

    forms = [Form("form", items_of(each), source=source, page=page.name, box=extent_of(each).box) for each in found]
    context = Context(names=_site_names(scene), controllers=tuple(controllers))
    annotator.annotate([(form, context) for form in forms])
    read_wording([page, *forms], (*context.names, *controllers))
    for form, elements in zip(forms, found, strict=True):
        form.name = namer.name(*(kind.name for kind in form.kinds[:1] if kind.name != "other"), "form")
        _add_doubt(form, elements, scene)
    return Document([page, *forms], VERSION)


def _site_names(scene: Scene) -> tuple[str, ...]:
    holders = (COPYRIGHT_HOLDER.search(line.text) for line in scene.lines)
    return tuple(dict.fromkeys(holder[1].strip() for holder in holders if holder))


def _add_doubt(form: Form, elements: Sequence[Element], scene: Scene) -> None:
    """Nothing is certain that rests on doubtful words, and where words are missing, absence proves nothing."""
    for item, element in zip(form.items, elements, strict=False):
        for node in () if element.certain else item.metadata:
            if not isinstance(node, Waiver):
                node.maybe = True
    if reason := _why_incomplete(elements, scene):
        known = {unknown.relation for unknown in form.unknown}
        form.unknown += [Unknown(each, reason) for each in ("purpose", "controller", "withdrawal") if each not in known]


def _why_incomplete(elements: Sequence[Element], scene: Scene) -> str | None:
    if scene.em < SMALLEST_LEGIBLE:
        return "the image is too small for its text to be read"
    if not scene.bounds.grown(-1).holds(extent_of(elements)):
        return "the form runs off the edge of the image"
    if scene.bounds.bottom - extent_of(elements).bottom < MARGIN_BELOW * scene.em:
        return "the image ends right below the form, where small print would stand"
    if any(not element.certain and _is_long(element) for element in elements):
        return "part of its text could not be read with confidence"
    return None


def _is_long(element: Element) -> bool:
    words = element.label or element.rect
    return len(element.text.split()) >= 3 or (element.size > 0 and words.width > LONG_TEXT * element.size)
