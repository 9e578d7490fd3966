"""Builds the policy block from a policy's parts."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import PurePosixPath
from typing import Protocol

from cosmic_frontends.nlp.detection import ENGLISH, language_name
from cosmic_frontends.nlp.readers.lists import ListReader
from cosmic_frontends.nlp.readers.protocol import Reader
from cosmic_frontends.nlp.vocabulary import built_in_vocabulary
from cosmic_frontends.policy.claims import claims_of
from cosmic_frontends.policy.consent.controller import find_controller
from cosmic_frontends.policy.consent.purposes import consent_purposes
from cosmic_frontends.policy.disclosures import disclosures_of, withdrawals
from cosmic_frontends.policy.flows.cleanup import merged
from cosmic_frontends.policy.flows.local import local_flows
from cosmic_frontends.policy.flows.names import Spellings
from cosmic_frontends.policy.flows.parties import Parties
from cosmic_frontends.policy.knowledge.typology import Typologies, load_typologies
from cosmic_frontends.policy.meanings import PolicyText
from cosmic_frontends.policy.reading.parts import Part, read_part, refusal
from cosmic_frontends.policy.reading.places import locate
from cosmic_frontends.policy.reading.segments import Segment
from cosmic_lang.cform.tree import Consent, Controller, Flow, Passage, Policy, Tag, Unknown
from cosmic_lang.diagnostics import CformcError, Diagnostic


class Method(Protocol):
    """A way to understand segments. Each list has an entry for each segment."""

    reader: Reader
    """Reads the claims, the disclosures and the ways to withdraw."""

    def reads(self, language: str) -> bool:
        """Whether it can analyse a policy in this language."""

    def controller(self, policy: PolicyText) -> Controller | None:
        """The controller's name."""

    def consent(self, policy: PolicyText) -> list[list[Consent]]:
        """The purposes for which the policy relies on consent."""

    def flows(self, segments: Sequence[Segment], parties: Parties, typologies: Typologies) -> list[list[Flow]]:
        """The data flows, denied ones too."""

    def take_problems(self, file: str) -> list[Diagnostic]:
        """What it could not read, since it was last asked. An error means that claims may be missing."""


class LocalMethod:
    """A reader on this machine, and grammar rules for the flows: no key, and no text leaves the machine."""

    controller = staticmethod(find_controller)
    consent = staticmethod(consent_purposes)
    flows = staticmethod(local_flows)

    def __init__(self, reader: Reader | None = None) -> None:
        self.reader = reader or ListReader(built_in_vocabulary())

    def reads(self, language: str) -> bool:
        """Whether its reader has the language."""
        return self.reader.reads(language, "passage")

    def take_problems(self, file: str) -> list[Diagnostic]:
        """Rules always give an answer."""
        return []


def extract_policy(
    sources: Sequence[tuple[str, bytes]],
    *,
    method: Method | None = None,
    typologies: Typologies | None = None,
) -> Policy:
    """One policy from its files or pages, each given as its name and its bytes."""
    method = method or LocalMethod()
    parts = _readable_parts(sources, method)
    segments = _without_repeats(parts)
    places = locate(segments, parts[0].text) if len(parts) == 1 and parts[0].text else [None] * len(segments)
    passages = [Passage(f"p{n + 1}", segment.text, at=places[n]) for n, segment in enumerate(segments)]
    policy = Policy(_name(parts[0].name), passages, source=parts[0].name, language=parts[0].language)
    policy.read = [Tag("claims"), Tag("disclosures")]
    texts = _by_language(parts, segments, method.reader)
    policy.controllers = list(filter(None, [method.controller(texts[0])]))
    start = 0
    for text in texts:
        own = passages[start : (start := start + len(text.segments))]
        found = zip(own, text.segments, method.consent(text), claims_of(text), disclosures_of(text), strict=True)
        for passage, segment, consent, claims, disclosures in found:
            passage.claims += [*consent, *withdrawals(text, segment), *claims, *disclosures]
        if text.language != ENGLISH:
            policy.unknown = [Unknown("flow", "data flows are read only in English")]
        else:
            controller = policy.controllers[0].name if policy.controllers else None
            _add_flows(own, text.segments, controller, method, typologies or load_typologies())
    return policy


def _add_flows(
    passages: list[Passage], segments: Sequence[Segment], controller: str | None, method: Method, typologies: Typologies
) -> None:
    spellings = Spellings(passage.text for passage in passages)
    parties = Parties(typologies.consumer, segments, controller)
    for passage, found in zip(passages, method.flows(segments, parties, typologies), strict=True):
        passage.claims += merged(found, spellings)


def _readable_parts(sources: Sequence[tuple[str, bytes]], method: Method) -> list[Part]:
    """Beside a page that is a policy, a page on cookies or retention need not read like one by itself."""
    parts = [read_part(data, name) for name, data in sources]
    refusals = [reason for part in parts if (reason := _unread_language(part, method) or refusal(part))]
    if len(refusals) < len(parts):
        refusals = [reason for reason in refusals if reason.code != "not-a-policy"]
    if refusals:
        raise CformcError(*refusals)
    return parts


def _unread_language(part: Part, method: Method) -> Diagnostic | None:
    if method.reads(part.language):
        return None
    language = language_name(part.language) or "a language that was not recognised"
    message = f"this text is in {language}, in which this reader cannot analyse a policy"
    advice = "give its English version, if it has one"
    if method.reader.name == ListReader.name:
        advice += ". `--annotator model` reads the EU's languages, after `cformc model install`"
    return Diagnostic("unsupported-language", message, part.name, help=advice)


def _by_language(parts: Sequence[Part], segments: Sequence[Segment], reader: Reader) -> list[PolicyText]:
    """The pages of one policy may differ in language, as where its page on cookies was never translated."""
    language_of = {id(segment): part.language for part in parts for segment in part.segments}
    runs = groupby(segments, key=lambda segment: language_of[id(segment)])
    return [PolicyText(reader, language, list(run)) for language, run in runs]


def _without_repeats(parts: Sequence[Part]) -> list[Segment]:
    """What a later page repeats of an earlier one is the site's boilerplate."""
    segments: list[Segment] = []
    for part in parts:
        seen = {segment.text for segment in segments}
        segments += [segment for segment in part.segments if segment.text not in seen]
    return segments


def _name(source: str) -> str:
    stem = PurePosixPath(source.replace("\\", "/").split("?")[0]).stem
    name = re.sub(r"[^a-z0-9]+", "_", stem.lower()).strip("_")
    return name if name[:1].isalpha() else f"policy_{name}".rstrip("_")
