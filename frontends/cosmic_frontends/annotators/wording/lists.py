"""The phrase lists beside this module, which are written as in a language file and cover several languages at once."""

import tomllib
from pathlib import Path
from typing import Any

from cosmic_frontends.nlp.language_file import LanguageFile
from cosmic_lang.text.phrases import Phrase

_SEVERAL_LANGUAGES = "mul"


def load(name: str) -> dict[str, Any]:
    """One file's tables."""
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def phrases_of(lists: dict[str, str], sets: dict[str, str]) -> list[Phrase]:
    """The phrases of some lists, each under its list's name."""
    choices = {name: "|".join(listed.split()) for name, listed in sets.items()}
    return LanguageFile(Path(__file__), _SEVERAL_LANGUAGES, None, frozenset(), "", [], choices, lists).phrases()
