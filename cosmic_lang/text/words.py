"""Text as words: split, and folded so that case, accents and kinds of apostrophe do not matter."""

import unicodedata
from functools import lru_cache

from cosmic_lang.text.patterns import lazy_pattern

LETTERS = r"[^\W_]+(?:[\u0300-\u036f\xad]+[^\W_]*)*"
"""A word goes on across a soft hyphen, and across an accent that is stored apart from its letter."""
WORD = lazy_pattern(rf"(?:[eE][-‑ ](?=(?i:mail|book)))?{LETTERS}|[%&©$€£+]")
LITERAL_WORD = lazy_pattern(rf"{LETTERS}|[%$€£]")
_ASCII_WORD = lazy_pattern(r"[a-z0-9]+|[%&$+]")
_ASCII_JOINT = lazy_pattern(r"e[- ](?=mail|book)(?<![a-z0-9]e.)")
_JOINERS = str.maketrans("", "", "-‑ ")
_ASCII_NAME_PART = lazy_pattern(r"[a-z]+|[A-Z]+[a-z]*|[0-9]+[A-Z]*[a-z]*")
_CAMEL_HUMP = lazy_pattern(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)")
_SHORTEST_STEM = 3
_ENDINGS = (
    ("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"), ("iest", "y"), ("en", ""),
)  # fmt: skip


def casefold(text: str) -> str:
    """A text in one case and one Unicode form, without soft hyphens."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text.replace("\xad", "")).casefold()


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """A word in lower case, without accents. `E-Mail` becomes `email`."""
    folded = casefold(word.translate(_JOINERS))
    if folded.isascii():
        return folded
    return "".join([letter for letter in unicodedata.normalize("NFD", folded) if not unicodedata.combining(letter)])


def words_of(text: str) -> list[str]:
    """The folded words of a text. A few symbols, such as `%` and `&`, count as words."""
    if text.isascii():  # The same result, sooner.
        text = text.lower()
        return _ASCII_WORD.findall(_ASCII_JOINT.sub("e", text) if "mail" in text or "book" in text else text)
    return list(map(fold, WORD.findall(text)))


def plain_words(text: str) -> tuple[str, ...]:
    """The folded words of a text, without the symbols."""
    return tuple(filter(str.isalnum, words_of(text)))


def literal_words(text: str) -> list[str]:
    """The words of a text as packs see them: only the case is folded, so `año` is not `ano`."""
    return LITERAL_WORD.findall(casefold(text))


def spaced(markup: str) -> str:
    """An id or a class name as plain words: `signupForm_2` becomes `signup form 2`."""
    return " ".join(WORD.findall(_CAMEL_HUMP.sub(" ", markup))).lower()


def name_parts(markup: str) -> list[str]:
    """The same as folded words, without symbols."""
    if markup.isascii():
        return " ".join(_ASCII_NAME_PART.findall(markup)).lower().split()
    return list(plain_words(spaced(markup)))


def stems_of(word: str) -> list[str]:
    """A word, and what it may be without an ending. Word lists leave out the forms that this finds."""
    stems = [word]
    for ending, restored in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM:
            stems.append(word.removesuffix(ending) + restored)
    return stems
