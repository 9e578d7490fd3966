"""Runs the archive frontend with the user's settings. The archives of a run are read together, as sites span them."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property

from cformc.model.settings import Settings
from cformc.model.units import Unit
from cformc.pipeline import tools
from cformc.pipeline.files import cause_of, read_bytes
from cosmic_frontends.annotators.protocol import Annotator
from cosmic_frontends.archive.entries import Entry
from cosmic_frontends.archive.formats.bodies import gunzipped
from cosmic_frontends.archive.index import Index, SiteEntries
from cosmic_frontends.archive.policies import PolicyTools
from cosmic_frontends.archive.records import DAMAGED, WHOLE_FILE, Damage, DamageError, Part
from cosmic_frontends.archive.scanning import Scanner
from cosmic_frontends.archive.sites import ArchivedSite, assemble
from cosmic_frontends.decoding import decode_html
from cosmic_frontends.html import extract_html
from cosmic_lang.cform.tree import VERSION, Document, Form, Page, Policy, Unread
from cosmic_lang.diagnostics import CformcError, Diagnostic, FatalError, Source

_MOST_DAMAGE_LISTED = 100


class ArchiveReader:
    """Reads any number of archives with one annotator and one policy reader."""

    def __init__(self, settings: Settings, annotator: Annotator) -> None:
        self._settings = settings
        self._annotator = annotator
        self.scanner = Scanner(self._extract)

    def site(self, entries: SiteEntries) -> ArchivedSite:
        """One site, put together."""
        return assemble(entries, self.scanner, self._policy_tools if entries.policy_candidates else None)

    def units(self, parts: Sequence[Part]) -> Iterator[Unit | Diagnostic]:
        """A unit for each site in each archive, and a diagnostic for whatever could not be read."""
        try:
            with closing(Index()) as index:
                yield from self._units(parts, index)
        except sqlite3.Error as error:
            message = f"cannot keep the archives' index in the temporary folder: {cause_of(error)}"
            raise CformcError(Diagnostic("unwritable-file", message, help="`TMPDIR` names another")) from None

    def _units(self, parts: Sequence[Part], index: Index) -> Iterator[Unit | Diagnostic]:
        failures: list[Diagnostic] = []
        for part in parts:
            index.add(part, self._until_failure(part, failures))
        yield from failures
        yield from damage_in(index)
        names: dict[str, Counter[str]] = {}
        for site in map(self.site, map(index.site, index.sites())):
            yield from _units_of(site, names)
            if site.policy and site.policy.loss:
                # Findings in any of the site's archives may rest on its policy.
                archives = {each.place.archive for each in (*site.policy.parts, *(page.entry for page in site.pages))}
                yield from (Diagnostic("policy-partly-read", site.policy.loss, each) for each in sorted(archives))
        heard_of = index.archives_with_pages() | {failure.file for failure in failures}
        for part in parts:
            if part.archive not in heard_of and not part.url:
                page = Page("page", [Unread("this archive holds no HTML page")])
                yield Unit(part.archive, Document([page], VERSION))

    def _extract(self, text: str, entry: Entry) -> Document:
        return extract_html(text, entry.source, annotator=self._annotator, controllers=self._settings.controllers)

    def _until_failure(self, part: Part, failures: list[Diagnostic]) -> Iterator[Entry]:
        try:
            yield from self.scanner.scan(part)
        except FatalError:
            raise
        except CformcError as error:
            failures += error.diagnostics

    @cached_property
    def _policy_tools(self) -> PolicyTools:
        if not tools.has_extra("policy"):
            # The likeliest page is then reported as a policy that could not be read.
            return PolicyTools(lambda data, name: True, _missing_extra)
        from cformc.pipeline.inputs.policies import PolicyReader
        from cosmic_frontends.policy import looks_like_policy

        return PolicyTools(looks_like_policy, PolicyReader(self._settings).read)


def joined(units: Sequence[Unit]) -> Document:
    """The sites of any number of archives as one document."""
    names: Counter[str] = Counter()
    blocks = []
    for unit in units:
        pages = {page.name: _rename(page, names) for page in unit.document.pages}
        for block in unit.document.blocks:
            if not isinstance(block, Page):
                _rename(block, names)
            blocks.append(replace(block, page=pages.get(block.page or "")) if isinstance(block, Form) else block)
    return Document(blocks, VERSION)


def damage_in(index: Index) -> Iterator[Diagnostic]:
    """The damaged records. Past the first of an archive, they are only counted."""
    counts: Counter[str] = Counter()
    for entry in index.damaged():
        counts[entry.place.archive] += 1
        if counts[entry.place.archive] <= _MOST_DAMAGE_LISTED:
            yield Damage(entry.place, entry.trouble, entry.url).diagnostic()
    for archive, count in counts.items():
        if count > _MOST_DAMAGE_LISTED:
            yield Diagnostic(DAMAGED, f"more records were not read, {count:,} in all", archive)


def _missing_extra(parts: object) -> Policy:
    raise CformcError(Diagnostic("missing-extra", "cformc's `policy` extra is not installed"))


def _units_of(site: ArchivedSite, names: dict[str, Counter[str]]) -> list[Unit]:
    """`names` has the blocks' names so far, since a name must tell a form from all others in its archive."""
    units: dict[str, Unit] = {}

    def add(entry: Entry, block: Page | Form | Policy) -> str:
        archive = entry.place.archive
        if archive not in units:
            units[archive] = Unit(archive, Document([], VERSION), page=_saved_source(entry))
        units[archive].document.blocks.append(block)
        return _rename(block, names.setdefault(archive, Counter()))

    for entry, page, forms, _ in site.pages:
        page_name = add(entry, page)
        for form in forms:
            add(entry, replace(form, page=page_name))
    for entry, page in site.gaps(damage=False):
        add(entry, page)
    if site.policy and site.policy.policy:
        add(site.policy.parts[0], site.policy.policy)
    for unit in units.values():
        unit.share = "whole site" if len(units) == 1 else "part of a site"
    return list(units.values())


def _rename(block: Page | Form | Policy, taken: Counter[str]) -> str:
    """Give a block a name that is not taken, and return it."""
    base = block.name
    while taken[block.name]:
        taken[base] += 1
        block.name = f"{base}_{taken[base]}"
    taken[block.name] += 1
    return block.name


def _saved_source(entry: Entry) -> Source | None:
    """A saved page is a file of the user's, in which findings have their lines."""
    path = entry.place.archive
    if entry.place.member == WHOLE_FILE and entry.kind == "page":
        with suppress(CformcError, DamageError):
            return Source(path, decode_html(gunzipped(read_bytes(path)), path))
    return None
