"""Values as scripts, since a page opened from disk may load those, but may not fetch files."""

import base64
import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from lucidvec.compute.arrays import Array, Matrix, dense

LARGEST = 32767  # a row is stored as 16-bit integers, and the scale that makes this its largest magnitude
ALIGNMENT = 4  # bytes; a browser's array must start at a multiple of its numbers' size


def write_script(folder: Path, name: str, value: Any) -> None:
    """Write a script that hands a value to `load` in loading.js. Arrays in it are packed, for `unpacked` there.

    Their bytes are a comment in a function, whose source the page reads: a browser takes twice as long over a string.
    """
    buffer = bytearray()
    text = json.dumps(value, separators=(",", ":"), default=lambda array: _packed(array, buffer))
    arrays = f", () => {{/*{base64.b64encode(buffer).decode()}*/}}" if buffer else ""
    (folder / f"{name}.js").write_text(f"lucidvec.receive({json.dumps(name)}, {text}{arrays});\n")


def _packed(array: Matrix, buffer: bytearray) -> dict[str, Any]:
    """A vector as floats, or a dense or CSR matrix as scaled integers, by their places in the buffer."""

    def stored(numbers: Array, kind: str) -> tuple[int, int]:
        """Append numbers to the buffer. Returns their first byte's offset, and their count."""
        buffer.extend(bytes(-len(buffer) % ALIGNMENT))
        offset = len(buffer)
        buffer.extend(np.ascontiguousarray(numbers, kind).tobytes())
        return offset, numbers.size

    if array.ndim == 1:
        return {"packed": "vector", "values": stored(array, "<f4")}
    if sparse.issparse(array):
        scales = _scales(dense(abs(array).max(axis=1)).ravel())
        values = _rounded(array.data / np.repeat(scales, np.diff(array.indptr)))
        layout = {"columns": stored(array.indices, "<u2"), "starts": stored(array.indptr, "<u4")}
    else:
        scales = _scales(np.abs(dense(array)).max(axis=1))
        values = _rounded(dense(array) / scales[:, None])
        layout = {}
    arrays = {"scales": stored(scales, "<f4"), "values": stored(values, "<i2")}
    return {"packed": "matrix", "width": array.shape[1], **arrays, **layout}


def _scales(largest: Array) -> Array:
    """What an integer's 1 stands for in rows with these largest magnitudes, (rows,)."""
    return np.where(largest > 0, largest / LARGEST, 1).astype(np.float32)


def _rounded(values: Array) -> Array:
    """The nearest integers, except that no value becomes zero: a word stays active on the same dimensions."""
    return np.where(np.abs(values) < 1, np.sign(values), np.rint(values))
