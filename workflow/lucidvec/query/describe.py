"""A word, or a similarity, in lines for a terminal."""

from lucidvec.embedding import Embedding

WORDS_PER_DIMENSION = 8


def _line(embedding: Embedding, dimension: int, value: float, end: float) -> str:
    words = ", ".join(
        word for word, _ in embedding.dimension_words(dimension, WORDS_PER_DIMENSION, 1 if end > 0 else -1)
    )
    return f"{dimension:>9}  {value:>6.3f}  {words}"


def describe_word(embedding: Embedding, word: str, count: int) -> str:
    lines = [_line(embedding, dimension, value, value) for dimension, value in embedding.dimensions(word, count)]
    neighbours = ", ".join(f"{other} {cosine:.2f}" for other, cosine in embedding.most_similar(word, 8))
    return "\n".join(["dimension   value  top words", *lines, f"nearest to {word}: {neighbours}"])


def describe_similarity(embedding: Embedding, first: str, second: str, count: int) -> str:
    shares, cosine = embedding.explain(first, second, count), embedding.similarity(first, second)
    ends = embedding.vector(first)
    lines = [_line(embedding, dimension, share, ends[dimension]) for dimension, share in shares]
    rest = f"{'the rest':>9}  {cosine - sum(share for _, share in shares):>6.3f}"
    return "\n".join([f"cosine of {first} and {second}: {cosine:.3f}", "dimension   share  top words", *lines, rest])
