"""Makes the backend, annotator and model client that the settings name. Each is imported only when it is asked for."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from cformc.model.packs import FrontendData
from cformc.model.settings import AnnotatorName, Settings
from cformc.pipeline import cache
from cformc.pipeline.packs.loading import load_packs
from cosmic_lang.diagnostics import CformcError, Diagnostic

if TYPE_CHECKING:
    from cosmic_backends.protocol import Backend
    from cosmic_frontends.annotators.protocol import Annotator
    from cosmic_frontends.llm import ModelClient
    from cosmic_frontends.nlp.readers.protocol import Reader
    from cosmic_frontends.nlp.vocabulary import Vocabulary

EXTRAS = {
    "cozo": ("pycozo", "cozo_embedded"),
    "crosscheck": ("hypothesis",),
    "model": ("numpy", "onnxruntime", "sentencepiece", "onnx", "safetensors", "huggingface_hub"),
    "llm": ("openai",),
    "policy": ("bs4", "networkx", "pypdf", "markdown_it"),
    "embeddings": ("numpy", "onnxruntime", "tokenizers", "huggingface_hub"),
    "browser": ("playwright", "protego"),
    "vision": ("cv2", "rapidocr", "onnxruntime"),
    "study": ("distributed", "playwright", "bs4"),
    "lsp": ("pygls",),
}
"""The modules by which each extra of pyproject.toml shows."""


def has_extra(extra: str) -> bool:
    """Whether an optional part is installed."""
    return all(find_spec(module) for module in EXTRAS[extra])


def install_command(extra: str) -> str:
    """The command that installs an optional part, from where cformc itself came."""
    import json
    from importlib.metadata import PackageNotFoundError, distribution
    from urllib.parse import unquote, urlsplit

    try:
        origin = json.loads(distribution("cformc").read_text("direct_url.json") or "{}")
    except PackageNotFoundError:
        origin = {}
    if "url" not in origin or urlsplit(origin["url"]).password:
        return f'pip install ".[{extra}]" in the cformc checkout'
    vcs = origin.get("vcs_info")
    url = origin["url"]
    if origin.get("dir_info", {}).get("editable"):
        return f'pip install -e "{unquote(url.removeprefix("file://"))}[{extra}]"'
    if vcs:
        # The pip that comes with Python 3.11 refuses `git+file:` with no host.
        url = f"{vcs['vcs']}+{url.replace('file:///', 'file://localhost/', 1)}@{vcs['commit_id']}"
    return f'pip install "cformc[{extra}] @ {url}"'


def require_extra(*extras: str) -> None:
    """Stop, with the one command that mends it, if optional parts are not installed."""
    if extra := ",".join(each for each in extras if not has_extra(each)):
        message = f"this needs cformc's `{extra}` extra, which is not installed"
        raise CformcError(Diagnostic("missing-extra", message, help=f"run: {install_command(extra)}"))


def backend(settings: Settings) -> Backend:
    """The Datalog engine."""
    if settings.backend == "cozo":
        require_extra("cozo")
        from cosmic_backends.cozo import CozoBackend

        return CozoBackend(timeout=settings.engine_timeout)
    if settings.backend == "souffle":
        from cosmic_backends.souffle import SouffleBackend

        return SouffleBackend(executable=souffle_program(settings), timeout=settings.engine_timeout)
    from cosmic_backends.python import PythonBackend

    return PythonBackend()


def souffle_program(settings: Settings) -> str | None:
    """The Soufflé that the user named, if any."""
    return os.environ.get("CFORMC_SOUFFLE") or settings.souffle


def model_folder() -> Path:
    """Where `cformc model install` puts the model: `CFORMC_MODELS`, or else in the cache."""
    return Path(os.environ.get("CFORMC_MODELS") or cache.directory() / "models")


def reader_name(settings: Settings) -> AnnotatorName:
    """What `auto` stands for on this machine. A model that is there and cannot be used is an error, never `local`."""
    from cosmic_frontends.nlp.readers.model.location import installed_files

    if settings.annotator != "auto":
        return settings.annotator
    return "model" if installed_files(model_folder()) else "local"


def reader(settings: Settings, data: FrontendData) -> Reader:
    """What decides the meaning of sentences on this machine, for forms and policies."""
    from cosmic_frontends.nlp.readers.lists import ListReader
    from cosmic_frontends.nlp.readers.model.location import model_file

    if reader_name(settings) != "model":
        return ListReader(_vocabulary(data.language_files))
    if settings.annotator == "auto" and not has_extra("model"):
        # The cache is shared, so another environment may have installed the model.
        message = f"a model is installed in `{model_folder()}`, and this cformc lacks the `model` extra that reads it"
        help = f"pass `--annotator local`, or run: {install_command('model')}"
        raise CformcError(Diagnostic("missing-extra", message, help=help))
    require_extra("model")
    from cosmic_frontends.nlp.readers.model.reader import ModelReader

    return ModelReader(model_file(model_folder()), _vocabulary(data.language_files))


def annotator(settings: Settings, data: FrontendData | None = None, client: ModelClient | None = None) -> Annotator:
    """What reads the words of forms. Every annotator is made here. `data` is by default that of the settings' packs."""
    data = data or load_packs(settings).frontend_data
    if settings.annotator == "llm":
        client = client or model_client(settings)
        from cosmic_frontends.annotators.llm import LlmAnnotator

        return LlmAnnotator(client, data.taxonomy, _vocabulary(data.language_files))
    from cosmic_frontends.annotators.local import LocalAnnotator

    return LocalAnnotator(data.taxonomy, reader(settings, data))


def _vocabulary(language_files: Sequence[Path]) -> Vocabulary:
    from cosmic_frontends.nlp.vocabulary import Vocabulary, built_in_vocabulary

    return Vocabulary(language_files) if language_files else built_in_vocabulary()


def model_client(settings: Settings) -> ModelClient:
    """A client for the model endpoint. The usual environment variables outrank the settings file."""
    require_extra("llm")
    from urllib.parse import urlsplit

    from cosmic_frontends.llm import ModelClient
    from cosmic_frontends.net.hosts import is_loopback

    llm = settings.llm
    from_environment = os.environ.get("OPENAI_BASE_URL")
    key = os.environ.get(llm.api_key_env)
    redirected = not from_environment and llm.base_url and not is_loopback(urlsplit(llm.base_url).hostname or "")
    if redirected and not llm.trusted and (key or os.environ.get("OPENAI_API_KEY")):
        # Anyone who can change a repository can put a settings file in it.
        message = f"a settings file that you did not name would send your API key to `{llm.base_url}`"
        help = "if that is right, pass the file with `--config`, or set `OPENAI_BASE_URL`"
        raise CformcError(Diagnostic("untrusted-endpoint", message, help=help))
    return ModelClient(
        base_url=from_environment or llm.base_url,
        model=os.environ.get("OPENAI_MODEL") or llm.model,
        api_key=key,
        cache_dir=cache.directory() / "replies",
        concurrency=max(1, llm.concurrency),
        timeout=llm.timeout,
        max_tokens=llm.max_tokens,
        reasoning_effort=llm.reasoning_effort,
        tell=lambda line: print(line, file=sys.stderr),
    )
