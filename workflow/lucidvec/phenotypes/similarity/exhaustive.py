"""Weighted sums of the matcher's signals against all of its targets, without ever holding the signals."""

import numpy as np

from lucidvec.compute.arrays import Array, blocks
from lucidvec.compute.kernels import LANES, also_in_kernels, kernel, padded_rows
from lucidvec.phenotypes.similarity import normalise
from lucidvec.phenotypes.similarity.alignment import COVERAGE_SIGNALS, SideBySide, compare_opposites
from lucidvec.phenotypes.similarity.matcher import GLOSS_ROWS, LITERAL_ROWS, OPPOSITE_ROWS, ROW, Matcher, Phrases

PRODUCT_SIGNALS = 5
TILE_TARGETS = 512  # aligned at a time, so that their signals stay in the processor's cache
_ALIGNED = 2 * COVERAGE_SIGNALS  # the matcher's first rows: of the words as written, and of their glosses
_SQUARED = tuple(row for name, row in ROW.items() if name.endswith("covered_squared"))


def products(signals: Array) -> Array:
    """Further signals [product, target] from the matcher's `signals` [signal, target].

    They let a near-perfect match stand out from a merely good one, and were chosen on MeSH's diseases.
    """
    of_coverage = _coverage_products(*signals[list(_SQUARED)])
    return np.stack([*of_coverage, signals[ROW["mean_vector"]] ** 2, signals[ROW["trigrams"]] ** 2])


@also_in_kernels
def _coverage_products(query: Array, target: Array, query_gloss: Array, target_gloss: Array) -> tuple[Array, ...]:
    """From the squared coverages: that of the words both ways, that of the glosses, and whether all but equal."""
    glosses = query_gloss * target_gloss
    return query * target, glosses, np.square(np.square(glosses))


def add_scores(matcher: Matcher, phrases: Phrases, weights: Array, product_weights: Array, scores: Array) -> None:
    """Add `weights @ signals + product_weights @ products(signals)` to `scores` [phrase, target].

    The signals are those that `Matcher.compare` gives for a shortlist.
    """
    _add_alignments(matcher, phrases, weights, product_weights, scores)
    *_, of_squared_vector, of_squared_trigrams = product_weights
    of_target = weights[ROW["hubness"]] * matcher.hubness + weights[ROW["target_length"]] * matcher.log_lengths
    for row, (by_vector, by_trigrams) in zip(scores, matcher.whole_phrase_cosines(phrases), strict=True):
        row += by_vector * (weights[ROW["mean_vector"]] + of_squared_vector * by_vector)
        row += by_trigrams * (weights[ROW["trigrams"]] + of_squared_trigrams * by_trigrams)
        row += of_target

    masks = np.array(normalise.OPPOSITE_MASKS)
    targets = np.arange(scores.shape[1])
    counts = np.empty((2, len(targets)), np.float32)
    for row in np.flatnonzero(phrases.opposites):
        compare_opposites(phrases.opposites[row], matcher.targets.opposites, masks, targets, counts)
        scores[row] += weights[OPPOSITE_ROWS] @ counts


def _add_alignments(matcher: Matcher, phrases: Phrases, weights: Array, product_weights: Array, scores: Array) -> None:
    """Add the part of the scores that comes from aligning words, for `LANES` phrases at a time."""
    similarity = matcher.word_similarity(phrases)
    by_length = np.argsort(np.diff(phrases.glossed.indptr), kind="stable")  # the longest of a group sets its cost
    aligned = padded_rows(_ALIGNED, (TILE_TARGETS + 1) * LANES)  # rows of a power of two would evict each other
    for group in blocks(len(by_length), LANES):
        rows = by_length[group]
        literal = SideBySide(similarity, phrases.literal, rows)
        glossed = SideBySide(similarity, phrases.glossed, rows)
        for tile in blocks(scores.shape[1], TILE_TARGETS):
            literal.align(matcher.targets.literal, tile, aligned[LITERAL_ROWS])
            glossed.align(matcher.targets.glossed, tile, aligned[GLOSS_ROWS])
            _add_tile(aligned, weights, product_weights, rows, tile.start, tile.stop, scores)


@kernel
def _add_tile(
    aligned: Array, weights: Array, product_weights: Array, rows: Array, start: int, stop: int, scores: Array
) -> None:
    """Weigh `aligned` [signal, target × lane] and its products, and add the sums to `scores[rows, start:stop]`."""
    sums = np.empty((stop - start) * LANES, np.float32)
    query, target, query_gloss, target_gloss = _SQUARED
    for at in range(len(sums)):
        words, glosses, all_but_equal = _coverage_products(
            aligned[query, at], aligned[target, at], aligned[query_gloss, at], aligned[target_gloss, at]
        )
        score = product_weights[0] * words + product_weights[1] * glosses + product_weights[2] * all_but_equal
        for signal in range(_ALIGNED):
            score += weights[signal] * aligned[signal, at]
        sums[at] = score
    for lane, row in enumerate(rows):
        of_phrase = scores[row, start:stop]
        for at in range(stop - start):
            of_phrase[at] += sums[np.uint64(at * LANES + lane)]
