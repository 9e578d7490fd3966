"""SARIF 2.1.0, with all that GitHub's code scanning requires of it."""

import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from textwrap import shorten
from typing import Any
from urllib.parse import quote

from cformc.model.results import Finding, NotChecked, Report
from cformc.pipeline.packs import manual
from cformc.reports.places import as_relative_path, place_in_files, seen_at
from cosmic_lang import __version__
from cosmic_lang.crule.compiler.model import Rule
from cosmic_lang.diagnostics import Diagnostic
from cosmic_lang.packs import PLACEHOLDER

MOST_RESULTS = 25_000
"""GitHub rejects a run with more."""
_LONGEST_DESCRIPTION = 1024
_LEVELS = {"error": "error", "warning": "warning", "review": "note"}
_PROBLEM_SEVERITIES = {"error": "error", "warning": "warning", "review": "recommendation"}
_SUPPRESSIONS = {"waiver": "inSource", "baseline": "external"}


def as_sarif(report: Report, rules: Mapping[str, Rule]) -> dict[str, Any]:
    """One run, given the rules by their ids. What could not be read or checked is among its notifications."""
    # What an exception lifts is no fault, and some services raise an alert even for a suppressed result.
    findings = [*report.findings, *(each for each in report.suppressed if each.suppressed_by in _SUPPRESSIONS)]
    notifications = [
        _notification(each.severity, each.code, each.message, each) for each in (*report.errors, *report.warnings)
    ]
    for each in report.not_checked:
        text = f"{each.rule or 'this'} was not checked: {each.reason}"
        notifications.append(_notification("note", "not-checked", text, each))
    if cause := report.why_nothing_was_checked:
        notifications.append(_notification("warning", "nothing-checked", cause))
    if len(findings) > MOST_RESULTS:
        text = f"of {len(findings):,} results, only the {MOST_RESULTS:,} most severe are listed"
        notifications.append(_notification("warning", "too-many-results", text))
        findings.sort(key=lambda each: (bool(each.suppressed_by), list(_LEVELS).index(each.severity)))
    seen: Counter[str] = Counter()
    driver = {"name": "cformc", "version": __version__, "rules": [_rule(rules[rule]) for rule in report.rules]}
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": not report.errors, "toolExecutionNotifications": notifications}],
        "properties": {"reader": report.reader},
        "columnKind": "unicodeCodePoints",
        "results": [_result(each, report.rules.index(each.rule), seen) for each in findings[:MOST_RESULTS]],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> dict[str, Any]:
    """The same in every run, whatever was found."""
    title = rule.id.rpartition("/")[2].replace("-", " ")
    paragraphs = manual.description(rule)
    law = (" ".join(filter(None, [each.citation, each.link])) for each in rule.provisions)
    advice = [*paragraphs, PLACEHOLDER.sub("…", rule.help or ""), "\n".join(law), f"See `cformc explain {rule.id}`."]
    return {
        "id": rule.id,
        "shortDescription": {"text": title},
        "fullDescription": {"text": shorten(paragraphs[0], _LONGEST_DESCRIPTION, placeholder="…")},
        "help": {"text": "\n\n".join(filter(None, advice))},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        "properties": {
            "tags": ["privacy", rule.id.partition("/")[0]],
            "problem.severity": _PROBLEM_SEVERITIES[rule.severity],
        },
    }


def _result(finding: Finding, index: int, seen: Counter[str]) -> dict[str, Any]:
    lines: list[str | None] = [finding.message, finding.quote and f"“{finding.quote}”", *finding.notes]
    lines += [f"{request.occasion}: {request.target}" for request in finding.evidence]
    lines.append(seen_at(finding))
    location, fingerprints = _location(finding), {"cformc/v1": finding.fingerprint}
    if finding.line is None and finding.likely_source is None:
        # GitHub follows an alert by this alone. Its uploader works it out from the line, and here there is none.
        seen[key := location["physicalLocation"]["artifactLocation"]["uri"] + finding.anchor] += 1
        fingerprints["primaryLocationLineHash"] = f"{finding.anchor}:{seen[key]}"
    result = {
        "ruleId": finding.rule,
        "ruleIndex": index,
        "level": _LEVELS[finding.severity],
        "message": _message("\n".join(filter(None, lines))),
        "locations": [location],
        "partialFingerprints": fingerprints,
        "properties": {"severity": finding.severity, "form": finding.form, "item": finding.item, "input": finding.file},
    }
    if finding.suppressed_by:
        kind = _SUPPRESSIONS[finding.suppressed_by]
        result["suppressions"] = [{"kind": kind, "justification": "; ".join(finding.notes) or finding.suppressed_by}]
    return result


def _notification(level: str, code: str, text: str, entry: NotChecked | Diagnostic | None = None) -> dict[str, Any]:
    locations = [_location(entry)] if entry and entry.file else []
    return {"level": level, "descriptor": {"id": code}, "message": _message(text), "locations": locations}


def _message(text: str) -> dict[str, str]:
    # In SARIF, square brackets make a link and braces a placeholder.
    escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": text.translate(str.maketrans(escapes))}


def _location(entry: Finding | NotChecked | Diagnostic) -> dict[str, Any]:
    """GitHub rejects the whole upload for one `http:` URI, and needs a whole region."""
    place = place_in_files(entry)
    if place is None:
        uri = quote(as_relative_path(entry.file or ""), safe="/%")
    else:
        uri = Path(place.file).as_uri() if os.path.isabs(place.file) else quote(os.fsencode(place.file))
    corners = place[1:] if place and place.line else (1, 1, 1, 1)
    region = dict(zip(("startLine", "startColumn", "endLine", "endColumn"), corners, strict=True))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
