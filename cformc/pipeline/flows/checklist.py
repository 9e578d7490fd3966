"""Which topics of GDPR Art. 13 a policy covers, and what it claims. Both come from its policy block alone."""

from typing import Literal, NamedTuple

from cformc.pipeline.flows.flows import claims_of
from cosmic_frontends.nlp.meaning import TOPICS
from cosmic_lang.cform.tree import Assertion, Disclosure, Passage, Policy


class ChecklistEntry(NamedTuple):
    """One line of the checklist."""

    topic: str
    status: Literal["covered", "perhaps", "not found"]
    quote: str | None = None


def disclosures_of(policy: Policy) -> list[Disclosure]:
    """The best evidence for each topic that is covered, or may be."""
    best: dict[str, Disclosure] = {}
    for disclosure, _ in sorted(claims_of(policy, Disclosure), key=lambda pair: (pair[0].maybe, _is_title(*pair))):
        best.setdefault(disclosure.topic, disclosure)
    return [best[topic] for topic in dict.fromkeys([*TOPICS, *best]) if topic in best]


def _is_title(disclosure: Disclosure, passage: Passage) -> bool:
    return disclosure.quote == passage.text and not passage.text.endswith(".")


def checklist(policy: Policy) -> list[ChecklistEntry]:
    """Every topic, unless the policy was never read for disclosures: then nothing is known to be missing."""
    if not policy.was_read_for("disclosures"):
        return []
    found = {
        each.topic: ChecklistEntry(each.topic, "perhaps" if each.maybe else "covered", each.quote)
        for each in disclosures_of(policy)
    }
    return [found.get(topic, ChecklistEntry(topic, "not found")) for topic in dict.fromkeys([*TOPICS, *found])]


def assertions_of(policy: Policy) -> list[Assertion]:
    """What it claims, the certain claims first."""
    return sorted((claim for claim, _ in claims_of(policy, Assertion)), key=lambda claim: claim.maybe)


def not_checked(policy: Policy) -> list[str]:
    """Of `claims`, `disclosures` and `flows`, those that it was not read for."""
    unread = [subject for subject in ("claims", "disclosures") if not policy.was_read_for(subject)]
    return unread + ["flows"] * bool(policy.unknown)
