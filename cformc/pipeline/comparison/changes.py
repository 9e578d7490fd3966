"""Sorts findings into new, fixed and the rest. Fixed takes proof: the same form was checked again, and passed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from cformc.model.audit import UNREAD
from cformc.model.results import CheckedForm, Correction, Finding, location_of
from cformc.model.study import SiteResult
from cformc.pipeline.comparison.pairing import FormKey, paired_forms, paired_sites
from cformc.pipeline.comparison.snapshots import Snapshot, open_run
from cosmic_lang.diagnostics import CformcError, Diagnostic

NEW, FIXED, GONE, NOT_CHECKED, UNCHANGED = STATES = ("new", "mended", "gone", "not_checked", "unchanged")
_CORRECTED = "a person has corrected this site's source, so the site itself may not have changed"
_KINDS = {"check": "a report of `check`", "audit": "an audit", "study": "a study"}


class FindingChange(NamedTuple):
    """A finding, as it stands in the later run if it is there, and a word on why it has its state."""

    site: str | None
    page: str | None
    finding: Finding
    note: str | None
    form: CheckedForm | None = None


class RunLabel(NamedTuple):
    """How a reader knows one of the two runs."""

    name: str
    visited: str | None


@dataclass(slots=True)
class RunDiff:
    """Every finding of two runs, by state."""

    before: RunLabel
    after: RunLabel
    changes: dict[str, list[FindingChange]] = field(default_factory=lambda: {state: [] for state in STATES})
    corrections: list[Correction] = field(default_factory=list)
    """Those of both runs. Each file is named with its run."""

    @property
    def has_new_errors(self) -> bool:
        """Whether things got worse."""
        return any(change.finding.severity == "error" for change in self.changes[NEW])


def compare(earlier: Path, later: Path) -> RunDiff:
    """Compare two runs of one kind."""
    absent = Snapshot(SiteResult("failed", "it was not visited"), [], is_crawl=True)
    with open_run(earlier) as before, open_run(later) as after:
        if before.kind != after.kind:
            message = f"`{earlier}` is {_KINDS[before.kind]}, and `{later}` is {_KINDS[after.kind]}"
            raise CformcError(Diagnostic("unlike-reports", message, help="compare two of one kind"))
        comparison = RunDiff(RunLabel(str(earlier), before.visited), RunLabel(str(later), after.visited))
        for old, new in sorted(paired_sites(before, after), key=lambda pair: pair[1] or pair[0] or ""):
            sides = [absent if name is None else run.snapshot(name) for run, name in ((before, old), (after, new))]
            for path, side in zip((earlier, later), sides, strict=True):
                comparison.corrections += [replace(each, file=str(path / each.file)) for each in side.corrections]
            for state, change in _Pair(new or old or None, *sides).changes():
                comparison.changes[state].append(change)
    return comparison


class _Side:
    """A snapshot, indexed."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.forms: dict[FormKey, CheckedForm] = {(form.file, form.name): form for form in snapshot.check.report.forms}
        self.partners: dict[FormKey, CheckedForm] = {}
        self.unapplied: dict[tuple[FormKey, str], str] = {}
        self.unread: dict[FormKey, Counter[str]] = defaultdict(Counter)
        for gap in snapshot.check.report.not_checked:
            if gap.rule is None:
                for form in {gap.form, None}:
                    self.unread[self.key(gap.file, form)][location_of(gap.reason)] += 1  # without ports
            else:
                # A rule about a page or a site may be reported as not checked at one of its forms.
                self.unapplied |= {(self.key(gap.file, form), gap.rule): gap.reason for form in (gap.form, None)}

    def key(self, file: str, form: str | None) -> FormKey:
        """What is outside the forms belongs to its file, or in a crawl to the site."""
        if form is not None:
            return file, form
        return "" if self.snapshot.is_crawl else location_of(file), None


class _Pair:
    """One site at two times."""

    def __init__(self, site: str | None, before: Snapshot, after: Snapshot) -> None:
        self.site = site
        self.before, self.after = _Side(before), _Side(after)
        self.before.partners = paired_forms(before, after)
        self.after.partners = {
            (new.file, new.name): self.before.forms[old] for old, new in self.before.partners.items()
        }

    def changes(self) -> Iterator[tuple[str, FindingChange]]:
        remaining: dict[tuple[FormKey, str], list[Finding]] = defaultdict(list)
        for finding in self.after.snapshot.check.all_findings:
            remaining[self.after.key(finding.file, finding.form), finding.rule].append(finding)
        unmatched = self.before.snapshot.check.all_findings
        # A fingerprint changes with the wording, and a reworded violation is neither fixed nor new.
        for mark in ("fingerprint", "item"):
            olds, unmatched = unmatched, []
            for old in olds:
                peers = remaining[_counterpart(old, self.before), old.rule]
                if new := next((each for each in peers if getattr(each, mark) == getattr(old, mark)), None):
                    peers.remove(new)
                    yield from self._matched(old, new)
                else:
                    unmatched.append(old)
        for old in unmatched:
            if old.suppressed_by is None:
                state, note = _absence(old, self.before, self.after)
                yield state, self._change(old, self.before, note)
        for new in (finding for peers in remaining.values() for finding in peers):
            if new.suppressed_by is None:
                state, why = _absence(new, self.after, self.before)
                notes = {
                    FIXED: why,
                    GONE: "the form is new",
                    NOT_CHECKED: f"it may be older: in the earlier run {why}",
                }
                yield NEW, self._change(new, self.after, notes[state])

    def _matched(self, old: Finding, new: Finding) -> Iterator[tuple[str, FindingChange]]:
        if new.suppressed_by:
            if old.suppressed_by is None:
                yield NOT_CHECKED, self._change(new, self.after, f"it is now set aside by `{new.suppressed_by}`")
        elif old.suppressed_by:
            yield NEW, self._change(new, self.after, f"it was set aside by `{old.suppressed_by}`")
        elif old.severity == new.severity:
            yield UNCHANGED, self._change(new, self.after, None)
        else:
            state = NEW if new.severity == "error" or old.severity == "review" else UNCHANGED
            yield state, self._change(new, self.after, f"its severity was `{old.severity}`")

    def _change(self, finding: Finding, side: _Side, note: str | None) -> FindingChange:
        form = side.forms.get((finding.file, finding.form))
        return FindingChange(self.site, form.source if form and side.snapshot.is_crawl else None, finding, note, form)


def _counterpart(finding: Finding, side: _Side) -> FormKey:
    """The finding's subject in the other run. A form that has none gets a key that matches nothing."""
    key = side.key(finding.file, finding.form)
    if finding.form is None:
        return key
    partner = side.partners.get(key)
    return (partner.file, partner.name) if partner else ("", "")


def _absence(finding: Finding, here: _Side, there: _Side) -> tuple[str, str | None]:
    """What it means that a finding of one run is not in the other."""
    other = there.snapshot
    if other.check.outcome in UNREAD:
        return NOT_CHECKED, f"the site could not be checked: {other.check.reason}"
    if finding.rule not in other.rules:
        return NOT_CHECKED, "the rule was not run"
    form, partner = here.forms.get((finding.file, finding.form)), here.partners.get((finding.file, finding.form))
    if form:
        places = here.snapshot.places_of(form)
    else:
        places = here.snapshot.read if other.is_crawl else {location_of(finding.file)}
    is_same_form = partner is not None and not places.isdisjoint(other.places_of(partner))
    unvisited = sorted(places - other.read)
    # One page that is without a form says little while the form's other pages are unseen.
    if unvisited and not is_same_form:
        what, trouble = "page" if other.is_crawl else "file", other.troubles.get(unvisited[0])
        return NOT_CHECKED, f"its {what} could not be checked: {trouble}" if trouble else f"its {what} was not checked"
    if reason := there.unapplied.get((_counterpart(finding, here), finding.rule)):
        return NOT_CHECKED, f"the rule could not be applied: it {reason}"
    # What was as unread in both runs explains no difference between them.
    subject = here.key(finding.file, finding.form if is_same_form else None)
    if gaps := there.unread[_counterpart(finding, here) if is_same_form else subject] - here.unread[subject]:
        return NOT_CHECKED, min(gaps)
    if is_same_form:
        return FIXED, _CORRECTED if other.corrections else None
    return (GONE, "the form was not found again") if form else (FIXED, None)
