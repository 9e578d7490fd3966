"""`cformc facts`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cformc.cli import options
from cformc.model.exit_status import PASSED, TROUBLE
from cformc.pipeline.settings import load_settings
from cformc.reports.terminal import progress, show_problems
from cformc.reports.terminal_text import counted
from cosmic_lang.diagnostics import Diagnostic

Format = Literal["facts", "json"]


def command(
    inputs: options.Inputs,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    pack: options.Packs = None,
    policy: options.Policy = None,
    format: Annotated[Format, typer.Option(help="Soufflé's .facts files, or one JSON file.")] = "facts",
    allow_empty: options.AllowEmpty = None,
    same_origin: options.SameOrigin = None,
    annotator: options.Annotator = None,
    config: options.Config = None,
) -> None:
    """Write the base facts, for your own Datalog tools.

    Name the same packs as for `compile`: their phrase lists are matched here.
    Exit status: 0 written; 2 an input could not be read, or there was no form.
    """
    from cformc.commands.export.base_facts import base_facts
    from cformc.commands.export.fact_files import write_facts

    settings = load_settings(
        config, packs=pack, policy=policy, allow_empty=allow_empty, same_origin=same_origin, annotator=annotator
    )
    found = base_facts(inputs, settings)
    rows, errors = found.relations, found.errors
    if not (rows["form"] or rows["has_policy"] or errors or settings.allow_empty):
        errors = [Diagnostic("no-forms", "no form and no policy was found", help="`--allow-empty` accepts that")]
    show_problems([*found.warnings, *errors])
    # A run that read nothing leaves an earlier export as it was.
    if rows["site"] or not errors:
        folder = write_facts(found, out, format)
        facts = counted(sum(map(len, rows.values())), "fact")
        progress(f"wrote {facts} of {counted(len(rows['form']), 'form')} to {folder}")
        if folder != out:
            progress(f"the earlier export in {out} is kept, since it has facts that this one lacks")
    raise typer.Exit(TROUBLE if errors else PASSED)
