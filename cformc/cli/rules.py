"""`cformc rules`."""

import sys
import textwrap
from typing import Annotated, Literal

import typer

from cformc.cli import options
from cformc.pipeline.settings import load_settings
from cformc.reports.terminal import terminal_width, wants_colour
from cformc.reports.terminal_text import painted, printable

Format = Literal["text", "json", "markdown"]


def command(
    pack: Annotated[list[str] | None, typer.Option(metavar="NAME_OR_PATH", help="Only this pack; repeatable.")] = None,
    format: Annotated[Format, typer.Option(help="`markdown` writes a full reference.")] = "text",
    config: options.Config = None,
) -> None:
    """List the rule packs and their rules."""
    from cformc.pipeline.packs import manual
    from cformc.reports.json import dumps
    from cformc.reports.rule_reference import as_markdown, rules_json

    library = manual.library_for(load_settings(config, packs=pack), everything=not pack)
    if format != "text":
        sys.stdout.write(dumps(rules_json(library)) if format == "json" else as_markdown(library))
        return
    colour, indent = wants_colour(), " " * 11
    for package in library.active:
        about = ", ".join([*package.about("title"), *package.about("law")])
        print(painted(printable(package.name), "strong", colour) + (f": {printable(about)}" if about else ""))
        for rule in package.rules.values():
            print(f"  {painted(f'{rule.severity:8}', rule.severity, colour)} {printable(rule.id)}")
            summary = printable(manual.description(rule)[0])
            print(textwrap.fill(summary, terminal_width(), initial_indent=indent, subsequent_indent=indent))
        for exception in package.exceptions.values():
            print(f"  {'except':8} {printable(exception.id)}")
        print()
    print("`cformc explain RULE` shows a rule's law, logic and examples.")
