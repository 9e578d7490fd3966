"""The rules of a study. All of its sites are checked with the same ones, and it remembers which."""

import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from cformc.model.audit import UNREAD, SiteAudit, lost_a_part, outcome_of
from cformc.model.packs import LoadedPacks
from cformc.model.results import Report
from cformc.model.settings import Settings
from cformc.model.study import SiteResult, StudyRule
from cformc.model.units import Unit
from cformc.pipeline import cache
from cformc.pipeline.checking.checker import Checker
from cformc.pipeline.checking.isolation import OVER_LIMIT
from cformc.pipeline.packs.compiling import open_library
from cformc.pipeline.packs.registry import PackRegistry
from cformc.pipeline.store import Store, WritableStore
from cformc.pipeline.store.summaries import summary_of
from cosmic_lang.crule.compiler.model import Rule
from cosmic_lang.diagnostics import CformcError, Diagnostic

_NARROWING = ("select", "ignore", "pack_settings")


def with_study_rules(settings: Settings, store: Store, *, packs_named: bool) -> Settings:
    """Where the user says nothing of packs and rules, those that the study was last checked with."""
    chosen = store.setting("chosen")
    if chosen is None or packs_named or settings.packs != Settings().packs:
        return settings
    if missing := [pack for pack in chosen["packs"] if os.path.isabs(pack) and not os.path.exists(pack)]:
        message = f"`{store.path}` was checked with the pack `{missing[0]}`, which is no longer there"
        help = f"name each of the study's packs with `--pack`: {', '.join(map(os.path.basename, chosen['packs']))}"
        raise CformcError(Diagnostic("unknown-pack", message, help=help))
    stored: dict[str, Any] = {key: tuple(value) if type(value) is list else value for key, value in chosen.items()}
    day = stored.pop("as_of", None)
    settings = replace(settings, as_of=settings.as_of or (date.fromisoformat(day) if day else None))
    if any(getattr(settings, key) for key in _NARROWING):
        return replace(settings, packs=stored["packs"])
    return replace(settings, **stored)


class SiteChecker:
    """Checks sites, and keeps a store's findings in step with its packs."""

    def __init__(self, settings: Settings, packs: LoadedPacks | None = None) -> None:
        self.settings = settings
        self.checker = Checker(settings, packs=packs)
        self.digest = cache.digest(self.checker.packs.compiled.encode())

    def require_unchanged(self, store: Store) -> None:
        """Stop if the stored findings come from other rules than these."""
        if store.setting("digest") != self.digest:
            message = f"the packs are not those that `{store.path}` was checked with, or have changed since"
            help = "run `cformc study recheck` to check the stored forms with today's packs; no site is visited again"
            raise CformcError(Diagnostic("rules-changed", message, help=help))

    def rules(self) -> list[Rule]:
        """The selected rules, with what their source says of them."""
        everything = (rule for package in open_library(self.settings).active for rule in package.rules.values())
        return [rule for rule in everything if rule.id in self.checker.packs.compiled.rules]

    def adopt(self, store: WritableStore) -> None:
        """Record these as the study's rules."""
        rules = [StudyRule(rule.id, rule.match.level, rule.severity, rule.principle)._asdict() for rule in self.rules()]
        # The study may be taken up again from another folder.
        packs = [os.path.abspath(pack) if _is_path(pack) else pack for pack in self.settings.packs]
        chosen = {"packs": packs} | {key: getattr(self.settings, key) for key in _NARROWING}
        chosen |= {"as_of": self.settings.as_of.isoformat()} if self.settings.as_of else {}
        store.remember({"rules": rules, "chosen": chosen, "digest": self.digest})

    def check(self, audit: SiteAudit) -> SiteResult:
        """A site's report and outcome, from its sources as they now stand."""
        units = audit.units()
        return _result(audit, units, self.checker.check(units))

    def check_all(self, audits: Sequence[SiteAudit]) -> list[SiteResult]:
        """The same for sites with different names, in one evaluation, whose fixed cost is more than a small site's."""
        # Each site's files are named from its number, by which the results are shared out again.
        units = [audit.units() for audit in audits]
        whole = self.checker.check(
            replace(unit, file=f"{n}/{unit.file}") for n, own in enumerate(units) for unit in own
        )
        if whole.errors:
            return [self.check(audit) for audit in audits]
        reports = [Report(rules=whole.rules) for _ in audits]
        for name in ("forms", "findings", "suppressed", "not_checked"):
            for entry in getattr(whole, name):
                number, _, entry.file = entry.file.partition("/")
                getattr(reports[int(number)], name).append(entry)
        return list(map(_result, audits, units, reports))


def _result(audit: SiteAudit, units: list[Unit], report: Report) -> SiteResult:
    if report.forms:  # One that takes the rules past their limit is listed as not checked, beside the others.
        report.errors = [error for error in report.errors if error.code != OVER_LIMIT]
    if report.errors:
        return SiteResult("failed", f"its source is not valid with these packs: {report.errors[0]}")
    failure = audit.outcome if audit.outcome in UNREAD else None
    outcome = outcome_of([unit.document for unit in units], audit.policy_urls, failure)
    if lost_a_part(audit.reason) and not any(form.consent_form for form in report.forms):
        outcome = "failed"  # Or it would count as a site that asks for no consent.
    return SiteResult(outcome, audit.reason, report, summary_of(units))


def _is_path(pack: str) -> bool:
    return os.path.exists(pack) and not PackRegistry().reserves(pack)
