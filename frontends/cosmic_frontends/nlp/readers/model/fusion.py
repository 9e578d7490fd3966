"""Two readers, one verdict: the encoder's score and the lists' vote give each sense a chance.

`training/trust.py` fits how much each counts, on texts that the encoder was not trained on.
"""

import json
import math
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cosmic_frontends.nlp.meaning import PURPOSES, Sense, Statement
from cosmic_frontends.nlp.readers.model.encoder import UNLIKELY

TRUST = Path(__file__).with_name("trust.json")
VOTES = ("unlisted", "silent", "hint", "found")
"""What the lists say of a sense: they do not know the language, find nothing, find a hint, or find it."""
HINTS = {"marketing": ("promise",), "withdrawal": ("changeable", "opt_out"), "terms": ("document",)}
"""Senses of the lists that hint at one of the encoder's."""
SURE, POSSIBLE = 0.6, 0.35
_DISPUTED = 0.1
"""What the lists find is dropped only where the encoder is sure that they err, since a silent pass is worst."""
_MAY_BE_DOUBTED = (*PURPOSES, "subscribe", "withdrawal", "negative", "untick", "tied", "announces")
"""Findings turn on these, so a close call is kept as doubt. Any other sense is there or not."""
_ASKS_FOR_SOMETHING = (*PURPOSES, "subscribe")
_SURELY_NOT = -4.0


class Trust(NamedTuple):
    """What the encoder's logit is multiplied by, and for each family of senses what each vote adds to it."""

    scale: float
    votes: dict[str, list[float]]

    def chance(self, name: str, logit: float, vote: str) -> float:
        """The chance of a sense."""
        return 1 / (1 + math.exp(-self.scale * logit - self.votes[family_of(name)][VOTES.index(vote)]))


@cache
def trust() -> Trust:
    """The fitted weights."""
    return Trust(**json.loads(TRUST.read_text(encoding="utf-8")))


def family_of(sense: str) -> str:
    """`field.email` and `field.phone` are weighed alike."""
    return sense.partition(".")[0]


def vote_on(name: str, listed: Statement, *, knows_language: bool) -> str:
    """What the lists say of a sense."""
    if listed.says(name):
        return "found"
    if listed.may_say(name, *HINTS.get(name, ())):
        return "hint"
    return "silent" if knows_language else "unlisted"


def fused(
    listed: Statement, logits: Mapping[str, float], learned: frozenset[str], *, knows_language: bool
) -> Statement:
    """The lists' statement, with the `learned` senses decided by both readers.

    What only the encoder finds quotes the whole sentence, since its scores do not peak on the words that matter.
    """
    senses = {name: sense for name, sense in listed.senses.items() if name not in learned}
    chances = {}
    for name in sorted(learned & {*logits, *listed.senses}):
        vote = vote_on(name, listed, knows_language=knows_language)
        chances[name] = chance = trust().chance(name, logits.get(name, UNLIKELY), vote)
        possible, sure = _thresholds(name, listed, knows_language=knows_language)
        if chance >= possible:
            span = listed.senses[name][:2] if name in listed.senses else (listed.start, listed.end)
            senses[name] = Sense(*span, certain=chance >= sure)
    if listed.says("yes", "no"):  # The lists know these few words for sure.
        senses |= {name: listed.senses[name] for name in ("yes", "negative") if listed.says(name)}
    for name in _overruled(listed, chances):
        senses.pop(name, None)
    statement = Statement(listed.source, listed.start, listed.end, senses)
    senses.update(_implied(statement, logits))
    return statement


def _thresholds(name: str, listed: Statement, *, knows_language: bool) -> tuple[float, float]:
    """The chances from which a sense is possible, and certain."""
    if name == "service" and not listed.says(name):
        return 0.5, 0.85  # Beside marketing it makes a bundle, and the encoder sees it in any mention of an order.
    if family_of(name) == "kind" and listed.says(name):
        return _DISPUTED, _DISPUTED  # The form's classifier weighs it against the rest of the form.
    if name not in _MAY_BE_DOUBTED:
        return 0.5, 0.5
    if listed.says(name):
        return _DISPUTED, POSSIBLE
    if name == "withdrawal" and not knows_language:
        return 2 * _DISPUTED, SURE  # A notice that is overlooked becomes an accusation, and no list can catch it.
    # Careful readers differ on group companies and on "personalised offers", which is what the lists' doubt says.
    return POSSIBLE, math.inf if name in ("sharing", "profiling") and listed.may_say(name) else SURE


def _overruled(listed: Statement, chances: Mapping[str, float]) -> Iterator[str]:
    """The lists' hints have had their vote, and a label asks for one kind of data."""
    yield "declares"
    if chances.get("withdrawal", 0) < 0.1:
        yield from HINTS["withdrawal"]
    fields = [name for name in chances if family_of(name) == "field"]
    yield from sorted(fields, key=chances.__getitem__)[:-1]


def _implied(statement: Statement, logits: Mapping[str, float]) -> dict[str, Sense]:
    """The senses that the encoder has no tag for, where they follow from those that it has."""
    whole = Sense(statement.start, statement.end)
    implied = {}
    names_something = statement.may_say("terms", "data_consent", *_ASKS_FOR_SOMETHING)
    if statement.says("first_person") and names_something and not statement.may_say("tied", "boxed", "negative"):
        implied["declares"] = whole
    if statement.says("negative") and not names_something and not statement.says("boxed"):
        implied["no"] = whole
    if all(logits.get(name, UNLIKELY) < _SURELY_NOT for name in _ASKS_FOR_SOMETHING):
        implied["unrelated"] = whole
    return implied
