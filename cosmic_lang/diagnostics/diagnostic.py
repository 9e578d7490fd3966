"""The diagnostic, and the one exception that carries it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cosmic_lang.diagnostics.source import Source, Span

Severity = Literal["error", "warning", "review"]


class Label(NamedTuple):
    """A marked stretch of source."""

    source: Source
    span: Span
    message: str = ""


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """A message of one lowercase line, under a stable code. The first label is its place."""

    code: str
    message: str
    file: str | None = None
    labels: tuple[Label, ...] = ()
    help: str | None = None
    notes: tuple[str, ...] = ()
    severity: Severity = "error"

    @property
    def line(self) -> int | None:
        """The line of its place, from 1."""
        return self.labels[0].source.position(self.labels[0].span[0])[0] if self.labels else None

    @property
    def column(self) -> int | None:
        """The column of its place, from 1, in code points."""
        return self.labels[0].source.position(self.labels[0].span[0])[1] if self.labels else None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)
        return f"{place}: {self.message}" if place else self.message


class CformcError(Exception):
    """Input that cannot be used. `diagnostics` says why."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class FatalError(CformcError):
    """A fault that no other input would escape, such as a dead model server. It ends the run at once."""


class RetryableError(CformcError):
    """A fault of the reader and not of the input, such as a model's refusal. Another run may read that input."""


def problem(
    code: str,
    message: str,
    source: Source,
    span: Span | None,
    *,
    help: str | None = None,
    label: str = "",
    also: tuple[Span | None, str] | None = None,
    severity: Severity = "error",
) -> Diagnostic:
    """A diagnostic at a span, and `also` at a second one in the same file."""
    marks = [(span, label), *([also] if also else [])]
    labels = tuple(Label(source, where, words) for where, words in marks if where is not None)
    return Diagnostic(code, message, source.name, labels, help, severity=severity)


def did_you_mean(word: str, known: Iterable[str], *, plural: str | None = None) -> str | None:
    """Help for an unknown word: the nearest known one, or else, given their `plural`, all of them."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    if close := get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.7):
        return f"did you mean `{by_folded[close[0]]}`?"
    if plural and by_folded:
        return f"the {plural} are " + ", ".join(f"`{name}`" for name in by_folded.values())
    return None
