"""Finds the names of companies in a sentence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import dropwhile
from typing import NamedTuple

from cosmic_frontends.net.hosts import owner_name
from cosmic_frontends.nlp.detection import ENGLISH
from cosmic_frontends.nlp.vocabulary import built_in_vocabulary
from cosmic_frontends.policy.flows.parties import is_proper_name
from cosmic_frontends.policy.knowledge.english import phrases, words
from cosmic_frontends.policy.knowledge.phrases import fold
from cosmic_lang.text.words import literal_words

_CAPITALS = "".join(letter for letter in map(chr, range(0x250)) if letter.isupper())
_INNER_CAPITAL = r"(?:[a-z]{1,3}|d[a-z]{0,3}['’])[A-Z]\w{0,30}"
_WORD = rf"(?:[{_CAPITALS}0-9][\w&'’+./-]{{0,40}}|{_INNER_CAPITAL}|\([A-Z][a-zA-Z.]{{1,15}}\)|[&+])"
_JOINT = r",(?= (?:Inc|INC|LLC|Ltd|LTD|Limited|L\.P|S\.[AL]|PBC|s\.r\.o|a\.s))| [–-](?= [A-Z]{3,5}\b)"
_SMALL_WORD = (
    r"(?:of|for|de|de la|del|di|van|und)(?= [A-Z])|plc|ltd\.?|limited|inc\.?|llc|gmbh|amba|[bn]v"
    r"|(?:[a-z]\.){1,4}[a-zA-Z]\.?|(?:sp\. ?)?z o\. ?o\.?"
)
_PAIRED = r" and(?= [A-Z]\w{1,20} (?:plc|Ltd|Limited|LLP)\b)"
_RUN = re.compile(rf"(?<!\w){_WORD}(?:{_PAIRED})?(?:(?:{_JOINT})? (?:{_SMALL_WORD}|{_WORD})(?!\w)){{0,7}}")
_LOWER_CASE_WORD = re.compile(r"(?<![\w@/.'’-])[a-z][\w.-]{0,30}\w(?![\w@/])")
_LOWER_CASE_BEFORE = re.compile(r"(?<![\w@/.'’-])(?:[a-z][\w.-]{0,30}\w ){0,2}[a-z][\w.-]{0,30}\w,? $")
_SMALL_LEGAL_FORM = re.compile(r",? (?:plc|ltd|limited|inc|llc|gmbh|[bn]\.?v)\b")
_OF_THE_OWNER = re.compile(r"^.{0,80}\b(?:Policy|Notice|Statement|Officer|Controller|Data|Services?) (?:of|for) ")
_ADDRESS = re.compile(r"(?i)(@|www\.|//)([a-z0-9.-]{3,80})")
_SHORT_NAME = re.compile(r" \((?:hereinafter,? )?(?:the )?[\"“‘']?([A-Z][\w ]{1,30})[\"”’')]")
_LOWER_CASE_REACH = 100
_MAX_MAIL_DOMAINS = 20
_MIN_COMMON_USES = 2
_MIN_DOMAIN_LETTERS = 4


class CompanyName(NamedTuple):
    """A name, and the stretch of its sentence that it was cut from."""

    text: str
    start: int
    end: int


class Companies:
    """Knows, of one policy, which words are common ones and which stand in its addresses."""

    def __init__(self, texts: Sequence[str], language: str = ENGLISH) -> None:
        self._language = language
        addresses = [(sign, owner_name(host) or host) for text in texts for sign, host in _ADDRESS.findall(text)]
        self._domains = {domain for _, domain in addresses} - _ordinary_words()
        mailed = Counter(domain for sign, domain in addresses if sign == "@")
        self._mail_domains = {name for name, _ in mailed.most_common(_MAX_MAIL_DOMAINS)} - words("consent.mail_hosts")
        self._lower_case = Counter(word.strip(",.;:") for text in texts for word in text.split() if word.islower())
        self._in_full: dict[str, str] = {}

    def names_in(self, sentence: str) -> Iterator[CompanyName]:
        """Its runs of capitalised words, and the names in lower case that a legal form or an address gives away."""
        names = [name for run in _RUN.finditer(sentence) if (name := self._name_of(run, sentence)).text]
        taken = {place for name in names for place in range(name.start, name.end)}
        for word in _LOWER_CASE_WORD.finditer(sentence):
            legal_form = _SMALL_LEGAL_FORM.match(sentence, word.end())
            is_company = legal_form and _is_only_a_legal_form(legal_form[0]) and word[0] not in _ordinary_words()
            is_own_site = "." in word[0] and owner_name(word[0]) in self._mail_domains
            if word.start() not in taken and (is_company or is_own_site or word[0] in self._domains):
                end = legal_form.end() if legal_form else word.end()
                names.append(CompanyName(sentence[word.start() : end], word.start(), end))
        for name in names:
            if has_legal_form(name.text) and (short := _SHORT_NAME.match(sentence, name.end)):
                self._in_full.setdefault(short[1], name.text)
        return iter(sorted(names, key=lambda name: name.start))

    def in_full(self, name: str) -> str:
        """The company that an earlier sentence gave this short name, as in `Acme UK Ltd ("AUK")`, or else the name."""
        return self._in_full.get(name, name)

    def has_mail_domain(self, name: str) -> bool:
        """Whether the policy gives an email address under this name."""
        first, letters = fold(name).split()[0], fold(name).replace(" ", "")
        return any(
            domain == first or (len(first) >= _MIN_DOMAIN_LETTERS and first in domain) or letters.startswith(domain)
            for domain in self._mail_domains
        )

    def may_be_a_brand(self, name: str) -> bool:
        """Where every noun has a capital, as in German, only an address tells a brand from them."""
        language = built_in_vocabulary().languages.get(self._language)
        if language is None or language.capitals != "nouns":
            return True
        return self.has_mail_domain(name) or fold(name).replace(" ", "") in self._domains

    def is_common(self, name: str) -> bool:
        """Whether it is only a date, a law, a region, or a term like "Social Media" that also stands in lower case."""
        if has_legal_form(name) or self.has_mail_domain(name):
            return False
        is_lower_case = all(self._lower_case[word] >= _MIN_COMMON_USES for word in fold(name).split())
        return is_lower_case or phrases("consent.no_company").occur_in(name)

    def _name_of(self, run: re.Match[str], sentence: str) -> CompanyName:
        before = _LOWER_CASE_BEFORE.search(sentence[max(0, run.start() - _LOWER_CASE_REACH) : run.start()])
        opening = self._lower_case_opening(before[0], run[0]) if before else ""
        if opening:
            return CompanyName(_without_address(opening + run[0]), run.start() - len(opening), run.end())
        own = " ".join(dropwhile(self._is_frequent, run[0].split()))
        return CompanyName(_trimmed(own), run.start(), run.end())

    def _is_frequent(self, word: str) -> bool:
        """Whether it is one of the frequent words of a language other than English, such as an article."""
        languages = built_in_vocabulary().detector.languages_of_word.get(fold(word), ())
        return self._language != ENGLISH and self._language in languages

    def _lower_case_opening(self, before: str, run: str) -> str:
        """Of the words before a run, those that open its name: "acme" before "GmbH" or "Europe B.V."."""
        kept: list[str] = []
        for word in reversed(before.split()):
            if word.rstrip(",") in _function_words() or self._is_frequent(word):
                break
            kept.insert(0, word)
        kept = list(dropwhile(lambda word: word.rstrip(",") in _ordinary_words(), kept))
        is_a_legal_form = _is_only_a_legal_form(run.split()[0])
        if not is_a_legal_form and (before.endswith(", ") or not has_legal_form(run)):
            return ""
        known = [place for place, word in enumerate(kept) if word.rstrip(",") in self._domains]
        kept = kept[known[0] :] if known else kept * is_a_legal_form
        return "".join(f"{word} " for word in kept)


def has_legal_form(name: str) -> bool:
    """Whether a word such as "Ltd" or "GmbH" follows its first."""
    is_shouted_prose = name.isupper() and not _function_words().isdisjoint(name.lower().split()[:-1])
    return any(map(_is_only_a_legal_form if is_shouted_prose else _is_legal_form, name.split()[1:]))


@cache
def _function_words() -> frozenset[str]:
    grammar = ("determiner", "pronoun", "preposition", "conjunction", "subordinator", "relative", "auxiliary", "modal")
    return frozenset(word for name in grammar for word in words(f"grammar.{name}")) | words("consent.before_a_name")


@cache
def _ordinary_words() -> frozenset[str]:
    return _function_words() | words("flows.common_words") | words("flows.never_data")


def _is_only_a_legal_form(word: str) -> bool:
    # Accents count here: `OÜ` is only a legal form, and `ou` is also a word.
    return _is_legal_form(word.strip(", ")) and " ".join(literal_words(word)) not in words("consent.also_words")


def _is_legal_form(word: str) -> bool:
    return word.lower().rstrip(".,") in words("consent.legal_forms")


def _can_open_a_company(word: str) -> bool:
    lists = ("consent.before_a_name", "grammar.preposition", "grammar.subordinator", "grammar.pronoun")
    return not any(word.lower().rstrip(".,") in words(name) for name in lists) and not _is_legal_form(word)


def _trimmed(run: str) -> str:
    """A run of capitalised words, less the common words before the name and the address after it."""
    parts = _OF_THE_OWNER.sub("", run).split()
    is_a_company = has_legal_form(run)
    while parts and not (_can_open_a_company(parts[0]) if is_a_company else is_proper_name(parts[0])):
        parts.pop(0)
    while parts and not any(map(str.isalpha, parts[0])) and parts[0].endswith("."):
        parts.pop(0)
    return _without_address(" ".join(parts))


def _without_address(run: str) -> str:
    parts = run.split()
    ends = [place for place, part in enumerate(parts) if place and _is_legal_form(part)]
    name = " ".join(parts[: ends[-1] + 1] if ends else parts)
    is_abbreviated = "." in name.rpartition(" ")[2][:-1] or name.endswith(("Inc.", "Corp.", "Co.", "Co., Ltd."))
    name = name if is_abbreviated else name.rstrip(".")
    return name if any(map(str.isalpha, name)) and fold(name) else ""
