"""Words a backend's rows as findings."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import takewhile
from typing import Any, cast

from cformc.model.results import UNPROBED, CheckedForm, Finding, NotChecked, Report
from cformc.model.units import Unit
from cformc.pipeline.checking.absence import rules_about_missing_words
from cformc.pipeline.checking.controllers import ControllerNames
from cformc.pipeline.checking.places import label_of, position_of, shown, words_at
from cformc.pipeline.checking.quotes import default_quote, purpose_sentences, telling_sentence
from cosmic_backends.protocol import Results
from cosmic_lang import packs
from cosmic_lang.cform import tree
from cosmic_lang.datalog.ir import Row
from cosmic_lang.diagnostics import Severity
from cosmic_lang.facts.batch import Batch
from cosmic_lang.facts.schema import PLACE_TYPES
from cosmic_lang.text.messages import series, shortened

_LONGEST_VALUE = 80

_UNREAD_FLOWS = "the policy's data flows were not read: they are read only in English"


class ReportBuilder:
    """One evaluation's results, with what their ids stand for."""

    def __init__(
        self, units: list[Unit], batch: Batch, results: Results, *, why: bool, controllers: Sequence[str] = ()
    ) -> None:
        self.units = units
        self.batch = batch
        self.results = results
        self.rules = batch.packs.rules
        self.adjustments: dict[Row, list[tuple[str, str]]] = defaultdict(list)
        for rule, subject, place, effect, cause in sorted(results[packs.ADJUSTED]):
            self.adjustments[rule, subject, place].append((str(effect), str(cause)))
        # Caching bound methods would make a cycle, which keeps a whole batch alive until the next collection.
        self._matches = cache(partial(_matches_by_place, results))
        self._shape = cache(partial(_shape_of, batch))
        self._outline = cache(partial(_outline_of, batch))
        self._controllers = ControllerNames(batch, controllers)
        self.why = why
        self.derivations = None
        if batch.sources is not None:
            from cformc.pipeline.checking.derivations import Derivations

            self.derivations = Derivations(units, batch)

    def add_to(self, report: Report) -> None:
        """Add the forms, the findings, and what was not checked, each in the order of the input."""
        consenting = {row[0] for row in self.results[packs.CONSENT_FORM]}
        for subject, form in self.batch.forms.items():
            seen = tuple(each.url for each in form.seen)
            file = self.units[self.batch.origin(subject).document].file
            collects = tuple(sorted({tag.name for item in form.items for tag in item.collects if not tag.maybe}))
            checked = CheckedForm(file, form.name, subject in consenting, form.text, form.source, seen, collects)
            checked.kind, checked.lead = next((tag.name for tag in form.kinds if not tag.maybe), None), words_at(form)
            checked.captured = form.captured
            report.forms.append(checked)
        rows = [row for row in self.results[packs.FINDING] if self._stands(row, row[3])]
        for row in sorted([*rows, *self._no_longer_subsumed(rows)], key=self._order):
            report.findings.append(self._finding(row[:3], cast(Severity, row[3])))
        for key in sorted(filter(self._was_read, self.adjustments), key=self._order):
            if causes := [pair for pair in self.adjustments[key] if pair[0] in packs.SUPPRESSING_EFFECTS]:
                report.suppressed.append(self._finding(key, self.rules[str(key[0])].severity))
                report.suppressed[-1].suppressed_by = "waiver" if causes[0][0] == "waived" else causes[0][1]
        self._add_not_checked(report)
        report.policies += sum(len(unit.document.policies) for unit in self.units)

    def _was_read(self, row: Row) -> bool:
        """An unread form and a template have one line that says so, and not one for each rule."""
        block = self.batch.origin(row[2] or row[1]).block
        return not (block.unrendered or (isinstance(block, tree.Form) and block.unread))

    def _stands(self, key: Row, severity: object) -> bool:
        """Of a template, only what its literal text shows: nothing that is in doubt, and no lack of words."""
        if not self.batch.origin(key[2] or key[1]).block.unrendered:
            return self._was_read(key)
        return severity != "review" and (key[0] not in self._about_missing_words or bool(self.rules[str(key[0])].fix))

    def _no_longer_subsumed(self, standing: list[Row]) -> Iterator[Row]:
        """A literal tick in a template is still reported where the finding that would have covered it is not."""
        reported = {row[:2] for row in standing}
        for key, ((effect, cause), *others) in list(self.adjustments.items()):
            is_orphan = effect == "subsumed" and not others and (cause, key[1]) not in reported
            if is_orphan and self.batch.origin(key[1]).block.unrendered:
                rule = self.rules[str(key[0])]
                if key[1:] in self._matches(rule.match.certain) and self._stands(key, rule.severity):
                    del self.adjustments[key]
                    yield *key, rule.severity

    @cached_property
    def _about_missing_words(self) -> set[str]:
        return rules_about_missing_words(self.batch.packs)

    def _order(self, row: Row) -> tuple[object, ...]:
        return self.batch.origin(row[2] or row[1]).document, row[1], row[2], row[0]

    def _finding(self, key: Row, severity: Severity) -> Finding:
        rule, subject, place = self.rules[str(key[0])], key[1], key[2]
        document, block, node = self.batch.origin(place or subject)
        unit = self.units[document]
        label = label_of(unit, node)
        line, column = position_of(label)
        message, help, quote = rule.message, rule.help, default_quote(block, node)
        values = self._values(rule, subject, place) if rule.match.variables else {}
        suggestion = rule.suggestion and _filled(
            rule.suggestion, {packs.CONTROLLER: [self._controllers.of(subject)]} | values
        )
        if values:
            message, help = _filled(message, values), help and _filled(help, values)
            if rule.quote and values[rule.quote]:
                quote = purpose_sentences(block, values[rule.quote][0])
        if isinstance(node, tree.Passage) or "passage" in rule.match.types:
            quote = telling_sentence(quote, self.batch.matcher)
        form = self.batch.form_name(place or subject)
        return Finding(
            file=unit.file,
            form=form,
            rule=rule.id,
            severity=severity,
            item=node.name if isinstance(node, tree.Item) else None,
            line=line,
            column=column,
            message=message,
            quote=quote,
            principle=rule.principle,
            citations=rule.citations,
            provisions=rule.provisions,
            suggestion=suggestion,
            help=help,
            notes=self._notes(key, severity, block, node) if severity == "review" or key in self.adjustments else (),
            selector=node.selector,
            box=node.box,
            fingerprint=_digest(self._shape, key),
            anchor=_digest(self._outline, key),
            why=self._why(key),
            evidence=self.derivations.evidence_of(key) if self.derivations else (),
            page=None if form and not block.captured else block.source,
            in_policy=isinstance(block, tree.Policy),
            words=words_at(node),
            label=label,
        )

    def _why(self, key: Row) -> str | None:
        if not (self.why and self.derivations):
            return None
        return self.derivations.of_finding(key, self.adjustments.get(key, []))

    def _values(self, rule: packs.RuleInfo, subject: object, place: object) -> dict[str, list[str]]:
        """Each variable's values: from the certain matches if there are any."""
        key, match = cast(Row, (subject, place)), rule.match
        rows = self._matches(match.certain).get(key) or self._matches(match.possible)[key]
        values = {}
        for index, (variable, kind) in enumerate(zip(match.variables, match.types, strict=True)):
            column = [row[index] for row in rows]
            texts = (shown(self.batch, value, kind) for value in (sorted(column) if kind in PLACE_TYPES else column))
            values[variable] = list(dict.fromkeys(filter(None, texts)))
        return values

    def _notes(self, key: Row, severity: Severity, block: tree.Block, node: tree.Located) -> tuple[str, ...]:
        notes = []
        for effect, cause in self.adjustments.get(key, ()):
            if exception := self.batch.packs.exceptions.get(cause) if effect not in ("waived", "subsumed") else None:
                law = f" ({'; '.join(exception.citations)})" if exception.citations else ""
                done = "" if effect == "noted" else f"{effect} by `{cause}`: "
                notes.append(f"{done}{exception.message}{law}")
            elif effect == "subsumed":
                notes.append(f"reported as `{cause}`")
            else:
                waivers = (*getattr(node, "metadata", ()), *block.waivers)
                notes += [
                    f"waived: {each.reason}" for each in waivers if type(each) is tree.Waiver and each.rule == cause
                ]
        if severity == "review" and self.rules[str(key[0])].severity != "review":
            unknown = block.unknown if isinstance(block, tree.Form) else []
            reasons = list(dict.fromkeys(each.reason for each in unknown if each.reason))
            in_doubt = not any(
                effect in ("perhaps lifted", "lowered to review") for effect, _ in self.adjustments.get(key, ())
            )
            notes += reasons or ["this rests on a reading that is in doubt; `--why` shows which"] * in_doubt
        return tuple(notes)

    def _add_not_checked(self, report: Report) -> None:
        reads_flows = self.batch.wants("flow", "flow_to", "flow_for", "flow_by", "flow_special", "denial")
        entries = [_unread(unit, reads_flows=reads_flows) for unit in self.units]
        lacking: dict[Row, list[str]] = defaultdict(list)
        for rule, subject, requirement in sorted(
            row for row in self.results[packs.NOT_CHECKED] if self._was_read((*row[:2], 0))
        ):
            lacking[subject, rule].append(str(requirement))
        # The pages and sites of a file's bare forms have no names to tell them apart.
        said = set()
        for subject, rule in sorted(lacking):
            document, form = self.batch.origin(subject).document, self.batch.form_name(subject)
            reason = "needs " + " and ".join(lacking[subject, rule])
            if (document, form, rule, reason) not in said:
                said.add((document, form, rule, reason))
                entries[document].append(NotChecked(self.units[document].file, form, str(rule), reason))
        report.not_checked += [entry for of_unit in entries for entry in of_unit]


def _digest(describe: Callable[[Any], str], key: Row) -> str:
    """Baselines store this, so it must not change."""
    rule, subject, place = key[:3]
    identity = f"{rule}\n{describe(place) if place else ''}\n{describe(subject)}"
    return hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:16]


def _outline_of(batch: Batch, id: int) -> str:
    """A node's shape, in which a form is known by the heading above its fields and by its button."""
    node = batch.origin(id).node
    if not isinstance(node, tree.Form):
        return _shape_of(batch, id)
    opening = takewhile(lambda item: item.role in tree.READ_ONLY_ROLES, node.items)
    heading = next((item.text for item in opening if item.role == "heading"), "")
    return " ".join([heading, *(item.text for item in node.items if item.submit)]).casefold()


def _shape_of(batch: Batch, id: int) -> str:
    """What identifies a node without its line, its name or its address."""
    node = batch.origin(id).node
    if not isinstance(node, tree.Form):
        return " ".join(words_at(node).casefold().split())
    asked = sorted({tag.name for item in node.items for tag in item.collects})
    return " ".join([*asked, *(item.text.casefold() for item in node.items if item.submit)])


def _matches_by_place(results: Results, relation: str) -> dict[Row, list[Row]]:
    index = defaultdict(list)
    for row in sorted(results[relation]):
        index[row[:2]].append(row[2:])
    return index


def _unread(unit: Unit, *, reads_flows: bool) -> list[NotChecked]:
    parts = (part for page in unit.document.pages for part in page.parts if isinstance(part, tree.Unread))
    unread: list[tuple[tree.Located, str | None, str]] = [(part, None, part.reason) for part in parts]
    unread += [(form, form.name, part.reason) for form in unit.document.forms for part in form.unread]
    unread += [(form, form.name, reason) for form in unit.document.forms for reason in _unprobed(form)]
    unread += [(policy, None, _UNREAD_FLOWS) for policy in unit.document.policies if policy.unknown and reads_flows]
    entries = [NotChecked(unit.file, form, None, why, *position_of(label_of(unit, node))) for node, form, why in unread]
    if not entries and unit.share is None and all(isinstance(block, tree.Page) for block in unit.document.blocks):
        entries.append(NotChecked(unit.file, None, None, "no form was found"))
    return entries


def _unprobed(form: tree.Form) -> list[str]:
    return [
        f"{f'`{failure.item}` in ' if failure.item else ''}form `{form.name}` {UNPROBED}: {failure.reason}"
        for failure in (form.probe.failures if form.probe else ())
    ]


def _filled(template: str, values: dict[str, list[str]]) -> str:
    def listed(match: re.Match[str]) -> str:
        return series([shortened(each, _LONGEST_VALUE) for each in values[match[1]]], "and")

    return packs.PLACEHOLDER.sub(listed, template)
