"""Asks the model many questions at once, and keeps account of what went unanswered."""

import re
from collections.abc import Sequence
from typing import TypeVar

from pydantic import BaseModel

from cosmic_frontends.llm import ModelClient, ModelError
from cosmic_lang.diagnostics import Diagnostic

Reply = TypeVar("Reply", bound=BaseModel)


class Asker:
    """A fault of the endpoint ends the run. One bad reply is recorded, and the other questions go on."""

    def __init__(self, client: ModelClient) -> None:
        self._client = client
        self._failures: list[ModelError] = []
        self._inventions = 0

    def ask(self, instructions: str, data: Sequence[str], reply: type[Reply]) -> list[Reply | None]:
        """A reply to each text, or None where there was no usable one."""
        answers = self._client.ask_each(instructions, data, reply)
        self._failures += [answer for answer in answers if isinstance(answer, ModelError)]
        return [None if isinstance(answer, ModelError) else answer for answer in answers]

    def note_invention(self) -> None:
        """Record a quote that is not in the text."""
        self._inventions += 1

    def take_problems(self, file: str) -> list[Diagnostic]:
        """What has gone wrong since the last call."""
        problems = []
        if self._failures:
            message = f"this policy was read only in part: {self._failures[0]}"
            advice = f"questions without a usable answer: {len(self._failures)}; the others are cached, so try again"
            problems.append(Diagnostic("policy-partly-read", message, file, help=advice))
        if self._inventions:
            message = f"the model's quotes that are not in the policy, and were left out: {self._inventions}"
            problems.append(Diagnostic("unverified-quote", message, file, severity="warning"))
        self._failures, self._inventions = [], 0
        return problems


def verbatim(quote: str | None, text: str) -> str | None:
    """The stretch of the text that a model quoted, whatever its case and punctuation. None if it is not there."""
    wanted = re.findall(r"\w+", quote or "")
    found = re.search(r"(?i)\b" + r"\W+".join(wanted) + r"\b", text) if wanted else None
    if found is None:
        return None
    is_unclosed = found[0].count("(") > found[0].count(")") and text.startswith(")", found.end())
    return found[0] + ")" * is_unclosed
