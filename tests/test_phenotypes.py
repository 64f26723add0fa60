import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.feature_extraction.text import TfidfVectorizer

import tiny
from lucidvec import Embedding
from lucidvec.evaluation.ranking import rank_answers, score_ranks
from lucidvec.phenotypes.similarity import normalise
from lucidvec.phenotypes.similarity.alignment import align
from lucidvec.phenotypes.similarity.spelling import Spellings
from lucidvec.phenotypes.systems.base import Materials, cosine_scorer
from lucidvec.phenotypes.systems.blend import Blend
from lucidvec.phenotypes.systems.second_order import SecondOrder
from lucidvec.phenotypes.tasks import Task, make_tasks
from lucidvec.terminology.read import read_ontology

seeds = st.integers(0, 2**32 - 1)


def test_second_order_is_the_decayed_sum_and_falls_back_to_the_mean(file):
    lists = {"phrases": {"linked": 0, "a b": 1}, "lists": [{"words": ["b", "unknown", "a"]}, {"words": []}]}
    encode = SecondOrder(
        Materials(Embedding(["a", "b"], np.eye(2, dtype=np.float32)), None, file("r", json.dumps(lists)), 0.2)
    )
    np.testing.assert_allclose(encode(["linked", "a b"]), [[np.exp(-3 / 5), np.exp(-1 / 5)], [0.5, 0.5]], rtol=1e-6)


@given(seeds, st.sampled_from(["synonym", "hypernym"]))
def test_ranks_are_scipys(seed, name):
    rng = np.random.default_rng(seed)
    scores = rng.choice(np.float32([-np.inf, 0, 0.5, 1]), (9, 12))
    task = Task(name, [""] * 9, np.arange(9), [[9, 10][: 1 + (name == "hypernym")]] * 9)
    others = [np.delete(row, own) if name == "hypernym" else row for own, row in enumerate(scores)]
    expected = [stats.rankdata(np.negative(row))[-3:][: len(task.answers[0])].min() for row in others]
    ranks = rank_answers(task, lambda _, queries: scores[queries], 1)
    assert ranks.tolist() == expected
    assert score_ranks(ranks, task, "", "", 1)[1].value == np.median(expected)


def test_terms_with_no_vector_rank_last_and_a_tie_is_no_first_match():
    embedding = Embedding(["up", "down"], np.float32([[1], [-1]]))
    scorer = cosine_scorer(embedding.mean_vectors, ["up", "Up!", "down", "unknown"])
    task = Task("synonym", ["up", "up", "up", "unknown"], np.arange(4), [[0], [2], [3], [0]])
    assert rank_answers(task, scorer, 1).tolist() == [1.5, 3, 4, 2.5]


def test_the_tasks_follow_the_protocol(file):
    text = tiny.obo().replace("name: Small valve\n", 'name: Small valve\nsynonym: "SMALL valve" EXACT []\n')
    synonym, hypernym = make_tasks(ontology := read_ontology(file("o.obo", "\ufeff" + text.replace("\n", "\r\n"))))
    assert (len(ontology.terms), len(synonym.queries), len(hypernym.queries)) == (55, 48, 54)


def test_hpo_2016_has_the_known_size(reference):
    ontology = read_ontology(reference / "hpo/hp-2016-01-13.obo.gz")
    assert [len(task.queries) for task in make_tasks(ontology)] == [7826, 11531]


def test_trigram_cosines_are_scikit_learns():
    texts = ["Small valve", "small  heart valve valve", "été ab", "b"]
    matrix = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3)).fit_transform(texts)
    np.testing.assert_allclose(Spellings(texts).cosines(texts), (matrix @ matrix.T).toarray(), atol=1e-6)


def test_alignment_takes_each_words_best_partner():
    similarity, out = np.random.default_rng(0).random((5, 6), np.float32), np.empty((4, 1), np.float32)
    rows, weights, words, shares = (
        np.int32([4, 1]),
        np.float32([0.7, 0.3]),
        np.int32([0, 2, 5]),
        np.float32([0.5, 0.3, 0.2]),
    )
    align(similarity, rows, weights, np.int32([0, 3]), words, shares, np.arange(1), out)
    ours, theirs = (similarity[rows][:, words].max(axis=axis) for axis in (1, 0))
    np.testing.assert_allclose(
        out[:, 0], [weights @ ours, weights @ ours**2, shares @ theirs, shares @ theirs**2], rtol=1e-5
    )


def test_variants_meet():
    assert normalise.split(["Tumours of the 2nd oesophagus, type II"]) == normalise.split(
        ["tumor second esophagus type 2"]
    )
    assert (normalise.gloss("hepatomegaly"), normalise.gloss("hypoglycemia")) == (
        ("liver", "large"),
        ("decreased", "sugar", "blood"),
    )


def test_the_blend_scores_no_term_with_weights_that_it_helped_to_choose(file, topical, monkeypatch):
    monkeypatch.setattr("lucidvec.phenotypes.similarity.weights.MIN_EXAMPLES", 1)
    ontology = read_ontology(file("o.obo", tiny.obo()))
    task, blend, first = make_tasks(ontology)[0], Blend(Materials(topical, ontology)), np.arange(1)
    blend.learn(task, 1)
    assert (rank_answers(task, blend, 1) == 1).mean() > 0.9
    scores, everything = blend(task, first), blend(task, np.arange(48))
    task.answers[0] = [0]
    blend.learn(task, 1)
    np.testing.assert_array_equal(blend(task, first), scores)
    assert not np.array_equal(blend(task, np.arange(48)), everything)
