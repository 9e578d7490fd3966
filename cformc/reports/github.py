"""GitHub Actions workflow commands, which show as annotations on a pull request."""

from collections import defaultdict

from cformc.model.results import Finding, NotChecked, Report
from cformc.reports.places import place_in_files, seen_at
from cformc.reports.terminal_text import counted, printable
from cformc.reports.text import reader_line, summary
from cosmic_lang.diagnostics import Diagnostic

_COMMANDS = {"error": "error", "warning": "warning", "review": "notice"}


def as_github(report: Report) -> str:
    """An annotation for each problem, finding and unread part, then the summary."""
    lines = [
        _annotation(each.severity, each.code, each, each.message, *each.notes, each.help)
        for each in (*report.errors, *report.warnings)
    ]
    for finding in report.findings:
        quote = finding.quote and f"“{finding.quote}”"
        texts = (finding.message, quote, "; ".join(finding.citations), *finding.notes, finding.help)
        lines.append(_annotation(finding.severity, finding.rule, finding, *texts))
    # GitHub shows few annotations, and most pages of a site have no form.
    alike: dict[tuple[str, str | None, int | None], list[NotChecked]] = defaultdict(list)
    for entry in (each for each in report.not_checked if each.rule is None):
        alike[entry.reason, entry.file if entry.line else None, entry.line].append(entry)
    for first, *others in alike.values():
        more = f", here and in {counted(len(others), 'other place')}" if others else ""
        lines.append(_annotation("review", "not checked", first, first.reason + more))
    return "\n".join([*lines, *reader_line(report), summary(report)]) + "\n"


def _annotation(severity: str, title: str, entry: Finding | NotChecked | Diagnostic, *texts: str | None) -> str:
    values: dict[str, object] = {"title": title}
    if place := place_in_files(entry):
        values |= {"file": place.file, "line": place.line, "col": place.line and place.column}
    texts = (*texts, seen_at(entry))
    properties = ",".join(
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in values.items()
        if value
    )
    return f"::{_COMMANDS[severity]} {properties}::" + "%0A".join(_escaped(text) for text in texts if text)


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25")
