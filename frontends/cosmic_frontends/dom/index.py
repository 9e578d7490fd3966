"""A page's elements by tag. One walk over the tree serves all who look for some."""

from collections import defaultdict

from cosmic_frontends.dom.elements import Element


class TagIndex:
    """Of a tree that no longer changes."""

    def __init__(self, root: Element) -> None:
        self._elements = list(root.iter())
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, element in enumerate(self._elements):
            self._places[element.tag].append(place)

    def all(self, *tags: str) -> list[Element]:
        """The elements with any of the tags, in document order."""
        places = sorted([place for tag in tags for place in self._places.get(tag, ())])
        return [self._elements[place] for place in places]

    def custom(self) -> list[Element]:
        """The custom elements."""
        return self.all(*(tag for tag in self._places if "-" in tag))
