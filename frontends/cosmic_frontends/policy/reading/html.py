"""Reads the lines of an HTML page, without its navigation."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement, PreformattedString

from cosmic_frontends.policy.reading.segments import Line, tidy
from cosmic_frontends.policy.reading.tables import table_lines

_NEVER_TEXT = frozenset(
    ("title", "script", "style", "noscript", "template", "svg", "select", "textarea", "iframe", "nav", "canvas")
)
_BLOCKS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "details", "div", "dl"}
    | {"dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "ol", "p"}
    | {"pre", "section", "summary", "table", "td", "th", "tr", "ul", "h1", "h2", "h3", "h4", "h5", "h6"}
)
_HEADING_RANKS = {f"h{rank}": rank for rank in range(1, 7)} | {"summary": 7, "dt": 7, "caption": 7}
_BOILERPLATE_ROLES = frozenset(("navigation", "banner", "contentinfo", "menu", "menubar", "search"))
_BOILERPLATE_NAME = re.compile(
    r"(?:^|\s)(?:site-|main-|page-|global-)?(?:nav|navbar|navigation|menu|footer|breadcrumbs?|skip-link)(?:$|\s)"
    r"|cookie-?(?:banner|bar|popup)|onetrust-(?:consent|banner|pc)|cybotcookiebotdialog|usercentrics-root"
)
_BOLD_RANK = 7
_MAX_BOLD_HEADING_WORDS = 20
_MAX_LIST_DEPTH = 8
_BOILERPLATE_SHARE = 0.5
"""A wrapper may be called "menu". What holds more than this share of the page's text is no boilerplate."""


@dataclass(frozen=True, slots=True)
class _Context:
    """What the elements around a piece of text make of it."""

    rank: int = 0
    depth: int = 0
    in_item: bool = False
    bold: bool = False
    link: bool = False
    in_content: bool = False

    def inside(self, tag: Tag) -> "_Context":
        is_list = tag.name in ("ul", "ol")
        return _Context(
            rank=_HEADING_RANKS.get(tag.name, _BOLD_RANK if tag.get("role") == "heading" else 0)
            or (0 if is_list or (tag.name == "p" and self.rank == _BOLD_RANK) else self.rank),
            depth=min(self.depth + is_list, _MAX_LIST_DEPTH),
            in_item=self.in_item or tag.name == "li",
            bold=self.bold or tag.name in ("b", "strong"),
            link=self.link or (tag.name == "a" and tag.has_attr("href")),
            in_content=self.in_content or tag.name in ("main", "article", "section"),
        )


@dataclass(slots=True)
class _Lines:
    """Collects text until the next break."""

    lines: list[Line] = field(default_factory=list)
    pieces: list[tuple[str, _Context]] = field(default_factory=list)
    after_break: bool = False

    def end_line(self, *, by_break: bool = False) -> None:
        text = tidy("".join(piece for piece, _ in self.pieces))
        contexts = [context for piece, context in self.pieces if any(map(str.isalpha, piece))]
        if text:
            line = Line(text, link=bool(contexts) and all(c.link for c in contexts), after_break=self.after_break)
            self.lines.append(_with_kind(line, contexts or [self.pieces[0][1]]))
        self.after_break = by_break and bool(text)
        self.pieces = []


def _with_kind(line: Line, contexts: list[_Context]) -> Line:
    first = contexts[0]
    is_short = len(line.text.split()) <= _MAX_BOLD_HEADING_WORDS
    if first.rank and is_short:
        return replace(line, kind="heading", level=first.rank)
    if first.in_item:
        return replace(line, kind="item", level=max(first.depth, 1))
    if is_short and all(context.bold for context in contexts) and not line.text[0].islower():
        return replace(line, kind="heading", level=_BOLD_RANK)
    return line


def html_lines(text: str) -> list[Line]:
    """The page's lines and table rows, in reading order."""
    with warnings.catch_warnings():
        # Beautiful Soup warns about text that resembles a file name, or XML.
        warnings.simplefilter("ignore")
        soup = BeautifulSoup(_tidy_markup(text), "lxml", huge_tree=True, multi_valued_attributes=None)
    return _lines_of(soup, _text_sizes(soup), read_tables=True)


def _tidy_markup(text: str) -> str:
    """Markup without what makes the parser stop early: NUL, and an end of the page with text after it."""
    return re.sub(r"(?i)\x00|</(?:html|body)\s{0,9}>", "", text).encode(errors="replace").decode()


def _text_sizes(soup: BeautifulSoup) -> dict[int, int]:
    """How much text each element holds, by its id. The whole page is under 0."""
    sizes: dict[int, int] = {}
    for node in reversed(list(soup.descendants)):
        if isinstance(node, Tag):
            size = 0 if node.name in _NEVER_TEXT else sizes.get(id(node), 0)
        else:
            size = len(str(node).strip()) if _is_text(node) else 0
        sizes[id(node.parent)] = sizes.get(id(node.parent), 0) + size
    return sizes | {0: sizes.get(id(soup), 0)}


def _is_text(node: PageElement) -> bool:
    return isinstance(node, NavigableString) and not isinstance(node, PreformattedString)


def _is_boilerplate(tag: Tag, context: _Context, sizes: dict[int, int]) -> bool:
    if tag.name in _NEVER_TEXT:
        return True
    if sizes.get(id(tag), 0) > _BOILERPLATE_SHARE * sizes[0]:
        return False
    if tag.name == "header":
        return not context.in_content and tag.find("h1") is None
    names = f"{tag.get('id', '')} {tag.get('class', '')}".lower()
    is_footer = tag.name == "footer" and not context.in_content
    return is_footer or tag.get("role") in _BOILERPLATE_ROLES or _BOILERPLATE_NAME.search(names) is not None


def _lines_of(root: Tag, sizes: dict[int, int], *, read_tables: bool) -> list[Line]:
    collected = _Lines()
    # A stack of our own, since pages nest deeper than Python recurses.
    stack: list[tuple[Iterator[PageElement], _Context, bool]] = [(iter(root.children), _Context(), True)]
    while stack:
        children, context, is_block = stack[-1]
        node = next(children, None)
        if node is None:
            stack.pop()
            if is_block:
                collected.end_line()
        elif not isinstance(node, Tag):
            if _is_text(node):
                collected.pieces.append((str(node), context))
        elif node.name == "br":
            collected.end_line(by_break=True)
        elif _is_boilerplate(node, context, sizes):
            continue
        elif read_tables and (rows := table_lines(node, lambda cell: _lines_of(cell, sizes, read_tables=False))):
            collected.end_line()
            collected.lines += rows
        else:
            if node.name in _BLOCKS:
                collected.end_line()
            stack.append((iter(node.children), context.inside(node), node.name in _BLOCKS))
    return collected.lines
