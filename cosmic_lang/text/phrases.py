"""The phrase engine: patterns of words, matched on words. `dialects` has the ways in which they are written.

A match follows all ways through a phrase at once and every gap is bounded, so no phrase can make it hang.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

ANY_NUMBER = "#"
_TELLING_STEM, _LONGEST_ENDING = 5, 4
_STEM_KEY = 3
"""Stems are indexed by so many letters."""
_MOST_REMEMBERED_WORDS = 50_000

Wording = tuple[str, ...]
"""Words in a row. In each, `*` stands for any beginning or ending, and `#` for any number."""


class Hit(NamedTuple):
    """The words from `start` up to `end` match a phrase."""

    start: int
    end: int


class Step(NamedTuple):
    """One place in a phrase: a gap, the end of the words, or a choice of wordings."""

    exact: frozenset[str] = frozenset()
    stems: tuple[str, ...] = ()
    runs: Mapping[str, list[Wording]] = {}
    """The wordings of several words that begin with a plain one, by that word."""
    others: Sequence[Wording] = ()
    optional: bool = False
    gap: int = 0
    at_end: bool = False

    @classmethod
    def choice(cls, wordings: Iterable[Wording], optional: bool = False) -> Step:
        """Any of the wordings, sorted by how quickly they can be told."""
        exact, stems, others = [], [], []
        runs: dict[str, list[Wording]] = {}
        for wording in filter(None, wordings):
            first = wording[0]
            if first.isalnum():
                if len(wording) == 1:
                    exact.append(first)
                else:
                    runs.setdefault(first, []).append(wording)
            elif len(wording) == 1 and first.removesuffix("*").isalnum():
                stems.append(first[:-1])
            else:
                others.append(wording)
        return cls(frozenset(exact), tuple(stems), runs, others, optional)

    def advance(self, words: Sequence[str], places: set[int], gap_limits: Sequence[int]) -> set[int]:
        """Where a match can stand after this step, given where it could stand before."""
        exact, stems, runs, others, optional, gap, at_end = self
        count = len(words)
        if at_end:
            return places & {count}
        reached = set(places) if optional else set()
        for place in places:
            if gap:
                reached.update(range(place, min(place + gap, gap_limits[place - 1] if gap_limits else count) + 1))
            elif place < count:
                word = words[place]
                if word in exact or (stems and word.startswith(stems)):
                    reached.add(place + 1)
                for wording in (*runs.get(word, ()), *others) if others or word in runs else ():
                    end = place + len(wording)
                    if end <= count and all(map(_fits, wording, words[place:end])):
                        reached.add(end)
        return reached


def _fits(pattern: str, word: str) -> bool:
    if pattern[-1] == "*":
        return pattern[1:-1] in word if pattern[0] == "*" else word.startswith(pattern[:-1])
    if pattern[0] == "*":
        return word.endswith(pattern[1:])
    return word.isdigit() if pattern == ANY_NUMBER else word == pattern


class Phrase:
    """One pattern of a concept: its places as they are written, and the dialect's way to make a step of each."""

    __slots__ = ("_step", "anchored", "concept", "exception", "needs", "places", "steps")

    def __init__(
        self,
        concept: str,
        places: Sequence[str],
        step: Callable[[str], Step],
        *,
        exception: bool = False,
        anchored: bool = False,
    ) -> None:
        self.concept = concept
        self.places = places
        self.exception = exception
        self.anchored = anchored
        self._step = step
        self.steps: Sequence[Step] = ()
        self.needs: Sequence[frozenset[str]] = ()
        """For each later step that cannot be left out, the words of which a text must have one."""

    def prepare(self) -> None:
        """Build its steps. Most phrases are never needed, so this waits until a word that opens it is met."""
        if not self.steps:
            self.steps = list(map(self._step, self.places))
            self.needs = [
                step.exact.union(step.runs) if step.runs else step.exact
                for step in self.steps[1:]
                if not (step.gap or step.at_end or step.optional or step.stems or step.others)
            ]

    def first_words(self) -> list[str]:
        """The patterns of the words that it can begin with."""
        found: list[str] = []
        for place in self.places:
            if place.isascii() and place.isalnum() and place.islower():  # A plain word, in every dialect.
                return [*found, place]
            step = self._step(place)
            found += [*step.exact, *step.runs, *[f"{stem}*" for stem in step.stems], *[each[0] for each in step.others]]
            if not step.optional:
                break
        return found

    def ends(self, words: Sequence[str], start: int, gap_limits: Sequence[int] = ()) -> set[int]:
        """Where the matches of a candidate end. `gap_limits` has, for each word, how far a gap after it may reach."""
        places = {start}
        for step in self.steps:
            places = step.advance(words, places, gap_limits)
            if not places:
                break
        places.discard(start)
        return places


class _Opened(NamedTuple):
    """The phrases that begin with one word."""

    free: list[Phrase]
    waiting: dict[str, list[Phrase]]
    """Those that need further words, under each word that meets one of their needs."""


class PhraseBook:
    """Phrases, indexed by their first word."""

    def __init__(self, phrases: Sequence[Phrase]) -> None:
        self._rank = {phrase: rank for rank, phrase in enumerate(phrases)}
        self._by_first: dict[str, list[Phrase]] = defaultdict(list)
        for phrase in phrases:
            for first in phrase.first_words():
                self._by_first[first].append(phrase)
        self._open_ended = [first for first in self._by_first if first[0] in ("*", ANY_NUMBER)]
        self._open_ended_sign = re.compile("|".join(map(_sign_of, self._open_ended)) or "(?!)")
        self._stems: dict[str, list[str]] = defaultdict(list)
        for first in self._by_first:
            if first[-1] == "*" and first[0] != "*":
                self._stems[first[:-1][:_STEM_KEY]].append(first[:-1])
        self._key_lengths = set(map(len, self._stems))
        self._opened = lru_cache(maxsize=_MOST_REMEMBERED_WORDS)(self._opened_by)

    def candidates(self, words: Sequence[str]) -> list[tuple[int, Phrase]]:
        """The phrases that may match, and from which word: from left to right, and then in the book's order."""
        found: list[tuple[int, Phrase]] = []
        openers = list(map(self._opened, words))
        if not any(openers):
            return found
        present = set(words)
        for start, opened in enumerate(openers):
            if opened is None:
                continue
            phrases, waiting = opened
            if waiting and (met := waiting.keys() & present):
                ready = {
                    phrase
                    for word in met
                    for phrase in waiting[word]
                    if len(phrase.needs) == 1 or not any(map(present.isdisjoint, phrase.needs))
                }
                phrases = sorted(ready.union(phrases), key=self._rank.__getitem__)
            for phrase in phrases:
                if not (start and phrase.anchored):
                    found.append((start, phrase))
        return found

    def _opened_by(self, word: str) -> _Opened | None:
        firsts = [f"{stem}*" for stem in stems] if (stems := self._stems_of(word)) else []
        if self._open_ended_sign.search(word):
            firsts += [first for first in self._open_ended if _fits(first, word)]
        if not firsts and word not in self._by_first:
            return None
        opened = _Opened([], {})
        phrases = {phrase for first in (word, *firsts) for phrase in self._by_first.get(first, ())}
        for phrase in sorted(phrases, key=self._rank.__getitem__):
            phrase.prepare()
            if not phrase.needs:
                opened.free.append(phrase)
            for needed in min(phrase.needs, key=len, default=()):
                opened.waiting.setdefault(needed, []).append(phrase)
        return opened

    def _stems_of(self, word: str) -> list[str]:
        found = []
        for length in self._key_lengths:
            for stem in self._stems.get(word[:length], ()):
                if word.startswith(stem):
                    found.append(stem)
        return found

    def knows_stem_of(self, word: str) -> bool:
        """Whether a phrase begins with a long stem that fits the word, as `suscrib*` fits `suscribirse`."""
        return any(len(stem) >= max(_TELLING_STEM, len(word) - _LONGEST_ENDING) for stem in self._stems_of(word))


def _sign_of(pattern: str) -> str:
    """A regular expression that finds something in every word that the pattern fits."""
    return r"^[^a-z]" if pattern == ANY_NUMBER else re.escape(pattern.strip("*"))


def find_concepts(books: Sequence[PhraseBook], words: Sequence[str]) -> dict[str, list[Hit]]:
    """The hits of each concept in a sentence, in order, less those that an exception cancels.

    A phrase has its shortest match from each word, but an optional last word is taken.
    """
    hits: dict[str, list[Hit]] = {}
    cancelled: dict[str, set[int]] = {}
    for book in books:
        for start, phrase in book.candidates(words):
            steps = phrase.steps
            if len(steps) == 1 and not (steps[0].runs or steps[0].others):
                end = start + 1
            elif ends := phrase.ends(words, start):
                end = max(ends) if steps[-1].optional else min(ends)
            else:
                continue
            if phrase.exception:
                cancelled.setdefault(phrase.concept, set()).update(range(start, end))
            else:
                hits.setdefault(phrase.concept, []).append(Hit(start, end))
    for concept, found in hits.items():
        if len(found) > 1:
            hits[concept] = sorted(set(found))
    for concept, barred in cancelled.items():
        hits[concept] = [hit for hit in hits.get(concept, ()) if barred.isdisjoint(range(*hit))]
        if not hits[concept]:
            del hits[concept]
    return hits


class PhraseSet:
    """Phrases that all mean the same. Where several start at one word, the one with the most steps counts."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._book = PhraseBook(sorted(phrases, key=lambda phrase: -len(phrase.places)))

    def hits(self, words: Sequence[str]) -> Iterator[Hit]:
        """Their occurrences from left to right, none overlapping."""
        reached = 0
        for start, phrase in self._book.candidates(words):
            if start >= reached and (ends := phrase.ends(words, start)):
                reached = min(ends)
                yield Hit(start, reached)

    def covers(self, words: Sequence[str]) -> bool:
        """Whether the words are one of the phrases, and no more."""
        return any(len(words) in phrase.ends(words, 0) for start, phrase in self._book.candidates(words) if not start)
