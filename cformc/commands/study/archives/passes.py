"""The two passes over a study's archives. What each has finished is in the index, and is not done again."""

import json
import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property, partial

from cformc.commands.study.archives import worker
from cformc.commands.study.archives.audits import in_utc, loss_of
from cformc.commands.study.archives.mapping import mapped
from cformc.commands.study.crawling.cluster import Client, connected, default_workers
from cformc.commands.study.crawling.dispatch import Dispatcher
from cformc.commands.study.crawling.job import Job, failure
from cformc.commands.study.crawling.replayed import Replayed
from cformc.commands.study.progress import progress_bar, tell
from cformc.commands.study.running import CrawlChoices, browser_method
from cformc.commands.study.site_checker import SiteChecker
from cformc.model.audit import SiteAudit, lost_a_part
from cformc.model.study import Listed, SiteResult
from cformc.pipeline import cache
from cformc.pipeline.files import cause_of
from cformc.pipeline.inputs.archives import damage_in
from cformc.pipeline.inputs.formats import is_url
from cformc.pipeline.statistics.sampling import head_of_list, unvisited
from cformc.pipeline.store import WritableStore
from cformc.reports.terminal_text import counted
from cosmic_frontends.archive.formats.reading import PART_BYTES, divide, read_part
from cosmic_frontends.archive.index import Index, SiteEntries
from cosmic_frontends.archive.records import DAMAGED, Damage, Part, everything
from cosmic_frontends.browser.results import LOST_POLICY
from cosmic_frontends.net.urls import Site, normalise, start_address
from cosmic_lang import __version__
from cosmic_lang.diagnostics import CformcError, Diagnostic

INDEX_FILE = "archives.sqlite"
_MOST_FILES_IN_A_TASK = 100
_MOST_PAGES_IN_A_TASK = 150
_KILLED = "the workers that read it died"

_Checked = tuple[str, SiteAudit, SiteResult]


def read_archives(
    store: WritableStore,
    site_checker: SiteChecker,
    archives: Sequence[Part],
    listed: Sequence[Listed] | None,
    choices: CrawlChoices,
) -> list[Diagnostic]:
    """Bring a study up to date with its archives, or with the `listed` sites in them. Returns what was not read."""
    path = str(store.path.with_name(INDEX_FILE))
    try:
        with closing(Index(path)) as index, ExitStack() as stack:
            passes = _Passes(store, site_checker, index, choices, stack)
            problems = passes.scan(archives)
            passes.check(listed)
            return [*problems, *damage_in(index)]
    except sqlite3.Error as error:
        help = "if the disk is full, make room; if the file is damaged, delete it, and the archives are read again"
        raise CformcError(Diagnostic("unwritable-file", f"cannot use `{path}`: {cause_of(error)}", help=help)) from None


class _Passes:
    def __init__(
        self, store: WritableStore, site_checker: SiteChecker, index: Index, choices: CrawlChoices, stack: ExitStack
    ) -> None:
        self._store, self._site_checker, self._index = store, site_checker, index
        self._choices, self._stack = choices, stack
        settings = site_checker.settings
        # No site is spared by a pause or by its robots.txt when it is not there.
        settings = replace(settings, browser=replace(settings.browser, delay=0, obey_robots=False, proxy=None))
        self._job = Job.packed(settings, site_checker.checker.packs.frontend_data, choices.time_limit)
        self._method = {"pages_from": "archives, read without a browser"}
        if choices.render:
            self._method = browser_method(settings, choices) | {"pages_from": "archives, replayed in a browser"}

    @cached_property
    def _client(self) -> Client:
        """Started only if there is work."""
        return self._stack.enter_context(connected(self._choices.scheduler, self._choices.workers or default_workers()))

    def scan(self, archives: Sequence[Part]) -> list[Diagnostic]:
        """The first pass. Returns why some archives could not be read: the next run tries those again."""
        job = self._job
        reader = cache.digest(__version__, job.settings.annotator, job.settings.controllers, job.languages)
        stamps = {each.archive: stamp for each in archives if (stamp := _stamp(each, reader))}
        # A stamp's first word is the reader's, and the rest the file's.
        stored = {name: stamp.partition(" ")[2] for name, stamp in self._index.stamps().items()}
        changed = {name for name in stamps.keys() & stored.keys() if stamps[name].partition(" ")[2] != stored[name]}
        failures = {
            each.archive: _kept(each.archive)
            for each in archives
            if each.archive in changed and _has_lost_pages(each, self._index.pages_in(each.archive))
        }
        self._index.forget_changed({name: stamp for name, stamp in stamps.items() if name not in failures})
        if earlier := self._index.archives() - {each.archive for each in archives}:
            tell(f"still in the study from earlier runs: {counted(len(earlier), 'archive')}")
        parts: list[Part] = []
        for archive in [each for each in archives if each.archive not in failures]:
            try:
                parts += divide(archive)
            except CformcError as error:
                failures[archive.archive] = error.diagnostics[0]
        left = self._index.left_of(parts)
        self._note(archives, failures, len(left))
        if len(left) < len(parts):
            tell(f"{counted(len(parts) - len(left), 'part')} of the archives read before, {len(left):,} to read")
        with progress_bar(len(parts), len(parts) - len(left)) as bar:
            work = partial(worker.scan, job.to_json())
            for batch, results in mapped(self._client, work, _by_size(left)) if left else ():
                killed = Diagnostic("unreadable-file", f"cannot read `{batch[0].archive}`: {_KILLED}", batch[0].archive)
                for part, entries, problem in results or [worker.Scanned(batch[0], [], killed)]:
                    if problem:
                        failures[part.archive] = problem
                    else:
                        self._index.add(part, entries, stamps.get(part.archive, ""))
                bar.update(len(batch))
                records = counted(sum(len(each.entries) for each in results or ()), "record")
                tell(f"{batch[0].archive if len(batch) == 1 else counted(len(batch), 'file')}  {records}", bar)
        self._note(archives, failures, 0)
        return list(failures.values())

    def check(self, listed: Sequence[Listed] | None) -> None:
        """The second pass."""
        store, sites = self._store, self._index.sites()
        store.set_list([Listed(site) for site in sites] if listed is None else _among(listed, set(sites)))
        self._index.begin(json.dumps(self._method))
        # A site that has changed with the archives is read again, unless a person has corrected it.
        outdated = set(store.visited()) - self._index.finished() - store.corrected()
        counted_sites = head_of_list(store, store.sample().first)
        store.forget(outdated.difference(counted_sites))
        outdated.intersection_update(counted_sites)
        self._note_outdated(outdated)
        left = [*sorted(outdated), *unvisited(store, store.sample().first)]
        while left:
            store.note_method(self._method)
            with progress_bar(len(left)) as bar:
                for batch in self._rendered(left) if self._choices.render else self._read(left):
                    self._save(batch, outdated)
                    bar.update(len(batch))
                    forms = counted(sum(len(result.report.forms) for *_, result in batch), "form")
                    tell(f"{batch[0][0] if len(batch) == 1 else counted(len(batch), 'site')}  {forms}", bar)
            left = unvisited(store, store.sample().first)
        if self._index.finished().issuperset(store.visited()):
            store.set_method(self._method)

    def _save(self, batch: Sequence[_Checked], outdated: set[str]) -> None:
        """An outdated site stays until there is something better, so a run that breaks off costs nothing."""
        store = self._store
        with store.transaction():
            for site, audit, result in batch:
                if site in outdated and _is_worse(audit, store.check(site)):
                    tell(f"{site}  kept as read earlier, since {audit.reason}")
                    continue
                if site in outdated:
                    outdated.remove(site)
                    store.forget([site])
                store.save(site, audit, result)
            self._note_outdated(outdated)
        self._index.finish(site for site, audit, _ in batch if not lost_a_part(audit.reason))

    def _note_outdated(self, sites: set[str]) -> None:
        self._store.remember({"records": self._store.setting("records") | {"sites_outdated": len(sites)}})

    def _read(self, sites: Iterable[str]) -> Iterator[list[_Checked]]:
        work = partial(worker.check, self._job.to_json(), worker.packed_packs(self._site_checker.checker.packs))
        for batch, results in mapped(self._client, work, _by_pages(map(self._index.site, sites))):
            if results is None:
                audit = replace(failure(batch[0].first.url, _KILLED), site=batch[0].site)
                results = [(audit, self._site_checker.check(audit))]
            yield [(audit.site, audit, result) for audit, result in results]

    def _rendered(self, sites: Sequence[str]) -> Iterator[list[_Checked]]:
        entries = {
            each.first.url: each._replace(read=[], policy_candidates=[]) for each in map(self._index.site, sites)
        }
        # Nothing of these was captured that a browser could show.
        yield from self._read(each.site for each in entries.values() if not each.pages)

        def request(url: str) -> str:
            return Replayed(entries[url].site, url, self._index.for_replay(entries[url].site)).to_json()

        urls = [url for url, each in entries.items() if each.pages]
        for url, audit in Dispatcher(self._client, self._job, urls, tell, request).results():
            site, first = entries[url].site, entries[url].first
            audit = replace(
                audit, site=site, started=in_utc(first.time), reason=audit.reason or loss_of(entries[url].lost)
            )
            yield [(site, audit, self._site_checker.check(audit))]

    def _note(self, archives: Sequence[Part], failures: dict[str, Diagnostic], left: int) -> None:
        kinds = Counter(self._index.counts())
        names = self._index.archives() | {each.archive for each in archives}
        counts = {"archives": len(names), "archives_failed": len(failures), "parts_left": left}
        counts |= {"records": kinds.total(), "records_damaged": kinds["damaged"]}
        self._store.remember({"records": (self._store.setting("records") or {}) | counts})


def _stamp(archive: Part, reader: str) -> str | None:
    """Changes when an archive must be read again. One by HTTP is taken never to change, and a missing one has none."""
    if is_url(archive.archive):
        return reader
    try:
        status = os.stat(archive.archive)
    except OSError:
        return None
    return f"{reader} {status.st_size} {status.st_mtime_ns} {archive.url}"


def _has_lost_pages(archive: Part, earlier: Sequence[str]) -> bool:
    """Whether a file is damaged and lacks pages that it had, as after a bad copy. One that only grew lacks none."""
    missing, is_damaged = Counter(earlier), False
    try:
        for record in read_part(archive, everything) if earlier else ():
            if isinstance(record, Damage):
                is_damaged = True
            else:
                missing[normalise(record.url) or ""] -= 1
    except CformcError:
        return True
    return is_damaged and bool(+missing)


def _is_worse(later: SiteAudit, earlier: SiteResult) -> bool:
    """Whether a site's stored consent forms or policy would give way to a model's refusal."""
    if not lost_a_part(later.reason) or lost_a_part(earlier.reason):
        return False
    had_policy = earlier.outcome == "audited" and (later.reason or "").startswith(LOST_POLICY)
    return had_policy or any(form.consent_form for form in earlier.report.forms)


def _kept(archive: str) -> Diagnostic:
    message = f"`{archive}` is damaged and has lost pages, so what was read of it earlier is kept"
    return Diagnostic(DAMAGED, message, archive, help=f"restore it, or delete `{INDEX_FILE}` to read it as it is")


def _by_size(parts: Iterable[Part]) -> Iterator[list[Part]]:
    """Small files go together."""
    batch, size = list[Part](), 0
    for part in parts:
        batch.append(part)
        try:
            size += (part.end or os.path.getsize(part.archive)) - part.start
        except OSError:
            size = PART_BYTES
        if size >= PART_BYTES or len(batch) == _MOST_FILES_IN_A_TASK:
            yield batch
            batch, size = [], 0
    yield from [batch] if batch else []


def _by_pages(sites: Iterable[SiteEntries]) -> Iterator[list[SiteEntries]]:
    """Enough sites that the rules' fixed cost is shared."""
    batch, pages = list[SiteEntries](), 0
    for site in sites:
        batch.append(site)
        pages += 1 + len(site.read) + len(site.policy_candidates)
        if pages >= _MOST_PAGES_IN_A_TASK:
            yield batch
            batch, pages = [], 0
    yield from [batch] if batch else []


def _among(listed: Sequence[Listed], sites: set[str]) -> list[Listed]:
    """The listed sites that the archives hold, with their ranks and categories."""
    found: dict[str, Listed] = {}
    for entry in listed:
        if (site := str(Site.of(start_address(entry.address)))) in sites:
            earlier = found.get(site, entry)
            found[site] = Listed(site, tuple(sorted({*earlier.categories, *entry.categories})), earlier.rank)
    tell(f"{len(found):,} of the {counted(len(sites), 'site')} in the archives are on the list")
    return list(found.values())
