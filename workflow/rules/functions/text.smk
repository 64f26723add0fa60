from functools import cache
from pathlib import Path
from typing import NamedTuple

from lucidvec.pipeline.costs import Text
from lucidvec.pipeline.experiment import labels


class TextShard(NamedTuple):
    """What one job reads of a source: of the files at `path`, every `step`-th from the `first`."""

    path: str
    first: int
    step: int
    layout: dict
    text: Text  # roughly how much that is


def shards_of(entry, key):
    """The shards of one entry of a list of text sources, which the config has at `key`."""
    layout = entry.model_dump(exclude={"source", "shards"})
    steps = {path: plan.sources.job_count(path, entry.shards) for path in plan.sources.shards(entry.source, key)}
    share = plan.sources.text_of(entry.source).share(sum(steps.values()))
    return [TextShard(path, first, step, layout, share) for path, step in steps.items() for first in range(step)]


@cache
def text_shards(corpus):
    """The shards of `corpus.corpora.{corpus}.sources`, by the wildcards (source, shard)."""
    key = f"corpus.corpora.{corpus}.sources"
    # In an order that the config's does not change, since the order of the text changes the vectors.
    entries = sorted(
        CONFIG.corpus.corpora[corpus].sources, key=lambda entry: (f"{Path(entry.source).name}/", as_argument(entry))
    )
    shards = {}
    for label, entry in zip(labels(Path(entry.source).name for entry in entries), entries):
        parts = shards_of(entry, key)
        shards |= {(label, str(number)): part for number, part in enumerate(parts)}
    return shards


def text_shard(wildcards):
    return text_shards(wildcards.corpus)[wildcards.source, wildcards.shard]


@cache
def extracts_of(corpus):
    """The outputs of `extract` for a corpus. A source that is listed twice counts once."""
    paths = (output_of("extract", corpus=corpus, source=source, shard=shard) for source, shard in text_shards(corpus))
    return list(dict.fromkeys(paths))


def extracts(wildcards):
    return extracts_of(wildcards.corpus)


def every_shard(wildcards):
    """The numbers of the corpus's shuffled shards."""
    return range(CONFIG.corpus.corpora[wildcards.corpus].shards)


def collocations_if_asked(wildcards):
    is_asked = CONFIG.corpus.corpora[wildcards.corpus].collocations
    return output_of("choose_collocations", corpus=wildcards.corpus) if is_asked else []


def shuffled_shards(corpus):
    return [output_of("shuffle", corpus=corpus, shard=shard) for shard in range(CONFIG.corpus.corpora[corpus].shards)]


def all_corpus_shards(wildcards):
    return [shard for corpus in EXPERIMENT.trained_corpora() for shard in shuffled_shards(corpus)]
