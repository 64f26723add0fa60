"""Finding the word pairs to join, by normalised pointwise mutual information (Bouma 2009)."""

from itertools import pairwise
from math import log
from pathlib import Path

from lucidvec.corpus.piles import dealt_sentences
from lucidvec.corpus.settings import Collocations
from lucidvec.corpus.tally import merged, tally
from lucidvec.embedding.tokenise import JOINER, STOP_WORDS
from lucidvec.io.files import write_lines


def count_pairs(extracts: list[Path], out: Path, shard: int, shards: int, memory_mb: int) -> None:
    def words_and_pairs(sentence: str) -> list[str]:
        words = sentence.split()
        return words + [a + JOINER + b for a, b in pairwise(words) if a not in STOP_WORDS and b not in STOP_WORDS]

    tally(map(words_and_pairs, dealt_sentences(extracts, shard, shards)), out, memory_mb)


def choose_collocations(tallies: list[Path], out: Path, settings: Collocations) -> None:
    total, frequent = 0, {}
    for word, count in merged(tallies):
        if JOINER not in word:
            total += count
            if count >= settings.min_count:
                frequent[word] = count

    def is_collocation(pair: str, count: int) -> bool:
        first, _, second = pair.partition(JOINER)
        if not second or count < settings.min_count:
            return False
        return log(count * total / (frequent[first] * frequent[second])) >= settings.threshold * log(total / count)

    write_lines(out, (pair for pair, count in merged(tallies) if is_collocation(pair, count)))
