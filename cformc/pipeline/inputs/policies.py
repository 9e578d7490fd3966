"""From paths, URLs and bytes to policy blocks. The frontend is imported only when there is text to read."""

import logging
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from cformc.model.settings import Settings
from cformc.model.units import Unit
from cformc.pipeline.checking.validation import parse_checked
from cformc.pipeline.files import STDIN, read_bytes
from cformc.pipeline.inputs.fetching import fetch
from cformc.pipeline.inputs.formats import is_url, looks_like_cform
from cformc.pipeline.packs.loading import load_packs
from cformc.pipeline.tools import model_client, reader, require_extra
from cosmic_frontends.decoding import decode_html, decode_text
from cosmic_lang.cform.tree import VERSION, Document, Policy
from cosmic_lang.diagnostics import CformcError, Diagnostic, RetryableError, Source

if TYPE_CHECKING:
    from cosmic_frontends.llm import ModelClient
    from cosmic_frontends.policy.extract import Method
    from cosmic_frontends.policy.knowledge.typology import Typologies

_LOG = logging.getLogger("cformc")


class PolicyReader:
    """Reads any number of policies with one set of typologies and, for the llm method, one client.

    No verdict may rest on a policy that a model read only in part, so that is an error, and a model's lesser faults are
    logged, by default to standard error. With `keep_problems`, both are left in `problems` for the caller to show.
    """

    def __init__(self, settings: Settings, *, keep_problems: bool = False) -> None:
        self._settings = settings
        self._keeps_problems = keep_problems
        self.client: ModelClient | None = None
        self.problems: list[Diagnostic] = []

    @cached_property
    def typologies(self) -> "Typologies":
        """The built-in typologies, or the user's."""
        require_extra("policy")
        from cosmic_frontends.policy.knowledge.typology import load_typologies

        return load_typologies(self._settings.typologies)

    @cached_property
    def method(self) -> "Method":
        """The method that the settings choose."""
        require_extra("policy")
        data = load_packs(Settings(packs=self._settings.packs)).frontend_data
        if self._settings.annotator != "llm":
            from cosmic_frontends.policy.extract import LocalMethod

            return LocalMethod(reader(self._settings, data))
        self.client = model_client(self._settings)
        require_extra("embeddings")
        from cosmic_frontends.policy.llm.embedding import OnnxEmbedder
        from cosmic_frontends.policy.llm.method import LlmMethod

        return LlmMethod(self.client, OnnxEmbedder(self._settings.embedding_model), data.taxonomy)

    def prepare(self) -> None:
        """Load the typologies and the method now, so that a fault in the settings is reported once, not per file."""
        _ = self.typologies, self.method

    def read(self, parts: Sequence[tuple[str, bytes]]) -> Policy:
        """One policy from its parts, each a path or URL with its bytes."""
        method = self.method
        from cosmic_frontends.policy import extract_policy

        try:
            policy = extract_policy(parts, method=method, typologies=self.typologies)
        finally:
            problems = method.take_problems(parts[0][0])
        if self._keeps_problems:
            self.problems += problems
            return policy
        for warning in (problem for problem in problems if problem.severity != "error"):
            _LOG.warning("warning[%s]: %s", warning.code, warning)
        if errors := [problem for problem in problems if problem.severity == "error"]:
            raise RetryableError(*errors)
        return policy

    def load(self, *paths_or_urls: str) -> Unit:
        """One policy from these files or pages, or the policy blocks of one .cform source."""
        trusted = self._settings.browser.trust_certificate
        parts = [
            (name, fetch(name, certificate=trusted) if is_url(name) else read_bytes(name)) for name in paths_or_urls
        ]
        for name, data in parts:
            if _is_cform(name, data):
                if len(parts) > 1:
                    raise CformcError(
                        Diagnostic("cannot-join", ".cform source cannot be joined with other files", name)
                    )
                return self._parsed(name, data)
        policy = self.read(parts)
        unit = Unit(parts[0][0], Document([policy], VERSION))
        if any(passage.at for passage in policy.passages):
            unit.page = Source(unit.file, decode_html(parts[0][1], unit.file))
        return unit

    def _parsed(self, name: str, data: bytes) -> Unit:
        text = decode_text(data, name)
        document = parse_checked(text, name, load_packs(Settings(packs=self._settings.packs)))
        if not document.policies:
            raise CformcError(Diagnostic("not-a-policy", f"`{name}` has no policy block", name))
        return Unit(name, Document([*document.policies], VERSION), cform=Source(name, text))


def read_policy(parts: Sequence[tuple[str, bytes]], settings: Settings) -> Policy:
    """One policy from its parts, each a path or URL with its bytes."""
    return PolicyReader(settings).read(parts)


def load_policy(path_or_url: str, settings: Settings) -> Unit:
    """A policy from HTML, PDF, Markdown, plain text, a URL or .cform source."""
    return PolicyReader(settings).load(path_or_url)


def _is_cform(name: str, data: bytes) -> bool:
    if name == STDIN:
        return b"{" in data and looks_like_cform(data.decode("utf-8-sig", "replace"))
    return name.lower().endswith(".cform") and not is_url(name)
