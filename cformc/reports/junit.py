"""JUnit XML: a suite for each file, a case for each finding, and a passing case for a form that has none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cformc.model.results import Finding, Report, location_of
from cformc.pipeline.repository import path_from_root
from cformc.reports.places import is_file, seen_at
from cformc.reports.requests import request_lines
from cformc.reports.text import place_of
from cformc.reports.xml_text import xml_safe

_COUNTERS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


class _Case(NamedTuple):
    input: str
    name: str
    outcome: str | None = None
    message: str = ""
    detail: str = ""
    source: str | None = None


def as_junit(report: Report) -> str:
    """Errors and warnings are failures; what needs review or was not checked is skipped, never passed."""
    suites: dict[str, list[Element]] = defaultdict(list)
    seen: Counter[str] = Counter()
    for case in list(_cases(report)) or [_Case("cformc", "inputs", "skipped", "no form and no policy was found")]:
        # GitLab compares two runs by these names, so they leave out the port.
        suite = location_of(case.input)
        # It keeps one case of a name, and some of its versions tell apart only ASCII letters and digits.
        seen[key := re.sub(r"[^0-9A-Za-z]", "-", f"{suite} {case.name}")] += 1
        suites[suite].append(_element(case, suite, case.name + f" ({seen[key]})" * (seen[key] > 1)))
    root = Element("testsuites", name="cformc")
    for name, members in suites.items():
        holder = SubElement(root, "testsuite", name=name)
        if report.reader:
            SubElement(SubElement(holder, "properties"), "property", name="reader", value=report.reader)
        holder.extend(members)
    for holder in (root, *root):
        holder.set("tests", str(len(holder.findall(".//testcase"))))
        holder.attrib.update({counter: str(len(holder.findall(f".//{tag}"))) for counter, tag in _COUNTERS.items()})
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + xml_safe(tostring(root, "unicode")) + "\n"


def _cases(report: Report) -> Iterator[_Case]:
    troubled = {(finding.file, finding.form) for finding in report.findings}
    troubled |= {(entry.file, entry.form) for entry in report.not_checked if entry.rule is None}
    yield from (_Case(form.file, form.name) for form in report.forms if (form.file, form.name) not in troubled)
    yield from map(_case_of, report.findings)
    for entry in report.not_checked:
        name = " ".join(filter(None, [entry.form, entry.rule])) or "page"
        yield _Case(entry.file, name, "skipped", f"not checked: {entry.reason}", place_of(entry))
    for error in report.errors:
        yield _Case(
            error.file or "cformc",
            error.code,
            "error",
            error.message,
            "\n".join(filter(None, [str(error), *error.notes])),
        )


def _case_of(finding: Finding) -> _Case:
    source = finding.likely_source
    detail = [
        place_of(finding),
        seen_at(finding) if is_file(finding.file) else None,
        source and f"likely source: {place_of(source)}",
        finding.quote,
        "; ".join(finding.citations),
        *finding.notes,
        *request_lines(finding.evidence, colour=False),
        finding.help,
    ]
    return _Case(
        finding.file,
        " ".join(filter(None, [finding.form, finding.item, finding.rule])),
        "skipped" if finding.severity == "review" else "failure",
        f"{finding.severity}: {finding.message}",
        "\n".join(each for each in detail if each),
        source.file if source else None,
    )


def _element(case: _Case, suite: str, name: str) -> Element:
    element = Element("testcase", classname=suite, name=name)
    if is_file(file := case.source or case.input):
        element.set("file", path_from_root(file) or file)
    if case.outcome:
        # GitLab shows the body, and not the attribute.
        body = case.detail if case.message in case.detail else f"{case.message}\n{case.detail}".rstrip()
        SubElement(element, case.outcome, message=case.message).text = body
    return element
