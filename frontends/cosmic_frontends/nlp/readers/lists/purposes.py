"""The purposes that one sentence speaks of, once denials and mere references are set aside."""

from typing import NamedTuple

from cosmic_frontends.nlp.sentences import Sentence
from cosmic_lang.text.phrases import Hit

_DENIAL_REACH = 14
_REFERENCE_REACH = 5
_VERB_REACH = 6
_JOINT_REACH = 4
_TITLE_REACH = 2
_BARE_VERB = 4
_OBJECT_REACH = 9
_FARTHEST_OBJECT = 12
_BARE_FREQUENCY = 5
"""All in words."""
_ASKS_FOR_IT = (
    "receive", "agree", "yes", "tick", "contacted", "subscribe", "sign_up", "vague", "announce", "kind.newsletter",
    "sharing", "profiling", "data_consent",
)  # fmt: skip


class Found(NamedTuple):
    """A sense of a sentence, and the hit that it rests on. Without one it rests on the whole sentence."""

    hit: Hit | None
    certain: bool = True


def affirmed(sentence: Sentence, *concepts: str) -> Hit | None:
    """The first hit of the concepts that no denial covers."""
    return next((hit for hit in sentence.all(*concepts) if not _is_denied(sentence, hit)), None)


def _only_explains(sentence: Sentence) -> bool:
    """In `see our policy for how we use data for marketing`, the purposes are what another page is about."""
    pointers = sentence.all("explanation")
    if not pointers or not sentence.has("terms"):
        return False
    named = sentence.all("marketing", "sharing", "profiling", "research", "vague")
    named += [] if sentence.has("by_acting") else sentence.all("subscribe")
    agrees_after = any(verb.start >= pointers[0].end for verb in sentence.all("agree"))
    return not agrees_after and all(hit.end > pointers[0].end for hit in named)


def _is_denied(sentence: Sentence, hit: Hit) -> bool:
    if any(0 <= denial.start - hit.end <= _VERB_REACH for denial in sentence.all("late_denial")):
        return True
    for denial in sentence.all("denial"):
        if denial.start < hit.end and hit.start - denial.end <= _DENIAL_REACH:
            turns = any(denial.end <= turn.start <= hit.start for turn in sentence.all("contrast"))
            if not turns:
                return True
    return False


def _first(sentence: Sentence, concept: str, *, refusal: bool) -> Hit | None:
    """In a refusal (`I do not want offers`) the denial is the polarity, and leaves the purpose standing."""
    return next(iter(sentence.all(concept)), None) if refusal else affirmed(sentence, concept)


def _marketing_in(sentence: Sentence, *, refusal: bool) -> dict[str, Found]:
    """Marketing that the sentence states, or a mailing that it joins while it at most hints at what that brings."""
    if hit := _first(sentence, "marketing", refusal=refusal):
        is_only_a_word = _is_only_withdrawn(sentence) or _only_mentions(sentence) or _is_only_in_titles(sentence)
        return {"marketing": Found(hit, refusal or not is_only_a_word)}
    if sentence.has("service", "housekeeping"):
        return {}
    if hit := _received(sentence, "content", refusal=refusal) or _first(sentence, "automated", refusal=True):
        return {"marketing": Found(hit)}
    hit = _first(sentence, "vague", refusal=True) if refusal else _received(sentence, "vague", refusal=False)
    if not hit and not sentence.has("by_acting", "terms"):  # There, `subscribe` may only quote the button.
        hit = _first(sentence, "subscribe", refusal=refusal)
    if not hit:
        return {}
    says_nothing = len(sentence.words) <= _BARE_VERB and not sentence.has("vague")
    return {"subscribe": Found(hit)} | ({} if says_nothing else {"marketing": Found(hit, certain=False)})


def _only_mentions(sentence: Sentence) -> bool:
    """`I work in marketing` and `Show me deals nearby` speak of oneself, and ask for nothing to be sent."""
    return sentence.has("first_person") and not sentence.has(*_ASKS_FOR_IT)


def _is_only_in_titles(sentence: Sentence) -> bool:
    """In `I accept the Daily Deals Terms` the word may belong to a brand, and nothing is said to be sent."""
    if sentence.has("receive", "subscribe") or not sentence.has("terms"):
        return False

    def is_in_title(hit: Hit) -> bool:
        end = next((terms.start for terms in sentence.all("terms") if 0 <= terms.start - hit.end <= _TITLE_REACH), 0)
        words = sentence.cut(Hit(hit.start, end)).split() if end else []
        return bool(words) and all(word.istitle() and word.isalnum() for word in words) and sentence.before(end) == " "

    return all(map(is_in_title, sentence.all("marketing")))


def _is_only_withdrawn(sentence: Sentence) -> bool:
    """`I can unsubscribe from newsletters at any time` need not mean that any is agreed to here."""
    verbs = sentence.all("withdrawal")
    return sentence.has("later") and all(
        any(0 <= hit.start - verb.end <= _JOINT_REACH for verb in verbs) for hit in sentence.all("marketing")
    )


def _received(sentence: Sentence, concept: str, *, refusal: bool) -> Hit | None:
    """A hit that stands near a verb of sending or receiving."""
    verbs = sentence.all("receive")
    for hit in sentence.all(concept):
        is_near = any(abs(hit.start - verb.start) <= _OBJECT_REACH for verb in verbs)
        if is_near and (refusal or not _is_denied(sentence, hit)):
            return hit
    return None


def _other_purposes_in(sentence: Sentence, *, refusal: bool) -> dict[str, Found]:
    """Sharing, profiling and research."""
    found = {}
    for category, doubtful in (("sharing", "affiliates"), ("profiling", "personalised"), ("research", "research")):
        serves_the_request = sentence.has("processor", "service") and not sentence.has("marketing")
        if category == "sharing" and serves_the_request:
            continue
        may_be_meant = category == "profiling" or sentence.has("receive", "marketing")
        if hit := _first(sentence, category, refusal=refusal):
            found[category] = Found(hit)
        elif may_be_meant and (hit := _first(sentence, doubtful, refusal=refusal)):
            found[category] = Found(hit, certain=False)
    return found


def purposes_in(sentence: Sentence, *, refusal: bool) -> dict[str, Found]:
    """Its purposes. `Offers from our partners` is sharing, and not the site's own marketing."""
    if _only_explains(sentence):
        return {}
    others = _other_purposes_in(sentence, refusal=refusal)
    certain = {category for category, found in others.items() if found.certain}
    if "sharing" in certain and not sentence.has("also_sharing"):
        return others
    if certain & {"profiling", "research"} and not _names_marketing_apart(sentence):
        return others  # Marketing is then their aim, and no purpose beside them.
    return _marketing_in(sentence, refusal=refusal) | others


def promise_in(sentence: Sentence) -> dict[str, Found]:
    """What a subscription would bring, if the sentence stood on a form for one."""
    if not sentence.has("processor") and (hit := affirmed(sentence, "marketing", "content")):
        return {"promise": Found(hit)}
    # `Get the tide tables every Thursday` states a purpose, and `Routes and repairs, twice a month` may.
    frequency = None if sentence.has("withdrawal") else affirmed(sentence, "recurring")
    if frequency and sentence.has("receive") and not sentence.has("vague"):
        return {"promise": Found(frequency)}
    hint = None if sentence.has("processor") else affirmed(sentence, "vague")
    hint = hint or (frequency if len(sentence.words) > _BARE_FREQUENCY else None)
    return {"promise": Found(hint, certain=False)} if hint else {}


def _names_marketing_apart(sentence: Sentence) -> bool:
    """`Receive offers and surveys` and `marketing and profiling` name two things; `profiling for marketing`, one."""
    joints = {edge for joint in sentence.all("conjunction") for edge in joint}
    return any(sentence.has("receive") or not joints.isdisjoint(hit) for hit in sentence.all("marketing"))


def terms_in(sentence: Sentence) -> dict[str, Found]:
    """Terms that the sentence accepts, or else a document that it only names."""
    if hit := affirmed(sentence, "declaration"):
        return {"terms": Found(hit)}
    pointers = [reference.end for reference in sentence.all("reference")]
    for hit in sentence.all("terms") if sentence.has("agree") else ():
        agreed_between = any(max(pointers, default=0) <= agree.start < hit.start for agree in sentence.all("agree"))
        if any(-1 <= hit.start - end <= _REFERENCE_REACH for end in pointers) and not agreed_between:
            pointers.append(hit.end)
        elif _is_agreed_to(sentence, hit):
            return {"terms": Found(hit)}
    return {"document": Found(sentence.all("terms")[0])} if sentence.has("terms") else {}


def _is_agreed_to(sentence: Sentence, terms: Hit) -> bool:
    """In `I agree to receive offers (privacy policy)` the verb has another object."""
    verbs = sentence.all("agree")
    if any(0 <= verb.start - terms.end <= _VERB_REACH for verb in verbs):
        return True
    start = max((verb.end for verb in verbs if verb.end <= terms.start), default=None)
    if start is None:
        return False
    # `Weekly` also stands in the names of publications.
    things = set(sentence.all("receive", "marketing")).difference(sentence.all("recurring"))
    if _is_only_in_titles(sentence):
        things = set()
    objects = [hit.end for hit in things if start <= hit.start < terms.start]
    joints = sentence.all("conjunction")
    if terms.start - start > _FARTHEST_OBJECT:
        objects.append(start)
    return not objects or any(
        max(objects) <= joint.start and 0 <= terms.start - joint.end <= _JOINT_REACH for joint in joints
    )
