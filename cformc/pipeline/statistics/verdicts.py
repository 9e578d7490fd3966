"""From a site's findings to one verdict for each rule and subject."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from cformc.model.audit import UNREAD
from cformc.model.results import Report
from cformc.model.study import SiteResult, StudiedSite, StudyRule
from cformc.pipeline.statistics.rates import Verdict, gravest, share

Subject = tuple[str, str] | None
"""A form's file and name, or None for the site and its pages."""


class Verdicts:
    """What each rule made of each subject of one site."""

    def __init__(self, report: Report, rules: Sequence[StudyRule]) -> None:
        severities = {rule.id: rule.severity for rule in rules}
        self._about_forms = {rule.id for rule in rules if rule.level == "form"}
        self._found: dict[tuple[Subject, str | None], Verdict] = {}
        for gap in report.not_checked:
            for rule in self._about_forms if gap.is_unread_form else [gap.rule]:
                self._note(gap.file, gap.form, rule, Verdict.NOT_CHECKED)
        for finding in report.findings:
            verdict = Verdict.VIOLATION if finding.severity == severities[finding.rule] else Verdict.WARNING
            self._note(
                finding.file, finding.form, finding.rule, Verdict.REVIEW if finding.severity == "review" else verdict
            )
        for finding in report.suppressed:
            if finding.suppressed_by in severities:
                # It was reported under another rule, which is no pass under this one.
                self._note(finding.file, finding.form, finding.rule, Verdict.NOT_CHECKED)

    def of(self, subject: Subject, rule: str) -> Verdict:
        """One verdict."""
        return self._found.get((subject, rule), Verdict.CLEAR)

    def _note(self, file: str, form: str | None, rule: str | None, verdict: Verdict) -> None:
        # A result about a page or a site may be shown at one of its forms.
        subject = (file, form) if form is not None and rule in self._about_forms else None
        self._found[subject, rule] = max(verdict, self.of(subject, rule or ""))


@dataclass(frozen=True, slots=True)
class JudgedForm:
    """A form's verdict under each rule about forms."""

    verdicts: dict[str, Verdict]
    collects: tuple[str, ...]

    def overall(self, rules: Sequence[str]) -> Verdict:
        """Whether it breaks any of some rules."""
        return gravest(self.verdicts[rule] for rule in rules)

    def broken(self, rules: Sequence[str]) -> int:
        """How many of some rules it certainly breaks."""
        return sum(self.verdicts[rule] is Verdict.VIOLATION for rule in rules)


@lru_cache(maxsize=4096)
def _judged(verdicts: tuple[tuple[str, Verdict], ...], collects: tuple[str, ...]) -> JudgedForm:
    """A million forms have few combinations of verdicts, and share them."""
    return JudgedForm(dict(verdicts), collects)


@dataclass(frozen=True, slots=True)
class JudgedSite:
    """All that the figures need to know of a site."""

    site: StudiedSite
    consent_forms: list[JudgedForm]
    other_forms: list[JudgedForm]
    unread_forms: int
    """Those of either kind whose words could not be read."""
    verdicts: dict[str, Verdict]
    """Under each rule about pages or sites."""

    @classmethod
    def of(cls, site: StudiedSite, check: SiteResult, rules: Sequence[StudyRule]) -> "JudgedSite":
        """From the stored rows."""
        found = Verdicts(check.report, rules)
        forms: dict[bool, list[JudgedForm]] = {True: [], False: []}
        for form in check.report.forms:
            verdicts = {rule.id: found.of((form.file, form.name), rule.id) for rule in rules if rule.level == "form"}
            forms[form.consent_form].append(_judged(tuple(verdicts.items()), form.collects))
        own = {rule.id: found.of(None, rule.id) for rule in rules if rule.level != "form"}
        return cls(site, forms[True], forms[False], len(check.report.unread_forms), own)

    @property
    def was_read(self) -> bool:
        """Whether at least its first page was."""
        return self.site.outcome not in UNREAD

    @property
    def ended_early(self) -> bool:
        """Whether its crawl began and broke off, or some of its records are damaged."""
        return self.was_read and self.site.reason is not None

    @property
    def was_cut_short(self) -> bool:
        """Whether it ended early, or has pages that the budget did not reach."""
        return self.ended_early or (self.was_read and self.site.pages_left > 0)

    def as_a_whole(self, verdict: Verdict) -> Verdict:
        """A site whose crawl ended early can be found in violation, but not clear."""
        return max(verdict, Verdict.NOT_CHECKED) if self.site.reason else verdict

    def rate(self, rules: Sequence[str]) -> float | None:
        """The paper's website rate: the mean, over rules, of the share of its consent forms that break the rule."""
        shares = []
        for rule in rules:
            verdicts = [form.verdicts[rule] for form in self.consent_forms]
            violations = verdicts.count(Verdict.VIOLATION)
            if decided := violations + verdicts.count(Verdict.CLEAR):
                shares.append(violations / decided)
        return share(sum(shares), len(shares))
