"""Reads a run's inputs into one batch of facts."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from cformc.model.results import Report
from cformc.model.units import Unit
from cformc.pipeline.checking.checker import Checker
from cformc.pipeline.checking.places import label_of, position_of
from cformc.pipeline.inputs.reader import InputReader
from cosmic_lang.cform.tree import Item, Unread
from cosmic_lang.datalog.ir import Value
from cosmic_lang.diagnostics import Diagnostic
from cosmic_lang.facts.batch import Batch

_MOST_LISTED = 5


class Whereabouts(NamedTuple):
    """An id's place in the user's files, as a finding gives it."""

    file: str
    form: str | None
    item: str | None
    line: int | None
    column: int | None


class InputFacts(NamedTuple):
    """The valid inputs, their facts, and what was wrong with the others."""

    units: list[Unit]
    batch: Batch
    errors: list[Diagnostic]
    warnings: list[Diagnostic]

    def whereabouts(self, id: Value) -> Whereabouts:
        """Where the node of an id stands."""
        document, _, node = self.batch.origin(id)
        unit, item = self.units[document], node.name if isinstance(node, Item) else None
        return Whereabouts(unit.file, self.batch.form_name(id), item, *position_of(label_of(unit, node)))


def gather(inputs: Iterable[str | os.PathLike[str]], checker: Checker) -> InputFacts:
    """The facts that the checker's program reads. The policy of its settings serves every site that has none."""
    reader, report = InputReader(checker.settings, checker.packs, unnamed_sites=True), Report()
    units = list(checker.valid(reader.read_all(inputs), report))
    policy, problems = reader.policy_or_problems()
    report.errors += problems
    policies = list(checker.valid([policy] if policy else [], report))
    batch = checker.facts([*units, *policies], policy=len(units) if policies else None)
    return InputFacts([*units, *policies], batch, report.errors, [*report.warnings, *_unread(units)])


def _unread(units: list[Unit]) -> list[Diagnostic]:
    """A part of a page that could not be read has no facts, and that must not look like absence."""
    parts = ((unit.file, part) for unit in units for page in unit.document.pages for part in page.parts)
    found = [(part.reason, file) for file, part in parts if isinstance(part, Unread)]
    warnings = [Diagnostic("unread", reason, file, severity="warning") for reason, file in found[:_MOST_LISTED]]
    if len(found) > _MOST_LISTED:
        message = f"more parts could not be read, {len(found)} in all, and have no facts"
        help = "`cformc check` lists them as not checked"
        warnings.append(Diagnostic("unread", message, help=help, severity="warning"))
    return warnings
