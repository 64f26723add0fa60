"""Time each stage beside its peer, as whole commands on two threads, on the default experiment's data."""

import argparse
import os
import random
import shutil
import sys
import time
from itertools import accumulate
from pathlib import Path
from statistics import fmean

import numpy as np
from common import LUCIDVEC, downloaded, print_header, print_row, timed
from threadpoolctl import threadpool_limits

from lucidvec import load
from lucidvec.compute.arrays import dense, unit_rows

STAGES = ("skipgram", "glove", "spowv", "spine", "jats", "hpo")
PEER = (sys.executable, Path(__file__).with_name("peers.py"))
WORK = Path("results/speed")
TOKENS, ARTICLE_COPIES = 5_000_000, 8
SPARSE_PRODUCT = 2 * 20_000 * 300 * 1000  # operations in one pass of all words through all atoms


def peak_flops() -> float:
    matrix, seconds = np.ones((3000, 3000), np.float32), []
    with threadpool_limits(2):
        for _ in range(4):
            start = time.perf_counter()
            np.matmul(matrix, matrix.T.copy())
            seconds.append(time.perf_counter() - start)
    return 2 * 3000**3 / min(seconds)


def make_corpus() -> Path:
    lines = timed(
        *LUCIDVEC, "extract", *map(downloaded, ("medline-indexed", "medline-recent", "plos-articles"))
    ).output.splitlines()
    random.Random(1).shuffle(lines)
    sizes = accumulate(line.count(" ") + 1 for line in lines)
    (WORK / "corpus.txt").write_text(
        "".join(f"{line}\n" for line, size in zip(lines, sizes, strict=True) if size <= TOKENS)
    )
    (WORK / "start.txt").write_text("\n".join(lines[:2000]))
    return WORK / "corpus.txt"


def dense_flops(stage: str, corpus: Path) -> float:
    """Six outputs and three products per pair of a window; or 14 operations per dimension of a stored pair."""
    words = {word: row for row, word in enumerate(load(WORK / f"{stage}.bin").words)}
    lines = [[words[word] for word in line.split() if word in words] for line in corpus.read_text().splitlines()]
    ids, owners = (
        np.concatenate(lines).astype(np.int64),
        np.repeat(np.arange(len(lines)), [len(line) for line in lines]),
    )
    if stage == "glove":
        keys = [
            (a * len(words) + b)[owners[d:] == owners[:-d]]
            for d in range(1, 16)
            for a, b in ((ids[d:], ids[:-d]), (ids[:-d], ids[d:]))
        ]
        return 15 * 14 * 300 * float(np.count_nonzero(np.diff(np.sort(np.concatenate(keys)))))
    share = np.bincount(ids)[ids] / (1e-4 * len(ids))
    owners = owners[np.random.default_rng(0).random(len(ids)) < (np.sqrt(share) + 1) / share]
    return 5 * 6 * 3 * 2 * 300 * float(sum(2 * (owners[d:] == owners[:-d]).sum() * (16 - d) / 15 for d in range(1, 16)))


def objective(vectors: Path, fit: Path) -> float:
    base, model = load(vectors, 20_000).matrix, load(fit)
    codes, words = dense(model.matrix), unit_rows(base - base.mean(axis=0))
    return float(
        np.square(words - codes @ model.weights["atoms"]).sum(1).mean() / 2 + 0.05 * np.abs(codes).sum(1).mean()
    )


class Benchmark:
    def __init__(self, pairs: list[Path]) -> None:
        self._pairs = [f"--pairs={path}" for path in pairs]
        self._peak, self._corpus = peak_flops(), make_corpus()
        print(f"Matrix-product peak on two threads: {self._peak / 1e9:.0f} GFLOP/s\n")

    def _similarity(self, vectors: Path) -> float:
        return fmean(timed(*LUCIDVEC, "score", vectors, *self._pairs).values("spearman"))

    def _report(self, stage: str, peer: float, one: float, two: float, flops: float, quality: str) -> None:
        print_row(
            stage,
            f"{peer:.0f} s",
            f"{two:.1f} s",
            f"{peer / two:.1f}x",
            f"{one / two:.2f}x",
            f"{flops / two / self._peak:.0%}",
            quality,
        )

    def dense(self, stage: str) -> None:
        ours, theirs = WORK / f"{stage}.bin", WORK / f"{stage}-peer.bin"
        timed(*LUCIDVEC, "train", stage, WORK / "start.txt", "--out", ours)  # compiles the kernels
        one, two = (
            timed(*LUCIDVEC, "train", stage, self._corpus, "--out", ours, "--threads", n).seconds for n in (1, 2)
        )
        peer = timed(*PEER, "gensim" if stage == "skipgram" else stage, self._corpus, theirs).seconds
        quality = f"similarity {self._similarity(ours):.3f}; peer {self._similarity(theirs):.3f}"
        self._report(stage, peer, one, two, dense_flops(stage, self._corpus), quality)

    def _skipgram(self) -> Path:
        if not (vectors := WORK / "skipgram.bin").exists():
            timed(*LUCIDVEC, "train", "skipgram", self._corpus, "--out", vectors)
        return vectors

    def sparse(self, stage: str, vectors: Path | None) -> None:
        base, ours, theirs = vectors or self._skipgram(), WORK / stage, WORK / f"{stage}-peer"
        one, two = (timed(*LUCIDVEC, "sparsify", stage, base, "--out", ours, "--threads", n).seconds for n in (1, 2))
        peer = timed(*PEER, "spams" if stage == "spowv" else stage, base, theirs)
        if stage == "spowv":  # 23 ADMM steps of two products each, and 3 passes of statistics
            quality = f"objective {objective(base, ours):.4f}; peer {objective(base, theirs):.4f}"
            self._report(stage, peer.seconds, one, two, (23 * 2 + 3 * 4.3) * SPARSE_PRODUCT, quality)
        else:  # 15 epochs of five products
            self._report(
                stage, 5000 * float(peer.output), one, two, 15 * 5 * SPARSE_PRODUCT, "peer: one epoch, times 5,000"
            )

    def jats(self) -> None:
        (folder := WORK / "articles").mkdir(exist_ok=True)
        for path in (*downloaded("plos-articles").glob("*xml"), *downloaded("pmc-articles").glob("*xml")):
            for copy in range(ARTICLE_COPIES):
                shutil.copyfile(path, folder / f"{copy}-{path.name}")
        runs = [
            (timed(*LUCIDVEC, "extract", folder).seconds, timed(*PEER, "pubmed_parser", folder, "-").seconds)
            for _ in range(3)
        ]
        ours, peer = map(min, zip(*runs, strict=True))
        print_row(
            "JATS",
            f"{peer:.1f} s",
            f"{ours:.1f} s",
            f"{peer / ours:.2f}x",
            "",
            "",
            f"{len(list(folder.iterdir()))} articles; the peer has one thread",
        )

    def hpo(self, ontology: Path) -> None:
        one, two = (
            timed(*LUCIDVEC, "score", self._skipgram(), "--ontology", ontology, "--no-blend", "--threads", n)
            for n in (1, 2)
        )
        print_row(
            "HPO rankings",
            "",
            f"{two.seconds:.1f} s",
            "",
            f"{one.seconds / two.seconds:.2f}x",
            "",
            f"{two.megabytes:.0f} MB; {ontology.name}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=STAGES, default=STAGES)
    parser.add_argument("--pairs", nargs="+", type=Path, help="by default SimLex and WordSim")
    parser.add_argument("--vectors", type=Path, help="for the sparse fits; by default the Skip-gram trained here")
    parser.add_argument("--ontologies", nargs="*", type=Path, default=[], help="besides HPO 2025")
    arguments = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    os.environ.update(OMP_NUM_THREADS="2", OPENBLAS_NUM_THREADS="2")
    benchmark = Benchmark(arguments.pairs or [downloaded("simlex"), downloaded("wordsim")])
    print_header("Stage", "Peer", "lucidvec", "Ratio", "1 to 2 threads", "Share of peak", "Quality")
    for stage in arguments.only:
        if stage == "jats":
            benchmark.jats()
        elif stage == "hpo":
            for ontology in (*arguments.ontologies, downloaded("hpo-2025") / "hp.obo"):
                benchmark.hpo(ontology)
        elif stage in ("spowv", "spine"):
            benchmark.sparse(stage, arguments.vectors)
        else:
            benchmark.dense(stage)


if __name__ == "__main__":
    main()
