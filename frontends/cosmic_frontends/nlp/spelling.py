"""How the words of a sentence are written, and what stands around them: the signs by which names are found."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from cosmic_frontends.nlp.rarity import Rarity, rarity_of
from cosmic_frontends.nlp.sentences import Sentence
from cosmic_frontends.nlp.vocabulary import Lexicon
from cosmic_lang.text.phrases import Hit
from cosmic_lang.text.words import WORD

_DOMAIN_END = re.compile(
    r"\.(?:com|org|net|info|app|io|co|tv|fm|ai|eu|uk|ie|ca|nz|de|at|ch|fr|be|lu|nl|it|es|mx|cl|ar)\b"
)
_NAME_JOINT = re.compile(r"[ \-'’.]{0,2}")
_LONGEST_SMALL_WORD = 3
"""In letters. Titles leave such words in lower case."""
_LONGEST_TERM = 3
_LONGEST_INITIAL = 2
_CAPITALISED_TERMS = (
    "terms", "required", "optional", "marketing", "content", "vague", "sign_up", "subscribe", "kind.", "field.",
    "page.", "name.after",
)  # fmt: skip


class Spelling:
    """One sentence, word by word."""

    def __init__(self, sentence: Sentence, lexicon: Lexicon) -> None:
        self.sentence = sentence
        self.language = lexicon.languages[0]
        self._lexicon = lexicon

    @cached_property
    def written(self) -> list[str]:
        """The words as they are spelt."""
        return WORD.findall(self.sentence.text)

    def rarity(self, index: int) -> Rarity:
        """How rare a word is."""
        return rarity_of(self.sentence.words[index], self._lexicon)

    def mark_after(self, index: int) -> str:
        """The character that follows a word."""
        end = self.sentence.spans[index][1]
        return self.sentence.text[end : end + 1]

    def is_in_address(self, hit: Hit) -> bool:
        """Whether the words are part of an email or web address."""
        return self.sentence.before(hit.start).endswith(("@", "//")) or self.mark_after(hit.end - 1) == "@"

    def is_placeholder(self, hit: Hit) -> bool:
        """Whether the words stand in braces, for a template to replace."""
        return self.sentence.before(hit.start).rstrip().endswith("{")

    def is_domain(self, index: int) -> bool:
        """Whether `.com` or the like follows a word."""
        return bool(_DOMAIN_END.match(self.sentence.text, self.sentence.spans[index][1]))

    def has_legal_form(self, run: Hit) -> bool:
        """Whether `Ltd` or the like closes a run."""
        cues = self.sentence.all("name.legal_form")
        return any(run.start < cue.start <= run.end and not self.written[cue.start].islower() for cue in cues)

    def stands_after(self, index: int, concept: str) -> bool:
        """Whether a word comes right after a cue."""
        return any(cue.start < index <= cue.end for cue in self.sentence.all(concept))

    def is_followed(self, end: int) -> bool:
        """Whether words that follow names, such as `newsletter`, begin here."""
        return any(cue.start == end for cue in self.sentence.all("name.after"))

    @cached_property
    def capitals_tell(self) -> bool:
        """In a title, in capitals throughout or in German, a capital does not mark a name."""
        lower = [word for word in self.written if word.islower()]
        if self.language.capitals == "titles":
            return any(len(word) > _LONGEST_SMALL_WORD for word in lower) or len(lower) > len(self.written) / 2
        return self.language.capitals == "names" and bool(lower)

    def capitalised_runs(self, barred: set[int]) -> Iterator[Hit]:
        """Stretches of words that have a capital, or that are written as a domain."""
        start = None
        for index, word in enumerate(self.written):
            has_capital = word != word.lower() and word != "I"
            fits = index not in barred and (has_capital or word == "&" or self.is_domain(index))
            if start is not None and not (fits and self._joins_previous(index)):
                yield Hit(start, index)
                start = None
            if fits and start is None and word != "&":
                start = index
        if start is not None:
            yield Hit(start, len(self.written))

    def _joins_previous(self, index: int) -> bool:
        joint = self.sentence.before(index)
        return bool(_NAME_JOINT.fullmatch(joint)) and (
            joint != ". " or len(self.written[index - 1]) <= _LONGEST_INITIAL
        )

    def own_words(self, run: Hit) -> list[int]:
        """The words of a run that are not the stock words of forms, nor capitalised for opening the sentence."""
        own = [index for index in range(*run) if self.rarity(index) > Rarity.STOCK]
        is_placed = self.stands_after(run.start, "name.before") or (run.start > 0 and self.is_followed(run.end))
        if (own or is_placed) and self.capitals_tell:
            # `Garden` may be a stock word, but not in `tips from Garden Notes`.
            later = range(max(run.start, 1), run.end)
            own = sorted({*own, *(index for index in later if not self._is_form_term(index))})
        return [index for index in own if index > 0 or self.rarity(index) is Rarity.UNKNOWN or run.end > 1]

    def _is_form_term(self, index: int) -> bool:
        """Whether a word is, here, one that forms like to capitalise: `Privacy Policy`, `Newsletter`, `Monday`."""
        return self.sentence.words[index] in self.language.never_names or index in self._in_terms

    @cached_property
    def _in_terms(self) -> set[int]:
        terms = (hits for concept, hits in self.sentence.hits.items() if concept.startswith(_CAPITALISED_TERMS))
        return {
            index for hits in terms for hit in hits if hit.end - hit.start <= _LONGEST_TERM for index in range(*hit)
        }
