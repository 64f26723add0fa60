"""GloVe by glove-python, which paper 1 used.

Its wheels stop at Python 3.8, so this is a script for that version, and imports nothing else of lucidvec:
    python -m lucidvec.dense.glove_python VOCABULARY OUT SETTINGS_JSON SEED THREADS SHARD...
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator


def main(vocabulary: str, out: str, settings_json: str, seed: str, threads: str, *shards: str) -> None:
    """Count and train on the shards' sentences, and write the vectors (words, dims) to `out` as a `.npy` file."""
    import numpy as np

    try:
        from glove import Corpus, Glove
    except ImportError:
        sys.exit("error: glove-python is not installed. Run with `--sdm conda`, or install the `glove-python` extra.")

    settings = json.loads(settings_json)
    with open(vocabulary, encoding="utf-8") as lines:
        ids = {line.split("\t")[0]: row for row, line in enumerate(lines)}
    corpus = Corpus(dictionary=ids)
    corpus.fit(_sentences(shards, ids), window=settings["window"])
    model = Glove(settings["dims"], settings["learning_rate"], max_count=settings["x_max"], random_state=int(seed))
    model.fit(corpus.matrix, epochs=settings["epochs"], no_threads=int(threads))
    with open(f"{out}.partial", "wb") as stream:
        np.save(stream, model.word_vectors.astype(np.float32))
    os.replace(f"{out}.partial", out)


def _sentences(shards: tuple[str, ...], ids: dict[str, int]) -> Iterator[list[str]]:
    """The words of each sentence that are in the vocabulary `ids`."""
    for shard in shards:
        with open(os.path.join(shard, "sentences.txt"), encoding="utf-8") as lines:
            for line in lines:
                yield [word for word in line.split() if word in ids]


if __name__ == "__main__":
    main(*sys.argv[1:])
