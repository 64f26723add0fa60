"""Skip-gram by gensim: a selectable backend, and the reference for ours."""

import shutil
import tempfile
from pathlib import Path

from lucidvec.arrays import Array
from lucidvec.dense.settings import Skipgram


def train_with_gensim(
    texts: list[Path], words: list[str], settings: Skipgram, seed: int, threads: int, scratch: Path
) -> Array:
    from gensim.models import Word2Vec

    with tempfile.NamedTemporaryFile(dir=scratch) as corpus:  # `corpus_file` scales with cores, but takes one file
        for text in texts:
            with text.open("rb") as shard:
                shutil.copyfileobj(shard, corpus)
        corpus.flush()
        model = Word2Vec(
            corpus_file=corpus.name,
            sg=1,
            vector_size=settings.dims,
            alpha=settings.learning_rate,
            seed=seed,
            workers=threads,
            **settings.model_dump(include={"window", "min_count", "negative", "sample", "epochs"}),
        )
    vectors: Array = model.wv[words]
    return vectors
