"""Time and memory of a sparse fit on 20,000 words, and on ten varied copies of them."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import LUCIDVEC, Run, print_header, print_row, timed

import lucidvec
from lucidvec.compute.arrays import dense

WORDS = 20_000
NOISE = 0.5  # added to each further copy, as a share of each dimension's spread


def copies_of(base: lucidvec.Embedding, copies: int) -> lucidvec.Embedding:
    """The words of `base`, and after them renamed copies with noise in their vectors."""
    matrix = dense(base.matrix)
    rng = np.random.default_rng(0)
    spread = NOISE * matrix.std(axis=0)
    noisy = [matrix + spread * rng.standard_normal(matrix.shape, np.float32) for _ in range(1, copies)]
    renamed = [f"{word}x{copy}" for copy in range(1, copies) for word in base.words]
    return lucidvec.Embedding(base.words + renamed, np.vstack([matrix, *noisy]))


def fit(method: str, base: lucidvec.Embedding) -> Run:
    """Measure `lucidvec sparsify` on all the words of `base`."""
    with TemporaryDirectory() as folder:
        vectors = Path(folder, "dense")
        lucidvec.save(base, vectors)
        out = Path(folder, "sparse")
        return timed(*LUCIDVEC, "sparsify", method, vectors, "--out", out, "--set", f"words={len(base)}")


def main() -> None:
    """Print the table of docs/performance.md for the vectors that are given."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path)
    parser.add_argument("--method", default="lucid")
    arguments = parser.parse_args()
    base = lucidvec.load(arguments.vectors, WORDS)
    fit(arguments.method, base.head(WORDS // 4))  # compiles the kernels
    runs = {len(base) * copies: fit(arguments.method, copies_of(base, copies)) for copies in (1, 10)}
    print_header("Words", "Time", "Ratio", "Peak memory")
    for words, run in runs.items():
        ratio = run.seconds / runs[len(base)].seconds
        print_row(f"{words:,}", f"{run.seconds:.1f} s", f"{ratio:.1f}", f"{run.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
