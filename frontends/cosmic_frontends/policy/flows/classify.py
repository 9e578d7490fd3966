"""Places a flow in the typologies by their phrases."""

from cosmic_frontends.policy.flows.mentions import Mention
from cosmic_frontends.policy.flows.statements import FlowStatement
from cosmic_frontends.policy.knowledge.english import phrases, words
from cosmic_frontends.policy.knowledge.typology import UNSPECIFIED, Typology

VAGUE = ("generic", UNSPECIFIED)


def category_of(data: Mention, typology: Typology) -> str:
    """The category whose phrase stands nearest the end of the data's head, or else of its name or its topic."""
    head = data.data.partition(" of ")[0]
    is_telling = not phrases("flows.weak_head").is_all_of(head)
    for text in (head if is_telling else "", data.data, data.topic):
        matches = {name: kind.phrases.last_in(text) for name, kind in typology.items() if name != "generic"}
        found = {name: match for name, match in matches.items() if match}
        if found:
            return max(found, key=lambda name: found[name])
        if "generic" in typology and typology["generic"].phrases.occur_in(text):
            return "generic"
    return UNSPECIFIED if data.is_bare else "other"


def categories_of(listed: list[Mention], typology: Typology) -> list[str]:
    """In "demographic data such as your star sign", an example that no phrase places is of its list's category."""
    categories = []
    of_the_list = "other"
    for data in listed:
        category = category_of(data, typology)
        if data.is_bare:
            of_the_list = "other" if category in VAGUE else category
        categories.append(of_the_list if category == "other" else category)
    return categories


def purposes_of(statement: FlowStatement, heading: str, typology: Typology) -> list[str]:
    """The purposes that the statement's words name, or else its heading's. A data type's own name is no purpose."""
    text = statement.context
    for data in statement.data:
        text = text.replace(data.data, "data")
    for source in (text, heading):
        source = phrases("flows.not_a_purpose").removed_from(source)
        found = [name for name, kind in typology.items() if kind.phrases.occur_in(source)]
        if found:
            return found
    return [UNSPECIFIED]


def method_of(statement: FlowStatement, category: str, surroundings: list[str], typology: Typology) -> str:
    """By the statement's own words, then by the kind of data, then by the text around it."""
    if statement.kind == "disclose" and statement.senders[0].party != "user":
        return UNSPECIFIED
    if statement.kind == "give" and statement.senders[0].party == "user" and category not in words("flows.observed"):
        return "active"
    by_category = "passive" if category in words("flows.observed") else None
    by_category = "active" if category in words("flows.typed_in") else by_category
    own = _method_in(statement.context.partition("\n")[0], typology)
    if by_category and (own is None or category != "location"):
        return by_category
    around = (_method_in(text, typology) for text in (statement.context, *surroundings))
    return own or next(filter(None, around), UNSPECIFIED)


def _method_in(text: str, typology: Typology) -> str | None:
    active, passive = (len(typology[name].phrases.found_in(text)) for name in ("active", "passive"))
    if active == passive:
        return None
    return "active" if active > passive else "passive"
