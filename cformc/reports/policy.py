"""Policy summaries as text for a terminal, and as CSV."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from textwrap import fill, shorten
from typing import Any

from cformc.pipeline.flows.statistics import TOTALS
from cformc.pipeline.flows.summary import Summary
from cformc.reports import csv
from cformc.reports.terminal_text import counted, painted, printable

_WIDTH = 110
_QUOTE_WIDTH = 280
_CHECKLIST_QUOTE_WIDTH = 180
_NOT_READ = "    not checked: the stored policy was not read for these"
_MAX_LISTED = 12
_MAX_QUOTES = 3
_CENTRAL_NODES = 3
_FLOW_COLUMNS = ("sender", "sender_party", "data", "category", "receiver", "receiver_party", "purposes", "method")
_HEADER = ("file", "claim", *_FLOW_COLUMNS, "evidence")


def as_csv(summaries: Sequence[Summary]) -> str:
    """A row for each flow, each denied flow and each purpose that relies on consent."""
    rows: list[Sequence[object]] = []
    for summary in summaries:
        for claim, key in (("flow", "flows"), ("denied", "denied")):
            rows += [(summary["file"], claim, *_flow_cells(flow)) for flow in summary[key]]
        for consent in summary["consent"]:
            rows.append((summary["file"], "consent", *[""] * 6, consent["category"], "", consent["quote"]))
    return csv.as_csv(_HEADER, rows)


def _flow_cells(flow: dict[str, Any]) -> list[str]:
    sender, receiver = ([flow[end]["name"], flow[end]["party"]] for end in ("sender", "receiver"))
    why = " ".join(flow["purposes"])
    return [*sender, flow["data"], flow["category"], *receiver, why, flow["method"], flow["evidence"]]


def as_text(summaries: Sequence[Summary], *, colour: bool = False) -> str:
    """An overview of each policy. Long lists are cut short; JSON and CSV have them whole."""
    lines = []
    for summary in summaries:
        lines += [painted(printable(summary["file"]), "strong", colour)]
        lines += [_entry("controller", summary["controller"] or "none found", indent=2)]
        for title, entries in _sections(summary):
            lines += [f"\n  {painted(title, 'frame', colour)}", *(entries or ["    none found"])]
        lines.append("")
    return "\n".join(lines)


def _sections(summary: Summary) -> Iterator[tuple[str, list[str]]]:
    flows = summary["flows"]
    consent = _grouped((one["category"] + "?" * one["maybe"], one["quote"]) for one in summary["consent"])
    yield "purposes that rely on consent", [line for name in consent for line in _quotes(name, consent[name])]
    yield "ways to withdraw", _quotes("", summary["withdrawal"])
    unread = summary["not_checked"]
    claims = _grouped((one["claim"] + "?" * (not one["certain"]), one["quote"]) for one in summary["claims"])
    quoted = [line for name in claims for line in _quotes(name, claims[name])]
    yield "claims", quoted or [_NOT_READ] * ("claims" in unread)
    yield "disclosures of GDPR Art. 13", list(_checklist(summary)) or [_NOT_READ]
    if "flows" in unread and not flows:
        yield "data flows", ["    not checked: flows are read only in English"]
        return
    data = _grouped((flow["category"], flow["data"]) for flow in flows)
    yield f"data, in {counted(summary['statistics']['flows'], 'distinct flow')}", _lists(data)
    if special := [flow["data"] for flow in flows if flow["special"]]:
        yield "special categories of data", [_entry("", _listed(list(dict.fromkeys(special))))]
    shared = [flow for flow in flows if flow["receiver"]["party"] == "third"]
    yield (
        "third parties that receive data",
        _lists(_grouped((flow["receiver"]["name"], flow["data"]) for flow in shared)),
    )
    if summary["denied"]:
        yield (
            "denied flows",
            _lists(_grouped((f"to {flow['receiver']['name']}", flow["data"]) for flow in summary["denied"])),
        )
    if flows:
        yield "analysis", list(_analysis(summary))
    if comparison := summary.get("declared"):
        yield "against the declared list", list(_comparison(comparison))


def _checklist(summary: Summary) -> Iterator[str]:
    for one in summary["disclosures"]:
        label = f"[{'x' if one['certain'] else '?'}] {one['topic']}"
        yield _entry(label, f'"{shorten(one["quote"], _CHECKLIST_QUOTE_WIDTH, placeholder="…")}"')
    yield from (_entry(f"[ ] {topic}", "not found") for topic in summary["missing"])


def _analysis(summary: Summary) -> Iterator[str]:
    shares = summary["statistics"]["shares"]
    yield _entry("flows", ", ".join(f"{shares[name]:.0%} {name.replace('_', '-')}" for name in TOTALS))
    yield _entry("purposes", _listed(sorted({use for flow in summary["flows"] for use in flow["purposes"]})))
    for measure, nodes in summary["centrality"].items():
        yield _entry(f"top {measure}", _listed([node["name"] for node in nodes[:_CENTRAL_NODES]]))
    if summary["risk"]:
        scores = (f"{score:.2f} {name.replace('_', '-')}" for name, score in summary["risk"].items())
        yield _entry("risk among these policies", ", ".join(scores))


def _comparison(comparison: dict[str, Any]) -> Iterator[str]:
    yield _entry("in both", _listed(list(comparison["both"])))
    yield _entry("declared, and the policy has only its category", _listed(list(comparison["same_category"])))
    yield _entry("declared, and not in the policy", _listed(comparison["only_declared"]))
    yield from _lists({f"not declared, {name}": data for name, data in comparison["only_in_policy"].items()})


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, value in dict.fromkeys(pairs):
        groups[key].append(value)
    return groups


def _lists(groups: dict[str, list[str]]) -> list[str]:
    return [_entry(name, _listed(values)) for name, values in groups.items()]


def _listed(values: list[str]) -> str:
    more = f", and {len(values) - _MAX_LISTED} more" if len(values) > _MAX_LISTED else ""
    return ", ".join(values[:_MAX_LISTED]) + more or "none"


def _quotes(label: str, quotes: list[str]) -> list[str]:
    lines = [_entry(label, f'"{shorten(quote, _QUOTE_WIDTH, placeholder="…")}"') for quote in quotes[:_MAX_QUOTES]]
    return lines + [_entry(label, f"and {len(quotes) - _MAX_QUOTES} more")] * (len(quotes) > _MAX_QUOTES)


def _entry(label: str, text: str, indent: int = 4) -> str:
    line = printable(f"{label}: {text}" if label else text)
    return fill(line, _WIDTH, initial_indent=" " * indent, subsequent_indent=" " * (indent + 2), break_on_hyphens=False)
