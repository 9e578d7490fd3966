"""Tells which language a text is in, from its frequent words and its letters."""

import math
import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

from cosmic_lang.text.words import fold, words_of

ENGLISH, UNDETERMINED = "en", "und"
_DECLARED_WEIGHT = 1.1
"""What the page's own `lang` counts for, in words."""
_SECOND_LANGUAGE_WORDS = 2
_WORDS_TO_EXPECT_A_HIT = 8
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_LATIN_ENDS = "ɐ"
_OTHER_SCRIPT_SHARE = 0.3
_SCRIPTS = {"HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko", "GREEK": "el", "HEBREW": "he", "THAI": "th"}
_LATIN_DEFAULTS = ("en", "de", "es", "fr", "it", "nl")
"""What a template may still declare when its page is in another script."""
_WORDS_OF_PROSE = 60
_FREQUENT_SHARE_OF_PROSE = 0.1


class Detection(NamedTuple):
    """An ISO 639 code or `und`, and all the languages of which the text has a few words."""

    code: str
    present: list[str]


class LanguageDetector:
    """Each word votes for the languages in which it is frequent. `frequent` has the words of the language files."""

    def __init__(self, frequent: Mapping[str, Iterable[str]]) -> None:
        self._readable = list(frequent)
        self._no_votes = dict.fromkeys([ENGLISH, *frequent], 0.0)
        self.languages_of_word: dict[str, list[str]] = {}
        self._languages_of_letter: dict[str, list[str]] = {}
        for code in dict.fromkeys([*frequent, *_profiles()]):
            profile = _profiles().get(code, {})
            for word in {*frequent.get(code, ()), *words_of(profile.get("words", ""))}:
                self.languages_of_word.setdefault(word, []).append(code)
            for letter in profile.get("letters", ""):
                self._languages_of_letter.setdefault(letter, []).append(code)

    def detect(self, text: str, declared: str | None = None, *, expected: str | None = None) -> Detection:
        """The language of a label or of a whole document.

        The `declared` language settles close cases. An `expected` one also stands where no word tells.
        """
        words = words_of(text)
        votes, distinct = _votes(words, self.languages_of_word), set(words)
        present = sorted([code for code, count in votes.items() if count >= _SECOND_LANGUAGE_WORDS])
        foreign = [] if text.isascii() else [word for word in words if word >= _LATIN_ENDS and word.isalpha()]
        if foreign and len(set(foreign)) > _OTHER_SCRIPT_SHARE * len(distinct):
            return Detection(self._in_other_script(foreign, text, declared), present)
        unknown = declared if declared and declared not in self._readable else UNDETERMINED
        if not votes and not expected and len(distinct) >= _WORDS_TO_EXPECT_A_HIT:
            return Detection(unknown, present)
        code = self._winner(votes, text, declared or expected)
        return Detection(code if len(words) < _WORDS_OF_PROSE or self._explains(code, text) else unknown, present)

    def _winner(self, votes: Mapping[str, float], text: str, declared: str | None) -> str:
        """In a tie, English wins, and then a language that can be read."""
        ranked = {**self._no_votes, **votes}
        if not text.isascii():
            for code, count in _votes(_NOT_ASCII.findall(text.lower()), self._languages_of_letter).items():
                ranked[code] = ranked.get(code, 0) + count
        if declared:
            ranked[declared] = ranked.get(declared, 0) + _DECLARED_WEIGHT
        return max(ranked, key=ranked.__getitem__)

    def _in_other_script(self, words: list[str], text: str, declared: str | None) -> str:
        scripts = {unicodedata.name(letter, "?").split()[0] for letter in set("".join(words))}
        is_possible = declared and declared not in _LATIN_DEFAULTS
        votes = _votes(words, self.languages_of_word)
        if votes:
            return self._winner(votes, text, declared if is_possible else None)
        by_script = next((code for script, code in _SCRIPTS.items() if script in scripts), UNDETERMINED)
        return declared if declared and is_possible else by_script

    def _explains(self, code: str, text: str) -> bool:
        """Prose is full of its language's frequent words. Names prove nothing, so words with a capital are left out."""
        prose = list(filter(str.isalpha, filter(str.islower, text.split())))
        if len(prose) < _WORDS_OF_PROSE or code not in _profiles():
            return True
        frequent = sum(n for word, n in Counter(prose).items() if code in self.languages_of_word.get(fold(word), ()))
        return frequent >= _FREQUENT_SHARE_OF_PROSE * len(prose)


def _votes(signs: list[str], languages_of: Mapping[str, list[str]]) -> dict[str, float]:
    """Languages share the vote of what they share. Repeats count less and less, or a list's `S.A.` would decide."""
    votes: dict[str, float] = {}
    for sign, repeats in groupby(sorted(filter(languages_of.__contains__, signs))):
        share = math.sqrt(len(list(repeats))) / len(languages_of[sign])
        for code in languages_of[sign]:
            votes[code] = votes.get(code, 0) + share
    return votes


def language_name(code: str) -> str | None:
    """What a language is called in English."""
    return _profiles().get(code, {}).get("name")


@cache
def _profiles() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "detection.toml").read_text(encoding="utf-8"))
