"""Tables that are read off the embeddings themselves."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lucidvec.embedding import Embedding, load
from lucidvec.io.files import read_json
from lucidvec.report.manifest import Manifest
from lucidvec.report.view import View
from lucidvec.sparse.health import LOW_FIDELITY

TOP_WORDS = 5


def grid_rows(manifest: Manifest) -> list[dict[str, Any]]:
    """A row for each grid point of each sparse embedding, from its densest point to its sparsest."""
    rows = []
    for entry in manifest.embeddings:
        if not entry.base:
            continue
        fits = read_json(Path(entry.path, "embedding.json"))["grid"]
        for fit in sorted(fits, key=lambda fit: fit["zeros"]):
            point = ", ".join(f"{key}={value}" for key, value in fit["point"].items())
            rows.append({"embedding": entry.name, "seed": entry.seed, **fit, "point": point or "default"})
    return rows


def grid_view(manifest: Manifest) -> Iterator[View]:
    """The table of all grid points, if there is a sparse embedding."""
    rows = grid_rows(manifest)
    if not rows:
        return
    frame = pd.DataFrame(rows).rename(columns={"unexplained": "reconstruction error"})
    frame["selected"] = frame["selected"].map({True: "yes", False: ""})
    frame["coherence"] = frame["coherence"].astype(float)  # it is None where no probe word is known
    frame["fidelity"] = frame["fidelity"].astype(float)
    note = (
        "Coherence is the mean cosine between the top words of the probes' strongest dimensions (section 4.3). "
        "Fidelity is the rank correlation of the codes' cosines with the base's: under "
        f"{LOW_FIDELITY}, a fit has lost much of the base's similarity."
    )
    yield View.of("grid", "Every point of the grids", note, frame.round(3))


def top_words_view(manifest: Manifest, words: list[str]) -> Iterator[View]:
    """The table of the dominant dimension of each of these words in each embedding, if there are any words."""
    if not words:
        return
    rows = []
    for entry in manifest.first_seed:
        model = load(entry.path, manifest.words)
        rows.append([entry.name, *(_dominant_words(model, word) for word in words)])
    title = "Top words of a word's dominant dimension (paper 1, Table 3)"
    note = "The dimension in which the word is largest in size, read from the word's own end."
    yield View("top_words", title, note, ["embedding", *words], rows)


def _dominant_words(embedding: Embedding, word: str) -> str:
    """The top words of a word's strongest dimension, or why there are none."""
    if word not in embedding:
        return "(not in the vocabulary)"
    strongest = embedding.dimensions(word, 1)
    if not strongest:
        return "(no active dimension)"
    dimension, value = strongest[0]
    return ", ".join(other for other, _ in embedding.dimension_words(dimension, TOP_WORDS, np.sign(value)))
