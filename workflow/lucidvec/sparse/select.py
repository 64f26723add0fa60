"""Choosing a grid point by the coherence task of paper 1's section 4.3."""

from pathlib import Path
from typing import Any

import numpy as np

from lucidvec.categories.groups import read_groups
from lucidvec.compute.arrays import unit_rows
from lucidvec.compute.progress import say
from lucidvec.embedding import Embedding, load, save
from lucidvec.errors import UserError
from lucidvec.sparse.settings import Probing

# The report shows these by default, so they are never drawn as probes: no fit is chosen for how they look.
PAPER_EXAMPLES = (
    "asthma", "alzheimer", "insulin", "nras", "melanoma", "colorectal cancer", "Ewing's sarcoma", "acetaminophen",
    "aspirin", "clopidogrel",
)  # fmt: skip


def draw_probes(base: Embedding, terminology: set[str], settings: Probing, seed: int) -> list[str]:
    """The words whose dimensions are judged: the user's own, or a sample of the terminology."""
    if settings.probe_words:
        probes = [word for word in settings.probe_words if word in base]
        if not probes:
            raise UserError("none of sparse.selection.probe_words is in the vocabulary. Give others, or none.")
        return probes
    shown = {token for text in PAPER_EXAMPLES for token in base.tokens(text)}
    pool = sorted((terminology - shown) or set(base.words) - shown)
    return [pool[i] for i in np.random.default_rng(seed).permutation(len(pool))[: settings.probes]]


def coherence(model: Embedding, base: Embedding, probes: list[str], settings: Probing) -> float:
    """The mean cosine, in the base, among the top words of the probes' strongest dimensions. Missing ones count 0."""
    total = 0.0
    for probe in probes:
        for dimension, value in model.dimensions(probe, settings.top_dimensions):
            words = [word for word, _ in model.dimension_words(dimension, settings.top_words, np.sign(value))]
            total += float(np.triu((vectors := unit_rows(base.matrix[base.rows(words)])) @ vectors.T, 1).sum())
    pairs = settings.top_words * (settings.top_words - 1) / 2
    return total / (len(probes) * settings.top_dimensions * pairs)


def select_fit(
    fits: list[Path],
    base: Path,
    categories: list[Path],
    out: Path,
    points: list[dict[str, Any]],
    settings: Probing,
    seed: int,
) -> None:
    vectors = load(base, len(load(fits[0])))
    terminology = {word for path in categories for words in read_groups(path).values() for word in words}
    probes = draw_probes(vectors, terminology, settings, seed)
    grid = []
    for point, fit in zip(points, map(load, fits), strict=True):
        health = fit.metadata["health"]
        grid.append(
            {"point": point, "coherence": None if health["collapse"] else coherence(fit, vectors, probes, settings)}
            | health
        )
        say(str(grid[-1]))
    usable = [at for at, row in enumerate(grid) if not row["collapse"]]
    if not usable:
        causes = "; ".join(f"at {row['point'] or 'its settings'}, {row['collapse']}" for row in grid)
        raise UserError(
            f"every fit of {fit.metadata['method']} collapsed: {causes}. These are keys of its entry in sparse.methods."
        )
    best = max(usable, key=lambda at: grid[at]["coherence"])
    chosen = load(fits[best])
    chosen.metadata["grid"] = [row | {"selected": at == best} for at, row in enumerate(grid)]
    save(chosen, out)
