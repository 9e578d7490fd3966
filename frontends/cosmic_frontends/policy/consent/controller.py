"""Finds the controller: the company that the policy's strongest hints point to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cosmic_frontends.nlp.detection import ENGLISH
from cosmic_frontends.nlp.meaning import Evidence
from cosmic_frontends.nlp.sentences import split_sentences
from cosmic_frontends.policy.consent.companies import Companies, CompanyName, has_legal_form
from cosmic_frontends.policy.flows.parties import QUOTED_WE, is_proper_name
from cosmic_frontends.policy.knowledge.english import phrases, words
from cosmic_frontends.policy.knowledge.phrases import fold
from cosmic_frontends.policy.meanings import PolicyText
from cosmic_frontends.policy.reading.segments import Segment
from cosmic_lang.cform.tree import Controller

_BEFORE_A_NAME = re.compile(
    r"(?i)(?:(?:controller|responsible|administrator|decides|determines)\b[^.]{0,160}\b(?:is|are|will be)"
    r"|controller(?:\(s\)|s)? ?[:,]|^(?:[\d. ]{0,8}|data )controller|we are|we,|trading name of"
    r"|(?:provided|operated|owned|run|controlled|maintained|published|brought to you) by):? (?:the company )?$"
)
_DEFINED_AS = re.compile(r"[\"”’'],? (?:\w{1,9},? ){0,4}(?:means?|refers? to|referring to):? $")
_AFTER_A_NAME = re.compile(
    r"(?i)(?:,[^.]{0,200})?(?: \([^)]{0,120}\),?)? (?:is|acts as|(?:will,? |acting )?as|will (?:be|act as)) "
    r"(?:the |a |your )?[\"“‘]?(?:personal )?(?:data |joint )?controller"
    r"|(?: \([^)]{0,120}\))? and [^.]{1,100} (?:are|act as) (?:the |each )?(?:joint )?(?:data )?controller"
    r"|(?: and [^().]{1,60})? \([^)]{0,60}\bcontroller|,? \(?(?:trading|doing business) as"
)
_OF_ONE_PART = re.compile(r"(?i) (?:is|acts as) (?:the|an?) (?:data )?controller (?:for|in respect of) ([^.,;]{1,60})")
_AS_A_COMPANY = re.compile(r", an? [^.,]{0,50}\b(?:company|corporation|partnership|société)\b| and its [a-z]{5}")
_AS_THE_SPEAKER = re.compile(r"(?:['’]s|, we| (?:may|will|does|collects|uses|processes|shares|respects))\b")
_SITE = re.compile(r"[\w.-]+\.[a-z]{2,6}")
_CONTEXT_CHARACTERS = 200
_NEARBY_CHARACTERS = 80
_OPENING_SEGMENTS = 15

_WEIGHTS = {"controller": 4.0, "direct": 3.0, "we": 3.0, "owner": 2.0, "legal form": 2.0, "opening": 1.0, "brand": 1.0}
_WEIGHTS |= {"mail domain": 1.5, "contact": 1.0, "titled": 1.5, "home region": 1.5, "other region": -5.5}
_WEIGHTS |= {
    "other party": -5.0,
    "well known": -3.0,
    "not first": -1.5,
    "of one part": -3.5,
    "read": 1.0,
    "first read": 2.0,
    "only a site": -2.5,
}
_OWN_HINTS = frozenset(("controller", "we", "opening"))
_FOREIGN_HINTS = frozenset(("other party", "other region", "well known"))
_MENTION_WEIGHT = 0.3
_MAX_COUNTED_MENTIONS = 6
_MIN_SCORE = 3.0
_MIN_BRAND_MENTIONS = 3
_MIN_BRAND_USES = 8
_SPEAKER_MENTIONS = 4
"""A name that acts ("Acme collects") or has the policy's email address counts as this many bare mentions."""


class _Sentence(NamedTuple):
    """A sentence, after the words that lead into it: "The controller is:", or its column's header."""

    text: str
    lead_in: str = ""
    row: str = ""


def find_controller(policy: PolicyText) -> Controller | None:
    """Where there is one for each region, it is the European one. If none is stated, it may be the brand."""
    segments = policy.segments
    companies = Companies([segment.text for segment in segments], policy.language)
    scores: dict[str, float] = defaultdict(lambda: float("-inf"))
    mentions: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    stated: set[str] = set()
    incorporated: set[str] = set()
    read: list[str] = []
    used = Counter(word for segment in segments for word in fold(segment.text).split())
    titled = {word for title in _titles(segments) for word in fold(title).split() if is_proper_name(word.title())}
    for place, segment in enumerate(segments):
        for sentence in _sentences_in_context(policy, place):
            for name, hints in _candidates(policy, sentence, companies):
                key = fold(name)
                hints += ["opening"] if place < _OPENING_SEGMENTS else []
                hints += _heading_hints(policy, segment.heading, name, companies)
                hints += ["titled"] if key.split()[0] in titled else []
                hints += ["brand"] if used[key.split()[0]] >= _MIN_BRAND_USES else []
                if "read" in hints:
                    # The controller is mostly the first company that a policy introduces.
                    if has_legal_form(name) and incorporated.isdisjoint(read) and _FOREIGN_HINTS.isdisjoint(hints):
                        hints.append("first read")
                        stated.add(key)
                    read.append(key)
                if "direct" in hints and _OWN_HINTS.intersection(hints) and not _FOREIGN_HINTS.intersection(hints):
                    stated.add(key)
                if "legal form" in hints or has_legal_form(name):
                    incorporated.add(key)
                spelling.setdefault(key, name)
                mentions[key] += 1
                scores[key] = max(scores[key], sum(_WEIGHTS[hint] for hint in set(hints)))
    totals = {key: score + _MENTION_WEIGHT * min(mentions[key], _MAX_COUNTED_MENTIONS) for key, score in scores.items()}
    best = max(totals, key=lambda key: totals[key], default=None)
    if best is None or totals[best] < _MIN_SCORE:
        return _brand(segments, companies) or (
            Controller(spelling[best], maybe=True) if best and best in read else None
        )
    if best not in incorporated:
        # A brand gives way to the company that is stated behind it, or that bears its name.
        fuller = [key for key in totals if key in stated or f" {best} " in f" {key} "]
        best = max((key for key in fuller if key in incorporated), key=lambda key: totals[key], default=best)
    return Controller(spelling[best])


def _titles(segments: Sequence[Segment]) -> list[str]:
    return [
        one.lead for one in segments[:_OPENING_SEGMENTS] if one.is_title and phrases("layout.title").occur_in(one.lead)
    ]


def _brand(segments: Sequence[Segment], companies: Companies) -> Controller | None:
    """The name that sentences use most, above all as their speaker. As a first word, a capital alone proves nothing."""
    prose = [
        sentence for one in segments if not one.is_title for line in one.lines for sentence in split_sentences(line)
    ]
    mentions: Counter[str] = Counter()
    weights: Counter[str] = Counter()
    for sentence in prose:
        for found in companies.names_in(sentence):
            name = found.text.removesuffix("'s").removesuffix("’s")
            speaks = name != found.text or _AS_THE_SPEAKER.match(sentence, found.end)
            is_first_word = found.start == 0 and " " not in sentence[: found.end]
            if fold(name) and (speaks or not is_first_word) and not companies.is_common(name):
                mentions[name] += 1
                weights[name] += 1 + _SPEAKER_MENTIONS * (bool(speaks) + companies.has_mail_domain(name))
    for name, _ in weights.most_common():
        if (
            mentions[name] >= _MIN_BRAND_MENTIONS
            and companies.may_be_a_brand(name)
            and not _is_a_vendor(name, companies)
        ):
            return Controller(name, maybe=True)
    return None


def _is_a_vendor(name: str, companies: Companies) -> bool:
    return fold(name).split()[0] in words("flows.well_known") and not companies.has_mail_domain(name)


def _heading_hints(policy: PolicyText, heading: str, name: str, companies: Companies) -> list[str]:
    """What a section says of the names in it. A tool or a host has one of its own, which names its controller too."""
    hints = {
        "owner": phrases("consent.controller_heading").occur_in(heading) or policy.of(heading).says("controller"),
        "contact": phrases("consent.contact_heading").occur_in(heading),
        "other party": phrases("consent.vendor_heading").occur_in(heading) and not companies.has_mail_domain(name),
    }
    return [hint for hint, holds in hints.items() if holds]


def _sentences_in_context(policy: PolicyText, place: int) -> Iterator[_Sentence]:
    segment = policy.segments[place]
    before = policy.segments[place - 1] if place else Segment()
    lead_in = before.lead if before.is_heading or before.lead.endswith((":", " is")) else ""
    yield from (_Sentence(text, lead_in if n == 0 else "") for n, text in enumerate(split_sentences(segment.lead)))
    opener = "".join(split_sentences(segment.lead)[-1:])
    lists_others = policy.of(opener).says("other_party", "sharing")
    for number, item in enumerate(segment.items):
        is_led = number < 2 or lists_others or phrases("consent.home_region").occur_in(item.text)
        yield from (_Sentence(text, opener if is_led else "") for text in split_sentences(item.text))
    for cell in segment.cells:
        row = " ".join(other.text for other in segment.cells if other is not cell)[:_CONTEXT_CHARACTERS]
        yield from (_Sentence(text, f"{cell.header}:", row) for line in cell.lines for text in split_sentences(line))


def _candidates(policy: PolicyText, sentence: _Sentence, companies: Companies) -> Iterator[tuple[str, list[str]]]:
    earlier = ""
    names = list(companies.names_in(sentence.text))
    read = _name_as_read(policy, sentence)
    if read and policy.language == ENGLISH and not has_legal_form(read.text):
        # The encoder marks a product's name as readily as its maker's, and English grammar tells them apart better.
        read = None
    if read and not any(_overlap(name, read) and _is_fuller(name, read) for name in names):
        names = sorted([read, *(name for name in names if not _overlap(name, read))], key=lambda name: name.start)
    for name in names:
        hints = _hints(policy, name, sentence, earlier)
        hints += ["read"] if read and _overlap(name, read) else []
        is_pointed_at = not {"direct", "called we", "legal form", "read"}.isdisjoint(hints)
        if is_pointed_at and not companies.is_common(name.text):
            hints += ["mail domain"] if companies.has_mail_domain(name.text) else []
            hints += ["only a site"] if "read" in hints and _SITE.fullmatch(name.text) else []
            hints += ["well known"] if _is_a_vendor(name.text, companies) else []
            hints += ["not first"] if earlier and "home region" not in hints else []
            earlier = name.text
            yield companies.in_full(name.text), [hint for hint in hints if hint in _WEIGHTS]


def _name_as_read(policy: PolicyText, sentence: _Sentence) -> CompanyName | None:
    """The name that the reader finds, in a sentence that says who the controller is or follows one that does."""
    if not any(policy.of(text).may_say("controller") for text in (sentence.text, sentence.lead_in)):
        return None
    found = policy.name_in(sentence.text)
    if found is None or found.evidence < Evidence.LIKELY:
        return None
    name = sentence.text[found.start : found.end]
    return CompanyName(name, found.start, found.end) if any(len(word) > 1 for word in fold(name).split()) else None


def _is_fuller(name: CompanyName, read: CompanyName) -> bool:
    return has_legal_form(name.text) or f"({read.text})" in name.text


def _overlap(one: CompanyName, other: CompanyName) -> bool:
    return one.start < other.end and other.start < one.end


def _stands_near(
    policy: PolicyText, sense: str, name: CompanyName, sentence: _Sentence, *, after: bool = False
) -> bool:
    """Whether the words of a sense stand just before a name, in its sentence or its lead-in, or perhaps just after."""
    own, led = (policy.of(text).senses.get(sense) for text in (sentence.text, sentence.lead_in))
    end = name.end + _NEARBY_CHARACTERS if after else name.start
    is_in_sentence = own is not None and name.start - _NEARBY_CHARACTERS <= own.start and own.end <= end
    return is_in_sentence or (led is not None and len(sentence.lead_in) - led.start + name.start <= _NEARBY_CHARACTERS)


def _hints(policy: PolicyText, name: CompanyName, sentence: _Sentence, earlier: str) -> list[str]:
    """What the words around a name say of it."""
    before = f"{sentence.lead_in} {sentence.text[max(0, name.start - _CONTEXT_CHARACTERS) : name.start]}"
    before = before[-_CONTEXT_CHARACTERS:]
    after = sentence.text[name.end : name.end + 2 * _CONTEXT_CHARACTERS]
    context = policy.of(f"{sentence.lead_in}\n{sentence.text}")
    names_controller = context.says("controller")
    is_an_address = " " in name.text and after.startswith((",", " –")) and not after.endswith(".")
    is_its_line = name.start == 0 and (len(name.text) * 2 > len(sentence.text) or is_an_address)
    stands_alone = sentence.lead_in.endswith(" is:") or (is_its_line and "controller" in sentence.lead_in.lower())
    is_below_label = (
        name.start == 0 and (has_legal_form(name.text) or stands_alone) and _is_a_label(policy, sentence.lead_in)
    )
    defines_we = bool(_DEFINED_AS.search(before) and QUOTED_WE.search(before))
    is_direct = is_below_label or defines_we or bool(_BEFORE_A_NAME.search(before) or _AFTER_A_NAME.match(after))
    if policy.language != ENGLISH and not earlier:
        is_direct = is_direct or _is_announced(policy, name, sentence)
    is_we = defines_we or bool(QUOTED_WE.search(after))
    is_another = _stands_near(policy, "other_controller", name, sentence, after=True) or (
        _stands_near(policy, "other_party", name, sentence) if is_direct else context.says("other_party")
    )
    is_a_place = not has_legal_form(name.text) and before.endswith(" in ")
    is_described = after.lstrip(", ").startswith("(") or after.startswith((", a ", ", an "))
    part = _OF_ONE_PART.match(after)
    hints = {
        "direct": is_direct,
        "we": is_we,
        "called we": is_described and is_we and not is_a_place,
        "legal form": has_legal_form(name.text) or bool(_AS_A_COMPANY.match(after) and not is_a_place),
        "controller": names_controller,
        "owner": context.says("owner"),
        "other party": is_another and not is_we,
        "of one part": part is not None and not phrases("consent.the_whole").occur_in(part[1]),
    }
    # The "Europe" in another company's name is no region.
    region = _region(before.replace(earlier, "") if earlier else before, after, sentence.row)
    return [hint for hint, holds in hints.items() if holds] + region


def _is_announced(policy: PolicyText, name: CompanyName, sentence: _Sentence) -> bool:
    """Word order differs between languages. A name counts after "is" or a colon, or anywhere with a legal form."""
    own, led = policy.of(sentence.text), policy.of(sentence.lead_in)
    before = sentence.text[: name.start].rstrip()
    lead = own.senses.get("before_name")
    follows_lead = lead is not None and 0 <= len(before.rstrip(": ")) - lead.end <= 1
    follows_colon = own.says("controller") and before.endswith(":")
    stands_below = led.says("controller") and not before and not sentence.text.endswith((".", ":"))
    is_a_company = has_legal_form(name.text) and (own.says("controller") or led.says("controller"))
    return follows_lead or follows_colon or stands_below or is_a_company


def _is_a_label(policy: PolicyText, lead_in: str) -> bool:
    return policy.of(lead_in).says("controller") or phrases("consent.controller_heading").begin(lead_in)


def _region(before: str, after: str, row: str) -> list[str]:
    """The region that a controller serves: the last one named before it, or else one in its row or its condition."""
    clause = after.partition(";")[0]
    condition = clause.partition(" if ")[2] or clause.partition(" for ")[2]
    for text in (before, row, condition[:_NEARBY_CHARACTERS]):
        home, other = (phrases(f"consent.{kind}_region").last_in(text) for kind in ("home", "other"))
        if home or other:
            return ["home region"] if home and (not other or home > other) else ["other region"]
    return []
