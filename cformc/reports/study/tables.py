"""A study's figures as tables, which are written as CSV and as JSON. docs/study.md lists their columns."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any, NamedTuple

from cformc.model.audit import OUTCOMES
from cformc.model.study import StudyRule
from cformc.pipeline.files import write_atomically
from cformc.pipeline.statistics.figures import CategoryRate, CoOccurrence, DataShare, Figures
from cformc.pipeline.statistics.rates import DECIDED, Rate, Verdict
from cformc.pipeline.statistics.verdicts import JudgedSite
from cformc.reports.csv import csv_lines, inert
from cformc.reports.json import dumps

SCHEMA = 1
SMALLEST_ANONYMOUS_CATEGORY = 3
"""In sites with a rate. A smaller one gives its sites' rates away, and may be a company's name."""
_DECIMALS = 6


class Sheet(NamedTuple):
    """A header and its rows."""

    header: Sequence[str]
    rows: Iterable[Sequence[Any]]

    def write(self, path: Path) -> None:
        """As CSV."""
        write_atomically(path, csv_lines(self.header, ([_flat(cell) for cell in row] for row in self.rows)))

    def records(self) -> list[dict[str, Any]]:
        """As JSON data."""
        return [dict(zip(self.header, map(_inert, row), strict=True)) for row in self.rows]


class SiteRow(NamedTuple):
    """One site. What could tell which site it is comes last, and an anonymous report leaves it out."""

    site: str
    outcome: str
    cut_short: bool
    corrected: bool
    consent_forms: int
    other_forms: int
    forms_in_violation: int
    forms_undecided: int
    rate: float | None
    categories: list[str]
    addresses: list[str]
    reason: str | None
    started: str
    seconds: float
    rank: int | None
    language: str | None
    has_policy: bool
    pages_read: int
    pages_left: int


_ANONYMOUS_SITE_COLUMNS = SiteRow._fields.index("categories")


def site_rows(figures: Figures, *, anonymous: bool) -> dict[str, SiteRow]:
    """Each site's row, by the address that stands for it."""
    rows = {each.site.address: _site_row(each, figures.counted) for each in figures.sites}
    if not anonymous:
        return rows

    # In the order of the list, anyone who has the list could put the names back. Equals go by what is not shown.
    def shown(address: str) -> tuple[object, ...]:
        row = rows[address]
        lot = hashlib.sha256(f"{address} {row.started} {row.seconds}".encode()).digest()
        counts = row[2 : _ANONYMOUS_SITE_COLUMNS - 1]
        return OUTCOMES.index(row.outcome), -(row.rate or 0), counts, row.rate is None, lot

    ordered = enumerate(sorted(rows, key=shown), 1)
    return {
        address: rows[address]._replace(site=f"site-{number}", categories=[], addresses=[], reason=None)
        for number, address in ordered
    }


def sheets(figures: Figures, *, anonymous: bool) -> dict[str, Sheet]:
    """The tables that both formats have, by name."""
    rates = [(row.rules, row.population, *astuple(row.rate)) for row in (*figures.overall, *figures.prevalence)]
    width = _ANONYMOUS_SITE_COLUMNS if anonymous else None
    sites = [(*row[:width], figures.counted) for row in site_rows(figures, anonymous=anonymous).values()]
    return {
        "outcomes": Sheet(("outcome", "sites"), list(figures.outcomes.items())),
        "prevalence": Sheet(("rules", "population", *(each.name for each in fields(Rate))), rates),
        "categories": Sheet((*CategoryRate._fields, "rules"), [(*row, figures.counted) for row in figures.categories]),
        "co_occurrence": Sheet(
            (*CoOccurrence._fields, "rules"), [(*row, figures.counted) for row in figures.co_occurrence]
        ),
        "personal_data": Sheet(DataShare._fields, figures.personal_data),
        "sites": Sheet((*SiteRow._fields[:width], "rules"), sites),
    }


def figures_json(figures: Figures, tables: dict[str, Sheet], *, anonymous: bool) -> str:
    """report.json."""
    about: dict[str, object] = {
        "schema": SCHEMA,
        "anonymous": anonymous,
        "study": figures.coverage,
        "versions": figures.versions,
        "method": figures.method,
        "sample": figures.sample._asdict(),
    }
    rules = Sheet(StudyRule._fields, figures.rules)
    return dumps(about | {name: sheet.records() for name, sheet in ({"rules": rules} | tables).items()})


def _site_row(judged: JudgedSite, rules: list[str]) -> SiteRow:
    site, verdicts = judged.site, [form.overall(rules) for form in judged.consent_forms]
    return SiteRow(
        site=site.name,
        outcome=site.outcome,
        cut_short=judged.was_cut_short,
        corrected=site.corrected,
        consent_forms=len(judged.consent_forms),
        other_forms=len(judged.other_forms),
        forms_in_violation=verdicts.count(Verdict.VIOLATION),
        forms_undecided=sum(verdict not in DECIDED for verdict in verdicts),
        rate=judged.rate(rules),
        categories=site.categories,
        addresses=site.addresses,
        reason=site.reason,
        started=site.started,
        seconds=site.seconds,
        rank=site.rank,
        language=site.language,
        has_policy=site.has_policy,
        pages_read=site.pages_read,
        pages_left=site.pages_left,
    )


def _flat(value: object) -> object:
    if isinstance(value, list):
        return "; ".join(value)
    return round(value, _DECIMALS) if isinstance(value, float) else value


def _inert(value: object) -> object:
    """Text as the CSV has it, since JSON finds its way into spreadsheets too."""
    if isinstance(value, list):
        return [_inert(each) for each in value]
    return inert(_flat(value))
