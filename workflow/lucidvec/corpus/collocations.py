"""Finding the word pairs to join, by normalised pointwise mutual information (Bouma 2009)."""

from collections.abc import Iterator
from itertools import pairwise
from math import log
from pathlib import Path

from lucidvec.corpus.buckets import shard_sentences
from lucidvec.corpus.settings import Collocations
from lucidvec.corpus.tally import merged, tally
from lucidvec.embedding.tokenise import JOINER, STOP_WORDS
from lucidvec.io.files import write_lines


def count_pairs(extracts: list[Path], out: Path, shard: int, shards: int, memory_mb: int) -> None:
    """Count one shard's words and pairs of neighbouring words, in one tally."""
    sentences = shard_sentences(extracts, shard, shards)
    tally(map(_words_and_pairs, sentences), out, memory_mb)


def _words_and_pairs(sentence: str) -> list[str]:
    """A sentence's words, then its joined pairs of neighbours in which neither is a stop word."""
    words = sentence.split()
    pairs = [
        first + JOINER + second
        for first, second in pairwise(words)
        if first not in STOP_WORDS and second not in STOP_WORDS
    ]
    return words + pairs


def choose_collocations(tallies: list[Path], out: Path, settings: Collocations) -> None:
    """Write the pairs that are frequent and strongly associated, one a line."""
    write_lines(out, _collocations(tallies, settings))


def _collocations(tallies: list[Path], settings: Collocations) -> Iterator[str]:
    """The pairs (a, b) with at least `min_count` occurrences and NPMI of at least `threshold`.

    With N tokens, PMI = log(N count(a, b) / (count(a) count(b))), and NPMI = PMI / log(N / count(a, b)).
    """
    tokens, word_counts = _frequent_words(tallies, settings.min_count)
    for pair, count in merged(tallies):
        first, _, second = pair.partition(JOINER)
        if not second or count < settings.min_count:
            continue
        pmi = log(count * tokens / (word_counts[first] * word_counts[second]))
        normaliser = log(tokens / count)
        if pmi >= settings.threshold * normaliser:
            yield pair


def _frequent_words(tallies: list[Path], min_count: int) -> tuple[int, dict[str, int]]:
    """The number of tokens, and the counts of the words that are frequent enough to be part of a collocation."""
    tokens = 0
    word_counts = {}
    for word, count in merged(tallies):
        if JOINER not in word:
            tokens += count
            if count >= min_count:
                word_counts[word] = count
    return tokens, word_counts
