"""A report's findings, grouped by the form, the page or the policy that they are about."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from cformc.model.results import CheckedForm, Finding, Report
from cformc.pipeline.checking.corrections import CORRECTED
from cformc.reports.html.wording import lead_of, plainly, title_of
from cosmic_lang.cform.tree import Box

if TYPE_CHECKING:
    from cformc.model.audit import SiteAudit
    from cosmic_frontends.browser.results import FormEvidence, Picture

SEVERITIES = ("error", "warning", "review")
_OUTLINE_PADDING = 4


class Outline(NamedTuple):
    """A frame on a picture, around what some findings are about."""

    severity: str
    marks: list[str]
    box: tuple[float, float, float, float] | None
    """Left, top, width and height as shares of the picture, or none for all of it."""


@dataclass(slots=True)
class Case:
    """A form, a page or a policy, and what was found in it."""

    file: str
    form: CheckedForm | None
    address: str | None = None
    evidence: FormEvidence | None = None
    picture: Picture | None = None
    """How it looked, if it was audited."""
    is_corrected: bool = False
    is_unread: bool = False
    """No rule has judged the form."""
    findings: list[Finding] = field(default_factory=list)
    number: int = 0

    @property
    def anchor(self) -> str:
        """Its id in the page."""
        return f"case-{self.number}"

    @property
    def title(self) -> str:
        """What a reader would call it."""
        if self.form:
            return title_of(self.form)
        return "The privacy policy" if self.findings[0].in_policy else "The page as a whole"

    @property
    def hint(self) -> str:
        """The form's first words, unless they are its title."""
        lead = lead_of(self.form) if self.form else ""
        return "" if lead in self.title else lead

    @property
    def source(self) -> str:
        """Its address, or else its file."""
        return self.address or self.file

    def marked_findings(self) -> list[tuple[str, Finding]]:
        """Each finding with its number, such as `2.1`."""
        return [(f"{self.number}.{index}", finding) for index, finding in enumerate(self.findings, 1)]

    def shows_source(self, finding: Finding) -> bool:
        """Whether marked source is the best evidence at hand. The first line of a page's block is none."""
        return bool(finding.label and not self.evidence and (finding.form or finding.words))

    def outlines(self) -> list[Outline]:
        """One for each place in the picture that has findings, and one for findings about all of it."""
        if self.picture is None:
            return []
        outlines: dict[Box | None, Outline] = {}
        for mark, finding in self.marked_findings():
            is_about_all = finding.item is None and not (finding.words and self.form is None)
            box = None if is_about_all else self.picture.boxes.get(finding.item or "") if self.form else finding.box
            if is_about_all or (box and box.y < self.picture.height):
                shares = box and _padded_box(self.picture, box)
                outlines.setdefault(box, Outline(finding.severity, [], shares)).marks.append(mark)
        return list(outlines.values())


def notes_of(finding: Finding) -> list[str]:
    """Its notes, but for those on a correction and a decision, which the page sets apart."""
    decided = finding.decision and f"{finding.decision.verdict} by {finding.decision.reviewer}"
    return [plainly(note) for note in finding.notes if note != CORRECTED and not (decided and note.startswith(decided))]


def _padded_box(picture: Picture, box: Box) -> tuple[float, float, float, float]:
    x, y, width, height = box
    left, top = (x - _OUTLINE_PADDING) / picture.width, (y - _OUTLINE_PADDING) / picture.height
    return left, top, (width + 2 * _OUTLINE_PADDING) / picture.width, (height + 2 * _OUTLINE_PADDING) / picture.height


def cases_of(report: Report, site: SiteAudit | None) -> list[Case]:
    """The report's subjects, numbered, the gravest first."""
    evidence = {(each.file, each.name): each for each in site.forms} if site else {}
    pictures = site.page_pictures if site else {}
    corrected = {(each.file, each.form) for each in report.corrections}
    unread = report.unread_forms
    cases: dict[tuple[str, str | None, str | None, bool], Case] = {}
    for form in report.forms:
        seen = evidence.get((form.file, form.name))
        picture = seen.picture if seen else None
        cases[form.file, form.name, None, False] = Case(form.file, form, form.source, seen, picture)
    for finding in sorted(report.findings, key=lambda finding: SEVERITIES.index(finding.severity)):
        # In an archive, a finding about a form has a page too.
        key = (finding.file, finding.form, None if finding.form else finding.page, finding.in_policy)
        picture = None if finding.in_policy else pictures.get(finding.page or "")
        cases.setdefault(key, Case(finding.file, None, finding.page, picture=picture)).findings.append(finding)
    for (file, name, *_), case in cases.items():
        case.is_corrected, case.is_unread = (file, name) in corrected, (file, name) in unread

    def gravity(case: Case) -> list[int]:
        counts = [sum(finding.severity == severity for finding in case.findings) for severity in SEVERITIES]
        return [*counts, bool(case.form and case.form.consent_form)]

    ordered = sorted(cases.values(), key=gravity, reverse=True)
    for number, case in enumerate(ordered, 1):
        case.number = number
    return ordered
