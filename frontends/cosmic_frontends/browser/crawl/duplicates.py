"""When two readings are of the same form."""

import re

from cosmic_frontends.browser.results import is_shown
from cosmic_lang.cform.tree import READ_ONLY_ROLES, Form, Item, Purpose, Request, Withdrawal

Identity = frozenset[tuple[object, ...]]

_NUMBER = re.compile(r"\d+")
_SAME_WORDS_SHARE = 0.6
_LEAD_IN_ITEMS = 2


def identity(form: Form) -> Identity:
    """A form's words and the state of its controls."""
    return frozenset(map(_traits, form.items))


def is_later_state(form: Form, earlier: Form) -> bool:
    """Whether, on one page, a form is an earlier one that has since been opened or has shown its next step."""
    fields, earlier_fields = _fields(form), _fields(earlier)
    if not (fields and earlier_fields and (earlier_fields <= fields or fields <= earlier_fields)):
        return False
    # One dialog may show several forms in turn, with their fields in the same places.
    words, earlier_words = identity(form), identity(earlier)
    shared = len(words & earlier_words) / min(len(words), len(earlier_words))
    return shared >= _SAME_WORDS_SHARE or is_shown(form) != is_shown(earlier)


def is_same_elsewhere(form: Form, other: Form) -> bool:
    """Whether two forms differ only in the words of the pages around them, and those words change nothing."""
    if _controls(form) != _controls(other) or _meaning(form) != _meaning(other):
        return False
    shorter, longer = sorted((_lead_in(form), _lead_in(other)), key=len)
    return longer[: len(shorter)] == shorter


def is_better(form: Form, kept: Form) -> bool:
    """Of two readings the better is on show, has more fields, a box ticked or demanded late, or less clutter."""

    def worth(each: Form) -> tuple[int, ...]:
        ticked = sum(item.checked is True for item in each.items)
        demanded = sum(item.required is True for item in each.items if item.role in ("checkbox", "toggle"))
        # On one page, fewer words mean that something has been hidden since.
        clutter = len(each.items) if form.source != kept.source else 0
        return is_shown(each), len(_fields(each)), ticked, demanded, -clutter

    return worth(form) > worth(kept)


def _traits(item: Item) -> tuple[object, ...]:
    # Numbers are left out: a CAPTCHA's sum changes with each load.
    return item.role, _NUMBER.sub("0", item.text.casefold()), item.checked, item.required


def _is_field(item: Item) -> bool:
    return item.role not in (*READ_ONLY_ROLES, "button")


def _fields(form: Form) -> set[tuple[str | None, str]]:
    return {(item.selector, item.role) for item in form.items if _is_field(item)}


def _controls(form: Form) -> list[tuple[object, ...]]:
    return [_traits(item) for item in form.items if _is_field(item) or item.submit]


def _lead_in(form: Form) -> list[tuple[object, ...]]:
    """The texts just above the first field, the nearest first."""
    first = next((index for index, item in enumerate(form.items) if _is_field(item)), 0)
    return [_traits(item) for item in reversed(form.items[:first]) if item.within is None][:_LEAD_IN_ITEMS]


def _meaning(form: Form) -> set[object]:
    """What the annotator made of a form, short of where it stands."""
    meaning: set[object] = {bool(form.basis)}
    for item in form.items:
        for note in item.metadata:
            if isinstance(note, Purpose):
                meaning |= {note.category, (note.category, "stated")} if note.quote else {note.category}
            elif isinstance(note, Request):
                meaning.add(note.polarity)
            elif isinstance(note, Withdrawal):
                meaning.add(Withdrawal)
    return meaning
