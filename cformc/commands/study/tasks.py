"""What `cformc study` can be asked to do, a method each."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cformc.commands.study import running, site_folders
from cformc.commands.study.archives.inputs import Inputs, archive_inputs
from cformc.commands.study.lists.sites import SiteList, read_sites
from cformc.commands.study.site_checker import SiteChecker, with_study_rules
from cformc.commands.study.validation.sample import FORMS_FILE, LABELS_FILE, write_sample
from cformc.commands.study.validation.scores import validate
from cformc.model.audit import UNREAD, lost_a_part
from cformc.model.exit_status import INTERRUPTED, TROUBLE, exit_status
from cformc.model.settings import Settings
from cformc.model.study import PENDING, Sample
from cformc.pipeline import tools
from cformc.pipeline.statistics.figures import Figures, measure
from cformc.pipeline.statistics.sampling import head_of_list
from cformc.pipeline.store import STORE_FILE, Store, WritableStore, sole_writer
from cformc.reports.study import folder
from cformc.reports.study.text import figures_text, validation_text
from cformc.reports.terminal import progress, show_problems
from cformc.reports.terminal_text import counted, printable
from cosmic_lang.diagnostics import CformcError, Diagnostic

_SHOWN_BAD_ROWS = 100
_SHOWN_CATEGORIES = 3


class InputChoices(NamedTuple):
    """What of its inputs a run takes."""

    sample: Sample
    base: str | None = None
    """Where the paths of a list of archives begin."""
    only: str | None = None
    """A list of the sites to take from archives."""


class Study:
    """The study in one folder. A method that returns a number returns the exit status."""

    def __init__(self, out: Path, settings: Settings, *, packs_named: bool, anonymous: bool) -> None:
        self._path = out / STORE_FILE
        self._settings = settings
        self._packs_named = packs_named
        self._anonymous = anonymous

    def run(self, targets: Sequence[str], choices: running.CrawlChoices, scope: InputChoices) -> int:
        """Begin or resume the study, of a list of sites or of archives."""
        inputs = archive_inputs(targets, scope.base, self._path.parent)
        if inputs is not None:
            return self._read_archives(inputs, choices, scope)
        for flag, value in (("--render", choices.render), ("--base", scope.base), ("--only", scope.only)):
            if value:
                raise CformcError(Diagnostic("bad-option", f"`{flag}` is for archives, and `{targets[0]}` lists sites"))
        return self.crawl(targets[0], choices, sample=scope.sample)

    def crawl(
        self, sites: str | None, choices: running.CrawlChoices, *, sample: Sample | None = None, retry: bool = False
    ) -> int:
        """Visit what is still to visit, and with `retry`, what did not go well."""
        listed = _read_list(sites)
        with self._running(create=listed is not None, of_archives=False, sample=sample) as (store, site_checker):
            _take_list(store, listed)
            head = head_of_list(store, store.sample().first)
            addresses = [address for address, site in head.items() if site is None]
            addresses += [address for address in store.worth_retrying() if address in head] if retry else []
            if done := len(head) - len(addresses):
                progress(f"{counted(done, 'address', 'addresses')} done before, {len(addresses):,} to visit")
            try:
                has_failed = bool(addresses) and running.visit_sites(store, site_checker, addresses, choices)
            except KeyboardInterrupt:
                return _interrupted()
            status = self._report(store, listed)
        return TROUBLE if has_failed else status

    def recheck(self, sites: str | None) -> int:
        """Run the packs over what is stored."""
        listed = _read_list(sites)
        with self._writing() as store:
            if listed:
                _require_kind(store, of_archives=False)
            running.recheck(store, self._site_checker(store))
            _take_list(store, listed)
            return self._report(store, listed)

    def report(self, sample: Sample | None = None) -> int:
        """Write the reports of the study as it stands, even while it runs, and perhaps of another sample."""
        with Store.open(self._path) as store, store.under_one_set_of_rules():
            if self._packs_named or self._settings.select or self._settings.ignore:
                self._unchanged_site_checker(store)
            return self._report(store, None, sample)

    def export(self, name: str) -> None:
        """Write one site's folder."""
        with Store.open(self._path) as store:
            site = site_folders.find_site(store, name)
            for path in site_folders.export_site(store, self._unchanged_site_checker(store), site):
                progress(f"edits that were not stored are kept in {path}")
            print(printable(str(site_folders.folder_of(store, site) / folder.PAGE_FILE)))

    def correct(self, name: str) -> None:
        """Store the edits to one site's folder."""
        with self._writing() as store:
            site = site_folders.find_site(store, name)
            changed = site_folders.correct_site(store, self._unchanged_site_checker(store), site)
            progress(
                f"stored the changes to {', '.join(changed)}" if changed else "no file differs from the stored one"
            )
            self._report(store, None)

    def sample(self, size: int, seed: int) -> None:
        """Write forms to label."""
        with Store.open(self._path) as store:
            place, drawn = write_sample(store, self._unchanged_site_checker(store), size, seed)
        progress(f"drew {counted(drawn, 'form')}: read {FORMS_FILE}, and give each labeller a copy of {LABELS_FILE}")
        print(printable(str(place)))

    def score(self, sheets: Sequence[Path]) -> None:
        """Score the labels that came back."""
        with Store.open(self._path) as store, store.under_one_set_of_rules():
            validation, warnings = validate(store, self._unchanged_site_checker(store), sheets)
            folder.write_validation(store, validation)
        show_problems(warnings)
        sys.stdout.write(validation_text(validation))

    def _read_archives(self, inputs: Inputs, choices: running.CrawlChoices, scope: InputChoices) -> int:
        show_problems(inputs.problems[:_SHOWN_BAD_ROWS])
        listed = _read_list(scope.only)
        tools.require_extra("study")
        from cformc.commands.study.archives.passes import read_archives

        with self._running(create=True, of_archives=True, sample=scope.sample) as (store, site_checker):
            try:
                problems = read_archives(store, site_checker, inputs.parts, listed.entries if listed else None, choices)
            except KeyboardInterrupt:
                return _interrupted()
            show_problems(problems[:_SHOWN_BAD_ROWS])
            if others := len(problems[_SHOWN_BAD_ROWS:]):
                progress(f"and {counted(others, 'more problem')}")
            status = self._report(store, listed)
        return TROUBLE if inputs.problems else status

    @contextmanager
    def _running(
        self, *, create: bool, of_archives: bool, sample: Sample | None
    ) -> Iterator[tuple[WritableStore, SiteChecker]]:
        if create and not self._path.exists():
            # Whatever would stop the study should do so before there is one.
            tools.require_extra("study")
            SiteChecker(self._settings)
        with self._writing(create=create) as store:
            _require_kind(store, of_archives=of_archives)
            site_checker = self._site_checker(store)
            if store.visited():
                site_checker.require_unchanged(store)
            site_checker.adopt(store)
            if sample is not None:
                store.remember({"sample": sample})
            yield store, site_checker

    @contextmanager
    def _writing(self, *, create: bool = False) -> Iterator[WritableStore]:
        if not create:
            with Store.open(self._path):
                pass
        with sole_writer(self._path.parent), WritableStore.open_or_create(self._path) as store:
            yield store

    def _site_checker(self, store: Store) -> SiteChecker:
        return SiteChecker(with_study_rules(self._settings, store, packs_named=self._packs_named))

    def _unchanged_site_checker(self, store: Store) -> SiteChecker:
        site_checker = self._site_checker(store)
        site_checker.require_unchanged(store)
        return site_checker

    def _report(self, store: Store, listed: SiteList | None, sample: Sample | None = None) -> int:
        figures = measure(store, sample)
        was_anonymous = folder.is_anonymous(self._path.parent)
        folder.write_reports(store, figures, anonymous=self._anonymous)
        print(figures_text(figures), end="", flush=True)
        if was_anonymous and not self._anonymous:
            progress("the reports were anonymous, and now name the sites: `--anonymous` takes the names out again")
        progress(f"the report is {self._path.parent / folder.PAGE_FILE}")
        if retryable := len(store.worth_retrying()):
            progress(f"`cformc study retry` would visit {counted(retryable, 'address', 'addresses')} again")
        bad_rows = sum(problem.severity == "error" for problem in listed.problems) if listed else 0
        if bad_rows:
            progress(f"{counted(bad_rows, 'row')} of the list gave no address")
        return TROUBLE if bad_rows else _status(store, figures, self._settings)


def _interrupted() -> int:
    progress("interrupted: every finished site is kept, and the same command resumes")
    return INTERRUPTED


def _require_kind(store: Store, *, of_archives: bool) -> None:
    """Sites that were crawled and sites that were captured are not measured alike."""
    if store.is_of_archives() and not of_archives:
        help = "give its archives again, to read what is left of them; or choose another `--out`"
        raise CformcError(
            Diagnostic("bad-option", f"`{store.path}` is a study of archives, and visits no site", help=help)
        )
    if of_archives and store.count_listed() and not store.is_of_archives():
        message = f"`{store.path}` is a study of live sites, and takes no archives"
        raise CformcError(Diagnostic("bad-option", message, help="choose another `--out`"))


def _read_list(path: str | None) -> SiteList | None:
    if path is None:
        return None
    listed = read_sites(path)
    show_problems(listed.problems[:_SHOWN_BAD_ROWS])
    if others := listed.problems[_SHOWN_BAD_ROWS:]:
        progress(f"these lines have no address either: {', '.join(str(problem.line) for problem in others)}")
    progress(f"{path}: {_described(listed)}")
    return listed


def _described(listed: SiteList) -> str:
    """It names some categories, since their column may have been guessed."""
    categories = Counter(category for entry in listed.entries for category in entry.categories)
    examples = ", ".join(f"`{name}`" for name, _ in categories.most_common(_SHOWN_CATEGORIES))
    facts = [
        counted(len(listed.entries), "address", "addresses"),
        counted(listed.repeated, "repeated row") * bool(listed.repeated),
        counted(len(categories), "category", "categories") + f" such as {examples}" * bool(categories),
    ]
    return ", ".join(filter(None, facts))


def _take_list(store: WritableStore, listed: SiteList | None) -> None:
    if listed and (dropped := store.set_list(listed.entries)):
        progress(f"kept, but not on this list and so not counted: {counted(dropped, 'earlier visit')}")


def _status(store: Store, figures: Figures, settings: Settings) -> int:
    """As for `check`, with sites for inputs."""
    if any(figures.outcomes[outcome] for outcome in (*UNREAD, PENDING)):
        return TROUBLE
    if any(lost_a_part(each.site.reason) for each in figures.sites):
        return TROUBLE
    if any(figures.coverage.get(key) for key in ("archives_failed", "parts_left", "sites_outdated", "records_damaged")):
        return TROUBLE
    if not (figures.coverage["consent_forms"] or figures.coverage["other_forms"] or settings.allow_empty):
        return TROUBLE
    reports = (store.check(each.site.address).report for each in figures.sites)
    lenient = replace(settings, allow_empty=True)
    return max((exit_status(report, lenient) for report in reports), default=TROUBLE)
