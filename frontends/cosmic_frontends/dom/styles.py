"""What a block of CSS declarations says, such as an element's `style` attribute."""

import re
from functools import lru_cache
from typing import NamedTuple

from turbohtml.cssom import StyleDeclaration

from cosmic_frontends.dom.elements import Element

_PIXELS = {"px": 1.0, "pt": 4 / 3, "rem": 16.0}
_LENGTH = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+))([a-z%]*)", re.ASCII)
_FAR_OFF = -100


class Declared(NamedTuple):
    """A property's value, in lower case."""

    value: str
    important: bool


@lru_cache(maxsize=4096)
def declarations(block: str) -> dict[str, Declared]:
    """The declaration that wins for each property."""
    parsed = StyleDeclaration.parse(block.lower())
    return {name: Declared(parsed[name].strip(), parsed.important(name)) for name in parsed}


def declared(element: Element, name: str) -> Declared | None:
    """What an element's `style` attribute says of a property."""
    style = element.node.attr("style")
    return declarations(style).get(name) if style else None


def conceals(name: str, value: str) -> bool:
    """Whether this value of `display`, of `visibility` or of an offset such as `left` takes an element from sight."""
    if name == "display":
        return value == "none"
    if name == "visibility":
        return value in ("hidden", "collapse")
    offset = _LENGTH.fullmatch(value)
    return offset is not None and float(offset[1]) <= _FAR_OFF


def length(element: Element, name: str) -> tuple[float, str] | None:
    """The number and the unit of a property such as `width`. A bare number has an empty unit."""
    found = declared(element, name)
    match = _LENGTH.fullmatch(found.value) if found else None
    return (float(match[1]), match[2]) if match else None


def font_size(element: Element) -> float | None:
    """In pixels, unless it depends on another element's."""
    number, unit = length(element, "font-size") or (0, "")
    return number * _PIXELS[unit] if unit in _PIXELS and 0 <= number < 1000 else None


def luminance(element: Element, *names: str) -> float | None:
    """The relative luminance, as WCAG 2 defines it, of the opaque colour that the first of these properties gives."""
    found = next(filter(None, (declared(element, name) for name in names)), None)
    return None if found is None else _luminance(found.value)


@lru_cache(maxsize=256)
def _luminance(value: str) -> float | None:
    from tinycss2 import parse_component_value_list
    from tinycss2.color3 import RGBA, parse_color

    try:
        colour = next(map(parse_color, parse_component_value_list(value)), None)
    except (ArithmeticError, ValueError):  # A number with more digits than Python will read.
        return None
    if not isinstance(colour, RGBA) or colour.alpha < 1:
        return None
    shares = (min(1, max(0, share)) for share in colour[:3])
    red, green, blue = (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
