"""What a vision model sees: each segment's elements, merged across the cuts into forms."""

from collections.abc import Sequence
from typing import Annotated, Literal

import cv2
from pydantic import BaseModel, Field

from cosmic_frontends.llm import ModelClient, ModelError
from cosmic_frontends.vision.elements import FIELDS, SELECTABLE, Element, extent_of
from cosmic_frontends.vision.geometry import Rect
from cosmic_frontends.vision.image import Pixels, crop, resized

GRID = 1000
SEAM_REACH = 160  # CSS pixels between two parts of one form
INSTRUCTIONS = f"""\
The image is one horizontal segment of a web page. List the parts of each form in it, in reading order.

A form's parts are its fields, boxes and buttons, and the heading, lead-in and small print that a visitor would read as
belonging to it. Navigation, articles, cookie banners and the copyright line are not. A form may run over the top or the
bottom of the segment: list the part that you see, even if it is only text. If there is no form, list nothing.

For each part give:
- `form`: 1 for the first form in the segment, 2 for the second, and so on.
- `role`: heading, text, textbox, combobox, checkbox, radio, toggle or button.
- `text`: its words, copied exactly. A control's words are its label or placeholder, which are not listed again.
- `checked`: whether a checkbox, radio or toggle is shown as selected.
- `left`, `top`, `right`, `bottom`: its place, from 0 to {GRID} across and down the image."""


class SeenPart(BaseModel):
    """One part of a form, as the model reports it."""

    form: int
    role: Literal["heading", "text", "textbox", "combobox", "checkbox", "radio", "toggle", "button"]
    text: str
    checked: bool
    left: int
    top: int
    right: int
    bottom: int


class SeenSegment(BaseModel):
    """The parts of the forms in one segment."""

    parts: Annotated[list[SeenPart], Field(max_length=80)]


def look(image: Pixels, bands: Sequence[Rect], client: ModelClient, scale: float = 1) -> list[list[Element]]:
    """The forms in the bands. `scale` is the image's pixels to a CSS pixel. An unread band raises `ModelError`."""

    def ask(band: Rect) -> SeenSegment:
        picture = cv2.imencode(".png", resized(crop(image, band), 1 / scale))[1].tobytes()
        return client.ask(INSTRUCTIONS, "List the parts of the forms.", SeenSegment, images=[picture])

    forms: list[list[Element]] = []
    above: list[list[Element]] = []
    for band, answer in zip(bands, client.map(ask, bands), strict=True):
        if isinstance(answer, ModelError):
            raise answer
        above = [_merge(part, above, forms, scale) for part in _forms_in(answer, band)]
    return [form for form in forms if any(part.role in FIELDS | SELECTABLE for part in form)]


def _forms_in(segment: SeenSegment, band: Rect) -> list[list[Element]]:
    forms: dict[int, list[Element]] = {}
    seen = set()
    for part in segment.parts:
        text, rect = " ".join(part.text.split()), _place(part, band)
        if (part.role, text, rect) not in seen:  # small models repeat themselves
            seen.add((part.role, text, rect))
            element = Element(part.role, rect, text, checked=part.checked and part.role in SELECTABLE, certain=False)
            forms.setdefault(part.form, []).append(element)
    return list(forms.values())


def _place(part: SeenPart, band: Rect) -> Rect:
    left, right = sorted(min(max(side, 0), GRID) * band.width // GRID for side in (part.left, part.right))
    top, bottom = sorted(min(max(side, 0), GRID) * band.height // GRID for side in (part.top, part.bottom))
    return Rect(left, top, right, bottom).moved(band.left, band.top)


def _merge(part: list[Element], above: list[list[Element]], forms: list[list[Element]], scale: float) -> list[Element]:
    """Add a part to the form of the segment above that it continues, or else as a new form. Return that form."""
    for form in above:
        upper, lower = extent_of(form), extent_of(part)
        is_new_form = any(each.role == "button" for each in form) and any(each.role in FIELDS for each in part)
        if upper.gap_x(lower) < 0 and upper.gap_y(lower) <= SEAM_REACH * scale and not is_new_form:
            form += part
            return form
    forms.append(part)
    return part
