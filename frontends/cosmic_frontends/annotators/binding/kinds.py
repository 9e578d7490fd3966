"""What a form is there for: a small learned classifier over the senses of its texts, its fields and its markup.

The features name no word of any language, so one set of weights serves every reader. `training/kinds.py` fits them.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from operator import mul
from pathlib import Path
from typing import NamedTuple

from cosmic_frontends.annotators.binding.view import PROSE, Entry, Layout
from cosmic_frontends.nlp.meaning import BOX_ROLES
from cosmic_lang.cform.tree import Tag

WEIGHTS = Path(__file__).with_name("kinds.json")
_SURE, _POSSIBLE = 0.55, 0.4
"""The chances from which a form is, and may be, a subscription."""
_SHORT_TITLE, _LONGEST_LEAD_IN = 8, 60
"""In words."""
SPECIFIC_KINDS = ("demo", "quote", "booking", "trial", "donation", "contest", "application", "event", "privacy_request")
"""Kinds that refine a general one, such as `contact` or `checkout`, and stand beside it."""
_REFINED = ("contact", "registration", "checkout", "download", "other", *SPECIFIC_KINDS)
_SHOW_A_SUBSCRIPTION = (":kind.newsletter", ":marketing", ":subscribe", ":promise", ":sign_up")
_PLAIN_JOBS = ("contact", "comment", "search", "demo", "quote", "booking")
_PLACES = {"textbox": "field", "combobox": "field", "checkbox": "box", "toggle": "box", "option": "radio"}


class Network(NamedTuple):
    """One hidden layer, and beside it a direct vote for the kind that a feature names."""

    kinds: list[str]
    inputs: dict[str, list[float]]
    outputs: list[list[float]]
    votes: dict[str, float]

    def chances(self, features: Iterable[str]) -> dict[str, float]:
        """The chance of each kind."""
        features = sorted(features)
        hidden = [max(0.0, sum(column)) for column in zip(*filter(None, map(self.inputs.get, features)), strict=True)]
        scores = {kind: sum(map(mul, row, hidden)) for kind, row in zip(self.kinds, self.outputs, strict=True)}
        for place, _, kind in (feature.partition("kind.") for feature in features):
            if kind in scores:
                scores[kind] += self.votes.get(place, 0.0)
        highest = max(scores.values())
        odds = {kind: math.exp(score - highest) for kind, score in scores.items()}
        total = sum(odds.values())
        return {kind: value / total for kind, value in odds.items()}


def kinds_of(layout: Layout, collected: Mapping[Entry, str]) -> list[Tag]:
    """The form's kinds, the main one first."""
    features = features_of(layout, collected)
    chances = _network().chances(features)
    shown_by = {each.partition(":")[0] for each in features if each.endswith(_SHOW_A_SUBSCRIPTION)}
    shown_by -= {"aside", "aside?"}
    is_shown = bool(shown_by)
    # The visitor reads the button, and not the markup.
    has_another_job = shown_by <= {"markup"} and any(f"submit:kind.{kind}" in features for kind in _PLAIN_JOBS)
    asked = {collected.get(field) for field in layout.fields}
    is_bare = asked <= {"email", "name", "postcode", None}
    can_subscribe = not has_another_job and (asked & {"email", "phone", None} or "submit:kind.newsletter" in features)
    if (subscribes := chances.pop("newsletter")) >= _POSSIBLE and can_subscribe and (is_shown or is_bare):
        is_named = is_bare and not features.isdisjoint(("field:marketing", "submit:marketing", "aside:marketing"))
        # Most forms with an address and a mute button subscribe, but nothing shows that this one does.
        return [Tag("newsletter", maybe=not is_named and (subscribes < _SURE or not is_shown))]
    best = max(chances, key=chances.__getitem__)
    named = [kind for kind in SPECIFIC_KINDS if not features.isdisjoint((f"submit:kind.{kind}", f"title:kind.{kind}"))]
    kinds = dict.fromkeys([best, *named] if best in _REFINED else [best])
    return [Tag(kind) for kind in kinds if kind != "other" or len(kinds) == 1]


def features_of(layout: Layout, collected: Mapping[Entry, str]) -> set[str]:
    """What the classifier knows of a form."""
    features = {"form", *(f"markup:{sense}" for sense in layout.markup), *_field_features(layout, collected)}
    first_field = next((entry.index for entry in layout.entries if entry.role == "textbox"), 0)
    for entry in layout.entries:
        place = _place_of(entry, layout, leads=entry.index < first_field)
        features.add(place)
        for statement in entry.meaning.statements:
            # Small print speaks of the newsletter as much on a form that only bundles it.
            aside = "aside" if entry.role == "text" and statement.says("tied", "announces", "withdrawal") else ""
            for name, sense in statement.senses.items():
                if not name.startswith("field."):
                    features.add(f"{aside or place}{'' if sense.certain else '?'}:{name}")
    return features


def _place_of(entry: Entry, layout: Layout, *, leads: bool) -> str:
    if entry is layout.submit:
        return "submit"
    if entry.role in BOX_ROLES and entry.item.required:
        return "demanded"
    if entry.role not in PROSE:
        return _PLACES.get(entry.role, entry.role)
    if not leads or entry.meaning.length > _LONGEST_LEAD_IN:
        return "trail"
    return "title" if entry.role == "heading" or entry.meaning.length <= _SHORT_TITLE else "lead"


def _field_features(layout: Layout, collected: Mapping[Entry, str]) -> Iterator[str]:
    counts = Counter(collected.get(entry, "other") for entry in layout.fields)
    for data_type, count in counts.items():
        yield from (f"collects:{data_type}:{number}" for number in range(1, min(count, 2) + 1))
    yield from (f"fields>{number}" for number in (0, 1, 2, 3, 5, 8) if len(layout.fields) > number)
    yield from (f"boxes>{number}" for number in (1, 3) if len(layout.boxes) > number)


@cache
def _network() -> Network:
    return Network(**json.loads(WEIGHTS.read_text(encoding="utf-8")))
