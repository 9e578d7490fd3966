"""Fetches and runs pretrained models. Both libraries report their use unless they are told not to before the import."""

import os
from pathlib import Path
from typing import Any

from cosmic_lang.diagnostics import CformcError, Diagnostic


def onnx_runtime() -> Any:
    """The `onnxruntime` module. Call this before importing anything else that imports it."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    return onnxruntime


def hub_file(model: str, name: str, *, folder: Path | None = None, help: str) -> Path:
    """A model's file, fetched into `folder` or else once into the hub's cache, with progress on standard error."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if folder is None and isinstance(cached := try_to_load_from_cache(model, name), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(model, name, local_dir=folder))
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's, and OSError.
        cause = str(error.__cause__ or error).strip().partition("\n")[0] or type(error).__name__
        message = f"cannot download `{name}` of `{model}`: {cause}"
        raise CformcError(Diagnostic("model-download", message, help=help)) from None
