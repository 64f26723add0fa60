"""Holding codes to a number of active dimensions."""

import numpy as np

from lucidvec.compute.arrays import Array


def keep_strongest(codes: Array, active: int | None) -> Array:
    """Keep the `active` largest magnitudes in each row of `codes` (words, dims), and zero the rest. None keeps all.

    >>> keep_strongest(np.array([[1, -3, 2]]), 2).tolist()
    [[0, -3, 2]]
    """
    if active is None or active >= codes.shape[1]:
        return codes
    strongest = np.argpartition(np.abs(codes), -active, axis=1)[:, -active:]
    values = np.take_along_axis(codes, strongest, axis=1)
    kept = np.zeros_like(codes)
    np.put_along_axis(kept, strongest, values, axis=1)
    return kept
