"""Finding the name of whoever is behind a form in its text.

A name that the page gives for its site counts most. Failing that, words are judged by how rare they are, whether
their capitals can mean anything, and whether they stand where a name is expected.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from cosmic_frontends.nlp.meaning import BOX_ROLES, Evidence, Name, Text
from cosmic_frontends.nlp.rarity import Rarity
from cosmic_frontends.nlp.readers.lists.name_evidence import Holder, is_lower_case_name, weigh_run
from cosmic_frontends.nlp.spelling import Spelling
from cosmic_frontends.nlp.vocabulary import Vocabulary
from cosmic_lang.text.phrases import Hit
from cosmic_lang.text.words import words_of

_MOST_WORDS = 6
_FEWEST_LETTERS = 2
_FIELD_MAY_NAME = ("receive", "agree", "marketing", "name.referral")


def find_name(texts: Sequence[Text], vocabulary: Vocabulary, known: Collection[str]) -> Name | None:
    """The first of the best candidates."""
    # Only a known name can have the highest evidence, and looking for those alone is cheap.
    for name in find_names(texts, vocabulary, known, guess=False):
        if name.evidence is Evidence.KNOWN:
            return name
    best = None
    for name in find_names(texts, vocabulary, known):
        if name.evidence is Evidence.INTRODUCED:
            return name
        if best is None or name.evidence > best.evidence:
            best = name
    return best


def find_names(
    texts: Sequence[Text], vocabulary: Vocabulary, known: Collection[str], *, guess: bool = True
) -> Iterator[Name]:
    """Every candidate, in order. Without `guess`, only the `known` names."""
    spelled = {"".join(words_of(name)) for name in known}
    for index, text in enumerate(texts):
        lexicon = vocabulary.lexicon(*text.languages)
        holder = Holder(text.role, index, lexicon.read(text.text))
        for sentence in holder.reading.sentences:
            if sentence.has("page.copyright"):
                continue
            spelling = Spelling(sentence, lexicon)
            found = [(_weigh_known(holder, spelling, hit), hit) for hit in _known_names(sentence.words, spelled)]
            for evidence, hit in chain(found, _guesses(holder, spelling) if guess else ()):
                if evidence:
                    start, end = sentence.spans[hit.start][0], sentence.spans[hit.end - 1][1]
                    yield Name(index, sentence.offset + start, sentence.offset + end, evidence)


def _guesses(holder: Holder, spelling: Spelling) -> Iterator[tuple[Evidence, Hit]]:
    sentence = spelling.sentence
    if holder.role in ("textbox", "combobox", "radio") and not sentence.has(*_FIELD_MAY_NAME):
        return
    # A platform is named for its sign-in button or its captcha, unless it is the one that sends the offers.
    if holder.role in BOX_ROLES and sentence.has("marketing") and not sentence.has("processor"):
        yield from ((Evidence.LIKELY, hit) for hit in sentence.all("name.platform"))
    barred = {index for hit in sentence.all("name.foreign", "name.platform") for index in range(*hit)}
    for run in spelling.capitalised_runs(barred):
        if not (spelling.is_in_address(run) or spelling.is_placeholder(run)):
            own = spelling.own_words(run)
            name = Hit(own[0], own[-1] + 1) if own and not spelling.has_legal_form(run) else run
            yield weigh_run(holder, spelling, run, own), name
    for index in range(len(sentence.words)) if sentence.has("name.before", "name.near", "name.after") else ():
        if index not in barred and is_lower_case_name(spelling, index):
            yield Evidence.LIKELY, Hit(index, index + 1)


def _known_names(words: list[str], known: set[str]) -> Iterator[Hit]:
    """Names are compared without spaces, so the host `acmetools` finds `Acme Tools`."""
    whole = "".join(words)
    for start in range(len(words) if any(name in whole for name in known) else 0):
        joined = ""
        for end, word in enumerate(words[start : start + _MOST_WORDS], start + 1):
            joined += word
            if len(joined) >= _FEWEST_LETTERS and (joined in known or joined.removesuffix("s") in known):
                yield Hit(start, end)


def _weigh_known(holder: Holder, spelling: Spelling, hit: Hit) -> Evidence:
    if spelling.is_in_address(hit):
        return Evidence.NONE if holder.role == "textbox" else Evidence.DOUBTFUL
    is_common = all(spelling.rarity(index) <= Rarity.COMMON for index in range(*hit))
    is_plain_speech = is_common and spelling.sentence.cut(hit).islower() and not spelling.is_domain(hit.end - 1)
    return Evidence.NONE if is_plain_speech else Evidence.KNOWN
