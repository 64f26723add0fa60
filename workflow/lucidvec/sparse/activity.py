"""Holding codes to a number of active dimensions."""

import numpy as np

from lucidvec.compute.arrays import Array


def keep_strongest(codes: Array, active: int | None) -> Array:
    """Each word's `active` largest magnitudes, and zeros elsewhere."""
    if active is None or active >= codes.shape[1]:
        return codes
    kept = np.zeros_like(codes)
    strongest = np.argpartition(np.abs(codes), -active, axis=1)[:, -active:]
    np.put_along_axis(kept, strongest, np.take_along_axis(codes, strongest, 1), 1)
    return kept
