"""What can be changed in a stored study. Each method is one transaction."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from operator import attrgetter

from cformc.model.audit import OUTCOMES, SiteAudit, lost_a_part
from cformc.model.study import FINDING_COLUMNS, NOT_RECORDED, Listed, SiteResult, Summary
from cformc.pipeline.store.reading import Store
from cosmic_frontends.browser.results import FormEvidence


class WritableStore(Store):
    """A study, to read and to write."""

    def remember(self, settings: Mapping[str, object]) -> None:
        """Keep values about the study itself."""
        with self.transaction():
            for key, value in settings.items():
                self.query("INSERT OR REPLACE INTO study VALUES (?, ?)", key, json.dumps(value))

    def note_method(self, method: Mapping[str, str]) -> None:
        """Add how a run reads sites to how earlier runs did."""
        known = self.setting("method")
        if known is None:
            known = {name: [NOT_RECORDED] for name in method} if self.visited() else {}
        self.remember({"method": known | {name: sorted({*known.get(name, ()), method[name]}) for name in method}})

    def set_list(self, entries: Sequence[Listed]) -> int:
        """Make this the study's list. Returns how many stored visits are not on it."""
        with self.transaction():
            self.query("DELETE FROM listed")
            rows = [(entry.address, number, json.dumps(entry.categories)) for number, entry in enumerate(entries, 1)]
            self.insert("listed", rows)
            self.insert("ranks", [(entry.address, entry.rank) for entry in entries if entry.rank is not None])
        return int(self.query("SELECT count(*) FROM visits WHERE address NOT IN (SELECT address FROM listed)")[0][0])

    def set_method(self, method: Mapping[str, str]) -> None:
        """Record that every stored site was read in this way."""
        self.remember({"method": {name: [value] for name, value in method.items()}})

    def forget(self, addresses: Iterable[str]) -> None:
        """Delete some visits."""
        with self.transaction():
            for address in addresses:
                self.query("DELETE FROM visits WHERE address = ?", address)

    def save(self, address: str, audit: SiteAudit, check: SiteResult) -> None:
        """Store a finished site. It replaces an earlier visit, unless that one got further."""
        pages = [asdict(page) for page in audit.pages]
        facts = (audit.url, audit.final_url, audit.site, audit.outcome, audit.reason, audit.started, audit.seconds)
        details = (json.dumps(audit.versions), json.dumps(audit.policy_urls), json.dumps(pages), audit.pages_left)
        with self.transaction():
            if self._got_further(address, audit):
                return
            self.query("DELETE FROM visits WHERE address = ?", address)
            self._add("visits", address, [(*facts, *details)])
            self._add("scouted", address, [(audit.pages_scouted,)])
            self._add("sources", address, [(file, text, None) for file, text in audit.sources.items()])
            self._add("evidence", address, map(_evidence_row, audit.forms))
            self.save_check(address, check)

    def save_check(self, address: str, check: SiteResult) -> None:
        """Replace what the rules made of a site."""
        forms = [
            (
                each.file,
                each.name,
                each.consent_form,
                each.text,
                each.source,
                json.dumps(each.seen),
                json.dumps(each.collects),
            )
            for each in check.report.forms
        ]
        language, *details = check.summary or Summary("", [], [])
        with self.transaction():
            self.query("DELETE FROM checks WHERE address = ?", address)
            self._add("checks", address, [(check.outcome, check.reason)])
            self._add("summaries", address, [(language, *map(json.dumps, details))])
            self._add("forms", address, forms)
            self._add("findings", address, map(attrgetter(*FINDING_COLUMNS, "suppressed_by"), check.all_findings))
            self._add(
                "not_checked", address, map(attrgetter("file", "form", "rule", "reason"), check.report.not_checked)
            )

    def save_correction(self, address: str, sources: Mapping[str, str], check: SiteResult) -> None:
        """Make these a site's sources. What was extracted is kept beside them."""
        rows = []
        with self.transaction():
            extracted = self.sources(address, corrected=False)
            for file in sorted({*extracted, *sources}):
                text = sources.get(file, "")
                rows.append((file, extracted.get(file), None if text == extracted.get(file) else text))
            self.query("DELETE FROM sources WHERE address = ?", address)
            self._add("sources", address, rows)
            self.save_check(address, check)

    def _got_further(self, address: str, later: SiteAudit) -> bool:
        """Whether the stored visit has a better outcome than a later one, or parts that it lost or did not reach."""
        earlier = self.query("SELECT outcome, reason FROM visits WHERE address = ?", address)
        if later.reason and len(later.forms) < len(self.extracted_forms(address)):
            return True
        if lost_a_part(later.reason) and self.extracted_forms(address) and not lost_a_part(earlier[0][1]):
            return True
        return bool(earlier) and OUTCOMES.index(earlier[0][0]) < OUTCOMES.index(later.outcome)

    def _add(self, table: str, address: str, rows: Iterable[Sequence[object]]) -> None:
        self.insert(table, [(address, *map(_storable, row)) for row in rows])


def _evidence_row(form: FormEvidence) -> tuple[object, ...]:
    row = (form.file, form.name, form.url, json.dumps(form.route), form.html)
    if (picture := form.picture) is None:
        return *row, None, None
    size = {"width": picture.width, "height": picture.height}
    return *row, json.dumps(size | {"boxes": picture.boxes, "forced_open": picture.forced_open}), picture.jpeg


def _storable(value: object) -> object:
    """A page can hold half of a surrogate pair, and SQLite cannot."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
