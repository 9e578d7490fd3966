"""Reads any number of privacy policies, and writes them in one format."""

import os
from dataclasses import replace
from pathlib import Path

from cformc.pipeline.flows.declared import compare
from cformc.pipeline.flows.summary import summarise
from cformc.pipeline.inputs.formats import STORE
from cformc.pipeline.inputs.policies import PolicyReader
from cformc.pipeline.inputs.walking import files_in
from cformc.pipeline.store import STORE_FILE, stored_units
from cformc.reports.flow_graph import as_graphml, graph_page
from cformc.reports.json import diagnostic_json, dumps
from cformc.reports.policy import as_csv, as_text
from cformc.reports.terminal import wants_colour
from cosmic_lang.cform.printer import print_document
from cosmic_lang.cform.tree import VERSION, Disclosure, Document, Policy
from cosmic_lang.diagnostics import CformcError, Diagnostic, FatalError

SCHEMA = 1
_SUFFIXES = (".html", ".htm", ".mhtml", ".pdf", ".md", ".markdown", ".txt", ".cform")
Policies = list[tuple[str, Policy]]


def read_policies(reader: PolicyReader, targets: list[str], *, join: bool) -> Policies:
    """The policies that can be read. The reader keeps the others' problems."""
    stores = dict.fromkeys(filter(None, map(_store_of, targets)))
    names = list(
        dict.fromkeys(name for each in targets if not _store_of(each) for name in _files(each, reader.problems))
    )
    if not all(name.lower().endswith(".cform") for name in names):
        reader.prepare()
    policies = [policy for store in stores for policy in _stored(store, reader.problems)]
    for parts in [names] if join and names else [[name] for name in names]:
        try:
            unit = reader.load(*parts)
        except CformcError as error:
            reader.problems += [each if each.file else replace(each, file=parts[0]) for each in error.diagnostics]
            if isinstance(error, FatalError):
                break
            continue
        policies += [(unit.file, policy) for policy in unit.document.policies]
        if not any(map(_says_something, unit.document.policies)):
            message = "nothing here reads like a privacy policy: no controller, consent or data flow was found"
            reader.problems.append(Diagnostic("nothing-found", message, unit.file, severity="warning"))
    return policies


def _store_of(target: str) -> str | None:
    """The store of the study that a target names. The other files of its folder are reports, and no policies."""
    store = target if target.lower().endswith(STORE) else os.path.join(target, STORE_FILE)
    return store if os.path.isfile(store) else None


def _stored(store: str, problems: list[Diagnostic]) -> Policies:
    try:
        found = [
            (unit.file, policy) for unit in stored_units(Path(store), "policy") for policy in unit.document.policies
        ]
    except CformcError as error:
        problems += error.diagnostics
        return []
    if not found:
        problems.append(Diagnostic("empty-policy", "this study holds no policy", store))
    return found


def _says_something(policy: Policy) -> bool:
    """Almost any page hints at a topic, if only by the word "contact"."""
    claims = (claim for passage in policy.passages for claim in passage.claims)
    return bool(policy.controllers) or any(not (isinstance(claim, Disclosure) and claim.maybe) for claim in claims)


def _files(target: str, problems: list[Diagnostic]) -> list[str]:
    if not os.path.isdir(target):
        return [target]
    found = files_in(target, _SUFFIXES)
    if not found:
        problems.append(Diagnostic("empty-policy", "this folder holds no file that could be a policy", target))
    return found


def rendered(policies: Policies, format: str, reader: PolicyReader, declared: list[str] | None) -> str:
    """The output of `cformc policy`. `declared` is a list of data types to compare each policy with."""
    if format == "cform":
        return print_document(_as_document(policies))
    if format == "html":
        return graph_page(policies)
    if format == "graphml":
        return as_graphml([policy for _, policy in policies])
    summaries = summarise(policies)
    for summary, (_, policy) in zip(summaries, policies, strict=True):
        # Flows that were not read would all seem to be missing from the policy.
        summary["declared"] = None
        if declared is not None and (summary["flows"] or "flows" not in summary["not_checked"]):
            summary["declared"] = compare(policy, declared, reader.typologies.data)
    if format == "json":
        errors = [diagnostic_json(problem) for problem in reader.problems if problem.severity == "error"]
        warnings = [diagnostic_json(problem) for problem in reader.problems if problem.severity != "error"]
        return dumps({"schema": SCHEMA, "errors": errors, "warnings": warnings, "policies": summaries})
    return as_csv(summaries) if format == "csv" else as_text(summaries, colour=wants_colour())


def _as_document(policies: Policies) -> Document:
    """Two files may have the same name, and two blocks may not."""
    blocks: dict[str, Policy] = {}
    for _, policy in policies:
        name, number = policy.name, 1
        while name in blocks:
            number += 1
            name = f"{policy.name}_{number}"
        blocks[name] = replace(policy, name=name)
    return Document([*blocks.values()], VERSION)
