"""Labelled texts, ready for cross-validation."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from lucidvec.compute.arrays import Array
from lucidvec.compute.progress import say
from lucidvec.embedding.tokenise import tokenise
from lucidvec.errors import UserError
from lucidvec.evaluation.settings import TextReading
from lucidvec.io.tables import read_labelled_texts


@dataclass
class LabelledTexts:
    texts: list[str]
    labels: Array
    clusters: Array  # texts that must share a fold


def read_texts(sources: list[Path], settings: TextReading, folds: int, seed: int) -> LabelledTexts:
    rows = [row for source in sources for row in read_labelled_texts(source, settings)]
    ignored = {"", *(_class_of(label) for label in settings.ignore_labels)}
    kept = [(text, _class_of(label), group) for text, label, group in rows if text and _class_of(label) not in ignored]
    if len(kept) < len(rows):
        say(f"{sources[0].name}: left out {len(rows) - len(kept)} rows with no text, no label or one of ignore_labels")
    if len(kept) > settings.max_texts:
        say(f"{sources[0].name}: sampled {settings.max_texts:,} of {len(kept):,} texts (max_texts)")
        kept = [
            kept[i] for i in np.sort(np.random.default_rng(seed).choice(len(kept), settings.max_texts, replace=False))
        ]
    if len({label for _, label, _ in kept}) < 2:
        raise UserError(f"{sources[0]} has fewer than two classes. Check which column holds the label (`columns`).")
    texts, labels, groups = map(list, zip(*kept, strict=True))
    clusters = _clusters([" ".join(tokenise(text)) for text in texts], groups)
    sizes = Counter(label for label, _ in set(zip(labels, clusters, strict=True)))
    label, size = min(sorted(sizes.items()), key=lambda item: item[1])
    if size < folds:
        raise UserError(
            f"{sources[0]}: class '{label}' has {size} distinct texts, fewer than the {folds} folds. "
            "Add texts, list it in `ignore_labels`, or lower classification.folds. If it is a header, set `header`."
        )
    return LabelledTexts(texts, np.array(labels), clusters)


def _class_of(label: str) -> str:
    """Labels that differ only in case, or in how Unicode spells them, are one class."""
    return normalize("NFKC", label).casefold()


def _clusters(tokenised: list[str], groups: list[str]) -> Array:
    """Each text's cluster, shape (texts,). The same tokens or the same group tie texts together."""
    first: dict[tuple[int, str], int] = {}
    ties = [
        (row, first.setdefault((kind, key), row))
        for kind, keys in enumerate((tokenised, groups))
        for row, key in enumerate(keys)
        if key or kind == 0
    ]
    graph = sparse.coo_array((np.ones(len(ties)), tuple(np.array(ties).T)), shape=(len(tokenised),) * 2)
    clusters: Array = connected_components(graph, directed=False)[1]
    return clusters
