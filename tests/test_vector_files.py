import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lucidvec import UserError, load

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
        ("a.bin", BINARY),
        ("no-extension.gz", gzip.compress(BINARY)),
    ],
    ids=range(6),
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
        (TEXT + "null 1 1\n", "line 5: 'null' is a duplicate of line 1"),
        ("1 99999999\n", "limit"),
    ],
    ids=range(8),
)
def test_bad_vectors(file, content, message):
    with pytest.raises(UserError, match=message):
        load(file("v", content))


@given(st.sampled_from([TEXT.encode(), BINARY]), st.integers(0, 60), st.integers(0, 9), st.binary(max_size=5))
def test_garbled_vectors_are_read_or_refused(file, content, at, cut, noise):
    try:
        embedding = load(file("v.txt", content[:at] + noise + content[at + cut :]))
    except UserError as error:
        assert "v.txt" in str(error)
    else:
        assert np.isfinite(embedding.matrix).all() and len(embedding) == len(embedding.matrix)
