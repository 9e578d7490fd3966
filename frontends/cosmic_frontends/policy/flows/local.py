"""The local method: data flows by rule, with no model."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from cosmic_frontends.policy.flows.classify import VAGUE, categories_of, method_of, purposes_of
from cosmic_frontends.policy.flows.parties import Parties
from cosmic_frontends.policy.flows.passages import PassageReader
from cosmic_frontends.policy.flows.statements import FlowStatement
from cosmic_frontends.policy.knowledge.typology import Typologies
from cosmic_frontends.policy.reading.segments import Segment
from cosmic_lang.cform.tree import Flow
from cosmic_lang.diagnostics import CformcError, Diagnostic

MAX_FLOWS = 20_000


def local_flows(segments: Sequence[Segment], parties: Parties, typologies: Typologies) -> list[list[Flow]]:
    """Each segment's flows."""
    flows = []
    carried = None
    room = MAX_FLOWS
    for segment in segments:
        reader = PassageReader(segment, parties, None if segment.is_heading else carried)
        flows.append(list(islice(_flows(segment, reader.statements(), typologies), room + 1)))
        room -= len(flows[-1])
        if room < 0:
            raise CformcError(Diagnostic("policy-too-large", f"this policy states more than {MAX_FLOWS:,} flows"))
        carried = reader.carried
    return flows


def _flows(segment: Segment, statements: list[FlowStatement], typologies: Typologies) -> Iterator[Flow]:
    for statement in statements:
        purposes = purposes_of(statement, segment.heading, typologies.purpose)
        for data, category in zip(statement.data, categories_of(statement.data, typologies.data), strict=True):
            if statement.in_passing and category in VAGUE:
                continue
            method = method_of(statement, category, [segment.heading, segment.lead], typologies.method)
            for sender, receiver in product(statement.senders, statement.receivers):
                yield Flow(category, data.data, sender, receiver, list(purposes), method, statement.denied)
