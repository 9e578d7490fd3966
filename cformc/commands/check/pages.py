"""Checks a page that is at hand: HTML text, or the snapshot of what a test has reached."""

import inspect
import json
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cformc.commands.check.concluding import conclude
from cformc.model.results import Report
from cformc.model.settings import Settings
from cformc.model.units import Unit
from cformc.pipeline.checking.checker import Checker
from cformc.pipeline.inputs.reader import InputReader
from cosmic_lang.diagnostics import CformcError, Diagnostic, FatalError

_OPERATED = "the test has operated this control, so how it was offered is unknown; check the page before that"


def check_text(text: str, name: str, settings: Settings, *, why: bool = False) -> Report:
    """Check a page's source."""
    return conclude(_checked(lambda reader: [reader.read_html(text, name)], settings, why), settings)


def check_playwright_page(page: Any, settings: Settings, *, why: bool) -> Report | Coroutine[Any, Any, Report]:
    """The report, or for a page of the async API a coroutine that gives it."""
    import asyncio

    from cosmic_frontends.browser.adapter import settled, take_snapshot

    async def prepared() -> Callable[[], Report]:
        taken = await take_snapshot(page.main_frame)
        login = await settled(page.context.storage_state()) if settings.browser.probe else None
        return partial(check_snapshot, taken, page.url, settings, login=login, why=why)

    async def aside() -> Report:
        return await asyncio.to_thread(await prepared())

    if inspect.iscoroutinefunction(page.evaluate):
        return aside()
    # The synchronous API answers at once, so the coroutine ends in its first step.
    try:
        prepared().send(None)
    except StopIteration as ended:
        check: Callable[[], Report] = ended.value
    return check()


def check_snapshot(
    taken: dict[str, Any],
    url: str,
    settings: Settings,
    *,
    login: object = None,
    why: bool = False,
    new_baseline: Path | None = None,
) -> Report:
    """Check a test's page. To be probed it is loaded afresh, with the cookies and storage in `login`."""
    from cosmic_frontends.browser import adapter
    from cosmic_frontends.browser.errors import Unreadable

    name = adapter.without_login(url)

    def read(reader: InputReader) -> list[Unit | Diagnostic]:
        try:
            document = adapter.document_of(taken, name, lambda html, _: reader.read_html(html, name).document)
        except Unreadable as trouble:
            return [Diagnostic("unreadable-page", f"could not check `{name}`: {trouble.reason}", name)]
        if settings.browser.probe and document.forms:
            try:
                adapter.adopt_probes(document, _loaded_afresh(url, login, reader).document)
            except FatalError:
                raise
            except CformcError as error:
                return [Unit(name, document), *(replace(each, file=None) for each in error.diagnostics)]
        return [Unit(name, document)]

    report, operated = _checked(read, settings, why), adapter.operated_in(taken)
    for finding in report.findings:
        if finding.severity == "review" and finding.selector in operated:
            finding.notes = (_OPERATED, *finding.notes)
    return conclude(report, settings, [name], new_baseline)


def _loaded_afresh(url: str, login: object, reader: InputReader) -> Unit:
    """In cformc's own browser, since only that can be cut off from the network."""
    if not url.startswith(("http://", "https://")):
        raise CformcError(Diagnostic("unreadable-page", f"`{url}` cannot be loaded afresh, and so cannot be probed"))
    with TemporaryDirectory(prefix="cformc-") as folder:
        browser = replace(reader.settings.browser, obey_robots=False)
        if login:
            browser = replace(browser, storage_state=Path(folder, "login.json"))
            Path(folder, "login.json").write_text(json.dumps(login), encoding="utf-8")
        return InputReader(replace(reader.settings, browser=browser), reader.packs).read(url)


def _checked(read: Callable[[InputReader], list[Unit | Diagnostic]], settings: Settings, why: bool) -> Report:
    checker = Checker(settings)
    reader = InputReader(settings, checker.packs)
    units = read(reader)
    policy, problems = reader.policy_or_problems()
    return replace(checker.check([*problems, *units], policy=policy, why=why), reader=reader.annotator.name)
