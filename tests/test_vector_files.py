import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lucidvec import UserError, load, save

WORDS, MATRIX = ["null", "Heart", "il 6", "été"], np.array([[1, 2.5], [-3, 4e-3], [5, 6], [0.5, 0]], np.float32)
TEXT = "null 1.0 2.5\nHeart -3.0 4e-3\nil 6 5.0 6.0\nété 0.5 0\n"
BINARY = b"4 2\n" + b"".join(
    w.replace(" ", "_").encode() + b" " + v.tobytes() for w, v in zip(WORDS, MATRIX, strict=True)
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", TEXT),
        ("fasttext.vec", "4 2\n" + TEXT.replace("\n", " \n")),
        ("windows.txt", "\ufeff4 2\r\n" + TEXT.replace("\n", "\r\n") + "\r\n"),
        ("a.txt.gz", gzip.compress(TEXT.encode())),
        ("powershell.txt", ("4 2\n" + TEXT).encode("utf-16")),
        ("a.bin", BINARY),
        ("no-extension.gz", gzip.compress(BINARY)),
    ],
    ids=range(7),
)
def test_vector_files(file, name, content):
    embedding = load(file(name, content))
    np.testing.assert_array_equal(embedding.matrix, MATRIX)
    assert [word.replace("_", " ") for word in embedding.words] == WORDS
    assert [embedding.find(word) for word in ("heart", "NULL", "Été", "lung")] == [1, 0, 3, None]
    assert load(file(name, content), limit=2).words == WORDS[:2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("5 2\n" + TEXT, "promises 5 words but it holds 4.*cut off"),
        (BINARY[:-3], "cut off or damaged at word 4"),
        (TEXT + "lung 1.0\n", "line 5.*ragged"),
        (TEXT + "lung 1.0 2.0 3.0\n", "line 5.*ragged"),
        (TEXT + "lung nan 1\n", "line 5: 'lung' has NaN"),
        ("3 2\n" + TEXT, "promises 3 words but it holds 4.*Fix the header"),
        ("6 2\n" + TEXT + "null 1 1\n", "promises 6 words but it holds 5.*cut off"),
        ("1 99999999\n", "limit"),
        ("a" + " 1" * 200_000, "200,000 dimensions; the limit"),
        ("a" + " 1" * 3_000_000, "line 1 is past the limit"),
        (f"{10**15} 300\na 1 2\n", "limit of the memory"),
        (gzip.compress(b"\n" * 10**6), "blank lines are past the limit"),
    ],
    ids=range(13),
)
def test_bad_vectors(file, content, message):
    with pytest.raises(UserError, match=message):
        load(file("v", content))


def test_a_file_of_nothing_but_repeats_is_refused(file, monkeypatch):
    monkeypatch.setattr("lucidvec.embedding.word2vec.entries.MAX_SURPLUS", 10)
    with pytest.raises(UserError, match="line 13: repeated or blank words are past the limit"):
        load(file("v", "a 1 2\n" * 20))


def vector_file(form, words, matrix):
    header = b"" if form == "glove" else b"%d %d\n" % matrix.shape
    if form in ("glove", "text"):
        cells = [" ".join(map(str, row)).encode() + b"\n" for row in matrix]
    else:
        cells = [row.tobytes() + (b"\n" if form == "binary" else b"") for row in matrix]
    return header + b"".join(word + b" " + cell for word, cell in zip(words, cells, strict=True))


@pytest.mark.parametrize("form", ["glove", "text", "binary", "gensim binary"])
@pytest.mark.parametrize("at", [0, 1, 3])
@pytest.mark.parametrize(
    ("odd", "kept_as", "note"),
    [
        (b"caf\xe9", "caf\\xe9", "not UTF-8"),
        *[(blank, None, "blank words") for blank in (b" ", b"  ", b"\t", b"", b"\n", b"\r")],
        *[(space.encode(), space, "other whitespace") for space in "\xa0\x85\u2028\x0c\x1c"],
    ],
)
def test_an_odd_word_costs_no_other(file, tmp_path, capsys, form, at, odd, kept_as, note):
    matrix = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32)
    matrix.view(np.uint8)[:, 0] = ord(" ")  # the hardest case for a binary file
    words, expected = [b"a", b"b", b"c"], ["a", "b", "c"]
    words.insert(at, odd)
    expected.insert(at, kept_as)
    rows = [row for row, word in enumerate(expected) if word]
    embedding = load(path := file("v", vector_file(form, words, matrix)))
    assert note in capsys.readouterr().err
    assert embedding.words == [expected[row] for row in rows]
    np.testing.assert_array_equal(embedding.matrix, matrix[rows])
    assert load(path, limit=2).words == embedding.words[:2]
    for name in ("stored", "saved.txt", "saved.bin") if form == "text" and at == 0 else ():
        save(embedding, tmp_path / name)
        assert load(tmp_path / name).words == embedding.words


@pytest.mark.parametrize("form", ["glove", "text", "binary"])
def test_a_repeated_word_keeps_its_first_vector(file, capsys, form):
    path = file("v", vector_file(form, [b"a", b"a", b"b", b"c"], MATRIX))
    np.testing.assert_array_equal(load(path).matrix, MATRIX[[0, 2, 3]])
    assert "repeats of a word, left out: 1" in capsys.readouterr().err
    assert [load(path, limit).words for limit in (2, 4)] == [["a", "b"], ["a", "b", "c"]]


@given(st.sampled_from([TEXT.encode(), BINARY]), st.integers(0, 60), st.integers(0, 9), st.binary(max_size=5))
def test_garbled_vectors_are_read_or_refused(file, content, at, cut, noise):
    try:
        embedding = load(file("v.txt", content[:at] + noise + content[at + cut :]))
    except UserError as error:
        assert "v.txt" in str(error)
    else:
        assert np.isfinite(embedding.matrix).all() and len(embedding) == len(embedding.matrix)
