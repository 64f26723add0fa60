"""An embedding for the browser: a summary, its vectors in blocks, and a sparse one's encoder. See model.js."""

from pathlib import Path
from typing import Any

import numpy as np

from lucidvec.categories.branches import naming_sets
from lucidvec.categories.naming import NAMING_WORDS, Namer
from lucidvec.compute.arrays import Array, blocks, top_indices, unit_rows
from lucidvec.embedding import Embedding, load
from lucidvec.evaluation.scores import read_scores
from lucidvec.report.explorer.encoders import encoder_of
from lucidvec.report.explorer.scripts import write_script
from lucidvec.report.manifest import EmbeddingEntry, Manifest

MAX_WORDS = 100_000  # of a dense embedding, unless the sparse ones have more: in 300 dimensions they take 80 MB
BLOCK_WORDS = 2000  # to a script, so that one word's vector loads quickly
TOP_WORDS = 8


def write_model(entry: EmbeddingEntry, manifest: Manifest, folder: Path, name: str) -> None:
    """Write the scripts of one embedding, whose names start with `name`."""
    whole = load(entry.path)
    model = whole.head(max(MAX_WORDS, manifest.words))
    encoder = encoder_of(model) if entry.base else None
    if encoder:
        write_script(folder, f"{name}-encoder", encoder)
    for number, block in enumerate(blocks(len(model), BLOCK_WORDS)):
        write_script(folder, f"{name}-vectors-{number}", model.matrix[block])

    namer = Namer(naming_sets(list(map(Path, entry.categories.values()))))
    columns = np.ascontiguousarray(unit_rows(model.matrix).T)
    summary = {
        "words": model.words,
        "wordsLeftOut": len(whole) - len(model),
        "tokeniser": model.tokeniser,
        "hasCollocations": bool(model.metadata.get("collocations")),
        "hasLabelledRows": bool(model.metadata.get("labelled_rows")),
        "dims": model.dims,
        "blockWords": BLOCK_WORDS,
        "hasEncoder": bool(encoder),
        "top": [_end(column, model, namer) for column in columns],
        "bottom": [_end(-column, model, namer) for column in columns],
        "stability": _stability(entry, manifest),
    }
    write_script(folder, name, summary)


def _end(values: Array, model: Embedding, namer: Namer) -> dict[str, Any] | None:
    """The end of a dimension where its `values`, (words,), are positive; None if no word is there."""
    active = int(np.count_nonzero(values > 0))
    if not active:
        return None
    words = [model.words[row] for row in top_indices(values, min(NAMING_WORDS, active))]
    name = namer(words)
    suggestion = {"name": name.category, "evidence": name.evidence, "of": len(words)} if name else None
    return {"active": active, "words": words[:TOP_WORDS], "suggestion": suggestion}


def _stability(entry: EmbeddingEntry, manifest: Manifest) -> list[float] | None:
    """Each dimension's stability across seeds, if it was measured."""
    for file in manifest.scores:
        if (file.evaluation, file.embedding, file.seed) == ("dimensions", entry.name, entry.seed):
            for score in read_scores(Path(file.path)):
                if score.metric == "stability":
                    return [round(value, 3) for value in score.items["values"]]
    return None
