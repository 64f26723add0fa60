import json
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import lucidvec
import tiny
from lucidvec import Embedding, UserError, load, save
from lucidvec.embedding.store import FORMAT_VERSION
from workflows import launch


@pytest.mark.parametrize("kind", ["text", "binary"])
def test_gensim_reads_our_exports_and_agrees_on_neighbours(cli, vectors, topical, tmp_path, kind):
    cli("export", vectors, "--format", kind, "--out", tmp_path / "out")
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "out", binary=kind == "binary")
    np.testing.assert_array_equal(theirs.vectors, topical.matrix)
    assert topical.most_similar("heart") == [(w, pytest.approx(c, abs=1e-5)) for w, c in theirs.most_similar("heart")]


def test_other_exports(cli, vectors, topical, tmp_path):
    for kind in ("scipy", "projector"):
        cli("export", vectors, "--format", kind, "--out", tmp_path / kind)
    np.testing.assert_array_equal(sparse.load_npz(tmp_path / "scipy/matrix.npz").toarray(), topical.matrix)
    np.testing.assert_allclose(np.loadtxt(tmp_path / "projector/vectors.tsv"), topical.matrix, rtol=1e-5)
    assert (tmp_path / "projector/metadata.tsv").read_text().split() == topical.words


@pytest.mark.parametrize("kind", ["dense", "sparse"])
def test_format_1_still_opens(kind):
    """These folders were written by the first release. Never regenerate them."""
    embedding = load(Path(__file__).parent / "stored/format-1" / kind)
    assert (embedding.words, embedding.tokeniser) == (["il-6", "été", "null"], "hyphenated")
    assert embedding.vector("IL-6").tolist() == [3, 0, 4]
    assert embedding.weights["bias"].tolist() == [1, 2]


def test_format_2_still_opens_with_its_base():
    """This folder was written by the release that brought the format. Never regenerate it."""
    embedding = load(Path(__file__).parent / "stored/format-2/sparse")
    assert embedding.words == ["il-6", "été", "null"] and embedding.base.words == [*embedding.words, "rare"]
    assert embedding.vector("IL-6").tolist() == [3, 0, 4] and embedding.base.vector("rare").tolist() == [6, 7]
    assert embedding.base.tokeniser == "hyphenated" and embedding.weights["bias"].tolist() == [1, 2]


def test_a_later_format_and_a_damaged_folder_are_refused(topical, tmp_path):
    save(topical, folder := tmp_path / "e")
    (folder / "words.txt").write_text("one\n")
    with pytest.raises(UserError, match="damaged"):
        load(folder)
    (folder / "embedding.json").write_text(json.dumps({"format_version": FORMAT_VERSION + 1}))
    with pytest.raises(UserError, match="later lucidvec"):
        load(folder)


def test_saving_into_a_users_folder_takes_force_and_keeps_their_files(topical, file):
    kept = file("thesis/chapter.tex", "x")
    with pytest.raises(UserError, match="lucidvec did not write"):
        save(topical, kept.parent)
    assert list(kept.parent.iterdir()) == [kept]
    save(topical, kept.parent, force=True)
    assert load(kept.parent).words == topical.words and kept.read_text() == "x"


def test_saving_over_a_users_file_takes_force_and_over_our_own_does_not(topical, file):
    path = file("notes.txt", "mine")
    with pytest.raises(UserError, match="not written by lucidvec"):
        save(topical, path)
    assert path.read_text() == "mine"
    save(topical, path, force=True)
    save(topical.head(2), path)
    assert load(path).words == topical.words[:2]


def test_a_sparse_model_replaces_a_dense_one_whole(topical, tmp_path):
    save(Embedding(topical.words, topical.matrix, weights={"bias": np.ones(2)}), folder := tmp_path / "e")
    save(Embedding(["a"], sparse.csr_array(np.ones((1, 2), np.float32))), folder)
    assert sorted(path.name for path in folder.glob("[!.]*")) == ["embedding.json", "vectors.npz", "words.txt"]


def test_a_full_disk_gives_a_message_and_keeps_the_earlier_result(topical, vectors, tmp_path):
    save(topical.head(2), out := tmp_path / "out.txt")
    output = launch(
        *(tmp_path, "export", vectors, "--format", "text", "--out", out),
        fails=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert output.startswith("error: the disk is full")
    assert len(load(out)) == 2 and not list(tmp_path.glob(".*partial*"))


def test_loading_imports_no_training_stack(topical, tmp_path):
    save(topical, tmp_path / "e")
    code = "import sys, lucidvec; lucidvec.load(sys.argv[1]).most_similar('heart'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, tmp_path / "e"], text=True).split()
    assert not {"torch", "numba", "gensim", "snakemake", "sklearn", "pandas"}.intersection(modules)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_reading_dimensions(form):
    embedding = Embedding(["a", "b", "c"], form(np.array([[3, 0, -4], [1, 0, 0], [0, 0, 0]], np.float32)))
    assert embedding.dimensions("a") == [(2, pytest.approx(-0.8)), (0, pytest.approx(0.6))]
    assert [word for word, _ in embedding.dimension_words(0)] == ["b", "a"]
    assert embedding.dimension_words(2) == [] and embedding.dimension_words(2, sign=-1)[0][0] == "a"
    assert embedding.explain("a", "b") == [(0, pytest.approx(embedding.similarity("a", "b")))]
    assert embedding.mean_vectors(["A, b, unknown", ""]).tolist() == [[2, 0, -2], [0, 0, 0]]
    assert embedding.mean_vectors([]).shape == (0, 3)


def test_phrases_use_the_tokeniser_that_trained_the_words():
    metadata = {"tokeniser": "hyphenated", "collocations": True}
    embedding = Embedding(["il-6", "lung_cancer", "lung"], np.eye(3, dtype=np.float32), metadata)
    assert embedding.mean_vectors(["IL-6 in lung cancer"]).tolist() == [[0.5, 0.5, 0]]


def test_an_unknown_word_gets_suggestions(topical, vectors, tmp_path):
    with pytest.raises(KeyError, match="Did you mean heart") as caught:
        topical.vector("haert")
    assert caught.value.suggestions[0] == "heart"
    assert launch(tmp_path, "word", "haert", "--vectors", vectors, fails=True).startswith("error: 'haert' is not")


def test_a_linear_classifier_explains_itself(topical):
    codes = lucidvec.SparseCoder(dims=12).fit_transform(topical.matrix)
    model = make_pipeline(lucidvec.TextVectorizer(Embedding(topical.words, codes)), LogisticRegression())
    model.fit(*zip(*tiny.labelled_texts(), strict=True))
    for label, weights in zip(model.classes_, model[-1].coef_, strict=True):
        name = model[:-1].get_feature_names_out()[weights.argmax()]
        assert len(set(name.partition(": ")[2].split(", ")) & set(tiny.TOPICS[label])) >= 2  # of three


@pytest.mark.parametrize(("texts", "message"), [("heart", "not one string"), (["heart", np.nan], "item 1 is of type")])
def test_the_vectorizer_refuses_what_is_not_a_list_of_texts(topical, texts, message):
    with pytest.raises(UserError, match=message):
        lucidvec.TextVectorizer(topical).fit().transform(texts)


def test_encode_given_an_array_points_to_the_coder(topical):
    array = topical.matrix
    for arguments in [(array, topical, ["heart"]), (topical, array, ["heart"]), (topical, topical, array)]:
        with pytest.raises(UserError, match="use SparseCoder"):
            lucidvec.encode(*arguments)
