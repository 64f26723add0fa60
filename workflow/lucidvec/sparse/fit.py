"""Fitting any method to a dense embedding, and encoding further words with the result."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from lucidvec.categories.groups import Groups, is_held_out, read_groups
from lucidvec.compute.arrays import Array, dense, unit_rows
from lucidvec.compute.checkpoint import Checkpoint
from lucidvec.compute.progress import say
from lucidvec.embedding import Embedding, load, provenance, save
from lucidvec.errors import UserError
from lucidvec.io.files import fingerprint
from lucidvec.sparse.health import Health, examine
from lucidvec.sparse.methods import method
from lucidvec.sparse.methods.base import Context, MethodSettings, Weights


def _rescaled(vectors: Array, settings: MethodSettings, mean: Array) -> Array:
    """Centred unit vectors, on which the same coefficients work whatever the input's scale."""
    return unit_rows((vectors - mean) / np.abs(vectors - mean).max()) if settings.scale == "unit" else vectors


def fit_vectors(name: str, vectors: Array, settings: MethodSettings, context: Context) -> tuple[Array, Weights, Health]:
    if settings.is_sparse and len(vectors) < settings.dims:
        raise UserError(
            f"{len(vectors):,} words are too few for {settings.dims:,} sparse dimensions: the corpus or vector file "
            f"is too small. Lower dims to about {max(2, len(vectors) // 10)}, or give more words."
        )
    if not np.ptp(vectors, axis=0).any():
        raise UserError("all the vectors are the same, so there is nothing to fit. Check how they were trained.")
    mean = vectors.mean(axis=0)
    scaled = _rescaled(vectors, settings, mean)
    codes, weights = method(name).fit(scaled, settings, context)
    return codes, weights | {"input_mean": mean}, examine(codes, scaled, settings.is_sparse)


def encode_vectors(name: str, vectors: Array, settings: MethodSettings, weights: Weights) -> Array:
    """A vector of zeros, which stands for an unknown word, gets a code of zeros."""
    codes = method(name).encode(_rescaled(vectors, settings, weights["input_mean"]), settings, weights)
    return np.where(vectors.any(axis=1, keepdims=True), codes, 0).astype(np.float32)


def encode(model: Embedding, base: Embedding, texts: Sequence[str]) -> Array:
    """Codes for any words or phrases that `base`, the dense embedding that `model` was fitted on, has vectors for."""
    if not (isinstance(model, Embedding) and isinstance(base, Embedding)):
        raise UserError("`encode` takes two embeddings, as `lucidvec.load` gives them. For an array, use SparseCoder.")
    if isinstance(texts, str) or not all(isinstance(text, str) for text in texts):
        raise UserError("`encode` takes a list of words or phrases. For an array of vectors, use SparseCoder.")
    if "input_mean" not in model.weights:
        raise UserError("this embedding has no fitted model. Use a folder that `lucidvec sparsify` or a run stored.")
    shared = [row for row in base.rows(model.words) if row >= 0]
    fitted_mean = model.weights["input_mean"]
    if base.dims != len(fitted_mean) or (
        len(shared) == len(model)
        and not np.allclose(dense(base.matrix[shared]).mean(axis=0), fitted_mean, atol=1e-2 * np.abs(fitted_mean).max())
    ):
        raise UserError("these are not the dense vectors that the model was fitted on. Give its base.")
    name, stored = model.metadata["method"], model.metadata["settings"]
    settings = method(name).Settings.model_validate({k: v for k, v in stored.items() if k not in ("seed", "words")})
    return encode_vectors(name, base.mean_vectors(texts), settings, model.weights)


def fit_embedding(
    name: str, base: Embedding, source: Path, settings: MethodSettings, context: Context, groups: Groups
) -> Embedding:
    context.words = base.words
    if settings.is_supervised:
        held_out = is_held_out(base.words)
        context.groups = [rows[~held_out[rows]] for rows in map(base.rows, groups.values()) if not held_out[rows].all()]
    codes, weights, health = fit_vectors(name, dense(base.matrix), settings, context)
    say(f"{name}: {health}")
    inherited = {key: base.metadata[key] for key in ("tokeniser", "collocations") if key in base.metadata}
    metadata = {"method": name, "supervised": settings.is_supervised, "health": vars(health)} | inherited
    metadata |= provenance(settings.model_dump() | {"seed": context.seed, "words": len(base)}, [source])
    codes = np.nan_to_num(codes).astype(np.float32)
    return Embedding(base.words, sparse.csr_array(codes) if health.zeros > 0.5 else codes, metadata, weights)


def fit_point(
    algorithm: str,
    base: Path,
    categories: list[Path],
    out: Path,
    settings: dict[str, Any],
    words: int,
    seed: int,
    threads: int,
    gpu: bool,
    checkpoint: Path,
) -> None:
    """Fit and store one point of a grid. A collapsed fit is stored like any other, and selection passes over it."""
    resumable = Checkpoint(checkpoint, fingerprint([provenance(settings, [base])["inputs"], settings, words, seed]))
    groups = {
        f"{number}/{name}": members
        for number, path in enumerate(categories)
        for name, members in read_groups(path).items()
    }
    validated = method(algorithm).Settings.model_validate(settings)
    context = Context(seed, threads, gpu, resumable)
    save(fit_embedding(algorithm, load(base, words), base, validated, context, groups), out)
    resumable.discard()


def refit(chosen: Path, base: Path, out: Path, seed: int, threads: int, gpu: bool, checkpoint: Path) -> None:
    """Fit the chosen settings again, from another seed."""
    metadata = load(chosen).metadata
    settings = dict(metadata["settings"])
    words = settings.pop("words")
    del settings["seed"]
    fit_point(metadata["method"], base, [], out, settings, words, seed, threads, gpu, checkpoint)
