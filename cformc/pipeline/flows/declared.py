"""Compares a policy with a declared list of data types, such as an app store's privacy label."""

from collections.abc import Sequence
from typing import Any

from cformc.pipeline.flows.flows import flows_of
from cosmic_frontends.policy.flows.classify import category_of
from cosmic_frontends.policy.flows.mentions import Mention
from cosmic_frontends.policy.flows.names import Spellings
from cosmic_frontends.policy.knowledge.english import words
from cosmic_frontends.policy.knowledge.typology import Typology
from cosmic_lang.cform.tree import Policy

_VAGUE = ("generic", "unspecified", "other")


def compare(policy: Policy, declared: Sequence[str], typology: Typology) -> dict[str, Any]:
    """What both state, what only the list declares, and the policy's data in categories that the list leaves out."""
    spellings = Spellings(passage.text for passage in policy.passages)
    stated = {flow.data: flow.category for flow, _ in flows_of(policy)}
    terms = {data: _terms(data, spellings) for data in stated}
    both, same_category, only_declared = {}, {}, []
    categories = set()
    for entry in declared:
        named = entry.lower().replace(" ", "_")
        category = named if named in typology else category_of(Mention(entry), typology)
        categories.add(category)
        alike = [data for data in stated if stated[data] == category]
        wanted = _terms(entry, spellings)
        same = [data for data in alike if named == category or (wanted and wanted <= terms[data])]
        if same:
            both[entry] = same
        elif alike and category not in _VAGUE:
            same_category[entry] = alike
        else:
            only_declared.append(entry)
    left_out = sorted(set(stated.values()) - categories - set(_VAGUE))
    only_in_policy = {name: [data for data in stated if stated[data] == name] for name in left_out}
    return {
        "both": both,
        "same_category": same_category,
        "only_declared": only_declared,
        "only_in_policy": only_in_policy,
    }


def _terms(phrase: str, spellings: Spellings) -> set[str]:
    return set(spellings.key(phrase).split()) - words("flows.bare_data")
