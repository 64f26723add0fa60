"""An embedding in the formats of other tools."""

from pathlib import Path

import numpy as np
from scipy import sparse

from lucidvec.compute.arrays import blocks, dense
from lucidvec.embedding import Embedding
from lucidvec.embedding.word2vec import ROWS_PER_WRITE, write_word2vec
from lucidvec.io.files import write_lines

# The files of each format that is a folder.
FOLDER_FORMATS = {"scipy": ("matrix.npz", "words.txt"), "projector": ("metadata.tsv", "vectors.tsv")}


def export(embedding: Embedding, kind: str, out: Path) -> None:
    """Write word2vec `text` or `binary` as a file, or one of `FOLDER_FORMATS` as a new folder."""
    if kind == "scipy":
        _write_scipy(embedding, out)
    elif kind == "projector":
        _write_projector(embedding, out)
    else:
        write_word2vec(embedding, out, binary=kind == "binary")


def _write_scipy(embedding: Embedding, folder: Path) -> None:
    """Write a CSR matrix, and its rows' words."""
    folder.mkdir()
    sparse.save_npz(folder / "matrix.npz", sparse.csr_array(embedding.matrix))
    write_lines(folder / "words.txt", embedding.words)


def _write_projector(embedding: Embedding, folder: Path) -> None:
    """Write the two files of TensorBoard's projector, which wants no header over a single column of labels."""
    folder.mkdir()
    write_lines(folder / "metadata.tsv", embedding.words)
    with (folder / "vectors.tsv").open("wb") as stream:
        for block in blocks(len(embedding), ROWS_PER_WRITE):
            np.savetxt(stream, dense(embedding.matrix[block]), fmt="%.6g", delimiter="\t")
