from functools import cache

from lucidvec.phenotypes.systems import SYSTEMS, WITHOUT_ENCYCLOPEDIA

PHENOTYPES = EXPERIMENT.phenotypes  # its `systems`, and the `best` and the `readable` one: each (embedding, system)
ENCYCLOPEDIA = CONFIG.phenotypes.encyclopedia
HAS_SECOND_ORDER = "second_order" in CONFIG.phenotypes.methods


@cache
def encyclopedia_shards():
    """What each `index_encyclopedia` job reads of `phenotypes.encyclopedia.sources`."""
    key = "phenotypes.encyclopedia.sources"
    entries = sorted(ENCYCLOPEDIA.sources, key=lambda entry: entry.source)
    return [shard for entry in entries for shard in shards_of(entry, key)]


def encyclopedia_shard(wildcards):
    return encyclopedia_shards()[int(wildcards.shard)]


def every_encyclopedia_shard(wildcards):
    return range(len(encyclopedia_shards()))


def encyclopedia_mesh(wildcards):
    return plan.sources.one(ENCYCLOPEDIA.mesh, "phenotypes.encyclopedia.mesh") if ENCYCLOPEDIA.mesh else []


def babelfy_if_chosen(wildcards):
    """`phenotypes.babelfy`, if that is the `phenotypes.linker`."""
    return as_argument(CONFIG.phenotypes.babelfy if CONFIG.phenotypes.linker == "babelfy" else None)


def word_lists(ontology, embedding, system):
    """The lists of words that a system reads, in the tokens of its embedding; or none."""
    if system in WITHOUT_ENCYCLOPEDIA or not (HAS_SECOND_ORDER or system == "linked_pages"):
        return []
    rule_name = "linked_words" if system == "linked_pages" else "representative_words"
    return output_of(rule_name, ontology=ontology, tokeniser=EXPERIMENT.tokeniser(EMBEDDINGS[embedding].base))


def representatives(wildcards):
    return word_lists(wildcards.ontology, wildcards.embedding, wildcards.system)


def decay(wildcards):
    return as_argument(CONFIG.phenotypes.decay if representatives(wildcards) else None)


def sparse_terms(wildcards):
    """The terms' sparse vectors, if the experiment has a sparse embedding."""
    if not PHENOTYPES.readable:
        return []
    name, system = PHENOTYPES.readable
    job = {"ontology": wildcards.ontology, "embedding": name, "system": system, "seed": wildcards.seed}
    return output_of("phenotype_vectors", **job)


def baseline_seed(wildcards):
    """The first seed. Trigrams draw nothing at random."""
    return 0 if wildcards.system == "trigrams" else SEEDS[0]


def system_module(wildcards):
    return f"phenotypes.systems.{wildcards.system}"
