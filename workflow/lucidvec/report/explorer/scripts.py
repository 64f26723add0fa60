"""Values as scripts, since a page opened from disk may load those, but may not fetch files."""

import base64
import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from lucidvec.compute.arrays import Array, Matrix, dense

LARGEST = 32767  # a row is stored as 16-bit integers, and the scale that makes this its largest magnitude


def write_script(folder: Path, name: str, value: Any) -> None:
    """Write a script that hands a value to `load` in loading.js. Arrays in it are packed, for `unpacked` there."""
    text = json.dumps(value, separators=(",", ":"), default=_packed)
    (folder / f"{name}.js").write_text(f"lucidvec.receive({json.dumps(name)}, {text});\n")


def _packed(array: Matrix) -> dict[str, Any]:
    """A vector as floats, or a dense or CSR matrix as scaled integers."""
    if array.ndim == 1:
        return {"packed": "vector", "values": _base64(array, "<f4")}
    if sparse.issparse(array):
        scales = _scales(dense(abs(array).max(axis=1)).ravel())
        values = _rounded(array.data / np.repeat(scales, np.diff(array.indptr)))
        layout = {"columns": _base64(array.indices, "<u2"), "starts": _base64(array.indptr, "<u4")}
    else:
        scales = _scales(np.abs(dense(array)).max(axis=1))
        values = _rounded(dense(array) / scales[:, None])
        layout = {}
    arrays = {"scales": _base64(scales, "<f4"), "values": _base64(values, "<i2")}
    return {"packed": "matrix", "width": array.shape[1], **arrays, **layout}


def _scales(largest: Array) -> Array:
    """What an integer's 1 stands for in rows with these largest magnitudes, (rows,)."""
    return np.where(largest > 0, largest / LARGEST, 1).astype(np.float32)


def _rounded(values: Array) -> Array:
    """The nearest integers, except that no value becomes zero: a word stays active on the same dimensions."""
    return np.where(np.abs(values) < 1, np.sign(values), np.rint(values))


def _base64(array: Array, kind: str) -> str:
    return base64.b64encode(np.ascontiguousarray(array, kind).tobytes()).decode()
