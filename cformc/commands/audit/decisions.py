"""A reviewer's decisions on the findings that cformc could not settle. The report's page writes the file."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cformc.model.audit import SiteAudit
from cformc.model.decisions import SCHEMA, FindingKey
from cformc.model.results import Decision, Report
from cformc.pipeline.files import require_version, stored_json, write_atomically
from cosmic_lang.diagnostics import CformcError, Diagnostic
from cosmic_lang.packs import CompiledPacks

Decisions = dict[FindingKey, Decision]
_SAVE_AGAIN = "open this audit's report.html, and save the decisions from there"


def read_decisions(path: Path, site: SiteAudit) -> Decisions:
    """The decisions in a file, which must be about this very visit."""
    with stored_json(path, "a file of decisions", "bad-decisions", _SAVE_AGAIN) as data:
        require_version(path, data["schema"], SCHEMA)
        # A tool that rewrites JSON may spell the same time otherwise.
        if data["url"] != site.url or datetime.fromisoformat(data["visited"]) != datetime.fromisoformat(site.started):
            message = f"`{path}` is about another audit: that of `{data['url']}` at {data['visited']}"
            raise CformcError(Diagnostic("stale-decisions", message, str(path), help=_SAVE_AGAIN))
        return {
            FindingKey(*(entry[name] for name in FindingKey._fields)): _decision(entry, path)
            for entry in data["decisions"]
        }


def write_decisions(path: Path, site: SiteAudit, decisions: Decisions) -> None:
    """The reverse of `read_decisions`."""
    entries = [key._asdict() | asdict(decision) for key, decision in decisions.items()]
    data = {"schema": SCHEMA, "url": site.url, "visited": site.started, "decisions": entries}
    write_atomically(path, json.dumps(data, indent=1) + "\n")


def apply_decisions(report: Report, decisions: Decisions, packs: CompiledPacks) -> None:
    """Settle the findings that are to be reviewed. No decision can touch one that the rules have settled."""
    unused = dict(decisions)
    for finding in report.findings:
        if finding.severity == "review" and (decision := decisions.get(FindingKey.of(finding))):
            unused.pop(FindingKey.of(finding), None)
            finding.decision = decision
            reason = f": {decision.reason}" if decision.reason else ""
            finding.notes += (f"{decision.verdict} by {decision.reviewer}{reason}",)
            if decision.verdict == "dismissed":
                finding.suppressed_by = "reviewer"
            else:
                finding.severity = "error" if packs.rules[finding.rule].severity == "error" else "warning"
    report.suppressed += [finding for finding in report.findings if finding.suppressed_by]
    report.findings = [finding for finding in report.findings if not finding.suppressed_by]
    for key, decision in unused.items():
        message = f"{decision.reviewer}'s decision on `{key.rule}` was not applied: no such finding is left to review"
        report.warnings.append(Diagnostic("unused-decision", message, key.file, severity="warning"))


def _decision(entry: dict[str, Any], path: Path) -> Decision:
    verdict, reviewer, reason = entry["verdict"], entry["reviewer"].strip(), entry.get("reason", "").strip()
    if verdict not in ("confirmed", "dismissed"):
        fault = "is neither `confirmed` nor `dismissed`"
    elif not reviewer:
        fault = "names no reviewer"
    elif verdict == "dismissed" and not reason:
        fault = "dismisses it without a reason"
    else:
        time = datetime.fromisoformat(entry["time"]).astimezone(UTC)
        return Decision(verdict, reviewer, time.isoformat(timespec="seconds"), reason)
    message = f"the decision on `{entry['rule']}` in `{entry['file']}` {fault}"
    raise CformcError(Diagnostic("bad-decisions", message, str(path), help=_SAVE_AGAIN))
