"""Training a dense model on prepared shards, and storing it with what made it."""

from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from lucidvec.compute.arrays import Array, row_norms
from lucidvec.compute.checkpoint import Checkpoint
from lucidvec.dense.settings import Glove, Skipgram
from lucidvec.dense.vocabulary import Vocabulary, open_ids
from lucidvec.embedding import Embedding, provenance, save
from lucidvec.embedding.tokenise import Tokeniser
from lucidvec.errors import UserError
from lucidvec.io.files import fingerprint

MAX_NORM = 1e4  # a longer vector means that training diverged


def train_model(
    vocabulary: Path,
    data: list[Path],
    out: Path,
    settings: Skipgram | Glove,
    seed: int,
    tokeniser: Tokeniser,
    threads: int,
    checkpoint: Path | None = None,
    collocations: bool = False,
) -> None:
    """Train a dense model with the backend that `settings` names, and store it.

    `data` is what that backend reads: token ids, counts, text shards, or glove-python's finished vectors.
    `tokeniser` and `collocations` say how the corpus was tokenised.
    """
    known = Vocabulary.read(vocabulary)
    used = settings.model_dump() | {"seed": seed}
    origin = provenance(used, [vocabulary, *data])
    resumable = Checkpoint(checkpoint, fingerprint(origin))
    vectors: Array
    if settings.backend == "glove-python":
        vectors = np.load(data[0])
    elif isinstance(settings, Glove):
        vectors = backend("glove").train_glove(data[0], settings, seed, threads, resumable)
    elif settings.backend == "gensim":
        texts = [shard / "sentences.txt" for shard in data]
        vectors = backend("gensim_skipgram").train_with_gensim(texts, known.words, settings, seed, threads, out.parent)
    else:
        shards = [open_ids(path) for path in data]
        vectors = backend("skipgram").train_skipgram(shards, known.counts, settings, seed, threads, resumable)
    if not (row_norms(vectors) < MAX_NORM).all():
        raise UserError(f"{settings.method} diverged. Lower learning_rate from {settings.learning_rate}.")
    origin["versions"] = provenance(used, [])["versions"]  # again, now that the backend's libraries are loaded
    metadata = {"method": settings.method, "tokeniser": tokeniser, "collocations": collocations} | origin
    save(Embedding(known.words, vectors, metadata), out)
    resumable.discard()


def backend(name: str) -> Any:
    """A backend's module. It is imported by name, so that changing one backend's code does not rerun the others."""
    return import_module(f"lucidvec.dense.{name}")
