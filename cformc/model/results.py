"""What a check gives back."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cosmic_lang.cform.observations import SentRequest
from cosmic_lang.cform.tree import Box, Captured
from cosmic_lang.diagnostics import Diagnostic, Label, Severity
from cosmic_lang.packs import Provision

SCHEMA = 1
"""The version of a report as JSON."""
UNPROBED = "could not be probed"
"""In the reason of a form that was read all the same. A stored entry has only its reason to tell that by."""
_PORT = re.compile(r"(?<=://)([^/:]*):\d+")


@dataclass(slots=True)
class CheckedForm:
    """A form that was read and checked."""

    file: str
    name: str
    consent_form: bool
    text: str
    source: str | None = None
    """The address or path that the form says it came from."""
    seen: tuple[str, ...] = ()
    """Other addresses at which the same form stands."""
    collects: tuple[str, ...] = ()
    """The data types that it certainly asks for."""
    kind: str | None = field(default=None, compare=False)
    """What it is for, such as `newsletter`, if that is certain."""
    lead: str = field(default="", compare=False)
    """Its heading or lead-in, or else its button."""
    captured: Captured | None = None
    """Its record, if it is from an archive."""


@dataclass(frozen=True, slots=True)
class Decision:
    """How a person settled a finding that was to be reviewed."""

    verdict: Literal["confirmed", "dismissed"]
    reviewer: str
    time: str
    """ISO 8601, in UTC."""
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Correction:
    """How a person changed an audit's source after the visit."""

    file: str
    form: str | None
    """None for what stands outside the forms."""
    change: Literal["changed", "added", "removed"]
    difference: str
    """The lines of a unified diff, from the source as it was read."""


class SourcePlace(NamedTuple):
    """A stretch of a file. It ends before `end_column`."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(slots=True)
class Finding:
    """A rule that a form, a page or a site breaks, or may break."""

    file: str
    form: str | None
    rule: str
    severity: Severity
    item: str | None
    line: int | None
    column: int | None
    message: str
    quote: str
    principle: str | None
    citations: tuple[str, ...]
    help: str | None = None
    notes: tuple[str, ...] = ()
    """What exceptions say of it, and why it is in doubt."""
    selector: str | None = None
    box: Box | None = None
    fingerprint: str = ""
    """Stays the same when lines, ports and generated ids change."""
    suppressed_by: str | None = None
    """The exception, rule, waiver or baseline that set it aside."""
    why: str | None = None
    """Its derivation, if that was asked for."""
    provisions: tuple[Provision, ...] = ()
    """Each citation, with its link and its gist."""
    suggestion: str | None = None
    """Model wording that would fix it."""
    page: str | None = field(default=None, compare=False)
    """For a finding outside the forms or in an archive, the address of its page or policy."""
    in_policy: bool = field(default=False, compare=False)
    words: str = field(default="", compare=False)
    """The text of its place, which need not be what supports it."""
    decision: Decision | None = None
    evidence: tuple[SentRequest, ...] = ()
    """The requests of a probe that it rests on."""
    anchor: str = field(default="", compare=False)
    """Like the fingerprint, and also stays the same when the form's fields change."""
    likely_source: SourcePlace | None = None
    """For a live page, where the repository has its words or its field."""
    label: Label | None = field(default=None, repr=False, compare=False)


@dataclass(slots=True)
class NotChecked:
    """Something that was not checked, and so has not passed."""

    file: str
    form: str | None
    rule: str | None
    reason: str
    line: int | None = None
    column: int | None = None

    @property
    def is_unread_form(self) -> bool:
        """Whether it stands for a form whose words could not be read, so that no rule has judged it."""
        return self.form is not None and self.rule is None and UNPROBED not in self.reason


@dataclass(slots=True)
class Report:
    """Everything that one run found, and everything that it could not look at."""

    forms: list[CheckedForm] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    not_checked: list[NotChecked] = field(default_factory=list)
    errors: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    suppressed: list[Finding] = field(default_factory=list)
    policies: int = 0
    """How many privacy policies were read."""
    rules: tuple[str, ...] = ()
    """The ids of the rules that ran."""
    reader: str | None = None
    """What read the words of pages and policies: `local`, `model` or `llm`. None if all inputs were .cform source."""
    corrections: list[Correction] = field(default_factory=list)
    """What people changed in the sources of an audit."""

    @property
    def is_empty(self) -> bool:
        """Whether the run found no form and no policy, and so checked nothing."""
        return not (self.forms or self.policies)

    @property
    def unread_forms(self) -> set[tuple[str, str | None]]:
        """The file and the name of each form that no rule has judged."""
        return {(entry.file, entry.form) for entry in self.not_checked if entry.is_unread_form}

    @property
    def why_nothing_was_checked(self) -> str | None:
        """None if some rule could be evaluated on something."""
        if self.is_empty:
            return "no form and no policy was found"
        if self.findings or self.suppressed or not self.not_checked:
            return None
        gaps = {(entry.file, entry.form, entry.rule) for entry in self.not_checked}
        unread = self.unread_forms
        read = [form for form in self.forms if (form.file, form.name) not in unread]
        # A rule that lacks its input says so only of the forms that it would apply to.
        subjects = [form for form in read if form.consent_form] or read
        lacking = {entry.rule for entry in self.not_checked}
        for rule in self.rules or [""]:
            if rule not in lacking and (read or self.policies):
                return None
            if any(gaps.isdisjoint({(form.file, form.name, rule), (form.file, None, rule)}) for form in subjects):
                return None
        return "no rule could be evaluated"


def location_of(file: str) -> str:
    """A file's name as baselines and comparisons keep it: with `/`, and without a port."""
    return _PORT.sub(r"\1", file) if "://" in file else file.replace("\\", "/").removeprefix("./")
