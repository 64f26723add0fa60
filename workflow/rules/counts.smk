rule vocabulary:
    """Gather the words that are frequent enough."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/vocabulary/{corpus}/{key}",
    log:
        "results/logs/vocabulary/{corpus}/{key}.log",
    benchmark:
        "results/benchmarks/vocabulary/{corpus}/{key}.tsv"
    priority: 1
    conda:
        environment("dense")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("dense.vocabulary"),
    shell:
        "python -m lucidvec.step dense.vocabulary.build_vocabulary --shards {input.shards:q}"
        " --out {output:q} --with {params.settings:q} 2> {log:q}"


rule encode:
    """Write one shard as word ids."""
    input:
        unpack(plan.inputs),
    output:
        "results/work/ids/{corpus}/{key}",
    log:
        "results/logs/ids/{corpus}/{key}.log",
    benchmark:
        "results/benchmarks/ids/{corpus}/{key}.tsv"
    priority: 1
    conda:
        environment("dense")
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        settings=plan.settings,
        code=plan.code("dense.vocabulary"),
    shell:
        "python -m lucidvec.step dense.vocabulary.encode_shard --shard {input.shard:q}"
        " --vocabulary {input.vocabulary:q} --out {output:q} --with {params.settings:q} 2> {log:q}"


rule count_cooccurrences:
    """Count one shard's word pairs."""
    input:
        unpack(plan.inputs),
    output:
        directory("results/work/partial_counts/{corpus}/{key}"),
    log:
        "results/logs/partial_counts/{corpus}/{key}.log",
    benchmark:
        "results/benchmarks/partial_counts/{corpus}/{key}.tsv"
    priority: 1
    conda:
        environment("dense")
    threads: 1
    resources:
        mem_mb=growing(BUDGET_MB),
        runtime=growing(240),
        budget_mb=BUDGET_MB,
    params:
        settings=plan.settings,
        code=plan.code("dense.cooccurrence"),
    shell:
        "python -m lucidvec.step dense.cooccurrence.count_shard --ids {input.ids:q}"
        " --vocabulary {input.vocabulary:q} --out {output:q} --memory_mb {resources.budget_mb}"
        " --with {params.settings:q} 2> {log:q}"


rule merge_cooccurrences:
    """Sum the shards' counts into the matrix that GloVe trains from."""
    input:
        unpack(plan.inputs),
    output:
        directory("results/work/counts/{corpus}/{key}"),
    log:
        "results/logs/counts/{corpus}/{key}.log",
    benchmark:
        "results/benchmarks/counts/{corpus}/{key}.tsv"
    priority: 1
    conda:
        environment("dense")
    threads: 1
    resources:
        mem_mb=growing(BUDGET_MB),
        runtime=growing(600),
        budget_mb=BUDGET_MB,
    params:
        settings=plan.settings,
        code=plan.code("dense.cooccurrence"),
    shell:
        "python -m lucidvec.step dense.cooccurrence.merge_counts --parts {input.parts:q}"
        " --vocabulary {input.vocabulary:q} --out {output:q} --memory_mb {resources.budget_mb}"
        " --with {params.settings:q} 2> {log:q}"
