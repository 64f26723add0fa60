"""Array types and the few operations that every stage shares."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # an Array, or a scipy CSR array

BLOCK_QUERIES = 512  # compared with all rows at a time, which bounds the memory for their scores


def dense(matrix: Matrix) -> Array:
    """The matrix as a float32 array, which is not a copy if it is one already."""
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, dtype=np.float32)


def row_norms(matrix: Matrix) -> Array:
    """The Euclidean length (rows,) of each row, in float32."""
    squares = matrix.power(2).sum(axis=1) if sparse.issparse(matrix) else np.einsum("ij,ij->i", matrix, matrix)
    return np.asarray(np.sqrt(squares), np.float32).ravel()


def unit_rows(matrix: Matrix) -> Array:
    """The rows scaled to length one, as a dense array. Rows of zeros stay zero.

    >>> unit_rows(np.array([[0, 4], [0, 0]])).tolist()
    [[0.0, 1.0], [0.0, 0.0]]
    """
    rows = dense(matrix)
    unit: Array = rows / np.maximum(row_norms(rows), 1e-20)[:, None]
    return unit


def centred_unit_rows(matrix: Matrix) -> Array:
    """The rows less their mean, scaled to length one. Unrelated words' cosines then lie around zero."""
    rows = dense(matrix)
    return unit_rows(rows - rows.mean(axis=0))


def top_indices(values: Array, count: int) -> Array:
    """Positions of the `count` largest values, largest first and the earlier of equals first.

    `values` is (n,) or (rows, n), and the result (count,) or (rows, count), with `count` at most n.

    >>> top_indices(np.array([2, 7, 5, 7]), 3).tolist()
    [1, 3, 2]
    """
    count = min(count, values.shape[-1])
    if values.ndim > 1:
        return np.array([top_indices(row, count) for row in values], np.intp).reshape(len(values), count)
    if count < 1:
        return np.zeros(0, np.intp)
    # The `count`-th largest of many groups' maxima is a cut that at least `count` values reach, and few more.
    # `argpartition` is slower, most of all on the zeros of sparse codes.
    groups = min(max(4 * count, 512), len(values))
    group_size = len(values) // groups
    maxima = values[: group_size * groups].reshape(group_size, groups).max(axis=0)
    candidates = np.flatnonzero(values >= np.sort(maxima)[-count])
    order = np.argsort(-values[candidates], kind="stable")
    return candidates[order[:count]]


def blocks(total: int, size: int) -> Iterator[slice]:
    """Cut `range(total)` into slices of `size`; the last may be shorter.

    >>> list(blocks(5, 3))
    [slice(0, 3, None), slice(3, 5, None)]
    """
    for start in range(0, total, size):
        yield slice(start, min(start + size, total))


def nearest_rows(queries: Array, rows: Array, count: int) -> tuple[Array, Array]:
    """For each query, the positions of the `count` rows with the largest dot products, and those products.

    `queries` is (queries, dims) and `rows` (rows, dims). Both results are (queries, count).
    """
    positions = []
    products = []
    for block in blocks(len(queries), BLOCK_QUERIES):
        scores = queries[block] @ rows.T
        best = top_indices(scores, count)
        positions.append(best)
        products.append(np.take_along_axis(scores, best, axis=1))
    return np.concatenate(positions), np.concatenate(products)
