"""Reading and checking one language file."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cosmic_frontends.decoding import decode_text, parse_toml
from cosmic_frontends.nlp.concepts import POLICY_CONCEPTS, TABLES, concept_name
from cosmic_lang.diagnostics import CformcError, Diagnostic, Source, did_you_mean
from cosmic_lang.text.dialects import language_phrase, listed_sources
from cosmic_lang.text.phrases import Phrase
from cosmic_lang.text.words import fold, words_of

FORMAT = 1
_SETTINGS = ("format", "language", "capitals", "frequent", "ordinary", "endings", "sets")
_PIECE = re.compile(r"[^\W_]+")
_STARTS_WITH_WORD = re.compile(r"[!^\s]*+[\w<*#%&©$€£+](?!\$)")
_CODE = re.compile(r"[A-Za-z]{2,3}")


@dataclass(frozen=True)
class LanguageFile:
    """What one file says of a language."""

    path: Path
    code: str
    capitals: str | None
    """What it writes with a capital: only `names`, also `titles`, or all `nouns`."""
    frequent: frozenset[str]
    """Words by which the language is recognised."""
    ordinary: str
    """Words that are not names, even with a capital."""
    endings: list[str]
    """Endings that show an unlisted word to be no name."""
    sets: dict[str, str]
    lists: dict[str, str]

    def words(self) -> set[str]:
        """Every word that it uses, but for those that stand only in the lists about names and policies."""
        apart = ("name.", *POLICY_CONCEPTS)
        phrases = [listed for concept, listed in self.lists.items() if not concept.startswith(apart)]
        pieces = set(_PIECE.findall(" ".join([self.ordinary, *self.sets.values(), *phrases])))
        return {fold(piece) for piece in pieces} | self.frequent

    def phrases(self) -> list[Phrase]:
        """Its phrases, or what is wrong with one."""
        phrases = []
        for concept, listed in self.lists.items():
            for source in listed_sources(listed):
                if not _STARTS_WITH_WORD.match(source):
                    raise _fault(self.path, f"the phrase `{source}` must begin with a word")
                try:
                    phrases.append(language_phrase(concept, source, self.sets))
                except KeyError as unknown:
                    name = unknown.args[0]
                    message = f"the phrase `{source}` uses the set `{name}`, which `[sets]` does not define"
                    raise _fault(self.path, message, did_you_mean(name, self.sets)) from None
        return phrases


def read_language_file(path: Path) -> LanguageFile:
    """Load a language file, or say what is wrong with it."""
    data = _load(path)
    if data.get("format") not in (FORMAT, str(FORMAT)):
        raise _fault(path, f"a language file must say `format = {FORMAT}`")
    code = data.get("language")
    if not isinstance(code, str) or not _CODE.fullmatch(code):
        raise _fault(path, "`language` must be an ISO 639 code", 'write it as `language = "pt"`')
    lists = {}
    for table in [name for name in data if name not in _SETTINGS]:
        if table not in TABLES:
            raise _fault(path, f"unknown key `{table}`", did_you_mean(table, [*TABLES, *_SETTINGS], plural="keys"))
        for key, listed in _strings(path, data, table).items():
            if key not in TABLES[table]:
                advice = did_you_mean(key, TABLES[table], plural="keys")
                raise _fault(path, f"unknown key `{key}` in `[{table}]`", advice)
            lists[concept_name(table, key)] = listed
    sets = {name: "|".join(listed.split()) for name, listed in _strings(path, data, "sets").items()}
    frequent = frozenset(words_of(_string(path, "frequent", data.get("frequent", ""))))
    ordinary = _string(path, "ordinary", data.get("ordinary", ""))
    endings = _string(path, "endings", data.get("endings", "")).split()
    if (capitals := data.get("capitals")) not in (None, "names", "titles", "nouns"):
        raise _fault(path, "`capitals` must be `names`, `titles` or `nouns`")
    return LanguageFile(path, code.lower(), capitals, frequent, ordinary, endings, sets, lists)


def _load(path: Path) -> dict[str, Any]:
    try:
        text = decode_text(path.read_bytes(), str(path))
    except OSError as error:
        raise _fault(path, f"cannot read the language file: {(error.strerror or 'no reason given').lower()}") from None
    except CformcError:
        raise _fault(path, "the language file is not UTF-8 text", "save it as UTF-8") from None
    return parse_toml(Source(str(path), text), "bad-language-file")


def _strings(path: Path, data: dict[str, Any], table: str) -> dict[str, str]:
    entries = data.get(table, {})
    if not isinstance(entries, dict):
        raise _fault(path, f"`{table}` must be a table", f"write it as `[{table}]`")
    return {key: _string(path, key, value) for key, value in entries.items()}


def _string(path: Path, key: str, value: object) -> str:
    if isinstance(value, list) and all(isinstance(entry, str) for entry in value):
        return "\n".join(value)
    if not isinstance(value, str):
        raise _fault(path, f"`{key}` must be a string or a list of strings")
    return value


def _fault(path: Path, message: str, advice: str | None = None) -> CformcError:
    return CformcError(Diagnostic("bad-language-file", message, str(path), help=advice))
