"""The tools that a user would pick instead, each as a plain command: `peers.py NAME INPUT OUTPUT`."""

import sys
import time
from pathlib import Path
from typing import Any

THREADS = 2


def gensim(corpus: str, out: str) -> None:
    from gensim.models import Word2Vec

    model = Word2Vec(corpus_file=corpus, sg=1, vector_size=300, window=15, negative=5, sample=1e-4, workers=THREADS)
    model.wv.save_word2vec_format(out, binary=True)


def glove(corpus: str, out: str) -> None:
    from collections import Counter

    from glove import Corpus, Glove

    from lucidvec import Embedding, save

    sentences = [line.split() for line in Path(corpus).read_text().splitlines()]
    words = [word for word, count in Counter(w for line in sentences for w in line).most_common() if count >= 5]
    counts = Corpus(dictionary={word: row for row, word in enumerate(words)})
    counts.fit(([word for word in line if word in counts.dictionary] for line in sentences), window=15)
    model = Glove(300, learning_rate=0.05, max_count=10, random_state=1)
    model.fit(counts.matrix, epochs=15, no_threads=THREADS)
    save(Embedding(words, model.word_vectors), out)


def _vectors(path: str) -> Any:
    from lucidvec import load

    return load(path, 20_000)


def spams(vectors: str, out: str) -> None:
    import numpy as np
    import spams

    from lucidvec import Embedding, save
    from lucidvec.compute.arrays import unit_rows

    base = _vectors(vectors)
    columns = np.asfortranarray(unit_rows(base.matrix - base.matrix.mean(axis=0)).T)
    atoms = spams.trainDL(columns, K=1000, lambda1=0.05, iter=80, batchsize=512, numThreads=THREADS, verbose=False)
    codes = spams.lasso(columns, D=atoms, lambda1=0.05, numThreads=THREADS)
    save(Embedding(base.words, codes.T.tocsr(), weights={"atoms": atoms.T}), out)


def spine(vectors: str, _: str) -> None:
    """Prints the seconds of the fastest of a few epochs of the published recipe."""
    import torch

    torch.set_num_threads(THREADS)
    words, encoder, decoder = (
        torch.tensor(_vectors(vectors).matrix),
        torch.nn.Linear(300, 1000),
        torch.nn.Linear(1000, 300),
    )
    optimiser, seconds = torch.optim.SGD([*encoder.parameters(), *decoder.parameters()], lr=0.1), []
    for _epoch in range(4):
        start = time.perf_counter()
        for batch in words[torch.randperm(len(words))].split(64):
            codes = encoder(batch + 0.2 * torch.randn_like(batch)).clamp(0, 1)
            sparsity = (codes.mean(0) - 0.08).relu().square().mean() + 0.2 * (codes * (1 - codes)).mean()
            optimiser.zero_grad()
            (torch.nn.functional.mse_loss(decoder(codes), batch) + sparsity).backward()
            optimiser.step()
        seconds.append(time.perf_counter() - start)
    print(min(seconds))


def pubmed_parser(folder: str, _: str) -> None:
    from pubmed_parser import parse_pubmed_paragraph

    for path in sorted(Path(folder).iterdir()):
        for paragraph in parse_pubmed_paragraph(str(path), all_paragraph=True):
            print(paragraph["text"])


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
