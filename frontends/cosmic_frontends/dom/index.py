"""A page's elements by tag. One walk over the tree serves all who look for some."""

from collections import defaultdict

from cosmic_frontends.dom.elements import Element

_PLAIN = frozenset(("div", "span", "p", "ul", "li", "tr", "td", "br", "i", "b", "strong", "h2", "h3", "path", "option"))
"""Most of a page. Nobody looks for these, so they are not indexed."""
_TELLING = f":not({', '.join(sorted(_PLAIN))})"


class TagIndex:
    """Of a tree that no longer changes."""

    def __init__(self, root: Element) -> None:
        self._nodes = [root.node, *root.node.select(_TELLING)]
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, node in enumerate(self._nodes):
            self._places[node.tag].append(place)

    def all(self, *tags: str) -> list[Element]:
        """The elements with any of the tags, in document order."""
        assert _PLAIN.isdisjoint(tags)
        places = sorted([place for tag in tags for place in self._places.get(tag, ())])
        return [Element(self._nodes[place]) for place in places]

    def custom(self) -> list[Element]:
        """The custom elements."""
        return self.all(*(tag for tag in self._places if "-" in tag))
