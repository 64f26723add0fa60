"""Array types and the few operations that every stage shares."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # an Array, or a scipy CSR array


def dense(matrix: Matrix) -> Array:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, dtype=np.float32)


def row_norms(matrix: Matrix) -> Array:
    squares = matrix.power(2).sum(axis=1) if sparse.issparse(matrix) else np.einsum("ij,ij->i", matrix, matrix)
    return np.asarray(np.sqrt(squares), np.float32).ravel()


def unit_rows(matrix: Matrix) -> Array:
    """Dense rows of length one. Rows of zeros stay zero."""
    rows = dense(matrix)
    unit: Array = rows / np.maximum(row_norms(rows), 1e-20)[:, None]
    return unit


def top_indices(values: Array, count: int) -> Array:
    """Positions of the largest values along the last axis, largest first and the earlier of equals first.

    The maxima of groups give a cut that few values pass. `argpartition` is slower, and crawls on sparse codes' zeros.
    """
    count = min(count, values.shape[-1])
    if values.ndim > 1:
        return np.array([top_indices(row, count) for row in values], np.intp).reshape(len(values), count)
    if count < 1:
        return np.zeros(0, np.intp)
    groups = min(max(4 * count, 512), len(values))
    maxima = values[: len(values) // groups * groups].reshape(-1, groups).max(axis=0)
    contenders = np.flatnonzero(values >= np.sort(maxima)[-count])
    return contenders[np.argsort(-values[contenders], kind="stable")[:count]]


def blocks(total: int, size: int) -> Iterator[slice]:
    for start in range(0, total, size):
        yield slice(start, min(start + size, total))


def nearest_rows(queries: Array, rows: Array, count: int) -> tuple[Array, Array]:
    """For each query, the positions of the rows with the largest dot products, and those products."""
    positions, products = [], []
    for block in blocks(len(queries), 512):
        scores = queries[block] @ rows.T
        positions.append(top_indices(scores, count))
        products.append(np.take_along_axis(scores, positions[-1], 1))
    return np.concatenate(positions), np.concatenate(products)
