"""The rules of some packs, as a manual or as data."""

import re
from collections.abc import Iterator
from typing import Any

from cformc.model.results import SCHEMA
from cformc.pipeline.packs import manual
from cosmic_lang.crule.compiler import Library
from cosmic_lang.crule.compiler.model import Exemption, Package, Rule
from cosmic_lang.packs import Provision


def rules_json(library: Library) -> dict[str, Any]:
    """`cformc rules --format json`."""
    packs = [
        {"name": package.name} | {key: next(iter(package.about(key)), None) for key in ("title", "law", "notice")}
        for package in library.active
    ]
    rules = [
        {
            "id": rule.id,
            "severity": rule.severity,
            "description": "\n\n".join(manual.paragraphs(rule)),
            "principle": rule.principle,
            "citations": rule.citations,
            "since": rule.since and str(rule.since),
            "help": rule.help,
            "needs": [requirement.description for requirement in rule.needs],
        }
        for package in library.active
        for rule in package.rules.values()
    ]
    cited = {each: None for package in library.active for rule in package.rules.values() for each in rule.provisions}
    return {"schema": SCHEMA, "packs": packs, "rules": rules, "provisions": [each._asdict() for each in cited]}


def as_markdown(library: Library) -> str:
    """A page for each pack, one after the other."""
    return "\n\n".join(block for package in library.active for block in _pack(library, package)) + "\n"


def _pack(library: Library, package: Package) -> Iterator[str]:
    yield ": ".join([f"# `{package.name}`", *map(_text, package.about("title"))])
    yield "<!-- Written by `cformc rules --format markdown`. Edit the pack, not this page. -->"
    if package.header and package.header.doc:
        yield _text(package.header.doc)
    if notice := manual.notice(package):
        yield _text(notice)
    rows = ["| rule | severity | broken when |", "|---|---|---|"]
    for name, rule in package.rules.items():
        summary = _text(manual.description(rule)[0]).replace("|", "\\|")
        rows.append(f"| [`{name}`](#{name.lower()}) | {rule.severity} | {summary} |")
    yield "\n".join(rows)
    if settings := [each for each in package.constants.values() if each.type != "phrases"]:
        yield f"Settings, under `[pack-settings.{package.name}]`:"
        yield "\n".join(f"- `{each.name}` ({each.type}): {_text(' '.join(each.doc.split()))}" for each in settings)
    entries: list[Rule | Exemption] = [*package.rules.values(), *package.exceptions.values()]
    for entry in entries:
        yield from _entry(library, entry)


def _entry(library: Library, entry: Rule | Exemption) -> Iterator[str]:
    yield f"## {entry.match.name}" if isinstance(entry, Rule) else f"## Exception: {entry.match.name}"
    yield from map(_text, manual.description(entry))
    facts = [("Law", _provision(each)) for each in entry.provisions] + [("Applies from", str(entry.since or ""))]
    if isinstance(entry, Rule):
        facts.append(("Not checked without", " and ".join(each.description or "" for each in entry.needs)))
        facts.append(("To fix it", entry.help or ""))
        facts.append(("Model wording", entry.suggestion or ""))
    if listed := [f"- {title}: {_text(text)}" for title, text in facts if text]:
        yield "\n".join(listed)
    yield _code(manual.logic(entry))
    if isinstance(entry, Rule):
        for example in manual.examples(library, entry):
            verdict = "Breaks it" if example.fires else "Does not"
            yield f"<details><summary>{verdict}: {_text(example.title)}</summary>"
            yield from (_code(example.source), "</details>")


def _provision(provision: Provision) -> str:
    address = (provision.link or "").replace("(", "%28").replace(")", "%29")
    title = f"[{provision.citation}]({address})" if address else provision.citation
    return f"{title}. {provision.gist}" if provision.gist else title


def _text(text: str) -> str:
    return text.replace("<", "&lt;")


def _code(source: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
    return f"{fence}\n{source}{fence}"
