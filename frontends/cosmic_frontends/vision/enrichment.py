"""Algorithm 1 of the Cosmic paper: a rendered page's forms, completed with what is only seen.

The markup stays the truth about controls. The picture adds text that a visitor reads as part of a form although the
markup holds it elsewhere or in an image, and ticks that are painted on a box which is not checked.
"""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from cosmic_frontends.annotators.protocol import Annotator, Context
from cosmic_frontends.llm import ModelClient
from cosmic_frontends.vision.alignment import align, is_contained, text_match
from cosmic_frontends.vision.elements import PROSE, SELECTABLE, Element
from cosmic_frontends.vision.geometry import Rect
from cosmic_frontends.vision.grounding import SAME_TEXT, reconcile
from cosmic_frontends.vision.image import Pixels, crop, decode_image, segments
from cosmic_frontends.vision.scene import read_scene
from cosmic_frontends.vision.vlm import look
from cosmic_lang.cform.tree import Controller, Document, Form, Item

SURROUNDINGS = 300  # CSS pixels above and below a form in which its text may stand
NOWHERE = Rect(0, 0, 0, 0)


def enrich(document: Document, screenshot: bytes, *, client: ModelClient, annotator: Annotator) -> Document:
    """A copy of the document with what the model sees in the page's full screenshot, taken at one pixel a CSS pixel.

    Only segments near a form are sent, and only what OCR or geometry confirms is added.
    """
    document = copy.deepcopy(document)
    shown = [(form, Rect.of(*form.box)) for form in document.forms if form.box]
    if not shown:
        return document
    source = shown[0][0].source or "the screenshot"
    image = decode_image(screenshot, source)
    bands = [band for band in segments(image) if any(band.gap_y(rect) < SURROUNDINGS for _, rect in shown)]
    sighted = look(image, bands, client)
    known_text = " ".join(form.text for form, _ in shown)
    for form, rect in shown:
        view = _View(form, rect, image, source)
        seen = max(sighted, key=view.likeness, default=[])
        if view.likeness(seen):
            view.add_ticks(seen)
            if added := view.add_texts(seen, known_text):
                _annotate_additions(form, added, annotator)
    return document


class _View:
    """A form of the markup, beside its part of the screenshot."""

    def __init__(self, form: Form, rect: Rect, image: Pixels, source: str) -> None:
        self._form, self._image, self._source = form, image, source
        self._band = Rect(0, max(0, rect.top - SURROUNDINGS), image.shape[1], rect.bottom + SURROUNDINGS)
        self._items = {
            Element(item.role, Rect.of(*item.box) if item.box else NOWHERE, item.text): item
            for item in form.items
            if item.role != "option" and item.within is None
        }

    def likeness(self, seen: Sequence[Element]) -> float:
        """How well the controls of a form that the model saw answer to this one's. It is 0 if none does."""
        if all(element.rect.gap_y(self._band) > 0 for element in seen):
            return 0.0
        pairs = align([element for element in self._items if element.role not in PROSE], seen)
        return sum(text_match(known.text, said.text) for known, said in pairs.items())

    def add_ticks(self, seen: Sequence[Element]) -> None:
        """Check the boxes that look ticked."""
        for known, said in align(list(self._items), seen).items():
            item = self._items[known]
            if item.role in SELECTABLE and said.checked and not item.checked:
                boxes = [element for element in self._measured if element.role in SELECTABLE]
                measured = align([known], boxes).get(known)
                if measured is None or measured.checked:
                    state = reconcile(said.checked, measured.checked if measured else None)
                    item.checked = "maybe" if item.group else state  # a group's markup may have another one checked

    def add_texts(self, seen: Sequence[Element], known_text: str) -> list[Item]:
        """Add the texts that no form's markup holds, as OCR reads them, and return them."""
        added = []
        for said in seen:
            if said.role not in PROSE or is_contained(said.text, known_text):
                continue
            for found in self._measured:
                is_same = text_match(said.text, found.text) >= SAME_TEXT or is_contained(said.text, found.text)
                is_new = not is_contained(found.text, f"{known_text} {self._form.text}")
                if found.role in PROSE and found.certain and is_same and is_new:
                    added.append(self._insert(found))
        return added

    def _insert(self, text: Element) -> Item:
        items = self._form.items
        taken = {item.name for item in items}
        name = next(name for number in range(1, len(items) + 2) if (name := f"seen_{number}") not in taken)
        item = Item(text.role, name, text.text, box=text.rect.box)
        later = (index for index, other in enumerate(items) if other.box and other.box.y >= text.rect.centre_y)
        items.insert(next(later, len(items)), item)
        self._form.box = Rect.around(Rect.of(*box) for box in (self._form.box, item.box) if box).box
        return item

    @cached_property
    def _measured(self) -> list[Element]:
        """OCR runs only if the model reports something that the markup lacks."""
        pixels = crop(self._image, self._band)
        if not pixels.size:
            return []
        scene = read_scene(pixels, self._source)
        elements = [*scene.controls, *scene.texts]
        return [replace(element, rect=element.rect.moved(0, self._band.top), label=None) for element in elements]


def _annotate_additions(form: Form, added: Sequence[Item], annotator: Annotator) -> None:
    """The whole form is read afresh for the new texts' sake. The old items keep their annotations and corrections."""
    fresh = Form(form.name, [replace(copy.deepcopy(item), metadata=[]) for item in form.items])
    names = tuple(node.name for item in form.items for node in item.metadata if isinstance(node, Controller))
    annotator.annotate([(fresh, Context(form.language, names))])
    by_name = {item.name: item for item in fresh.items}
    for item in added:
        item.metadata = by_name[item.name].metadata
    form.basis = form.basis or fresh.basis
    known = {unknown.relation for unknown in form.unknown}
    form.unknown += [unknown for unknown in fresh.unknown if unknown.relation not in known]
