"""A baseline: the findings that were there when a project adopted cformc, so that only new ones fail."""

from collections import defaultdict
from pathlib import Path

from cformc.model.results import Finding, Report, location_of
from cformc.pipeline.files import relative_path, require_version, stored_json, write_atomically
from cformc.reports.json import dumps
from cformc.reports.places import is_file
from cformc.reports.terminal_text import counted
from cosmic_lang.diagnostics import CformcError, Diagnostic

VERSION = 1

_Entry = dict[str, str]
_QUOTE_LENGTH = 80
_SEVERITIES = ("review", "warning", "error")
_RENEW = "record it with `cformc check --write-baseline FILE`"


def renew_baseline(path: Path, report: Report) -> str:
    """Record a run's findings and set them aside. Returns what became of the file, for the user."""
    # A run that missed some inputs would drop their entries.
    if report.errors or report.why_nothing_was_checked:
        return f"{path} was not written: {'an input could not be read' if report.errors else 'nothing was checked'}"
    _write(path, report)
    apply_baseline(path, report)
    recorded = sum(finding.suppressed_by == "baseline" for finding in report.suppressed)
    return f"recorded {counted(recorded, 'finding')} in {path}"


def _write(path: Path, report: Report) -> None:
    """Record the report's findings. Entries for files that this run did not check, and that still exist, are kept."""
    # A file that is only listed as not checked may still hold what its entries say.
    checked = {_relative(each.file, path) for entries in (report.forms, report.findings) for each in entries}
    kept = [
        entry
        for entry in (_read(path) if path.exists() else [])
        if (entry["file"] not in checked or entry["rule"] not in report.rules)
        and (not is_file(entry["file"]) or (path.parent / entry["file"]).exists())
    ]
    entries = kept + [_entry(finding, path) for finding in report.findings]
    write_atomically(path, dumps({"baseline": VERSION, "findings": sorted(entries, key=_key)}))


def apply_baseline(path: Path, report: Report) -> None:
    """Set aside the findings that the baseline has. Each entry covers one, of its own severity or a milder one."""
    unused: dict[tuple[str, str], list[_Entry]] = defaultdict(list)
    for entry in sorted(_read(path), key=lambda entry: _rank(entry["severity"])):
        unused[entry["file"], entry["rule"]].append(entry)
    # An unchanged form gets its own entry before a changed one can take it.
    for is_same in (_is_unchanged, _is_same_but_for_fields):
        for finding in sorted(report.findings, key=lambda each: -_rank(each.severity)):
            entries = [] if finding.suppressed_by else unused[_relative(finding.file, path), finding.rule]
            severe_enough = (each for each in entries if _rank(each["severity"]) >= _rank(finding.severity))
            if match := next((each for each in severe_enough if is_same(each, finding)), None):
                entries.remove(match)
                finding.suppressed_by = "baseline"
    report.suppressed += [finding for finding in report.findings if finding.suppressed_by]
    report.findings = [finding for finding in report.findings if not finding.suppressed_by]


def _is_unchanged(entry: _Entry, finding: Finding) -> bool:
    return entry["fingerprint"] == finding.fingerprint


def _is_same_but_for_fields(entry: _Entry, finding: Finding) -> bool:
    """Release 1 wrote no anchor. Its quote is the item's text, or for a whole form its heading or button."""
    if "anchor" in entry:
        return entry["anchor"] == finding.anchor
    return str(entry.get("quote")) in {text[:_QUOTE_LENGTH] for text in (finding.quote, finding.words) if text}


def _rank(severity: str) -> int:
    return _SEVERITIES.index(severity) if severity in _SEVERITIES else -1


def _entry(finding: Finding, baseline: Path) -> _Entry:
    place = {"file": _relative(finding.file, baseline), "rule": finding.rule, "severity": finding.severity}
    return place | {
        "fingerprint": finding.fingerprint,
        "anchor": finding.anchor,
        "quote": finding.quote[:_QUOTE_LENGTH],
    }


def _key(entry: _Entry) -> tuple[str, str, str, str]:
    return entry["file"], entry["rule"], entry["fingerprint"], entry["severity"]


def _relative(file: str, baseline: Path) -> str:
    """Paths count from the baseline's folder, so that it works from anywhere and on any machine."""
    if not is_file(file):
        return location_of(file)
    return location_of(relative_path(file, baseline.parent))


def _read(path: Path) -> list[_Entry]:
    name = str(path)
    if not path.exists():
        raise CformcError(Diagnostic("missing-file", f"there is no baseline `{name}`", name, help=_RENEW))
    with stored_json(path, "a baseline", "bad-baseline") as data:
        require_version(path, data["baseline"], VERSION)
        keys = ("file", "rule", "severity", "fingerprint")
        return [entry | {key: str(entry[key]) for key in keys} for entry in data["findings"]]
