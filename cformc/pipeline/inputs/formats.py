"""Tells the kinds of input apart."""

import re

from cosmic_lang.text.patterns import lazy_pattern

CFORM = ".cform"
STORE = ".sqlite"
PAGES = (".html", ".htm", ".xhtml", ".mhtml", ".mht")
COMPONENTS = (".jsx", ".tsx", ".vue", ".svelte", ".astro")
TEMPLATES = (
    *COMPONENTS,
    ".php",
    ".erb",
    ".twig",
    ".jinja",
    ".j2",
    ".njk",
    ".hbs",
    ".ejs",
    ".liquid",
    ".cshtml",
    ".jsp",
)
"""The usual endings. A folder walk goes by what a file holds."""
_CFORM_START = lazy_pattern(
    r"(?:\s++|#.*+)*+(?:(?:form|page|policy)\s++\w++\s*+(?:\{|at\s|box\s|selector\s)|cform\s++\d|\Z)", re.I
)
_URL = re.compile(r"https?://", re.IGNORECASE)


def is_url(target: str) -> bool:
    """Whether an input names a live page."""
    return _URL.match(target) is not None


def looks_like_cform(text: str) -> bool:
    """Whether text starts as .cform source does."""
    return _CFORM_START.match(text) is not None
