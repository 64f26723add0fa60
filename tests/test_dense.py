import shutil
import subprocess
import sys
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
from lucidvec.io.home import PACKAGE

SIZE = 300


@pytest.fixture
def ids():
    """6,000 token ids with Zipf's frequencies, in sentences of about nine."""
    rng = np.random.default_rng(0)
    tokens = np.where(rng.random(6000) < 0.1, END, rng.zipf(1.2, 6000) % SIZE).astype(np.int32)
    return np.r_[tokens, np.int32(END)]


def count(folder, shards, window=4, memory_mb=500):
    """Count and merge shards of token ids, and return the folder of the counts."""
    vocabulary = folder / "vocabulary"
    vocabulary.write_text("".join(f"w{n}\t1\n" for n in range(SIZE)))
    parts = [folder / f"part{n}" for n in range(len(shards))]
    for shard, part in zip(shards, parts, strict=True):
        shard.tofile(folder / "ids")
        cooccurrence.count_shard(folder / "ids", vocabulary, part, window, memory_mb)
    cooccurrence.merge_counts(parts, vocabulary, folder / "counts", memory_mb)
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
    found = {}
    for diagonal in starts:
        for row in range(SIZE):
            for column, value in entries[diagonal[row] : diagonal[row + 1]].tolist():
                found[row, column] = value
    assert len(entries) == len(expected)
    assert found == pytest.approx(expected, rel=1e-5)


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
    ("method", "peer", "module", "extra"),
    [("skipgram", "gensim", "gensim", "sample=0"), ("glove", "glove-python", "glove", "x_max=10")],
)
def test_our_models_find_the_geometry_that_their_peers_find(cli, file, tmp_path, method, peer, module, extra):
    pytest.importorskip(module)
    corpus = file("corpus.txt", "\n".join(tiny.sentences(4000)))
    cosines = []
    for backend in ("lucidvec", peer):
        settings = ["--set=dims=20", f"--set=backend={backend}", f"--set={extra}"]
        cli("train", method, corpus, "--out", tmp_path / backend, *settings)
        model = load(tmp_path / backend)
        assert {word for word, _ in model.most_similar("heart", 5)} <= set(tiny.TOPICS["heart"])
        unit = unit_rows(model.matrix - model.matrix.mean(axis=0))[len(tiny.COMMON) :]
        cosines.append((unit @ unit.T).ravel())
    assert np.corrcoef(cosines)[0, 1] > 0.9


@pytest.mark.parametrize("backend", ["lucidvec", "gensim"])
def test_the_end_of_a_very_long_line_is_trained(cli, file, tmp_path, backend):
    start = [f"filler{n % 50}" for n in range(10_000)]
    end = ["heart", "cardiac"] * 250 + ["lung", "airway"] * 250
    corpus = file("corpus.txt", " ".join(start + end))
    settings = [f"--set=backend={backend}", "--set=dims=50", "--set=sample=0", "--set=window=3"]
    cli("train", "skipgram", corpus, "--out", tmp_path / "m", "--threads", 1, *settings)
    model = load(tmp_path / "m")
    for word, partner in [("heart", "cardiac"), ("lung", "airway")]:
        assert np.linalg.norm(model.vector(word)) > 1  # it starts under 0.15
        assert model.most_similar(word, 1)[0][0] == partner


def test_a_missing_glove_python_is_named_before_any_work(cli, file, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "glove", None)
    corpus = file("corpus.txt", "too few words")
    with pytest.raises(UserError, match=r"not installed.*`glove-python` extra"):
        cli("train", "glove", corpus, "--out", tmp_path / "m", "--set", "backend=glove-python")


COUNT_LANES = """
import numpy as np
from lucidvec.compute.kernels import kernel, splat, total

@kernel
def count_lanes():
    return total(splat(np.float32(1)))
"""


def test_cached_machine_code_is_used_until_the_code_that_it_calls_changes(tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "lucidvec", ignore=shutil.ignore_patterns("__pycache__", "_home"))
    (package / "probe.py").write_text(COUNT_LANES)
    kernels = package / "compute/kernels.py"
    source = kernels.read_text()

    def run():
        """The kernel's result, and whether its code came from the cache, in a new process that imports the copy."""
        script = "from lucidvec.probe import count_lanes as f; print(f(), bool(f.stats.cache_hits))"
        return subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, text=True).strip()

    assert run() == "16.0 False"
    kernels.write_text(source + "# A comment changes nothing.\n")
    assert run() == "16.0 True"
    kernels.write_text(source.replace("LANES = 16", "LANES = 32"))
    assert run() == "32.0 False"


def test_glove_does_not_depend_on_the_threads(tmp_path, ids):
    counts = count(tmp_path, [ids])
    one, three = (glove.train_glove(counts, Glove(dims=8, epochs=2), 1, threads, Checkpoint()) for threads in (1, 3))
    np.testing.assert_array_equal(one, three)


@pytest.mark.parametrize("module", [glove, skipgram])
def test_training_resumes_where_it_was_stopped(tmp_path, ids, monkeypatch, capsys, module):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(skipgram, "CHUNKS_PER_STEP", 1)
    counts = count(tmp_path, [ids])
    in_threads = module.in_threads
    path = tmp_path / "checkpoint"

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
    tagged = {name: text.replace("|Cardiac|", "|Cardiac (body structure)|") for name, text in tiny.umls_files().items()}
    umls = file("umls.zip", tiny.zipped(tagged))
    save(topical, tmp_path / "base")
    retrofit_model(tmp_path / "base", umls, tmp_path / "out", Retrofitted(source="", base="b", lexicon="snomed"))
    fitted = load(tmp_path / "out")
    assert fitted.similarity("heart", "cardiac") > topical.similarity("heart", "cardiac") + 0.05
    assert fitted.similarity("valve", "aorta") == pytest.approx(topical.similarity("valve", "aorta"))
