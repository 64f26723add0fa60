"""The lucid method's own steps. What it shares with the other methods is in test_sparse.py."""

import numpy as np
import pytest

from lucidvec import SparseCoder
from lucidvec.compute.arrays import unit_rows
from lucidvec.evaluation.explanations import explained, other_neighbours
from lucidvec.sparse.fit import encode_vectors, fit_vectors
from lucidvec.sparse.methods import lucid
from lucidvec.sparse.methods.base import Context
from lucidvec.sparse.methods.lucid import clusters, memberships, refinement
from lucidvec.sparse.methods.lucid.dimensions import Dimensions

pytestmark = pytest.mark.usefixtures("one_thread")


def test_the_descent_is_down_the_gradient_of_the_loss_over_all_pairs():
    rng = np.random.default_rng(0)
    targets = unit_rows(rng.normal(size=(30, 5)))
    columns = np.array([rng.choice(8, 3, replace=False) for _ in targets])
    values = rng.random((30, 3), np.float32)
    codes = np.zeros((30, 8), np.float32)
    np.put_along_axis(codes, columns, values, axis=1)
    centred = codes - codes.mean(axis=0)
    residuals = centred @ centred.T - refinement.MATCHED_SHARE * targets @ targets.T
    step = refinement.STEP_SIZE / np.linalg.eigvalsh(centred.T @ centred)[-1]
    expected = np.take_along_axis(-step * residuals @ centred, columns, axis=1)
    found = refinement.Geometry.of(codes, targets).descent(values, columns, targets)
    np.testing.assert_allclose(found, expected, rtol=0.02, atol=1e-4)


def test_ranks_from_the_ladders_are_near_the_true_ones(mixtures):
    familiarities = clusters.familiarity_factors(len(mixtures))
    dimensions, closeness = Dimensions.learn(mixtures, familiarities, 50, 12, 0, Context())
    true_ranks = np.argsort(np.argsort(-closeness * familiarities[:, None], axis=0), axis=0)
    np.testing.assert_allclose(dimensions.ranks(closeness, familiarities), true_ranks, rtol=0.15, atol=1.5)


def test_filling_spreads_what_passes_a_cap_over_the_other_values():
    filled = memberships.fill(np.float32([[9, 2, 1, 0], [0, 0, 0, 0]]), np.float32([[0.6, 1, 1, 1]] * 2))
    np.testing.assert_allclose(filled, [[0.6, 1.6 / 5**0.5, 0.8 / 5**0.5, 0], [0, 0, 0, 0]], atol=0.01)


def test_refining_fits_the_cosines_and_leaves_the_weight_on_few_dimensions(mixtures, monkeypatch):
    def error(codes):
        centred = codes - codes.mean(axis=0)
        return np.linalg.norm(centred @ centred.T - refinement.MATCHED_SHARE * mixtures @ mixtures.T)

    early, late = (SparseCoder(dims=200, settings={"epochs": n}).fit_transform(mixtures) for n in (1, 6))
    assert error(late) < error(early)
    np.testing.assert_allclose(np.linalg.norm(late, axis=1), 1, atol=1e-5)
    nearest = other_neighbours(mixtures, np.arange(len(mixtures)))[:, 0]
    monkeypatch.setattr(lucid, "RADIUS", (2, 2))
    free = SparseCoder(dims=200).fit_transform(mixtures)
    assert explained(late, late[nearest]).mean() > explained(free, free[nearest]).mean() + 5


@pytest.mark.parametrize(("dims", "active"), [(2, None), (5, 1), (12, None), (12, 50), (80, 2), (80, 8)])
def test_every_word_has_a_code_within_its_active_dimensions(mixtures, dims, active):
    codes, _, _ = fit_vectors("lucid", mixtures[:300], lucid.Settings(dims=dims, active=active), Context())
    counts = np.count_nonzero(codes, axis=1)
    assert codes.min() == 0 and counts.min() >= 1 and counts.max() <= min(active or dims, dims - 1)


def test_past_the_landmarks_words_are_encoded_and_the_threads_do_not_matter(mixtures, monkeypatch):
    monkeypatch.setattr(lucid, "MAX_LANDMARKS", 700)
    monkeypatch.setattr(lucid, "BLOCK_WORDS", 500)
    settings = lucid.Settings(dims=80)
    one, three = (fit_vectors("lucid", mixtures, settings, Context(threads=count)) for count in (1, 3))
    codes, weights, health = one
    np.testing.assert_array_equal(codes, three[0])
    assert len(weights["landmarks"]) == 667 and health.empty_words == 0 and health.fidelity > 0.8
    assert (encode_vectors("lucid", mixtures, settings, weights) * codes).sum(axis=1).mean() > 0.999
