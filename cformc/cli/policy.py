"""`cformc policy`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from cformc.cli import options
from cformc.model.exit_status import TROUBLE
from cformc.pipeline.inputs.policies import PolicyReader
from cformc.pipeline.settings import load_settings
from cformc.pipeline.tools import require_extra
from cformc.reports.terminal import progress, show_problems

Format = Literal["text", "json", "csv", "cform", "html", "graphml"]


def command(
    targets: Annotated[
        list[str],
        typer.Argument(metavar="PATH_OR_URL...", help="HTML, PDF, Markdown, text, .cform, folders, - or URLs."),
    ],
    format: Annotated[Format, typer.Option(help="`html` is an interactive graph that works offline.")] = "text",
    join: Annotated[bool, typer.Option("--join", help="The inputs are the pages of one policy.")] = False,
    declared: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Compare with this list of data types, one on each line.")
    ] = None,
    annotator: options.Annotator = None,
    typologies: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Files that replace the built-in typologies.")
    ] = None,
    embedding_model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The llm method's ONNX embedding model. Default: fetch MiniLM.")
    ] = None,
    config: options.Config = None,
) -> None:
    """Read a privacy policy's consent purposes and data flows."""
    if declared and format not in ("text", "json"):
        raise typer.BadParameter("a comparison is shown only in the formats text and json", param_hint="--declared")
    require_extra("policy")
    from cformc.commands.policy import read_policies, rendered
    from cformc.pipeline.inputs.declared import read_declared

    settings = load_settings(config, annotator=annotator, typologies=typologies, embedding_model=embedding_model)
    entries = read_declared(declared) if declared else None
    reader = PolicyReader(settings, keep_problems=True)
    policies = read_policies(reader, targets, join=join)
    if policies or format == "json":
        sys.stdout.write(rendered(policies, format, reader, entries))
    show_problems(reader.problems)
    if reader.client:
        progress(str(reader.client.usage))
    if any(problem.severity == "error" for problem in reader.problems):
        raise typer.Exit(TROUBLE)
