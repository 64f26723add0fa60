"""The tools that a user would pick instead, each as a plain command: `peers.py NAME ARGUMENTS`."""

import sys
import time
from importlib import import_module
from pathlib import Path
from typing import Any

THREADS = 2
SPARSE_WORDS = 20_000
SPINE_EPOCHS = 4  # that are timed


def skipgram(corpus: str, out: str, min_count: str) -> None:
    """Train Skip-gram with gensim, at lucidvec's default settings."""
    from gensim.models import Word2Vec

    settings = {"vector_size": 300, "window": 15, "negative": 5, "sample": 1e-4, "min_count": int(min_count)}
    model = Word2Vec(corpus_file=corpus, sg=1, workers=THREADS, **settings)
    model.wv.save_word2vec_format(out, binary=True)


def glove(corpus: str, out: str, min_count: str) -> None:
    """Count and train GloVe with glove-python, at lucidvec's default settings."""
    from collections import Counter

    from glove import Corpus, Glove

    from lucidvec import Embedding, save

    sentences = [line.split() for line in Path(corpus).read_text().splitlines()]
    frequencies = Counter(word for line in sentences for word in line)
    words = [word for word, count in frequencies.most_common() if count >= int(min_count)]
    counts = Corpus(dictionary={word: row for row, word in enumerate(words)})
    counts.fit(([word for word in line if word in counts.dictionary] for line in sentences), window=15)
    model = Glove(300, learning_rate=0.05, max_count=10, random_state=1)
    model.fit(counts.matrix, epochs=15, no_threads=THREADS)
    save(Embedding(words, model.word_vectors), out)


def _vectors(path: str) -> Any:
    """The embedding of the words that a sparse method is fitted on."""
    from lucidvec import load

    return load(path, SPARSE_WORDS)


def spams(vectors: str, out: str, signs: str = "signed") -> None:
    """Learn SPOWV's dictionary and codes with SPAMS; `signs` may be `nonnegative`."""
    import numpy as np
    import spams

    from lucidvec import Embedding, save
    from lucidvec.compute.arrays import unit_rows

    base = _vectors(vectors)
    columns = np.asfortranarray(unit_rows(base.matrix - base.matrix.mean(axis=0)).T)
    is_nonnegative = signs == "nonnegative"
    shared = {"lambda1": 0.05, "numThreads": THREADS}
    atoms = spams.trainDL(columns, K=1000, iter=80, batchsize=512, posAlpha=is_nonnegative, verbose=False, **shared)
    codes = spams.lasso(columns, D=atoms, pos=is_nonnegative, **shared)
    save(Embedding(base.words, codes.T.tocsr(), weights={"atoms": atoms.T}), out)


def spine(vectors: str) -> None:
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


def pubmed_parser(folder: str) -> None:
    """Print the paragraphs of a folder of JATS articles, as pubmed-parser reads them."""
    from pubmed_parser import parse_pubmed_paragraph

    for path in sorted(Path(folder).iterdir()):
        for paragraph in parse_pubmed_paragraph(str(path), all_paragraph=True):
            print(paragraph["text"])


def most_similar(vectors: str) -> None:
    """Print a word's neighbours in a word2vec file, with gensim."""
    from gensim.models import KeyedVectors

    print(KeyedVectors.load_word2vec_format(vectors, binary=True).most_similar("asthma"))


def trigrams(phrases: str, labels: str) -> None:
    """Print the label that is spelt most like each phrase, with scikit-learn."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics import pairwise_distances_argmin

    known = Path(labels).read_text().splitlines()
    vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3))
    targets = vectoriser.fit_transform(known)
    queries = vectoriser.transform(Path(phrases).read_text().splitlines())
    for nearest in pairwise_distances_argmin(queries, targets, metric="cosine"):
        print(known[nearest])


def fast_hpo_cr(folder: str, index: str) -> None:
    """Print the terms in a folder of notes, with FastHPOCR."""
    annotator = import_module("FastHPOCR.HPOAnnotator").HPOAnnotator(index)
    for path in sorted(Path(folder).iterdir()):
        print(*(found.hpoUri for found in annotator.annotate(path.read_text(), longestMatch=True)))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
