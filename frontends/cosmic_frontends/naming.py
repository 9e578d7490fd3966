"""Names for blocks and items that are readable, valid and unique."""

from functools import lru_cache

from cosmic_lang.text.words import spaced, words_of

_MOST_WORDS = 3
_LONGEST_WORD = 20
_LONGEST_SOURCE = 120


class Namer:
    """Hands out the names of one scope."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._counts: dict[str, int] = {}

    def name(self, *wishes: str | None) -> str:
        """A name from the first wish that has usable words."""
        base = next(filter(None, map(_slug, wishes)), "item")
        name = base
        while name in self._taken:
            self._counts[base] = self._counts.get(base, 1) + 1
            name = f"{base}_{self._counts[base]}"
        self._taken.add(name)
        return name


@lru_cache(maxsize=4096)
def _slug(wish: str | None) -> str:
    words = words_of(spaced((wish or "")[:_LONGEST_SOURCE]))
    usable = [word for word in words if word.isascii() and word.isalpha() and len(word) <= _LONGEST_WORD]
    return "_".join(usable[:_MOST_WORDS])
