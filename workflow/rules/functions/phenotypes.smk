from functools import cache
from typing import NamedTuple

from lucidvec.phenotypes.systems import SYSTEMS

ENCYCLOPEDIA = CONFIG.phenotypes.encyclopedia if "second_order" in CONFIG.phenotypes.methods else None


class PageShard(NamedTuple):
    """Of the files at `paths`, every `step`-th from the `first`."""

    paths: list
    first: int
    step: int


@cache
def encyclopedia_shards():
    """What each `index_encyclopedia` job reads of `phenotypes.encyclopedia.sources`."""
    key = "phenotypes.encyclopedia.sources"
    paths = [path for source in sorted(ENCYCLOPEDIA.sources) for path in plan.sources.shards(source, key)]
    if ENCYCLOPEDIA.mesh:  # a descriptor's page gathers abstracts from every file
        return [PageShard(paths, 0, 1)]
    counts = {path: plan.sources.file_count(path) for path in paths}
    return [PageShard([path], first, count) for path, count in counts.items() for first in range(count)]


def encyclopedia_shard(wildcards):
    return encyclopedia_shards()[int(wildcards.shard)]


def every_encyclopedia_shard(wildcards):
    return range(len(encyclopedia_shards()))


def encyclopedia_mesh(wildcards):
    return plan.sources.one(ENCYCLOPEDIA.mesh, "phenotypes.encyclopedia.mesh") if ENCYCLOPEDIA.mesh else []


def babelfy_if_chosen(wildcards):
    """`phenotypes.babelfy`, if that is the `phenotypes.linker`."""
    return as_argument(CONFIG.phenotypes.babelfy if CONFIG.phenotypes.linker == "babelfy" else None)


def representatives_for(ontology, embedding):
    """The output of `representative_words`, in the tokens of an embedding."""
    tokeniser = EXPERIMENT.tokeniser(EMBEDDINGS[embedding].base)
    return output_of("representative_words", ontology=ontology, tokeniser=tokeniser)


def uses_encyclopedia(wildcards):
    """Whether `second_order` is among `phenotypes.methods`. The mean never uses it."""
    return ENCYCLOPEDIA is not None and wildcards.system != "mean"


def representatives(wildcards):
    return representatives_for(wildcards.ontology, wildcards.embedding) if uses_encyclopedia(wildcards) else []


def decay(wildcards):
    return as_argument(CONFIG.phenotypes.decay if uses_encyclopedia(wildcards) else None)


def baseline_seed(wildcards):
    """The first seed. Trigrams draw nothing at random."""
    return 0 if wildcards.system == "trigrams" else SEEDS[0]


def system_module(wildcards):
    return f"phenotypes.systems.{wildcards.system}"
