"""A word, or a similarity, in lines for a terminal."""

from lucidvec.embedding import Embedding

WORDS_PER_DIMENSION = 8
NEIGHBOURS = 8


def describe_word(embedding: Embedding, word: str, count: int) -> str:
    """A word's `count` strongest dimensions, each with its top words, and then its neighbours."""
    lines = ["dimension   value  top words"]
    for dimension, value in embedding.dimensions(word, count):
        lines.append(_line(embedding, dimension, value, is_top=value > 0))
    neighbours = ", ".join(f"{other} {cosine:.2f}" for other, cosine in embedding.most_similar(word, NEIGHBOURS))
    lines.append(f"nearest to {word}: {neighbours}")
    return "\n".join(lines)


def describe_similarity(embedding: Embedding, first: str, second: str, count: int) -> str:
    """Two words' cosine, the `count` dimensions with the largest shares of it, and the share of the rest."""
    shares = embedding.explain(first, second, count)
    cosine = embedding.similarity(first, second)
    first_vector = embedding.vector(first)
    lines = [f"cosine of {first} and {second}: {cosine:.3f}", "dimension   share  top words"]
    for dimension, share in shares:
        lines.append(_line(embedding, dimension, share, is_top=first_vector[dimension] > 0))
    rest = cosine - sum(share for _, share in shares)
    lines.append(f"{'the rest':>9}  {rest:>6.3f}")
    return "\n".join(lines)


def _line(embedding: Embedding, dimension: int, value: float, is_top: bool) -> str:
    """A dimension's number, a value, and the words at its top or its bottom."""
    end = embedding.dimension_words(dimension, WORDS_PER_DIMENSION, sign=1 if is_top else -1)
    words = ", ".join(word for word, _ in end)
    return f"{dimension:>9}  {value:>6.3f}  {words}"
