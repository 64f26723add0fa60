from functools import cache

from lucidvec.pipeline import costs


@cache
def corpus_tokens(corpus):
    """The millions of tokens in a corpus, or 0 if the size of one of its sources is not known."""
    sizes = [shard.text.million_tokens for shard in text_shards(corpus).values()]
    return sum(sizes) if all(sizes) else 0


def shard_tokens(wildcards):
    return corpus_tokens(wildcards.corpus) / CONFIG.corpus.corpora[wildcards.corpus].shards


def download_cost(wildcards):
    source = CONFIG.sources.declared[wildcards.source]
    return costs.Cost(disk_mb=costs.text_of(source).share(source.shard_count).download_mb)


def extract_cost(wildcards):
    return costs.of_extracting(text_shard(wildcards).text)


def shuffle_cost(wildcards):
    return costs.SHUFFLE * shard_tokens(wildcards)


def encode_cost(wildcards):
    return costs.ENCODE * shard_tokens(wildcards)


def count_cost(wildcards):
    return costs.of_counting(shard_tokens(wildcards), int(wildcards.window))


def merge_cost(wildcards):
    return costs.of_merging(corpus_tokens(wildcards.corpus), int(wildcards.window))


def training_cost(wildcards):
    return costs.of_training(CONFIG.dense.models[wildcards.base], corpus_tokens(model_corpus(wildcards)))


def weights_per_vocabulary(wildcards):
    """A word's line of about 12 bytes costs four rows of float32: two of weights, and two while they are set up."""
    return 4 * 4 * CONFIG.dense.models[wildcards.base].dims / 12


def index_cost(wildcards):
    return costs.INDEX * encyclopedia_shard(wildcards).text.million_tokens


def point_costs(wildcards):
    grid = EXPERIMENT.grids[wildcards.method]
    return {label: costs.of_fitting(point.settings, CONFIG.sparse.words) for label, point in grid.items()}


def fit_cost(wildcards):
    return point_costs(wildcards)[wildcards.point]


def batch_cost(wildcards):
    return sum(point_costs(wildcards).values(), costs.Cost())


def refit_cost(wildcards):
    """That of the slowest point, since any may be chosen."""
    return max(point_costs(wildcards).values(), key=lambda cost: cost.seconds)
