"""Takes each input to the frontend that can read it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING

from cformc.model.packs import LoadedPacks
from cformc.model.settings import Settings
from cformc.model.units import Unit, cform_unit
from cformc.pipeline import tools
from cformc.pipeline.files import STDIN, read_bytes, read_text
from cformc.pipeline.inputs import captures, large_files
from cformc.pipeline.inputs.formats import CFORM, PAGES, STORE, is_url, looks_like_cform
from cformc.pipeline.inputs.sniffing import may_hold_form, reason_not_to_parse
from cosmic_frontends.archive.records import Part
from cosmic_frontends.decoding import decode_html, decode_text, saved_parts
from cosmic_lang.cform.tree import VERSION, Document, Page, Unread
from cosmic_lang.diagnostics import CformcError, Diagnostic, FatalError, Source

if TYPE_CHECKING:
    from cosmic_frontends.annotators.protocol import Annotator
    from cosmic_frontends.llm import ModelClient


_IMAGES = (".png", ".jpg", ".jpeg", ".webp")
_IMAGE_START = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|RIFF....WEBP", re.DOTALL)
_BARE_ADDRESS = re.compile(r"(?:www\.[\w.-]+|localhost|[\w.-]+:\d+|[\w.-]+\.(?:com|org|net|io|[a-z]{2}))(?:/.*)?", re.I)


class InputReader:
    """Reads files, folders, standard input and live pages."""

    def __init__(self, settings: Settings, packs: LoadedPacks, *, unnamed_sites: bool = False) -> None:
        """With `unnamed_sites`, a folder with an `index.html` is one site, as a mirror always is."""
        self._unnamed_sites = unnamed_sites
        self.settings = settings
        self.packs = packs

    @cached_property
    def annotator(self) -> Annotator:
        """Made on first use: .cform files need none."""
        return tools.annotator(self.settings, self.packs.frontend_data, self.client)

    @cached_property
    def client(self) -> ModelClient | None:
        """The model client, if the settings ask for one."""
        return tools.model_client(self.settings) if self.settings.annotator == "llm" else None

    def usage(self) -> str | None:
        """The tokens that reading has cost, if it asked a model."""
        client = vars(self).get("client")
        return str(client.usage) if client else None

    def read_all(self, targets: Iterable[str | os.PathLike[str]]) -> Iterator[Unit | Diagnostic]:
        """A unit for each input, once, and diagnostics in place of one that cannot be read."""
        files, parts = self.plan(targets)
        return chain(self.read_expanded(files), self.read_archives(parts))

    def plan(self, targets: Iterable[str | os.PathLike[str]]) -> tuple[list[tuple[str, bool]], list[Part]]:
        """The inputs that are read alone, as `expand` gives them, and the archives and saved sites."""
        inputs: dict[str, tuple[str, bool] | Part] = {}
        for target in (os.fspath(each) for each in targets):
            found: Iterable[Part | str] = [Part(target) if captures.is_archive(target) else target]
            if is_folder := not is_url(target) and os.path.isdir(target):
                files = self._walk(target, captures.is_capture)
                found = captures.sorted_out(target, files, unnamed_sites=self._unnamed_sites)
            for each in found:
                name = each.archive if isinstance(each, Part) else each
                identity = name if is_url(name) else os.path.abspath(name)
                inputs.setdefault(identity, each if isinstance(each, Part) else (name, is_folder))
        parts = [each for each in inputs.values() if isinstance(each, Part)]
        return [each for each in inputs.values() if not isinstance(each, Part)], parts

    def read_archives(self, parts: Sequence[Part]) -> Iterator[Unit | Diagnostic]:
        """The sites of the archives that `plan` gave."""
        if parts:
            from cformc.pipeline.inputs.archives import ArchiveReader

            yield from ArchiveReader(self.settings, self.annotator).units(parts)

    def read_expanded(self, inputs: Iterable[tuple[str, bool]]) -> Iterator[Unit | Diagnostic]:
        """The same, for what `expand` gave."""
        for is_live, group in groupby(inputs, key=lambda each: is_url(each[0])):
            if is_live:
                yield from self._read_live([name for name, _ in group])
            else:
                yield from (each for name, found in group for each in self._read_one(name, found))

    def _read_live(self, urls: Sequence[str]) -> Iterator[Unit | Diagnostic]:
        """The pages share a browser, and nothing in it."""
        from cformc.pipeline.inputs.auditor import Auditor, open_browser

        with ExitStack() as stack:
            browser = None
            for url in urls:
                try:
                    self.settings.browser.for_site(url)
                    if browser is None:
                        browser = stack.enter_context(open_browser(self.settings))
                        browser.warm_up()
                    yield Auditor(self.settings, annotator=self.annotator).read_page(url, browser)
                except FatalError:
                    raise
                except CformcError as error:
                    yield from (each if each.file else replace(each, file=url) for each in error.diagnostics)

    def _read_one(self, name: str, found: bool) -> Iterator[Unit | Diagnostic]:
        try:
            if name.lower().endswith(STORE):
                from cformc.pipeline.store import stored_units

                yield from stored_units(Path(name))
            elif (data := self.wanted_bytes(name, found)) is not None:
                yield from self._units(data, name)
        except FatalError:
            raise
        except CformcError as error:
            yield from (each if each.file else replace(each, file=name) for each in error.diagnostics)

    def expand(self, targets: Iterable[str | os.PathLike[str]]) -> Iterator[tuple[str, bool]]:
        """Each input once, with folders replaced by their files, and whether it was found in one."""
        seen: set[str] = set()
        for target in (os.fspath(each) for each in targets):
            is_folder = not is_url(target) and os.path.isdir(target)
            for name in self._walk(target) if is_folder else [target]:
                identity = name if is_url(name) else os.path.abspath(name)
                if identity not in seen:
                    seen.add(identity)
                    yield name, is_folder

    def wanted_bytes(self, name: str, found: bool) -> bytes | None:
        """A file's content. Of those `found` in a folder, our own reports are left out."""
        data = _read_input(name)
        return None if found and captures.is_own_report(data) else data

    def read(self, target: str) -> Unit:
        """One file, standard input or live page."""
        if not is_url(target):
            return self.read_data(_read_input(target), target)
        read = list(self._read_live([target]))
        if isinstance(read[0], Unit):
            return read[0]
        raise CformcError(*(each for each in read if isinstance(each, Diagnostic)))

    def read_data(self, data: bytes, name: str) -> Unit:
        """By the name's ending, or where that says nothing, by the content."""
        data = captures.page_content(data, name)
        suffix = os.path.splitext(name.lower().removesuffix(".gz"))[1]
        if suffix == CFORM:
            return cform_unit(decode_text(data, name), name)
        if suffix == ".crule":
            help = f"test it with `cformc test {name}`, or use it with `--pack`"
            raise CformcError(Diagnostic("not-a-form", f"`{name}` holds rules, not forms", name, help=help))
        if suffix in _IMAGES or _IMAGE_START.match(data):
            return self._screenshot(data, name)
        if data.startswith(b"%PDF"):
            help = "a privacy policy goes after `--policy`, or to `cformc policy`"
            raise CformcError(Diagnostic("not-a-form", f"`{name}` is a PDF file, not a page", name, help=help))
        text = decode_html(data, name)
        if reason := reason_not_to_parse(name, text):
            return Unit(name, Document([Page("page", [Unread(reason)], source=name)], VERSION))
        if suffix not in PAGES and (looks_like_cform(text) or (name == STDIN and "<" not in text)):
            return cform_unit(decode_text(data, name), name)
        return self.read_html(text, name, saved_parts(data))

    def read_html(self, text: str, name: str, resources: Mapping[str, str] | None = None) -> Unit:
        """A page's decoded source, and the frames and style sheets that were saved with it."""
        from cosmic_frontends.html import extract_html

        controllers = self.settings.controllers
        document = extract_html(text, name, annotator=self.annotator, controllers=controllers, resources=resources)
        return Unit(name, document, page=Source(name, text))

    def read_policy(self) -> Unit | None:
        """The policy that the settings name, if any."""
        target = self.settings.policy
        if target is None:
            return None
        if target.lower().endswith(CFORM) and not is_url(target):
            unit = cform_unit(read_text(target), target)
            if not unit.document.policies and not unit.syntax_errors:
                raise CformcError(Diagnostic("not-a-policy", f"`{target}` has no policy block", target))
            return unit
        tools.require_extra("policy")
        from cformc.pipeline.inputs.policies import load_policy

        return load_policy(target, self.settings)

    def policy_or_problems(self) -> tuple[Unit | None, list[Diagnostic]]:
        """The same, for a run that checks its forms even if the policy cannot be read."""
        try:
            return self.read_policy(), []
        except FatalError:
            raise
        except CformcError as error:
            return None, list(error.diagnostics)

    def _units(self, data: bytes, name: str) -> Iterable[Unit]:
        if not name.lower().endswith(CFORM):
            return [self.read_data(data, name)]
        text = decode_text(data, name)
        return large_files.parts_of(text, name) if large_files.is_divisible(text) else [cform_unit(text, name)]

    def _screenshot(self, data: bytes, name: str) -> Unit:
        tools.require_extra("vision")
        from cosmic_frontends.vision import extract_screenshot

        controllers = self.settings.controllers
        return Unit(
            name, extract_screenshot(data, name, annotator=self.annotator, client=self.client, controllers=controllers)
        )

    def _walk(self, folder: str, also: Callable[[Path], bool] = lambda _: False) -> list[str]:
        from cformc.pipeline.inputs.walking import files_in
        from cformc.pipeline.store import STORE_FILE

        # A study's folder also holds exports of what its store has.
        if os.path.isfile(store := os.path.join(folder, STORE_FILE)):
            return [store]
        exclude, base = self.settings.exclude, self.settings.folder
        return files_in(
            folder,
            (*PAGES, CFORM),
            exclude,
            exclude_from=base,
            also=lambda path: also(path) or may_hold_form(path),
        )


def _read_input(name: str) -> bytes:
    try:
        return read_bytes(name)
    except CformcError as error:
        if error.diagnostics[0].code != "missing-file" or not _BARE_ADDRESS.fullmatch(name):
            raise
        raise CformcError(
            replace(error.diagnostics[0], help="a live page starts with `https://` or `http://`")
        ) from None
