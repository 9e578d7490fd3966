"""Fetch the pretrained encoder, add what this project has trained, and write the one file that the reader loads."""

import hashlib
import io
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from cosmic_frontends.nlp.readers.model.graph import Array, build_graph, quantised
from cosmic_frontends.nlp.readers.model.location import TRAINED
from cosmic_frontends.pretrained import hub_file
from cosmic_lang.diagnostics import CformcError, Diagnostic

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WEIGHTS, PIECES = "model.safetensors", "sentencepiece.bpe.model"
SHA256 = {
    WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    PIECES: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
}
"""The pretrained files that the training started from."""
_POSITIONS = 128


def download(folder: Path) -> None:
    """Fetch the pretrained files from the model hub, with progress on standard error."""
    help = f"try again, or fetch `{WEIGHTS}` and `{PIECES}` elsewhere and pass their folder with `--from`"
    for name in SHA256:
        hub_file(ENCODER, name, folder=folder, help=help)


def verify(folder: Path) -> None:
    """Stop unless the folder holds the very files that the training started from."""
    for name, expected in SHA256.items():
        path, help = folder / name, f"it must be the file `{name}` of `{ENCODER}`"
        try:
            with path.open("rb") as file:
                found = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            message = f"cannot read `{path}`: {str(error.strerror).lower()}"
            raise CformcError(Diagnostic("bad-model", message, help=help)) from None
        if found != expected:
            message = f"`{path}` is damaged or is another model: its SHA-256 is {found[:16]}…, not {expected[:16]}…"
            raise CformcError(Diagnostic("bad-model", message, help=help))


def assemble(folder: Path, trained: Path = TRAINED) -> bytes:
    """The model file: a NumPy archive, whose checksums show damage whenever it is loaded."""
    tensors: dict[str, Array] = load_file(folder / WEIGHTS)
    with np.load(trained) as changes:
        senses = changes["senses"]
        for name in changes:
            if name.startswith("head."):
                tensors[name] = changes[name]
            elif name in tensors:
                tensors[name] = tensors[name] + changes[name] * changes.get(f"{name}.step", np.float32(1))
    words, steps = quantised(tensors["embeddings.word_embeddings.weight"], np.iinfo(np.int8).max)
    positions = tensors["embeddings.position_embeddings.weight"][:_POSITIONS]
    archive = io.BytesIO()
    np.savez(
        archive,
        senses=senses,
        words=words,
        steps=steps,
        positions=positions + tensors["embeddings.token_type_embeddings.weight"][0],
        graph=np.frombuffer(build_graph(tensors), np.uint8),
        pieces=np.frombuffer((folder / PIECES).read_bytes(), np.uint8),
    )
    return archive.getvalue()
