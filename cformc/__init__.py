"""The compiler for consent.

The names below are the public API; docs/api.md describes them. Every other module is internal.
"""

import typing as _typing
from importlib import import_module as _import_module

from cformc.pipeline import cache as _cache
from cosmic_lang import __version__
from cosmic_lang.diagnostics import CformcError, Diagnostic
from cosmic_lang.syntax import tables as _tables

if _typing.TYPE_CHECKING:
    from cformc.api import assert_passes, check, check_html, check_page, extract, facts, parse
    from cformc.commands.export.base_facts import BaseFacts
    from cformc.model.results import CheckedForm, Finding, NotChecked, Report
    from cosmic_lang.cform.tree import Document
else:

    def __getattr__(name: str) -> object:
        """The API is imported when it is first used, since every command and every worker imports this package."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = "model.results" if name in ("CheckedForm", "Finding", "NotChecked") else "api"
        return getattr(_import_module(f"{__name__}.{home}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "BaseFacts",
    "CformcError",
    "CheckedForm",
    "Diagnostic",
    "Document",
    "Finding",
    "NotChecked",
    "Report",
    "__version__",
    "assert_passes",
    "check",
    "check_html",
    "check_page",
    "extract",
    "facts",
    "parse",
]

_tables.remember_with(_cache.remembered)
