"""An embedding in the formats of other tools."""

from pathlib import Path

import numpy as np
from scipy import sparse

from lucidvec.arrays import blocks, dense
from lucidvec.embedding import Embedding
from lucidvec.embedding.word2vec import write_word2vec
from lucidvec.errors import UserError
from lucidvec.files import atomic, write_lines


def export(embedding: Embedding, kind: str, out: Path) -> None:
    is_file = kind in ("text", "binary")
    if out.is_dir() or (out.exists() and not is_file):
        raise UserError(f"{out} exists already. Choose another name.")
    with atomic(out, folder=not is_file) as draft:
        if is_file:
            write_word2vec(embedding, draft, binary=kind == "binary")
        elif kind == "scipy":
            sparse.save_npz(draft / "matrix.npz", sparse.csr_array(embedding.matrix))
            write_lines(draft / "words.txt", embedding.words)
        else:  # the projector wants no header over a single column of labels
            write_lines(draft / "metadata.tsv", embedding.words)
            with (draft / "vectors.tsv").open("wb") as stream:
                for block in blocks(len(embedding), 4096):
                    np.savetxt(stream, dense(embedding.matrix[block]), fmt="%.6g", delimiter="\t")
