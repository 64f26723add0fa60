from collections import defaultdict

import numpy as np
import pytest
from scipy.special import expit

import tiny
from lucidvec import UserError, load, save
from lucidvec.compute import checkpoint
from lucidvec.compute.arrays import unit_rows
from lucidvec.compute.checkpoint import Checkpoint
from lucidvec.compute.kernels import padded_rows
from lucidvec.dense import cooccurrence, glove, skipgram
from lucidvec.dense.retrofit import ppdb_sets, retrofit, retrofit_model
from lucidvec.dense.settings import Glove, Retrofitted, Skipgram
from lucidvec.dense.vocabulary import END

SIZE = 300


@pytest.fixture
def ids():
    rng = np.random.default_rng(0)
    tokens = np.where(rng.random(6000) < 0.1, END, rng.zipf(1.2, 6000) % SIZE).astype(np.int32)
    return np.r_[tokens, np.int32(END)]


def count(folder, shards, window=4, memory_mb=500):
    (vocabulary := folder / "vocabulary").write_text("".join(f"w{n}\t1\n" for n in range(SIZE)))
    for n, shard in enumerate(shards):
        shard.tofile(folder / "ids")
        cooccurrence.count_shard(folder / "ids", vocabulary, folder / f"part{n}", window, memory_mb)
    cooccurrence.merge_counts(
        [folder / f"part{n}" for n in range(len(shards))], vocabulary, folder / "counts", memory_mb
    )
    return folder / "counts"


@pytest.mark.parametrize("tight", [False, True])
def test_counts_equal_the_obvious_loop_whatever_the_memory(tmp_path, ids, monkeypatch, tight):
    if tight:
        monkeypatch.setattr(cooccurrence, "TOKENS_PER_MB", 900)
        monkeypatch.setattr(cooccurrence, "PAIRS_PER_MB", 200)
    expected = defaultdict(float)
    for at, word in enumerate(ids):
        for distance, other in enumerate(ids[at + 1 : at + 5], 1):
            if END in (word, other):
                break
            expected[word, other] += 2 / distance  # the shard is given twice
            expected[other, word] += 2 / distance
    starts, entries = cooccurrence.open_counts(count(tmp_path, [ids, ids], memory_mb=1 if tight else 500))
    found = [((r, c), x) for ends in starts for r in range(SIZE) for c, x in entries[ends[r] : ends[r + 1]].tolist()]
    assert len(found) == len(expected) and dict(found) == pytest.approx(expected, rel=1e-5)


def test_a_glove_step_follows_the_definition():
    rng = np.random.default_rng(0)
    words, contexts = padded_rows(256, 20), padded_rows(256, 20)
    for table in (words, contexts):
        table[0::2, :20], table[1::2] = rng.normal(0, 0.3, (128, 20)), rng.uniform(1, 9, (128, 32))
    biases = np.tile(np.float32([0.1, 4]), (2, 128))
    (w, w_squares), (c, c_squares) = words[0:2].copy(), contexts[2:4].copy()
    entries = np.array([(1, 5.0)], cooccurrence.ENTRY)
    loss = glove.train_blocks(
        words, contexts, biases, np.array([0, 1, 1]), entries, *np.float32([10, 0.05]), np.arange(1)
    )
    error, weight = w @ c + 0.2 - np.log(5), 0.5**0.75
    assert loss == pytest.approx(weight * error**2 / 2, rel=1e-4)
    np.testing.assert_allclose(words[0] - w, -0.05 * weight * error * c / np.sqrt(w_squares), rtol=0.04, atol=1e-7)
    np.testing.assert_allclose(contexts[2] - c, -0.05 * weight * error * w / np.sqrt(c_squares), rtol=0.04, atol=1e-7)
    np.testing.assert_allclose(words[1] - w_squares, (0.05 * weight * error * c) ** 2, atol=1e-6)
    assert biases[0, 0] == pytest.approx(0.1 - weight * error / 2, rel=1e-4)


def test_a_skipgram_window_is_one_gradient_step():
    rng = np.random.default_rng(0)
    inputs, outputs = rng.normal(0, 0.3, (2, 9, 32)).astype(np.float32)
    context, targets = np.int32([1, 4, 4, 7]), np.int32([2, 0, 5, 5, 8, 3])
    labels, rates = np.float32([1, 0, 0, 0, 0, 0]), np.float32([0.1] * 5 + [0])
    errors = rates * (labels - expit(inputs[context] @ outputs[targets].T))
    expected_inputs, expected_outputs = inputs.copy(), outputs.copy()
    np.add.at(expected_inputs, context, errors @ outputs[targets])
    np.add.at(expected_outputs, targets, errors.T @ inputs[context])
    scratch = np.empty((6, 32), np.float32), np.empty((4, 6), np.float32)
    skipgram.update_window(inputs, context, 4, outputs, targets, labels, rates, *scratch)
    np.testing.assert_allclose(inputs, expected_inputs, atol=5e-4)
    np.testing.assert_allclose(outputs, expected_outputs, atol=5e-4)


@pytest.mark.parametrize(
    ("method", "peer", "extra"), [("skipgram", "gensim", "sample=0"), ("glove", "glove-python", "x_max=10")]
)
def test_our_models_find_the_geometry_that_their_peers_find(cli, file, tmp_path, method, peer, extra):
    corpus, cosines = file("corpus.txt", "\n".join(tiny.sentences(4000))), []
    for backend in ("lucidvec", peer):
        cli(
            "train",
            method,
            corpus,
            "--out",
            tmp_path / backend,
            "--set",
            "dims=20",
            "--set",
            f"backend={backend}",
            "--set",
            extra,
        )
        model = load(tmp_path / backend)
        assert {word for word, _ in model.most_similar("heart", 5)} <= set(tiny.TOPICS["heart"])
        unit = unit_rows(model.matrix - model.matrix.mean(axis=0))[len(tiny.COMMON) :]
        cosines.append((unit @ unit.T).ravel())
    assert np.corrcoef(cosines)[0, 1] > 0.9


def test_glove_does_not_depend_on_the_threads(tmp_path, ids):
    counts = count(tmp_path, [ids])
    np.testing.assert_array_equal(
        *(glove.train_glove(counts, Glove(dims=8, epochs=2), 1, n, Checkpoint()) for n in (1, 3))
    )


@pytest.mark.parametrize("module", [glove, skipgram])
def test_training_resumes_where_it_was_stopped(tmp_path, ids, monkeypatch, capsys, module):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(skipgram, "CHUNKS_PER_STEP", 1)
    counts, in_threads, path = count(tmp_path, [ids]), module.in_threads, tmp_path / "checkpoint"

    def train(saver):
        if module is glove:
            return glove.train_glove(counts, Glove(dims=8, epochs=3), 1, 1, saver)
        return skipgram.train_skipgram([ids], np.bincount(ids[ids >= 0]) + 1, Skipgram(dims=8, epochs=3), 1, 1, saver)

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(module, "in_threads", lambda *arguments: 1 / 0 if path.exists() else in_threads(*arguments))
        train(Checkpoint(path, "same"))
    np.testing.assert_array_equal(train(Checkpoint(path, "same")), train(Checkpoint()))
    train(Checkpoint(path, "other settings"))
    assert capsys.readouterr().err.count("resuming after step 1") == 1


@pytest.mark.parametrize(
    ("text", "setting", "message"),
    [
        ("one two\n", "dims=8", "too small.*min_count"),
        ("a\nb\n" * 9, "dims=8", "too small: no sentence"),
        ("\n".join(tiny.sentences(300)), "learning_rate=1e9", "diverged.*learning_rate"),
        ("one two\n", "dimz=8", "unknown key 'dimz'. Did you mean 'dims'"),
        ("one two\n", "dims=many", "dims: it should be a valid integer"),
    ],
    ids=range(5),
)
def test_training_refuses_with_the_cause(cli, file, tmp_path, text, setting, message):
    with pytest.raises(UserError, match=message):
        cli("train", "glove", file("corpus.txt", text), "--out", tmp_path / "out", "--set", setting)
    assert not (tmp_path / "out").exists()


def test_retrofitting_reaches_its_fixed_point():
    vectors = np.random.default_rng(0).normal(size=(4, 5))
    means = np.array([[0, 0.5, 0.5, 0], [1, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1]])
    expected = np.linalg.solve(2 * np.eye(4) - means, unit_rows(vectors))
    np.testing.assert_allclose(retrofit(vectors, {0: {1, 2}, 1: {0}, 2: {0}}, 10), expected, atol=1e-5)


def test_lexicons(file, topical, tmp_path):
    line = "[NN] ||| {} ||| {} ||| PPDB2.0Score=3 p(e|f)=NA ||| 0-0 ||| {}\n"
    ppdb = file("ppdb", line.format("big", "large", "Equivalence") + line.format("big", "small", "Exclusion"))
    assert list(ppdb_sets(ppdb)) == [["big", "large"]]
    file(
        "umls.zip",
        tiny.zipped(
            {name: text.replace("|Cardiac|", "|Cardiac (body structure)|") for name, text in tiny.umls_files().items()}
        ),
    )
    save(topical, tmp_path / "base")
    retrofit_model(
        tmp_path / "base", tmp_path / "umls.zip", tmp_path / "out", Retrofitted(source="", base="b", lexicon="snomed")
    )
    fitted = load(tmp_path / "out")
    assert fitted.similarity("heart", "cardiac") > topical.similarity("heart", "cardiac") + 0.05
    assert fitted.similarity("valve", "aorta") == pytest.approx(topical.similarity("valve", "aorta"))
