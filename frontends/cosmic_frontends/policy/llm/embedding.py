"""A small sentence-embedding model, run with ONNX Runtime."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from cosmic_frontends.pretrained import hub_file, onnx_runtime
from cosmic_lang.diagnostics import CformcError, Diagnostic

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_MODEL_FILES = ("onnx/model.onnx", "model.onnx")
_TOKENIZER_FILE = "tokenizer.json"
_MAX_TOKENS = 256
_HELP = "give `--embedding-model` a folder with `model.onnx` and `tokenizer.json`; the local method needs no model"

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    """Turns texts into vectors of length 1."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row for each text."""


class OnnxEmbedder:
    """Loads a model from a folder, or else MiniLM from Hugging Face, which shows a progress bar the first time."""

    def __init__(self, folder: Path | None = None) -> None:
        onnxruntime = onnx_runtime()
        model = folder or DEFAULT_MODEL
        weights, tokenizer = _in_folder(folder) if folder else _downloaded(DEFAULT_MODEL)
        options = onnxruntime.SessionOptions()
        # Threads that spin while they wait make it several times slower on a busy machine.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._tokenizer = _load_tokenizer(tokenizer)
            self._session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a base class for its errors.
            raise _unavailable(f"the embedding model `{model}` is damaged and cannot be loaded") from error
        self._inputs = [entry.name for entry in self._session.get_inputs()]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row for each text. Each is run alone, so that its vector does not depend on the others."""
        return np.array([self._vector(text) for text in texts], dtype=np.float32)

    def _vector(self, text: str) -> Vectors:
        tokens = list(self._tokenizer.encode(text).ids)
        ids = np.array([tokens[:-1][: _MAX_TOKENS - 1] + tokens[-1:]], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)


def _load_tokenizer(path: Path) -> Any:
    from tokenizers import Tokenizer

    unpadded = json.loads(path.read_text(encoding="utf-8")) | {"padding": None, "truncation": None}
    tokenizer = Tokenizer.from_str(json.dumps(unpadded))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def _in_folder(folder: Path) -> tuple[Path, Path]:
    weights = next((folder / name for name in _MODEL_FILES if (folder / name).is_file()), None)
    if weights is None or not (folder / _TOKENIZER_FILE).is_file():
        raise _unavailable(f"the folder `{folder}` holds no embedding model")
    return weights, folder / _TOKENIZER_FILE


def _downloaded(name: str) -> tuple[Path, Path]:
    return hub_file(name, _MODEL_FILES[0], help=_HELP), hub_file(name, _TOKENIZER_FILE, help=_HELP)


def _unavailable(message: str) -> CformcError:
    return CformcError(Diagnostic("embedding-model-unavailable", message, help=_HELP))
