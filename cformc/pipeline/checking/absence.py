"""Which rules find fault with words that are not there."""

from collections import defaultdict

from cosmic_lang.datalog import ir
from cosmic_lang.facts.schema import DOUBT_PREFIX
from cosmic_lang.packs import CompiledPacks

_WORDS = ("controller", "withdrawal", "purpose_quote", "action_quote", "quote_mentions", "mentions", "states", "titled")
_LINKS_AND_SMALL_PRINT = ("href", "link", "small_print")


def rules_about_missing_words(packs: CompiledPacks) -> set[str]:
    """Those that more words could satisfy: they depend on a relation about words through a negation or a count."""
    clauses = defaultdict(list)
    for clause in packs.program.clauses:
        clauses[clause.head.relation].append(clause)
    return {rule.id for rule in packs.rules.values() if _misses_words(rule.match.certain, clauses)}


def _misses_words(match: str, clauses: dict[str, list[ir.Clause]]) -> bool:
    pending = [(match, False)]
    seen = set(pending)
    while pending:
        relation, is_negated = pending.pop()
        name = relation.removeprefix(DOUBT_PREFIX)
        if is_negated and relation not in clauses and (name in _WORDS or name.startswith(_LINKS_AND_SMALL_PRINT)):
            return True
        for literal in (literal for clause in clauses.get(relation, ()) for literal in clause.body):
            if atom := ir.atom_of(literal):
                signs = (
                    {True, False} if isinstance(literal, ir.Count) else {is_negated != isinstance(literal, ir.Absent)}
                )
                fresh = {(atom.relation, sign) for sign in signs} - seen
                seen |= fresh
                pending += fresh
    return False
