"""An embedding in the formats of other tools."""

from pathlib import Path

import numpy as np
from scipy import sparse

from lucidvec.compute.arrays import blocks, dense
from lucidvec.embedding import Embedding
from lucidvec.embedding.word2vec import write_word2vec
from lucidvec.io.files import write_lines

# The files of each format that is a folder.
FOLDER_FORMATS = {"scipy": ("matrix.npz", "words.txt"), "projector": ("metadata.tsv", "vectors.tsv")}


def export(embedding: Embedding, kind: str, out: Path) -> None:
    """Write word2vec `text` or `binary` as a file, or one of `FOLDER_FORMATS` as a new folder."""
    if kind not in FOLDER_FORMATS:
        write_word2vec(embedding, out, binary=kind == "binary")
        return
    out.mkdir()
    if kind == "scipy":
        sparse.save_npz(out / "matrix.npz", sparse.csr_array(embedding.matrix))
        write_lines(out / "words.txt", embedding.words)
    else:  # the projector wants no header over a single column of labels
        write_lines(out / "metadata.tsv", embedding.words)
        with (out / "vectors.tsv").open("wb") as stream:
            for block in blocks(len(embedding), 4096):
                np.savetxt(stream, dense(embedding.matrix[block]), fmt="%.6g", delimiter="\t")
