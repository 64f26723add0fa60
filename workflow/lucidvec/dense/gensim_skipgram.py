"""Skip-gram by gensim: a selectable backend, and the reference for ours."""

import tempfile
from pathlib import Path

from lucidvec.compute.arrays import Array
from lucidvec.compute.progress import say
from lucidvec.dense.settings import Skipgram

# From `corpus_file`, gensim fills a batch until it passes 10,000 tokens and never trains on the excess, so cutting
# lines short is no cure. For lines up to this long, the excess is little and subsampling usually makes room for it.
LONG_LINE_TOKENS = 1000


def train_with_gensim(
    texts: list[Path], words: list[str], settings: Skipgram, seed: int, threads: int, scratch: Path
) -> Array:
    """Train on the lines of `texts`, and return the vectors of `words`, of shape (words, dims)."""
    from gensim.models.word2vec import LineSentence, Word2Vec

    with tempfile.NamedTemporaryFile(dir=scratch) as corpus:  # `corpus_file` scales with cores, but takes one file
        has_long_line = False
        for text in texts:
            with text.open("rb") as shard:
                for line in shard:
                    has_long_line = has_long_line or line.count(b" ") >= LONG_LINE_TOKENS
                    corpus.write(line)
        corpus.flush()
        if has_long_line:
            say(f"a line has over {LONG_LINE_TOKENS:,} tokens, so gensim reads in one thread: slower on many cores")
        model = Word2Vec(
            sentences=LineSentence(corpus.name) if has_long_line else None,
            corpus_file=None if has_long_line else corpus.name,
            sg=1,
            vector_size=settings.dims,
            alpha=settings.learning_rate,
            seed=seed,
            workers=threads,
            **settings.model_dump(include={"window", "min_count", "negative", "sample", "epochs"}),
        )
    vectors: Array = model.wv[words]
    return vectors
