"""The long tables, with a row for each form, verdict, finding or flow. They are streamed from the store."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from cformc.model.results import CheckedForm, Report
from cformc.model.study import FlowRow, StudyRule
from cformc.pipeline.statistics.figures import Figures
from cformc.pipeline.statistics.rates import Verdict
from cformc.pipeline.statistics.verdicts import Verdicts
from cformc.pipeline.store import Store
from cformc.reports.study.tables import Sheet, site_rows

_Rows = Iterator[Sequence[Any]]
_WORDS = {
    Verdict.CLEAR: "clear",
    Verdict.NOT_CHECKED: "not_checked",
    Verdict.REVIEW: "review",
    Verdict.WARNING: "violation",
    Verdict.VIOLATION: "violation",
}


class _Table(NamedTuple):
    """The columns that could tell which site it is come last, and an anonymous report leaves them out."""

    harmless: Sequence[str]
    telling: Sequence[str]
    rows: Callable[[str], _Rows]
    """Given a site's address."""


def long_sheets(store: Store, figures: Figures, *, anonymous: bool) -> dict[str, Sheet]:
    """By name. Each row begins with its site."""
    sites = {address: row.site for address, row in site_rows(figures, anonymous=anonymous).items()}
    rows, first_telling = _SiteRows(store, figures, anonymous), FlowRow._fields.index("data")
    tables = {
        "findings": _Table(
            ("rule", "severity"), ("page", "file", "form", "item", "line", "message", "quote"), rows.findings
        ),
        "verdicts": _Table(("form", "rule", "verdict", "severity", "consent_form"), (), rows.verdicts),
        "site_verdicts": _Table(("rule", "verdict", "severity"), (), rows.site_verdicts),
        "forms": _Table(
            ("form", "consent_form", "kind", "collects"),
            ("url", "other_pages", "file", "name", "captured", "archive", "offset", "skip", "text"),
            rows.forms,
        ),
        "flows": _Table(FlowRow._fields[:first_telling], FlowRow._fields[first_telling:], rows.flows),
    }

    def sheet(table: _Table) -> Sheet:
        header = ["site", *table.harmless, *(() if anonymous else table.telling)]
        return Sheet(header, ((name, *row)[: len(header)] for each, name in sites.items() for row in table.rows(each)))

    return {name: sheet(table) for name, table in tables.items()}


class _SiteRows:
    """One site's rows of each table."""

    def __init__(self, store: Store, figures: Figures, anonymous: bool) -> None:
        self._store, self._rules, self._anonymous = store, figures.rules, anonymous
        self._site_rules = [rule for rule in figures.rules if rule.level != "form"]
        self._judged = {each.site.address: each for each in figures.sites}

    def findings(self, address: str) -> _Rows:
        report = self._store.check(address).report
        pages: dict[tuple[str, str | None], str | None] = {(form.file, form.name): form.source for form in report.forms}
        for each in report.findings:
            place = (pages.get((each.file, each.form)), each.file, each.form, each.item, each.line)
            yield each.rule, each.severity, *place, each.message, each.quote

    def verdicts(self, address: str) -> _Rows:
        report = self._store.check(address).report
        verdicts = Verdicts(report, self._rules)
        for label, form in self._labelled(report):
            for rule in (each for each in self._rules if each.level == "form"):
                yield label, rule.id, *_cells(verdicts.of((form.file, form.name), rule.id), rule), form.consent_form

    def site_verdicts(self, address: str) -> _Rows:
        site = self._judged[address]
        return ((rule.id, *_cells(site.as_a_whole(site.verdicts[rule.id]), rule)) for rule in self._site_rules)

    def forms(self, address: str) -> _Rows:
        details = {(each.file, each.name): each for each in self._store.summary(address).forms}
        for label, form in self._labelled(self._store.check(address).report):
            *_, kind, captured = details[form.file, form.name]
            place = (form.source, len(form.seen), form.file, form.name, *(captured or (None, None, None, None)))
            yield label, form.consent_form, kind, list(form.collects), *place, form.text

    def flows(self, address: str) -> _Rows:
        return iter(self._store.summary(address).flows)

    def _labelled(self, report: Report) -> Iterator[tuple[str, CheckedForm]]:
        """Each form under a label that no other form of its site has."""
        names = Counter(form.name for form in report.forms)
        for number, form in enumerate(report.forms, 1):
            label = form.name if names[form.name] == 1 else f"{form.file.removesuffix('.cform')}/{form.name}"
            yield f"form-{number}" if self._anonymous else label, form


def _cells(verdict: Verdict, rule: StudyRule) -> tuple[str, str | None]:
    """A verdict, and if it is a violation, its severity."""
    return _WORDS[verdict], {Verdict.VIOLATION: rule.severity, Verdict.WARNING: "warning"}.get(verdict)
