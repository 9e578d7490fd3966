"""The phrase lists beside this module, which are written as in a language file and cover several languages at once."""

import tomllib
from pathlib import Path
from typing import Any

from cosmic_lang.text.dialects import language_phrase, listed_sources
from cosmic_lang.text.phrases import Phrase


def load(name: str) -> dict[str, Any]:
    """One file's tables."""
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def phrases_of(lists: dict[str, str], sets: dict[str, str]) -> list[Phrase]:
    """The phrases of some lists, each under its list's name."""
    choices = {name: "|".join(listed.split()) for name, listed in sets.items()}
    return [language_phrase(name, each, choices) for name, listed in lists.items() for each in listed_sources(listed)]
