"""Word alignment: each word of one phrase takes its best partner in the other."""

import numpy as np

from lucidvec.compute.arrays import Array, Matrix
from lucidvec.compute.kernels import LANES, kernel, larger, load, store, times, total, zeros

COVERAGE_SIGNALS = 4  # the rows that `align` writes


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
    lane_weights[0, :lanes] = query_weights[:lanes]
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
