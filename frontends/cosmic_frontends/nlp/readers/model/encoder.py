"""Runs the installed encoder on ONNX Runtime."""

import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cosmic_frontends.nlp.readers.model.location import INSTALL
from cosmic_frontends.nlp.readers.model.tokens import Span, Tokeniser
from cosmic_frontends.pretrained import onnx_runtime
from cosmic_lang.diagnostics import Diagnostic, FatalError

_ARRAYS = ("senses", "words", "steps", "positions", "graph")
UNLIKELY = -7.0
"""The logit below which nothing is kept."""


class NameScore(NamedTuple):
    """The logit of some word pieces being a name, and where they stand."""

    logit: float
    start: int
    end: int


class Scores(NamedTuple):
    """What the encoder makes of a text. What it finds very unlikely is left out."""

    sentences: list[dict[str, float]]
    """The logit of each sense."""
    name_pieces: list[NameScore]


class Encoder:
    """The installed model."""

    def __init__(self, path: Path) -> None:
        with ThreadPoolExecutor(1) as pool:
            try:
                with np.load(path) as archive:
                    # Indexing the word pieces takes as long as all the rest, so it goes on meanwhile.
                    tokeniser = pool.submit(Tokeniser, archive["pieces"].tobytes())
                    senses, self._words, self._steps, self._positions, graph = (archive[name] for name in _ARRAYS)
            except (OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile) as error:
                cause = error.strerror.lower() if isinstance(error, OSError) and error.strerror else "it is damaged"
                message = f"cannot load the model `{path}`: {cause}"
                raise FatalError(Diagnostic("bad-model", message, help=f"{INSTALL} again")) from None
            self.senses: list[str] = senses.tolist()
            self._session = _session_of(graph.tobytes())
            self._tokeniser = tokeniser.result()

    def score(self, text: str, sentences: Sequence[Span]) -> Scores:
        """Read one text. Texts are never batched: their 8-bit activations would then share one scale."""
        scores = Scores([{} for _ in sentences], [])
        for window in self._tokeniser.windows(text, sentences):
            ids = list(window.ids)
            embedded = self._words[ids] * self._steps[ids, None]
            inputs = {"embedded": embedded[None], "positions": self._positions[None, : len(ids)]}
            logits = self._session.run(None, inputs)[0][0, 1:-1]
            for number in dict.fromkeys(window.sentences):
                first = window.sentences.index(number)
                pieces = slice(first, first + window.sentences.count(number))
                self._pool(logits[pieces, :-1], scores.sentences[number])
            named = np.flatnonzero(logits[:, -1] > UNLIKELY)
            scores.name_pieces.extend(NameScore(float(logits[piece, -1]), *window.spans[piece]) for piece in named)
        return scores

    def _pool(self, pieces: NDArray[np.float32], senses: dict[str, float]) -> None:
        """The soft maximum over a sentence's pieces. One that fills several windows has the highest of their scores."""
        pooled = np.logaddexp.reduce(pieces, axis=0)
        for column in np.flatnonzero(pooled > UNLIKELY):
            senses[self.senses[column]] = max(float(pooled[column]), senses.get(self.senses[column], UNLIKELY))


def _session_of(graph: bytes) -> Any:
    onnxruntime = onnx_runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Texts are short, so it pays better to read several at once.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
