"""Word alignment: each word of one phrase takes its best partner in the other."""

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.compute.kernels import LANES, kernel, larger, load, store, times, total, zeros


@kernel
def align(
    similarity: Array,
    rows: Array,
    weights: Array,
    starts: Array,
    words: Array,
    word_weights: Array,
    targets: Array,
    out: Array,
) -> None:
    """For one query and each of `targets`: how well each side's words are covered, and the same squared.

    The query is `rows` of `similarity`, one to a lane, with `weights`. The targets are rows of a CSR matrix over the
    columns of `similarity`. Squaring makes near-exact partners count for more than loose ones.
    """
    shares, partners = np.zeros((1, LANES), np.float32), np.empty((similarity.shape[1], LANES), np.float32)
    best, filled = np.zeros(similarity.shape[1], np.float32), np.zeros(similarity.shape[1], np.bool_)
    lanes = min(len(rows), LANES)
    shares[0, :lanes] = weights[:lanes]
    for place, target in enumerate(targets):
        covered, back, back_squared = zeros(), np.float32(0), np.float32(0)
        for at in range(starts[target], starts[target + 1]):
            word = np.uint32(words[at])
            if not filled[word]:
                filled[word] = True
                store(partners, word, 0, zeros())
                for lane in range(lanes):
                    partners[word, lane] = similarity[rows[lane], word]
                    best[word] = max(best[word], partners[word, lane])
            covered = larger(covered, load(partners, word, 0))
            back += word_weights[at] * best[word]
            back_squared += word_weights[at] * best[word] * best[word]
        weighted = times(covered, load(shares, 0, 0))
        out[0, place], out[1, place] = total(weighted), total(times(weighted, covered))
        out[2, place], out[3, place] = back, back_squared


@kernel
def compare_choices(query: int, choices: Array, masks: Array, targets: Array, out: Array) -> None:
    """Per target, the sets of opposites on which it conflicts with the query, and those on which it agrees."""
    out[:] = 0
    for mask in masks:
        ours = query & mask
        for place, target in enumerate(targets if ours else targets[:0]):
            theirs = choices[target] & mask
            out[0, place] += theirs != 0 and theirs & ours == 0
            out[1, place] += theirs == ours
