"""What a pack's source says of its rules, gathered for `rules`, `explain` and the rule reference."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from cformc.model.settings import Settings
from cformc.pipeline.packs.compiling import open_library
from cformc.pipeline.packs.registry import PackRegistry
from cosmic_lang.crule import tree
from cosmic_lang.crule.compiler import Library
from cosmic_lang.crule.compiler.model import Definition, Exemption, File, Package, Rule, uses
from cosmic_lang.crule.printer import print_parts
from cosmic_lang.diagnostics import CformcError, Diagnostic, did_you_mean
from cosmic_lang.packs import PLACEHOLDER


class Example(NamedTuple):
    """One of a rule's tests."""

    title: str
    source: str
    fires: bool


def library_for(settings: Settings, *, everything: bool) -> Library:
    """The packs of the settings, and with `everything` also the built-in and installed ones."""
    library = open_library(settings)
    others = [
        name for name in PackRegistry().packs() if everything and name not in (each.name for each in library.active)
    ]
    return open_library(replace(settings, packs=(*settings.packs, *others))) if others else library


def find(library: Library, name: str) -> Rule | Exemption:
    """A rule or an exception by its id, or by its bare name in the first pack that has it."""
    entries: list[Rule | Exemption] = []
    for package in library.active:
        entries += [*package.rules.values(), *package.exceptions.values()]
    for entry in entries:
        if name.casefold() in (entry.id.casefold(), entry.match.name.casefold()):
            return entry
    known = [each.id if "/" in name else each.match.name for each in entries]
    help = did_you_mean(name, known) or "`cformc rules` lists them; a pack of your own needs `--pack ./FOLDER`"
    raise CformcError(Diagnostic("unknown-rule", f"unknown rule `{name}`", help=help))


def paragraphs(entry: Rule | Exemption) -> list[str]:
    """Its documentation. An adopted rule without any has that of its original."""
    doc = entry.declaration.doc
    if not doc and isinstance(entry, Rule) and entry.adopted:
        return paragraphs(entry.adopted)
    return [" ".join(paragraph.split()) for paragraph in doc.split("\n\n") if paragraph.strip()]


def description(entry: Rule | Exemption) -> list[str]:
    """Its paragraphs, or failing those its message, without the variables."""
    return paragraphs(entry) or [PLACEHOLDER.sub("…", entry.message).strip() or entry.match.name]


def notice(package: Package) -> str:
    """The date of a pack's law, and what it warns of. Empty if it says neither."""
    return " ".join([*(f"The law {law}." for law in package.about("law")), *package.about("notice")])


def logic(entry: Rule | Exemption) -> str:
    """Its conditions and effects, as source."""
    own = print_parts([part for part in entry.declaration.parts if not isinstance(part, tree.Prose)])
    return own + logic(entry.adopted) if isinstance(entry, Rule) and entry.adopted else own


def terms(entry: Rule | Exemption) -> list[Definition]:
    """The documented relations that its conditions use."""
    parts = [entry.match, *([entry.applies] if isinstance(entry, Rule) and entry.applies else [])]
    used = (atom.relation for part in parts for body in part.bodies for atom, _ in uses(body.formula))
    return [relation for relation in dict.fromkeys(used) if relation.doc]


def exceptions_to(library: Library, rule: Rule) -> Iterator[tuple[Exemption, str]]:
    """Each exception that bears on a rule, and what it does."""
    for package in library.active:
        for exception in package.exceptions.values():
            for effect, target in exception.effects:
                if target is rule:
                    yield exception, {"lift": "lifts it", "note": "adds a note"}.get(effect, f"lowers it to {effect}")


def examples(library: Library, entry: Rule | Exemption) -> list[Example]:
    """From the tests in its file: the first in which it fires, and the first in which it does not."""
    file = _file_of(library, entry)
    found: dict[bool, Example] = {}
    for test in (each for each in file.module.declarations if isinstance(each, tree.Test)):
        expected = [
            part.rule.name for part in test.parts if isinstance(part, tree.Expect) and part.rule and not part.absent
        ]
        fires = entry.match.name in expected or entry.id in expected
        if fires or not expected or isinstance(entry, Exemption):
            found.setdefault(fires, Example(test.name.name, print_parts(test.parts), fires))
    return [found[fires] for fires in (True, False) if fires in found]


def _file_of(library: Library, entry: Rule | Exemption) -> File:
    files = library.packages[entry.match.package].files
    return next(file for file in files if any(each is entry.declaration for each in file.module.declarations))
