"""Lays out lines and blocks, and puts the comments and blank lines of the source back among them."""

from __future__ import annotations

import json
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from cosmic_lang.diagnostics import Span
from cosmic_lang.syntax.nodes import Comment
from cosmic_lang.text.patterns import lazy_pattern

WIDTH = 110
_INDENT = "  "
# Controls, line separators and the marks that reorder text would hide from someone who reads the file.
_INVISIBLE = lazy_pattern("[\x7f-\x9f\xad\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]")


@dataclass(slots=True)
class Line:
    """A statement, or with `body` a block in braces."""

    text: str
    span: Span | None = None
    body: list[Line] | None = None
    parts: list[Line] = field(default_factory=list)
    """What follows the text: on the same line if it fits, or else one to a line."""
    gap: bool = False
    """A blank line goes before it."""
    fill: bool = False
    """It shares its line with its neighbours."""
    above: list[Comment] = field(default_factory=list)
    after_opening: Comment | None = None
    after: Comment | None = None
    at_end: list[Comment] = field(default_factory=list)


def quoted(text: str) -> str:
    """A string literal."""
    return _INVISIBLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def numeral(value: int | float) -> str:
    """A number literal, which never has an exponent."""
    if "e" not in repr(value):
        return repr(value)
    from decimal import Decimal

    return f"{Decimal(repr(value)):f}"


def lay_out(lines: list[Line], comments: Sequence[Comment] = (), original: str = "") -> str:
    """The text of a file. `original` is the source that the spans and comments point into."""
    root = Line("", body=lines)
    _attach(root, list(comments))
    writer = _Writer(original)
    writer.body(root, "")
    return "".join(f"{line}\n" for line in writer.lines)


def _attach(parent: Line, comments: list[Comment]) -> None:
    """Give each comment inside `parent` to the line that it stands above or behind."""
    if not comments:
        return
    spanned = sorted(((line.span, line) for line in parent.body or parent.parts if line.span), key=lambda pair: pair[0])
    starts = [span[0] for span, _ in spanned]
    inside: dict[int, list[Comment]] = {}
    for comment in comments:
        following = bisect_right(starts, comment.start)
        span, previous = spanned[following - 1] if following else ((0, 0), None)
        if comment.start < span[1]:
            inside.setdefault(following - 1, []).append(comment)
        elif parent.body is None and following == len(spanned):
            # The end of a statement's last line belongs to a comment behind the statement.
            parent.above.append(comment)
        elif comment.trailing and previous and not previous.after:
            previous.after = comment
        elif comment.trailing and not previous and parent.body is not None and not parent.after_opening:
            parent.after_opening = comment
        elif following < len(spanned) and (previous or parent.body is not None):
            spanned[following][1].above.append(comment)
        else:
            (parent.above if parent.body is None else parent.at_end).append(comment)
    for index, held in inside.items():
        _attach(spanned[index][1], held)


class _Writer:
    def __init__(self, original: str) -> None:
        self.original = original
        self.lines: list[str] = []

    def body(self, parent: Line, indent: str) -> None:
        top = len(self.lines)
        filling = False
        for line in parent.body or ():
            gap = line.gap
            for comment in line.above:
                self._separate(top, gap or self._blank_before(comment.start))
                self.lines.append(indent + comment.text)
                gap = False
            gap = gap or (line.span is not None and self._blank_before(line.span[0]))
            self._separate(top, gap)
            if filling and line.fill and not (gap or line.above) and len(self.lines[-1]) + len(line.text) < WIDTH:
                self.lines[-1] += f" {line.text}"
            else:
                self._statement(line, indent)
            self._trail(line.after)
            filling = line.fill and not line.after
        for comment in parent.at_end:
            self._separate(top, self._blank_before(comment.start))
            self.lines.append(indent + comment.text)

    def _statement(self, line: Line, indent: str) -> None:
        whole = indent + " ".join([line.text, *(part.text for part in line.parts)])
        self.lines += [indent + comment.text for part in line.parts[:1] for comment in part.above]
        is_commented = any(part.after or following.above for part, following in pairwise(line.parts))
        if line.parts and (len(whole) > WIDTH or is_commented):
            self._parts(line, indent)
        elif line.body is None:
            self.lines.append(whole)
        elif line.body or line.at_end or line.after_opening:
            self.lines.append(whole + " {")
            self._trail(line.after_opening)
            self.body(line, indent + _INDENT)
            self.lines.append(indent + "}")
        else:
            self.lines.append(whole + " {}")

    def _parts(self, line: Line, indent: str) -> None:
        hanging = indent + " " * (len(line.text) + 1)
        for index, part in enumerate(line.parts):
            self.lines += [hanging + comment.text for comment in part.above if index]
            self.lines.append((hanging if index else f"{indent}{line.text} ") + part.text)
            self._trail(part.after)

    def _trail(self, comment: Comment | None) -> None:
        if comment:
            self.lines[-1] += f" {comment.text}"

    def _separate(self, top: int, wanted: bool) -> None:
        if wanted and len(self.lines) > top:
            self.lines.append("")

    def _blank_before(self, offset: int) -> bool:
        start = offset = min(offset, len(self.original))
        while start and self.original[start - 1].isspace():
            start -= 1
        return self.original.count("\n", start, offset) > 1
