"""Words and their vectors, with the questions that a reader asks of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from lucidvec.compute.arrays import Array, Matrix, dense, row_norms, top_indices, unit_rows
from lucidvec.embedding.tokenise import JOINER, Tokeniser, join_collocations, tokenise
from lucidvec.errors import UserError


class UnknownWordError(UserError, KeyError):
    """A word with no vector. `suggestions` holds the known words spelt most like it."""

    def __init__(self, word: str, suggestions: list[str]) -> None:
        hint = f" Did you mean {', '.join(suggestions)}?" if suggestions else ""
        super().__init__(f"'{word}' is not in the vocabulary.{hint}")
        self.suggestions = suggestions

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(eq=False, repr=False)
class Embedding:
    """`words`, most frequent first, and a dense or CSR `matrix` with a row for each."""

    words: list[str]
    matrix: Matrix
    metadata: dict[str, Any] = field(default_factory=dict)
    weights: dict[str, Array] = field(default_factory=dict)  # what a fitted model needs to encode more words

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def __repr__(self) -> str:
        return f"<Embedding of {len(self):,} words in {self.dims:,} dimensions>"

    @property
    def dims(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def tokeniser(self) -> Tokeniser:
        name: Tokeniser = self.metadata.get("tokeniser", "plain")
        return name

    def vector(self, word: str) -> Array:
        return dense(self.matrix[[self._row(word)]]).ravel()

    def most_similar(self, word: str, topn: int = 10) -> list[tuple[str, float]]:
        """The nearest other words, with their cosines."""
        row = self._row(word)
        cosines = self.matrix @ self._unit(word) / self._norms
        return [(self.words[i], float(cosines[i])) for i in top_indices(cosines, topn + 1) if i != row][:topn]

    def similarity(self, first: str, second: str) -> float:
        return float(self._unit(first) @ self._unit(second))

    def dimensions(self, word: str, topn: int = 10) -> list[tuple[int, float]]:
        """The word's strongest dimensions, with its signed values there, at unit length."""
        return _strongest(self._unit(word), topn)

    def dimension_words(self, dimension: int, topn: int = 10, sign: float = 1) -> list[tuple[str, float]]:
        """The words at one end of a dimension: the top, or with `sign=-1` the bottom."""
        if not 0 <= dimension < self.dims:
            raise UserError(f"there is no dimension {dimension}. They run from 0 to {self.dims - 1}.")
        values = dense(self._by_column[:, [dimension]])[:, 0] / self._norms
        best = top_indices(values * sign, topn)
        return [(self.words[i], float(values[i])) for i in best if values[i] * sign > 0]

    def explain(self, first: str, second: str, topn: int = 10) -> list[tuple[int, float]]:
        """The dimensions with the largest shares of two words' cosine. All the shares sum to it."""
        return _strongest(self._unit(first) * self._unit(second), topn)

    def dimension_names(self) -> list[str]:
        """Each dimension's number and top words."""
        tops = (self.dimension_words(d, 3) for d in range(self.dims))
        return [f"{d}: {', '.join(word for word, _ in top)}" for d, top in enumerate(tops)]

    def find(self, term: str) -> int | None:
        """The row of a term taken as one word: as written, in another case, or as the tokeniser writes it."""
        for spelling in (term, term.lower()):
            if spelling in self._rows:
                return self._rows[spelling]
        tokens = tokenise(term, self.tokeniser)
        if tokens == ["0"]:  # the stand-in for all numbers is no vector for one of them
            return None
        return self._rows.get(JOINER.join(tokens), self._rows.get(" ".join(tokens)))

    def tokens(self, text: str) -> list[str]:
        tokens = tokenise(text, self.tokeniser)
        return join_collocations(tokens, self._rows.__contains__) if self.metadata.get("collocations") else tokens

    def rows(self, tokens: Iterable[str]) -> Array:
        """Each token's row, or -1."""
        return np.array([self._rows.get(token, -1) for token in tokens], dtype=np.int64)

    def mean_vectors(self, texts: Sequence[str]) -> Array:
        """The mean of each text's known words, or zeros where it has none."""
        known = []
        for text in texts:
            whole = self._rows.get(text, self._rows.get(text.lower()))
            rows = self.rows(self.tokens(text)) if whole is None else np.array([whole])
            known.append(np.sort(rows[rows >= 0]))  # sorted, so that the same words give the very same sum
        sizes = np.array([len(rows) for rows in known])
        shares = np.repeat(1 / np.maximum(sizes, 1), sizes).astype(np.float32)
        mean = sparse.csr_array((shares, np.concatenate(known), np.r_[0, sizes.cumsum()]), (len(texts), len(self)))
        return dense(mean @ self.matrix)

    def head(self, count: int | None) -> "Embedding":
        """The most frequent words."""
        return Embedding(self.words[:count], self.matrix[:count], self.metadata, self.weights)

    @cached_property
    def _rows(self) -> dict[str, int]:
        """Exact spellings; a cased vocabulary also answers to lower case, by its most frequent form."""
        rows = {word: row for row, word in enumerate(self.words)}
        for row, word in enumerate(self.words):
            rows.setdefault(word.lower(), row)
        return rows

    @cached_property
    def _norms(self) -> Array:
        return np.maximum(row_norms(self.matrix), np.float32(1e-20))

    @cached_property
    def _by_column(self) -> Matrix:
        return self.matrix.tocsc() if sparse.issparse(self.matrix) else self.matrix

    def _row(self, word: str) -> int:
        row = self.find(word)
        if row is None:
            raise UnknownWordError(word, get_close_matches(word.lower(), self.words[:200_000], n=5, cutoff=0.7))
        return row

    def _unit(self, word: str) -> Array:
        vector: Array = unit_rows(self.vector(word)[None])[0]
        return vector


def _strongest(values: Array, count: int) -> list[tuple[int, float]]:
    return [(int(d), float(values[d])) for d in top_indices(np.abs(values), count) if values[d]]
