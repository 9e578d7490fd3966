"""What a file holds, whatever its ending: fields that may make a form, or data that is no page."""

import os
import re
from contextlib import suppress
from pathlib import Path

from cformc.pipeline.files import opening_of, read_bytes
from cosmic_frontends.decoding import unicode_encoding
from cosmic_lang.diagnostics import CformcError
from cosmic_lang.text.patterns import lazy_pattern

_DATA = (".json", ".jsonl", ".ndjson", ".ipynb", ".csv", ".tsv", ".yaml", ".yml", ".toml", ".sql", ".po", ".log")
_INDENTED = (".pug", ".jade", ".slim", ".haml")
_PROGRAMS = (
    *_INDENTED, ".py", ".rb", ".go", ".rs", ".java", ".kt", ".scala", ".cs", ".ex", ".pl", ".elm", ".dart", ".clj",
    ".md", ".markdown", ".rst",
)  # fmt: skip
_SCRIPTS = (".js", ".mjs", ".ts")
_NO_MARKUP = (".css", ".scss", ".less", ".map", ".lock", ".crule", ".sarif")
_BACKUPS = (".bak", ".orig", ".old")
_JSON = lazy_pattern(r"""\s*+(?:\{\s*+"[^"\n]*+"\s*+:|\[\s*+[{\["])""")
_BUNDLED = lazy_pattern(r"^.{5000}", re.MULTILINE)
_PAGE_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|<!--.*?-->|<\?xml[^>]*>)*+<(?:!doctype\s+html|html)", re.I | re.S)
_FIELD_TAG = (
    rb"(?:<|\\u003c)(?:select\s|[\w.:-]{0,40}?(?:form|input|check-?box|text-?(?:area|field|box))(?![a-z-])[\s/>.:])"
)
_HELPERS = (
    rb"\b(?:simple_)?form_(?:with|for|tag|start|row|widget)\b|\b(?:check_?box|email_field|text_field)(?:_tag)? +[:'\"]",
    rb"\{[{%]-? *#?(?:form|crispy|input)\b|\{form\b|\{\{[^{}]{0,40}_form\b|\bForm::(?:open|model|checkbox)\b",
    rb"Html\.(?:BeginForm|CheckBox|TextBox|Editor)|\b(?:comment_form|woocommerce_form_field)\(|CheckboxType::class",
    rb"\[(?:contact-form-7|wpforms|gravityform|mc4wp_form)\b|\bforms\.(?:BooleanField|EmailField)\(",
    rb"""\(["'`]input["'`], ?\{|\btype(?: ?[:=] ?|_ )["'`](?:checkbox|email)["'`]""",
    rb"(?:\{[{%]-? *(?:call )?|<@|\{html_)[\w.]{0,40}?[Cc]heck_?[Bb]ox",
)
"""Rails and Twig; Liquid, Django, Ember and Laravel; Razor and PHP; WordPress and Django; compiled components;
any macro for a checkbox."""
_INDENTED_FIELD = rb"(?m)^[ \t]*+%?(?:form|input)[\s(.#{\[]"


def begins_as_page(path: Path) -> bool:
    """Whether a file is a whole page, whatever its name."""
    return _PAGE_START.match(opening_of(path)) is not None


def may_hold_form(path: Path) -> bool:
    """Whether a folder walk should take a file whose ending does not call it a page."""
    opening, suffix = opening_of(path), path.suffix.lower()
    encoding = unicode_encoding(opening)
    if suffix in _NO_MARKUP or not opening or (encoding == "utf-8" and b"\0" in opening):
        return False
    if suffix == ".json" and path.with_name("evidence.json").exists():
        return False  # An audit quotes the markup of the forms that its .cform files hold.
    if suffix in _BACKUPS and path.with_suffix("").exists():
        return False
    if _PAGE_START.match(opening):
        return True  # A crawler names a page after its address, as `about` or `index.php?p=2`.
    with suppress(CformcError):
        data = read_bytes(path)
        data = data if encoding == "utf-8" else data.decode(encoding, "replace").encode(errors="replace")
        helpers = [] if suffix in _DATA else [*_HELPERS, *([_INDENTED_FIELD] if suffix in _INDENTED else [])]
        return bool(re.search(_FIELD_TAG, data, re.IGNORECASE)) or any(re.search(each, data) for each in helpers)
    return False


def reason_not_to_parse(name: str, text: str) -> str | None:
    """Why a file is not read as HTML. Markup inside data or a program is escaped, quoted or a mere example."""
    suffix = os.path.splitext(name)[1].lower()
    if suffix in _DATA or _JSON.match(text):
        return "this is data, and not a page; check the page that displays it"
    if suffix in _PROGRAMS or (suffix in _SCRIPTS and _BUNDLED.search(text)):
        return "this is source code whose forms cannot be read from its text; check the page that it renders"
    return None
