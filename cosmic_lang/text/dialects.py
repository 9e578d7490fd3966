"""The ways in which users write phrases. Each is a stored format, so what it matches must not change.

|               | choice | gaps, in words              | also                                       |
|---------------|--------|-----------------------------|--------------------------------------------|
| language file | `a|b`  | `..` 3, `...` 8, `....` 20  | `a_b`, `a?`, `*a`, `#`, `^`, `$$`, `<set>` |
| pack          |        | `...` 12, inside a sentence | `#`; accents count                         |
| typology      | `a|b`  | `...` 4                     | `not` also finds the `n't` of `don't`      |

In all of them, `a*` is any word that starts so.
"""

from collections.abc import Mapping
from functools import lru_cache
from itertools import groupby

from cosmic_lang.text.patterns import lazy_pattern
from cosmic_lang.text.phrases import Phrase, Step
from cosmic_lang.text.words import LETTERS, LITERAL_WORD, WORD, casefold, fold, plain_words

GAP = "..."
_LANGUAGE_GAPS = {"..": 3, GAP: 8, "....": 20}
_PACK_GAP, _TYPOLOGY_GAP = 12, 4
_SET = lazy_pattern(r"<(\w+)>")
_LANGUAGE_WORD = lazy_pattern(rf"\*?(?:{WORD.pattern})\*?|[#*]")
_PACK_PLACE = lazy_pattern(rf"\.\.\.|#|{LETTERS}\*|{LITERAL_WORD.pattern}")
_TYPOLOGY_WORD = rf"(?=[^\W_])(?:{WORD.pattern})\*?"
_TYPOLOGY_PLACE = lazy_pattern(rf"\.\.\.|{_TYPOLOGY_WORD}(?:\|{_TYPOLOGY_WORD})*")
_CONTRACTION = lazy_pattern(r"\b(?:can['’]?t|cannot|won['’]t)\b|n['’]t\b|['’](?:ve|ll|re)\b")
_SPELT_OUT = {"cant": "can not", "cannot": "can not", "wont": "will not", "nt": " not"}
_SPELT_OUT |= {"ve": " have", "ll": " will", "re": " are"}


def listed_sources(listed: str) -> list[str]:
    """The phrases of a language file's list. Commas and line breaks part them, and a line with `# ` is a comment."""
    lines = [line for line in listed.splitlines() if not line.startswith("# ")]
    return list(filter(None, map(str.strip, ",".join(lines).split(","))))


def language_phrase(concept: str, source: str, sets: Mapping[str, str]) -> Phrase:
    """A phrase of a language file, for `words_of` a sentence. With a leading `!` it is an exception."""
    pattern = source.removeprefix("!")
    places = pattern.removeprefix("^")
    if "<" in places:
        places = _SET.sub(lambda name: sets[name[1]], places)
    return Phrase(concept, places.split(), _language_step, exception=source != pattern, anchored=pattern[0] == "^")


@lru_cache(maxsize=1 << 13)
def _language_step(place: str) -> Step:
    if place in _LANGUAGE_GAPS or place == "$$":
        return Step(gap=_LANGUAGE_GAPS.get(place, 0), at_end=place == "$$")
    return Step.choice(map(_language_wording, place.split("|")), optional=place.endswith("?"))


@lru_cache(maxsize=1 << 14)
def _language_wording(source: str) -> tuple[str, ...]:
    return tuple(map(fold, _LANGUAGE_WORD.findall(source)))


def pack_phrase(name: str, source: str, *, exception: bool = False) -> Phrase:
    """A phrase of a pack's list, for the `literal_words` of a text."""
    return Phrase(name, _without_outer_gaps(_PACK_PLACE.findall(casefold(source))), _pack_step, exception=exception)


def _pack_step(place: str) -> Step:
    return Step(gap=_PACK_GAP) if place == GAP else Step.choice([(place,)])


def typology_phrase(source: str) -> Phrase:
    """A phrase of a typology or of the policy frontend's own lists, for the `uncontracted_words` of a text."""
    runs = groupby(_TYPOLOGY_PLACE.findall(_uncontracted(source)))
    places = [each for place, run in runs for each in ([GAP] if place == GAP else run)]
    return Phrase("", _without_outer_gaps(places), _typology_step)


@lru_cache(maxsize=1 << 13)
def _typology_step(place: str) -> Step:
    return Step(gap=_TYPOLOGY_GAP) if place == GAP else Step.choice((fold(word),) for word in place.split("|"))


@lru_cache(maxsize=4096)
def uncontracted_words(text: str) -> tuple[str, ...]:
    """The plain words of an English text, with "don't" and its like spelt out."""
    return plain_words(_uncontracted(text))


def _uncontracted(text: str) -> str:
    return _CONTRACTION.sub(lambda found: _SPELT_OUT["".join(filter(str.isalpha, found[0]))], text.lower())


def _without_outer_gaps(places: list[str]) -> list[str]:
    while GAP in (*places[:1], *places[-1:]):
        places.pop(0 if places[0] == GAP else -1)
    return places
