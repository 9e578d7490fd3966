"""The runs of `check` and `extract`, which the command line and the public functions share."""

import os
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

from cformc.commands.check.concluding import conclude
from cformc.commands.check.sharding import check_in_shards, is_worth_sharding
from cformc.model.results import Report
from cformc.model.settings import Settings
from cformc.model.units import Unit
from cformc.pipeline.checking.checker import Checker
from cformc.pipeline.inputs.formats import CFORM, STORE, is_url
from cformc.pipeline.inputs.reader import InputReader
from cformc.pipeline.packs.loading import load_packs
from cosmic_lang.cform.tree import Document
from cosmic_lang.diagnostics import CformcError, Diagnostic


def run_check(
    inputs: Iterable[str | os.PathLike[str]],
    settings: Settings,
    *,
    why: bool = False,
    new_baseline: Path | None = None,
    tell: Callable[[str], None] | None = None,
    fork: bool = False,
) -> Report:
    """Read the inputs, check them, and set aside what the baseline knows.

    `tell` gets remarks for the user. With `fork`, a large run may use several processes.
    """
    checker = Checker(settings)
    reader = InputReader(settings, checker.packs)
    files, archives = reader.plan(inputs)
    names = [name for name, _ in files] + [settings.policy or CFORM]
    # Made before any input is read, so that a missing or damaged model is one error, and not one for each file.
    is_source = not archives and all(name.lower().endswith((CFORM, STORE)) for name in names)
    reader_name = None if is_source else reader.annotator.name
    policy, problems = reader.policy_or_problems()
    if fork and not archives and is_worth_sharding(files, checker):
        report = check_in_shards(files, reader, checker, why=why)
    else:
        units = chain(problems, reader.read_expanded(files), reader.read_archives(archives))
        report = checker.check(units, policy=policy, why=why)
    if audited := [name for name, _ in files if _stands_in_an_audit(name)]:
        from cformc.pipeline.checking.corrections import mark_audited_files

        mark_audited_files(report, audited)
    report.reader = reader_name
    if tell and (usage := reader.usage()):
        tell(usage)
    live_pages = {form.file for form in report.forms if is_url(form.file)} if any(map(is_url, names)) else set()
    return conclude(report, settings, live_pages, new_baseline, tell)


def _stands_in_an_audit(file: str) -> bool:
    return file.endswith(".cform") and os.path.exists(os.path.join(os.path.dirname(file), "evidence.json"))


def run_extract(
    target: str,
    settings: Settings,
    *,
    tell: Callable[[str], None] | None = None,
    damage: list[Diagnostic] | None = None,
) -> Document:
    """One input's document. With `damage`, an archive's lost records go there, and do not cost the others."""
    reader = InputReader(settings, load_packs(settings), unnamed_sites=True)
    files, archives = reader.plan([target])
    read: list[Unit | Diagnostic] = list(reader.read_archives(archives)) if archives else [reader.read(target)]
    if tell and (usage := reader.usage()):
        tell(usage)
    units = [each for each in read if isinstance(each, Unit)]
    errors = [each for each in read if isinstance(each, Diagnostic)]
    errors += [error for unit in units for error in unit.syntax_errors]
    if errors and not (archives and units and damage is not None):
        raise CformcError(*errors)
    if not archives:
        return units[0].document
    from cformc.pipeline.inputs.archives import joined

    if damage is not None:
        damage += errors
    if tell and files:
        tell(f"not read, as they are no pages of a saved site: {', '.join(name for name, _ in files)}")
    return joined(units)
