"""One look over a page, which the later stages share: its controls, their labels, and what holds them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, partial
from itertools import chain, islice

from cosmic_frontends.dom.elements import Element, attribute, having, lineage
from cosmic_frontends.dom.parsing import Markup
from cosmic_frontends.dom.visibility import Visibility
from cosmic_frontends.html.controls import Control, find_controls
from cosmic_frontends.html.exclusions import Suspects, reason_by_type, reason_of_container
from cosmic_frontends.nlp.sentences import Reading
from cosmic_frontends.nlp.vocabulary import Vocabulary

_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_].*)?")
_MOST_LABELS = 5


class Survey:
    """A page's controls, and the reason for each that is left out."""

    def __init__(self, markup: Markup, vocabulary: Vocabulary) -> None:
        self.markup = markup
        self.root = markup.root
        self.vocabulary = vocabulary
        self.visibility = Visibility(markup)
        self._identify = cache(partial(vocabulary.identify, declared=self.language_at(self.root)))
        self.every_control = find_controls(markup)
        self.left_out: dict[Element, str] = {}
        self.skipped: set[Element] = set()
        """Honeypots and their labels."""
        self._excluded: dict[Element, str | None] = {}
        for control in self.every_control:
            if reason := reason_by_type(control) or self.exclusion_of(control.element):
                self.left_out[control.element] = reason
        self._index()
        suspects = Suspects(self.visibility, self.fields_under, self._labels_of, self.read)
        for control in self.controls.values():
            if parts := suspects.trap_of(control):
                self.skipped.update(parts)
                self.leave_out([control], "it is a trap for robots, which visitors do not see")
        if self.skipped:
            self._index()
        # A search box stays among the fields, since it ends the text of a form beside it.
        self.leave_out(filter(suspects.is_search, self.controls.values()), "it is a search box")
        self.doubted = suspects.doubted

    def _index(self) -> None:
        self.controls = {each.element: each for each in self.every_control if each.element not in self.left_out}
        self.fields_under: dict[Element, list[Control]] = {}
        for control in self.controls.values():
            for ancestor in lineage(control.element) if control.is_field else ():
                self.fields_under.setdefault(ancestor, []).append(control)

    def leave_out(self, controls: Iterable[Control], reason: str) -> None:
        """Record why some controls belong to no form. The first reason stands."""
        for control in controls:
            self.left_out.setdefault(control.element, reason)

    @cached_property
    def by_id(self) -> dict[str, list[Element]]:
        """The elements with each id. Real pages repeat ids."""
        found = defaultdict(list)
        for element in having(self.root, "id"):
            found[element.get("id") or ""].append(element)
        return found

    @cached_property
    def labels_for(self) -> dict[str, list[Element]]:
        """The labels that point to each id."""
        found = defaultdict(list)
        for label in self.markup.tags.all("label"):
            if target := label.get("for"):
                found[target].append(label)
        return found

    @cached_property
    def hidden_inputs(self) -> dict[Element | None, list[Element]]:
        """Those of each `<form>`."""
        found = defaultdict(list)
        for control in self.every_control:
            if control.type == "hidden":
                found[self.owner_of(control.element)].append(control.element)
        return found

    def owner_of(self, element: Element) -> Element | None:
        """The `<form>` that sends a control."""
        named = self.by_id.get(name, []) if (name := element.get("form")) else []
        owner = next((form for form in chain(named, element.iterancestors("form")) if form.tag == "form"), None)
        return self.markup.open_form(element) if owner is None else owner

    def _labels_of(self, element: Element) -> list[Element]:
        labels = self.labels_for.get(element.get("id") or "", [])[:_MOST_LABELS]
        wrappers = [up for up in islice(element.iterancestors("label"), 1) if len(self.fields_under[up]) == 1]
        return list(dict.fromkeys(labels + wrappers))

    def language_at(self, element: Element) -> str | None:
        """The language that the page declares for an element."""
        for ancestor in lineage(element):
            if tag := _LANGUAGE_TAG.fullmatch(attribute(ancestor, "lang") or attribute(ancestor, "xml:lang")):
                return tag[1]
        return None

    def read(self, text: str) -> Reading:
        """Read a piece of the page in whichever language it seems to be in."""
        return self._identify(text)[1].read(text)

    def has_lists_for(self, text: str) -> bool:
        """Whether phrase lists can tell what a piece of the page is about. Where not, only structure can."""
        return self._identify(text)[0] in self.vocabulary.languages

    def exclusion_of(self, element: Element) -> str | None:
        """Why the place where an element stands belongs to no form, if so."""
        unknown = []
        reason = None
        for ancestor in lineage(element):
            if ancestor in self._excluded:
                reason = self._excluded[ancestor]
                break
            unknown.append(ancestor)
        for ancestor in reversed(unknown):
            reason = self._excluded[ancestor] = reason or reason_of_container(ancestor)
        return reason
