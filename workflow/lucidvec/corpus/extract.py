"""Documents to tokenised sentences."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path

from sentencex import segment
from xopen import xopen

from lucidvec.compute.progress import say, track
from lucidvec.compute.threads import in_processes
from lucidvec.corpus.documents import Intake, read_documents
from lucidvec.corpus.settings import PILES, Extraction, Reader
from lucidvec.embedding.tokenise import Tokeniser, tokenise_lines
from lucidvec.errors import UserError
from lucidvec.io.files import files_in, write_json
from lucidvec.settings import Layout

BATCH_CHARACTERS = 250_000
MAX_SENTENCE_TOKENS = 10_000  # gensim would silently drop the rest of a longer line


def sentences(paragraphs: list[str], tokeniser: Tokeniser) -> list[str]:
    text = "\n".join(sentence for paragraph in paragraphs for sentence in segment("en", paragraph))
    lines = [line for line in tokenise_lines(text, tokeniser) if line]
    if max(map(len, lines), default=0) < 2 * MAX_SENTENCE_TOKENS:
        return lines
    return [
        " ".join(tokens[start : start + MAX_SENTENCE_TOKENS])
        for tokens in map(str.split, lines)
        for start in range(0, len(tokens), MAX_SENTENCE_TOKENS)
    ]


def _batches(documents: Iterable[list[str]]) -> Iterator[list[str]]:
    batch, size = [], 0
    for paragraph in chain.from_iterable(documents):
        batch.append(paragraph)
        if (size := size + len(paragraph)) >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def extract(
    paths: list[Path], settings: Extraction, intake: Intake, named: bool = True, workers: int = 0
) -> Iterator[list[str]]:
    """The sentences in order, some at a time. This process reads, while any `workers` split and tokenise."""
    documents = (document for path in paths for document in read_documents(path, settings, intake, named))
    found = False
    for lines in in_processes(partial(sentences, tokeniser=settings.tokeniser), _batches(documents), workers):
        found = found or bool(lines)
        yield lines
    intake.check(settings.max_damaged)
    for name, cause in intake.damaged:
        say(f"skipped {name}: {cause}")
    if intake.other_files:
        say(f"left out {len(intake.other_files)} files of other kinds, such as {intake.other_files[0]}")
    if named and not found:
        raise UserError(f"{paths[0]} is empty of prose. Give text, JATS, a PubMed export, JSON Lines or a table.")


def extract_shard(
    source: Path,
    out: Path,
    layout: Layout,
    tokeniser: Tokeniser,
    reader: Reader,
    max_damaged: float,
    shard: int,
    shards: int,
) -> None:
    """Deal the sentences of every `shards`-th file into piles."""
    settings = Extraction(tokeniser=tokeniser, reader=reader, max_damaged=max_damaged, **layout.model_dump())
    intake, count, tokens = Intake(), 0, 0
    batches = extract(files_in(source)[shard::shards], settings, intake, named=source.is_file())
    out.mkdir()
    with ExitStack() as stack:
        piles = [
            stack.enter_context(xopen(out / f"{p}.txt.gz", "wb", compresslevel=1, threads=0)) for p in range(PILES)
        ]
        for lines in track(batches, "batches of sentences"):
            for line in lines:
                piles[count % PILES].write(f"{line}\n".encode())
                count += 1
                tokens += line.count(" ") + 1
    write_json(out / "intake.json", vars(intake) | {"sentences": count, "tokens": tokens})
    say(f"{intake.documents:,} documents, {count:,} sentences, {tokens:,} tokens, {len(intake.damaged)} damaged")
