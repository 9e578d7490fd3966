"""Which template language a file is in, by its name or by its text."""

from __future__ import annotations

import re
from typing import NamedTuple

from cosmic_frontends.dom.elements import offset_of, select, texts_with
from cosmic_frontends.dom.parsing import Markup


class Dialect(NamedTuple):
    """How a template language marks its code. `{{ }}`, `{% %}`, `<% %>` and `<?php ?>` are known in most."""

    name: str
    braces: bool = False
    """A single brace opens code."""
    at_signs: bool = False
    components: bool = False
    """A tag with a capital is a component."""
    is_program: bool = False
    """The file is code, with markup inside it."""

    @property
    def advice(self) -> str:
        """What the report says of such a file."""
        return (
            f"this is {self.name}, so only its literal text was checked; "
            "check the page that it renders, by its URL or in the build folder"
        )


PLAIN = Dialect("a page")
_JSX = Dialect("JSX source", braces=True, components=True, is_program=True)
_VUE = Dialect("Vue source", components=True)
_PHP = Dialect("PHP source")
_TEMPLATE = Dialect("an unrendered template")
_WITH_AT_SIGNS = _TEMPLATE._replace(at_signs=True)
_BY_ENDING = {
    (".jsx", ".tsx", ".js", ".mjs", ".ts"): _JSX,
    (".vue",): _VUE,
    (".svelte",): Dialect("Svelte source", braces=True, components=True),
    (".astro", ".mdx"): Dialect("Astro or MDX source", braces=True, components=True),
    (".blade.php", ".cshtml", ".edge"): _WITH_AT_SIGNS,
    (".razor",): _WITH_AT_SIGNS._replace(components=True),
    (".php", ".phtml"): _PHP,
    (".tpl", ".latte", ".templ", ".heex"): _TEMPLATE._replace(braces=True),
    (
        ".component.html",
        ".erb",
        ".twig",
        ".jinja",
        ".jinja2",
        ".j2",
        ".njk",
        ".hbs",
        ".handlebars",
        ".mustache",
    ): _TEMPLATE,
    (".ejs", ".eex", ".liquid", ".jsp", ".ascx", ".ftl", ".vm", ".gohtml", ".tmpl"): _TEMPLATE,
}
_PROGRAM = re.compile(
    r"^[ \t]{0,40}(?:export default|import [^\n]{1,200} from ['\"])|\bon[A-Z]\w{1,20}=\{|\bclassName=", re.MULTILINE
)
_PHP_TAG = re.compile(r"<\?(?:php\s|=)")
_SERVER_INCLUDE = re.compile(r"<!--#\s?include\s")
_STATEMENT = re.compile(
    r"\{%-?\s{0,9}(?:if|for|block|include|extends|csrf_token|form|render|load|url|trans\w*)\b|<%[=@ -]|\{\{[#>]"
    r"|\{\{[^{}]{0,80}?(?<![a-z])form(?![a-z])[^{}]{0,80}\}\}|(?<!\w)@(?:Html\.|csrf|include\(|if ?\()"
)
_SIGNS = tuple(map(re.compile, (r"\{[%{]", "%>", r"@(?:Html\.|csrf|include\(|if ?\()")))
"""A quick look at the text, each led by one character, spares most pages the search of their tree."""
_SERVER_ATTRIBUTE = re.compile(r"\{|<|th:|asp-for|@checked|\*ng|\[\(|\[form|\(ngsubmit")
_LARGEST_TEMPLATE = 200_000
"""In characters. A larger page has been rendered, and its braces belong to scripts."""
_OPENING = 5000


def dialect_by_name(name: str) -> Dialect | None:
    """The language that a file's ending stands for. What an address leads to has been rendered."""
    name = "" if "://" in name or "?" in name else name.lower()
    return next((dialect for endings, dialect in _BY_ENDING.items() if name.endswith(endings)), None)


def dialect_by_text(markup: Markup) -> tuple[Dialect, int] | None:
    """The language, and the offset at which the text shows it, if it is not yet a page."""
    text = markup.text
    if len(text) > _LARGEST_TEMPLATE or markup.is_rendered:
        return None
    if not markup.root.node.position:
        if text[:_OPENING].lstrip().startswith("<template") and (" v-" in text or " @" in text):
            return _VUE, 0
        if (match := _PROGRAM.search(text, 0, _OPENING)) and not text.lstrip().startswith("<"):
            return _JSX, match.start()
    if match := _PHP_TAG.search(text):
        return _PHP, match.start()
    if match := _SERVER_INCLUDE.search(text):
        return _TEMPLATE, match.start()
    if any(sign.search(text) for sign in _SIGNS):
        shown = "".join(texts_with(markup.root, "{%@"))
        if match := _STATEMENT.search(shown) or (None if markup.is_whole else re.search(r"\{\{", shown)):
            return _WITH_AT_SIGNS if match[0][0] == "@" else _TEMPLATE, max(0, text.find(match[0]))
    for element in select(markup.root, "form, input[type=checkbox i]"):
        # A whole page with `[checked]` is AMP, which a browser gets as it stands.
        is_bound = (element.get("checked") or " ")[0] in "{<@$" or (
            "[checked]" in element.attrib and not markup.is_whole
        )
        if is_bound or any(map(_SERVER_ATTRIBUTE.match, element.attrib)):
            return _WITH_AT_SIGNS, offset_of(element)
    return None
