TRAIN = "train_dense/{base}/seed-{seed}/{version}"


rule train_dense:
    """Train Skip-gram or GloVe. The checkpoint lies outside the output, which Snakemake wipes."""
    input:
        vocabulary=model_vocabulary,  # of the model's `corpus` and `min_count`
        data=training_data,  # of `shuffle`, `encode`, `merge_cooccurrences` or `glove_python`, by backend
    output:
        directory(f"results/work/{TRAIN}"),
    log:
        f"results/logs/{TRAIN}.log",
    benchmark:
        f"results/benchmarks/{TRAIN}.tsv"
    priority: 2
    conda:
        environment("dense")
    threads: 32
    resources:
        **expected(training_cost, 1440),
        mem_mb=by_size("vocabulary", 2000, weights_per_vocabulary),
    params:
        settings=setting("dense.models.{base}", without=["corpus"]),
        seed="{seed}",
        tokeniser=model_tokeniser,  # that of its corpus
        collocations=model_has_collocations,
        deterministic=setting("deterministic"),
        code=code_of("dense.train.train_model", backend_module),
    shell:
        "python -m lucidvec.pipeline.step dense.train.train_model"
        " --vocabulary {input.vocabulary:q} --data {input.data:q} --settings {params.settings:q}"
        " --seed {params.seed:q} --tokeniser {params.tokeniser:q} --collocations {params.collocations:q}"
        " --threads {threads} --checkpoint results/checkpoints/{wildcards.version} --out {output:q} 2> {log:q}"


GLOVE_PYTHON = "glove_python/{base}/seed-{seed}/{version}"


rule glove_python:
    """Count and train with glove-python, in a script of its own for Python 3.8."""
    input:
        vocabulary=model_vocabulary,  # of the model's `corpus` and `min_count`
        shards=model_text,
    output:
        f"results/work/{GLOVE_PYTHON}",
    log:
        f"results/logs/{GLOVE_PYTHON}.log",
    benchmark:
        f"results/benchmarks/{GLOVE_PYTHON}.tsv"
    conda:
        environment("glove-python")
    threads: 32
    resources:
        mem_mb=growing(16000),
        runtime=growing(1440),
    params:
        settings=setting("dense.models.{base}", without=["corpus"]),
        seed="{seed}",
        deterministic=setting("deterministic"),
        code=code_of("dense.glove_python.main"),
    shell:
        "python -m lucidvec.dense.glove_python {input.vocabulary:q} {output:q} {params.settings:q} {params.seed}"
        " {threads} {input.shards:q} 2> {log:q}"


IMPORT = "import_vectors/{base}/{version}"


rule import_vectors:
    """Store vectors that were trained elsewhere."""
    input:
        source=source_at("dense.models.{base}.source"),
    output:
        directory(f"results/work/{IMPORT}"),
    log:
        f"results/logs/{IMPORT}.log",
    benchmark:
        f"results/benchmarks/{IMPORT}.tsv"
    conda:
        environment("dense")
    threads: 1
    resources:
        mem_mb=by_size("source", 2000, 3),
        runtime=growing(60),
    params:
        settings=setting("dense.models.{base}"),
        code=code_of("dense.pretrained.import_vectors"),
    shell:
        "python -m lucidvec.pipeline.step dense.pretrained.import_vectors"
        " --source {input.source:q} --settings {params.settings:q} --out {output:q} 2> {log:q}"


RETROFIT = "retrofit/{base}/seed-{seed}/{version}"


rule retrofit:
    """Pull a model's vectors towards their synonyms."""
    input:
        base=embedding_to_retrofit,  # dense.models.{base}.base
        source=source_at("dense.models.{base}.source"),
    output:
        directory(f"results/work/{RETROFIT}"),
    log:
        f"results/logs/{RETROFIT}.log",
    benchmark:
        f"results/benchmarks/{RETROFIT}.tsv"
    conda:
        environment("dense")
    threads: 1
    resources:
        mem_mb=by_size("base", 2000, 3.5),
        runtime=growing(60),
    params:
        settings=setting("dense.models.{base}"),
        code=code_of("dense.retrofit.retrofit_model"),
    shell:
        "python -m lucidvec.pipeline.step dense.retrofit.retrofit_model"
        " --base {input.base:q} --source {input.source:q} --settings {params.settings:q} --out {output:q} 2> {log:q}"
