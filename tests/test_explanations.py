"""The measures of explanations, against slow and obvious versions."""

import numpy as np
import pytest
from scipy import stats

import tiny
from conftest import rows_of
from lucidvec import Embedding, UserError, save
from lucidvec.evaluation import explanations
from lucidvec.evaluation.similarity import score_kept


def unit(vector):
    return vector / (np.linalg.norm(vector) or 1)


def centred(matrix):
    return [unit(row - matrix.mean(axis=0)) for row in matrix]


def nearest(vectors, own, count):
    others = [row for row in range(len(vectors)) if row != own]
    return sorted(others, key=lambda row: -vectors[row] @ vectors[own])[:count]


def slow_explained(codes, base):
    shares = []
    for probe in range(0, len(codes), 10):
        (neighbour,) = nearest(base, probe, 1)
        products = sorted(product for product in codes[probe] * codes[neighbour] if product > 0)
        shares.append(sum(products[-5:]) / sum(products) if products else 0)
    return 100 * np.mean(shares)


def slow_neighbours(codes, base):
    probes = range(0, len(codes), 10)
    return 10 * np.mean([len(set(nearest(codes, probe, 10)) & set(nearest(base, probe, 10))) for probe in probes])


def slow_belonging(codes, judge):
    words, total = range(len(codes)), 0
    for dimension in range(len(codes[0])):
        for sign in (1, -1):
            on_end = [word for word in words if sign * codes[word][dimension] > 0]
            top = sorted(on_end, key=lambda word: -abs(codes[word][dimension]))[:10]
            if len(top) > 1:
                cosines = [judge[word] @ unit(sum(judge[other] for other in top if other != word)) for word in words]
                belonging = sorted(words, key=lambda word: -cosines[word])[: round(0.05 * len(codes))]
                total += sum(codes[word][dimension] ** 2 for word in on_end if word in belonging)
    return 100 * total / len(codes)


def models(seed, signed):
    """A base, a judge that roughly agrees with it, and codes from its strongest random projections."""
    rng = np.random.default_rng(seed)
    base = rng.normal(1, 1, (200, 8)).astype(np.float32)
    projections = (base - 1) @ rng.normal(size=(8, 40))
    codes = projections * ((np.abs(projections) if signed else projections) > 2)
    words = [f"word{n}" for n in range(len(base))]
    return [Embedding(words, np.float32(matrix)) for matrix in (codes, base, base + rng.normal(0, 0.5, base.shape))]


def values(scores):
    return {score.metric: score.value for score in scores}


@pytest.mark.parametrize(("seed", "signed"), [(0, False), (1, True), (2, True)])
def test_the_measures_agree_with_their_definitions(seed, signed):
    model, base, judge = models(seed, signed)
    found = values(explanations.score(model, 1, base, judge))
    codes = [unit(row) for row in model.matrix]
    assert found["explained"] == pytest.approx(slow_explained(codes, centred(base.matrix)), abs=1e-3)
    assert found["neighbours"] == pytest.approx(slow_neighbours(codes, centred(base.matrix)))
    assert found["belonging"] == pytest.approx(slow_belonging(codes, centred(judge.matrix)), abs=1e-3)


def test_top10_agrees_with_its_definition():
    model, base, _ = models(3, signed=True)
    rng = np.random.default_rng(0)
    drawn = [rng.choice(200, (40, 2), replace=False) for _ in range(2)]
    rated = [
        [(a, b, unit(base.matrix[a]) @ unit(base.matrix[b]) + rng.normal(0, 0.1)) for a, b in rows] for rows in drawn
    ]

    def similarity(rows):
        cosines = [[unit(rows[a]) @ unit(rows[b]) for a, b, _ in pairs] for pairs in rated]
        return np.mean([stats.spearmanr(x, [p[2] for p in pairs])[0] for x, pairs in zip(cosines, rated, strict=True)])

    strongest = [row * (np.abs(row) >= np.sort(np.abs(row))[-10]) for row in model.matrix]
    datasets = [[("unknown", "word1", 1), *((f"word{a}", f"word{b}", r) for a, b, r in pairs)] for pairs in rated]
    kept, top10, _ = score_kept(model, datasets, base)
    assert kept.value == pytest.approx(100 * similarity(model.matrix) / similarity(base.matrix), abs=1e-3)
    assert top10.value == pytest.approx(100 * similarity(strongest) / similarity(base.matrix), abs=1e-3)
    assert top10.low < top10.value < top10.high


def test_random_vectors_score_at_the_levels_of_chance():
    rng, words = np.random.default_rng(0), [f"word{n}" for n in range(3000)]
    model, base, judge = (Embedding(words, rng.standard_normal((3000, 40), np.float32)) for _ in range(3))
    found = values(explanations.score(model, 1, base, judge))
    for metric, tolerance in {"explained": 3, "belonging": 0.7, "neighbours": 0.3}.items():
        assert found[metric] == pytest.approx(found[f"{metric}_chance"], abs=tolerance)


def test_the_score_command_uses_the_carried_base_and_says_what_it_lacks(cli, vectors, file, tmp_path, capsys):
    cli("sparsify", "default", vectors, "--set", "dims=12", "--out", model := tmp_path / "model")
    pairs = ["--pairs", file("pairs.tsv", tiny.tsv(tiny.pairs()))]

    def scored(*arguments):
        return {
            row["metric"]: row["value"] for row in rows_of(cli("score", *arguments)) if row["task"] == "explanations"
        }

    judged = scored(model, "--judge", vectors, *pairs)
    assert all(
        float(judged[metric]) > float(judged[f"{metric}_chance"]) for metric in ("belonging", "top10", "neighbours")
    )
    assert scored(model)["belonging"] == "" and float(scored(vectors, *pairs)["kept"]) == 100

    cli("export", model, "--format", "text", "--out", exported := tmp_path / "exported.txt")
    assert scored(exported, *pairs) == {} and scored(exported, "--base", vectors, "--judge", vectors, *pairs) == judged
    save(Embedding(["other"], np.ones((1, 2))), tmp_path / "other.txt")
    with pytest.raises(UserError, match="lacks 'heart', so it is not the base"):
        cli("score", model, "--base", tmp_path / "other.txt")
