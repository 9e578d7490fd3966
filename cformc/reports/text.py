"""A report for the terminal."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from cformc.model.results import Finding, NotChecked, Report, SourcePlace
from cformc.reports.corrections import correction_text
from cformc.reports.excerpt import render
from cformc.reports.requests import request_lines
from cformc.reports.terminal_text import counted, painted, printable
from cosmic_lang.diagnostics import Diagnostic
from cosmic_lang.text.messages import shortened

_LONGEST_QUOTE = 200
_MOST_FILES = 5

READERS = {
    "local": "the phrase lists alone; for unusual wording and all EU languages, run `cformc model install`",
    "model": "the model and the phrase lists",
    "llm": "a language model",
}


def as_text(report: Report, *, colour: bool = False) -> str:
    """Problems with the input, then findings, then what was not checked, then one line that sums it up."""
    parts = [render(each, colour=colour) for each in (*report.errors, *report.warnings)]
    parts += [_finding(first, colour, repeats=others) for first, *others in _grouped(report.findings)]
    parts += [_finding(finding, colour, set_aside=True) for finding in report.suppressed if finding.why]
    parts += [correction_text(correction, colour) for correction in report.corrections]
    if lines := list(_not_checked(report.not_checked)):
        parts.append(
            "\n".join([painted("not checked:", "strong", colour), *(f"  {printable(line)}" for line in lines)])
        )
    return "\n\n".join([*parts, "\n".join([*reader_line(report), summary(report, colour=colour)])]) + "\n"


def reader_line(report: Report) -> list[str]:
    """The line that names the reader, if one was used."""
    return [f"read with {READERS[report.reader]}"] if report.reader else []


def summary(report: Report, *, colour: bool = False) -> str:
    """What was checked and what came of it. It never reads as a pass unless it is one."""
    unread = len({error.file for error in report.errors})
    trouble = [painted(f"{counted(unread, 'input')} could not be read", "error", colour)] if unread else []
    if cause := report.why_nothing_was_checked:
        return painted("nothing was checked", "error", colour) + ": " + (trouble or [cause])[0]
    consenting = sum(form.consent_form for form in report.forms)
    subjects = [f"{counted(len(report.forms), 'form')} ({consenting:,} asking for consent)"] * bool(report.forms)
    subjects += [counted(report.policies, "policy", "policies")] * bool(report.policies)
    totals: Counter[str] = Counter(finding.severity for finding in report.findings)
    outcomes = [
        painted(counted(totals[severity], *words), severity, colour)
        for severity, words in (
            ("error", ("error",)),
            ("warning", ("warning",)),
            ("review", ("to review", "to review")),
        )
        if totals[severity]
    ]
    outcomes = outcomes or [painted("no findings", "strong" if trouble or report.not_checked else "good", colour)]
    if aside := sum(finding.suppressed_by in ("waiver", "baseline") for finding in report.suppressed):
        outcomes.append(f"{aside:,} waived or in the baseline")
    if dismissed := sum(finding.decision is not None for finding in report.suppressed):
        outcomes.append(f"{dismissed:,} dismissed by a reviewer")
    if report.corrections:
        outcomes.append(f"{counted(len(report.corrections), 'correction')} by a person")
    if parts := sum(entry.rule is None for entry in report.not_checked):
        outcomes.append(f"{counted(parts, 'page or part', 'pages or parts')} not checked")
    if rules := len({entry.rule for entry in report.not_checked} - {None}):
        outcomes.append(f"{counted(rules, 'rule')} not checked")
    return f"checked {' and '.join(subjects)}: {', '.join(outcomes + trouble)}"


def _grouped(findings: list[Finding]) -> list[list[Finding]]:
    """A footer's form stands in every page of a site, and its fault is shown once."""
    groups: dict[object, list[Finding]] = defaultdict(list)
    seen: Counter[object] = Counter()
    for each in findings:
        sameness = (each.fingerprint, each.severity, each.message, each.quote, each.notes, each.why)
        seen[each.file, sameness] += 1
        groups[sameness, seen[each.file, sameness]].append(each)
    return list(groups.values())


def place_of(entry: Finding | NotChecked | SourcePlace) -> str:
    """`file:line:column`, as far as they are known."""
    return ":".join(str(part) for part in (entry.file, entry.line, entry.column) if part)


def _finding(finding: Finding, colour: bool, *, repeats: Sequence[Finding] = (), set_aside: bool = False) -> str:
    quote = shortened(finding.quote, _LONGEST_QUOTE)
    remarks = [("quote", f"“{quote}”")] if quote else []
    if finding.label is None and finding.form:
        where = [finding.page, f"form `{finding.form}`", finding.item and f"item `{finding.item}`", finding.selector]
        remarks.insert(0, ("where", ", ".join(filter(None, where))))
    if finding.likely_source:
        remarks.append(("likely source", place_of(finding.likely_source)))
    if repeats:
        more = f" and {len(repeats) - _MOST_FILES:,} more" if len(repeats) > _MOST_FILES else ""
        remarks.append(("also at", ", ".join(map(place_of, repeats[:_MOST_FILES])) + more))
    if finding.citations:
        remarks.append(("law", "; ".join(finding.citations)))
    # The first line of a page's block tells a reader nothing, and its address does.
    is_whole_page = bool(finding.page) and not finding.words and finding.page != finding.file
    if is_whole_page:
        remarks.insert(0, ("policy" if finding.in_policy else "page", finding.page or ""))
    labels = (finding.label,) if finding.label and not is_whole_page else ()
    diagnostic = Diagnostic(
        finding.rule, finding.message, finding.file, labels, finding.help, finding.notes, finding.severity
    )
    text = render(diagnostic, colour=colour, remarks=remarks)
    if finding.evidence:
        text += "\n    ".join([f"\n  {painted('sent', 'strong', colour)}:", *request_lines(finding.evidence, colour)])
    derivation = "".join(f"\n    {printable(line)}" for line in (finding.why or "").split("\n")) if finding.why else ""
    return (
        "set aside: " * set_aside
        + text
        + (f"\n  {painted('why', 'strong', colour)}:{derivation}" if derivation else "")
    )


def _not_checked(entries: list[NotChecked]) -> Iterator[str]:
    """One line for each reason, however many forms and rules share it."""
    by_reason: dict[tuple[bool, str], list[NotChecked]] = defaultdict(list)
    for entry in entries:
        by_reason[entry.rule is not None, entry.reason].append(entry)
    for (about_rules, reason), group in sorted(by_reason.items(), key=lambda pair: pair[0][0]):
        if about_rules:
            rules = sorted({entry.rule or "" for entry in group})
            subjects = len({(entry.file, entry.form) for entry in group})
            noun = "form" if all(entry.form for entry in group) else "place"
            yield f"{reason}, on {counted(subjects, noun)}: {', '.join(rules)}"
            continue
        for entry in group[:_MOST_FILES]:
            yield f"{place_of(entry)}: {reason}"
        if len(group) > _MOST_FILES:
            yield f"and {len(group) - _MOST_FILES:,} more like it (`--format json` lists them all)"
