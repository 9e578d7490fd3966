"""A report's totals, and what it did not check."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from cformc.model.results import Finding, NotChecked, Report
from cformc.reports.html.cases import SEVERITIES, Case
from cformc.reports.html.wording import plainly
from cformc.reports.terminal_text import counted
from cosmic_lang.diagnostics import Diagnostic
from cosmic_lang.packs import Provision

if TYPE_CHECKING:
    from cformc.model.audit import SiteAudit

_GAPS = {
    "errors": ("fault in the input", "faults in the input"),
    "parts": ("page or part that was not found or read", "pages or parts that were not found or read"),
    "rules": ("rule that could not be applied everywhere", "rules that could not be applied everywhere"),
    "pages": ("known page that was not visited", "known pages that were not visited"),
}


@dataclass(frozen=True, slots=True)
class ReportSummary:
    """The figures at the top of the report."""

    totals: Counter[str]
    """Findings by severity."""
    first_marks: dict[str, str]
    """The number of the first finding of each severity."""
    consent_forms: int
    faulty_forms: int
    faulty_consent_forms: int
    packs: list[str]
    by_rule: list[tuple[Finding, list[tuple[str, Case]]]]
    """For each rule and severity, its first finding, and the number and the case of each. The gravest come first."""
    provisions: list[Provision]
    """Those that the findings cite and that have a link or a gist, each once."""


class GapCount(NamedTuple):
    """How many gaps there are of one kind, as a number and in words."""

    number: int
    words: str


class UnappliedRules(NamedTuple):
    """Rules that lacked the same thing."""

    rules: list[str]
    places: str
    """Such as "3 forms"."""
    reason: str


@dataclass(frozen=True, slots=True)
class Gaps:
    """What was not checked, each thing once."""

    errors: list[Diagnostic]
    parts: list[tuple[str | None, str]]
    """The file and the reason. An audit's files are its own, and are not named."""
    rules: list[UnappliedRules]
    pages_left: int

    @property
    def counts(self) -> dict[str, GapCount]:
        """Each kind of which there is one."""
        rules = len({rule for group in self.rules for rule in group.rules})
        numbers = {"errors": len(self.errors), "parts": len(self.parts), "rules": rules, "pages": self.pages_left}
        return {kind: GapCount(number, counted(number, *_GAPS[kind])) for kind, number in numbers.items() if number}

    @property
    def count(self) -> int:
        """All of them together."""
        return sum(each.number for each in self.counts.values())


def summary_of(report: Report, cases: list[Case]) -> ReportSummary:
    """Counts a report's findings and forms."""
    marked = [(mark, case, finding) for case in cases for mark, finding in case.marked_findings()]
    groups: dict[tuple[int, str], list[tuple[str, Case, Finding]]] = defaultdict(list)
    for mark, case, finding in marked:
        groups[SEVERITIES.index(finding.severity), finding.rule].append((mark, case, finding))
    ordered = sorted(groups.items(), key=lambda entry: (entry[0][0], -len(entry[1]), entry[0][1]))
    faulty = {(each.file, each.form) for each in report.findings if each.severity == "error" and each.form}
    cited = {each for finding in report.findings for each in finding.provisions if each.link or each.gist}
    return ReportSummary(
        totals=Counter(finding.severity for finding in report.findings),
        first_marks={finding.severity: mark for mark, _, finding in reversed(marked)},
        consent_forms=sum(form.consent_form for form in report.forms),
        faulty_forms=len(faulty),
        faulty_consent_forms=sum(form.consent_form for form in report.forms if (form.file, form.name) in faulty),
        packs=list(dict.fromkeys(rule.partition("/")[0] for rule in report.rules)),
        by_rule=[(group[0][2], [(mark, case) for mark, case, _ in group]) for _, group in ordered],
        provisions=sorted(cited, key=lambda provision: (provision.citation, provision.gist or "")),
    )


def gaps_of(report: Report, site: SiteAudit | None) -> Gaps:
    """Inputs that could not be read, parts and rules that were not checked, and pages that were not visited."""
    parts: dict[tuple[str | None, str], None] = {}
    entries: dict[tuple[str, str], list[NotChecked]] = defaultdict(list)
    sources = {(form.file, form.name): form.source for form in report.forms}
    for entry in report.not_checked:
        if entry.rule is not None:
            entries[entry.rule, plainly(entry.reason)].append(entry)
        elif site and entry.form:
            parts[sources.get((entry.file, entry.form)), plainly(entry.reason)] = None
        else:
            parts[None if site else entry.file, plainly(entry.reason)] = None
    rules: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (rule, reason), group in entries.items():
        noun = "form" if all(entry.form for entry in group) else "page"
        rules[counted(len({(entry.file, entry.form) for entry in group}), noun), reason].append(rule)
    errors = {(error.file, error.line, error.column, error.message): error for error in report.errors}
    unapplied = [UnappliedRules(names, *key) for key, names in rules.items()]
    return Gaps(list(errors.values()), list(parts), unapplied, site.pages_left if site else 0)
