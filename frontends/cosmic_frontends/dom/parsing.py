"""Parsing a page as a browser does, so that each element knows where its start tag stands."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import turbohtml

from cosmic_frontends.dom.elements import Element, offset_of
from cosmic_frontends.dom.index import TagIndex
from cosmic_frontends.dom.stylesheets import Concealed, concealed_by_sheets
from cosmic_frontends.dom.templates import expand_templates, is_shadow_root
from cosmic_lang.diagnostics import CformcError, Diagnostic

MOST_CHARACTERS = 50_000_000

_UNSEEN = (("script",), ("style", "link"), ("template",))
_CONTROL = re.compile(r"<(?:input|select|textarea)[\s>]", re.IGNORECASE)
_FORM_TAG = re.compile(r"</?form[\s>]")
_FORM_END = re.compile(r"</form[\s/>]|\Z", re.IGNORECASE)


@dataclass(slots=True)
class Script:
    """A `<script>`, which is kept out of the tree."""

    offset: int
    type: str
    source: str
    code: str


@dataclass(slots=True)
class Markup:
    """A parsed page, as it is displayed: without comments, scripts and styles, and with its shadow trees in place."""

    root: Element
    tags: TagIndex
    text: str
    scripts: list[Script]
    concealed: Concealed
    """What the page's own style sheets hide."""
    forms: list[tuple[int, int, Element]] = field(default_factory=list)
    """Each `<form>`, after the stretch of the text in which it was open."""

    @property
    def is_rendered(self) -> bool:
        """Whether a browser wrote it, with what only a browser knows."""
        return self.root.get("data-cformc-rendered") is not None

    @property
    def is_whole(self) -> bool:
        """Whether it was written as a whole page, and not as a fragment."""
        return any(part.node.position for part in self.tags.all("html", "head", "body")) or (
            self.root.find("head/title") is not None
        )

    def has_corrections(self) -> bool:
        """Whether it may have `data-cformc-*` attributes."""
        return "data-cformc-" in self.text or "DATA-CFORMC-" in self.text

    def open_form(self, element: Element) -> Element | None:
        """The `<form>` that was open where a control stands. In a table or bad nesting it is not an ancestor."""
        offset = offset_of(element)
        index = bisect_right(self.forms, offset, key=lambda form: form[0]) - 1
        return self.forms[index][2] if index >= 0 and offset < self.forms[index][1] else None


def parse_markup(text: str, name: str, resources: Mapping[str, str] | None = None) -> Markup:
    """Parse a page or a fragment, however broken. `resources` are the style sheets saved with it, by address."""
    if len(text) > MOST_CHARACTERS:
        raise CformcError(Diagnostic("page-too-large", f"the page has over {MOST_CHARACTERS:,} characters", name))
    # The parser counts CRLF as one character, which would shift every later offset.
    text = text.replace("\r\n", " \n")
    node = _parse_all(text)
    unseen = node.select("script, style, link, template")
    scripts, sheets, templates = ([each for each in unseen if each.tag in tags] for tags in _UNSEEN)
    concealed = concealed_by_sheets(node, sheets, resources or {}, has_shadows=any(map(is_shadow_root, templates)))
    expand_templates(templates)
    for each in (*unseen, *_nodes(node.xpath("//comment() | //processing-instruction()"))):
        if not isinstance(each, turbohtml.Element) or each.tag in ("script", "style"):
            each.extract()
    node.normalize()
    root = Element(node)
    tags = TagIndex(root)
    forms = sorted(((*_extent(form, text), form) for form in tags.all("form")), key=lambda form: form[0])
    return Markup(root, tags, text, list(map(_script, scripts)), concealed, forms)


def _nodes(found: object) -> list[turbohtml.Node]:
    return [node for node in found if isinstance(node, turbohtml.Node)] if isinstance(found, list) else []


def _parse(text: str) -> turbohtml.Element:
    """Shadow roots are left as templates, since the parser would keep a closed one to itself."""
    root = turbohtml.parse(text, source_locations=True, scripting=True, allow_declarative_shadow_roots=False).root
    assert root is not None
    return root


def _parse_all(text: str) -> turbohtml.Element:
    """The tree that a visitor with scripts gets, and two things that the parser leaves out of it.

    They are the controls in a `<noscript>`, and the forms that scripts or frames have put inside another on a rendered
    page. Their tags get an unknown name of the same length for a second parse.
    """
    root = _parse(text)
    fallbacks = root.select("noscript")
    places = [each.source_location for each in fallbacks if _CONTROL.search(each.text)]
    starts = [tag.start_offset for place in places if place for tag in (place.start_tag, place.end_tag) if tag]
    if root.attr("data-cformc-rendered") is not None and len(root.select("form")) < text.count("<form"):
        starts += [match.start() for match in _FORM_TAG.finditer(text)]
    if starts:
        letters = sorted(start + (3 if text[start + 1] == "/" else 2) for start in starts)
        root = _parse("-".join(text[after + 1 : before] for after, before in pairwise([-1, *letters, len(text)])))
        fallbacks = root.select("noscript")
    for fallback in fallbacks:
        fallback.extract()
    for element in root.select("f-rm, n-script") if starts else ():
        element.tag = element.tag.replace("-", "o")
    return root


def _script(script: turbohtml.Element) -> Script:
    kind, source = ((script.attr(name) or "").strip().lower() for name in ("type", "src"))
    return Script(offset_of(Element(script)), kind, source, script.text)


def _extent(form: Element, text: str) -> tuple[int, int]:
    start, location = offset_of(form), form.node.source_location
    if location and location.end_tag:
        return start, location.end_tag.start_offset
    end = _FORM_END.search(text, start)
    return start, end.start() if end else start
