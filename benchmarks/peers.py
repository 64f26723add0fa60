"""The tools that a user would pick instead, each as a plain command: `peers.py NAME INPUT OUTPUT`."""

import sys
import time
from pathlib import Path
from typing import Any

THREADS = 2
MIN_COUNT = 5
SPARSE_WORDS = 20_000
SPINE_EPOCHS = 4  # that are timed


def gensim(corpus: str, out: str) -> None:
    """Train Skip-gram with gensim, at lucidvec's default settings."""
    from gensim.models import Word2Vec

    model = Word2Vec(corpus_file=corpus, sg=1, vector_size=300, window=15, negative=5, sample=1e-4, workers=THREADS)
    model.wv.save_word2vec_format(out, binary=True)


def glove(corpus: str, out: str) -> None:
    """Count and train GloVe with glove-python, at lucidvec's default settings."""
    from collections import Counter

    from glove import Corpus, Glove

    from lucidvec import Embedding, save

    sentences = [line.split() for line in Path(corpus).read_text().splitlines()]
    frequencies = Counter(word for line in sentences for word in line)
    words = [word for word, count in frequencies.most_common() if count >= MIN_COUNT]
    counts = Corpus(dictionary={word: row for row, word in enumerate(words)})
    counts.fit(([word for word in line if word in counts.dictionary] for line in sentences), window=15)
    model = Glove(300, learning_rate=0.05, max_count=10, random_state=1)
    model.fit(counts.matrix, epochs=15, no_threads=THREADS)
    save(Embedding(words, model.word_vectors), out)


def _vectors(path: str) -> Any:
    """The embedding of the words that a sparse method is fitted on."""
    from lucidvec import load

    return load(path, SPARSE_WORDS)


def spams(vectors: str, out: str) -> None:
    """Learn SPOWV's dictionary and codes with SPAMS."""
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
    """Print the seconds of the fastest of a few epochs of SPINE's published recipe, in plain torch."""
    import torch

    torch.set_num_threads(THREADS)
    words = torch.tensor(_vectors(vectors).matrix)
    encoder = torch.nn.Linear(300, 1000)
    decoder = torch.nn.Linear(1000, 300)
    optimiser = torch.optim.SGD([*encoder.parameters(), *decoder.parameters()], lr=0.1)
    seconds = []
    for _epoch in range(SPINE_EPOCHS):
        start = time.perf_counter()
        for batch in words[torch.randperm(len(words))].split(64):
            codes = encoder(batch + 0.2 * torch.randn_like(batch)).clamp(0, 1)
            reconstruction = torch.nn.functional.mse_loss(decoder(codes), batch)
            average_sparsity = (codes.mean(0) - 0.08).relu().square().mean()
            partial_sparsity = (codes * (1 - codes)).mean()
            loss = reconstruction + average_sparsity + 0.2 * partial_sparsity
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        seconds.append(time.perf_counter() - start)
    print(min(seconds))


def pubmed_parser(folder: str, _: str) -> None:
    """Print the paragraphs of a folder of JATS articles, as pubmed-parser reads them."""
    from pubmed_parser import parse_pubmed_paragraph

    for path in sorted(Path(folder).iterdir()):
        for paragraph in parse_pubmed_paragraph(str(path), all_paragraph=True):
            print(paragraph["text"])


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
