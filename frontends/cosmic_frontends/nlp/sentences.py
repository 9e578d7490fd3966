"""A text as sentences, each with the concepts that occur in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from cosmic_lang.text.patterns import lazy_pattern
from cosmic_lang.text.phrases import Hit, PhraseBook, find_concepts
from cosmic_lang.text.words import WORD, words_of

_SENTENCE_END = lazy_pattern(
    r"[.!?…。](?<![.!?…。].)[.!?…。]*+[\"'”’»)]*+\s++(?=[\"“(]?+[^a-z])"
    r"|\.(?<=[a-z]{3}\.)(?=[A-Z][a-z]{1,12} )"  # A full stop whose space was lost.
    r"|\s[|•·]\s"
)
_ABBREVIATION = lazy_pattern(
    r"(?i)(?<![\w'’])(?:[^\W\d]|eg|msg|mrs?|ms|dr|st|co|nos?|nr|arts?|para|sec|abs|lit|cf|vs|bzw|ggf|in[ck]l|approx|attn)$"
)
_COMPANY = lazy_pattern(r"(?i)\b(?:inc|ltd|corp)$")
_NO_NEW_SENTENCE = lazy_pattern(r"[^A-Z]|(?:Co|Sti|Privacy|Terms|Cookie|Newsletter|User|Customer|Data)\b")
"""What follows `Ltd.` within a sentence, as in `the Acme Ltd. Privacy Policy`."""
_NUMBERING = lazy_pattern(r"\s*[\d.]{1,8}")
_LONGEST_ABBREVIATION = 7
_CLAUSE_MARK = lazy_pattern(r"[,;:()–—]|\s-\s")
_QUOTE_MARGIN = 5
"""How many words a quote may take on each side of the phrase that it rests on."""
_LONGEST_SENTENCE = 2000
"""Longer runs without a full stop are read in pieces, which keeps the work linear."""


class Sentence:
    """One sentence, its words, and where each concept occurs among them."""

    __slots__ = ("_spans", "hits", "offset", "text", "words")

    def __init__(self, text: str, books: Sequence[PhraseBook], offset: int = 0) -> None:
        self.text = text
        self.offset = offset
        """Where it starts in the text that it is a sentence of."""
        self.words = words_of(text)
        self.hits = find_concepts(books, self.words)
        self._spans: list[tuple[int, int]] | None = None

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Where each word stands."""
        if self._spans is None:
            self._spans = [word.span() for word in WORD.finditer(self.text)]
        return self._spans

    def has(self, *concepts: str) -> bool:
        """Whether any of the concepts occurs."""
        return not self.hits.keys().isdisjoint(concepts)

    def all(self, *concepts: str) -> list[Hit]:
        """The hits of the concepts, those of the first concept first."""
        found: list[Hit] = []
        for concept in concepts:
            if concept in self.hits:
                found += self.hits[concept]
        return found

    def cut(self, hit: Hit) -> str:
        """The text of a hit, as it was written."""
        return self.text[self.spans[hit.start][0] : self.spans[hit.end - 1][1]]

    def before(self, index: int) -> str:
        """The spaces and punctuation in front of a word."""
        return self.text[self.spans[index - 1][1] if index else 0 : self.spans[index][0]]

    def quote_span(self, hit: Hit) -> tuple[int, int]:
        """Where a hit stands in the sentence, with the nearest words of its clause."""
        (start, end), spans = hit, self.spans
        first, last = max(0, start - _QUOTE_MARGIN), min(len(spans), end + _QUOTE_MARGIN)
        while start > first and not _CLAUSE_MARK.search(self.text, spans[start - 1][1], spans[start][0]):
            start -= 1
        while end < last and not _CLAUSE_MARK.search(self.text, spans[end - 1][1], spans[end][0]):
            end += 1
        return spans[start][0], spans[end - 1][1]


class Reading:
    """The sentences of one text."""

    __slots__ = ("concepts", "length", "sentences")

    def __init__(self, text: str, books: Sequence[PhraseBook]) -> None:
        self.sentences: list[Sentence] = []
        self.concepts: set[str] = set()
        self.length = 0
        for start, end in sentence_spans(text):
            sentence = Sentence(text[start:end], books, start)
            self.sentences.append(sentence)
            self.concepts.update(sentence.hits)
            self.length += len(sentence.words)

    def has(self, *concepts: str) -> bool:
        """Whether any of the concepts occurs."""
        return not self.concepts.isdisjoint(concepts)

    def opens_with(self, *concepts: str) -> bool:
        """Whether any of the concepts occurs in the first sentence."""
        return bool(self.sentences) and self.sentences[0].has(*concepts)


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, each a stretch of it."""
    return [text[start:end] for start, end in sentence_spans(text)]


@lru_cache(maxsize=1024)
def sentence_spans(text: str) -> Sequence[tuple[int, int]]:
    """Where each sentence of a text starts and ends."""
    spans: list[tuple[int, int]] = []
    start = 0
    for end in _SENTENCE_END.finditer(text):
        if end[0][0] != "." or not _goes_on(text, start, end):
            spans += _in_pieces(text, start, end.end())
            start = end.end()
    spans += _in_pieces(text, start, len(text))
    return spans


def _goes_on(text: str, start: int, stop: re.Match[str]) -> bool:
    """Whether a full stop belongs to an abbreviation or a section's number."""
    lead = text, max(start, stop.start() - _LONGEST_ABBREVIATION), stop.start()
    if _COMPANY.search(*lead):
        return bool(_NO_NEW_SENTENCE.match(text, stop.end()))
    return bool(_ABBREVIATION.search(*lead) or _NUMBERING.fullmatch(text, start, stop.start()))


def _in_pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A stretch without the spaces around it. One that is too long is cut, at a space if it has one."""
    stretch = text[start:end]
    start, end = end - len(stretch.lstrip()), start + len(stretch.rstrip())
    while end - start > _LONGEST_SENTENCE:
        space = text.rfind(" ", start + 1, start + _LONGEST_SENTENCE)
        yield start, space if space > 0 else start + _LONGEST_SENTENCE
        start = space + 1 if space > 0 else start + _LONGEST_SENTENCE
    if start < end:
        yield start, end
