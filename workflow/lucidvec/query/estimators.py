"""scikit-learn transformers: texts to named features, and the sparse methods on plain arrays."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from lucidvec.compute import threads
from lucidvec.compute.arrays import Array
from lucidvec.embedding import Embedding, load
from lucidvec.errors import UserError
from lucidvec.settings import validate
from lucidvec.sparse import methods
from lucidvec.sparse.fit import encode_vectors, fit_vectors
from lucidvec.sparse.methods.base import Context


class TextVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Texts to the mean of their words' vectors. Features are named by their top words, so weights can be read."""

    def __init__(self, embedding: str | Path | Embedding) -> None:
        self.embedding = embedding

    def fit(self, X: Iterable[str] | None = None, y: Any = None) -> Self:
        self.embedding_ = self.embedding if isinstance(self.embedding, Embedding) else load(self.embedding)
        return self

    def transform(self, X: Iterable[str]) -> Array:
        check_is_fitted(self)
        if isinstance(X, str):
            raise UserError("expected a list of texts, not one string. Put it in a list.")
        return self.embedding_.mean_vectors(list(X))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        return np.array(self.embedding_.dimension_names(), dtype=object)


class SparseCoder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Any sparse method on the rows of an array. `settings` holds the method's other keys, as in the config."""

    def __init__(
        self,
        method: str = "default",
        dims: int = 1000,
        active: int | None = None,
        seed: int = 1,
        settings: dict[str, Any] | None = None,
    ) -> None:
        self.method, self.dims, self.active, self.seed, self.settings = method, dims, active, seed, settings

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """`y` is for the guided method: each row's category, or None or "" for a row that has none."""
        given = {"dims": self.dims} | ({"active": self.active} if self.active else {}) | (self.settings or {})
        self.settings_ = validate(methods.method(self.method).Settings, given, "SparseCoder")
        labels = np.array([] if y is None else ["" if label is None else str(label) for label in y])
        context = Context(
            self.seed,
            threads.available(),
            gpu=True,
            groups=[np.flatnonzero(labels == c) for c in np.unique(labels) if c],
        )
        codes, weights, self.health_ = fit_vectors(
            self.method, validate_data(self, X, dtype=np.float32), self.settings_, context
        )
        if self.health_.collapse:
            raise UserError(f"the fit collapsed: {self.health_.collapse}.")
        self.weights_ = weights
        return codes

    def transform(self, X: Any) -> Array:
        check_is_fitted(self, "weights_")
        return encode_vectors(
            self.method, validate_data(self, X, dtype=np.float32, reset=False), self.settings_, self.weights_
        )
