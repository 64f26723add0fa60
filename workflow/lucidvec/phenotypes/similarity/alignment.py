"""Word alignment: each word of one phrase takes its best partner in the other."""

import numpy as np

from lucidvec.compute.arrays import Array, Matrix
from lucidvec.compute.kernels import (
    LANES,
    add,
    fma,
    kernel,
    larger,
    load,
    padded_rows,
    splat,
    store,
    times,
    total,
    zeros,
)

COVERAGE_SIGNALS = 4  # the rows that `align` writes
TRANSPOSED_WORDS = 64  # at a time, so that their rows stay in the cache


def align_row(similarity: Array, queries: Matrix, row: int, known: Matrix, targets: Array, out: Array) -> None:
    """`align` one row of `queries` with some rows of `known`. Both are CSR [phrase, word] matrices of weights."""
    query = slice(queries.indptr[row], queries.indptr[row + 1])
    query_words = queries.indices[query]
    query_weights = queries.data[query]
    align(similarity, query_words, query_weights, known.indptr, known.indices, known.data, targets, out)


@kernel
def align(
    similarity: Array,
    query_words: Array,
    query_weights: Array,
    starts: Array,
    words: Array,
    word_weights: Array,
    targets: Array,
    out: Array,
) -> None:
    """Write how well a query and each of `targets` cover each other's words into `out` [4, target].

    With s = `similarity` [query word, target word] clipped at 0, query weights q and a target's weights t:

        out[0] = sum_i q_i max_j s_ij        out[1] = sum_i q_i (max_j s_ij)^2
        out[2] = sum_j t_j max_i s_ij        out[3] = sum_j t_j (max_i s_ij)^2

    Squaring makes near-exact partners count for more than loose ones. Only the query's first `LANES` words count, one
    to a SIMD lane. `targets` are rows of the CSR matrix (`starts`, `words`, `word_weights`).
    """
    vocabulary = similarity.shape[1]
    lanes = min(len(query_words), LANES)
    lane_weights = np.zeros((1, LANES), np.float32)
    for lane in range(lanes):
        lane_weights[0, lane] = query_weights[lane]
    # Each target word's similarity to the query's words, and the highest of those, gathered when it is first met.
    partners = np.empty((vocabulary, LANES), np.float32)
    best = np.zeros(vocabulary, np.float32)
    is_gathered = np.zeros(vocabulary, np.bool_)
    for place, target in enumerate(targets):
        query_best = zeros()
        target_covered = np.float32(0)
        target_covered_squared = np.float32(0)
        for at in range(starts[target], starts[target + 1]):
            word = np.uint32(words[at])  # unsigned, so that numba does not check for a negative index
            if not is_gathered[word]:
                is_gathered[word] = True
                store(partners, word, 0, zeros())
                for lane in range(lanes):
                    partners[word, lane] = similarity[query_words[lane], word]
                    best[word] = max(best[word], partners[word, lane])
            query_best = larger(query_best, load(partners, word, 0))
            target_covered += word_weights[at] * best[word]
            target_covered_squared += word_weights[at] * best[word] * best[word]
        weighted = times(query_best, load(lane_weights, 0, 0))
        out[0, place] = total(weighted)
        out[1, place] = total(times(weighted, query_best))
        out[2, place] = target_covered
        out[3, place] = target_covered_squared


class SideBySide:
    """`align` for up to `LANES` queries at once, one to a lane, which is far quicker against very many targets.

    `similarity` is as for `align`, and `rows` are those of the CSR matrix `queries`.
    """

    def __init__(self, similarity: Array, queries: Matrix, rows: Array) -> None:
        self._partners, self._weights = _lay_out(similarity, queries.indptr, queries.indices, queries.data, rows)

    def align(self, known: Matrix, targets: slice, out: Array) -> None:
        """Write the signals for a range of the rows of `known` into `out` [4, target × lane]."""
        starts = known.indptr[targets.start : targets.stop + 1]
        _align_lanes(self._partners, self._weights, starts, known.indices, known.data, out)


@kernel
def _lay_out(similarity: Array, starts: Array, words: Array, weights: Array, rows: Array) -> tuple[Array, Array]:
    """Gather what `_align_lanes` reads, for these `rows` of the CSR matrix (`starts`, `words`, `weights`).

    Returns each known word's similarities [word, place × lane] to the word at each place of each query, then in one
    more place the highest of them; and the weights [place, lane] of the queries' words, which are zero past an end.
    """
    lengths = [min(starts[row + 1] - starts[row], LANES) for row in rows]
    places = max(lengths)
    lane_weights = np.zeros((places, LANES), np.float32)
    for lane, row in enumerate(rows):
        for place in range(lengths[lane]):
            lane_weights[place, lane] = weights[starts[row] + place]
    vocabulary = similarity.shape[1]
    partners = padded_rows(vocabulary, (places + 1) * LANES)
    for first in range(0, vocabulary, TRANSPOSED_WORDS):
        some = partners[first : first + TRANSPOSED_WORDS]
        for lane, row in enumerate(rows):
            for place in range(lengths[lane]):
                of_word = similarity[words[starts[row] + place], first:]
                for known in range(len(some)):
                    some[known, np.uint64(place * LANES + lane)] = of_word[known]
        for known in range(len(some)):
            best = zeros()
            for place in range(places):
                best = larger(best, load(some, known, place * LANES))
            store(some, known, places * LANES, best)
    return partners, lane_weights


@kernel
def _align_lanes(partners: Array, lane_weights: Array, starts: Array, words: Array, weights: Array, out: Array) -> None:
    """`align`'s four sums for each row of the CSR matrix (`starts`, `words`, `weights`), from `_lay_out`'s arrays."""
    places = len(lane_weights)
    for target in range(len(starts) - 1):
        entries = range(np.uint32(starts[target]), np.uint32(starts[target + 1]))
        covered = covered_squared = zeros()
        for place in range(places):
            best = zeros()
            for at in entries:
                best = larger(best, load(partners, words[at], place * LANES))
            weighted = times(best, load(lane_weights, place, 0))
            covered = add(covered, weighted)
            covered_squared = fma(weighted, best, covered_squared)
        store(out, 0, target * LANES, covered)
        store(out, 1, target * LANES, covered_squared)

        covered = covered_squared = zeros()
        for at in entries:
            best = load(partners, words[at], places * LANES)
            weighted = times(best, splat(weights[at]))
            covered = add(covered, weighted)
            covered_squared = fma(weighted, best, covered_squared)
        store(out, 2, target * LANES, covered)
        store(out, 3, target * LANES, covered_squared)


@kernel
def compare_opposites(query: int, opposites: Array, masks: Array, targets: Array, out: Array) -> None:
    """Count into `out` [2, target] the groups of opposites on which a target conflicts with the query, and agrees.

    `query` and `opposites` [phrase] hold the bits of `normalise.opposites`, and `masks` [group] each group's bits.
    """
    out[:] = 0
    for mask in masks:
        ours = query & mask
        if not ours:
            continue
        for place, target in enumerate(targets):
            theirs = opposites[target] & mask
            out[0, place] += theirs != 0 and theirs & ours == 0
            out[1, place] += theirs == ours
