"""`cformc explain`."""

import textwrap
from collections.abc import Iterable
from typing import Annotated

import typer

from cformc.cli import options
from cformc.pipeline.settings import load_settings
from cformc.reports.terminal import terminal_width, wants_colour
from cformc.reports.terminal_text import painted, printable


def command(
    rule: Annotated[str, typer.Argument(metavar="RULE", help="A rule or an exception, with or without its pack.")],
    pack: options.Packs = None,
    config: options.Config = None,
) -> None:
    """Show a rule's law, logic and examples."""
    from cformc.pipeline.packs import manual
    from cosmic_lang.crule.compiler.model import Rule

    library = manual.library_for(load_settings(config, packs=pack), everything=True)
    entry, colour = manual.find(library, rule), wants_colour()
    package = library.packages[entry.match.package]
    kind = painted(entry.severity, entry.severity, colour) if isinstance(entry, Rule) else "exception"
    print(f"{painted(printable(entry.id), 'strong', colour)}: {kind}")
    for paragraph in manual.description(entry):
        print(f"\n{_wrapped(paragraph, '')}")
    law = []
    for provision in entry.provisions:
        law.append(_wrapped(": ".join(filter(None, [provision.citation, provision.gist]))))
        law += [f"    {printable(provision.link)}"] if provision.link else []
    if isinstance(entry, Rule) and entry.principle:
        law.append(_wrapped(f"Principle: {entry.principle}."))
    if entry.since:
        law.append(_wrapped(f"It applies from {entry.since}."))
    _section("Law", law, colour)
    _section("Logic", _code(manual.logic(entry)), colour)
    _section("Where", (_wrapped(f"{each.name}: {' '.join(each.doc.split())}") for each in manual.terms(entry)), colour)
    if isinstance(entry, Rule):
        _section("Not checked without", (_wrapped(each.description or "") for each in entry.needs), colour)
        pairs = manual.exceptions_to(library, entry)
        _section("Exceptions", (_wrapped(f"{each.id} {effect}: {each.message}") for each, effect in pairs), colour)
        _section("How to fix it", map(_wrapped, filter(None, [entry.help])), colour)
        _section("Model wording", map(_wrapped, filter(None, [entry.suggestion])), colour)
    for example in manual.examples(library, entry):
        _section(f"Example: {printable(example.title)}", _code(example.source), colour)
    if notice := manual.notice(package):
        print(f"\n{_wrapped(notice, '')}")


def _section(title: str, lines: Iterable[str], colour: bool) -> None:
    if body := list(lines):
        print("", painted(title, "strong", colour), *body, sep="\n")


def _wrapped(text: str, indent: str = "  ") -> str:
    return textwrap.fill(printable(text), terminal_width(), initial_indent=indent, subsequent_indent=indent * 2)


def _code(source: str) -> list[str]:
    return [f"  {printable(line)}".rstrip() for line in source.rstrip("\n").split("\n")]
