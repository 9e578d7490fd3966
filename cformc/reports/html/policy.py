"""What an audit's report shows of the privacy policy."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from cformc.pipeline.flows.checklist import ChecklistEntry, assertions_of, checklist, not_checked
from cformc.pipeline.flows.flows import claims_of, controller_of
from cformc.reports.flow_graph import graph_data
from cosmic_lang.cform.tree import Assertion, Consent, Policy, Withdrawal

if TYPE_CHECKING:
    from cformc.model.audit import SiteAudit

_QUOTES_PER_PURPOSE = 2


class PolicyOverview(NamedTuple):
    """What the section on the policy shows. It has a few quotes for each purpose, and one for each kind of claim."""

    controller: str | None
    withdrawal: Withdrawal | None
    consent: dict[str, dict[str, bool]]
    """Each purpose's quotes, with whether they are in doubt."""
    graph: dict[str, object]
    checklist: list[ChecklistEntry]
    claims: dict[str, Assertion]
    not_checked: list[str]


def overviews_of(site: SiteAudit) -> list[PolicyOverview]:
    """One for each policy that was analysed."""
    return [_overview(policy) for unit in site.units() for policy in unit.document.policies]


def _overview(policy: Policy) -> PolicyOverview:
    consent: dict[str, dict[str, bool]] = {}
    for claim, passage in sorted(claims_of(policy, Consent), key=lambda pair: pair[0].maybe):
        quotes = consent.setdefault(claim.category, {})
        if len(quotes) < _QUOTES_PER_PURPOSE:
            quotes.setdefault(claim.quote or passage.text, claim.maybe)
    withdrawal = min((claim for claim, _ in claims_of(policy, Withdrawal)), key=lambda claim: claim.maybe, default=None)
    claims: dict[str, Assertion] = {}
    for assertion in assertions_of(policy):
        claims.setdefault(assertion.name, assertion)
    graph = graph_data(policy)
    return PolicyOverview(
        controller_of(policy), withdrawal, consent, graph, checklist(policy), claims, not_checked(policy)
    )
