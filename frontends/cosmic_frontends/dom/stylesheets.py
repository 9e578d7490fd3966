"""What a page's own style sheets hide, on a desktop screen and before the visitor does anything."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import turbohtml
from turbohtml.convert import css_specificity

from cosmic_frontends.dom.elements import Element, markers
from cosmic_frontends.dom.styles import conceals, declarations

Concealed = dict[tuple[Element, str], bool]
"""By element and property: whether the declaration that hides it is important."""

SCREEN = {"width": 1280, "height": 800}
_PROPERTIES = ("display", "visibility", "left")
_MAY_CONCEAL = re.compile(r":\s*(?:none|hidden|collapse|-\d{3})", re.IGNORECASE)
_SETS_PROPERTY = re.compile(r"display|visibility|left(?<!-left)\s*:|DISPLAY|VISIBILITY")
_UP_TO_BRACE = re.compile(
    r"""((?:[^{}"'/\\]++|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|/\*.*?(?:\*/|\Z)|/|\\.?)*+)([{}]|\Z)""", re.DOTALL
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_SELECTOR = re.compile(r"(?:[^,(\[]++|\[[^\]]*+\]?|\((?:[^()]++|\([^()]*+\))*+\)?)++")
_LINKED = "[rel~=stylesheet i]"
_NAME = re.compile(r"[.#]([\w-]+)")
_LAST_NAME = re.compile(r"[.#]([\w-]+)$")
_UNTIL_SCRIPTS_RUN = re.compile(r":defined|cloak|\.no-?js\b")
_SIZE = re.compile(r"(min|max)-(?:device-)?(width|height)\s*:\s*([\d.]+)(r?em)?")
_RANGE = re.compile(r"(width|height)\s*([<>])=?\s*([\d.]+)(r?em)?")
_OTHER_MEDIA = re.compile(
    r"print|speech|handheld|portrait|dark|:\s*(?:reduce|coarse|active)|hover\s*:\s*none|-ms-|\\0"
    r"|min-(?:-moz-)?(?:device-pixel|resolution)"
)
_PIXELS_AN_EM = 16


class _Rule(NamedTuple):
    """One selector and one declaration."""

    selector: str
    property: str
    conceals: bool
    important: bool
    order: int


def concealed_by_sheets(
    root: turbohtml.Element, holders: list[turbohtml.Element], resources: Mapping[str, str], *, has_shadows: bool
) -> Concealed:
    """Run the cascade for the properties that can hide an element. Each shadow tree has its own.

    `holders` are the page's `<style>` and `<link>` elements.
    """
    sheets: dict[turbohtml.Node | None, list[str]] = {}
    for sheet in (each for each in holders if each.tag == "style" or (resources and each.matches(_LINKED))):
        kind = (sheet.attr("type") or "text/css").lower()
        if kind == "text/css" and _fits_screen(sheet.attr("media") or "") and not sheet.closest("noscript"):
            css = sheet.text if sheet.tag == "style" else resources.get(sheet.attr("href") or "", "")
            sheets.setdefault(_tree_of(sheet), []).append(css)
    concealed: Concealed = {}
    for tree, texts in sheets.items():
        rules = list(_rules(texts, _names_in(tree or root))) if any(map(_MAY_CONCEAL.search, texts)) else []
        for (node, name), rule in _winners(tree or root, rules).items():
            if rule.conceals and (not (has_shadows or tree) or _tree_of(node) == tree):
                concealed[Element(node), name] = rule.important
    return concealed


def _tree_of(node: turbohtml.Node) -> turbohtml.Node | None:
    return next((up for up in node.ancestors if isinstance(up, turbohtml.DocumentFragment)), None)


def _names_in(tree: turbohtml.Node) -> set[str]:
    """The classes and ids that occur, in lower case."""
    values = tree.xpath("descendant-or-self::*/@class | descendant-or-self::*/@id")
    return set(" ".join(map(str, values)).lower().split()) if isinstance(values, list) else set()


def _winners(tree: turbohtml.Node, rules: list[_Rule]) -> dict[tuple[turbohtml.Element, str], _Rule]:
    matches: dict[tuple[turbohtml.Element, str], list[_Rule]] = {}
    for rule in rules:
        for node in _select(tree, rule.selector) if rule.conceals else ():
            matches.setdefault((node, rule.property), []).append(rule)
    # Most rules name a class that no hidden element has, and need not be tried.
    names = {name for node, _ in matches for name in markers(Element(node)).split()}
    for rule in rules if matches else ():
        last = None if rule.conceals else _LAST_NAME.search(rule.selector)
        if not rule.conceals and (last is None or last[1].lower() in names or "\\" in rule.selector):
            for node in _select(tree, rule.selector):
                matches.get((node, rule.property), []).append(rule)
    return {key: found[0] if len(found) == 1 else max(found, key=_rank) for key, found in matches.items()}


def _rank(rule: _Rule) -> tuple[object, ...]:
    return rule.important, max(css_specificity(rule.selector)), rule.order


def _select(tree: turbohtml.Node, selector: str) -> list[turbohtml.Element]:
    with suppress(turbohtml.SelectorSyntaxError):  # It styles a pseudo-element, or only another browser knows it.
        found = tree.select(selector)
        return [tree, *found] if isinstance(tree, turbohtml.Element) and tree.matches(selector) else found
    return []


def _rules(sheets: list[str], names: set[str]) -> Iterator[_Rule]:
    for order, (listed, body) in enumerate(block for sheet in sheets for block in _blocks(sheet)):
        selectors = [each.strip() for each in _SELECTOR.findall(listed) if _may_match(each, names)]
        declared = declarations(body) if selectors else {}
        for name in (name for name in _PROPERTIES if name in declared):
            value, important = declared[name]
            yield from (_Rule(selector, name, conceals(name, value), important, order) for selector in selectors)


def _may_match(selector: str, names: set[str]) -> bool:
    """Most rules name a class that the page does not use. After a bracket or an escape, names are not that plain."""
    plain = selector.partition("(")[0].partition("[")[0]
    is_possible = "\\" in selector or names.issuperset(_NAME.findall(plain.lower()))
    return is_possible and not _UNTIL_SCRIPTS_RUN.search(selector)


def _blocks(css: str) -> Iterator[tuple[str, str]]:
    """The selectors and declarations of the rules that apply and may matter. turbohtml's own reader skips `@media`."""
    preludes: list[str] = []
    for text, brace in _UP_TO_BRACE.findall(css) if _SETS_PROPERTY.search(css) else ():
        if brace == "{":
            preludes.append(text)
        elif preludes:
            if _SETS_PROPERTY.search(text) and (selectors := _selectors_within(preludes)):
                yield selectors, text
            preludes.pop()


def _selectors_within(preludes: list[str]) -> str | None:
    selectors = None
    for written in preludes:
        prelude = _COMMENT.sub("", written).rpartition(";")[2].strip()
        keyword, condition = prelude[:6].lower(), prelude[6:]
        if not prelude.startswith("@"):
            nested = prelude if "&" in prelude else f"& {prelude}"
            selectors = prelude if selectors is None else nested.replace("&", f":is({selectors})", 1)
        elif not (_fits_screen(condition) if keyword == "@media" else _always_holds(prelude.lower())):
            return None
    return selectors


def _always_holds(prelude: str) -> bool:
    return prelude.startswith(("@layer", "@supports")) and "not" not in prelude.split() and "-ms-" not in prelude


def _fits_screen(queries: str) -> bool:
    return any(_query_holds(query) != query.lstrip().startswith("not") for query in queries.lower().split(","))


def _query_holds(query: str) -> bool:
    bounds = [(bound == "min", side, number, unit) for bound, side, number, unit in _SIZE.findall(query)]
    bounds += [(sign == ">", side, number, unit) for side, sign, number, unit in _RANGE.findall(query)]
    for is_least, side, number, unit in bounds:
        pixels = float(number.partition(".")[0] or 0) * (_PIXELS_AN_EM if unit else 1)
        if SCREEN[side] < pixels if is_least else SCREEN[side] > pixels:
            return False
    return not _OTHER_MEDIA.search(query)
