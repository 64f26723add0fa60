"""Any array as an embedding, with one label a row: a sentence encoder's output, say."""

from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.embedding.core import Embedding
from lucidvec.errors import UserError
from lucidvec.io.tables import read_phrases
from lucidvec.settings import Layout


def read_labelled_rows(array: Path, labels: Path, layout: Layout) -> Embedding:
    """Read a `.npy` of shape (rows, dims), and its rows' labels from a `.txt` or a table."""
    rows = _read_array(array)
    cells = (cells[0] for _, cells in read_phrases(labels, layout).records())
    names = [" ".join(cell.split()) for cell in cells if cell.strip()]
    if len(names) != len(rows):
        raise UserError(
            f"{labels} has {len(names):,} labels for the {len(rows):,} rows of {array}. Give one for each row, "
            "none of them blank; `--set header=true` skips a header."
        )
    return Embedding(names, rows, {"labelled_rows": True})


def _read_array(path: Path) -> Array:
    """Read a matrix of finite numbers, as float32."""
    try:
        stored = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, EOFError) as error:
        raise UserError(f"{path} is not an array of numbers ({error}). Write it with numpy.save.") from None
    if stored.ndim != 2 or stored.dtype.kind not in "fiub" or not stored.size:
        raise UserError(f"{path} holds {stored.dtype} of shape {stored.shape}. Give numbers of shape (rows, dims).")
    rows = np.array(stored, np.float32, order="C")
    for row in np.flatnonzero(~np.isfinite(rows).all(axis=1)):
        raise UserError(f"{path}, row {row + 1}: a value is not a finite number. Fix or drop that row.")
    return rows
