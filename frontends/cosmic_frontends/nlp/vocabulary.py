"""The languages that are known, which of them a text is in, and the phrases to read it with."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

from cosmic_frontends.nlp.concepts import POLICY_CONCEPTS
from cosmic_frontends.nlp.detection import ENGLISH, LanguageDetector
from cosmic_frontends.nlp.dictionary import EnglishDictionary
from cosmic_frontends.nlp.language_file import LanguageFile, read_language_file
from cosmic_frontends.nlp.meaning import TOPICS
from cosmic_frontends.nlp.sentences import Reading
from cosmic_lang.text.phrases import PhraseBook
from cosmic_lang.text.words import words_of

HERE = Path(__file__).parent
_PURPOSES_EVERYWHERE = ("sharing", "profiling", "research")
"""Not `marketing`: on a form, `news` or `updates` is enough, and in a policy those are seldom marketing."""
_EVERY_LANGUAGE = "mul"
"""The code of the file with what policies share in all languages: loan words, and the law's article numbers."""


class Language:
    """One language, from one file or more. Its phrases are indexed when first needed."""

    def __init__(self, files: Sequence[LanguageFile]) -> None:
        self.files = files
        self.code = files[0].code
        self.capitals = next((file.capitals for file in files if file.capitals), "names")
        self.endings = tuple(ending for file in files for ending in file.endings)

    @cached_property
    def book(self) -> PhraseBook:
        """Its phrases for forms."""
        return _book_of(self.files, lambda concept: not concept.startswith(POLICY_CONCEPTS))

    @cached_property
    def stock_words(self) -> frozenset[str]:
        """The words of its own files: those that forms are made of, and that are no names."""
        return frozenset().union(*(file.words() for file in self.files))

    @cached_property
    def never_names(self) -> frozenset[str]:
        """Words that have a capital and name nobody: months, countries, abbreviations."""
        return frozenset().union(*([*words_of(file.ordinary), *file.frequent] for file in self.files))

    @cached_property
    def common_words(self) -> frozenset[str]:
        """Words that many pages use, as benchmarks/accuracy/count_ordinary_words.py has counted them."""
        path = HERE / "word_lists" / f"{self.code}-common.txt"
        return frozenset(path.read_text(encoding="utf-8").split() if path.exists() else ())

    @cached_property
    def dictionary(self) -> Container[str]:
        """All its ordinary words. There is such a list only for English."""
        return EnglishDictionary() if self.code == ENGLISH else frozenset()


class Lexicon:
    """Reads text in a few languages at once. English is always among them: forms everywhere borrow from it."""

    def __init__(self, languages: Sequence[Language], frequent_anywhere: Container[str]) -> None:
        self.frequent_anywhere = frequent_anywhere
        self.languages = languages
        self.read = lru_cache(maxsize=4096)(self._read)

    def _read(self, text: str) -> Reading:
        return Reading(text, [language.book for language in self.languages])


class Vocabulary:
    """The built-in languages, and those that a user adds or extends."""

    def __init__(self, language_files: Sequence[Path] = ()) -> None:
        self._added = [read_language_file(Path(path)) for path in language_files]
        for file in self._added:
            file.phrases()  # A fault is reported now, and not when a page in that language first turns up.
        self.identify = lru_cache(maxsize=1024)(self._identify)
        self.passage_book = cache(self._passage_book)
        self.lexicon = lru_cache(maxsize=1024)(self._lexicon)
        self._lexicons: dict[tuple[str, ...], Lexicon] = {}

    @cached_property
    def languages(self) -> dict[str, Language]:
        """The known languages, by code."""
        files = [*_built_in_files(), *self._added]
        codes = dict.fromkeys(file.code for file in files)
        return {code: Language([file for file in files if file.code == code]) for code in codes}

    @cached_property
    def detector(self) -> LanguageDetector:
        """Tells these languages from each other, and from those that cannot be read."""
        languages = self.languages.items()
        return LanguageDetector({code: [w for file in each.files for w in file.frequent] for code, each in languages})

    def _identify(self, text: str, declared: str | None) -> tuple[str, Lexicon]:
        """The language of a text, which may be one that is not known, and a lexicon for it."""
        code, present = self.detector.detect(text, declared)
        return code, self.lexicon(code, declared, *present)

    def reads_policies(self, code: str) -> bool:
        """Whether a language's files say how consent is relied on, and how every topic is put."""
        concepts = {concept for file in self._policy_files(code) for concept in file.lists}
        return concepts.issuperset(["passage.reliance", *(f"topic.{topic}" for topic in TOPICS)])

    def _passage_book(self, code: str) -> PhraseBook:
        """A language's phrases for policies. English ones do not apply in another: `sale` is Italian for salt."""
        files = [*self._policy_files(code), *self._policy_files(_EVERY_LANGUAGE)]
        return _book_of(files, lambda concept: concept in _PURPOSES_EVERYWHERE or concept.startswith(POLICY_CONCEPTS))

    def _policy_files(self, code: str) -> list[LanguageFile]:
        return [*_built_in_policy_files(code), *(self.languages[code].files if code in self.languages else ())]

    def _lexicon(self, *codes: str | None) -> Lexicon:
        """A lexicon for those of the languages that are known."""
        known = tuple(dict.fromkeys(code for code in (*codes, ENGLISH) if code and code in self.languages))
        if known not in self._lexicons:
            self._lexicons[known] = Lexicon([self.languages[code] for code in known], self.detector.languages_of_word)
        return self._lexicons[known]


@cache
def built_in_vocabulary() -> Vocabulary:
    """The languages that ship with cformc."""
    return Vocabulary()


@cache
def _built_in_files() -> list[LanguageFile]:
    return [read_language_file(path) for path in sorted((HERE / "languages").glob("*.toml"))]


@cache
def _built_in_policy_files(code: str) -> list[LanguageFile]:
    """These are kept apart, so that a run that reads only forms does not load them."""
    return [read_language_file(path) for path in (HERE / "languages" / "policies").glob("*.toml") if path.stem == code]


def _book_of(files: Sequence[LanguageFile], wanted: Callable[[str], bool]) -> PhraseBook:
    return PhraseBook([phrase for file in files for phrase in file.phrases() if wanted(phrase.concept)])
