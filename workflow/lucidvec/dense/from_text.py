"""All the steps from a tokenised text file to a dense model, in one process."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from lucidvec.corpus.tally import tally
from lucidvec.dense import glove_python
from lucidvec.dense.cooccurrence import count_shard, merge_counts
from lucidvec.dense.settings import Glove, Skipgram
from lucidvec.dense.train import train_model
from lucidvec.dense.vocabulary import build_vocabulary, encode_shard
from lucidvec.embedding.tokenise import Tokeniser
from lucidvec.errors import UserError
from lucidvec.io.files import only_file, read_lines

MEMORY_MB = 2000


def train_from_text(
    corpus: Path, out: Path, settings: Skipgram | Glove, seed: int, tokeniser: Tokeniser, threads: int
) -> None:
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".lucidvec-", dir=out.parent) as scratch:
        shard, vocabulary, ids = Path(scratch, "text"), Path(scratch, "vocabulary"), Path(scratch, "ids")
        shard.mkdir()
        tally(_copied(only_file(corpus), shard / "sentences.txt"), shard / "counts.tsv", MEMORY_MB)
        build_vocabulary([shard], vocabulary, settings.min_count)
        if settings.backend == "gensim":
            data = shard
        elif settings.backend == "glove-python":
            data = Path(scratch, "vectors.npy")
            glove_python.main(*map(str, (vocabulary, data, settings.model_dump_json(), seed, threads, shard)))
        else:
            encode_shard(shard, vocabulary, data := ids)
            if isinstance(settings, Glove):
                count_shard(ids, vocabulary, Path(scratch, "part"), settings.window, MEMORY_MB)
                merge_counts([Path(scratch, "part")], vocabulary, data := Path(scratch, "counts"), MEMORY_MB)
        train_model(vocabulary, [data], out, settings, seed, tokeniser, threads)


def _copied(corpus: Path, copy: Path) -> Iterator[list[str]]:
    """Each line's tokens, while writing them as plain text with single spaces."""
    with copy.open("w", encoding="utf-8", newline="\n") as stream:
        for number, line in enumerate(read_lines(corpus), 1):
            if "\0" in line:
                raise UserError(
                    f"{corpus}, line {number}: this is not UTF-8 text. Give the output of `lucidvec extract`."
                )
            if tokens := line.split():
                stream.write(" ".join(tokens) + "\n")
                yield tokens
