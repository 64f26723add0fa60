"""Time each stage beside its peer, as whole commands on two threads, on the default experiment's data."""

import argparse
import math
import os
import random
import shutil
import sys
import time
from itertools import accumulate
from pathlib import Path
from statistics import fmean

import numpy as np
from common import LUCIDVEC, Run, downloaded, print_header, print_row, timed
from threadpoolctl import threadpool_limits

from lucidvec import load
from lucidvec.compute.arrays import Array, dense, unit_rows

STAGES = ("skipgram", "glove", "spowv", "spine", "jats", "hpo")
PEER = (sys.executable, Path(__file__).with_name("peers.py"))
WORK = Path("results/speed")
TOKENS = 5_000_000
WARM_UP_LINES = 2000
ARTICLE_COPIES = 8

# lucidvec's defaults, for counting operations
DIMS = 300
WINDOW = 15
SAMPLE = 1e-4
SKIPGRAM_EPOCHS = 5
GLOVE_EPOCHS = 15
SPARSE_WORDS = 20_000
SPARSE_DIMS = 1000
PENALTY = 0.05
SPARSE_PRODUCT = 2 * SPARSE_WORDS * DIMS * SPARSE_DIMS  # operations in one pass of all words through all atoms
SPOWV_FLOPS = (23 * 2 + 3 * 4.3) * SPARSE_PRODUCT  # 23 ADMM steps of two products each, and 3 passes of statistics
SPINE_FLOPS = 15 * 5 * SPARSE_PRODUCT  # 15 epochs of five products
PUBLISHED_SPINE_EPOCHS = 5000


def peak_flops() -> float:
    """The operations per second of a large matrix product on two threads, at the best of four tries."""
    size = 3000
    matrix = np.ones((size, size), np.float32)
    seconds = []
    with threadpool_limits(2):
        for _ in range(4):
            start = time.perf_counter()
            np.matmul(matrix, matrix.T.copy())
            seconds.append(time.perf_counter() - start)
    return 2 * size**3 / min(seconds)


def make_corpus() -> Path:
    """Write `TOKENS` of the default experiment's sentences, shuffled, and beside them a few to warm up on."""
    sources = map(downloaded, ("medline-indexed", "medline-recent", "plos-articles"))
    lines = timed(*LUCIDVEC, "extract", *sources).output.splitlines()
    random.Random(1).shuffle(lines)
    running_tokens = accumulate(line.count(" ") + 1 for line in lines)
    kept = (line for line, tokens in zip(lines, running_tokens, strict=True) if tokens <= TOKENS)
    (WORK / "corpus.txt").write_text("".join(f"{line}\n" for line in kept))
    (WORK / "start.txt").write_text("\n".join(lines[:WARM_UP_LINES]))
    return WORK / "corpus.txt"


def read_ids(corpus: Path, vectors: Path) -> tuple[Array, Array]:
    """The id and the sentence's number, both (tokens,), of each token of the corpus that has a vector."""
    ids = {word: row for row, word in enumerate(load(vectors).words)}
    lines = [[ids[word] for word in line.split() if word in ids] for line in corpus.read_text().splitlines()]
    sentences = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    return np.concatenate(lines).astype(np.int64), sentences


def glove_flops(ids: Array, sentences: Array) -> float:
    """The operations of training GloVe: in each epoch, 14 for each dimension of each distinct pair."""
    size = ids.max() + 1
    keys = []
    for distance in range(1, WINDOW + 1):
        same_sentence = sentences[distance:] == sentences[:-distance]
        left = ids[:-distance][same_sentence]
        right = ids[distance:][same_sentence]
        keys += [left * size + right, right * size + left]
    pairs = np.count_nonzero(np.diff(np.sort(np.concatenate(keys))))
    return GLOVE_EPOCHS * float(pairs) * 14 * DIMS


def skipgram_flops(ids: Array, sentences: Array) -> float:
    """The operations of training Skip-gram: in each epoch, three products with six outputs for each pair."""
    ratio = np.bincount(ids)[ids] / (SAMPLE * len(ids))
    is_kept = np.random.default_rng(0).random(len(ids)) < (np.sqrt(ratio) + 1) / ratio
    sentences = sentences[is_kept]
    pairs = 0.0
    for distance in range(1, WINDOW + 1):
        both_ways = 2 * np.count_nonzero(sentences[distance:] == sentences[:-distance])
        chance_in_reach = (WINDOW + 1 - distance) / WINDOW
        pairs += float(both_ways) * chance_in_reach
    return SKIPGRAM_EPOCHS * pairs * 3 * 6 * 2 * DIMS


def objective(vectors: Path, fit: Path) -> float:
    """SPOWV's ½‖x − aD‖² + λ‖a‖₁, as a mean over the words."""
    base = load(vectors, SPARSE_WORDS).matrix
    words = unit_rows(base - base.mean(axis=0))
    model = load(fit)
    codes = dense(model.matrix)
    squared_error = np.square(words - codes @ model.weights["atoms"]).sum(axis=1).mean()
    return float(squared_error / 2 + PENALTY * np.abs(codes).sum(axis=1).mean())


def on_one_and_two_threads(*arguments: object) -> tuple[Run, Run]:
    """Measure a lucidvec command twice."""
    return timed(*LUCIDVEC, *arguments, "--threads", 1), timed(*LUCIDVEC, *arguments, "--threads", 2)


class Benchmark:
    """Each public method measures one stage and prints its row. `pairs` are the tables that judge dense vectors."""

    def __init__(self, pairs: list[Path]) -> None:
        self._pairs = [f"--pairs={path}" for path in pairs]
        self._peak = peak_flops()
        self._corpus = make_corpus()
        print(f"Matrix-product peak on two threads: {self._peak / 1e9:.0f} GFLOP/s\n")

    def dense(self, stage: str) -> None:
        """Skip-gram beside gensim, or GloVe beside glove-python."""
        ours = WORK / f"{stage}.bin"
        theirs = WORK / f"{stage}-peer.bin"
        timed(*LUCIDVEC, "train", stage, WORK / "start.txt", "--out", ours)  # compiles the kernels
        one, two = on_one_and_two_threads("train", stage, self._corpus, "--out", ours)
        peer = timed(*PEER, "gensim" if stage == "skipgram" else stage, self._corpus, theirs)
        count_flops = skipgram_flops if stage == "skipgram" else glove_flops
        flops = count_flops(*read_ids(self._corpus, ours))
        quality = f"similarity {self._similarity(ours):.3f}; peer {self._similarity(theirs):.3f}"
        self._report(stage, peer.seconds, one, two, flops, quality)

    def sparse(self, stage: str, vectors: Path | None) -> None:
        """SPOWV beside SPAMS, or SPINE beside its published recipe."""
        base = vectors or self._skipgram()
        ours = WORK / stage
        theirs = WORK / f"{stage}-peer"
        one, two = on_one_and_two_threads("sparsify", stage, base, "--out", ours)
        if stage == "spowv":
            peer = timed(*PEER, "spams", base, theirs)
            quality = f"objective {objective(base, ours):.4f}; peer {objective(base, theirs):.4f}"
            self._report(stage, peer.seconds, one, two, SPOWV_FLOPS, quality)
        else:
            epoch_seconds = float(timed(*PEER, "spine", base, theirs).output)
            note = f"peer: one epoch, times {PUBLISHED_SPINE_EPOCHS:,}"
            self._report(stage, PUBLISHED_SPINE_EPOCHS * epoch_seconds, one, two, SPINE_FLOPS, note)

    def jats(self) -> None:
        """Extraction beside pubmed-parser, each at the best of three tries."""
        folder = WORK / "articles"
        folder.mkdir(exist_ok=True)
        for path in (*downloaded("plos-articles").glob("*xml"), *downloaded("pmc-articles").glob("*xml")):
            for copy in range(ARTICLE_COPIES):
                shutil.copyfile(path, folder / f"{copy}-{path.name}")
        ours = peer = math.inf
        for _ in range(3):
            ours = min(ours, timed(*LUCIDVEC, "extract", folder).seconds)
            peer = min(peer, timed(*PEER, "pubmed_parser", folder, "-").seconds)
        note = f"{len(list(folder.iterdir()))} articles; the peer has one thread"
        print_row("JATS", f"{peer:.1f} s", f"{ours:.1f} s", f"{peer / ours:.2f}x", "", "", note)

    def hpo(self, ontology: Path) -> None:
        """Ranking an ontology's synonyms and hypernyms, which has no peer."""
        one, two = on_one_and_two_threads("score", self._skipgram(), "--ontology", ontology, "--no-blend")
        note = f"{two.megabytes:.0f} MB; {ontology.name}"
        print_row("HPO rankings", "", f"{two.seconds:.1f} s", "", f"{one.seconds / two.seconds:.2f}x", "", note)

    def _skipgram(self) -> Path:
        """The Skip-gram vectors of the corpus, which are trained if they are not there yet."""
        vectors = WORK / "skipgram.bin"
        if not vectors.exists():
            timed(*LUCIDVEC, "train", "skipgram", self._corpus, "--out", vectors)
        return vectors

    def _similarity(self, vectors: Path) -> float:
        """The mean Spearman correlation over the tables of pairs."""
        return fmean(timed(*LUCIDVEC, "score", vectors, *self._pairs).values("spearman"))

    def _report(self, stage: str, peer_seconds: float, one: Run, two: Run, flops: float, quality: str) -> None:
        """Print a stage's row, from its runs on one and on two threads."""
        print_row(
            stage,
            f"{peer_seconds:.0f} s",
            f"{two.seconds:.1f} s",
            f"{peer_seconds / two.seconds:.1f}x",
            f"{one.seconds / two.seconds:.2f}x",
            f"{flops / two.seconds / self._peak:.0%}",
            quality,
        )


def main() -> None:
    """Print the table of docs/performance.md, or the rows that are asked for."""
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
