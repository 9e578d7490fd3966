"""`cformc study`, and its subcommands."""

import re
from collections.abc import Mapping
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from cformc.cli import options
from cformc.cli.browser_options import OF_ONE_SITE, BrowserOverrides, with_browser_options
from cformc.model.study import Sample
from cformc.pipeline.settings import load_settings
from cosmic_lang.diagnostics import CformcError, Diagnostic

if TYPE_CHECKING:
    from cformc.commands.study.running import CrawlChoices
    from cformc.commands.study.tasks import Study

_DEFAULT_TIME_LIMIT = 300
_LONGEST_TIME_LIMIT = 86_400
_MOST_WORKERS = 256
_SETTINGS = ("select", "ignore", "fail_on", "allow_empty", "as_of", "backend", "annotator")
_HELP = """Measure many sites, live or from archives, and report how common each violation is.

`cformc study INPUT... --out DIR` is short for `run`. Exit status: 0 no errors; 1 findings at error severity; 2 a row,
a record or a site could not be read, or there was no form.
"""
_EPILOG = """Without a subcommand, the flags --retry-failed, --recheck, --export SITE, --correct SITE, --sample N (with
--seed) and --score FILE choose one. Each subcommand's own help describes its options: {}."""

Out = Annotated[Path, typer.Option(metavar="DIR", help="Where the study and its reports are kept.")]
Site = Annotated[str, typer.Argument(metavar="SITE", help="Its name or its address.")]
NewList = Annotated[str | None, typer.Argument(metavar="SITES", help="A list to replace the study's own.")]
Workers = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=_MOST_WORKERS, help="Default: one a processor, up to 8.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use this Dask cluster's workers.")]
TimeLimit = Annotated[int, typer.Option(metavar="SECONDS", min=1, max=_LONGEST_TIME_LIMIT, help="For each site.")]
Anonymous = Annotated[bool, typer.Option("--anonymous", help="Leave the sites' names out of the reports.")]
First = Annotated[int | None, typer.Option(metavar="N", min=1, help="Take the first N sites that can be reached.")]
Languages = Annotated[list[str] | None, typer.Option(metavar="CODE", help="Count only sites in it, such as `en`.")]
WithPolicy = Annotated[bool, typer.Option("--with-policy", help="Count only sites whose policy was found.")]


class _Modes(TyperGroup):
    """Takes whatever does not begin with a subcommand for `run`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_chosen = not args or args[0] in (*self.commands, "-h", "--help")
        return super().parse_args(ctx, args if is_chosen else ["run", *args])

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        shown = (each for each in self.commands["run"].params if not getattr(each, "hidden", False))
        flags = [flag for each in shown for flag in each.opts if flag.startswith("--")]
        # Wrapping would break a flag at its hyphen.
        formatter.write_paragraph()
        formatter.write(fill(_EPILOG.format(", ".join(flags)), formatter.width, break_on_hyphens=False) + "\n")


app = typer.Typer(cls=_Modes, help=_HELP, no_args_is_help=True, rich_markup_mode=None)


@app.command()
@with_browser_options(but=OF_ONE_SITE)
def run(
    context: typer.Context,
    *,
    out: Out,
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="INPUT...", help="A list of sites; or archives, folders and lists of archives."),
    ] = None,
    first: First = None,
    language: Languages = None,
    with_policy: WithPolicy = False,
    render: Annotated[bool, typer.Option("--render", help="Replay captured sites in Chromium.")] = False,
    base: Annotated[str | None, typer.Option(metavar="DIR_OR_URL", help="Where a list's paths begin.")] = None,
    only: Annotated[
        str | None, typer.Option(metavar="SITES", help="Take these sites from the archives, with their ranks.")
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    time_limit: TimeLimit = _DEFAULT_TIME_LIMIT,
    browser: BrowserOverrides,
    anonymous: Anonymous = False,
    pack: options.Packs = None,
    select: options.Select = None,
    ignore: options.Ignore = None,
    as_of: options.AsOf = None,
    fail_on: options.FailOn = None,
    allow_empty: options.AllowEmpty = None,
    backend: options.Backend = None,
    annotator: options.Annotator = None,
    config: options.Config = None,
    # The flags by which release 1 chose a mode.
    retry_failed: Annotated[bool, typer.Option("--retry-failed", hidden=True)] = False,
    recheck: Annotated[bool, typer.Option("--recheck", hidden=True)] = False,
    export: Annotated[str | None, typer.Option(hidden=True)] = None,
    correct: Annotated[str | None, typer.Option(hidden=True)] = None,
    sample: Annotated[int | None, typer.Option(min=1, hidden=True)] = None,
    seed: Annotated[int | None, typer.Option(min=0, hidden=True)] = None,
    score: Annotated[list[Path] | None, typer.Option(hidden=True)] = None,
) -> None:
    """Audit a list of sites, or read archives. Run it again to resume."""
    from cformc.commands.study.tasks import InputChoices

    modes: dict[str, object] = {
        "--recheck": recheck,
        "--retry-failed": retry_failed,
        "--sample": sample,
        "--score": score,
        "--export": export,
        "--correct": correct,
    }
    _at_most_one(modes)
    _at_most_one({"--anonymous": anonymous, "--export": export, "--sample": sample, "--score": score})
    drawn = _sample(first, language, with_policy)
    for flag, value in {"--first": first, "--language": language, "--with-policy": with_policy}.items():
        _at_most_one({flag: value} | modes)
    if seed is not None and sample is None:
        raise CformcError(Diagnostic("bad-option", "`--seed` is only for `--sample`"))
    if inputs and inputs[1:] and (recheck or retry_failed):
        raise CformcError(Diagnostic("bad-option", "`--recheck` and `--retry-failed` take at most one list of sites"))
    study, choices, sites = _study(context, browser), _choices(context), inputs[0] if inputs else None
    if export is not None:
        study.export(export)
    elif correct is not None:
        study.correct(correct)
    elif sample is not None:
        study.sample(sample, 1 if seed is None else seed)
    elif score:
        study.score(score)
    elif recheck:
        raise typer.Exit(study.recheck(sites))
    elif retry_failed:
        raise typer.Exit(study.crawl(sites, choices, retry=True))
    elif inputs:
        raise typer.Exit(study.run(inputs, choices, InputChoices(drawn or Sample(), base, only)))
    else:
        raise typer.Exit(study.report(drawn))


@app.command()
@with_browser_options(but=OF_ONE_SITE)
def retry(
    context: typer.Context,
    *,
    out: Out,
    sites: NewList = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    time_limit: TimeLimit = _DEFAULT_TIME_LIMIT,
    browser: BrowserOverrides,
    anonymous: Anonymous = False,
    fail_on: options.FailOn = None,
    allow_empty: options.AllowEmpty = None,
    backend: options.Backend = None,
    annotator: options.Annotator = None,
    config: options.Config = None,
) -> None:
    """Visit again what failed, was blocked or broke off."""
    raise typer.Exit(_study(context, browser).crawl(sites, _choices(context), retry=True))


@app.command()
def recheck(
    context: typer.Context,
    out: Out,
    sites: NewList = None,
    anonymous: Anonymous = False,
    pack: options.Packs = None,
    select: options.Select = None,
    ignore: options.Ignore = None,
    as_of: options.AsOf = None,
    fail_on: options.FailOn = None,
    allow_empty: options.AllowEmpty = None,
    backend: options.Backend = None,
    config: options.Config = None,
) -> None:
    """Run the packs over the stored forms; no site is read again."""
    raise typer.Exit(_study(context).recheck(sites))


@app.command()
def report(
    context: typer.Context,
    out: Out,
    first: First = None,
    language: Languages = None,
    with_policy: WithPolicy = False,
    anonymous: Anonymous = False,
    fail_on: options.FailOn = None,
    allow_empty: options.AllowEmpty = None,
    config: options.Config = None,
) -> None:
    """Write the reports and tables again, even during a run."""
    raise typer.Exit(_study(context).report(_sample(first, language, with_policy)))


@app.command()
def export(context: typer.Context, site: Site, out: Out, config: options.Config = None) -> None:
    """Write one site's report and .cform files."""
    _study(context).export(site)


@app.command()
def correct(
    context: typer.Context, site: Site, out: Out, anonymous: Anonymous = False, config: options.Config = None
) -> None:
    """Store your edits to an exported site."""
    _study(context).correct(site)


@app.command()
def sample(
    context: typer.Context,
    size: Annotated[int, typer.Argument(metavar="N", min=1)],
    out: Out,
    seed: Annotated[int, typer.Option(metavar="N", min=0)] = 1,
    config: options.Config = None,
) -> None:
    """Write N random forms to label."""
    _study(context).sample(size, seed)


@app.command()
def score(
    context: typer.Context,
    sheets: Annotated[list[Path], typer.Argument(metavar="FILE...", help="One for each labeller.")],
    out: Out,
    config: options.Config = None,
) -> None:
    """Score the study against the labels of a sample."""
    _study(context).score(sheets)


def _study(context: typer.Context, browser: BrowserOverrides | None = None) -> "Study":
    """From whichever of the common options a subcommand has."""
    from cformc.commands.study.tasks import Study

    given: dict[str, Any] = {
        name: list(value) if type(value) is tuple else value for name, value in context.params.items()
    }
    config = Path(given["config"]) if given["config"] else None
    chosen = {name: given.get(name) for name in _SETTINGS}
    settings = load_settings(config, packs=given.get("pack"), **chosen, **(browser or {}))
    return Study(
        Path(given["out"]), settings, packs_named=bool(given.get("pack")), anonymous=bool(given.get("anonymous"))
    )


def _choices(context: typer.Context) -> "CrawlChoices":
    from cformc.commands.study.running import CrawlChoices

    given = context.params
    _at_most_one({"--workers": given["workers"], "--scheduler": given["scheduler"]})
    return CrawlChoices(given["scheduler"], given["workers"], given["time_limit"], bool(given.get("render")))


def _sample(first: int | None, languages: list[str] | None, with_policy: bool) -> Sample | None:
    codes = [code.strip().lower() for each in languages or () for code in each.split(",")]
    if bad := [code for code in codes if not re.fullmatch("[a-z]{2}", code)]:
        raise CformcError(Diagnostic("bad-option", f"`{bad[0]}` is not a language's two letters, such as `en` or `de`"))
    return Sample(first, sorted(set(codes)), with_policy) if first or codes or with_policy else None


def _at_most_one(flags: Mapping[str, object]) -> None:
    given = [flag for flag, value in flags.items() if value]
    if len(given) > 1:
        raise CformcError(Diagnostic("bad-option", f"`{given[0]}` and `{given[1]}` cannot be used together"))
