"""`cformc fix`."""

from typing import Annotated

import typer

from cformc.cli import options
from cformc.model.exit_status import PASSED, TROUBLE
from cformc.pipeline.checking.checker import Checker
from cformc.pipeline.files import STDIN, write_atomically
from cformc.pipeline.inputs.formats import is_url
from cformc.pipeline.inputs.reader import InputReader
from cformc.pipeline.settings import load_settings
from cformc.reports.terminal import show_problems
from cosmic_lang.diagnostics import CformcError, Diagnostic, FatalError


def command(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help=".cform files, pages or folders.")],
    write: Annotated[bool, typer.Option("--write", help="Change the files, and not only show the diff.")] = False,
    pack: options.Packs = None,
    policy: options.Policy = None,
    select: options.Select = None,
    ignore: options.Ignore = None,
    as_of: options.AsOf = None,
    config: options.Config = None,
) -> None:
    """Fix what needs no new wording: untick a box, drop `required`. Model wording is shown, and never written.

    Exit status: 0 the files now have no errors; 1 they have; 2 one could not be read or written.
    """
    from cformc.commands.fix import Fixer
    from cformc.commands.fix.output import show_diff, sum_up

    settings = load_settings(config, packs=pack, policy=policy, select=select, ignore=ignore, as_of=as_of)
    checker = Checker(settings)
    reader = InputReader(settings, checker.packs)
    fixer = Fixer(checker, reader, reader.read_policy())
    repairs, status = [], PASSED
    for name, found in reader.expand(paths):
        try:
            if is_url(name) or name == STDIN:
                raise CformcError(Diagnostic("not-a-file", f"`{name}` is not a file, so it cannot be fixed", name))
            if (data := reader.wanted_bytes(name, found)) is not None:
                repair = fixer.repair(data, name)
                show_diff(name, repair)
                if write and repair.fixed:
                    write_atomically(name, repair.after)
                repairs.append(repair)
        except FatalError:
            raise
        except CformcError as error:
            show_problems(error.diagnostics)
            status = TROUBLE
    if not repairs and status == PASSED:
        raise CformcError(Diagnostic("no-files", "there is no page or .cform file to fix"))
    raise typer.Exit(max(status, sum_up(repairs, write)))
