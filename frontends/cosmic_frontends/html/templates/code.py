"""The pieces of code in a template: where they end, and what they leave on the page."""

from __future__ import annotations

import re
from functools import cache
from html import escape

from cosmic_frontends.html.templates.dialects import Dialect

HOLE = "{…}"
"""Stands for whatever code will put in its place."""

# No pattern reads past the next opener of its kind, so that one which is never closed costs little.
_COMMENTS = (
    r"\{%-?\s*+(?:comment|schema|javascript|stylesheet|style|doc)\s*+-?%\}.*?"
    r"(?:\{%-?\s*+end(?:comment|schema|javascript|stylesheet|style|doc)\s*+-?%\}|\Z)"
    r"|\{\{!?--.*?(?:--\}\}|\Z)|\{#\s(?:[^{]|\{(?!#))*?#\}|<%--.*?(?:--%>|\Z)"
)
_TAGS = r"\{%(?:[^{]|\{(?!%))*?%\}|<%(?:[^<]|<(?!%))*?%>|<\?(?:php|=).*?(?:\?>|\Z)|<!--#[^<>]*+>"
_MUSTACHES = r"\{\{\{?(?:[^{]|\{(?!\{))*?\}\}\}?|\{!!(?:[^{]|\{(?!!))*?!!\}|\$\{[^{}]*+\}"
_ARGUMENTS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_AT_SIGNS = (
    rf"@\*.*?(?:\*@|\Z)|@php\s.*?(?:@endphp|\Z)|(?<![\w@])@(?![\w.:-]++=)(?:await )?\w++(?:\.\w++)*+(?: ?{_ARGUMENTS})?"
)
HASH_DIRECTIVE = re.compile(rf"#(?:(?:if|elseif) ?{_ARGUMENTS}|else\b|end\b)")
"""Velocity's conditions. They count only among a tag's attributes, since `#end` may also be an address."""
_OPENER = r"(?:\{[{%]?|<%|<\?php|@|#)[-~]?\s*+"
_OPENS = re.compile(rf"{_OPENER}(?:#\w|\^|(?:if|unless|for|foreach|while|case|switch|with|range|isset|error)\b)")
_CLOSES = re.compile(rf"{_OPENER}(?:/\w|\}}\s*+[-?%]|end\w*+)")
_PRINTS_NOTHING = re.compile(
    rf"{_COMMENTS}|@\*|\{{\{{(?:!|/\*)|<%#|\{{\s*+(?:/\*|\}})"
    rf"|{_OPENER}(?:[:}}]|(?:else|els?e?if|when|assign|set|load|csrf|csrf_token|method|@const)\b)",
    re.DOTALL,
)
_PRINTS = re.compile(r"\b(?:echo|print|include|require)\b")
_SENTENCE = r"""(["'])([A-ZÀ-Þ][^"'._{}<>]*+(?:[ .](?:(?!\1).)*+)?)\1"""
_TRANSLATED = (
    re.compile(rf"\W*+(?:php )?(?:echo )?(?:t|_|__|(?:esc_html)?_[e_]|gettext|trans|translate|lang)[\s(]++{_SENTENCE}"),
    re.compile(rf"\W*?{_SENTENCE}\s*+\|\s*+(?:t|trans)\b"),
)
_STRING = re.compile(r"""\{\s*+(["'`])((?:(?!\1)[^$\\])*+)\1\s*+\}""")
_FORM_HELPER = re.compile(r"\{%-?\s*+(end)?form\b|<%=\s*+(?:simple_)?form_(?:with|for|tag)\b")


@cache
def code_pattern(dialect: Dialect) -> str:
    """Matches one piece of code, other than code in single braces."""
    if dialect.braces:
        return _TAGS if not dialect.components else "(?!)"
    return "|".join([_COMMENTS, _TAGS, _MUSTACHES, *([_AT_SIGNS] if dialect.at_signs else [])])


def nesting_of(code: str) -> int:
    """1 if code opens a condition or a loop, -1 if it closes one, else 0."""
    if _PRINTS.search(code):
        return 0
    return 1 if _OPENS.match(code) else -1 if _CLOSES.match(code) else 0


def output_of(code: str) -> str:
    """The markup that stands for a piece of code. A sentence that is marked for translation is literal text."""
    if match := _FORM_HELPER.match(code):
        return "</form>" if match[1] else "<form>"
    if match := _STRING.fullmatch(code):
        return escape(match[2])
    if nesting_of(code) or _PRINTS_NOTHING.match(code):
        return ""
    match = next(filter(None, (pattern.match(code) for pattern in _TRANSLATED)), None)
    return escape(match[2]) if match and (" " in match[2] or "." not in match[2]) else HOLE
