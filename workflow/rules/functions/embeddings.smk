def dense_embedding(wildcards):
    return dense_path(wildcards.base, wildcards.seed)


def dense_path(base, seed):
    """The output of whichever rule makes `dense.models.{base}`."""
    method = CONFIG.dense.models[base].method
    if method == "pretrained":
        return output_of("import_vectors", base=base)
    return output_of("retrofit" if method == "retrofit" else "train_dense", base=base, seed=seed)


def embedding_path(name, seed):
    """The output of whichever rule makes an embedding, dense or sparse."""
    origin = EMBEDDINGS[name]
    if origin.method:
        return output_of("select_sparse", method=origin.method, base=origin.base, seed=seed)
    return dense_path(name, seed)


def embedding_to_retrofit(wildcards):
    return dense_path(CONFIG.dense.models[wildcards.base].base, wildcards.seed)


def model_corpus(wildcards):
    """The name in `dense.models.{base}.corpus`, or that of the only corpus."""
    return EXPERIMENT.corpus(wildcards.base)


def model_vocabulary(wildcards):
    model = CONFIG.dense.models[wildcards.base]
    return output_of("vocabulary", corpus=model_corpus(wildcards), min_count=model.min_count)


def model_text(wildcards):
    return shuffled_shards(model_corpus(wildcards))


def training_data(wildcards):
    """What the model's backend trains from: text, word ids or co-occurrences; or glove-python's finished vectors."""
    model = CONFIG.dense.models[wildcards.base]
    corpus = model_corpus(wildcards)
    if model.backend == "gensim":
        return shuffled_shards(corpus)
    if model.backend == "glove-python":
        return output_of("glove_python", base=wildcards.base, seed=wildcards.seed)
    if model.method == "glove":
        return output_of("merge_cooccurrences", corpus=corpus, min_count=model.min_count, window=model.window)
    shards = range(CONFIG.corpus.corpora[corpus].shards)
    return [output_of("encode", corpus=corpus, min_count=model.min_count, shard=shard) for shard in shards]


def model_tokeniser(wildcards):
    return CONFIG.corpus.corpora[model_corpus(wildcards)].tokeniser


def model_has_collocations(wildcards):
    return as_argument(CONFIG.corpus.corpora[model_corpus(wildcards)].collocations is not None)


def backend_module(wildcards):
    model = CONFIG.dense.models[wildcards.base]
    return {"lucidvec": f"dense.{model.method}", "gensim": "dense.gensim_skipgram"}.get(model.backend)


def category_sets_of(base, seed):
    """The outputs of `categories` for a dense model, in the order of CATEGORY_SETS."""
    return [output_of("categories", category_set=name, base=base, seed=seed) for name in CATEGORY_SETS]


def base_categories(wildcards):
    return category_sets_of(wildcards.base, wildcards.seed)


def training_categories(wildcards):
    """Only a supervised method sees categories."""
    return base_categories(wildcards) if EXPERIMENT.is_supervised(wildcards.method) else []


def algorithm(wildcards):
    """The registered method that `sparse.methods.{method}` stands for."""
    return EXPERIMENT.algorithm(wildcards.method)


def algorithm_module(wildcards):
    return f"sparse.methods.{algorithm(wildcards)}"


def grid_point(wildcards):
    """`sparse.dims`, overridden by `sparse.methods.{method}`, overridden by this point of its `grid`."""
    return as_argument(EXPERIMENT.grids[wildcards.method][wildcards.point].settings)


def whole_grid(wildcards):
    """The same for every point."""
    return as_argument([point.settings for point in EXPERIMENT.grids[wildcards.method].values()])


def grid_fits(wildcards):
    job = {"method": wildcards.method, "base": wildcards.base, "seed": wildcards.seed}
    if CONFIG.sparse.methods[wildcards.method].batched:
        return [output_of("fit_sparse_batch", **job)]
    return [output_of("fit_sparse", point=point, **job) for point in EXPERIMENT.grids[wildcards.method]]


def grid_values(wildcards):
    """For each point, the values that `sparse.methods.{method}.grid` sets."""
    return as_argument([point.varied for point in EXPERIMENT.grids[wildcards.method].values()])


def refit_seed(wildcards):
    return (int(wildcards.seed) + 1000 * int(wildcards.refit)) % 2**31


# A pattern of the methods whose jobs ask for a GPU: `sparse.methods.*.gpu`, unless the run is `deterministic`.
GPU_METHODS = "|".join(filter(EXPERIMENT.wants_gpu, CONFIG.sparse.methods)) or "(?!)"
