"""Rewrites a template or a component as the HTML that its literal text shows, with a hole for each piece of code."""

from __future__ import annotations

import re
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from cosmic_frontends.html.templates.bindings import Attribute, Bindings
from cosmic_frontends.html.templates.code import HASH_DIRECTIVE, code_pattern, nesting_of, output_of
from cosmic_frontends.html.templates.dialects import Dialect
from cosmic_frontends.html.templates.tags import VOID, plain_tag

_TAG_NAME = re.compile(r"<([A-Za-z.][\w.:-]*+|(?=>))")
_IN_CODE = re.compile(
    r"""//[^\n]*+|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`?"""
    r"|(?P<brace>[{}])|(?P<tag><(?=[A-Za-z>]))",
    re.DOTALL,
)
_BEFORE_MARKUP = re.compile(r"(?:[(\[{,?:=&|]|=>|\breturn|\*/|//.*\n)\s*\Z")
"""After anything else, `<` compares or opens a type's arguments."""
_LOOK_BACK = 200
_FRONT_MATTER = re.compile(r"\s*+---\s.*?^---", re.DOTALL | re.MULTILINE)
_DIRECTIVE = re.compile(r"(@(?:checked|selected|required)) ?(\(.*)", re.DOTALL)
_EQUALS = re.compile(r"\s*+=\s*+")
_SPACE = re.compile(r"(?:\s|/(?!>))*+")


class Rewritten(NamedTuple):
    """Plain HTML, and where its tags came from."""

    text: str
    origins: dict[int, int]
    """By a start tag's offset, its offset in the template."""
    first_code: int | None


def rewrite(text: str, dialect: Dialect) -> Rewritten:
    """The HTML of a template."""
    scanner = _Scanner(text, dialect)
    with suppress(RecursionError):  # What was read so far stands, and the file is reported as not checked anyway.
        scanner.scan()
    origins, length = {}, 0
    for piece, origin in scanner.pieces:
        if origin is not None:
            origins[length] = origin
        length += len(piece)
    return Rewritten("".join(piece for piece, _ in scanner.pieces), origins, scanner.first_code)


def attributes_at(text: str, start: int, dialect: Dialect) -> list[Attribute]:
    """Those of the start tag at an offset."""
    scanner, name = _Scanner(text, dialect), _TAG_NAME.match(text, start)
    scanner.position = name.end() if name else len(text)
    return scanner.attributes()


class _Scanner:
    """Reads markup and code by turns."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self.text = text
        self.dialect = dialect
        self.position = 0
        self.pieces: list[tuple[str, int | None]] = []
        self.first_code: int | None = None
        self._bindings = Bindings(text)
        self._ends: dict[str, list[str]] = defaultdict(list)
        code = code_pattern(dialect)
        brace = r"\{" if dialect.braces else "(?!)"
        self._code = re.compile(code, re.DOTALL)
        self._in_markup = re.compile(
            rf"(?P<code>{code})|(?P<brace>{brace})|<!--.*?(?:-->|\Z)|<script[\s>].*?(?:</script>|\Z)"
            rf"|(?P<style><style[\s>].*?(?:</style>|\Z))|</(?P<end>[\w.:-]*+)\s*+>|(?P<start>{_TAG_NAME.pattern})",
            re.DOTALL,
        )
        self._name = re.compile(r"[^\s=>/][^\s=>/{<]*+")
        self._value = re.compile(rf""""(?:{code}|[^"])*+"?|'(?:{code}|[^'])*+'?|(?:{code}|[^\s>])*+""", re.DOTALL)

    def scan(self) -> None:
        if self.dialect.is_program:
            self.first_code = 0
            while self.position < len(self.text):
                self._read_code()
            return
        if front := _FRONT_MATTER.match(self.text):
            self.first_code, self.position = 0, front.end()
        self._read_markup(is_one_element=False)

    def _read_markup(self, *, is_one_element: bool) -> None:
        depth = 0
        while token := self._in_markup.search(self.text, self.position):
            self._add(self.text[self.position : token.start()])
            self.position = token.end()
            if token["start"] is not None:
                depth += self._read_tag(token.start(), token["start"][1:])
            elif token["end"] is not None:
                ends = self._ends[token["end"]]
                self._add(ends.pop() if ends else token[0])
                depth -= 1
            elif token["style"]:
                self._add("" if self.dialect.braces else self._code.sub("0", token[0]))
            elif token["code"] or token["brace"]:
                self._note_code(token.start())
                before = len(self.pieces)
                if token["brace"]:
                    self._read_code()
                if len(self.pieces) == before:
                    self._add(output_of(self.text[token.start() : self.position]), token.start())
            if is_one_element and depth <= 0:
                return
        self._add(self.text[self.position :])
        self.position = len(self.text)

    def _read_code(self) -> None:
        """Up to the brace that closes it. Markup inside it is kept."""
        depth = 1
        while depth and (token := _IN_CODE.search(self.text, self.position)):
            start, self.position = token.span()
            if token["brace"]:
                depth += 1 if token[0] == "{" else -1
            elif token["tag"] and _BEFORE_MARKUP.search(self.text, max(0, start - _LOOK_BACK), start):
                self.position = start
                self._read_markup(is_one_element=True)
        if depth:
            self.position = len(self.text)

    def _read_tag(self, start: int, name: str) -> bool:
        """Whether the tag waits for its end. A control that is passed to it as an attribute goes inside it."""
        if name.lower() == "html" and not self.dialect.is_program:
            self.pieces.clear()  # Code above the page sets it up, and prints nothing into it.
        before = len(self.pieces)
        attributes = self.attributes()
        passed, self.pieces[before:] = self.pieces[before:], []
        is_empty = self.text.startswith("/>", self.position)
        self.position += 2 if is_empty else 1
        plain = plain_tag(name, attributes, self.dialect, self._bindings, is_empty=is_empty)
        self._add(plain.before)
        self._add(plain.start, start)
        self.pieces += passed
        self._add(plain.after)
        if is_empty or name in VOID:
            self._add(plain.end)
            return False
        self._ends[name].append(plain.end)
        return True

    def attributes(self) -> list[Attribute]:
        """Up to the end of a start tag."""
        found: list[Attribute] = []
        conditions, first_code = 0, len(self.text)
        while (start := self._skip(_SPACE)) < len(self.text) and not self.text.startswith((">", "/>"), start):
            if code := self._code_among_attributes():
                conditions, first_code = conditions + nesting_of(code), min(first_code, start)
                if conditions < 0:
                    # Any directive may open a condition, as `@auth` does. Its end shows that one has.
                    found = [each._replace(is_conditional=each.start >= first_code) for each in found]
                    conditions = 0
                directive = _DIRECTIVE.match(code)
                name, value = directive.groups() if directive else ("", code)
            else:
                self.position = max(self._skip(self._name), start + 1)
                name, value = self.text[start : self.position], self._read_value()
            found.append(Attribute(name, value, start, self.position, conditions > 0))
        return found

    def _code_among_attributes(self) -> str:
        start = self.position
        if self._skip(self._code) == start and self._skip(HASH_DIRECTIVE) == start:
            self._skip_braces()
        if self.position > start:
            self._note_code(start)
        return self.text[start : self.position]

    def _read_value(self) -> str | None:
        name_end = self.position
        if (start := self._skip(_EQUALS)) == name_end:
            return None
        if not self._skip_braces():
            self._skip(self._value)
        if self._code.search(self.text, start, self.position):
            self._note_code(start)
        return self.text[start : self.position]

    def _skip_braces(self) -> bool:
        if found := self.dialect.braces and self.text.startswith("{", self.position):
            self.position += 1
            self._read_code()
        return found

    def _skip(self, pattern: re.Pattern[str]) -> int:
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return self.position

    def _note_code(self, offset: int) -> None:
        self.first_code = offset if self.first_code is None else self.first_code

    def _add(self, piece: str, origin: int | None = None) -> None:
        if piece:
            self.pieces.append((piece, origin))
